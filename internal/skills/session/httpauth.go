package session

import (
	"cmp"
	"context"
	"net/url"
	"strings"
	"sync"

	"golang.org/x/net/idna"

	"errand/internal/browser"
	"errand/internal/guard/secret"
)

// httpLogins answers demands for HTTP authentication: with what stood in an address, or else from the stored secrets.
type httpLogins struct {
	session *Session
	// given holds the browser.Credentials of addresses, by origin.
	given sync.Map
}

// TakeFrom implements browser.Authenticator.
func (h *httpLogins) TakeFrom(ctx context.Context, address string) (string, error) {
	s := h.session
	login, rest, found := secret.CutLogin(address)
	if !found {
		return address, nil
	}
	if s.secrets.first == "" && s.Scope.Holds(rest) {
		s.secrets.first = rest
	}
	given := browser.Credentials{User: login.User, Password: login.Password}
	for _, text := range []*string{&given.User, &given.Password} {
		if !secret.References.MatchString(*text) {
			continue
		}
		revealed, err := s.reveal(ctx, *text, true, login.Origin)
		if err != nil {
			return "", err
		}
		*text = revealed
	}
	h.given.Store(originOf(login.Origin), given)
	if given.Password != login.Password {
		return rest, s.expose()
	}
	return rest, s.learn(ctx, secret.Password{Value: login.Password, Address: login.Origin})
}

// For implements browser.Authenticator. As with a form, errand signs in unasked only with a password that states its sites.
func (h *httpLogins) For(origin string) (browser.Credentials, bool) {
	if given, found := h.given.Load(originOf(origin)); found {
		return given.(browser.Credentials), true
	}
	stored := h.session.Secrets
	password := stored.Pick(secret.Secret.IsPassword, origin, origin, true)
	user := cmp.Or(
		stored.Pick(secret.Secret.IsUsername, origin, origin, true),
		stored.Pick(secret.Secret.IsUsername, origin, origin, false),
	)
	return browser.Credentials{User: user.Value, Password: password.Value}, user.Value != "" && password.Value != ""
}

// originOf writes an origin in one way, whether or not it came with its scheme's own port.
func originOf(address string) string {
	parsed, err := url.Parse(strings.ToLower(address))
	if err != nil {
		return address
	}
	host, _ := idna.Lookup.ToASCII(parsed.Hostname()) // what is no valid name comes back as it is
	port := cmp.Or(parsed.Port(), map[string]string{"http": "80", "https": "443"}[parsed.Scheme])
	return parsed.Scheme + " " + host + " " + port
}
