package browser

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"golang.org/x/net/idna"

	"errand/internal/cdp"
)

// Origins says where the browser may make requests. The zero value allows all.
type Origins struct{ allowed, blocked []origin }

// origin matches any scheme or port where that is empty.
type origin struct{ scheme, host, port string }

var (
	originPattern = regexp.MustCompile(`^(?:(https?)://)?((?:\*\.)?[^\s/:*@\[\]]+|\[[0-9a-f:.]+\])(?::(\d+|\*))?/?$`)
	defaultPorts  = map[string]string{"http": "80", "https": "443"}
)

// ParseOrigins reads two lists, in which semicolons or commas part entries such as
// https://example.com, example.com, *.example.com and http://localhost:*.
func ParseOrigins(allowed, blocked string) (origins Origins, err error) {
	if origins.allowed, err = parseOrigins(allowed); err == nil {
		origins.blocked, err = parseOrigins(blocked)
	}
	return origins, err
}

func parseOrigins(list string) ([]origin, error) {
	var origins []origin
	for _, entry := range strings.FieldsFunc(strings.ToLower(list), func(r rune) bool { return r == ';' || r == ',' || r == ' ' }) {
		match := originPattern.FindStringSubmatch(entry)
		if match == nil {
			return nil, fmt.Errorf("%q is not an origin such as https://example.com, *.example.com or http://localhost:*", entry)
		}
		host, err := idna.ToASCII(strings.Trim(match[2], "[]."))
		if err != nil {
			return nil, fmt.Errorf("%q is not an origin: %w", entry, err)
		}
		origins = append(origins, origin{match[1], host, strings.TrimPrefix(cmp.Or(match[3], defaultPorts[match[1]]), "*")})
	}
	return origins, nil
}

// Permits reports whether an address is not blocked and, if any origin is allowed, is of one.
func (o Origins) Permits(address string) bool {
	site, _, _ := strings.Cut(address, "?")
	parsed, err := url.Parse(strings.ReplaceAll(site, "%", "%25")) // browsers allow escapes in a path that Go does not
	if err != nil {
		return false
	}
	host := strings.TrimSuffix(parsed.Hostname(), ".")
	matches := func(entry origin) bool {
		suffix, wild := strings.CutPrefix(entry.host, "*")
		return (host == entry.host || wild && strings.HasSuffix(host, suffix)) && (entry.scheme == "" || entry.scheme == parsed.Scheme) &&
			(entry.port == "" || entry.port == cmp.Or(parsed.Port(), defaultPorts[parsed.Scheme]))
	}
	return !slices.ContainsFunc(o.blocked, matches) && (len(o.allowed) == 0 || slices.ContainsFunc(o.allowed, matches))
}

// enforceOrigins checks requests on the browser's own session, which sees those of every
// tab, frame and worker, and each hop of a redirect. It does not see WebSockets.
func (b *Browser) enforceOrigins(ctx context.Context) error {
	origins, root := b.options.Origins, b.conn.Root()
	if len(origins.allowed)+len(origins.blocked) == 0 {
		return nil
	}
	cdp.On(root, fetch.RequestPaused, func(event *fetch.EventRequestPaused) {
		if origins.Permits(event.Request.URL) {
			cdp.Send(root, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: event.RequestID})
		} else {
			block(root, event)
		}
	})
	return cdp.Do(ctx, root, fetch.Enable, fetch.EnableParams{Patterns: []*fetch.RequestPattern{{URLPattern: "http*"}}})
}
