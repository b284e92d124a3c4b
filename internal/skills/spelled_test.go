package skills_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestTheSmallestModelsAreKeptToTheStepsOfATask(t *testing.T) {
	const all = "Renew Join 借书 Title Name Home address"
	u := visit(t, `<button>Renew</button><input aria-label=Title><input aria-label=Name><input aria-label="Home address"><button>Join</button><button>借书</button>`)
	u.session.Hints.KeepToSpelledSteps()
	offered := func() (names []string) {
		for _, verb := range []string{"browser_click", "browser_type"} {
			choices := u.registry.Lookup(verb).Choices()
			names = slices.Concat(names, choices["target"], choices["text"])
		}
		return names
	}
	// Each step is what is offered and, after a colon, what is used. A last one that has no colon is the ending.
	for task, steps := range map[string][]string{
		"Click Renew.":             {"Renew:Renew", "✓ Renew"},
		"点击借书":                     {"借书:借书", "✓ 借书"},
		"Press Renew, then Renew":  {"Renew:Renew", "Renew:Renew", "✓ Renew, Renew"},
		"Press Renew three times":  {all + ":Renew", all + ":Renew", ""},
		"Press Renew and log out":  {"Renew:Renew", all + ":Join", ""},
		"Renew my loan":            {all + ":Renew", "Join 借书 Title Name Home address:Join", ""},
		"Press Renew. What's due?": {all + ":Renew", ""},
		`Type "War and Peace" as the address, then click Join`:  {"Home address War and Peace:Home address", "Join:Join", "✓ Home address, Join"},
		`Fill in Title "War and Peace" Name Leo and click Join`: {"Title Name:Name", "Title War and Peace:Title", "Join:Join", "✓ Name, Title, Join"},
	} {
		if _, err := u.session.Observe(t.Context(), task); err != nil {
			t.Fatal(err)
		}
		for _, step := range steps {
			wanted, used, acts := strings.Cut(step, ":")
			got := u.session.Hints.Fulfilled()
			if acts {
				got += regexp.MustCompile(` \[e\d+\]`).ReplaceAllString(strings.Join(offered(), " "), "")
			}
			if got != wanted {
				t.Errorf("%s: got %q, want %q", task, got, wanted)
			}
			if used == "Title" || used == "Name" || used == "Home address" {
				u.do("type", args{"target": used, "text": "War and Peace"})
			} else if acts {
				u.do("click", args{"target": used})
			}
		}
		u.session.Hints.DropTask()
	}
}
