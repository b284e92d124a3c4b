package server

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"errand/internal/engine"
	"errand/internal/guard"
	"errand/internal/rig"
	"errand/model"
	"errand/tool"
)

// visitor uses the console in a browser of their own, by the names of its controls.
type visitor struct {
	*testing.T
	session *engine.Session
	// folder is for their own files.
	folder string
}

func visit(t *testing.T, address string) visitor {
	folder := t.TempDir()
	e := must(engine.Open(t.Context(), engine.Options{
		Home: t.TempDir(), Browser: rig.BrowserOptions(t), Isolated: true, Folders: []string{folder}, Allow: must(guard.ParseAllow([]string{"all"})),
	}))
	t.Cleanup(func() { _ = e.Close() })
	agree := func(context.Context, guard.Question) (guard.Reply, error) {
		return guard.Reply{Answer: guard.Once}, nil
	}
	v := visitor{t, e.NewSession(engine.SessionOptions{ForClient: true, Ask: agree}), folder}
	v.do("navigate", "url", address)
	return v
}

// do calls a tool with arguments given as names and values.
func (v visitor) do(verb string, pairs ...any) tool.Result {
	v.Helper()
	args := map[string]any{}
	for i := 0; i < len(pairs); i += 2 {
		args[pairs[i].(string)] = pairs[i+1]
	}
	result, err := v.session.Registry.Run(v.Context(), tool.Call{Name: "browser_" + verb, Args: must(json.Marshal(args))})
	if err != nil {
		v.Fatal(verb, pairs, err)
	}
	return result
}

func (v visitor) sees(parts ...string) {
	v.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(50 * time.Millisecond) {
		page := v.do("snapshot", "budget", 0).Text
		if !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(page, part) }) {
			return
		}
		if time.Now().After(deadline) {
			v.Fatalf("%q is not in:\n%s", parts, page)
		}
	}
}

func (v visitor) clicks(names ...string) {
	v.Helper()
	for _, name := range names {
		v.sees(`"` + name + `"`)
		v.do("click", "target", name)
	}
}

func (v visitor) presses(keys ...string) {
	v.Helper()
	for _, key := range keys {
		v.do("press_key", "key", key)
	}
}

func (v visitor) finds(expression string) string {
	v.Helper()
	return v.do("evaluate", "function", "() => "+expression).Text
}

// clicksPicture clicks in the live picture, at parts of its width and height.
func (v visitor) clicksPicture(x, y float64) {
	v.Helper()
	v.sees("The browser’s page")
	found := v.finds(`(image => (image.scrollIntoView(), 'at ' + Object.values(image.getBoundingClientRect().toJSON()).slice(0, 4).join(' ')))(document.querySelector('.screen img'))`)
	var left, top, width, height float64
	must(fmt.Sscanf(strings.Trim(found[strings.Index(found, "at "):], `"`), "at %f %f %f %f", &left, &top, &width, &height))
	v.do("mouse_click_xy", "x", left+x*width, "y", top+y*height)
}

// submits clicks the main button of the topmost dialog, which the service may refuse.
func (v visitor) submits() {
	v.Helper()
	v.finds(`[...document.querySelectorAll('dialog .primary')].pop().click()`)
}

func (v visitor) hasNoFaults() {
	v.Helper()
	rig.Contains(v, v.do("console_messages").Text, "!Uncaught", "!Content Security Policy", "!Trusted")
}

const markup = `<img src=x onerror=alert(1)><b>bold</b>`

func TestFromATaskToASchedule(t *testing.T) {
	t.Parallel()
	const book = `<form onsubmit="commit(guest.value); this.after('Signed: ' + guest.value); return false"><label>Guest <input id=guest></label><button>%s</button></form>`
	site, page := rig.NewSite(t, nil), &rig.Changing{}
	site.Handle("/book", page)
	page.Set(`<title>` + markup + `</title><script src=/report.js></script>` + fmt.Sprintf(book, "Send"))
	s := serve(t, "", rig.Act("browser_type", `"target": "Guest", "text": "Rose"`), rig.Act("browser_click", `"target": "Send"`), rig.Act("done", `"answer": "`+markup+`"`))
	v := visit(t, s.url+"/#token=wrong")
	v.sees("Unlock the console")
	v.do("type", "target", "Token", "text", token, "submit", true)
	v.sees("No runs yet")
	v.do("type", "target", "Start at", "text", site.URL+"/book")
	v.do("type", "target", "Task", "text", "Sign as Rose")
	v.presses("Enter")
	v.sees("May errand do this?", "Guest: Rose", "Live", "The browser’s page")
	v.clicks("Allow once")
	v.sees(markup, "Save as a workflow", "Type “Rose” into “Guest”")
	rig.Contains(t, v.finds(`[document.querySelectorAll('main img[src=x], .answer *').length, document.querySelector('.screen img').naturalWidth > 0, location.hash]`), `[0,true,"#/runs/1"]`)
	v.clicks("Save as a workflow")
	badName := tool.Call{Name: "browser_type", Args: []byte(`{"target": "Name", "text": "../sign", "submit": true}`)}
	if _, err := v.session.Registry.Run(t.Context(), badName); err == nil {
		t.Error("the service took a name that is a path")
	}
	v.sees("cannot name a workflow")
	v.do("type", "target", "Name", "text", "sign", "submit", true)
	v.clicks("Approve its effects")
	v.sees("Withdraw approval")

	page.Set(`<script src=/report.js></script>` + strings.Replace(fmt.Sprintf(book, "Send"), ">Guest <", ">Guest name <", 1))
	v.do("type", "target", "guest", "text", "李", "submit", true)
	v.sees("Verified")
	rig.Eventually(t, "the report", func() bool {
		return strings.Contains(v.finds(`document.querySelector('.facts').textContent`), "Verified")
	})
	v.clicks("sign")
	v.sees("Changes and repairs", "Type ‹guest› into “Guest name”")
	rig.Contains(t, v.finds(`document.querySelector('.revision ins').textContent`), "Guest name")
	v.do("type", "target", "guest", "text", "Rose")
	v.clicks("Schedule…", "Add")
	v.sees("Every day at 08:00", "No runs yet")
	v.clicks("Run now")
	v.sees("Verified")
	v.clicks("Schedules", "Pause")
	v.sees("Paused", "1 of the last 1 done")
	rig.Contains(t, v.finds(`document.activeElement.textContent`), "Resume") // the focus outlasts a change of the list
	if got := site.Reports(); !slices.Equal(got, []string{"Rose", "李", "Rose"}) {
		t.Errorf("the site got %q", got)
	}
	rig.Contains(t, v.finds(`performance.getEntriesByType('resource').filter(r => !r.name.startsWith(location.origin)).length + ' from outside'`), "0 from outside")
	v.hasNoFaults()
}

func TestSigningInThroughThePicture(t *testing.T) {
	t.Parallel()
	site := rig.NewSite(t, map[string]string{"/": `<form action=/in><input name=word style="position: fixed; left: 45%; top: 20%; width: 10%; height: 60%"></form>`})
	site.HandleFunc("/in", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "word", Value: fmt.Sprintf("%x", r.FormValue("word")), MaxAge: 600})
		fmt.Fprint(w, `<script src=/report.js></script><script>report('in')</script>`)
	})
	inbox := make(chan string, 9)
	site.HandleFunc("/inside", func(_ http.ResponseWriter, r *http.Request) { inbox <- r.Header.Get("Cookie") })
	s := serve(t, "")
	s.keep("inside", "sites: ['"+site.URL+"']\nsteps: [{tool: browser_navigate, args: {url: '"+site.URL+"/inside'}}]\n")
	v := visit(t, s.url+"/#token="+token)
	v.clicks("Sign in to a site")
	v.do("type", "target", "Address", "text", site.URL, "submit", true)
	v.sees("You have the page", "The browser’s page")
	v.do("click", "target", ".screen textarea")
	v.presses("a", "B", "x", "Backspace", "!", "李", "Enter")
	rig.Eventually(t, "the sign-in", func() bool { return site.Reports() != nil })
	v.presses("Escape", "Enter")
	v.sees("The last picture")
	rig.Contains(t, s.ask("POST /api/runs/1/input", `{"kind": "text", "text": "late"}`), "409 ")
	s.ask("POST /api/runs", `{"workflow": "inside"}`)
	if got := <-inbox; got != fmt.Sprintf("word=%x", "aB!李") {
		t.Errorf("the next run had the cookie %q", got)
	}
	rig.Contains(t, s.ask("GET /api/runs/1", ""), "!李")
}

func TestDataAndSettingsByKeyboardAndInChinese(t *testing.T) {
	t.Parallel()
	site := rig.NewSite(t, map[string]string{"/{n}": "<table><tr><th>Name<th>Qty<tr><td>&lt;i>茶&lt;/i><td>1<tr><td>Oats<td>2</table>"})
	s := serve(t, "", rig.Say(`{"ready": true}`))
	s.keep("list", "sites: ['{{url}}']\nparams: {url: {type: url}}\nsteps: [{tool: browser_navigate, args: {url: '{{url}}'}}, {tool: browser_extract}]\n")
	v := visit(t, s.url+"/#token="+token)
	v.clicks("Workflows", "list", "Run for a list…")
	v.do("type", "target", "dialog textarea", "text", site.URL+"/a\n\n"+site.URL+"/b\n")
	v.presses("Tab", "Enter")
	v.sees("Ready: 2")
	v.finds(`document.querySelector('[name="column.url"]').focus()`)
	v.presses("Tab", "Tab", "Enter")
	v.sees("Done 2", "Batch 1: list")
	if files := v.do("click", "target", "Download CSV").Files; len(files) != 1 {
		t.Errorf("downloaded %v", files)
	} else {
		rig.Contains(t, string(must(os.ReadFile(files[0]))), "/b,done,", "Oats,2")
	}
	v.clicks("Settings", "Save and try it")
	v.sees("openai:script is ready")
	light := v.finds(`getComputedStyle(document.body).backgroundColor`)
	v.do("select_option", "target", "Appearance", "values", []string{"Dark"})
	if v.finds(`getComputedStyle(document.body).backgroundColor`) == light {
		t.Error("it is still light")
	}
	v.do("select_option", "target", "select[name=language]", "values", []string{"中文"})
	v.clicks("历史")
	v.sees("已完成", "开始时间", "批次 1 的第 3 行")
	v.clicks("list：批次 1 的第 3 行")
	v.sees("打开“" + site.URL + "/b”")
}

func TestSteppingIntoARunningTask(t *testing.T) {
	t.Parallel()
	site, goOn := rig.NewSite(t, map[string]string{"/": `<button onclick="report('red')">Red</button>`}), make(chan struct{})
	slow := func(ctx context.Context, request model.Request) (model.Reply, error) {
		select {
		case <-goOn:
		case <-ctx.Done():
		}
		return rig.Act("browser_click", `"target": "Red"`)(ctx, request)
	}
	s := serve(t, "", slow, slow, rig.Stall(make(chan struct{})))
	s.ask("POST /api/runs", `{"task": "Pick a colour", "url": "`+site.URL+`"}`)
	v := visit(t, s.url+"/#token="+token)
	v.sees(`"Pick a colour"`)
	v.finds(`document.querySelector('.list a').click()`) // its row is made anew as the run gets going, which a real click could meet
	v.sees("Open “" + site.URL)
	rig.Contains(t, s.ask("POST /api/runs/1/input", `{"kind": "key", "text": "Tab"}`), "409 ", "take it over first")
	v.do("type", "target", "Correction", "text", "Never blue", "submit", true)
	v.finds(`void (window.stopButton = document.querySelector('.danger'))`)
	v.clicks("Take over")
	close(goOn)
	v.sees("You have the page: click")
	if site.Reports() != nil {
		t.Error("it went on while the person had the page")
	}
	v.clicks("Done, go on")
	rig.Eventually(t, "it to go on", func() bool { return site.Reports() != nil })
	rig.Contains(t, s.ask("GET /api/runs/1", ""), "Never blue")
	rig.Contains(t, v.finds(`stopButton.isConnected`), "true") // a button that is made anew loses a click or the focus
	v.clicks("Stop")
	v.sees("Cancelled", "Try again")
}

func TestAnOptionIsPickedWithOneKey(t *testing.T) {
	t.Parallel()
	s, site := serve(t, ""), rig.Roster(t)
	s.script.Advice = rig.RosterAdvice()
	s.ask("POST /api/runs", fmt.Sprintf(`{"task": %q, "url": "%s/members", "allow": ["delete"]}`, rig.RosterRequest, site.URL))
	v := visit(t, s.url+"/#token="+token)
	v.sees("Which member is meant?", `button "Ada Moss, Hull`, `button "None of these"`)
	rig.Contains(t, s.ask("GET /api/approvals", ""), `"kind":"pick"`, `"options":["Ada Moss, Hull`)
	for _, wrong := range []string{`{"choice": "once"}`, `{"choice": "once", "option": 3}`} {
		rig.Contains(t, s.ask("POST /api/approvals/1", wrong), "409 ", "from 1 to 2")
	}
	rig.Contains(t, v.finds(`[document.querySelectorAll('.options button *').length, document.querySelector('.options button').focus()]`), "[0,")
	v.presses("Tab", "Enter")
	rig.Eventually(t, "the run to end", func() bool { return strings.Contains(s.ask("GET /api/runs/1", ""), "Deleted 1 of 7") })
	v.finds(`location.hash = '#/runs/1'`)
	v.sees("the plan: delete each member", "Delete 1 of 7", "Click “Delete” in the row of “Ada Moss”")
	rig.Contains(t, fmt.Sprint(site.Reports()), "[3]")
}
