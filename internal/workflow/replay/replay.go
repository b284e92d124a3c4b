// Package replay runs workflows. It finds each target by its description, checks what each step has
// done, and keeps a record from which a run that failed can go on without repeating an effect.
package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"errand/agent"
	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/skills"
	"errand/internal/view"
	"errand/internal/workflow"
	"errand/tool"
)

// Repair is how far a run may go when a target is not as described. Each takes in those before it.
type Repair int

// The ways. The zero value is the default.
const (
	Exactly Repair = iota - 2
	ByMatch
	ByModel
	ByAgent
)

// Repairs are the values of --repair.
var Repairs = map[string]Repair{"none": Exactly, "match": ByMatch, "model": ByModel, "agent": ByAgent}

const (
	// maxItems bounds a loop.
	maxItems = 5000
	// retryPause parts two tries at a step.
	retryPause = time.Second
)

// Plan is a workflow with all those that it calls, checked.
type Plan struct {
	*workflow.Workflow
	// Callees holds the workflow that each step of that kind runs.
	Callees map[*workflow.Step]*workflow.Workflow
	// Approved is true when the person has granted its effects.
	Approved bool
}

// Runner runs one plan, once.
type Runner struct {
	Plan
	// Registry must have a Gate of this package.
	Registry *tool.Registry
	Session  *skills.Session
	Scope    *guard.Scope
	// Foreign is true when someone else wrote the plan, and Delegated when a model gave its parameters.
	Foreign, Delegated bool
	Repair             Repair
	// Patience is how long a target or a postcondition is waited for.
	Patience time.Duration
	// State says which rows to run, and how far they have got. Keep, if set, stores it.
	State State
	Keep  func(state *State, durable bool) error
	Emit  func(agent.Event)

	outcome Outcome
	pending map[string]any // the results of the steps since the last that State has
}

// Outcome is what a run did, whether or not it failed.
type Outcome struct {
	Steps int
	Files []string
	// Outputs has an entry for each row that was finished.
	Outputs []map[string]any
	// Judged is true when a model wrote a result, or stood in for want of one.
	Judged bool
	// Committed is true once something has been done that must not be done twice.
	Committed bool
	// Repairs are the new targets of the steps that were found by a looser match, and then worked.
	Repairs map[*workflow.Step]view.Description
	// Done says what the steps of the last row did, and Failed is the one that it ended at, filled in.
	Done   []string
	Failed *workflow.Step
}

// frame is one workflow at work.
type frame struct {
	*workflow.Workflow
	scope workflow.Scope
	sites []string
}

func newFrame(w *workflow.Workflow, params map[string]any) *frame {
	f := &frame{Workflow: w, scope: workflow.Scope{}, sites: w.SitesFor(params)}
	for step := range w.Steps.All() {
		if step.Save != "" {
			f.scope[step.Save] = nil // it may be passed over
		}
	}
	maps.Copy(f.scope, params)
	return f
}

// Run does the steps for each row that is left.
func (r *Runner) Run(ctx context.Context) (Outcome, error) {
	ctx = skills.DrivenBy(ctx, skills.Workflow)
	r.outcome.Repairs = map[*workflow.Step]view.Description{}
	err := r.checkSecrets(r.Workflow, r.Steps)
	for ; err == nil && r.State.Row < len(r.State.Rows); r.State.nextRow() {
		if err = r.row(ctx); err != nil {
			if len(r.State.Rows) > 1 {
				err = fmt.Errorf("row %d of %d: %w", r.State.Row+1, len(r.State.Rows), err)
			}
			break
		}
	}
	return r.outcome, err
}

func (r *Runner) row(ctx context.Context) error {
	params, err := r.Bind(r.State.Rows[r.State.Row])
	if err != nil {
		return err
	}
	if len(r.State.Rows) > 1 {
		r.note("row %d of %d", r.State.Row+1, len(r.State.Rows))
	}
	f := newFrame(r.Workflow, params)
	defer r.enter(params)()
	r.name(f)
	r.pending, r.outcome.Done = map[string]any{}, nil
	if err = r.keep(false); err == nil {
		err = r.comeBack(ctx, f)
	}
	var outputs map[string]any
	if err == nil {
		outputs, err = r.play(ctx, f, "")
	}
	if err == nil {
		r.outcome.Outputs = append(r.outcome.Outputs, outputs)
	}
	return err
}

// checkSecrets refuses a run that is sure to stop halfway.
func (r *Runner) checkSecrets(w *workflow.Workflow, steps workflow.Steps) error {
	for i := range steps {
		step := &steps[i]
		if step.If != nil || step.Optional {
			continue
		}
		for _, name := range step.Secrets() {
			if err := r.Session.LacksSecret(name); err != nil {
				return &workflow.Error{File: w.File, Line: step.Line, Err: err}
			}
		}
		if callee := r.Callees[step]; callee != nil {
			if err := r.checkSecrets(callee, callee.Steps); err != nil {
				return err
			}
		} else if err := r.checkSecrets(w, step.Steps); err != nil {
			return err
		}
	}
	return nil
}

func (r *Runner) play(ctx context.Context, f *frame, path string) (map[string]any, error) {
	if err := r.steps(ctx, f, f.Steps, path); err != nil {
		return nil, err
	}
	outputs := map[string]any{}
	for name, template := range f.Outputs {
		r.showPage(ctx, f)
		value, err := f.scope.Value(template)
		if err != nil {
			return nil, &workflow.Error{File: f.File, Err: fmt.Errorf("the output %s: %w", name, err)}
		} else if result, ok := value.(map[string]any); ok && result["text"] != nil {
			value = result["text"]
		}
		outputs[name] = value
	}
	return outputs, nil
}

// showPage gives templates the page, if any may want it.
func (r *Runner) showPage(ctx context.Context, f *frame) {
	if !strings.Contains(string(f.Source), "page.") {
		return
	}
	f.scope["page"] = map[string]any{"url": r.Session.URL(), "title": "", "text": ""}
	if page, err := r.Session.Page(ctx, false); err == nil {
		f.scope["page"] = map[string]any{"url": page.URL, "title": page.Title, "text": strings.Join(page.Lines(), "\n")}
	}
}

func (r *Runner) steps(ctx context.Context, f *frame, steps workflow.Steps, path string) error {
	for i := range steps {
		if err := r.step(ctx, f, &steps[i], fmt.Sprint(path, "/", i)); err != nil {
			if !errors.As(err, new(*workflow.Error)) {
				err = &workflow.Error{File: f.File, Line: steps[i].Line, Err: err}
			}
			return err
		}
	}
	return nil
}

// step runs a step, unless an earlier run has. key is its place in this run.
func (r *Runner) step(ctx context.Context, f *frame, step *workflow.Step, key string) (err error) {
	result, done := r.State.Done[key]
	if done && result == passedOver {
		return nil
	} else if holdsSteps := step.Steps != nil || step.Workflow != ""; !done || holdsSteps {
		if step.If != nil && !r.State.began(key) {
			r.showPage(ctx, f)
			if err := r.await(ctx, f, &attempt{step: step}, step.If, 0); errors.Is(err, ErrUnmet) {
				r.pending[key] = passedOver
				return nil
			} else if err != nil {
				return err
			}
		}
		if result, err = r.persist(ctx, f, step, key); err != nil {
			return err
		}
	}
	if step.Save != "" && result != passedOver {
		f.scope[step.Save] = result
	}
	return nil
}

// persist tries a step as often as it says, and then what it has for a failure. None of that follows
// an effect, whose outcome may not be known.
func (r *Runner) persist(ctx context.Context, f *frame, step *workflow.Step, key string) (result any, err error) {
	for tries, commits := 0, r.State.Commits; ; tries++ {
		if result, err = r.try(ctx, f, step, key); err == nil {
			return result, nil
		} else if ctx.Err() != nil || r.State.Doubt != nil || r.State.Commits != commits || IsRefusal(err) {
			return nil, err
		} else if tries == step.Retries {
			break
		}
		r.note("trying again")
		if err := browser.Pause(ctx, retryPause); err != nil {
			return nil, err
		}
	}
	if !step.Optional && step.OnError == nil {
		return nil, err
	}
	f.scope["error"], r.outcome.Failed = err.Error(), nil
	if step.OnError == nil {
		r.pending[key] = passedOver
	}
	return passedOver, r.steps(ctx, f, step.OnError, key+"!")
}

// IsRefusal is true for an error that nothing else may be tried after.
func IsRefusal(err error) bool {
	return slices.ContainsFunc([]error{tool.ErrDeclined, tool.ErrNeedsHuman, tool.ErrFatal, view.ErrAmbiguous, context.Canceled}, func(kind error) bool { return errors.Is(err, kind) })
}

func (r *Runner) try(ctx context.Context, f *frame, step *workflow.Step, key string) (result any, err error) {
	r.showPage(ctx, f)
	a := &attempt{runner: r, frame: f, step: step, key: key, fit: view.Exact}
	switch {
	case step.Steps != nil:
		err = r.loop(ctx, f, step, key)
	case step.Workflow != "":
		result, err = r.call(ctx, f, step, key)
	default:
		return r.leaf(ctx, a)
	}
	if err == nil && step.Expect != nil && len(r.pending) > 0 {
		err = r.await(ctx, f, a, step.Expect, r.Patience)
	}
	return result, err
}

func (r *Runner) loop(ctx context.Context, f *frame, step *workflow.Step, key string) error {
	if step.Each == "" {
		return r.steps(ctx, f, step.Steps, key)
	}
	value, err := f.scope.Value(step.Each)
	if result, ok := value.(map[string]any); ok {
		value = result["rows"]
	}
	items, isList := value.([]any)
	if err != nil || !isList || len(items) > maxItems {
		return cmp.Or(err, fmt.Errorf("each needs a list of at most %d items, which %s is not", maxItems, step.Each))
	}
	name := cmp.Or(step.As, "item")
	defer func(outer any) { f.scope[name] = outer }(f.scope[name])
	for i, item := range items {
		f.scope[name] = item
		if err := r.steps(ctx, f, step.Steps, fmt.Sprint(key, "/#", i)); err != nil {
			return err
		} else if err := r.anchor(); err != nil {
			return err
		}
	}
	return nil
}

func (r *Runner) call(ctx context.Context, f *frame, step *workflow.Step, key string) (any, error) {
	args, err := f.scope.Args(step)
	if err == nil {
		args, err = r.Callees[step].Bind(args)
	}
	if err != nil {
		return nil, err
	}
	callee := newFrame(r.Callees[step], args)
	r.name(callee)
	return r.play(ctx, callee, key)
}

// leaf does a step that holds no others, and records it.
func (r *Runner) leaf(ctx context.Context, a *attempt) (result any, err error) {
	started := time.Now()
	if a.filled, err = Fill(a.step, a.frame.scope); err != nil {
		return nil, err
	}
	switch {
	case a.step.Assert != nil:
		result, err = true, r.await(ctx, a.frame, a, a.step.Assert, r.Patience)
	case a.step.NeedsModel():
		result, err = r.judge(ctx, a)
	default:
		result, err = r.act(ctx, a)
	}
	if err == nil && a.step.Save != "" {
		a.frame.scope[a.step.Save] = result
	}
	if err == nil && a.step.Assert == nil {
		err = r.verify(ctx, a)
	}
	r.outcome.Steps++
	r.Emit(agent.Event{Step: &agent.Step{Number: r.outcome.Steps, Thought: a.filled.Summary(), Err: err, Duration: time.Since(started)}})
	if err != nil {
		r.outcome.Failed = a.filled
		return nil, err
	}
	r.outcome.Done = append(r.outcome.Done, a.filled.Summary())
	if a.repaired != nil {
		r.outcome.Repairs[a.step] = *a.repaired
	}
	if r.pending[a.key] = true; a.step.Save != "" {
		r.pending[a.key] = result
	}
	return result, r.advance(ctx, a)
}

// Fill returns a step that holds no others, with its templates filled in.
func Fill(step *workflow.Step, scope workflow.Scope) (_ *workflow.Step, err error) {
	filled := *step
	if filled.Args, err = scope.Args(step); err != nil {
		return nil, err
	}
	for _, target := range []**view.Description{&filled.Target, &filled.To} {
		if *target != nil && err == nil {
			*target = new(**target)
			**target, err = scope.Target(**target)
		}
	}
	for _, text := range []*string{&filled.Classify, &filled.Write, &filled.From} {
		if err == nil {
			*text, err = scope.Text(*text)
		}
	}
	return &filled, err
}

func (r *Runner) note(format string, args ...any) {
	r.Emit(agent.Event{Note: fmt.Sprintf(format, args...)})
}
