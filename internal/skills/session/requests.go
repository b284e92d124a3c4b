package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/guard/request"
	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/tool"
)

// requestGuard is the session as its browser contexts know it.
type requestGuard struct{ *Session }

func (f requestGuard) Holds(address string) bool { return f.Scope.Holds(address) }

func (f requestGuard) Lets(address string) bool { return f.Gate.Lets(tool.Leave, address) }

func (f requestGuard) Opens(address string) error {
	_, err := f.files.page(address)
	return err
}

func (f requestGuard) Patience() (wait time.Duration, untilSent bool) {
	switch cause := f.Judge.Cause(); {
	case cause.Searches, cause.SignsIn:
		return 0, false
	case cause.Tries:
		return typingPatience, false
	case cause.Edits && !cause.Submits:
		return typingPatience, false
	case cause.Granted != "", cause.Expected, cause.Reversible:
		return commandPatience, true
	}
	return 0, false
}

func (f requestGuard) Sort(out guard.Outgoing) browser.Passage {
	nature, effect, granted := f.Judge.Classify(out)
	cause := f.Judge.Cause()
	readOnly, verdict := f.Gate.ReadOnly || f.Gate.Rehearses, browser.Wait
	switch {
	case cause.Tries && cause.PassesInTry(out, nature):
		verdict = browser.Pass
	case cause.Tries, f.Gate.Scouts && nature != guard.Reading:
		verdict = browser.Drop
	case f.Gate.HoldsReads.Load() && out.Source == guard.FromInput && nature == guard.Reading:
	case nature == guard.Reading, nature == guard.Incidental && !readOnly:
		verdict = browser.Pass
	case nature == guard.Doubtful && !readOnly && (granted || f.Gate.Lets(tool.Send, out.Page)):
		verdict = browser.Pass
	case nature == guard.Refused, nature == guard.Incidental, nature == guard.Doubtful && out.Elsewhere():
		verdict = browser.Drop
	case nature == guard.Doubtful, readOnly && out.Source != guard.FromInput:
		verdict = browser.Withhold
	case readOnly:
	case nature == guard.Reversible && !granted && f.Gate.Reach() == guard.NoChange:
	case nature == guard.Reversible:
		verdict, effect = browser.Record, tool.Interact
	case granted && !out.Writes(): // only the label says what it does
		verdict, effect = browser.Record, cause.Granted
	case granted:
		verdict = browser.Record
	}
	return browser.Passage{Verdict: verdict, Effect: effect}
}

func (f requestGuard) Ask(ctx context.Context, waiting []browser.Held) (browser.Passage, error) {
	held, pass := waiting[0], browser.Passage{Verdict: browser.Pass}
	if held.Redirected && CallOf(ctx).starting {
		f.Scope.Name(held.URL)
		return pass, nil
	}
	if f.Judge.Cause().Tries && !held.Redirected {
		return browser.Passage{Verdict: browser.Drop}, nil
	}
	caution := f.Leaks.Caution(held.URL, CallOf(ctx).payload...)
	if held.Scripted && f.Leaks.isStranger(held.URL) && held.Elsewhere() {
		caution = "a script can take anything on the page to " + held.Site() + ", which the task does not name (--trust does)"
	}
	if held.Leaves {
		if err := f.leave(ctx, held.URL, caution); err != nil {
			return pass, err
		}
		caution = ""
	}
	switch {
	case held.Redirected:
		return pass, nil
	case held.Scripted && !request.IsSafe(held.Method):
		return f.askForScript(ctx, held, caution)
	}
	if passage := f.Sort(held.Outgoing); passage.Verdict != browser.Wait {
		return passage, nil
	}
	return f.askForWrite(ctx, waiting)
}

func (f requestGuard) askForScript(ctx context.Context, held browser.Held, caution string) (browser.Passage, error) {
	body, err := url.QueryUnescape(held.Body)
	if err != nil {
		body = held.Body
	}
	effect := guard.Request(held.Method, held.URL, held.Body)
	if _, gravest := guard.ControlsWithEffect(f.page); !guard.Grantable(gravest) { // nothing tells the request for that from any other
		effect = guard.MoreSevere(effect, gravest)
	}
	strangers := slices.DeleteFunc(guard.Addresses(held.URL+" "+body), f.Scope.NamesRecipient)
	return browser.Passage{Verdict: browser.Record, Effect: effect}, f.Consent(ctx, tool.Intent{
		Effect: effect, URL: held.URL, Summary: fmt.Sprintf("let a script %s to %s", held.Method, view.Inline(held.URL, 200)),
		Details: []tool.Detail{{Label: "Body", Text: view.Inline(f.Hide(cmp.Or(body, "(none)")), MaxDetail)}},
		Caution: cmp.Or(caution, f.Leaks.RecipientCaution(strangers, []string{body})),
	})
}

// askForWrite puts the first request that waits to the gate. A yes holds for the rest of what its input sends.
func (f requestGuard) askForWrite(ctx context.Context, waiting []browser.Held) (browser.Passage, error) {
	first := waiting[0].Outgoing
	_, effect, _ := f.Judge.Classify(first)
	intent := f.intentOf(waiting, effect)
	err := tool.ErrOnlyReads
	if !f.Gate.OnlyReads(intent) {
		err = f.Consent(ctx, intent)
	}
	switch {
	case errors.Is(err, tool.ErrOnlyReads):
		f.Judge.OnlyReads(first.Request)
		return browser.Passage{Verdict: browser.Pass}, nil
	case err == nil:
		f.Judge.Lost(first.Request, false)
		f.Judge.Amend(func(cause *guard.Cause) { cause.Granted = guard.MoreSevere(cause.Granted, effect) })
		return browser.Passage{Verdict: browser.Record, Effect: effect}, nil
	}
	for _, held := range waiting {
		f.Judge.Refuse(held.Request)
	}
	writes := &CallOf(ctx).writes
	writes.withheld = append(writes.withheld, latestLike(first, waiting))
	return browser.Passage{}, err
}

// latestLike is the last request of the same kind. A field that saves each key has sent its whole text by then.
func latestLike(first guard.Outgoing, waiting []browser.Held) guard.Outgoing {
	for _, held := range slices.Backward(waiting) {
		if held.Kind() == first.Kind() && held.Address() == first.Address() {
			return held.Outgoing
		}
	}
	return first
}

// maxAlso is how many further requests a question names.
const maxAlso = 5

func (f requestGuard) intentOf(waiting []browser.Held, effect tool.Effect) tool.Intent {
	out := latestLike(waiting[0].Outgoing, waiting)
	intent := tool.Intent{Effect: effect, URL: out.Page, Request: out.Kind()}
	intent.MayOnlyRead = effect == tool.Send && !out.IsMutation() && (!out.Opaque || out.Method != request.Message)
	verb, cause := "change", "the page does so by itself"
	if effect == tool.Delete {
		verb = "delete"
	}
	var described []tool.Detail
	switch input := f.input; {
	case out.Source == guard.FromOpening, input.action == "":
	case input.setting.Control == nil:
		cause, intent.Caution = input.action, input.caution
	default:
		cause = DescribeInput(input.action, input.setting, effect)
		described, intent.Caution = f.DescribeEffect(effect, input.setting)
	}
	intent.Caution = cmp.Or(intent.Caution, f.Gate.Reach().Caution(effect, f.Judge.Cause().Submits))
	if f.Judge.WasLost(out.Request) {
		intent.Caution = "the same request has gone before, and may have happened"
	}
	intent.Summary = fmt.Sprintf("%s something at %s: %s", verb, out.Site(), cause)
	intent.Details = slices.DeleteFunc(described, func(d tool.Detail) bool { return d.Label != toLabel && d.Label != selectedLabel })
	intent.Details = append(intent.Details, f.valuesOf(out, MaxDetail)...)
	requests := []string{nameOf(out)}
	for _, held := range waiting {
		if name := nameOf(held.Outgoing); !slices.Contains(requests, name) && len(requests) <= maxAlso {
			requests = append(requests, name)
		}
	}
	intent.Details = append(intent.Details, tool.Detail{Label: "Request", Text: strings.Join(requests, "\n")})
	return intent
}

func nameOf(out guard.Outgoing) string { return out.Method + " " + view.Inline(out.Address(), 200) }

// valuesOf lists what a request would send, each text cut to a length. What was entered comes first, under its field's label.
func (s *Session) valuesOf(out guard.Outgoing, length int) []tool.Detail {
	var entered, others []tool.Detail
	entries := s.Judge.Entries()
	for _, field := range out.Values() {
		detail := tool.Detail{Label: view.Inline(cmp.Or(field.Name, "Text"), 60), Text: view.Inline(s.Hide(field.Value), length)}
		if field.IsPassword() {
			detail.Text = "••••"
		}
		if i := slices.IndexFunc(entries, func(e guard.Entry) bool { return e.Label != "" && e.Text == field.Value }); i >= 0 {
			detail.Label = view.Inline(entries[i].Label, 60)
			entered, entries = append(entered, detail), slices.Delete(entries, i, i+1)
		} else {
			others = append(others, detail)
		}
	}
	all := append(entered, others...)
	if more := len(all) - maxDetails; more > 0 {
		return append(all[:maxDetails], tool.Detail{Label: trace.MoreLabel, Text: Count(more, "more value")})
	}
	return all
}

// Release brings the current tab to the front, and lets it go anywhere until resume is called. It is for while the person has it.
func (s *Session) Release() (resume func()) {
	released := s.context
	released.Select(s.tab)
	released.SetRequestGuard(nil)
	return func() { released.SetRequestGuard(requestGuard{s}) }
}
