package learn

import (
	"slices"

	"errand/internal/data/sense"
	"errand/internal/guard"
	"errand/internal/page/trace"
	"errand/tool"
)

// isAutosaved is true for a click on the way to a later write, during which the page has saved a draft or what is open.
// Pages do that by a timer, so on another day that write may come a step sooner or later.
func (l *learner) isAutosaved(m *move) bool {
	if !m.is("click") || m.target == nil || m.Effect == tool.Delete || len(m.Trace.Writes) == 0 {
		return false
	}
	label := guard.Control{Role: m.target.Role, Name: m.target.Name}
	if !m.namedByData() && (sense.Alters(m.target.Name) && !m.Trace.Opened || !label.Effect().Harmless()) {
		return false
	}
	for _, later := range l.moves[slices.Index(l.moves, m)+1:] {
		sentAgain := slices.ContainsFunc(later.Trace.Writes, func(w trace.Write) bool { return w.SameRoute(m.Trace.Writes[0]) })
		if later.sent() && (sentAgain || m.Trace.Opened || m.target.Role == "link") {
			return true
		}
	}
	return false
}
