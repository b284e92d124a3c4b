package replay

import (
	"context"
	"fmt"
	"slices"

	"errand/internal/guard"
	"errand/internal/view"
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
	defer func() { a.refused, a.permitted = err != nil, err == nil }()
	declared := slices.Contains(a.frame.Effects, intent.Effect)
	switch {
	case !declared && intent.Effect != tool.Leave:
		return "", fmt.Errorf("it would %s, and %s is not among the workflow's effects", intent.Summary, intent.Effect)
	case intent.Effect != tool.Leave && a.fit < view.Exact && (a.fit < view.Certain || a.step.Effect != intent.Effect):
		return "", fmt.Errorf("it would %s, which is only a guess at the target", intent.Summary)
	case declared && r.Approved && guard.Grantable(intent.Effect):
		by = "the approved workflow " + r.Name
	default:
		if by, err = g.Next.Permit(ctx, intent); err != nil {
			return "", err
		}
	}
	if slices.Contains([]tool.Effect{tool.File, tool.Network, tool.Leave}, intent.Effect) { // these can be done twice
		return by, nil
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

// stayHome asks before the workflow goes to, or acts on, a site that it does not name.
func (r *Runner) stayHome(ctx context.Context, a *attempt, address string) error {
	site := workflow.SiteOf(address)
	if site == "" || slices.Contains(a.frame.sites, site) {
		return nil
	}
	_, err := r.Registry.Gate.Permit(ctx, tool.Intent{Effect: tool.Leave, Summary: fmt.Sprintf("go on at %s, which is not a site of the workflow %s", site, a.frame.Name)})
	if err == nil {
		a.frame.sites = append(a.frame.sites, site)
	}
	return err
}
