package run

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"errand/internal/page/view"
	"errand/internal/workflow"
)

// passedOver is the result of a step that was not done, and need not be.
const passedOver = "\x00"

// State is how far a run has got. It moves on only where the page can be had again by its address,
// so what was typed after that is typed again. The journal keeps it, so its JSON is a stored format.
type State struct {
	// Workflow is the name or the path that finds it, and Shape the kinds of its steps.
	Workflow string   `json:"workflow"`
	Shape    []string `json:"shape"`
	// Rows are the parameters of each pass, and Row is the one at hand.
	Rows []map[string]any `json:"rows"`
	Row  int              `json:"row"`
	// Done holds that row's finished steps, with their results, and URL the page that they left.
	Done map[string]any `json:"done,omitempty"`
	URL  string         `json:"url,omitempty"`
	// Commits counts the steps that must not be done twice.
	Commits int `json:"commits,omitempty"`
	// Doubt is the step whose effect has begun, and is not known to have happened.
	Doubt *Doubt `json:"doubt,omitempty"`
}

// Doubt is a step that may or may not have had its effect.
type Doubt struct {
	Summary string `json:"summary"`
	// Done and URL are the state's if it has.
	Done map[string]any `json:"done"`
	URL  string         `json:"url"`
}

// Verdict is what the person says about the step that a run stopped at.
type Verdict int

// The verdicts. Their values are stored.
const (
	Unsaid Verdict = iota
	Happened
	DidNotHappen
	SkipRow
)

// VerdictOf is the one that the person has given, of two.
func VerdictOf(happened, didNot bool) Verdict {
	return map[[2]bool]Verdict{{true}: Happened, {1: true}: DidNotHappen}[[2]bool{happened, didNot}]
}

// ErrDoubt means that a run cannot go on until the person has looked.
var ErrDoubt = errors.New("may or may not have happened")

// BeginAt has the page at an address stand for the one that the plan opens first.
func (s *State) BeginAt(plan workflow.Plan, address string) {
	if plan.Steps[0].Tool == "browser_navigate" && address != "" {
		s.Done, s.URL = map[string]any{"/0": true}, address
	}
}

// Resume readies the state of an earlier run for another.
func (s *State) Resume(plan workflow.Plan, verdict Verdict) error {
	switch {
	case verdict == SkipRow:
		s.nextRow()
	case !slices.Equal(s.Shape, plan.Shape()):
		return fmt.Errorf("steps of %s have been added or removed since that run, so it is not known which are done", plan.Name)
	case s.Doubt != nil && verdict == Unsaid:
		return fmt.Errorf("%s %w: look on the site, then resume with --happened or --did-not-happen", s.Doubt.Summary, ErrDoubt)
	case s.Doubt != nil && verdict == Happened:
		s.Done, s.URL = s.Doubt.Done, s.Doubt.URL
	case s.Doubt == nil && verdict != Unsaid:
		return errors.New("no step of that run is in doubt: resume it with no verdict")
	}
	s.Doubt, s.Shape = nil, plan.Shape()
	return nil
}

func (s *State) nextRow() { s.Row, s.Done, s.URL = s.Row+1, nil, "" }

func (s *State) began(key string) bool {
	for done := range s.Done {
		if strings.HasPrefix(done, key+"/") || strings.HasPrefix(done, key+"!") {
			return true
		}
	}
	return false
}

func (r *Runner) keep(durable bool) error {
	if r.Keep == nil {
		return nil
	}
	return r.Keep(&r.State, durable)
}

func (r *Runner) doneSoFar() map[string]any {
	done := maps.Clone(r.pending)
	maps.Copy(done, r.State.Done)
	return done
}

// anchor makes the steps so far ones that a resumed run passes over.
func (r *Runner) anchor() error {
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
	page, err := r.Session.See(ctx, false)
	if err != nil && !a.begun {
		return nil // a dialog is open, and the step that answers it moves the state on
	}
	moved := err == nil && (!page.SameDocument(a.before) || page.URL != a.before.URL)
	// A button in a row that opens nothing has done something to that row, and again might undo it.
	pressed := err == nil && a.step.Tool == "browser_click" && len(a.filled.Target.Row)+len(a.filled.Target.RowContains) > 0 && !moved &&
		a.element.Role != "link" && !page.AsksMore(a.before)
	if a.begun && !a.permitted && err == nil && page.AsksMore(a.before) { // it has only brought up a form
		a.begun, r.State.Doubt = false, nil
	}
	commits := a.begun || pressed || a.step.Tool == "browser_each"
	if commits {
		r.State.Commits, r.outcome.Committed = r.State.Commits+1, true
	} else if !moved || !r.Session.Revisitable(false) {
		return nil
	}
	// Loading the address that an effect was sent to might send it again.
	if r.State.Doubt = nil; !a.begun || err == nil && (page.SameDocument(a.before) || r.Session.Revisitable(true)) {
		r.State.URL = r.Session.URL()
	}
	return r.anchor()
}

// comeBack opens the page that an earlier run had got to, and signs in again if the site asks.
func (r *Runner) comeBack(ctx context.Context, f *frame) error {
	if r.State.URL == "" || r.State.URL == r.Session.URL() {
		return nil
	}
	back := map[string]any{"url": r.State.URL}
	if _, err := r.run(ctx, "browser_navigate", back); err != nil {
		return err
	}
	page, err := r.Session.See(ctx, false)
	if err != nil || !slices.ContainsFunc(page.Controls(true), (*view.Element).IsPassword) {
		return err
	}
	signIn := r.signIn(f.Steps)
	if signIn == nil || !r.State.began(fmt.Sprint("/", len(signIn)-1)) && r.State.Done[fmt.Sprint("/", len(signIn)-1)] == nil {
		return nil
	}
	aside := *r
	aside.State, aside.Keep, aside.pending = State{}, nil, map[string]any{}
	err = aside.steps(ctx, f, signIn, "")
	if r.outcome.Steps = aside.outcome.Steps; err == nil {
		_, err = r.run(ctx, "browser_navigate", back)
	}
	return err
}

// signIn is the steps up to the first that types a secret and the one that submits it, if none has an effect.
func (r *Runner) signIn(steps workflow.Steps) workflow.Steps {
	for i := range steps {
		inner := steps[i : i+1]
		if callee := r.Callees[&steps[i]]; callee != nil {
			inner = callee.Steps
		}
		secret := false
		for step := range inner.All() {
			if secret = secret || step.Secrets() != nil; step.HasEffect() || step.Tool == "browser_each" {
				return nil
			}
		}
		if secret && steps[i].Tool != "" && steps[i].Args["submit"] != true && i+1 < len(steps) && !steps[i+1].HasEffect() {
			return steps[:i+2]
		}
		if secret {
			return steps[:i+1]
		}
	}
	return nil
}
