package engine

import (
	"context"

	"errand/internal/plan/chore"
	"errand/internal/plan/pilot"
)

// planningOf gives the planner what only the program has: a scout, and the site's memory. It is nil for a subtask.
func (s *Session) planningOf(task Task) *pilot.Planning {
	if s.options.parent != nil {
		return nil
	}
	planning := &pilot.Planning{
		IsFollowUp:       s.talking && task.URL == "",
		IsToBeSaved:      task.Save != "",
		HasStrongerModel: s.engine.strong != nil,
		Memory:           s.lendSiteMemory,
	}
	if s.engine.options.Browser.Relay == nil { // the extension cannot open a context apart from the person's own
		planning.Scout = s.scout
	}
	return planning
}

func (s *Session) lendSiteMemory(ctx context.Context) (memory *chore.Memory, finish func()) {
	origin := originOf(s.URL())
	memory = s.siteMemory(ctx, origin)
	return memory, func() {
		s.endScouting()
		s.keepSiteMemory(ctx, origin, memory)
	}
}

func doubtOf(outcome *chore.Outcome) string {
	if outcome.Proved {
		return ""
	}
	return "it rests on a model's word, or was not read back"
}
