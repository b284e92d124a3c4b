// Package site says which site an address belongs to, and where errand may go. It does no I/O.
package site

import (
	"net"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"

	"errand/tool"
)

// parse returns a web address with its host as browsers write it, or nil.
func parse(address string) (parsed *url.URL, host string) {
	scheme, rest, _ := strings.Cut(tool.CompleteURL(address), "://")
	if end := strings.IndexAny(rest, `/\?#`); end >= 0 { // browsers allow in a path what Go does not
		rest = rest[:end]
	}
	parsed, err := url.Parse(scheme + "://" + rest[strings.LastIndexByte(rest, '@')+1:])
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" {
		return nil, ""
	}
	return parsed, ascii(parsed.Hostname())
}

func ascii(host string) string {
	if mapped, err := idna.Lookup.ToASCII(host); err == nil {
		host = mapped
	}
	return strings.TrimSuffix(strings.ToLower(host), ".")
}

// Of is the registrable domain of an address, or else its host and port. It is empty for what
// is not on the web.
func Of(address string) string {
	parsed, host := parse(address)
	if parsed == nil {
		return ""
	}
	if domain, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil && net.ParseIP(host) == nil {
		return domain
	}
	return strings.ToLower(parsed.Host)
}

var mention = regexp.MustCompile(`(?i)(https?://[\pL\pN.:@\[\]_-]+)|([\w.+-]*@)?((?:[a-z\d-]+\.)+[a-z\d-]+|\blocalhost)(:\d+)?`)

// Named lists the sites that a person's words mention. An e-mail address names no site.
func Named(words string) (sites []string) {
	for _, match := range mention.FindAllStringSubmatch(words, -1) {
		address, host := strings.TrimRight(match[1], ".:"), strings.ToLower(match[3])
		suffix, public := publicsuffix.PublicSuffix(host)
		if address == "" && match[2] == "" && (public || strings.Contains(suffix, ".") || match[4] != "" || host == "localhost" || net.ParseIP(host) != nil) {
			address = "http://" + host + match[4]
		}
		if found := Of(endOfHost.ReplaceAllString(address, "$1")); address != "" && found != "" {
			sites = append(sites, found)
		}
	}
	return sites
}

// endOfHost finds Chinese that follows an address with no space between.
var endOfHost = regexp.MustCompile(`(\.[a-zA-Z]+|\d)\p{Han}.*$`)
