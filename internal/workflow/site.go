package workflow

import (
	"net"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"errand/tool"
)

// SiteOf is the registrable domain of an address, or else its host and port. It is empty for what
// is not on the web.
func SiteOf(address string) string {
	parsed, err := url.Parse(tool.CompleteURL(address))
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return ""
	}
	host := strings.ToLower(parsed.Hostname())
	if domain, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil && net.ParseIP(host) == nil {
		return domain
	}
	return strings.ToLower(parsed.Host)
}

// SitesFor lists the workflow's sites for some parameters. One that they leave open is left out.
func (w *Workflow) SitesFor(params Scope) (sites []string) {
	for _, template := range w.Sites {
		if address, err := params.Text(template); err == nil && SiteOf(address) != "" {
			sites = append(sites, SiteOf(address))
		}
	}
	return sites
}

// IsFor reports whether the workflow acts on the site of an address, if its parameters have their defaults.
func (w *Workflow) IsFor(address string) bool {
	defaults := Scope{}
	for name, param := range w.Params {
		defaults[name] = param.Default
	}
	return slices.Contains(w.SitesFor(defaults), SiteOf(address))
}
