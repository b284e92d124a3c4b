// Package proof decides what has come of a write. It is the one definition of verified: the server accepted it,
// the page shows no new error or open question, and the values can be read back.
package proof

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"errand/internal/data/sense"
	"errand/internal/guard"
	"errand/internal/guard/request"
	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/tool"
)

// maxQuote is how much of a site's reason is quoted.
const maxQuote = 300

// Exchange is a write that has left the browser, with its answer.
type Exchange struct {
	guard.Outgoing
	Effect   tool.Effect
	Released time.Time
	// Answered is true once the site has answered. A message on a socket has no Status.
	Answered bool
	Status   int
	// Location is where a redirect leads. Reply is the answer's body, if that is data or short.
	Location, Reply string
	// Failure says why no answer will come.
	Failure string
	// Resent is true if the browser sent it again by itself, as it does when a connection closes with no answer.
	Resent bool
}

// Scene is what the page showed around some writes.
type Scene struct {
	// Before and After are nil if the page could not be read.
	Before, After *view.Page
	// Passing are the messages that are not on After: those that have gone again, and a native alert.
	Passing []view.Message
	// Question is one that the page has begun to ask.
	Question string
	// Entries are the values that were entered, Cause is the input, and Row the text of the row that it went to.
	Entries []guard.Entry
	Cause   guard.Cause
	Row     string
	// SignInAddress is that of the site's page for signing in, if it is known.
	SignInAddress string
}

// Finding is the outcome of one write.
type Finding struct {
	Outcome trace.Outcome
	Proof   string
	// Fails is true if the step must fail, and Certain if the server itself has said that nothing was done.
	Fails, Certain bool
	// SignedOut is true if it was refused as writes are once a session has ended.
	SignedOut bool
	// ReadBack is true if it was verified by the values that were entered, and so needs no message.
	ReadBack bool
}

// Of judges a write.
func Of(x Exchange, scene Scene) Finding {
	answer, objection := x.Answer(x.Reply), scene.Objection()
	reason := quote(cmp.Or(answer.Reason(), objection))
	status := strings.TrimSpace(fmt.Sprintf("the site answered %d %s", x.Status, http.StatusText(x.Status)))
	unknown := func(proof string) Finding { return Finding{Outcome: trace.Unknown, Proof: proof, Fails: true} }
	rejected := func(proof string, certain bool) Finding {
		return Finding{Outcome: trace.Rejected, Proof: proof, Fails: true, Certain: certain}
	}
	atSignIn, isAtSignIn := scene.atSignIn(x)
	switch {
	case x.Resent:
		return unknown("the connection closed with no answer, and the browser sent it again by itself, so it may have happened twice")
	case x.Failure != "":
		return unknown(x.Failure)
	case !x.Answered && x.Method != request.Message:
		return unknown("the site did not answer in time")
	case x.Status >= http.StatusInternalServerError:
		return unknown(status + reason)
	case x.Status >= http.StatusBadRequest:
		refusal := rejected(status+cmp.Or(reason, quote(scene.shortPage())), true)
		refusal.SignedOut = slices.Contains(sessionStatuses, x.Status)
		return refusal
	case answer.Fails():
		return rejected("the site answered with an error"+reason, true)
	case isAtSignIn:
		return atSignIn
	case objection != "":
		return rejected("the page objects"+quote(objection), false)
	case !x.Answered:
		return Finding{Outcome: trace.Unknown, Proof: "it went on a socket, and the site has not replied"}
	}
	accepted := "the site accepted it"
	if x.Status != 0 {
		accepted += fmt.Sprintf(" (%d)", x.Status)
	}
	lack, seen := scene.readBack(x, answer)
	if lack != "" {
		return Finding{Outcome: trace.Unverified, Proof: accepted + ", but " + lack}
	}
	return Finding{Outcome: trace.Verified, Proof: accepted + ", and " + seen, ReadBack: scene.entersInto(x)}
}

// entersInto reports whether a write carries a value that was entered.
func (s Scene) entersInto(x Exchange) bool {
	return slices.ContainsFunc(s.Entries, func(entry guard.Entry) bool { return !entry.Ticks && x.Carries(entry.Text) })
}

func quote(text string) string {
	if text == "" {
		return ""
	}
	return fmt.Sprintf(": %q", view.Inline(text, maxQuote))
}

func (s Scene) isWhole() bool { return s.Before != nil && s.After != nil }

// shortPage is the text of a page that has come in place of the last, if there is little.
func (s Scene) shortPage() string {
	if !s.isWhole() || s.After.SameDocument(s.Before) || s.After.TextSize() > maxQuote {
		return ""
	}
	return s.After.Prose()
}

// readBack says what could not be seen of a write that was accepted, or else what was.
func (s Scene) readBack(x Exchange, answer request.Answer) (lack, seen string) {
	switch {
	case s.Question != "":
		return "the page still asks" + quote(s.Question), ""
	case !s.isWhole():
		return "the page could not be read", ""
	}
	var found, missing []string
	for _, entry := range s.Entries {
		switch label := fmt.Sprintf("%q", view.Inline(cmp.Or(entry.Label, entry.Text), 40)); {
		case !x.Carries(entry.Text), entry.Ticks:
		case answer.Repeats(entry.Text), s.hasGained(entry.Text):
			found = append(found, label)
		default:
			missing = append(missing, label)
		}
	}
	confirmed := slices.IndexFunc(s.messages(), func(m view.Message) bool { return sense.Confirms(m.Text) })
	switch {
	case missing != nil:
		return strings.Join(missing, ", ") + " could not be read back", ""
	case found != nil:
		return "", strings.Join(found, ", ") + " read back as entered"
	case x.Effect == tool.Delete && s.Row != "" && count(s.After.Prose(), s.Row) < count(s.Before.Prose(), s.Row):
		return "", "the row has gone"
	case confirmed >= 0:
		return "", "the page says" + quote(s.messages()[confirmed].Text)
	case x.Effect == tool.Delete && s.Row != "", s.Cause.Edits, request.IsSafe(x.Method), !s.After.Differs(s.Before):
		return "the page does not show it", ""
	}
	return "", trace.OnlyChanged
}

// hasGained reports whether the page shows a value other than in the field that it was typed into.
func (s Scene) hasGained(value string) bool {
	if s.After.SameDocument(s.Before) {
		return count(s.After.Prose(), value) > count(s.Before.Prose(), value)
	}
	return count(s.After.Prose(), value) > 0 || s.holds(value)
}

// holds reports whether one of the page's fields has a value.
func (s Scene) holds(value string) bool {
	return slices.ContainsFunc(s.After.Fields(), func(e *view.Element) bool { return sense.Fold(e.Value()) == sense.Fold(value) })
}

// count is how often a value's words stand in a text, whatever is between them.
func count(text, value string) int {
	spaced := func(text string) string { return " " + strings.Join(sense.Words(text), "  ") + " " }
	return strings.Count(spaced(text), spaced(value))
}
