package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"errand/agent"
	"errand/internal/plan/chore"
	"errand/internal/plan/intent"
	"errand/internal/plan/sitemap"
	"errand/internal/skills/session"
	"errand/internal/workflow"
	"errand/tool"
)

// planning is what the planner has made of the present task.
type planning struct {
	// isDue is true until it has had its turn.
	isDue bool
	// isStepwise is true for a task about selected text or a schedule, which only gets its label.
	isFollowUp, isStepwise, isToBeSaved bool
	// outcome is nil unless it has ended the task, and steps counts its calls.
	outcome *chore.Outcome
	steps   int
	// corrections are those that it has taken, and that the agent has yet to hear.
	corrections []string
	// scout is the session that looks around, once there is one.
	scout      *sitemap.Visitor
	closeScout func()
}

// amend puts the planner's outcome in the place of the agent's, which has only heard that the task is over.
func (p *planning) amend(result *agent.Result) {
	result.Steps += p.steps
	if p.steps = 0; p.outcome == nil {
		return
	}
	result.Answer = p.outcome.Answer
	if p.outcome.Err != nil {
		result.Err = p.outcome.Err
	}
}

func doubtOf(outcome *chore.Outcome) string {
	if outcome.Proved {
		return ""
	}
	return "it rests on a model's word, or was not read back"
}

// lead is the agent's Options.Lead, which only a small model gets. The planner has the first turn.
func (s *Session) lead(ctx context.Context, act agent.Act) string {
	if !s.planning.isDue || s.pilot.Corrected {
		return s.pilot.Lead(ctx, act)
	}
	s.planning.isDue = false
	outcome := s.planChore(ctx)
	if errors.Is(outcome.Err, chore.ErrStepwise) {
		if s.planning.steps > 0 { // the agent has not seen where those have led
			s.skills.LoseTrack()
		}
		return s.pilot.Lead(ctx, act)
	}
	hasStrongerModel := s.engine.strong != nil && !outcome.Wrote && !session.EndsAll(ctx, outcome.Err)
	if outcome.Err != nil && hasStrongerModel {
		_, _ = act(tool.Call{Name: "give_up", Args: []byte(workflow.Inline(map[string]string{"reason": outcome.Err.Error()}))})
		return ""
	}
	s.planning.outcome = &outcome
	told := strings.TrimSpace(outcome.Answer + "\n" + Explain(outcome.Err))
	_, _ = act(tool.Call{Name: "done", Args: []byte(workflow.Inline(map[string]string{"answer": told}))}) // later requests may lean on it
	return ""
}

// planChore plans the request and carries the plan out. A correction begins that anew, with the whole of what was said.
func (s *Session) planChore(ctx context.Context) chore.Outcome {
	origin := originOf(s.URL())
	memory := s.siteMemory(ctx, origin)
	defer s.endScouting()
	request := s.pilot.Request
	for heard := 0; ; {
		outcome := s.doChore(ctx, request, memory)
		if !errors.Is(outcome.Err, chore.ErrCorrected) {
			s.keepSiteMemory(ctx, origin, memory)
			return outcome
		}
		if outcome.Wrote { // a new plan would do again what is done
			outcome.Err = fmt.Errorf("%w after errand had begun to change things, so it has stopped: say what is still wanted", outcome.Err)
			return outcome
		}
		for _, text := range s.planning.corrections[heard:] {
			s.note("the task is corrected: %s", text)
			request += " " + text
		}
		heard = len(s.planning.corrections)
	}
}

func (s *Session) doChore(ctx context.Context, request string, memory *chore.Memory) chore.Outcome {
	label, known := memory.Labels[request]
	if !known {
		var err error
		if label, err = intent.LabelOf(ctx, s.skills.Host, request); err != nil {
			return chore.Outcome{Err: chore.ErrStepwise} // the agent meets the failure too, and tells of it
		}
	}
	if !s.planning.isFollowUp { // a later request may be no more than "yes, do that"
		s.gate.Bound(label.Reach)
	}
	if s.planning.isStepwise {
		return chore.Outcome{Err: chore.ErrStepwise}
	}
	options := chore.Options{
		Main: &sitemap.Visitor{Kit: s.skills, Call: s.plannedCall}, Memory: memory,
		IsFollowUp: s.planning.isFollowUp, IsToBeSaved: s.planning.isToBeSaved,
		Note: func(text string) { s.note("%s", text) },
		Corrected: func(ctx context.Context) bool {
			added := s.newCorrections(ctx)
			s.planning.corrections = append(s.planning.corrections, added...)
			return len(added) > 0
		},
	}
	if said := s.planning.corrections; len(said) > 0 {
		options.Correction = said[len(said)-1]
	}
	if s.engine.options.Browser.Relay == nil { // the extension cannot open a context apart from the person's own
		options.Scout = s.scout
	}
	return chore.Do(ctx, options, request, label)
}

// call is a session.Caller.
func (s *Session) call(ctx context.Context, name string, args map[string]any) (session.Reply, error) {
	result, err := s.Registry.Run(ctx, tool.Call{Name: name, Args: []byte(workflow.Inline(args))})
	return session.ReplyOf(result), err
}

// plannedCall is a call that is shown as a step of the task.
func (s *Session) plannedCall(ctx context.Context, name string, args map[string]any) (session.Reply, error) {
	s.planning.steps++
	step, started := agent.Step{Number: s.planning.steps, Call: tool.Call{Name: name, Args: []byte(workflow.Inline(args))}}, time.Now()
	step.Result, step.Err = s.Registry.Run(ctx, step.Call)
	step.Duration = time.Since(started)
	s.emit(agent.Event{Step: &step})
	return session.ReplyOf(step.Result), step.Err
}
