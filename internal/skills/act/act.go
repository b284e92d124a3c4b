// Package act has the tools that do something to a page: clicking, typing, choosing, dragging and uploading.
package act

import (
	"errand/internal/skills/ask"
	"errand/internal/skills/hints"
	"errand/internal/skills/session"
)

// Skill clicks, types, chooses and drags, each after the gate has had its say.
type Skill struct {
	*session.Session
	ask   *ask.Skill
	hints *hints.Skill
	// keyed is the latest text that was typed key by key.
	keyed string
}

// New returns the skill for a session.
func New(s *session.Session, asker *ask.Skill, guide *hints.Skill) *Skill {
	return &Skill{Session: s, ask: asker, hints: guide}
}

// formSubmitted ends the account of a step that sent a form, whether by its button or by Enter. The page that comes
// back often has the same form, and a model that is not told this fills it in again.
const formSubmitted = "; the form is submitted."
