package cli_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"errand/internal/rig"
)

var (
	contactPage = map[string]string{"/": `<title>Contact</title><textarea id=words aria-label=Message></textarea><button onclick="commit(words.value); this.after('Thank you for ' + words.value)">Send</button>`}
	done        = rig.Act("done", `"answer": "Sent \u001b[2J已发送"`)
	sending     = []rig.Turn{rig.Act("browser_type", `"target": "e1", "text": "你好"`), rig.Act("browser_click", `"target": "e2"`), done}
)

func TestARunAndItsJournal(t *testing.T) {
	p, site := newPerson(t), rig.NewSite(t, contactPage)
	p.withModel(sending...)
	running := p.start("run", "Say hello", "--url", strings.TrimPrefix(site.URL, "http://"), "--allow", "send", "--json")
	report := running.report(0)
	if report.Status != "done" || !report.Verified || report.Steps != 2 || report.ModelCalls != 3 || report.PromptTokens == 0 || !slices.Equal(site.Reports(), []string{"你好"}) {
		t.Errorf("got %+v, and the page reported %v", report, site.Reports())
	}
	var fields map[string]any
	_ = json.Unmarshal(running.stdout.Bytes(), &fields)
	for name := range strings.FieldsSeq("run status verified answer steps model_calls prompt_tokens seconds files error") {
		if fields[name] == nil {
			t.Errorf("the report lacks %s", name)
		}
	}
	rig.Contains(t, running.stderr.String(), " 1. type ", " 2. click ")
	rig.Contains(t, p.run(0, "runs", "list"), "done", "Say hello")
	rig.Contains(t, p.run(0, "runs", "show", "1", "--full"), "[system]", "Task: Say hello", "send, allowed by --allow", "Thank you", "已发送", "!\x1b")
	rig.Contains(t, p.run(1, "runs", "show", "7"), "no such run")
	p.leavesNothingBehind()
}

func TestWithNobodyToAskNothingIsSent(t *testing.T) {
	p, site := newPerson(t), rig.NewSite(t, contactPage)
	p.withModel(sending...)
	p.input = "y\n"
	if report := p.start("run", "Say hello", "--url", site.URL, "--json").report(3); report.Status != "needs_human" || len(site.Reports()) > 0 {
		t.Errorf("got %+v", report)
	}
	var shown struct{ Error, Screenshot string }
	_ = json.Unmarshal([]byte(p.run(0, "runs", "show", "--json")), &shown)
	if picture, _ := os.ReadFile(shown.Screenshot); !strings.HasPrefix(string(picture), "\x89PNG") || !strings.Contains(shown.Error, "--allow send") {
		t.Errorf("the journal has %+v", shown)
	}
}

func TestChatKeepsThePageAndTheConversation(t *testing.T) {
	p, site := newPerson(t), rig.NewSite(t, contactPage)
	script := p.withModel(sending[0], done, done, done, done)
	p.input = "first task\nsecond task\n/clear\nthird task\n"
	p.run(0, "chat", "--url", site.URL)
	prompt := func(i int) string {
		encoded, _ := json.Marshal(script.Requests()[i].Messages)
		return string(encoded)
	}
	rig.Contains(t, prompt(3), "first task", "has not been clicked", "second task")
	rig.Contains(t, prompt(4), "!first task", "third task", "你好")
}

func TestTheDemoChecksTheSiteAndNotTheClaim(t *testing.T) {
	p := newPerson(t)
	p.withModel(done, rig.Act("browser_type", `"target": "New item", "text": "oat milk", "submit": true`), done)
	rig.Contains(t, p.run(1, "demo"), "NOT done")
	rig.Contains(t, p.run(0, "demo"), "green tea, oat milk", "learned from it", "oat milk, coffee beans", "!NOT done")
}

func TestMistakesInTheCommand(t *testing.T) {
	p := newPerson(t)
	for flags, want := range map[string]string{
		"--json":                                  "say what to do",
		"task --nonsense --json":                  "unknown flag",
		"task --json --allow pay":                 "cannot grant pay",
		"task --json --viewport-size big":         "1280x720",
		"task --json --profile ../out":            "cannot name a profile",
		"task --json --max-steps -1":              "negative",
		"task --json --storage-state absent.json": "cannot read the storage state",
		"task --json --secrets " + p.write("bad.env", "no equals sign hunter2"): "not a dotenv file",
	} {
		rig.Contains(t, p.start(append([]string{"run"}, strings.Fields(flags)...)...).report(2).Error, want, "!hunter2")
	}
	p.run(2, "runs", "lst")
}

func TestSettingsComeFromFlagThenVariableThenFile(t *testing.T) {
	p, site := newPerson(t), rig.NewSite(t, map[string]string{"/": `<script>report(navigator.userAgent + ' ' + innerWidth + ' ' + innerHeight)</script>`})
	p.withModel(done, done)
	p.write("config.yaml", "\ufeff# mine\r\nuser-agent: from-file\r\nviewport-size: 600x400\r\nallow: [send, delete]\r\n")
	p.env = append(p.env, "ERRAND_USER_AGENT=from-variable")
	p.run(0, "run", "look", "--url", site.URL)
	p.run(0, "run", "look", "--url", site.URL, "--user-agent", "from-flag")
	if got := site.Reports(); !slices.Equal(got, []string{"from-variable 600 400", "from-flag 600 400"}) {
		t.Errorf("got %q", got)
	}
	p.run(2, "model", "use", "browser:")
	p.run(0, "model", "use", "browser:owner/name")
	p.run(0, "model", "use", "openai:mine", "--model-url", "http://127.0.0.1:1/v1")
	saved, _ := os.ReadFile(p.home + "/config.yaml")
	rig.Contains(t, string(saved), "# mine", "from-file", "model: openai:mine")
	p.write("config.yaml", "headless: true\nhedless: true\n")
	rig.Contains(t, p.run(2, "runs", "list"), `config.yaml:2: there is no setting "hedless"`)
}

func TestASecretIsTypedToTheLetterAndKeptOutOfTheJournal(t *testing.T) {
	p, site := newPerson(t), rig.NewSite(t, contactPage)
	p.withModel(rig.Act("browser_type", `"target": "e1", "text": "{{secret.PIN}}"`), sending[1], done)
	p.run(0, "run", "Send my PIN", "--url", site.URL, "--allow", "send", "--secrets", p.write("secrets.env", "\ufeff# mine\r\nexport PIN=pa$HOME#1密\r\n"))
	if got := site.Reports(); !slices.Equal(got, []string{"pa$HOME#1密"}) {
		t.Errorf("typed %q", got)
	}
	rig.Contains(t, p.run(0, "runs", "show", "--full"), "{{secret.PIN}}", "!pa$HOME")
}

func TestFiftyRowsTakeOneStep(t *testing.T) {
	p, site := newPerson(t), rig.NewSite(t, map[string]string{"/": `<table id=list><tr><th>No<th>State<th></table><script>for (let i = 0; i < 100; i++)
		list.insertRow().innerHTML = ` + "`" + `<td>${i}<td>${i % 2 ? 'new' : 'old'}<td><input type=checkbox onchange="report(${i})">` + "`" + `</script>`})
	script := p.withModel(rig.Act("browser_each", `"where": "state == 'new'", "steps": ["select"]`), done)
	script.Advice = map[string]string{"Label:": "change", "Request:": `{"steps": [{"action": "other"}]}`, "Steps:": `{"steps": [{"do": "each"}]}`}
	if report := p.start("run", "Tick the new ones", "--url", site.URL, "--json").report(0); report.Steps != 1 || len(site.Reports()) != 50 {
		t.Errorf("got %+v, and %d rows were ticked", report, len(site.Reports()))
	}
	first := script.Requests()[0].Messages
	rig.Contains(t, first[0].Content+first[len(first)-1].Content, "browser_each(", "!browser_invitation", "!browser_look")
	rig.Contains(t, script.Last(), "50 done")
}
