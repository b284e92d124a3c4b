package engine_test

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"errand/agent"
	"errand/internal/engine"
	"errand/internal/guard"
	"errand/internal/page/trace"
	"errand/internal/rig"
	"errand/internal/run"
	"errand/internal/store"
	"errand/tool"
)

// lockerPage saves a holder, and then runs the script that the address names after its #.
const lockerPage = rig.AppScript + `<div><label>Holder <input id=holder></label><span id=beside></span></div>
	<button onclick="api('PUT', '/locker', {holder: holder.value}).then(() => eval(decodeURIComponent(location.hash.slice(1))), say('Offline'))">Save</button>`

const saveHolder = `
effects: [send]
params: {then: {}}
steps:
  - {tool: browser_navigate, args: {url: "SITE/#{{then}}"}}
  - {tool: browser_type, target: {role: textbox, name: Holder}, args: {text: Cannot Smith}}
  - {tool: browser_click, target: {role: button, name: Save}, effect: send}
`

func hangUp(w http.ResponseWriter, _ *http.Request) {
	conn, _, _ := http.NewResponseController(w).Hijack()
	_ = conn.Close()
}

func TestWhatComesOfAWrite(t *testing.T) {
	t.Parallel()
	const echo = `say(holder.value)()`
	cases := []struct {
		name    string
		answer  http.HandlerFunc
		then    string
		outcome trace.Outcome
		proof   string
	}{
		{"shown on the page", nil, echo, trace.Verified, `"Holder" read back`},
		{"repeated in the answer", rig.Answer(200, `{"id": 3, "holder": "Cannot Smith", "status": "failed"}`), `0`, trace.Verified, "read back"},
		{"only confirmed", nil, `say('Saved with no errors')()`, trace.Unverified, `"Holder" could not be read back`},
		{"refused", rig.Answer(422, `{"errors": {"holder": ["is no member"]}}`), echo, trace.Rejected, `422 Unprocessable Entity: "holder: is no member"`},
		{"an error in a 200", rig.Answer(200, `{"success": false, "msg": "柜子已被占用"}`), echo, trace.Rejected, "柜子已被占用"},
		{"a GraphQL error", rig.Answer(200, `{"data": {"set": {"userErrors": [{"message": "Too late"}]}}}`), echo, trace.Rejected, "Too late"},
		{"a message beside the field", nil, `beside.textContent = 'Kein Mitglied des Vereins'`, trace.Rejected, "Kein Mitglied"},
		{"a red message", nil, `out.style.color = '#c00'; say('Ce casier est pris')()`, trace.Rejected, "Ce casier"},
		{"a toast that has gone", nil, `out.role = 'alert'; say('Could not save')(); fetch('/slow?ms=200').then(say(''))`, trace.Rejected, "Could not save"},
		{"a native alert", nil, `alert('Error: the locker is taken')`, trace.Rejected, "locker is taken"},
		{"a server's fault", rig.Answer(502, `{}`), echo, trace.Unknown, "502 Bad Gateway"},
		{"no answer", hangUp, echo, trace.Unknown, "connection"},
	}
	d := newDesk(t)
	for _, c := range cases {
		site := rig.NewSite(t, map[string]string{"/": lockerPage})
		site.App().On("/locker", c.answer)
		d.reopen()
		d.write("locker", site.URL, saveHolder)
		report := d.replay("locker", map[string]any{"then": c.then})
		if len(report.Writes) != 1 || report.Writes[0].Outcome != c.outcome {
			t.Errorf("%s: got %+v, want one write that is %s", c.name, report, c.outcome)
			continue
		}
		rig.Contains(t, report.Writes[0].Proof, c.proof)
		if done := report.Status == agent.Done; done != report.Writes[0].Happened() || report.Verified != (c.outcome == trace.Verified) {
			t.Errorf("%s: got %+v", c.name, report)
		} else if !done {
			rig.Contains(t, report.Error, c.proof)
		}
		if c.outcome == trace.Unknown {
			rig.Contains(t, report.Error, "--happened")
		}
	}
}

const bookKiln = `
effects: [send]
steps:
  - {tool: browser_navigate, args: {url: "SITE/"}}
  - {tool: browser_type, target: {role: textbox, name: Name}, args: {text: Pavo}}
  - {tool: browser_click, target: {role: button, name: Submit}, effect: send}
`

const kilnForm = `<form method=post action=/api/kiln><p><label>Name <input name=name></label></p><button>Submit</button></form>`

func TestAFormThatTheBrowserSendsTwiceIsUnknown(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), rig.NewSite(t, map[string]string{"/": kilnForm})
	app, tries := site.App(), atomic.Int32{}
	app.On("/kiln", func(w http.ResponseWriter, r *http.Request) {
		if tries.Add(1) == 1 {
			rig.Slowly(hangUp)(w, r)
			return
		}
		rig.Answer(200, "<p>Booked for Pavo")(w, r)
	})
	d.write("kiln", site.URL, bookKiln)
	d.failed(d.replay("kiln"), "may have happened twice", "--happened")
	if got := app.Received("Pavo"); len(got) != 2 {
		t.Errorf("the server got %q, so the browser did not send it again", got)
	}
}

func TestAFormThatComesBackOrAsksToSignInIsRejected(t *testing.T) {
	t.Parallel()
	d := newDesk(t, func(o *engine.Options) { o.Secrets = nil })
	for answer, reason := range map[string]string{
		strings.Replace(kilnForm, "</label>", `</label><span class=field-error>Nom inconnu</span>`, 1):          "Nom inconnu",
		`<form><input aria-label=User><input type=password aria-label=Password><button>Sign in</button></form>`: "sign in",
	} {
		site := rig.NewSite(t, map[string]string{"/": kilnForm})
		site.App().On("/kiln", rig.Answer(200, answer))
		d.reopen()
		d.write("kiln", site.URL, bookKiln)
		d.failed(d.replay("kiln"), reason)
	}
}

func TestAWarningThatWasAlwaysThereIsNoObjection(t *testing.T) {
	t.Parallel()
	const page = kilnForm + `<h4 class=error>Hot surfaces</h4>`
	d, site := newDesk(t), rig.NewSite(t, map[string]string{"/": page})
	site.App().On("/kiln", rig.Answer(200, page))
	d.write("kiln", site.URL, bookKiln)
	d.done(d.replay("kiln"), 0)
}

func TestAReplayThatSendsNothingOrEndsAtAQuestionIsNotDone(t *testing.T) {
	t.Parallel()
	var asks atomic.Value
	asks.Store("drop()")
	d, site := newDesk(t), rig.NewSite(t, nil)
	app := site.App()
	site.HandleFunc("/{$}", func(w http.ResponseWriter, r *http.Request) {
		rig.Answer(200, rig.AppScript+`<button onclick="`+asks.Load().(string)+`">Delete</button>
			<dialog id=box>Really remove it? <button onclick="drop()">Yes</button><button>No</button></dialog>
			<script>const drop = () => api('DELETE', '/draft').then(say('Gone'))</script>`)(w, r)
	})
	d.call("navigate", "url", site.URL)
	d.call("click", "target", "Delete")
	rig.Contains(t, d.save("taught", nil), "sent: true")
	d.write("older", site.URL, `
effects: [delete]
steps:
  - {tool: browser_navigate, args: {url: "SITE/"}}
  - {tool: browser_click, target: {role: button, name: Delete}, effect: delete, expect: {changed: true}}
`)
	for code, reason := range map[string]string{"confirm('Sure?') && drop()": "Sure?", "box.showModal()": "Really remove it?"} {
		asks.Store(code)
		for _, name := range []string{"taught", "older"} {
			d.reopen()
			report := d.failed(d.replay(name), "still asks", reason)
			d.reopen()
			d.failed(d.session.Resume(t.Context(), report.Run, run.Unsaid), "may or may not")
		}
	}
	asks.Store("box.showModal()")
	d.reopen()
	d.write("test", site.URL, strings.SplitN(d.source("older"), "\n", 4)[3]+"  - {assert: {text: Really remove it}}\n")
	d.done(d.replay("test"), 0)

	asks.Store("say('Gone')()")
	d.reopen()
	d.failed(d.replay("taught"), "nothing was sent")
	if report := d.done(d.replay("older"), 0); report.Verified || len(app.Received("DELETE")) != 1 {
		t.Errorf("got %+v, and the server %q", report, app.Received(""))
	}
}

func TestARowThatIsRejectedOrLeftAtAQuestionFails(t *testing.T) {
	t.Parallel()
	page := rig.AppScript + `<dialog id=box>Remind Dov again? <button>Yes</button></dialog><table><tr><th>Name<th>Owes<th>Action`
	for _, name := range []string{"Ann", "Bo", "Cy", "Dov"} {
		page += `<tr><td>` + name + `<td>20<td><button onclick="remind('` + name + `')">Remind</button>`
	}
	d, site := newDesk(t), rig.NewSite(t, map[string]string{"/": page + `</table>
		<script>const remind = (name) => name == 'Dov' ? box.show() : api('POST', '/' + name, {}).then(say('Reminded ' + name))</script>`})
	app := site.App()
	app.On("/Bo", rig.Answer(422, `{"message": "Bo has no address"}`))
	d.write("remind", site.URL, `
effects: [send]
steps:
  - {tool: browser_navigate, args: {url: "SITE/"}}
  - {tool: browser_each, args: {steps: [{do: click, target: Remind}]}, effect: send}
`)
	report := d.failed(d.replay("remind"), "2 done", "2 failed", "Bo has no address", "Remind Dov again?")
	app.On("/Bo", nil)
	d.reopen()
	d.session.Resume(t.Context(), report.Run, run.Happened)
	if got := strings.Join(app.Received(""), ", "); got != "POST /Ann {}, POST /Bo {}, POST /Cy {}, POST /Bo {}" {
		t.Errorf("the server got %s", got)
	}
}

func TestADenialDoesNotMeetAnExpectation(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	site := rig.NewSite(t, map[string]string{"/": `<p id=out></p><button onclick="out.textContent = decodeURI(location.hash.slice(1))">Check</button>`})
	d.write("check", site.URL, `
params: {shown: {}}
steps:
  - {tool: browser_navigate, args: {url: "SITE/#{{shown}}"}}
  - {tool: browser_click, target: {role: button, name: Check}, expect: {text: Reserved}}
`)
	d.failed(d.replay("check", map[string]any{"shown": "Not reserved"}), `to show "Reserved"`)
	d.reopen()
	d.done(d.replay("check", map[string]any{"shown": "Reserved, not paid"}), 0)
}

func TestAnAgentCannotCallARejectedWriteDone(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), rig.NewSite(t, map[string]string{"/": kilnForm})
	site.App().On("/kiln", rig.Answer(409, "<p>The kiln is full"))
	done := rig.Act("done", `"answer": "Booked"`)
	d.script.Turns = []rig.Turn{rig.Act("browser_type", `"target": "Name", "text": "Pavo", "submit": true`), done, done, done}
	report := d.failed(d.session.Run(t.Context(), engine.Task{Request: "Put Pavo down", URL: site.URL}), "409", "The kiln is full")
	if report.Answer != "" {
		t.Errorf("the answer is %q", report.Answer)
	}
}

// answering gives the desk a session whose person gives these answers in turn, and returns what they are asked.
func (d *desk) answering(answers ...guard.Answer) *[]guard.Question {
	asked := &[]guard.Question{}
	d.session.Close(d.Context())
	d.session = d.NewSession(engine.SessionOptions{Door: "test", Ask: func(_ context.Context, q guard.Question) (guard.Reply, error) {
		if *asked = append(*asked, q); len(*asked) > len(answers) {
			d.Errorf("one question too many: %s", q)
			return guard.Reply{Answer: guard.No}, nil
		}
		return guard.Reply{Answer: answers[len(*asked)-1]}, nil
	}})
	return asked
}

func allowNothing(o *engine.Options) { o.Allow = nil }

const pressTally = `
steps:
  - {tool: browser_navigate, args: {url: "SITE/"}}
  - {tool: browser_click, target: {role: button, name: Tally}}
`

const tallyPage = rig.AppScript + `<button onclick="api('POST', '/rpc', {action: 'tally', bin: Math.random()}).then(say('Nine'))">Tally</button>
	<button onclick="api('POST', '/rpc', {action: 'scrap', bin: 1})">Scrap</button>`

func TestAnApprovedWorkflowIsAskedOnceAboutAWriteThatItNeverDeclared(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t, allowNothing), rig.NewSite(t, map[string]string{"/": tallyPage})
	app := site.App()
	d.write("tally", site.URL, pressTally)
	plan, err := d.session.Plan(t.Context(), "tally")
	if err != nil || d.Library.Approve(t.Context(), plan, true) != nil {
		t.Fatal(err)
	}
	if report := d.replay("tally"); report.Status != agent.NeedsHuman || len(app.Received("")) > 0 {
		t.Fatalf("with nobody to ask: %+v", report)
	}
	d.answering(guard.Once)
	d.done(d.replay("tally"), 0)
	d.answering()
	d.done(d.replay("tally"), 0)

	d.write("tally", site.URL, pressTally+"  - {tool: browser_snapshot}\n")
	d.answering(guard.No)
	d.failed(d.replay("tally"), "declined")
}

func TestARequestThatOnlyReadsIsSaidSoOnce(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t, allowNothing), rig.NewSite(t, map[string]string{"/": tallyPage})
	site.App()
	d.write("tally", site.URL, pressTally)
	d.replay("tally")
	questions, err := d.Store().Questions(t.Context())
	if err != nil || len(questions) != 1 || !slices.Contains(questions[0].Choices, string(guard.OnlyReads)) {
		t.Fatal(questions, err)
	}
	if _, err := engine.Answer(t.Context(), d.Store(), questions[0].ID, store.Answer{Choice: string(guard.OnlyReads)}); err != nil {
		t.Fatal(err)
	}
	asked := d.answering(guard.OnlyReads)
	if report := d.done(d.replay("tally"), 0); len(report.Writes) > 0 || len(*asked) > 0 {
		t.Errorf("got %+v after %v", report, *asked)
	}
	d.call("click", "target", "Scrap")
	d.call("click", "target", "Scrap")
	if len(*asked) != 1 || (*asked)[0].Effect != tool.Send {
		t.Errorf("another operation at the same address asked %v", *asked)
	}
}

func TestAnInterruptedQuestionSendsNothingFromABrowserThatGoesOn(t *testing.T) {
	t.Parallel()
	page := strings.Replace(tallyPage, "say('Nine')", "() => report('sent'), () => report('failed')", 1)
	site := rig.NewSite(t, map[string]string{"/": page})
	app := site.App()
	d := newDesk(t, allowNothing, func(o *engine.Options) { o.Isolated, o.Browser.Endpoint = false, rig.Endpoint(t, "about:blank") })
	d.write("tally", site.URL, pressTally)
	ctx, interrupt := context.WithCancel(t.Context())
	session := d.NewSession(engine.SessionOptions{Door: "test", Ask: func(context.Context, guard.Question) (guard.Reply, error) {
		interrupt()
		return guard.Reply{}, ctx.Err()
	}})
	plan, err := session.Plan(ctx, "tally")
	if err != nil {
		t.Fatal(err)
	}
	session.RunWorkflow(ctx, plan, []map[string]any{{}})
	d.CloseBrowser()
	rig.Eventually(t, "the end of the request", func() bool { return len(site.Reports()) > 0 })
	if d.reported(site, "failed"); len(app.Received("")) > 0 {
		t.Errorf("the server got %q", app.Received(""))
	}
}
