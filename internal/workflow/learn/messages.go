package learn

import (
	"slices"

	"errand/internal/data/sense"
	"errand/internal/page/trace"
	"errand/internal/workflow"
)

// expectMessage adds to a condition what the page said of a move. A message may have come by chance, so a write is
// held to its own proof, and only a move that sent nothing needs its message again.
func (l *learner) expectMessage(m *move, c *workflow.Condition) {
	if c.Sent && len(m.Trace.Remarks) > 0 {
		c.Changed = false // the message may have been all that changed
	}
	confirmations := slices.DeleteFunc(slices.Clone(m.Trace.Remarks), func(remark string) bool { return !sense.Confirms(remark) })
	if len(confirmations) == 0 || m.harmless() && m != l.moves[len(l.moves)-1] {
		return
	}
	own := slices.IndexFunc(confirmations, func(message string) bool { return l.tellsOf(message, m) })
	message := l.mention(confirmations[max(0, own)])
	readBack := slices.ContainsFunc(m.Trace.Writes, func(w trace.Write) bool { return w.ReadBack })
	switch {
	case !c.Sent:
		c.Says = message
	case own >= 0 || !readBack:
		c.Confirms = message
	}
}

// tellsOf is true for a message that names a value of the task, or the command that the move gave.
func (l *learner) tellsOf(message string, m *move) bool {
	if workflow.IsTemplate(l.mention(message)) {
		return true
	}
	return m.target != nil && slices.ContainsFunc(sense.Commands(m.target.Name), func(command string) bool {
		return slices.Contains(sense.Commands(message), command)
	})
}
