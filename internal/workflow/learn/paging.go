package learn

import (
	"slices"

	"errand/internal/page/trace"
)

// dropPaging drops the turns of a list's pages that led to a row. Another row is on another page, and a replay turns
// them as it needs to.
func (l *learner) dropPaging() {
	var kept []*move
	for _, m := range l.moves {
		for m.isInKnownRow() && len(kept) > 0 && kept[len(kept)-1].turns(m.target.List) {
			kept = kept[:len(kept)-1]
		}
		kept = append(kept, m)
	}
	l.moves = kept
}

// isInKnownRow is true for a move in a row that has a text of its own.
func (m *move) isInKnownRow() bool {
	if !m.inRow() {
		return false
	}
	_, unique := distinctiveText(m.target)
	return unique
}

func (m *move) turns(list string) bool {
	return list != "" && m.is("click") && m.target.Turns == list && m.harmless() && !m.informs && !slices.ContainsFunc(m.Trace.Writes, trace.Write.Happened)
}
