package chore

import (
	"maps"

	"errand/internal/plan/choice"
	"errand/internal/plan/intent"
)

// maxAnswers bounds those that are kept for a site. Beyond it, only the latest chore's stay.
const maxAnswers = 400

// recall returns a copy of the answers, since those of a chore that fails may be why it has.
func (m *Memory) recall() map[string]choice.Answer {
	known := map[string]choice.Answer{}
	maps.Copy(known, m.Answers)
	return known
}

func (m *Memory) keep(request string, label intent.Label, known map[string]choice.Answer) {
	if len(known) > maxAnswers {
		maps.DeleteFunc(known, func(question string, _ choice.Answer) bool { _, old := m.Answers[question]; return old })
		m.Labels = nil
	}
	if m.Labels == nil {
		m.Labels = map[string]intent.Label{}
	}
	m.Labels[request], m.Answers = label, known
}
