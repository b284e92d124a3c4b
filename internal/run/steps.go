package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"errand/agent"
	"errand/internal/browser"
	"errand/internal/page/view"
	"errand/internal/workflow"
	"errand/tool"
)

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
	}
	if step.SignIn {
		return r.passSignIn(ctx, f, step, key)
	}
	if holdsSteps := step.Steps != nil || step.Workflow != ""; !done || holdsSteps {
		if err := r.checkSignedIn(ctx, f, step, key); err != nil {
			return err
		}
		if step.If != nil && !r.State.began(key) {
			r.showPage(ctx, f)
			err := r.await(ctx, f, &attempt{step: step}, step.If, 0)
			if errors.Is(err, ErrUnmet) {
				r.pending[key] = passedOver
				return nil
			}
			if err != nil {
				return err
			}
		}
		if result, err = r.tryWithRetries(ctx, f, step, key); err != nil {
			return err
		}
	}
	if step.Save != "" && result != passedOver {
		f.scope[step.Save] = result
	}
	return nil
}

// tryWithRetries tries a step as often as it says, and then what it has for a failure. None of that follows
// an effect, whose outcome may not be known.
func (r *Runner) tryWithRetries(ctx context.Context, f *frame, step *workflow.Step, key string) (result any, err error) {
	for tries, commits := 0, r.State.Commits; ; tries++ {
		result, err = r.try(ctx, f, step, key)
		if err == nil {
			return result, nil
		}
		if ctx.Err() != nil || r.State.InDoubt() != "" || r.State.Commits != commits || IsRefusal(err) || isSignedOut(err) {
			return nil, err
		}
		if tries == step.Retries {
			break
		}
		r.note("trying again")
		if err := browser.Pause(ctx, retryPause); err != nil {
			return nil, err
		}
	}
	if !step.Optional && step.OnError == nil || r.State.List.isBegun() {
		return nil, err
	}
	f.scope["error"], r.outcome.Failed, r.State.List = err.Error(), nil, nil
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
	a := &attempt{runner: r, tracker: r, frame: f, step: step, key: key, fit: view.Exact}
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
		}
		if err := r.markResumePoint(); err != nil {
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

// leaf does a workflow's step that holds no others, and records it.
func (r *Runner) leaf(ctx context.Context, a *attempt) (any, error) {
	started := time.Now()
	r.signing.last = a
	result, err := r.perform(ctx, a)
	if a.filled == nil || errors.Is(err, errAskedToSignIn) {
		return nil, err
	}
	r.outcome.Steps++
	if r.Recorder != nil {
		r.Recorder.StepDone(agent.Step{Number: r.outcome.Steps, Thought: a.filled.Summary(), Err: err, Duration: time.Since(started)})
	}
	if err != nil {
		r.outcome.Failed = a.filled
		return nil, err
	}
	r.outcome.Done = append(r.outcome.Done, a.filled.Summary())
	if a.repaired != nil {
		r.outcome.Repairs[a.step] = *a.repaired
	}
	r.pending[a.key] = true
	if a.step.Save != "" {
		r.pending[a.key] = result
	}
	r.noteProgress(a)
	return result, r.moveOn(ctx, a)
}
