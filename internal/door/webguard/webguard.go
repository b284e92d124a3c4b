// Package webguard keeps web pages and strangers out of errand's own HTTP servers.
package webguard

import (
	"crypto/subtle"
	"net"
	"net/http"
	"net/url"
	"strings"
)

// IsLoopback is true for a host that is this machine.
func IsLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

// Host is the name by which a request knows the server. A page that has pointed its own name at this machine sends that.
func Host(r *http.Request) string { return (&url.URL{Host: r.Host}).Hostname() }

// FromElsewhere is true for a request that a page of another origin has made.
func FromElsewhere(r *http.Request) bool {
	origin, err := url.Parse(r.Header.Get("Origin"))
	return err != nil || r.Header.Get("Origin") != "" && origin.Host != r.Host || r.Header.Get("Sec-Fetch-Site") == "cross-site"
}

// Bears is true for a request with the token.
func Bears(r *http.Request, token string) bool {
	return subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+token)) == 1
}
