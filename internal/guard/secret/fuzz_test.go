package secret_test

import (
	"encoding/json"
	"html"
	"net/url"
	"strings"
	"testing"

	"errand/internal/guard/secret"
	"errand/internal/rig/draw"
)

func FuzzAMaskLeavesNoValue(f *testing.F) {
	draw.Check(f, 200, func(t *testing.T, s *draw.Source) {
		value := "k" + s.Text("%25", "&amp;", "É", `\\`) + "9Zq7w"
		vault := secret.NewVault(secret.Secret{Name: "P", Value: value})
		quoted, _ := json.Marshal(value)
		form := draw.Pick(s, value, url.QueryEscape(value), url.PathEscape(value), html.EscapeString(value), string(quoted[1:len(quoted)-1]))
		before, after := s.Text("{{secret.", "{{secret.P}}", "k"), s.Text("}}")
		hidden := vault.Hide(before + form + after)
		if strings.Contains(hidden, form) || strings.Contains(hidden, value) || !strings.Contains(hidden, "{{secret.P}}") {
			t.Fatalf("%q in %q is hidden as %q", value, before+form+after, hidden)
		}
		if again := vault.Hide(hidden); again != hidden {
			t.Fatalf("%q is hidden again as %q", hidden, again)
		}
	})
}

func TestTheStartOfALongValueIsNoTrap(t *testing.T) {
	for _, letter := range []string{"a", "é", `\`} {
		start := "k" + strings.Repeat(letter, 70)
		if got := secret.NewVault(secret.Secret{Name: "P", Value: start + strings.Repeat("z", 40)}).Hide(start + "!"); got != start+"!" {
			t.Errorf("got %s", got)
		}
	}
}

func TestAValueWithWindowsLineEndsIsFoundInJSON(t *testing.T) {
	if got := secret.NewVault(secret.Secret{Name: "P", Value: "first\r\nsecond"}).Hide(`"first\r\nsecond"`); got != `"{{secret.P}}"` {
		t.Errorf("got %s", got)
	}
}
