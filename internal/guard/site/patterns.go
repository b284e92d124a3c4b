package site

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// pattern matches any scheme or port where that is empty.
type pattern struct {
	scheme, host, port string
	// itself and below say whether the host matches, and whether its subdomains do.
	itself, below bool
}

// List is a set of origins or sites.
type List []pattern

var (
	patternSyntax = regexp.MustCompile(`^(?:(https?)://)?(\*\.)?([^\s/:*@\[\]]+|\[[0-9a-f:.]+\])(?::(\d+|\*))?(/.*)?$`)
	defaultPorts  = map[string]string{"http": "80", "https": "443"}
)

// ParseSites reads entries such as example.com, https://mail.example.com/inbox and localhost:3000,
// parted by semicolons, commas or spaces. Each takes in its subdomains.
func ParseSites(list string) (List, error) { return parseList(list, true) }

func parseList(list string, sites bool) (patterns List, err error) {
	for _, entry := range strings.FieldsFunc(strings.ToLower(list), func(r rune) bool { return strings.ContainsRune(";, ，；", r) }) {
		match := patternSyntax.FindStringSubmatch(entry)
		if match == nil && sites {
			return nil, fmt.Errorf("%q is not a site such as example.com or localhost:3000", entry)
		}
		if match == nil || !sites && len(match[5]) > 1 {
			return nil, fmt.Errorf("%q is not an origin such as https://example.com, *.example.com or http://localhost:*", entry)
		}
		patterns = append(patterns, pattern{
			scheme: match[1], host: ascii(strings.Trim(match[3], "[].")), port: strings.TrimPrefix(cmp.Or(match[4], defaultPorts[match[1]]), "*"),
			itself: sites || match[2] == "", below: sites || match[2] != "",
		})
	}
	return patterns, nil
}

// Has reports whether an address is of an entry.
func (l List) Has(address string) bool {
	if len(l) == 0 {
		return false
	}
	parsed, host := parse(address)
	return parsed != nil && slices.ContainsFunc(l, func(p pattern) bool {
		return (p.itself && host == p.host || p.below && strings.HasSuffix(host, "."+p.host)) && (p.scheme == "" || p.scheme == parsed.Scheme) &&
			(p.port == "" || p.port == cmp.Or(parsed.Port(), defaultPorts[parsed.Scheme]))
	})
}

// Hosts returns the list with each entry widened to both schemes, as a ban must be.
func (l List) Hosts() List {
	wide := slices.Clone(l)
	for i, p := range wide {
		if wide[i].scheme = ""; p.port == defaultPorts[p.scheme] {
			wide[i].port = ""
		}
	}
	return wide
}

// Origins says where the browser may make requests. The zero value allows all but what Refusal does not.
type Origins struct {
	Allowed, Blocked List
	// Never holds the sites that the policy keeps errand away from.
	Never List
}

// ParseOrigins reads two lists of entries such as https://example.com, example.com, *.example.com and http://localhost:*.
func ParseOrigins(allowed, blocked string) (origins Origins, err error) {
	if origins.Allowed, err = parseList(allowed, false); err == nil {
		origins.Blocked, err = parseList(blocked, false)
	}
	return origins, err
}

// Limited is false when no list has an entry.
func (o Origins) Limited() bool { return len(o.Allowed)+len(o.Blocked)+len(o.Never) > 0 }

// Check says why no request may be made to a web address, or is nil.
func (o Origins) Check(address string) error {
	parsed, _ := parse(address)
	switch {
	case parsed == nil:
		return fmt.Errorf("%.80q is not a web address: give one such as https://example.com", address)
	case o.Never.Has(address):
		return fmt.Errorf("the policy has errand never touch %s", parsed.Host)
	case o.Blocked.Has(address):
		return fmt.Errorf("%s is blocked by --blocked-origins", parsed.Host)
	case len(o.Allowed) > 0 && !o.Allowed.Has(address):
		return fmt.Errorf("%s is not among the --allowed-origins", parsed.Host)
	}
	return Refusal(address)
}

// PermitsSocket is Check for a connection of which only host and port are known.
func (o Origins) PermitsSocket(hostPort string) bool {
	plain, secure := "http://"+hostPort, "https://"+hostPort
	banned := Origins{Blocked: o.Blocked, Never: o.Never}
	return banned.Check(plain) == nil && banned.Check(secure) == nil && (o.Check(plain) == nil || o.Check(secure) == nil)
}
