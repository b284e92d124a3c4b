package openai

import (
	"context"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"
)

const lookupTimeout = 3 * time.Second

// sharedSpace holds the addresses that Tailscale and its like give to a person's machines (RFC 6598).
var sharedSpace = netip.MustParsePrefix("100.64.0.0/10")

type lookup func(ctx context.Context, network, host string) ([]netip.Addr, error)

// isSelfRun reports whether a server is on one of the person's own machines. That goes by where its name leads,
// since a LAN, Docker and a VPN each have names of their own.
func isSelfRun(server *url.URL, resolve lookup) bool {
	isSecure := server.Scheme == "https"
	if isSecure && strings.HasPrefix(server.Path, "/openai/") {
		return false // Azure, which may have a private address in a firm's network
	}
	ctx, cancel := context.WithTimeout(context.Background(), lookupTimeout)
	defer cancel()
	addresses, err := resolve(ctx, "ip", server.Hostname())
	if err != nil {
		return !isSecure // only a proxy or the browser can resolve it, and no hosted API does without TLS
	}
	return !slices.ContainsFunc(addresses, isPublic)
}

func isPublic(address netip.Addr) bool {
	address = address.Unmap()
	return address.IsGlobalUnicast() && !address.IsPrivate() && !sharedSpace.Contains(address)
}
