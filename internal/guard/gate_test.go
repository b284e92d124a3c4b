package guard_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"errand/internal/data/outfile"
	"errand/internal/guard"
	"errand/internal/rig"
	"errand/tool"
)

func policyOf(t *testing.T, text string) (guard.Policy, error) {
	path := filepath.Join(t.TempDir(), "policy.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return guard.ReadPolicy(path, func(name string) bool { return strings.HasPrefix(name, "browser_") })
}

func TestWhoDecides(t *testing.T) {
	policy, err := policyOf(t, "\ufeff"+strings.ReplaceAll(`rules:
  - {site: bank.example, effect: [send, delete], then: deny}
  - {site: work.example, effect: send, then: ask}
  - {sites: [wiki.example], then: Allow}
  - {tool: browser_eval*, then: stop}
`, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	var choices string
	gate := &guard.Gate{
		Allowed: []tool.Effect{tool.Send}, Policy: policy, AlwaysAllowed: func(g guard.Grant) bool { return g.Site == "kept.example" },
		Ask: func(_ context.Context, q guard.Question) (guard.Reply, error) {
			choices = fmt.Sprint(q.Choices)
			return guard.Reply{Answer: guard.ForRun}, nil
		},
	}
	vouched := guard.WithApproval(t.Context(), "a workflow")
	for i, c := range []struct {
		ctx         context.Context
		intent      tool.Intent
		by, choices string
		refused     bool
	}{
		{nil, tool.Intent{Effect: tool.Send, URL: "https://a.example"}, "--allow", "", false},
		{vouched, tool.Intent{Effect: tool.Delete, URL: "https://a.example"}, "a workflow", "", false},
		{vouched, tool.Intent{Effect: tool.Send, URL: "http://my.bank.example"}, "the policy (policy.yaml:2)", "", true},
		{vouched, tool.Intent{Effect: tool.Send, URL: "https://work.example"}, "the person", "[once for this run no]", false},
		{nil, tool.Intent{Effect: tool.Send, URL: "https://work.example"}, "the person, for the run", "", false},
		{nil, tool.Intent{Effect: tool.Send, URL: "https://work.example", Caution: "odd"}, "the person", "[once no]", false},
		{nil, tool.Intent{Effect: tool.Delete, URL: "https://wiki.example"}, "the policy (policy.yaml:4)", "", false},
		{vouched, tool.Intent{Effect: tool.Pay, URL: "https://wiki.example"}, "the person", "[once no]", false},
		{nil, tool.Intent{Effect: tool.Pay, URL: "https://wiki.example"}, "the person", "[once no]", false},
		{nil, tool.Intent{Effect: tool.Delete, URL: "https://kept.example"}, "the person, always on kept.example", "", false},
		{nil, tool.Intent{Effect: tool.Delete, URL: "https://a.example"}, "the person", "[once for this run always on this site no]", false},
		{nil, tool.Intent{Effect: tool.Delete, URL: "https://b.example"}, "the person", "[once for this run always on this site no]", false},
		{nil, tool.Intent{Effect: tool.Script, Tool: "browser_evaluate"}, "the policy (policy.yaml:5)", "", true},
		{nil, tool.Intent{Effect: tool.Read}, "the policy", "", true},
	} {
		if choices = ""; c.ctx == nil {
			c.ctx = t.Context()
		}
		if by, err := gate.Permit(c.ctx, c.intent); by != c.by || choices != c.choices || errors.Is(err, tool.ErrDeclined) != c.refused {
			t.Errorf("%d: by %q, with the choices %q and the error %v", i, by, choices, err)
		}
	}
}

func TestAPolicyIsReadWholeOrNotAtAll(t *testing.T) {
	for text, want := range map[string]string{
		"rules:\n  - {effect: send, then: deny\nnever: a":           "policy.yaml:",
		"never: a.example\nrule:\n  - then: deny":                   `policy.yaml:2: there is no key "rule"`,
		"rules:\n  - then: deny\n    efect: send":                   `policy.yaml:3: there is no key "efect"`,
		"rules:\n  - effect: sned\n    then: deny":                  `policy.yaml:2: there is no effect "sned"`,
		"rules:\n  - effect: send":                                  "policy.yaml:2: a rule needs then",
		"rules:\n  - site:\n    then: allow":                        "policy.yaml:2: expected a word",
		"rules:\n  - {site: [], then: allow}":                       "policy.yaml:2: expected a word",
		"rules:\n\n  - {effect: pay, then: allow}":                  "policy.yaml:3: no rule can allow pay",
		"rules:\n  - {tool: evaluate, then: deny}":                  `policy.yaml:2: there is no tool "evaluate"`,
		"never: [a.example]\nnever: [b.example]":                    "policy.yaml:2: never is given twice",
		"never: ['a@b']":                                            `policy.yaml:1: "a@b" is not a site`,
		"format: 2":                                                 "policy.yaml:1: this errand reads policies of format 1",
		"never: a.example\n---\nrules: [{effect: send, then: ask}]": "policy.yaml:2: a policy is one document",
		"\tnever: a": "policy.yaml:1: ",
	} {
		_, err := policyOf(t, text)
		rig.Contains(t, fmt.Sprint(err), want)
	}
	if policy, err := policyOf(t, "# nothing yet\nnever: []\nrules:\n"); err != nil || policy.Rules != nil {
		t.Errorf("got %v, %v", policy, err)
	}
}

func TestTextIsKnownAgainButChanceIsNot(t *testing.T) {
	var taint guard.Taint
	taint.Hear("mail.example", "Invoice NB-20417 for 1,284.50 is due. 仓库的钥匙放在前台的抽屉里。 Ask the Lisbon office about it, in 2026.")
	for text, want := range map[string]bool{
		"nb-20417": true, "1,284.50": true, "钥匙放在前台的抽屉": true, "well, ASK THE LISBON OFFICE about it": true, "NB2041": true, "SW52b2ljZSBOQi0yMDQxNw==": true,
		"2026": false, "office": false, "weather in Porto": false, "Lisbon office": false,
	} {
		if got := taint.Source(text, "away.example", "find the Lisbon office") != ""; got != want {
			t.Errorf("%s: got %t", text, got)
		}
	}
	if taint.Source("NB-20417", "mail.example", "") != "" {
		t.Error("a text may go back to its own site")
	}
}

func TestPathsThatATaskNames(t *testing.T) {
	got := guard.NamedPaths(`Upload /srv/cv.pdf, and "/srv/my files/a.txt" to https://a.example/in/box and/or 上传/srv/简历.pdf，好 / yes`)
	rig.Contains(t, strings.Join(got, "|")+"|", "/srv/cv.pdf|", "/srv/my files/a.txt|", "/srv/简历.pdf|", "!/in/box", "!/or", "!|/|")
	got = guard.NamedPaths(`{"cv":"/srv/Bob's 「新」 CV.pdf","note":"/","photo":"/srv/the \"big\" one.png"}`)
	rig.Contains(t, "|"+strings.Join(got, "|")+"|", "|/srv/Bob's 「新」 CV.pdf|", `|/srv/the "big" one.png|`, "!|/|")
}

func TestAGivenFileMustBeNamedItself(t *testing.T) {
	home := guard.Resolve(t.TempDir())
	given := filepath.Join(home, "uploads")
	named, other, key := filepath.Join(given, "cv.pdf"), filepath.Join(given, "passport.pdf"), filepath.Join(home, "token")
	for _, path := range []string{named, other, key} {
		if err := outfile.Write(path, nil); err != nil {
			t.Fatal(err)
		}
	}
	folders := guard.Folders{Open: []string{named, given, home, key}, Private: []string{home}, Given: given}
	for path, isOpen := range map[string]bool{named: true, other: false, given: false, key: false} {
		if err := folders.Check(path); (err == nil) != isOpen {
			t.Errorf("%s: %v", path, err)
		}
	}
}
