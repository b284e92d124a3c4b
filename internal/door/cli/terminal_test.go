package cli

import (
	"strings"
	"testing"

	"errand/internal/guard"
	"errand/internal/rig"
)

func TestANumberPicksAnOptionAndASlipIsAskedAgain(t *testing.T) {
	question := guard.Question{Kind: guard.Pick, Options: []string{"Hull", "Ely\x1b[2J"}}
	for typed, want := range map[string]guard.Reply{
		"2\n":         {Answer: guard.Once, Option: 2},
		"\n3\ny\n1\n": {Answer: guard.Once, Option: 1},
		"n\n":         {Answer: guard.No},
		"0\n":         {},
	} {
		var shown strings.Builder
		reply, err := newTerminal(strings.NewReader(typed), &shown).ask(t.Context(), question)
		if err != nil || reply != want {
			t.Errorf("%q: got %+v, %v", typed, reply, err)
		}
		rig.Contains(t, shown.String(), "1: Hull", "2: Ely", "n = none of these", "!\x1b")
	}
}
