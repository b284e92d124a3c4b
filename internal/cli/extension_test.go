package cli_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"errand/internal/browser"
	"errand/internal/cdp"
	"errand/internal/child"
	"errand/internal/relay"
	"errand/internal/rig"
)

// ownBrowser is a person's, with the extension. The test has their hands, on the panel.
type ownBrowser struct {
	*person
	conn  *cdp.Conn
	panel *cdp.Session
}

// withExtension installs it, lets spoil change what was installed, and opens a page with the panel beside it.
func (p *person) withExtension(page string, spoil func()) *ownBrowser {
	data := filepath.Join(p.home, "browser")
	rig.Contains(p, p.run(0, "extension", "install", "--browser-data", data), "Load unpacked", relay.Folder(p.home))
	if spoil != nil {
		spoil()
	}
	cmd := rig.OwnBrowser(rig.BrowserOptions(p).ExecutablePath, p.home, "--remote-debugging-port=0", page)
	cmd.Env = p.env
	process, err := child.Start(cmd, "")
	if err != nil {
		p.Fatal(err)
	}
	p.Cleanup(func() {
		process.Stop(0)
		p.leavesNothingBehind()
	})
	b := &ownBrowser{person: p}
	rig.Eventually(p, "the debugging port", func() bool {
		text, _ := os.ReadFile(filepath.Join(data, "DevToolsActivePort"))
		if port, _, found := strings.Cut(string(text), "\n"); found {
			if transport, err := cdp.Dial(p.Context(), "http://127.0.0.1:"+port); err == nil {
				b.conn = cdp.NewConn(transport)
			}
		}
		return b.conn != nil
	})
	b.target("/built/worker.js")
	// Only a gesture in one of the extension's own pages opens the panel.
	address := "chrome-extension://" + relay.ID() + "/"
	opened, _ := cdp.Call(p.Context(), b.conn.Root(), target.CreateTarget, target.CreateTargetParams{URL: address + "manifest.json", Background: new(true)})
	b.panel = b.session("/manifest.json")
	b.until(`!!globalThis.chrome?.sidePanel`)
	b.does(`chrome.windows.getCurrent().then(({id}) => chrome.sidePanel.open({windowId: id}))`)
	_ = cdp.Do(p.Context(), b.conn.Root(), target.CloseTarget, target.CloseTargetParams(opened))
	b.panel = b.session("/panel.html")
	b.shows("On this page")
	return b
}

func (b *ownBrowser) target(ending string) (id target.ID) {
	b.Helper()
	rig.Eventually(b, ending, func() bool {
		all, _ := cdp.Call(b.Context(), b.conn.Root(), target.GetTargets, target.GetTargetsParams{})
		for _, info := range all.TargetInfos {
			if strings.HasSuffix(info.URL, ending) {
				id = info.TargetID
			}
		}
		return id != ""
	})
	return id
}

func (b *ownBrowser) session(ending string) *cdp.Session {
	attached, err := cdp.Call(b.Context(), b.conn.Root(), target.AttachToTarget, target.AttachToTargetParams{TargetID: b.target(ending), Flatten: new(true)})
	if err != nil {
		b.Fatal(err)
	}
	return b.conn.Session(string(attached.SessionID))
}

// does evaluates an expression in the panel, and returns its JSON or its failure.
func (b *ownBrowser) does(expression string) string {
	var reply struct {
		Result struct{ Value json.RawMessage } `json:"result"`
	}
	var raw json.RawMessage
	err := cdp.Send(b.panel, runtime.Evaluate, runtime.EvaluateParams{Expression: expression, AwaitPromise: new(true), ReturnByValue: new(true), UserGesture: new(true)}).Wait(b.Context(), &raw)
	if err = errors.Join(err, json.Unmarshal(raw, &reply)); err != nil || reply.Result.Value == nil {
		return fmt.Sprint(string(raw), err)
	}
	return string(reply.Result.Value)
}

func (b *ownBrowser) until(expression string) {
	b.Helper()
	defer func() {
		if b.Failed() {
			b.Log(b.does(`document.body.innerText`))
		}
	}()
	rig.Eventually(b, expression, func() bool { return b.does(expression) == "true" })
}

func (b *ownBrowser) shows(text string) {
	b.Helper()
	b.until(fmt.Sprintf(`document.body.innerText.includes(%q)`, text))
}

func (b *ownBrowser) clicks(label string) {
	b.Helper()
	b.shows(label)
	b.does(fmt.Sprintf(`[...document.querySelectorAll('button, label')].find(e => e.innerText.includes(%q)).click()`, label))
}

func (b *ownBrowser) asks(task, where string) {
	b.Helper()
	b.shows(where)
	b.does(fmt.Sprintf(`task.value = %q`, task))
	b.clicks(where)
}

// tabs says of each whether it is in front, and the name of its group.
func (b *ownBrowser) tabs() string {
	return b.does(`chrome.tabs.query({}).then(all => Promise.all(all.map(async t => (t.active ? 'front' : 'behind') + (t.groupId < 0 ? '' : ' in ' + (await chrome.tabGroups.get(t.groupId)).title)))).then(String)`)
}

func signAs(name string) []rig.Turn {
	return []rig.Turn{rig.Act("browser_type", `"target": "Guest", "text": "`+name+`"`), rig.Act("browser_click", `"target": "Sign"`), rig.Act("done", `"answer": "<b>`+name+`</b> is in"`)}
}

func TestTasksFromThePanel(t *testing.T) {
	t.Parallel()
	p := newPerson(t)
	site := rig.NewSite(t, map[string]string{"/": `<script>document.cookie ||= 'visitor=1'; onblur = () => document.hidden && report('hidden')</script>` + guestBook})
	stalled := make(chan struct{})
	script := p.withModel(append(append(signAs("Rose"), signAs("Lily")...), rig.Stall(stalled))...)
	p.env = append(p.env, "ERRAND_NO_MEMORY=true")
	b := p.withExtension(site.URL, nil)
	b.asks("Sign as Rose", "In the background")
	b.shows("Guest: Rose")
	p.sees(site)
	b.clicks("Allow once")
	b.shows("<b>Rose</b> is in")
	if got := b.tabs(); got != `"front,behind in errand"` {
		t.Error(got)
	}
	b.asks("And as Lily", "On this page")
	b.clicks("Allow once")
	b.shows("<b>Lily</b> is in")
	p.sees(site, "Rose", "Lily")
	rig.Contains(t, fmt.Sprint(script.Requests()[3].Messages), "Sign as Rose")
	rig.Contains(t, b.tabs()+p.run(0, "runs", "list"), `"front,behind in errand"`, "And as Lily")
	b.asks("Wait", "On this page")
	<-stalled
	b.clicks("Stop")
	b.shows("interrupted")
	b.clicks("Clear")
	b.until(`talk.children.length == 0`)
}

func TestCommandsReachOnlyTheTabsThatAreShared(t *testing.T) {
	t.Parallel()
	p, site := newPerson(t), rig.NewSite(t, map[string]string{"/": guestBook, "/private": "<title>Diary</title>"})
	p.write("workflows/sign.yaml", signing(site.URL))
	p.write("workflows/tabs.yaml", "format: 1\nname: tabs\nsites: ['"+site.URL+"']\nsteps: [{tool: browser_tabs, args: {action: list}, save: all}]\noutputs: {answer: '{{all}}'}\n")
	rig.Contains(t, p.run(1, "workflow", "run", "tabs", "--extension"), "errand extension install")
	rig.Contains(t, p.run(2, "workflow", "run", "tabs", "--extension", "--isolated"), "not with --isolated")
	b := p.withExtension(site.URL+"/private", nil)
	rig.RelayOptions(t, p.home, browser.Options{})
	long := strings.Repeat("长", 400_000) // past what a browser takes in one message
	p.run(0, "workflow", "run", "sign", "--extension", "--allow", "send", "--set", "guest=Ann")
	p.sees(site, "Ann")
	rig.Contains(t, p.run(0, "workflow", "run", "tabs", "--extension")+b.tabs(), "Guests", "!Diary", `"front,behind in errand`)
	b.clicks("Share this tab")
	b.until(`chrome.tabs.query({active: true}).then(async ([{id}]) => 'shared ' + id in await chrome.storage.session.get())`)
	rig.Contains(t, p.run(0, "workflow", "run", "tabs", "--extension"), "Guests", "Diary")

	own := rig.Browser(t, rig.RelayOptions(t, p.home, browser.Options{}))
	tabs, err := own.NewContext(t.Context(), browser.ContextOptions{})
	if err != nil {
		t.Fatal(err)
	}
	tab, _ := tabs.Current(t.Context())
	if got, _, err := tab.Evaluate(t.Context(), `() => "`+long+`".repeat(2).length`, nil); got != "800000" {
		t.Errorf("got %q, %v", got, err)
	}
	b.clicks("Share this tab")
	rig.Eventually(t, "the line to end", own.Gone)
	_, err = tabs.NewTab(t.Context())
	rig.Contains(t, fmt.Sprint(err), "you took the tab back")
}

func TestThePanelSaysWhatIsWrong(t *testing.T) {
	t.Parallel()
	missing := newPerson(t)
	missing.withExtension("about:blank", func() { _ = os.RemoveAll(filepath.Join(missing.home, "browser")) }).shows("not set up for this browser")
	older := newPerson(t)
	older.withExtension("about:blank", func() {
		code, _ := os.ReadFile(filepath.Join(relay.Folder(older.home), "built", "host.js"))
		older.write("extension/built/host.js", strings.Replace(string(code), "const protocol = ", "const protocol = -", 1))
	}).shows("different versions")

	p, site, stalled := newPerson(t), rig.NewSite(t, map[string]string{"/": guestBook}), make(chan struct{})
	p.withModel(rig.Stall(stalled), rig.Act("done", `"answer": "A guest book"`))
	b := p.withExtension("chrome://version", nil)
	b.asks("What is this?", "On this page")
	b.shows("lets no extension work on this page")
	b.does(fmt.Sprintf(`chrome.tabs.update({url: %q})`, site.URL))
	b.target(site.URL + "/")
	b.until(`chrome.tabs.query({active: true}).then(([t]) => t.status == 'complete')`)
	b.asks("What is this?", "On this page")
	<-stalled
	for id, command := range p.processes() {
		if strings.HasSuffix(command, " extension host ") {
			host, _ := os.FindProcess(id)
			_ = host.Kill()
		}
	}
	b.shows("has stopped")
	b.asks("What is this?", "On this page")
	b.shows("A guest book")
	rig.Contains(t, p.run(0, "runs", "show", "1"), "stopped before the run ended")
}
