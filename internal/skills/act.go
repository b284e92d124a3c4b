package skills

// ActSkill clicks, types, chooses and drags, each after the gate has had its say.
type ActSkill struct {
	*Session
	ask   *AskSkill
	hints *HintsSkill
	// keyed is the latest text that was typed key by key.
	keyed string
}

// NewAct returns the skill for a session.
func NewAct(s *Session, asker *AskSkill, guide *HintsSkill) *ActSkill {
	return &ActSkill{Session: s, ask: asker, hints: guide}
}
