package cli_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"errand/internal/browser/cdp"
	"errand/internal/browser/relay"
	"errand/internal/rig"
	"errand/internal/system/child"
)

// ownBrowser is a person's, with the extension, and page is its first tab.
type ownBrowser struct {
	*person
	conn *cdp.Conn
	page surface
}

// surface is a page, a panel, a box or the worker, with the test's hands on it.
type surface struct {
	*ownBrowser
	session *cdp.Session
}

// ownBrowser installs the extension, lets spoil change what was installed, and opens a page.
func (p *person) ownBrowser(page string, spoil func()) *ownBrowser {
	data := filepath.Join(p.home, "browser")
	rig.Contains(p, p.run(0, "extension", "install", "--browser-data", data), "Load unpacked", relay.Folder(p.home))
	if spoil != nil {
		spoil()
	}
	return p.startBrowser(page)
}

// startBrowser starts one with the extension that is in the home.
func (p *person) startBrowser(page string, flags ...string) *ownBrowser {
	data := filepath.Join(p.home, "browser")
	cmd := rig.OwnBrowser(rig.BrowserOptions(p).ExecutablePath, p.home, append(flags, "--remote-debugging-port=0", page)...)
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
	b.target("service_worker", "/built/worker.js")
	b.page = b.find("page", "")
	return b
}

// withExtension is ownBrowser with the side panel open, which it returns.
func (p *person) withExtension(page string, spoil func()) surface {
	return p.ownBrowser(page, spoil).panel()
}

// panel opens the side panel, which takes a gesture in one of the extension's own pages.
func (b *ownBrowser) panel() surface {
	settings := b.settings()
	settings.does(`chrome.windows.getCurrent().then(({id}) => chrome.sidePanel.open({windowId: id}))`)
	settings.close()
	panel := b.find("page", "/panel.html")
	panel.shows("Settings")
	return panel
}

func (b *ownBrowser) settings() surface {
	address := "chrome-extension://" + relay.ID() + "/options.html"
	opened, _ := cdp.Call(b.Context(), b.conn.Root(), target.CreateTarget, target.CreateTargetParams{URL: address, Background: new(true)})
	settings := b.attach(opened.TargetID) // another may be open at the same address
	settings.shows("Clipboard")
	return settings
}

func (s surface) close() {
	s.does(`chrome.tabs.getCurrent().then(({id}) => void chrome.tabs.remove(id))`)
	<-s.session.Done()
}

func (b *ownBrowser) worker() surface {
	worker := b.find("service_worker", "/built/worker.js")
	worker.until(`!!globalThis.chrome?.commands?.onCommand.hasListeners()`)
	return worker
}

// pressKey does what the browser does at errand's key, which it does not take from a debugger.
const pressKey = `chrome.tabs.query({active: true}).then(([tab]) => chrome.commands.onCommand.dispatch('box', tab))`

// box presses that key once the page has errand's button, and returns the frame.
func (b *ownBrowser) box() surface {
	b.page.until(`!!document.querySelector('errand-box')`)
	b.worker().does(pressKey)
	return b.frame()
}

func (b *ownBrowser) frame() surface {
	frame := b.find("iframe", "/panel.html")
	frame.until(`document.readyState == 'complete'`)
	return frame
}

func (b *ownBrowser) lookFor(kind, ending string) (id target.ID) {
	all, _ := cdp.Call(b.Context(), b.conn.Root(), target.GetTargets, target.GetTargetsParams{})
	for _, info := range all.TargetInfos {
		if info.Type == kind && strings.HasSuffix(info.URL, ending) {
			id = info.TargetID
		}
	}
	return id
}

func (b *ownBrowser) target(kind, ending string) (id target.ID) {
	b.Helper()
	rig.Eventually(b, ending, func() bool {
		id = b.lookFor(kind, ending)
		return id != ""
	})
	return id
}

func (b *ownBrowser) find(kind, ending string) surface {
	b.Helper()
	return b.attach(b.target(kind, ending))
}

func (b *ownBrowser) attach(id target.ID) surface {
	b.Helper()
	attached, err := cdp.Call(b.Context(), b.conn.Root(), target.AttachToTarget, target.AttachToTargetParams{TargetID: id, Flatten: new(true)})
	if err != nil {
		b.Fatal(err)
	}
	return surface{b, b.conn.Session(string(attached.SessionID))}
}

// does evaluates an expression, and returns its JSON or its failure.
func (s surface) does(expression string) string {
	var reply struct {
		Result struct{ Value json.RawMessage } `json:"result"`
	}
	var raw json.RawMessage
	err := cdp.Send(s.session, runtime.Evaluate, runtime.EvaluateParams{Expression: expression, AwaitPromise: new(true), ReturnByValue: new(true), UserGesture: new(true)}).Wait(s.Context(), &raw)
	if err = errors.Join(err, json.Unmarshal(raw, &reply)); err != nil || reply.Result.Value == nil {
		return fmt.Sprint(string(raw), err)
	}
	return string(reply.Result.Value)
}

func (s surface) gives(expression, wanted string) {
	s.Helper()
	if got := s.does(expression); got != wanted {
		s.Errorf("%s\n got %s\nwant %s", expression, got, wanted)
	}
}

func (s surface) until(expression string) {
	s.Helper()
	defer func() {
		if s.Failed() {
			s.Log(s.does(`document.body.innerText`))
		}
	}()
	rig.Eventually(s, expression, func() bool { return s.does(expression) == "true" })
}

func (s surface) shows(text string) {
	s.Helper()
	s.until(fmt.Sprintf(`document.body.checkVisibility() && document.body.innerText.includes(%q)`, text))
}

func (s surface) clicks(label string) {
	s.Helper()
	s.until(fmt.Sprintf(`(e => !!e && !e.click())([...document.querySelectorAll('button, label')].find(e => e.checkVisibility() && e.innerText.includes(%q)))`, label))
}

func (s surface) asks(task, where string) {
	s.Helper()
	s.shows(where)
	s.does(fmt.Sprintf(`task.value = %q`, task))
	s.clicks(where)
}

func (s surface) sets(name, value string) {
	s.does(fmt.Sprintf(`Object.assign(document.querySelector('[name=%s]'), {value: %q}).onchange()`, name, value))
}

// types sends real keys to whatever has the focus in a tab. A line break is Enter.
func (s surface) types(text string) {
	for _, key := range text {
		event := input.DispatchKeyEventParams{Type: "keyDown", Key: string(key), Text: string(key)}
		if key == '\n' {
			event.Key, event.Text, event.WindowsVirtualKeyCode = "Enter", "\r", 13
		}
		_ = cdp.Do(s.Context(), s.session, input.DispatchKeyEvent, event)
	}
}

// points clicks in a tab with the real pointer, at the place that an expression gives.
func (s surface) points(expression string) {
	var at [2]float64
	_ = json.Unmarshal([]byte(s.does(expression)), &at)
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		_ = cdp.Do(s.Context(), s.session, proto.Command[map[string]any, proto.Empty]{Method: "Input.dispatchMouseEvent"}, map[string]any{"type": kind, "x": at[0], "y": at[1], "button": "left", "clickCount": 1})
	}
}

// tabs says of each whether it is in front, and the name of its group.
func (s surface) tabs() string {
	return s.does(`chrome.tabs.query({}).then(all => Promise.all(all.map(async t => (t.active ? 'front' : 'behind') + (t.groupId < 0 ? '' : ' in ' + (await chrome.tabGroups.get(t.groupId)).title)))).then(String)`)
}

// edit changes a file of the unpacked extension.
func (p *person) edit(file, old, replacement string) {
	code, _ := os.ReadFile(filepath.Join(relay.Folder(p.home), file))
	rig.Contains(p, string(code), old)
	p.write("extension/"+file, strings.Replace(string(code), old, replacement, 1))
}
