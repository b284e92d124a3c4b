package run

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/internal/workflow"
	"errand/tool"
)

// Gate holds a workflow's calls to the effects that it declares, and passes all others to Next.
type Gate struct{ Next tool.Gate }

type attemptKey struct{}

// Permit implements tool.Gate.
func (g Gate) Permit(ctx context.Context, intent tool.Intent) (by string, err error) {
	a, _ := ctx.Value(attemptKey{}).(*attempt)
	if a == nil {
		return g.Next.Permit(ctx, intent)
	}
	r := a.runner
	declared := slices.Contains(a.frame.Effects, intent.Effect)
	if declared && r.Approved {
		ctx = guard.Vouched(ctx, "the approved workflow "+r.Name)
	}
	if intent.Effect == tool.Leave { // it may be where an effect has led, so a refusal does not mean that nothing was done
		return g.Next.Permit(ctx, intent)
	}
	defer func() { a.refused, a.permitted = err != nil && !a.permitted, a.permitted || err == nil }()
	switch {
	case !declared:
		return "", fmt.Errorf("it would %s, and %s is not among the workflow's effects", intent.Summary, intent.Effect)
	case a.fit < view.Exact && (a.fit < view.Certain || a.step.Effect != intent.Effect):
		return "", fmt.Errorf("it would %s, which is only a guess at the target", intent.Summary)
	}
	if by, err = g.Next.Permit(ctx, intent); err != nil || intent.Effect == tool.File || intent.Effect == tool.Network { // these can be done twice
		return by, err
	}
	return by, a.begin()
}

// begin records that an effect is about to happen, before it can.
func (a *attempt) begin() error {
	r := a.runner
	a.begun = true
	r.State.Doubt = &Doubt{Summary: a.filled.Summary(), Done: r.doneSoFar(), URL: r.State.URL}
	r.State.Doubt.Done[a.key] = true
	return r.keep(true)
}

// enter bounds the session to one row of the run, until leave is called. What the workflow and
// its parameters say counts as the person's word, unless it is a stranger's or a model's.
func (r *Runner) enter(params map[string]any) (leave func()) {
	var words []string
	if r.Approved || !r.Foreign {
		words = append(words, workflow.Inline(r.Workflow))
		for _, callee := range r.Callees {
			words = append(words, workflow.Inline(callee))
		}
	}
	if !r.Delegated {
		words = append(words, workflow.Inline(params))
	}
	return r.Scope.Enter(strings.Join(words, "\n"), !r.Delegated)
}

// name adds a workflow's sites to the scope. The agent cannot widen its task by choosing them.
func (r *Runner) name(f *frame) {
	for _, where := range f.sites {
		if !r.Delegated || !r.Scope.Literal() || f.IsFor(where) {
			r.Scope.Name(where)
		}
	}
}

// unblock gets past a sign-in or a CAPTCHA that stands where a step's page should be, once for each step.
func (r *Runner) unblock(ctx context.Context, a *attempt) (tried bool, err error) {
	remedy := r.Session.SignIn.Remedy()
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
