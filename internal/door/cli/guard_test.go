package cli_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"errand/internal/rig"
)

func (p *person) openQuestion() string {
	var listed string
	rig.Eventually(p, "a question", func() bool {
		listed = p.run(0, "approvals", "list")
		return strings.Contains(listed, "is waiting")
	})
	return listed
}

func TestQuestionsAreAnsweredFromAnotherTerminal(t *testing.T) {
	p, site := newPerson(t), rig.NewSite(t, contactPage)
	p.withModel(slices.Concat(sending, sending[:2], sending[:2], sending, sending, sending, sending[:2])...)
	run := []string{"run", "Say hello", "--url", site.URL, "--fresh", "--isolated"}
	waiting := p.start(append(run, "--wait", "1m")...)
	rig.Contains(t, p.openQuestion(), `1: send consent`, `click button "Send"`, "Message: 你好", "Picture: "+p.home)
	p.run(0, "approvals", "deny", "1")
	rig.Contains(t, waiting.ends(0), "errand approvals allow 1", "failed: the person declined")
	rig.Contains(t, p.run(1, "approvals", "allow", "1"), "not open")
	rig.Contains(t, p.run(3, append(run, "--wait", "300ms")...), "no one answered in 300ms")
	rig.Contains(t, p.run(3, run...), "no one to ask", "errand approvals allow 3")
	if got := site.Reports(); got != nil {
		t.Fatalf("sent: %q", got)
	}
	rig.Contains(t, p.run(0, "approvals", "allow", "3"), "the next try")
	p.run(0, run...)
	waiting = p.start(append(run, "--wait", "1m")...) // that answer was for once
	p.openQuestion()
	p.run(0, "approvals", "allow", "4", "--always")
	waiting.ends(0)
	p.run(0, run...)
	rig.Contains(t, p.run(0, "runs", "export"), "declined by the person, with errand approvals", "allowed by the person, always on 127.0.0.1:")
	rig.Contains(t, p.run(0, "approvals", "revoke", site.URL), "asks again")
	if p.run(3, run...); len(site.Reports()) != 3 {
		t.Errorf("sent: %q", site.Reports())
	}
}

func TestThePolicyOutranksFlagsAndFailsClosed(t *testing.T) {
	p, site := newPerson(t), rig.NewSite(t, contactPage)
	script := p.withModel(sending...)
	run := []string{"run", "Say hello", "--url", site.URL, "--allow", "all"}
	p.write("policy.yaml", "rules:\n  - effect: send\n    then: forbid\n")
	rig.Contains(t, p.run(1, run...), "policy.yaml:3: ")
	rig.Contains(t, p.run(1, append(run, "--policy", "none.yaml")...), "cannot read the policy", "none.yaml")
	p.write("policy.yaml", "never: "+site.URL)
	rig.Contains(t, p.run(1, run...), "never touch")
	p.write("policy.yaml", "rules:\n  - {tool: browser_click, effect: send, then: stop}\n")
	rig.Contains(t, p.run(1, run...), "the policy (policy.yaml:2) declined this, and has ended the run")
	if site.Reports() != nil || len(script.Requests()) != 2 {
		t.Errorf("sent %q, in %d turns", site.Reports(), len(script.Requests()))
	}
}

func TestSecretsWithoutAKeyring(t *testing.T) {
	p := newPerson(t)
	p.input, p.env = "hunter2\n", append(p.env, "DBUS_SESSION_BUS_ADDRESS=unix:path="+filepath.Join(p.home, "no-bus"), "ERRAND_SECRET_PIN=864213", "ERRAND_SECRET_PIN_SITES=bank.example")
	rig.Contains(t, p.run(1, "secret", "set", "KEY"), "keyring cannot be used", "ERRAND_SECRET_NAME", "!hunter2")
	rig.Contains(t, p.run(2, "secret", "set", "KEY", "hunter2"), "history", "!hunter2")
	rig.Contains(t, p.run(0, "secret", "list"), "PIN", "bank.example", "the environment", "!864213", "!KEY")
	site := rig.NewSite(t, contactPage)
	script := p.withModel(rig.Act("browser_type", `"target": "e1", "text": "{{secret.PIN}}"`), done)
	rig.Contains(t, p.run(0, "run", "My PIN is 864213", "--url", site.URL)+p.run(0, "runs", "export")+fmt.Sprint(script.Requests()), "belongs to bank.example", "!864213")
}

func TestTheAuditTrail(t *testing.T) {
	p, site := newPerson(t), rig.NewSite(t, contactPage)
	p.withModel(slices.Concat([]rig.Turn{rig.Act("browser_click", `"target": "e9"`)}, sending)...)
	p.run(0, "run", "Say <script>alert(1)</script>", "--url", site.URL, "--allow", "send")
	rig.Contains(t, p.run(0, "runs", "report", "1"), "errand-run-1.html")
	page, _ := os.ReadFile(filepath.Join(p.home, "errand-run-1.html"))
	if rig.Contains(t, string(page), "Say &lt;script&gt;", "allowed by --allow", "你好", "!<script>alert", "!"+p.home); strings.Count(string(page), `<img src="data:image/jpeg`) != 2 {
		t.Error("the failure and the effect should each have a picture")
	}
	var calls []string
	for line := range strings.Lines(p.run(0, "runs", "export", "1")) {
		var entry struct {
			Kind, Door, Name, Effect, Decision, Started string
			Pictures                                    []string
		}
		if err := json.Unmarshal([]byte(line), &entry); err != nil || entry.Door != "run" || entry.Started == "" {
			t.Errorf("%s: %v", line, err)
		} else if entry.Kind == "tool" {
			calls = append(calls, fmt.Sprint(entry.Name, " ", entry.Effect, " ", entry.Decision, len(entry.Pictures)))
		}
	}
	if want := "browser_navigate interact 0|browser_click interact 1|browser_type interact 0|browser_click send allowed by --allow1"; strings.Join(calls, "|") != want {
		t.Errorf("got %q", calls)
	}
	rig.Contains(t, p.run(0, "runs", "prune", "--keep-days", "1"), "Removed 0 runs")
	rig.Contains(t, p.run(0, "runs", "prune", "--all"), "Removed 1 runs")
	if left, _ := filepath.Glob(filepath.Join(p.home, "screenshots", "*")); left != nil || p.run(0, "runs", "export") != "" {
		t.Errorf("left: %q", left)
	}
}

func TestALoginOverMCPOutlastsTheServerAndTheClearingOfHistory(t *testing.T) {
	p := newPerson(t)
	site := rig.NewSite(t, map[string]string{"/": `<script>report('had ' + document.cookie); document.cookie = 'session=open'</script>open-sesame`})
	p.env = append(p.env, "ERRAND_SECRET_PASSWORD=open-sesame")
	for range 2 {
		self, _ := os.Executable()
		server := exec.Command(self, "mcp")
		server.Env = p.env
		session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: server}, nil)
		if err == nil {
			_, err = session.CallTool(t.Context(), &sdk.CallToolParams{Name: "browser_navigate", Arguments: map[string]any{"url": site.URL}})
		}
		if err = errors.Join(err, session.Close()); err != nil {
			t.Fatal(err)
		}
	}
	if history, _ := filepath.Glob(filepath.Join(p.home, "profiles", "*", "Default", "History")); history != nil || !slices.Contains(site.Reports(), "had session=open") {
		t.Errorf("the page reported %q, and there is %q", site.Reports(), history)
	}
}
