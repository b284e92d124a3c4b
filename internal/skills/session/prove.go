package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/guard"
	"errand/internal/guard/proof"
	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/tool"
)

// maxKeptValue is how much of each value the record of a write keeps.
const maxKeptValue = 200

// WriteError is the failure of a call whose write was rejected, or has an unknown outcome.
type WriteError struct {
	trace.Write
	// Harmless is true when the server has said that it did nothing, so that trying again repeats nothing.
	Harmless bool
	// SignedOut is true if the site has refused it as it does once a session has ended.
	SignedOut bool
}

func (e *WriteError) Error() string {
	if e.Outcome == trace.Unknown {
		return fmt.Sprintf("it is unknown whether this was done, since %s (%s %s). Do not try it again: look on the site", e.Proof, e.Method, e.URL)
	}
	return fmt.Sprintf("this was not accepted: %s (%s %s)", e.Proof, e.Method, e.URL)
}

// errLoadedAfresh and errStale follow the refusal of a write that a script of the page's had begun.
var (
	errLoadedAfresh = errors.New("the site never got it, so the page has been loaded afresh, without the change")
	errStale        = errors.New("the site never got it, but the page may show the change until it is loaded afresh")
)

// withFailure adds what the proof has found to a call's own error.
func withFailure(err, failure error) error {
	switch {
	case failure == nil:
		return err
	case err == nil:
		return failure
	}
	return fmt.Errorf("%w. Note: %w", err, failure)
}

// prove ends a call. It finds out what has come of each of its writes, adds that to the trace and the reply, and
// returns an error if the call has failed by them.
func (s *Session) prove(ctx context.Context, spec tool.Spec, reply Reply) (Reply, error) {
	if s.tab == nil {
		return reply, nil
	}
	call := CallOf(ctx)
	exchanges := lasting(s.context.TakeExchanges(ctx))
	scene := s.sceneOf(ctx, len(exchanges) > 0)
	var failure *WriteError
	for _, x := range exchanges {
		finding := s.judge(ctx, x, scene)
		write := s.recordOf(x.Outgoing, x.Effect, finding)
		write.Late = x.Released.Before(call.writes.began)
		call.Trace.Writes = append(call.Trace.Writes, write)
		if finding.Outcome == trace.Unknown && finding.Fails {
			s.Judge.Lost(x.Request, true)
		}
		if finding.Fails && spec.Effect != tool.Script && (failure == nil || failure.Harmless) {
			failure = &WriteError{write, finding.Certain, finding.SignedOut}
		}
	}
	for i, x := range exchanges {
		if write := call.Trace.Writes[i]; write.Happened() {
			s.Judge.Saved(x.Request)
		}
		if failure != nil && call.Trace.Writes[i].Outcome != trace.Rejected {
			failure.Harmless = false
		}
	}
	for _, out := range call.writes.withheld {
		_, effect, _ := s.Judge.Classify(out)
		finding := proof.Finding{Outcome: trace.Withheld, Proof: "it was not allowed, and never left the browser"}
		call.Trace.Writes = append(call.Trace.Writes, s.recordOf(out, effect, finding))
	}
	if s.page != nil && !s.page.SameDocument(call.before) && call.before != nil {
		s.Judge.Leave()
	}
	s.ledger.add(call, failure)
	if s.Dialog() == nil && (scene.Question != "" || len(exchanges) > 0) {
		s.question = scene.Question
	}
	if failure != nil {
		s.told.page = call.writes.before // the reply that told of the page is lost
		return reply, errors.Join(failure, s.discardUnsent(ctx))
	}
	return withProof(reply, call), s.discardUnsent(ctx)
}

// lasting leaves out the writes that say nothing of the outcome: a try that a later one has made good, as after a
// token was renewed, and another site's failure beside the page's own success.
func lasting(exchanges []proof.Exchange) (kept []proof.Exchange) {
	isAccepted := func(x proof.Exchange) bool { return x.Answered && x.Status < 400 }
	ownAccepted := slices.ContainsFunc(exchanges, func(x proof.Exchange) bool { return isAccepted(x) && !x.Elsewhere() })
	for i, x := range exchanges {
		madeGood := slices.ContainsFunc(exchanges[i+1:], func(later proof.Exchange) bool {
			return isAccepted(later) && later.Method == x.Method && later.Address() == x.Address() && (x.Status == 401 || x.Status == 0 && x.Method != "POST")
		})
		if x.Resent || isAccepted(x) || !madeGood && (!ownAccepted || !x.Elsewhere() || x.Writes()) {
			kept = append(kept, x)
		}
	}
	return kept
}

// sceneOf gathers what the page has shown during a call.
func (s *Session) sceneOf(ctx context.Context, wrote bool) proof.Scene {
	call, dialog := CallOf(ctx), s.Dialog()
	writes := &call.writes
	scene := proof.Scene{Before: writes.before, Entries: s.Judge.Entries(), Cause: s.Judge.Cause(), Row: s.input.setting.Row}
	if scene.Before == nil {
		scene.Before = call.before
	}
	for _, flash := range s.tab.Flashes() {
		if text := s.Hide(flash.Text); flash.Announced || wrote {
			scene.Passing = append(scene.Passing, view.Message{Text: text, Announced: flash.Announced, Marked: flash.Marked})
			if !strings.HasSuffix(text, "…") && !strings.HasSuffix(text, "...") && !slices.Contains(writes.flashes, text) {
				writes.flashes = append(writes.flashes, text)
			}
		}
	}
	if wrote && dialog == nil && s.looked.Before(writes.inputAt) {
		_, _ = s.Look(ctx) // without it, the write stays unverified
	}
	switch {
	case dialog != nil && dialog.Kind == "alert":
		scene.After, scene.Passing = scene.Before, append(scene.Passing, view.Message{Text: s.Hide(dialog.Message), Announced: true})
	case dialog != nil:
		scene.Question = s.Hide(dialog.Message)
	case s.looked.After(writes.inputAt):
		scene.After = s.page
	}
	control := s.input.setting.Control
	pressed := control != nil && !writes.inputAt.IsZero() && (!scene.Cause.Edits || scene.Cause.Submits)
	if pressed && scene.Before != nil && scene.After != nil {
		scene.Question = guard.OpenQuestion(scene.Before, scene.After, control.Name(), wrote || writes.intended)
	}
	return scene
}

func (s *Session) recordOf(out guard.Outgoing, effect tool.Effect, finding proof.Finding) trace.Write {
	return trace.Write{
		Method: out.Method, URL: s.Hide(view.Inline(out.Address(), maxKeptValue)), Effect: effect, Values: s.valuesOf(out, maxKeptValue),
		Outcome: finding.Outcome, ReadBack: finding.ReadBack, Proof: s.Hide(finding.Proof),
	}
}

// maxFlashes is how many passing messages a reply quotes.
const maxFlashes = 3

// withProof tells the reader of a reply what the page has said for a moment, and what has come of the call's last write.
func withProof(reply Reply, call *Call) Reply {
	writes, flashes := call.Trace.Writes, call.writes.flashes
	if len(writes)+len(flashes) == 0 {
		return reply
	}
	reply.Unchanged = false
	reply.Details = slices.DeleteFunc(reply.Details, func(line string) bool { return line == nothingChanged })
	for _, text := range flashes[max(0, len(flashes)-maxFlashes):] {
		reply.Details = append(reply.Details, fmt.Sprintf("For a moment the page said %q.", text))
	}
	if len(writes) > 0 {
		last := writes[len(writes)-1]
		reply.Details = append(reply.Details, fmt.Sprintf("Sent, and %s: %s.", last.Outcome, last.Proof))
	}
	return reply
}

// discardUnsent loads the page afresh if it may show a change that was refused. The error says so.
func (s *Session) discardUnsent(ctx context.Context) error {
	byScript := slices.ContainsFunc(CallOf(ctx).writes.withheld, func(out guard.Outgoing) bool { return out.Carrier != guard.ByNavigation })
	if !byScript {
		return nil
	}
	s.LoseTrack()
	keepsForm := s.Judge.Cause().Submits && len(s.Judge.Entries()) > 0 // or else the next try would send it empty
	if keepsForm || !s.tab.Revisitable(false) || s.tab.LoadAfresh(ctx) != nil {
		return errStale
	}
	s.context.News() // of what the old page tried as it went
	return errLoadedAfresh
}
