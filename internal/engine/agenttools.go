package engine

import (
	"slices"
	"strings"

	"errand/internal/engine/toolserver"
	"errand/internal/skills/ask"
	"errand/tool"
)

// offers reports whether the agent may use a tool now.
func (s *Session) offers(t *tool.Tool) bool {
	switch {
	case s.scheduling.isByAgent, t == s.planner:
		return s.scheduling.isByAgent && t == s.planner
	case slices.Contains(s.added, t), strings.HasPrefix(t.Name, toolserver.Prefix), t.Name == ask.AskTool:
		return true
	case s.engine.options.NoBrowser:
		return false
	case t == s.subtasks:
		return s.capable || isComplex(s.pilot.Request)
	case t.Name == MapTool:
		return s.capable && !s.pilot.ByExtension
	case t.Name == "browser_look":
		return s.engine.vision != s.engine.model
	}
	return s.pilot.Offers(t) || !s.fresh && s.flows.offers(t.Name, s.skills.URL(), agentWorkflows)
}
