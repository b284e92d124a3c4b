// Package chore carries out a plan on a site that errand may never have seen. A scout, in a browser that holds every
// write, finds the records and tries the way. Only then are the steps taken in the person's browser, and read back.
package chore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/plan/choice"
	"errand/internal/plan/ground"
	"errand/internal/plan/intent"
	"errand/internal/plan/sitemap"
	"errand/internal/skills/session"
)

// Memory is what errand keeps of a site from one chore to the next. Its JSON is a stored format.
type Memory struct {
	Map sitemap.Map `json:"map"`
	// Labels are by request, and Answers by question. They come of chores that have ended well, and of the person.
	Labels  map[string]intent.Label  `json:"labels,omitempty"`
	Answers map[string]choice.Answer `json:"answers,omitempty"`
}

// Options are what a chore is done with.
type Options struct {
	// Main is the person's browser, on the page where the chore starts.
	Main *sitemap.Visitor
	// Scout opens the browser for looking around, the first time that it is called. It is nil where there can be none.
	Scout func(context.Context) (*sitemap.Visitor, error)
	// Memory is added to.
	Memory *Memory
	// IsFollowUp is true for a request that may lean on an earlier one, as "delete them" does.
	IsFollowUp bool
	// IsToBeSaved is true if a workflow is to be learned from the steps, which must then include the reading.
	IsToBeSaved bool
	// Correction is what the person has added last, which the request ends in. It may take the place of earlier values.
	Correction string
	// Note tells the person how it is going.
	Note func(text string)
	// Corrected reports whether the person has added to the request.
	Corrected func(context.Context) bool
}

// Outcome is how a chore has ended.
type Outcome struct {
	// Answer says what was found and done, also when the rest was not.
	Answer string
	// Err is why the chore is not done, or nil.
	Err error
	// Wrote is true once anything may have been changed.
	Wrote bool
	// Proved is true if code has read each write back, and has worked out each answer from a whole list.
	Proved bool
	// Repeatable is true if its steps would be right on another day. They are not if a rule has chosen the rows.
	Repeatable bool
}

var (
	// ErrStepwise means that the request is not about records, or the page has none. Nothing has been done.
	ErrStepwise = errors.New("this is to be done step by step")
	// ErrCorrected means that the plan is out of date.
	ErrCorrected = errors.New("the request has been corrected")
)

// doer is one chore at work.
type doer struct {
	Options
	adviser *choice.Adviser
	request string
	label   intent.Label
	plan    intent.Plan
	start   sitemap.Route
	// isApplication is false for a page that leads nowhere.
	isApplication bool
	// siteMap is the kept one, or today's, or only that of the first page.
	siteMap sitemap.Map
	site    knowledge
	// isRanked is true once a question has been answered with the first rows of an order.
	isRanked bool
	// onlyAdds is true while a comment is added, which must not take the place of any text.
	onlyAdds bool
	// found are the texts that steps have read.
	found   []string
	told    []string
	outcome Outcome
}

// Do plans a request, and carries the plan out.
func Do(ctx context.Context, o Options, request string, label intent.Label) Outcome {
	d := &doer{Options: o, request: request, label: label, siteMap: o.Memory.Map, outcome: Outcome{Proved: true, Repeatable: true}}
	d.adviser = intent.NewAdviser(o.Main.Host, o.Memory.recall())
	err := d.run(session.DrivenBy(ctx, session.Workflow))
	if d.outcome.Answer, d.outcome.Err = strings.Join(d.told, "\n"), err; err == nil {
		o.Memory.keep(request, label, d.adviser.Known)
	}
	if err == nil && d.outcome.Proved {
		o.Main.NoteReadBack()
	}
	return d.outcome
}

func (d *doer) run(ctx context.Context) (err error) {
	d.plan, err = intent.Compile(ctx, d.adviser, d.request, d.label)
	switch {
	case errors.Is(err, intent.ErrNoPlan):
		return ErrStepwise
	case err != nil:
		return err
	case d.plan.IsOther(), d.plan.FallsShort(d.request, d.label):
		return ErrStepwise
	}
	leansOnEarlier := func(s intent.Step) bool { return len(s.Match) == 0 && s.Action != intent.Add }
	if d.IsFollowUp && slices.ContainsFunc(d.plan.Steps, leansOnEarlier) {
		return ErrStepwise
	}
	page, err := d.Main.See(ctx, false)
	if err != nil || !strings.HasPrefix(page.URL, "http") && !strings.HasPrefix(page.URL, "file") || sitemap.IsSignIn(page) {
		return ErrStepwise
	}
	d.start, d.isApplication = sitemap.Route{Address: page.URL}, sitemap.IsApplication(page)
	d.Main.StandsAt(d.start)
	d.Note("the plan: " + d.plan.String())
	for i, step := range d.plan.Steps {
		if err := d.do(ctx, step); err != nil {
			return d.explain(ctx, i, err)
		}
	}
	return nil
}

func (d *doer) do(ctx context.Context, step intent.Step) error {
	switch step.Action {
	case intent.Ask:
		return d.ask(ctx, step)
	case intent.List, intent.Count, intent.Total:
		return d.tally(ctx, step)
	case intent.Add, intent.Draft:
		return d.add(ctx, step)
	}
	return d.alter(ctx, step)
}

// explain says which parts of the plan a failure leaves undone. On a page that is no application, and that has not been
// touched, the agent may still find a way.
func (d *doer) explain(ctx context.Context, at int, err error) error {
	if session.EndsAll(ctx, err) && !errors.Is(err, ground.ErrUnsure) || errors.Is(err, ErrCorrected) {
		return err
	}
	if (!d.isApplication || d.IsFollowUp || errors.Is(err, ErrStepwise)) && !d.outcome.Wrote && !errors.Is(err, errAbsent) {
		if !errors.Is(err, ErrStepwise) {
			d.Note(fmt.Sprintf("going step by step, since the plan does not fit the page: %v", err))
		}
		return ErrStepwise
	}
	undone := intent.Plan{Steps: d.plan.Steps[at:]}
	if !d.outcome.Wrote && undone.Has(intent.Action.Writes) {
		d.tell("Nothing was changed.")
	}
	return fmt.Errorf("%w. Not done: %s", err, undone)
}

func (d *doer) tell(format string, args ...any) {
	d.told = append(d.told, fmt.Sprintf(format, args...))
}

func (d *doer) grounder(step intent.Step) *ground.Grounder {
	return &ground.Grounder{
		Oracle: oracle{d}, Request: d.request, Step: step, Unused: d.plan.Unused(d.request), Found: strings.Join(d.found, "\n"),
	}
}
