package run

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/internal/workflow"
	"errand/tool"
)

// Gate holds a workflow's calls to the effects that it declares, and passes all others to Next.
type Gate struct{ Next tool.Gate }

type attemptKey struct{}

func attemptOf(ctx context.Context) *attempt {
	a, _ := ctx.Value(attemptKey{}).(*attempt)
	return a
}

// Permit implements tool.Gate.
func (g Gate) Permit(ctx context.Context, intent tool.Intent) (by string, err error) {
	a := attemptOf(ctx)
	if a == nil {
		return g.Next.Permit(ctx, intent)
	}
	r := a.runner
	declared := a.frame.Workflow == nil || slices.Contains(a.frame.Effects, intent.Effect) ||
		intent.Request != "" && slices.Contains(r.Undeclared, intent.Effect)
	if declared && r.Approved {
		ctx = guard.WithApproval(ctx, "the approved workflow "+r.Name)
	}
	if intent.Effect == tool.Leave { // it may be where an effect has led, so a refusal does not mean that nothing was done
		return g.Next.Permit(ctx, intent)
	}
	defer func() {
		a.refused = err != nil && !a.permitted
		a.permitted = a.permitted || err == nil
	}()
	switch {
	case !declared && intent.Request == "": // one that only its request shows was not known when the workflow was written
		return "", fmt.Errorf("it would %s, and %s is not among the workflow's effects", intent.Summary, intent.Effect)
	case a.fit < view.Exact && (a.fit < view.Certain || a.step.Effect != intent.Effect):
		return "", fmt.Errorf("it would %s, which is only a guess at the target", intent.Summary)
	case a.turn != nil:
		if err := a.turn.permit(intent); err != nil {
			return "", err
		}
		ctx = guard.Answered(ctx, "the answer for "+eachTool)
	}
	by, err = g.Next.Permit(rehearsalOf(ctx).vouch(ctx, intent), intent)
	if err == nil && !declared && r.Approved && r.Recorder != nil && strings.HasPrefix(by, guard.ByPerson) {
		r.Undeclared, err = append(r.Undeclared, intent.Effect), r.Recorder.Allowed(intent.Effect)
	}
	repeatable := intent.Effect == tool.File || intent.Effect == tool.Network
	if err != nil || repeatable || a.loops { // a loop's rows keep their own record
		return by, err
	}
	return by, a.begin()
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
	return r.Kit.Scope.Enter(strings.Join(words, "\n"), !r.Delegated)
}

// name adds a workflow's sites to the scope. The agent cannot widen its task by choosing them.
func (r *Runner) name(f *frame) {
	for _, where := range f.sites {
		if !r.Delegated || !r.Kit.Scope.Literal() || f.IsFor(where) {
			r.Kit.Scope.Name(where)
		}
	}
}
