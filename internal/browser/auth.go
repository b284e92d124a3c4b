package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/chromedp/cdproto/fetch"

	"errand/internal/browser/cdp"
	"errand/internal/guard/site"
)

// Credentials answer a site's demand for HTTP authentication, such as Basic or Digest.
type Credentials struct{ User, Password string }

// Authenticator knows the credentials of a context's sites.
type Authenticator interface {
	// TakeFrom returns an address without its user:password@, and keeps those for its origin.
	TakeFrom(ctx context.Context, address string) (string, error)
	// For returns the credentials for an origin. It runs on the connection's reader, and must not wait.
	For(origin string) (Credentials, bool)
}

// authentication is a context's state of HTTP authentication. The context's mu guards it.
type authentication struct {
	Authenticator
	// answered are the latest requests that were given credentials. One that asks again has had them refused.
	answered []fetch.RequestID
	// refused are never sent again, since that could lock the account.
	refused []attempt
	// failures say, by tab, why its latest page was not let in.
	failures map[*Tab]error
}

// attempt is some credentials with what they were sent to.
type attempt struct {
	origin, realm string
	Credentials
}

// maxAnswered bounds authentication.answered.
const maxAnswered = 100

// SetAuthenticator has the context's tabs answer demands for HTTP authentication.
func (c *Context) SetAuthenticator(a Authenticator) {
	c.update(func() { c.auth = authentication{Authenticator: a, failures: map[*Tab]error{}} })
}

// takeCredentials keeps a password out of the address that the page, the history and the journal see.
func (c *Context) takeCredentials(ctx context.Context, address string) (string, error) {
	authenticator := guarded(c, &c.auth.Authenticator)
	if authenticator == nil {
		return address, nil
	}
	return authenticator.TakeFrom(ctx, address)
}

// answerChallenge answers a site's demand in one of errand's tabs. A proxy's demand, and one for which there are no
// credentials, is left to the browser: it asks the person if it has a window, and otherwise fails.
func (b *Browser) answerChallenge(event *fetch.EventAuthRequired) {
	answer := &fetch.AuthChallengeResponse{Response: "Default"}
	for _, c := range b.allContexts() {
		c.update(func() {
			i := slices.IndexFunc(c.tabs, func(t *Tab) bool { return t.mainFrame() == event.FrameID || t.hasFrame(event.FrameID) })
			isOurs := i >= 0 && (c.tabs[i].ours || c.tabs[i] == c.current)
			if isOurs && c.auth.Authenticator != nil {
				c.tabs[i].authenticate(event, answer)
			}
		})
	}
	params := fetch.ContinueWithAuthParams{RequestID: event.RequestID, AuthChallengeResponse: answer}
	cdp.Send(b.conn.Root(), fetch.ContinueWithAuth, params)
}

// authenticate fills in the answer to a demand. The caller holds the context's mu.
func (t *Tab) authenticate(event *fetch.EventAuthRequired, answer *fetch.AuthChallengeResponse) {
	auth, origin := &t.context.auth, event.AuthChallenge.Origin
	if event.AuthChallenge.Source == "Proxy" {
		if event.FrameID == t.mainFrame() && t.options().Headless && !t.options().Attaches() {
			auth.failures[t] = errors.New("the proxy wants a password, which errand does not give: check --proxy-server")
		}
		return
	}
	credentials, known := auth.For(origin)
	if !known {
		return
	}
	try := attempt{origin, event.AuthChallenge.Realm, credentials}
	if slices.Contains(auth.answered, event.RequestID) {
		auth.refused = append(auth.refused, try)
	}
	if !slices.Contains(auth.refused, try) {
		auth.answered = append(auth.answered[max(0, len(auth.answered)-maxAnswered):], event.RequestID)
		answer.Response, answer.Username, answer.Password = "ProvideCredentials", credentials.User, credentials.Password
		return
	}
	answer.Response = "CancelAuth"
	t.context.announce("%s did not take the user name and the password.", site.Of(origin))
	if event.FrameID == t.mainFrame() {
		auth.failures[t] = fmt.Errorf("%s did not take the password of the user %q: correct it, and run again",
			site.Of(origin), credentials.User)
	}
}

// takeRefusedLogin returns, once, the error for credentials that the site of the tab's page has refused.
func (t *Tab) takeRefusedLogin() (err error) {
	t.context.update(func() {
		err = t.context.auth.failures[t]
		delete(t.context.auth.failures, t)
	})
	return err
}
