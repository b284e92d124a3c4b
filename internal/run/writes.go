package run

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/internal/workflow"
)

// writes are those of the attempt's call.
func (a *attempt) writes() []trace.Write {
	if a.reply.Trace == nil {
		return nil
	}
	return a.reply.Trace.Writes
}

// remarks are the messages that its call brought up, though they may have gone again.
func (a *attempt) remarks() []string {
	if a.reply.Trace == nil {
		return nil
	}
	return a.reply.Trace.Remarks
}

// ErrNothingSent is the failure of a step whose page has kept its write back, as a form does that finds a value wrong.
var ErrNothingSent = errors.New("nothing was sent to the site, as it was before")

// checkSent fails a step that is known to send a write, and has sent none.
func (a *attempt) checkSent() error {
	if !a.sends || slices.ContainsFunc(a.writes(), func(w trace.Write) bool { return !w.Late }) {
		return nil
	}
	if err := a.runner.Kit.OpenQuestion(); err != nil {
		return fmt.Errorf("%w: %w", ErrNothingSent, err)
	}
	if said := strings.Join(a.remarks(), " "); said != "" {
		return fmt.Errorf("%w: the page says %q", ErrNothingSent, view.Inline(said, 200))
	}
	return ErrNothingSent
}

// expectsRejection is true if the site has refused the step's write in the words that the step expects, as a test's may.
func (a *attempt) expectsRejection(err error) bool {
	rejection, ok := errors.AsType[*session.WriteError](err)
	if !ok || rejection.Outcome != trace.Rejected || a.step.Expect == nil {
		return false
	}
	expected := a.step.Expect.Says + a.step.Expect.Text
	return sense.Complains(expected) && (sense.Says(rejection.Proof, expected) || sense.Holds(rejection.Proof, expected))
}

// settle decides on the writes that a page has set off since a step's call ended, in that step's name.
func (r *Runner) settle(ctx context.Context, a *attempt) error {
	if a.runner == nil || !r.Kit.HasLateWrites() {
		return nil
	}
	_, err := r.run(context.WithValue(ctx, attemptKey{}, a), trace.SettleTool, map[string]any{})
	return err
}

// conclude ends a row. If the page still asks something, or a late write fails, its last effect is in doubt again.
func (r *Runner) conclude(ctx context.Context, f *frame) error {
	last := &attempt{runner: r, tracker: r, frame: f, step: &workflow.Step{}, fit: view.Exact, begun: true}
	err := r.Kit.Conclude(context.WithValue(ctx, attemptKey{}, last), r.Registry)
	if question, ok := errors.AsType[session.OpenQuestionError](err); ok && sense.Holds(string(question), r.lastExpected) {
		return nil // a test may end by checking that the page asks
	}
	if err == nil || r.lastCommit == nil {
		return err
	}
	before := r.lastCommit
	r.State.Doubt = &Doubt{Summary: before.Summary, Done: r.State.Done, URL: r.State.URL}
	r.State.Done, r.State.URL = before.Done, before.URL
	return errors.Join(err, r.keep(false))
}
