package engine_test

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"errand/internal/engine"
	"errand/internal/rig"
)

// prove saves the calls so far with a rehearsal, and returns what the person is told.
func (d *desk) prove(name string, params map[string]any) string {
	d.Helper()
	told, err := d.session.SaveCalls(d.Context(), engine.Saving{Name: name, Params: params, SinceLastSave: true})
	if err != nil {
		d.Fatal(err)
	}
	return told
}

func (d *desk) rehearse(name string, params map[string]any) engine.Report {
	d.Helper()
	plan, err := d.session.Plan(d.Context(), name)
	if err != nil {
		d.Fatal(err)
	}
	return d.session.Rehearse(d.Context(), plan, []map[string]any{params})
}

const noteForm = `<label>Note <input id=note></label>`

func TestARehearsalShowsTheWriteAndChangesNothing(t *testing.T) {
	t.Parallel()
	site := rig.NewSite(t, map[string]string{
		"/": `<button onclick="localStorage.token = 'in'; location = '/notes'">Enter</button>`,
		"/notes": `<div id=all hidden>` + noteForm + `<button id=save onclick="localStorage.last = note.value; commit(note.value)">Save</button>
			</div><p>Last: <span id=last></span></p><script>all.hidden = !localStorage.token; last.append(localStorage.last)</script>`,
		"/votes": `<button onclick="report('up')">Up</button><button onclick="report('approved')">Approve</button>`,
	})
	d := newDesk(t)
	d.call("navigate", "url", site.URL)
	d.call("click", "target", "button")
	d.reopenRun()
	d.call("navigate", "url", site.URL+"/notes")
	d.call("type", "target", "#note", "text", "Feed the cat")
	d.call("click", "target", "#save")
	rig.Contains(t, d.prove("note", nil), "it comes to the same request as you did, POST")
	report := d.done(d.rehearse("note", map[string]any{"note": "Water the fern"}), 0)
	rig.Contains(t, report.Answer, "A real run would send POST", "Note: Water the fern")
	rig.Contains(t, fmt.Sprint(report.Writes), "withheld: this was a rehearsal")
	rig.Contains(t, d.call("navigate", "url", site.URL+"/notes"), "Last: Feed the cat")

	const open = "effects: [send]\nsteps:\n  - {tool: browser_navigate, args: {url: 'SITE/votes'}}\n"
	d.write("up", site.URL, open+"  - {tool: browser_click, target: {name: Up}}")
	rig.Contains(t, d.done(d.rehearse("up", nil), 0).Answer, `which was not done: click control "Up"`)
	d.write("approve", site.URL, open+"  - {tool: browser_click, target: {name: Approve}, effect: send}")
	rig.Contains(t, d.done(d.rehearse("approve", nil), 0).Answer, "would send GET")
	d.write("lost", site.URL, open+"  - {tool: browser_click, target: {name: Down}}")
	d.failed(d.rehearse("lost", nil), `"Down"`)
	d.reported(site, "Feed the cat")
}

// reopenRun leaves the calls so far out of what is saved next, and keeps the browser as it is.
func (d *desk) reopenRun() { d.session.Finish(d.Context()) }

func TestSavingRepairsOrReportsWhatWouldFail(t *testing.T) {
	t.Parallel()
	site := rig.NewSite(t, map[string]string{
		"/gate":  `<a href="/terms">Open the terms</a><script>if (sessionStorage.seen) document.write('` + noteForm + `<button id=save onclick="commit(note.value)">Save</button>')</script>`,
		"/terms": `<script>sessionStorage.seen = 1</script>The terms`,
	})
	var taught atomic.Bool
	serve := func(path, before, after string) {
		site.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, "<!doctype html>", rig.AppScript, map[bool]string{false: before, true: after}[taught.Load()])
		})
	}
	site.App()
	form := func(folder string) string {
		return noteForm + `<button id=save onclick="fetch('/api/notes', {method: 'POST',
			body: JSON.stringify({note: note.value, folder: '` + folder + `', at: Date.now()})})">Save</button>`
	}
	serve("/moved", form("Home"), form("Work"))
	serve("/broken", form("Home"), "<p>Closed for repairs")
	row := func(name string) string {
		return `<tr><td>` + name + `<td>member<td><button id=` + name + ` onclick="fetch('/api/` + name + `', {method: 'DELETE'})">Delete</button>`
	}
	serve("/rows", "<table>"+row("Ana")+row("Ben")+row("Cem"), "<table>"+row("Ana")+row("Cem"))
	d := newDesk(t)
	saveNote := func() {
		d.call("type", "target", "#note", "text", "Feed the cat")
		d.call("click", "target", "#save")
	}
	teach := func(path string, chore func()) string {
		taught.Store(false)
		d.reopenRun()
		d.call("navigate", "url", site.URL+path)
		chore()
		taught.Store(true)
		return d.prove(path[1:], nil)
	}
	rig.Contains(t, teach("/moved", saveNote), `Warning`, `folder would be "Work", and was "Home".`, "!at would")
	rig.Contains(t, teach("/broken", saveNote), `Warning: a rehearsal stopped at this step`, `"Note"`)
	rig.Contains(t, teach("/rows", func() { d.call("click", "target", "#Ben") }), "your own chore seems to have changed", "!Warning")
	rig.Contains(t, teach("/gate", func() {
		d.call("click", "target", "a")
		d.call("navigate", "url", site.URL+"/gate")
		saveNote()
	}), "the steps that seemed needless are kept", "the same request")
	rig.Contains(t, d.source("gate"), "Open the terms")
}

func TestARecordingThatMissedAnActionIsSavedOnlyIfThatDidNotMatter(t *testing.T) {
	t.Parallel()
	site := rig.NewSite(t, map[string]string{"/": noteForm + `<input type=checkbox id=urgent aria-label=Urgent> <button id=help>Help</button>
		<button id=save onclick="commit(note.value + ' ' + urgent.checked)">Save</button>`})
	d := newDesk(t)
	for missed, saved := range map[string]bool{"#urgent": false, "#help": true} {
		d.reopenRun()
		d.call("navigate", "url", site.URL)
		d.call("type", "target", "#note", "text", "Feed the cat")
		d.call("click", "target", missed)
		d.call("click", "target", "#save")
		if _, err := d.session.SaveMissing(t.Context(), 2); (err == nil) != saved {
			t.Errorf("without the click on %s, saving gave %v", missed, err)
		}
	}
}
