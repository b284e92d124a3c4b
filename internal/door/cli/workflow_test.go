package cli_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"errand/internal/rig"
)

const guestBook = `<title>Guests</title><form onsubmit="commit(guest.value); this.after('Signed: ' + guest.value); return false">
	<label>Guest <input id=guest></label><button>Sign</button></form>`

func signing(url string) string {
	return "format: 1\nname: sign\nsites: ['" + url + "']\nparams: {guest: {}}\neffects: [send]\nsteps:\n" +
		"  - {tool: browser_navigate, args: {url: '" + url + "'}}\n" +
		"  - {tool: browser_type, target: {name: Guest}, args: {text: '{{guest}}'}}\n" +
		"  - {tool: browser_click, target: {name: Sign}, effect: send, expect: {text: Signed}}\n"
}

func (p *person) sees(site *rig.Site, wanted ...string) {
	p.Helper()
	if got := site.Reports(); !slices.Equal(got, wanted) {
		p.Errorf("the site got %q, want %q", got, wanted)
	}
}

func TestTeachAndReplay(t *testing.T) {
	t.Parallel()
	p, site := newPerson(t), rig.NewSite(t, map[string]string{"/": guestBook})
	modelless := p.env
	p.withModel(rig.Act("browser_type", `"target": "Guest", "text": "Rose"`), rig.Act("browser_click", `"target": "Sign"`), rig.Act("done", `"answer": "ok"`))
	rig.Contains(t, p.run(0, "run", "Sign as Rose", "--url", site.URL, "--allow", "send", "--save", "sign"), "Saved sign", "Rehearsed", "guest", "workflow approve sign")
	p.env = modelless
	rig.Contains(t, p.run(0, "workflow", "save", "1", "again", "--param", "who=Rose", "--no-rehearsal"), "Its parameters: who")
	rig.Contains(t, p.run(0, "workflow", "rm", "again")+p.run(0, "workflow", "list"), "Sign as {{guest}}", "!{{who}}")
	rig.Contains(t, p.run(2, "workflow", "run", "sign"), "needs the parameter guest")
	rig.Contains(t, p.run(3, "workflow", "run", "sign", "--set", "guest=Rose"), "--allow send")
	rig.Contains(t, p.run(2, "workflow", "approve", "sign"), `click button "Sign" (send)`, "--yes")
	p.run(0, "workflow", "approve", "sign", "--yes")
	if report := p.start("workflow", "run", "sign", "--set", "guest=a=b, 李", "--json").report(0); report.ModelCalls != 0 || !report.Verified {
		t.Errorf("%+v", report)
	}
	p.run(0, "run", "Sign as Lily", "--url", site.URL)
	p.run(1, "run", "Sign as Lily", "--url", site.URL, "--fresh")
	table := p.write("guests.csv", "\ufeffNo;Guest\r\n1;\"Ann; B\"\r\n2;007\r\n")
	rig.Contains(t, p.run(0, "workflow", "run", "sign", "--set-from", table, "--dry-run"), "Row 2", `{"text":"007"}`)
	rig.Contains(t, p.run(2, "workflow", "run", "sign", "--set-from", p.write("gap.csv", "```csv\nNo,Guest\n1,Ann\n2,\n```\n")), "gap.csv:4: guest is empty")
	rig.Contains(t, p.run(2, "workflow", "run", p.write("strict.yaml", signing(site.URL)), "--set-from", "gap.csv"), "gap.csv:4: guest is empty")
	p.run(0, "workflow", "run", "sign", "--set-from", table)
	p.sees(site, "Rose", "a=b, 李", "Lily", "Ann; B", "007")
	rig.Contains(t, p.run(0, "workflow", "revert", "again")+p.run(0, "workflow", "show", "again"), "{{who}}")
	p.leavesNothingBehind()
}

func TestBadWorkflowsAreRefusedBeforeAnyStep(t *testing.T) {
	t.Parallel()
	p, site := newPerson(t), rig.NewSite(t, map[string]string{"/": `<script>report('opened')</script>`})
	sound := signing(site.URL)
	p.write("workflows/sign.yaml", sound)
	p.write("workflows/typo.yaml", sound+"  - {tool: browser_clik}\n")
	p.write("workflows/a.yaml", sound+"  - {workflow: b, args: {guest: x}}\n")
	p.write("workflows/b.yaml", sound+"  - {workflow: a, args: {guest: x}}\n")
	p.write("workflows/secret.yaml", sound+"  - {tool: browser_type, target: {name: Guest}, args: {text: '{{secret.PIN}}'}}\n")
	for command, want := range map[string]string{
		"1 run typo":                    `typo.yaml:10: a workflow has no tool "browser_clik"`,
		"1 check a":                     "b.yaml:10: the workflows call each other in a cycle: a → b → a",
		"1 run secret --set guest=x":    "secret.yaml:10: there is no secret PIN",
		"2 run sign":                    "needs the parameter guest",
		"2 run sign --set gest=x":       `no parameter "gest"`,
		"2 run sign --set guest":        "name=value",
		"2 run sign --repair some":      "--repair",
		"1 run absent":                  "there is no workflow absent",
		"1 run ../sign":                 "cannot name a workflow",
		"1 rm ../errand":                "cannot name a workflow",
		"2 save 1 ../escape":            "cannot name a workflow",
		"1 resume 99":                   "cannot be resumed",
		"2 record example.invalid name": "needs a window",
		"2 run sign --set-from " + p.write("rows.csv", "guest,n\nAnn,1\n,2\n"): "rows.csv:3",
	} {
		rig.Contains(t, p.run(int(command[0]-'0'), append([]string{"workflow"}, strings.Fields(command[2:])...)...), want)
	}
	rig.Contains(t, p.run(0, "workflow", "list"), "BROKEN")
	p.sees(site)
	examples, _ := filepath.Abs("../../../examples")
	paths, _ := filepath.Glob(examples + "/*.yaml")
	p.run(0, append([]string{"workflow", "check"}, paths...)...)
}

func TestAnEffectIsNotRepeatedAfterAKill(t *testing.T) {
	t.Parallel()
	p, site := newPerson(t), rig.NewSite(t, map[string]string{"/": strings.Replace(guestBook, "this.after", "if (guest.value == 'Bo') while (true); this.after", 1)})
	running := p.start("workflow", "run", p.write("sign.yaml", signing(site.URL)), "--allow", "send", "--set-from", p.write("guests.csv", "guest\nAnn\nBo\nCy\n"))
	rig.Eventually(t, "the second row", func() bool { return len(site.Reports()) == 2 })
	_ = running.Process.Kill()
	_ = running.Wait()
	p.leavesNothingBehind()
	rig.Contains(t, p.run(1, "workflow", "resume", "1", "--allow", "send"), "may or may not have happened")
	p.run(0, "workflow", "resume", "1", "--allow", "send", "--happened")
	p.sees(site, "Ann", "Bo", "Cy")
}

func TestSharing(t *testing.T) {
	t.Parallel()
	author, p, site := newPerson(t), newPerson(t), rig.NewSite(t, map[string]string{"/": guestBook})
	folder := t.TempDir()
	server := httptest.NewServer(http.FileServer(http.Dir(folder)))
	defer server.Close()
	publish := func(who *person, into, text string) (key string) {
		who.write("workflows/sign.yaml", text)
		return regexp.MustCompile(`RW\S+`).FindString(who.run(0, "workflow", "publish", into, "sign"))
	}
	key, own := publish(author, folder, signing(site.URL)), "# mine\n"+signing(site.URL)
	first := t.TempDir()
	_ = os.CopyFS(first, os.DirFS(folder))
	rig.Contains(t, p.run(1, "workflow", "source", "add", "team", server.URL, "--key", publish(p, t.TempDir(), own)), "signature")
	rig.Contains(t, p.run(1, "workflow", "source", "add", "team", "ftp://127.0.0.1/", "--key", key), "neither an https address")
	rig.Contains(t, p.run(0, "workflow", "source", "add", "team", server.URL+"/manifest.json", "--key", key), "team/sign: new")
	p.run(3, "workflow", "run", "team/sign", "--set", "guest=Ann")
	p.run(0, "workflow", "approve", "team/sign", "--yes")
	p.run(0, "workflow", "run", "team/sign", "--set", "guest=Bo")

	wider := strings.Replace(signing(site.URL), "effects: [send", "effects: [delete, send", 1)
	publish(author, folder, wider)
	replace := func(name, content string) { _ = os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600) }
	replace("sign.yaml", wider+"# tampered\n")
	rig.Contains(t, p.run(1, "workflow", "sync"), "hash", "nothing is replaced")
	rig.Contains(t, p.run(0, "workflow", "list"), "send (approved)", "!delete")
	replace("sign.yaml", wider)
	rig.Contains(t, p.run(0, "workflow", "sync"), "version 2, with the further effect delete")
	p.run(3, "workflow", "run", "team/sign", "--set", "guest=Cy")
	for _, name := range []string{"sign.yaml", "manifest.json", "manifest.json.minisig"} {
		old, _ := os.ReadFile(filepath.Join(first, name))
		replace(name, string(old))
	}
	rig.Contains(t, p.run(1, "workflow", "sync", "team"), "older")
	rig.Contains(t, p.run(0, "workflow", "source", "add", "disk", first, "--key", filepath.Join(first, "minisign.pub")), "disk/sign")
	p.run(0, "workflow", "source", "rm", "team")
	rig.Contains(t, p.run(0, "workflow", "source", "list")+p.run(0, "workflow", "show", "sign"), "disk", "!team", "# mine")
	p.sees(site, "Bo")
}

func TestCasesInProse(t *testing.T) {
	t.Parallel()
	p, site := newPerson(t), rig.NewSite(t, map[string]string{"/": guestBook})
	modelless := p.env
	p.withModel(rig.Act("browser_type", `"target": "Guest", "text": "Lily", "submit": true`), rig.Act("done", `"answer": "ok"`))
	cases := p.write("guests.md", "- Open "+site.URL+`

# By code
This says why.

1. Type "Rose" into "Guest"
2. 点击“Sign”
3. The page should show "Signed: Rose".
4. Expect no "Lily"

# By the model <&>
- Put Lily down as a guest
- Expect "Signed: Lily"

# Broken
- Click "Sign"
- Expect "Welcome"
`)
	arguments := []string{"test", cases, "--allow", "send", "--junit", "out/report.xml", "--timeout-action", "500"}
	rig.Contains(t, p.run(1, arguments...), "ok   By code", "model calls 2", "FAIL Broken", "guests.md:17", "2 of 3 passed")
	p.env = modelless
	rig.Contains(t, p.run(1, arguments...), "2 of 3 passed", "!model calls 2")
	p.sees(site, "Rose", "Lily", "", "Rose", "Lily", "")
	report, _ := os.ReadFile(filepath.Join(p.home, "out/report.xml"))
	rig.Contains(t, string(report), `<testsuites tests="3" failures="1"`, "By the model &lt;&amp;&gt;", "<failure message=", "ATTACHMENT|"+p.home+"/out/failure-")
	if pictures, _ := filepath.Glob(p.home + "/out/*.png"); len(pictures) != 2 {
		t.Errorf("got the screenshots %q", pictures)
	}
	rig.Contains(t, p.run(2, "test", p.write("idle.md", "# Idle\n- Open "+site.URL)), "idle.md:1", "checks nothing")
}

func TestDemoWithNoModel(t *testing.T) {
	t.Parallel()
	rig.Contains(t, newPerson(t).run(0, "demo"), "No model could be used", "green tea, coffee beans", "!NOT done", "!the model  ")
}
