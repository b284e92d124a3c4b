package undo

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/page/trace"
	"errand/internal/run"
	"errand/internal/skills/session"
	"errand/internal/workflow"
	"errand/tool"
)

// Tool takes back one change. Its entries in the journal say which changes have been acted on. It is there only
// while a plan runs.
const Tool = "undo_change"

// Args are those of Tool.
type Args struct {
	// Change is the change's ID. What is for a person who reads the journal.
	Change string `json:"change"`
	What   string `json:"what"`
}

// Nothing is the error for a plan with no changes.
func (p *Plan) Nothing() error {
	if p.Old {
		return errors.New("nothing can be taken back, since errand 0.1.0 recorded the run and kept no old values")
	}
	return errors.New("there is nothing that errand can take back")
}

// Result is what came of one change.
type Result struct {
	Change
	trace.Undo
	// Err says why it, or with Done a part of it, was not taken back.
	Err error
}

func (r Result) String() string {
	switch {
	case r.Err == nil:
		return fmt.Sprintf("Taken back: %s.", r.Change)
	case r.InDoubt:
		return fmt.Sprintf("In doubt, so look on the site: %s: %v.", r.Change, r.Err)
	case r.Partly:
		return fmt.Sprintf("Partly taken back: %s: %v.", r.Change, r.Err)
	}
	return fmt.Sprintf("Left alone: %s: %v.", r.Change, r.Err)
}

// Outcome is what came of a plan.
type Outcome struct {
	plan    *Plan
	Results []Result
}

// String has a line for each change, and again what cannot be taken back.
func (o Outcome) String() string {
	var lines []string
	for _, result := range o.Results {
		lines = append(lines, result.String())
	}
	return strings.Join(append(lines, o.plan.lastingLines()...), "\n")
}

var (
	errNotReached = errors.New("the undo stopped before it")
	errLaterStays = errors.New("a later change to the same thing was not taken back")
)

// Run takes back the plan's changes. It fails unless each of them was taken back and read back.
func (p *Plan) Run(ctx context.Context, x *run.Executor) (Outcome, error) {
	outcome := Outcome{plan: p}
	if len(p.Changes) == 0 {
		return outcome, p.Nothing()
	}
	// An old value is entered as it is, even if it reads like the name of a secret.
	ctx = session.Literally(session.DrivenBy(ctx, session.Workflow))
	var stopped error
	standing, failures := slices.Clone(p.unsettled), 0
	for i, change := range p.Changes {
		result := Result{Change: change}
		switch {
		case stopped != nil:
			result.Err = errNotReached
		// The value that an earlier change left may be there again by someone's later edit.
		case slices.ContainsFunc(standing, func(later Change) bool { return change.subject().mayOverlap(later.subject()) }):
			result.Err = errLaterStays
		default:
			x.Kit.Host.Progress(fmt.Sprintf("%d of %d: %s", i+1, len(p.Changes), change))
			result = change.run(ctx, x)
		}
		if session.EndsAll(ctx, result.Err) && stopped == nil {
			stopped = result.Err
		}
		if result.Err != nil {
			standing, failures = append(standing, change), failures+1
		}
		outcome.Results = append(outcome.Results, result)
	}
	if stopped == nil && failures > 0 {
		return outcome, fmt.Errorf("%d of %s could not be taken back", failures, session.Count(len(p.Changes), "change"))
	}
	return outcome, stopped
}

// run takes the change back as one call to Tool.
func (c Change) run(ctx context.Context, x *run.Executor) Result {
	d := &driver{Executor: x}
	spec := tool.Spec{Name: Tool, Family: session.Unlisted}
	x.Registry.Add(session.Declare(x.Kit.Session, spec, func(ctx context.Context, _ Args) (session.Reply, error) {
		err := c.takeBack(ctx, d)
		d.rewind(ctx)
		session.CallOf(ctx).Trace.Changes = &trace.Changes{Undo: new(d.state(err))}
		if err != nil {
			return session.Reply{}, err
		}
		return session.Reply{Text: "It was taken back, and read back from a fresh page."}, nil
	}))
	defer x.Registry.Remove(Tool)
	args := workflow.Inline(Args{c.ID, c.String()})
	_, err := x.Registry.Run(ctx, tool.Call{Name: Tool, Args: json.RawMessage(args)})
	return Result{c, d.state(err), err}
}
