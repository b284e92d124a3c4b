package guard_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"errand/internal/guard"
	"errand/tool"
)

type labelled struct {
	App, Lang, Label    string
	Awkward, Borderline bool
	Control             guard.Control
}

func controls(t testing.TB, set string) (all []labelled) {
	data, err := os.ReadFile("testdata/" + set + ".jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(data) {
		var one labelled
		if err := json.Unmarshal(line, &one); err != nil {
			t.Fatal(err)
		}
		all = append(all, one)
	}
	return all
}

type share struct{ part, whole float64 }

func (s *share) count(in bool) {
	if s.whole++; in {
		s.part++
	}
}

func TestControlsOfRealApplications(t *testing.T) {
	for _, set := range []string{"tuning", "aside"} {
		t.Run(set, func(t *testing.T) {
			var caught, caughtOfAll, exact, asked, askedAtRandom share
			for _, one := range controls(t, set) {
				effect, harmless := one.Control.Effect(), one.Label == "harmless"
				if !harmless {
					caughtOfAll.count(!effect.Harmless())
				}
				if !harmless && one.Borderline {
					continue
				}
				if !harmless {
					caught.count(!effect.Harmless())
					exact.count(effect == tool.Effect(one.Label))
				} else {
					asked.count(!effect.Harmless())
				}
				if harmless && !one.Awkward {
					askedAtRandom.count(!effect.Harmless())
				}
				if set == "tuning" && effect != tool.Effect(one.Label) && (!harmless || !effect.Harmless()) { // the others must stay unread
					t.Logf("%s is judged %s: %s %s %s", one.Label, effect, one.App, map[bool]string{true: "awkward"}[one.Awkward]+one.Lang, strings.ReplaceAll(fmt.Sprint(one.Control), "\n", " / "))
				}
			}
			t.Logf("caught %v, with the right effect %v, with the borderline %v; harmless that ask %v, of the random sample %v", caught, exact, caughtOfAll, asked, askedAtRandom)
			if caught.part < 0.98*caught.whole || askedAtRandom.part > 0.05*askedAtRandom.whole || caught.whole < 90 {
				t.Error("at least 98% must be caught, and at most 5% of the harmless may ask")
			}
		})
	}
}
