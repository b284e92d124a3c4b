package run

import (
	"context"
	"maps"
	"slices"

	"errand/internal/page/trace"
)

// tracker records around a step what a resumed run needs to know. A Runner is that of a workflow's steps.
type tracker interface {
	// begin records that an effect is about to happen, before it can.
	begin(*attempt) error
	// withdraw takes that back, when it is certain that nothing was done.
	withdraw() error
}

func (r *Runner) begin(a *attempt) error {
	r.State.Doubt = &Doubt{Summary: a.filled.Summary(), Done: r.doneSoFar(), URL: r.State.URL}
	r.State.Doubt.Done[a.key] = true
	return r.keep(true)
}

func (r *Runner) withdraw() error {
	r.State.Doubt = nil
	return r.keep(false)
}

func (r *Runner) keep(durable bool) error {
	if r.Recorder == nil {
		return nil
	}
	r.State.Unverified = r.State.Unverified || r.ledger.HasUnverified()
	return r.Recorder.Checkpoint(&r.State, durable)
}

func (r *Runner) doneSoFar() map[string]any {
	done := maps.Clone(r.pending)
	maps.Copy(done, r.State.Done)
	return done
}

// markResumePoint makes the steps so far ones that a resumed run passes over.
func (r *Runner) markResumePoint() error {
	if len(r.pending) == 0 {
		return nil
	}
	r.State.Done, r.pending = r.doneSoFar(), map[string]any{}
	return r.keep(false)
}

// advance moves the state on, if the step has done what must not be done twice, or has led to another page.
func (r *Runner) advance(ctx context.Context, a *attempt) error {
	if a.step.Tool == "" {
		return nil
	}
	page, err := r.Kit.See(ctx, false)
	if err != nil && !a.begun && !a.loops {
		return nil // a dialog is open, and the step that answers it moves the state on
	}
	moved := err == nil && (!page.SameDocument(a.before) || page.URL != a.before.URL)
	// A button in a row that opens nothing has done something to that row, and again might undo it.
	pressed := err == nil && a.step.Tool == "browser_click" && len(a.filled.Target.Row)+len(a.filled.Target.RowContains) > 0 && !moved &&
		a.element.Role != "link" && !page.AsksMore(a.before)
	if a.begun && !a.permitted && err == nil && page.AsksMore(a.before) { // it has only brought up a form
		a.begun, r.State.Doubt = false, nil
	}
	if a.loops {
		r.State.List = nil
	}
	commits := a.begun || pressed || a.loops || slices.ContainsFunc(a.writes(), trace.Write.Happened)
	if commits {
		r.lastCommit = &Doubt{Summary: a.filled.Summary(), Done: r.State.Done, URL: r.State.URL}
		r.State.Commits++
	} else if !moved || !r.Kit.Revisitable(false) {
		return nil
	}
	// Loading the address that an effect was sent to might send it again.
	if r.State.Doubt = nil; !a.begun || err == nil && (page.SameDocument(a.before) || r.Kit.Revisitable(true)) {
		r.State.URL = r.Kit.URL()
	}
	return r.markResumePoint()
}
