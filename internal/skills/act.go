package skills

// actSkill clicks, types, chooses and drags, each after the gate has had its say.
type actSkill struct {
	*Session
	ask   *askSkill
	hints *hintsSkill
	// keyed is the latest text that was typed key by key.
	keyed string
}
