package site

import (
	"encoding/binary"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// Cloud machines hand their credentials to whoever asks at these.
var (
	metadataHosts     = []string{"metadata", "metadata.google.internal", "metadata.goog", "metadata.tencentyun.com", "instance-data", "instance-data.ec2.internal"}
	metadataAddresses = []string{"100.100.100.200", "168.63.129.16", "192.0.0.192", "fd00:ec2::254", "fd00:ec2::23", "fd20:ce::254"}
	nat64             = netip.MustParsePrefix("64:ff9b::/96")
)

// Candidates are globs that match every address that Refusal refuses, as a browser writes it, and a few more.
func Candidates() []string {
	globs := []string{"*169.254.*", "*://[*", "*@[*"}
	for _, host := range slices.Concat(metadataHosts, metadataAddresses) {
		globs = append(globs, "*://"+host+"*", "*@"+host+"*")
	}
	return globs
}

// Refusal is the error for a link-local or a metadata address, which no setting opens, and nil for any other.
func Refusal(address string) error {
	if _, host := parse(address); slices.Contains(metadataHosts, host) || IsRefusedIP(host) {
		return fmt.Errorf("%s is a link-local or metadata address, which errand never opens", host)
	}
	return nil
}

// IsRefusedIP is Refusal for an IP address in any spelling.
func IsRefusedIP(host string) bool {
	ip, err := netip.ParseAddr(strings.Trim(host, "[]"))
	if err != nil {
		ip = looseIPv4(host)
	}
	if ip = ip.WithZone("").Unmap(); nat64.Contains(ip) {
		ip = netip.AddrFrom4([4]byte(ip.AsSlice()[12:]))
	}
	return ip.IsLinkLocalUnicast() || ip.IsLinkLocalMulticast() || slices.Contains(metadataAddresses, ip.String())
}

// looseIPv4 reads the spellings of https://url.spec.whatwg.org/#concept-ipv4-parser: parts may be
// octal or hexadecimal, and the last stands for all the bytes that are left.
func looseIPv4(host string) netip.Addr {
	parts := strings.Split(host, ".")
	var value uint32
	for i, part := range parts {
		bits, shift := 8, 24-8*i
		if i == len(parts)-1 {
			bits, shift = 32-8*i, 0
		}
		number, err := strconv.ParseUint(part, 0, bits)
		if err != nil || len(parts) > 4 {
			return netip.Addr{}
		}
		value |= uint32(number) << shift
	}
	return netip.AddrFrom4([4]byte(binary.BigEndian.AppendUint32(nil, value)))
}
