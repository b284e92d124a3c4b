package prose_test

import (
	"os"
	"path/filepath"
	"testing"

	"errand/internal/plan/prose"
	"errand/internal/rig"
	"errand/internal/workflow"
)

func TestLines(t *testing.T) {
	const learned, judged = "null", `"classify"`
	for text, want := range map[string]string{
		`Go to /cart.`:                       `"url":"https://example.com/cart"`,
		`Click the "Save" button`:            `"name":"Save"`,
		`Click "Save" twice`:                 learned,
		`Click "Delete" in the row "Ann"`:    learned,
		`Fill in "Name" with "{{x}}"`:        `"value":"{{\"{{\"}}x}}"`,
		`Type "{{secret.PIN}}" into "PIN"`:   `"value":"{{secret.PIN}}"`,
		`在“城市”中选择“杭州”。`:                      `"name":"城市"},"args":{"value":"杭州"}`,
		`Untick "News"`:                      `"value":"false"`,
		`Check that the page says "Saved"`:   `{"text":"Saved"}`,
		`"Saved" should not be shown`:        `{"no_text":"Saved"}`,
		`页面不应该显示“错误”`:                        `{"no_text":"错误"}`,
		`Expect the URL to contain "/done"`:  `{"url":"/done"}`,
		`Verify "Name" has the value "Ann"`:  `"value":"Ann"`,
		`Expect "Milk" to be the first item`: judged,
		`Expect "Milk" and "Tea"`:            judged,
		`Expect: the basket is empty`:        judged,
	} {
		path := filepath.Join(t.TempDir(), "a.md")
		_ = os.WriteFile(path, []byte("\ufeff"+text+"\r\nExpected:\r\nall is well\r\n"), 0o600)
		cases, err := prose.Read(path)
		if err != nil || len(cases) != 1 || len(cases[0].Lines) != 2 || !cases[0].Lines[1].Expects {
			t.Fatalf("%s: %+v, %v", text, cases, err)
		}
		rig.Contains(t, workflow.Inline(cases[0].Lines[0].Steps("https://example.com/shop")), want)
	}
}
