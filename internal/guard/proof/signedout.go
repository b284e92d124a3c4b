package proof

import (
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/guard"
	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/tool"
)

// sessionStatuses are those with which sites refuse a write once the session, or its token, has ended.
var sessionStatuses = []int{http.StatusUnauthorized, http.StatusForbidden, 419, 440}

var passwordInput = regexp.MustCompile(`(?i)<input[^>]*\stype=["']?password`)

// atSignIn judges a write that has ended at a form for signing in, as it does once a session is over. If the site has
// answered with that form, it has done nothing. If it has first sent the browser elsewhere, it may have done the write.
func (s Scene) atSignIn(x Exchange) (finding Finding, applies bool) {
	if x.Effect == tool.Credentials || !s.isWhole() || slices.ContainsFunc(s.Before.Controls(true), (*view.Element).IsPassword) {
		return Finding{}, false
	}
	navigates, shown := x.Carrier == guard.ByNavigation, guard.SignInCueOf(s.After) >= guard.CueForm
	var turnedAway bool
	switch {
	case x.Location == "" && navigates:
		turnedAway = shown && !s.tellsOfSuccess(x)
	case x.Location == "":
		turnedAway = passwordInput.MatchString(x.Reply) && !s.tellsOfSuccess(x)
	case navigates && !shown, s.tellsOfSuccess(x):
	default:
		turnedAway = s.leadsToSignIn(x)
	}
	switch {
	case turnedAway:
		return Finding{Outcome: trace.Rejected, Proof: "the site asks to sign in first", Fails: true, Certain: true, SignedOut: true}, true
	case navigates && shown && !s.tellsOfSuccess(x):
		return Finding{Outcome: trace.Unknown, Proof: "the site has led on to another page, and asks to sign in there", Fails: true}, true
	}
	return Finding{}, false
}

// leadsToSignIn is true for a redirect to the very page for signing in. A word earlier in the path is not enough,
// for /auth/users may be the list that a saved record leads back to.
func (s Scene) leadsToSignIn(x Exchange) bool {
	sent, err := url.Parse(x.URL)
	if err != nil {
		return false
	}
	to, err := sent.Parse(x.Location)
	if err != nil {
		return false
	}
	return guard.IsSignInAddress(path.Base(bare(to.String()))) || bare(s.SignInAddress) == bare(to.String())
}

// tellsOfSuccess is true if the page confirms something, or shows a value of the write's that it did not show before.
func (s Scene) tellsOfSuccess(x Exchange) bool {
	confirms := func(m view.Message) bool {
		return sense.Confirms(m.Text) && !sense.Refuses(m.Text) && !guard.SpeaksOfSession(m.Text)
	}
	isShown := func(entry guard.Entry) bool {
		return entry.Typed && x.Carries(entry.Text) && count(s.After.Prose(), entry.Text) > count(s.Before.Prose(), entry.Text)
	}
	return slices.ContainsFunc(s.messages(), confirms) || slices.ContainsFunc(s.Entries, isShown) && s.Objection() == ""
}

// bare is an address without its query and its last slash.
func bare(address string) string {
	address, _, _ = strings.Cut(address, "?")
	return strings.TrimSuffix(address, "/")
}
