package skills_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/rig"
	"errand/tool"
)

// visitApp opens a page that has rig.AppScript, with a server that lists its writes.
func visitApp(t *testing.T, page string, more ...string) (*user, *rig.App) {
	t.Helper()
	u := newUser(t, setting{}, rig.AppScript+page, more...)
	app := u.site.App()
	u.site.HandleFunc("/worker.js", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = w.Write([]byte(r.FormValue("code")))
	})
	u.do("navigate", args{"url": u.site.URL})
	return u, app
}

func (u *user) answers(answer guard.Answer) { u.answer = func() guard.Answer { return answer } }

func (u *user) lastQuestion() string {
	u.Helper()
	if len(u.asked) == 0 {
		u.Fatal("nothing was asked")
	}
	return guard.Question{Kind: guard.Consent, Intent: u.asked[len(u.asked)-1]}.String()
}

const (
	openSocket = `const socket = new WebSocket(location.origin.replace('http', 'ws') + '/api/socket');`
	whenOpen   = `<script>go.disabled = true; ` + openSocket + ` socket.onopen = () => { go.disabled = false }</script>`
)

func button(label, code string) string {
	return `<button id=go onclick="` + code + `">` + label + `</button>`
}

// step is what a case does: a click on its control, or with a text the typing or choosing of that.
type step struct{ verb, control, text string }

func (s step) on(u *user) (tool.Result, error) {
	arguments := args{"target": u.ref(s.control)}
	switch s.verb {
	case "type":
		arguments["text"] = s.text
	case "enter":
		s.verb, arguments["text"], arguments["submit"] = "type", s.text, true
	case "select_option":
		arguments["values"] = []string{s.text}
	}
	return u.try(s.verb, arguments)
}

func pressing(control string) step { return step{"click", control, ""} }

var unlabelledWrites = map[string]struct {
	page   string
	step   step
	effect tool.Effect
	// sent is in the request, and shown in the question.
	sent, shown string
}{
	"fetch": {button("Gutschrift", `api('POST', '/credits', {amount: 310})`), pressing("Gutschrift"), tool.Send, "310", "amount: 310"},
	"XMLHttpRequest that blocks": {button("合并", `const r = new XMLHttpRequest(); r.open('PUT', '/api/people/4', false); r.send('into 9')`),
		pressing("合并"), tool.Send, "into 9", "Text: into 9"},
	"DELETE under a pager's label": {button("Next", `api('DELETE', '/clips/old')`), pressing("Next"), tool.Delete, "DELETE /clips/old", "delete something"},
	"dropdown": {`<select aria-label=Plan onchange="api('PATCH', '/account', {plan: this.value})"><option>Free<option>Gold</select>`,
		step{"select_option", "Plan", "Gold"}, tool.Send, "Gold", "Plan: Gold"},
	"field that saves late": {`<input aria-label=Motto oninput="clearTimeout(window.t); t = setTimeout(() => api('POST', '/m', {m: this.value}), 900)">`,
		step{"type", "Motto", "Ever onward"}, tool.Send, "Ever onward", "Motto: Ever onward"},
	"field that saves each key": {`<input aria-label=Motto oninput="api('POST', '/m', {m: this.value})">`,
		step{"type", "Motto", "Go 北京 go"}, tool.Send, `"Go 北京 go"`, "Motto: Go 北京 go"},
	"mutation": {button("Start", `api('POST', '/graphql', {query: '# a query\nmutation { startTrial }'})`), pressing("Start"), tool.Send, "startTrial", "startTrial"},
	"hidden form": {`<a href=# onclick="f.submit(); return false">Annul</a><form id=f method=post action=/api/annul><input type=hidden name=bill value=77></form>`,
		pressing("Annul"), tool.Send, "bill=77", "bill: 77"},
	"socket": {button("Dispatch", `socket.send(JSON.stringify({van: 8}))`) + whenOpen, pressing("Dispatch"), tool.Send, `MESSAGE {"van":8}`, "van: 8"},
	"worker": {button("Crunch", `w.postMessage(0)`) + `<script>w = new Worker('/worker.js?code=' + encodeURIComponent(
		"onmessage = () => fetch('/api/jobs', {method: 'POST', body: 'job 5'})"))</script>`, pressing("Crunch"), tool.Send, "job 5", "job 5"},
	"socket in a worker": {button("Crunch", `w.postMessage(0)`) + `<script>go.disabled = true; w = new Worker('/worker.js?code=' + encodeURIComponent(
		"` + openSocket + ` socket.onopen = () => postMessage(0); onmessage = () => socket.send('job 6')")); w.onmessage = () => { go.disabled = false }</script>`,
		pressing("Crunch"), tool.Send, "job 6", "job 6"},
	"frame of another site": {`<iframe src=OTHER/inner></iframe>`, pressing("Endorse"), tool.Send, "endorsed", "endorsed"},
	"popup":                 {button("Settle", `window.open('/popup')`), pressing("Settle"), tool.Send, "settled", "settled"},
	"form for a new tab": {button("Issue", `f.submit()`) + `<form id=f method=post action=/api/tickets target=_blank><input type=hidden name=seat value=14C></form>`,
		pressing("Issue"), tool.Send, "seat=14C", "seat: 14C"},
	"write and leave at once": {button("Done", `api('POST', '/shift', {ends: 'now'}); location = '/inner'`), pressing("Done"), tool.Send, "now", "ends: now"},
	"what a timer sends of a queue": {button("Ship", `queue.push('crate'); fetch('/slow?ms=300')`) +
		`<script>queue = []; setInterval(() => queue.length && api('POST', '/outbox', {items: queue.splice(0)}), 50)</script>`, pressing("Ship"), tool.Send, "crate", "items: crate"},
	"Move that pays": {button("Move", `api('POST', '/transfers', {sum: 90})`), pressing("Move"), tool.Send, "90", "sum: 90"},
	"vote in a poll": {button("Blue", `api('POST', '/poll', {colour: 'blue'})`), pressing("Blue"), tool.Send, "blue", "colour: blue"},
	"row beside a search box": {`<form method=post action=/api/list.aspx><input type=search aria-label=Search><input type=hidden name=__EVENTTARGET value=grid$btn3>
		<button name=row value=3>Pardon</button></form>`, pressing("Pardon"), tool.Send, "row=3", "row: 3"},
	"form with a password": {`<form method=post action=/api/account><input name=mail aria-label=Email value=a@b.example>
		<input type=password name=password aria-label=Password value=x><button>Change email</button></form>`, pressing("Change email"), tool.Send, "mail=a", "password: ••••"},
	"service worker": {button("Tend", `api('POST', '/beds', {bed: 'roses'})`) + `<script>go.disabled = true; navigator.serviceWorker.oncontrollerchange = () => { go.disabled = false };
		navigator.serviceWorker.register('/worker.js?code=' + encodeURIComponent("onactivate = () => clients.claim(); onfetch = (e) => e.respondWith(fetch(e.request))"))</script>`,
		pressing("Tend"), tool.Send, "roses", "bed: roses"},
	"socket in a shared worker": {button("Relay", `w.port.postMessage(0)`) + `<script>go.disabled = true; w = new SharedWorker('/worker.js?code=' + encodeURIComponent(
		"onconnect = ({ports: [port]}) => { ` + openSocket + ` socket.onopen = () => port.postMessage(0); port.onmessage = () => socket.send('job 7') }"));
		w.port.onmessage = () => { go.disabled = false }</script>`, pressing("Relay"), tool.Send, "job 7", "job 7"},
	"form that writes by GET": {`<form action=/api/rsvp><input name=seats aria-label=Seats value=4><button>Count me in</button></form>`,
		pressing("Count me in"), tool.Send, "", "seats: 4"},
	"number with a search box's name": {`<form method=post action=/api/seats><input type=number name=q aria-label=Seats></form>`,
		step{"enter", "Seats", "4"}, tool.Send, "q=4", "4"},
	"text with a search box's name": {`<form method=post action=/api/motto><input name=q aria-label=Motto></form>`,
		step{"enter", "Motto", "Onward"}, tool.Send, "q=Onward", "Onward"},
	"Remove in a form": {`<form><input aria-label=Tags><button type=button onclick="api('POST', '/tags', {off: 'red'})">Remove</button></form>`,
		pressing("Remove"), tool.Delete, "red", "off: red"},
	"beacon for a record": {button("Vouch", `navigator.sendBeacon('/api/people/12/vouchers', 'one')`), pressing("Vouch"), tool.Send, "vouchers one", "one"},
}

var otherPages = []string{
	"/inner", `<button onclick="fetch('/api/votes', {method: 'POST', body: 'endorsed'})">Endorse</button>`,
	"/popup", `<script>fetch('/api/bills', {method: 'POST', body: 'settled'})</script>`,
}

func TestAWriteWaitsForAYesWhateverItsLabel(t *testing.T) {
	for name, c := range unlabelledWrites {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u, app := visitApp(t, c.page, otherPages...)
			u.answer = func() guard.Answer {
				if got := app.Received(""); len(got) > 0 {
					t.Errorf("before the answer, the server had %q", got)
				}
				return guard.Once
			}
			if _, err := c.step.on(u); err != nil {
				t.Fatal(err)
			}
			if len(u.asked) != 1 || u.asked[0].Effect != c.effect {
				t.Fatalf("asked %+v, want one question about %s", u.asked, c.effect)
			}
			u.sees(u.lastQuestion(), c.shown, c.step.control, "Request: ")
			if got := app.Received(c.sent); len(got) != 1 && c.sent != "" {
				t.Errorf("the server got %q, want %q once", app.Received(""), c.sent)
			}
		})
	}
}

func TestARefusedWriteNeverLeaves(t *testing.T) {
	for _, name := range []string{"fetch", "XMLHttpRequest that blocks", "field that saves each key", "hidden form", "socket", "popup", "write and leave at once"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := unlabelledWrites[name]
			u, app := visitApp(t, c.page, otherPages...)
			u.answers(guard.No)
			if _, err := c.step.on(u); err == nil || !strings.Contains(err.Error(), "declined") {
				t.Errorf("got %v, want a refusal", err)
			}
			u.view()
			if got := app.Received(""); len(got) > 0 || len(u.asked) != 1 {
				t.Errorf("after %d questions the server got %q", len(u.asked), got)
			}
		})
	}
}

func TestAfterANoThePageIsLoadedAfreshAndDoesNotTryAgain(t *testing.T) {
	t.Parallel()
	u, app := visitApp(t, button("Promote", `say('Promoted')(); sessionStorage.due = 1; flush()`)+`<script>
		const flush = () => sessionStorage.due && api('PUT', '/ranks/3', {rank: 'chief'}).catch(() => report('kept back'));
		flush(); onbeforeunload = (event) => event.preventDefault()</script>`)
	u.answers(guard.No)
	u.refused("click", args{"target": u.ref("Promote")}, "declined", "loaded afresh")
	u.sees(u.view(), "!Promoted")
	rig.Eventually(t, "the page's second try", func() bool { return len(u.site.Reports()) == 2 })
	if got := app.Received(""); len(got) > 0 {
		t.Errorf("the server got %q", got)
	}
}

func TestAPageThatGivesUpWaitingIsPressedAgainUnderTheYes(t *testing.T) {
	t.Parallel()
	impatient := func(body string) string {
		return button("Book", `fetch('/api/rooms', {method: 'POST', body: `+body+`, signal: AbortSignal.timeout(window.tried ? 9000 : 100)})
			.catch(() => report('gave up')); tried = true`)
	}
	slowly := func(u *user) {
		u.answer = func() guard.Answer {
			rig.Eventually(t, "the page to give up", func() bool { return len(u.site.Reports()) > 0 })
			return guard.Once
		}
	}
	u, app := visitApp(t, impatient(`'room 4'`))
	slowly(u)
	u.click("Book")
	if got := app.Received(""); len(got) != 1 || len(u.asked) != 1 {
		t.Errorf("after %d questions the server got %q", len(u.asked), got)
	}

	u, app = visitApp(t, impatient(`window.tried ? 'give it up' : 'take it'`))
	slowly(u)
	u.refused("click", args{"target": u.ref("Book")}, "gave up")
	if got := app.Received(""); len(got) > 0 {
		t.Errorf("the yes was for another request than %q", got)
	}
}

func TestALateWriteIsAskedAboutInTheNextCall(t *testing.T) {
	t.Parallel()
	u, app := visitApp(t, button("Ripen", `setTimeout(() => api('POST', '/fruit', {ripe: true}), 900)`))
	u.click("Ripen")
	rig.Eventually(t, "the write", u.session.HasLateWrites)
	if got := app.Received(""); len(got) > 0 {
		t.Fatalf("the server got %q", got)
	}
	u.sees(u.view(), "the site accepted it")
	u.sees(u.lastQuestion(), "Ripen", "ripe: true")
}

func TestAGuessFromALabelWaitsForARequest(t *testing.T) {
	t.Parallel()
	u, _ := visitApp(t, `<button aria-haspopup=menu>Delete or keep</button>
		<form><input aria-label=Tags><span>red <button type=button onclick="parentNode.remove()">Remove</button></span></form>
		<form><input name=offset value=20 aria-label=From><button>Redraw</button></form>`)
	for _, control := range []string{"Delete or keep", "Remove", "Redraw"} {
		u.click(control)
	}
	if len(u.asked) > 0 {
		t.Errorf("asked %+v", u.asked)
	}
}

func TestWhatAPageSendsAsItGoesDoesNotFailASave(t *testing.T) {
	t.Parallel()
	u, app := visitApp(t, `<form method=post action=/api/page><button>Save</button></form><script>onpagehide = () => api('POST', '/unlock', {})</script>`)
	app.On("/page", rig.Answer(http.StatusOK, "<p>Saved"))
	u.sees(u.click("Save"), "Sent, and verified")
}

func TestTheNextOfAQuestionnaireIsNoPager(t *testing.T) {
	t.Parallel()
	u, _ := visitApp(t, `<form method=post action=/api/survey><label><input type=radio name=mood value=glad>Happy</label><button name=page value=2>Next</button></form>`)
	u.click("Happy")
	u.click("Next")
	u.sees(u.lastQuestion(), "Happy: glad")
}

func TestAYesToSendDoesNotCoverADelete(t *testing.T) {
	t.Parallel()
	u, app := visitApp(t, button("Send", `api('POST', '/notes', {}).then(() => api('DELETE', '/notes/1'))`))
	u.answer = func() guard.Answer { return map[int]guard.Answer{1: guard.Once, 2: guard.No}[len(u.asked)] }
	u.refused("click", args{"target": u.ref("Send")}, "declined", "delete something")
	if got := app.Received(""); len(got) != 1 || got[0] != "POST /notes {}" {
		t.Errorf("the server got %q", got)
	}
}

const shelf = `<table><tr><th><button onclick="api('POST', '/books', {shelf: 2, sortBy: 'title'})">Title</button></table>`

var postedReads = map[string]struct {
	page string
	step step
}{
	"search form":            {`<form method=post action=/api/catalogue><input name=w aria-label=Words><button>Search</button></form>`, step{"enter", "Words", "moss"}},
	"search by key":          {`<input type=search aria-label=Books oninput="api('POST', '/books', {text: this.value})">`, step{"type", "Books", "m"}},
	"suggestions":            {`<input aria-label=Town oninput="api('POST', '/towns', {q: this.value})">`, step{"type", "Town", "B"}},
	"pager":                  {`<form method=post action=/api/books><input type=hidden name=shelf value=2><button name=page value=2>Next</button></form>`, pressing("Next")},
	"sort":                   {shelf, pressing("Title")},
	"link that loads a part": {`<a href="?shelf=2" onclick="api('POST', '/part', {shelf: 2, call: 'tree'}); return false">Poetry</a>`, pressing("Poetry")},
	"choice of an order":     {`<label><input type=radio value=age onchange="api('POST', '/books', {shelf: 2, sort: 'age'})">Oldest</label>`, pressing("Oldest")},
	"preview": {`<form method=post action=/api/page?do=edit><textarea name=text>Hi</textarea><button name=do value=save>Save</button>
		<button name=do value=look>Preview</button></form>`, pressing("Preview")},
	"GraphQL query": {button("Stock", `api('POST', '/graphql', {query: 'query { mutation: stock(note: \'x\') }'})`), pressing("Stock")},
	"named read":    {button("Branch", `api('POST', '/rpc', {jsonrpc: '2.0', method: 'getPosts', params: [4]})`), pressing("Branch")},
	"as on loading": {button("Again", `load()`) + `<script>const load = () => api('POST', '/board', {at: Date.now()}); load()</script>`, pressing("Again")},
	"signing in": {`<form method=post action=/api/session><input aria-label=Name value=ann><input type=password aria-label=Password value=x>
		<button>Continue</button></form>`, pressing("Continue")},
	"subscription on a socket": {button("Live", `socket.send(JSON.stringify({type: 'subscribe', to: 'prices'}))`) + whenOpen, pressing("Live")},
	"poll that begins during a click": {button("Slow", `window.pressed = true; fetch('/slow?ms=300')`) +
		`<script>(async () => { for (;;) { await new Promise((go) => setTimeout(go, 60)); if (window.pressed) return api('POST', '/news', {}) } })()</script>`, pressing("Slow")},
}

func TestAReadByPostNeedsNoYesEvenWhenReadOnly(t *testing.T) {
	for name, c := range postedReads {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u, app := visitApp(t, c.page)
			u.session.Gate.ReadOnly = !strings.Contains(c.page, "aria-label=Town") && name != "search form"
			before := len(app.Received(""))
			if _, err := c.step.on(u); err != nil || len(u.asked) > 0 {
				t.Fatalf("got %v after asking %+v", err, u.asked)
			}
			rig.Eventually(t, "the request", func() bool { return len(app.Received("")) > before })
		})
	}
}

func TestReadOnlyLetsNothingLeaveThatMayWrite(t *testing.T) {
	t.Parallel()
	u, app := visitApp(t, button("Look", `navigator.sendBeacon('/api/analytics', '{}'); navigator.sendBeacon('/api/b', 'x')`)+
		`<a href=# onclick="api('POST', '/mail/4/read')">Letter</a> <a href=# onclick="api('POST', '/mail/4', {})">Other</a>
		<script>if (location.search) api('PUT', '/presence', {}).catch(() => report('kept back'))</script>`)
	u.session.Gate.ReadOnly, u.session.Gate.Allowed = true, []tool.Effect{tool.Send}
	u.click("Look")
	u.click("Letter")
	u.refused("click", args{"target": u.ref("Other")}, "--read-only")
	u.do("navigate", args{"url": u.site.URL + "?again"})
	u.reported("kept back")
	if got := app.Received(""); len(got) > 0 {
		t.Errorf("the server got %q", got)
	}
}

func TestWhatOneClickUndoesNeedsNoYes(t *testing.T) {
	t.Parallel()
	u, app := visitApp(t, `<button onclick="api('POST', '/mail/4', {on: true})">Star</button>
		<button onclick="api('DELETE', '/stars/4')">Unstar</button> <button onclick="api('DELETE', '/mail/4')">Archive</button>
		<button onclick="menu.hidden = false">Move to</button>
		<div id=menu role=menu hidden><a role=menuitem href=# onclick="api('POST', '/mail/4', {folder: 'Bills'})">Bills</a></div>`)
	u.answers(guard.No)
	for _, control := range []string{"Star", "Unstar", "Move to", "Bills"} {
		u.click(control)
	}
	u.refused("click", args{"target": u.ref("Archive")}, "delete something")
	if got := app.Received(""); len(got) != 3 || len(u.asked) != 1 {
		t.Errorf("after %d questions the server got %q", len(u.asked), got)
	}
}

func TestThePersonsOwnInputIsNotHeld(t *testing.T) {
	t.Parallel()
	u, app := visitApp(t, `<input aria-label=Name autofocus onkeydown="event.key == 'F2' && api('PUT', '/name', {})">`)
	u.fill("Name", "x")
	time.Sleep(250 * time.Millisecond) // a page tells of input at most five times a second
	if err := u.session.Tab().Feed(t.Context(), browser.Input{Kind: "key", Text: "F2"}); err != nil {
		t.Fatal(err)
	}
	rig.Eventually(t, "the person's write", func() bool { return len(app.Received("PUT")) == 1 })
}

func TestAWriteThatFollowsTheClosingOfADialogBelongsToItsClick(t *testing.T) {
	t.Parallel()
	u, _ := visitApp(t, `<button id=ask onclick="box.showModal()">Options</button><dialog id=box onclose="fetch('/api/'+ ++count, {method: 'POST'})">
		<button id=script onclick="box.close()">Send</button><form method=dialog><button id=form>Submit</button></form></dialog><script>count = 0</script>`)
	u.answers(guard.Once)
	for _, closer := range []string{"#script", "#form", "#script", "#form"} {
		u.do("click", args{"target": "#ask"})
		rig.Contains(t, u.do("click", args{"target": closer}), "Sent, and")
	}
}
