package pilot

import (
	"context"
	"slices"
	"strings"

	"errand/agent"
	"errand/internal/guard"
	"errand/internal/plan/choice"
	"errand/internal/plan/chore"
	"errand/internal/plan/intent"
	"errand/internal/plan/spelled"
	"errand/tool"
)

// spell takes the steps that the request spells out, and ends the task if they are all that it wants. Otherwise it
// returns what the agent should be told, which may be nothing.
func (p *planner) spell(ctx context.Context, act agent.Act) (finding string) {
	if p.mustAct = p.label.Acts; p.Corrected || p.isTiny && intent.HasQuestion(p.Request) {
		return ""
	}
	adviser := p.newAdviser()
	plan := spelled.Compile(ctx, adviser, p.Request)
	if p.spelled = plan; p.selection != "" || p.label.Reach == guard.NoChange && intent.HasQuestion(p.Request) {
		return ""
	}
	p.mustAct = p.mustAct || plan.Count(spelled.Click) > 0
	p.Skills.Hints.Expect(plan.Count(spelled.Type), plan.EndsInClick())
	follower := spelled.Follower{Browser: p.Skills, Request: p.Request, Act: func(name string, args map[string]any) (tool.Result, error) {
		return act(callOf(name, args))
	}}
	if !p.isTiny { // it tells no odds, so each guess would count as sure
		follower.Adviser = adviser
	}
	used := follower.Follow(ctx, plan[:plan.Takeable(p.Request, p.label)])
	switch {
	case follower.Doubt != nil:
		p.Planned = &chore.Outcome{Err: follower.Doubt}
		end(act, "done", "answer", follower.Doubt.Error())
	case len(plan) == 0 || len(used) < len(plan):
	case plan.Meets(p.Request):
		used = slices.DeleteFunc(used, func(name string) bool { return name == "" })
		end(act, "done", "answer", "✓ "+strings.Join(used, ", ")+p.Skills.Hints.NotYet())
	default:
		return strings.TrimSpace("Those steps are done: do not take them again. " + p.Skills.Hints.Doubt())
	}
	return ""
}

// newAdviser returns one that knows no answers.
func (p *planner) newAdviser() *choice.Adviser {
	adviser := intent.NewAdviser(p.Skills.Host, map[string]choice.Answer{})
	if p.isTiny {
		adviser.Opening = nil // it has not read that, and would take minutes to
	}
	return adviser
}
