package run

import (
	"context"
	"fmt"
	"slices"

	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/internal/workflow"
)

// comeBack opens the page that an earlier run had got to, and signs in again if the site asks.
func (r *Runner) comeBack(ctx context.Context, f *frame) error {
	if r.State.URL == "" || r.State.URL == r.Kit.URL() {
		return nil
	}
	back := map[string]any{"url": r.State.URL}
	if _, err := r.run(ctx, "browser_navigate", back); err != nil {
		return err
	}
	page, err := r.Kit.See(ctx, false)
	if err != nil || !slices.ContainsFunc(page.Controls(true), (*view.Element).IsPassword) {
		return err
	}
	signIn := r.signIn(f.Steps)
	if signIn == nil || !r.State.began(fmt.Sprint("/", len(signIn)-1)) && r.State.Done[fmt.Sprint("/", len(signIn)-1)] == nil {
		return nil
	}
	aside := *r
	aside.State, aside.Recorder, aside.pending = State{}, nil, map[string]any{}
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
			if secret = secret || step.Secrets() != nil; step.HasEffect() || step.Tool == eachTool {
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

// unblock gets past a sign-in or a CAPTCHA that stands where a step's page should be, once for each step.
func (r *Runner) unblock(ctx context.Context, a *attempt) (tried bool, err error) {
	remedy := r.Kit.SignIn.Remedy()
	if remedy == "" || a.unblocked || a.step.Optional {
		return false, nil
	}
	a.unblocked = true
	result, err := r.run(context.WithValue(ctx, attemptKey{}, nil), remedy, map[string]any{})
	if err == nil {
		r.note("%s", session.ReplyOf(result).Text)
	}
	return true, err
}
