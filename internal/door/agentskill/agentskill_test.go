package agentskill

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// The rules are those of agentskills.io/specification.
func TestTheSkillFollowsTheFormat(t *testing.T) {
	parts := strings.SplitN(strings.ReplaceAll(Text, "\r\n", "\n"), "---\n", 3)
	if len(parts) != 3 || parts[0] != "" {
		t.Fatal("it does not begin with front matter")
	}
	var front map[string]string
	if err := yaml.Unmarshal([]byte(parts[1]), &front); err != nil {
		t.Fatal(err)
	}
	longest := map[string]int{"name": 64, "description": 1024, "license": 100, "compatibility": 500}
	for key, value := range front {
		if len(value) > longest[key] {
			t.Errorf("%s may have %d characters", key, longest[key])
		}
	}
	if front["name"] != name || front["description"] == "" || strings.Count(parts[2], "\n") > 500 {
		t.Errorf("its front matter is %q, or it is too long", front)
	}
}

func TestOnlyAnUnchangedCopyIsReplacedOrRemoved(t *testing.T) {
	for about, c := range map[string]struct {
		content string
		want    State
	}{
		"this version's":       {stamped(Text), Current},
		"checked out with CRs": {strings.ReplaceAll(stamped(Text), "\n", "\r\n"), Current},
		"an older version's":   {stamped("Old words.\n"), Outdated},
		"edited":               {strings.Replace(stamped(Text), "Never", "Seldom", 1), Changed},
		"added to":             {stamped(Text) + "My note.\n", Changed},
		"someone else's":       {"My own skill.\n", Changed},
	} {
		for verb, change := range map[string]func(string, bool) (State, error){"install": Install, "uninstall": Uninstall} {
			path := filepath.Join(t.TempDir(), "SKILL.md")
			if err := os.WriteFile(path, []byte(c.content), 0o600); err != nil {
				t.Fatal(err)
			}
			was, err := change(path, false)
			left, _ := os.ReadFile(path)
			if was != c.want || errors.Is(err, ErrChanged) != (was == Changed) || was == Changed && string(left) != c.content {
				t.Errorf("%s of one that is %s: got %v, %v", verb, about, was, err)
			}
			_, err = change(path, true)
			now, _ := inspect(path)
			if want := map[string]State{"install": Current, "uninstall": Absent}[verb]; err != nil || now != want {
				t.Errorf("forced %s of one that is %s: got %v, %v", verb, about, now, err)
			}
		}
	}
}
