package cli_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	proto "github.com/chromedp/cdproto/cdp"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"errand/internal/browser"
	"errand/internal/browser/cdp"
	"errand/internal/rig"
)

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
	b.shows("Guest: Lily")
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

func TestATabThatLoadsWhileItIsBeingTakenIsKnownByItsAddress(t *testing.T) {
	rig.Long(t)
	t.Parallel()
	p, other := newPerson(t), rig.NewSite(t, map[string]string{"/": "<title>Terms</title>Small print"})
	site := rig.NewSite(t, map[string]string{"/": `<a target=_blank href="` + other.URL + `">Terms</a>`})
	b := p.ownBrowser(site.URL, nil)
	// The other tab is described as it was before its page came, and not until that has loaded.
	b.worker().does(fmt.Sprintf(`targets = chrome.debugger.getTargets; chrome.debugger.getTargets = async () => {
		while ((await chrome.tabs.query({status: 'loading'})).length) await new Promise(on => setTimeout(on, 20));
		return (await targets()).map(one => one.url == %q ? {...one, url: ''} : one);
	}`, other.URL+"/"))
	rig.RelayOptions(t, p.home, browser.Options{})
	p.write("workflows/terms.yaml", "format: 1\nname: terms\nsites: ['"+site.URL+"', '"+other.URL+"']\nsteps:\n"+
		"- {tool: browser_navigate, args: {url: '"+site.URL+"'}}\n- {tool: browser_click, target: {role: link, name: Terms}}\n"+
		"- {tool: browser_snapshot, save: seen}\noutputs: {answer: '{{seen}}'}\n")
	rig.Contains(t, p.run(0, "workflow", "run", "terms", "--extension"), "Small print", other.URL)
	rig.Contains(t, p.run(1, "workflow", "run", "terms", "--extension", "--blocked-origins", other.URL), "blocked", "!Small print")
}

func TestACommandThatClosesItsTabEndsWithThatNews(t *testing.T) {
	t.Parallel()
	p, site := newPerson(t), rig.NewSite(t, map[string]string{"/": guestBook})
	b := p.ownBrowser(site.URL, nil)
	// As the browser does, but slowly: it refuses the command, and then says that the tab has closed.
	b.worker().does(`send = chrome.debugger.sendCommand; chrome.debugger.sendCommand = (tab, method, params) => {
		if (!JSON.stringify(params ?? {}).includes('farewell')) return send(tab, method, params);
		setTimeout(() => chrome.tabs.remove(tab.tabId), 200);
		return Promise.reject(new Error('Detached while handling command.'));
	}`)
	tabs, err := rig.Browser(t, rig.RelayOptions(t, p.home, browser.Options{})).NewContext(t.Context(), browser.ContextOptions{})
	if err != nil {
		t.Fatal(err)
	}
	tab, err := tabs.Current(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if _, _, err := tab.Evaluate(t.Context(), `() => 'farewell'`, nil); err != nil {
		t.Fatal(err)
	}
	if left, _ := tabs.Tabs(); len(left) > 0 {
		t.Error("the tab is still listed")
	}
}

func TestThePanelSaysWhatIsWrong(t *testing.T) {
	rig.Long(t)
	t.Parallel()
	missing := newPerson(t)
	missing.withExtension("about:blank", func() { _ = os.RemoveAll(filepath.Join(missing.home, "browser")) }).shows("not set up for this browser")
	older := newPerson(t)
	older.withExtension("about:blank", func() { older.edit("built/host.js", "const protocol = ", "const protocol = -") }).shows("different versions")
	careless := newPerson(t)
	careless.withExtension("about:blank", func() { careless.write("config.yaml", "hedless: x") }).shows(`no setting "hedless"`)

	p, site, stalled := newPerson(t), rig.NewSite(t, map[string]string{"/": guestBook}), make(chan struct{})
	p.withModel(rig.Stall(stalled), rig.Act("done", `"answer": "A guest book"`))
	b := p.withExtension("chrome://version", nil)
	b.asks("What is this?", "On this page")
	b.shows("lets no extension work on this page")
	b.does(fmt.Sprintf(`chrome.tabs.update({url: %q})`, site.URL))
	b.target("page", site.URL+"/")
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

func TestWorkThatLosesItsTabOrItsWorkerSaysSo(t *testing.T) {
	t.Parallel()
	p, site := newPerson(t), rig.NewSite(t, map[string]string{"/": guestBook})
	first, second := make(chan struct{}), make(chan struct{})
	p.withModel(rig.Stall(first), rig.Stall(second), rig.Act("done", `"answer": "A guest book"`))
	b := p.withExtension(site.URL, nil)
	b.asks("What is this?", "In the background")
	<-first
	b.does(`chrome.tabs.query({active: false}).then(([{id}]) => chrome.tabs.remove(id))`)
	b.shows("The tab was closed")

	b.asks("And now?", "On this page")
	<-second
	_ = cdp.Do(t.Context(), b.session, proto.Command[proto.Empty, proto.Empty]{Method: "ServiceWorker.enable"}, proto.Empty{})
	_ = cdp.Do(t.Context(), b.session, proto.Command[proto.Empty, proto.Empty]{Method: "ServiceWorker.stopAllWorkers"}, proto.Empty{})
	b.shows("stopped the extension")
	b.shows("The tab was closed")
	b.asks("Once more", "On this page")
	b.shows("A guest book")
	rig.Contains(t, p.run(0, "runs", "show", "1")+p.run(0, "runs", "show", "2"), "The tab was closed", "was stopped during the task")
}

func TestWhatOnlyTheExtensionReaches(t *testing.T) {
	t.Parallel()
	p, site := newPerson(t), rig.NewSite(t, map[string]string{"/": guestBook + `<a href=/report.js download=list.txt>List</a>`})
	p.withModel(rig.Act("browser_history", `"text": "Guests"`), rig.Act("done", `"answer": "Not allowed"`))
	// The browser's own prompt is out of a test's reach, so all but one are granted from the start.
	b := p.ownBrowser(site.URL, func() {
		p.edit("manifest.json", `"bookmarks", "clipboardRead", "clipboardWrite", "downloads", `, "")
		p.edit("manifest.json", `"debugger"`, `"debugger", "bookmarks", "clipboardRead", "clipboardWrite", "downloads"`)
	})
	rig.RelayOptions(t, p.home, browser.Options{})
	rig.Contains(t, p.run(3, "run", "Look in my history for Guests", "--url", site.URL, "--extension"), "search your history", "--allow file")

	self, _ := os.Executable()
	cmd := exec.Command(self, "mcp", "--extension", "--allow", "file")
	cmd.Env = p.env
	client, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: cmd}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	call := func(name, args string, wanted ...string) {
		t.Helper()
		result, err := client.CallTool(t.Context(), &sdk.CallToolParams{Name: "browser_" + name, Arguments: json.RawMessage("{" + args + "}")})
		if err != nil {
			t.Fatal(err)
		}
		rig.Contains(t, result.Content[0].(*sdk.TextContent).Text, wanted...)
	}
	call("snapshot", "", "Guests", "!errand")
	call("bookmarks", `"action": "add"`, "Bookmarked Guests")
	call("bookmarks", `"action": "add"`, "already")
	call("bookmarks", `"action": "add", "url": "javascript:alert(1)"`, "not a web page")
	call("bookmarks", `"action": "remove"`, "--allow delete")
	call("bookmarks", `"action": "search", "text": "guests"`, "Guests · "+site.URL)
	call("history", `"text": "guests"`, "tick History")
	call("clipboard", `"text": "第一行\nsecond"`)
	call("clipboard", "", "第一行\nsecond")
	call("click", `"target": "List"`, filepath.Join(p.home, "Downloads", "list.txt"))
	call("download_history", `"text": "list"`, "list.txt (complete)")
	call("arrange_tab", `"pinned": true`, "is pinned, at position 0")
	call("notify", `"text": "Tea is ready"`, "Showed")
	b.worker().gives(`chrome.tabs.query({}).then(all => all.map(t => [t.pinned, t.active]))`, "[[true,false],[false,true]]")
}
