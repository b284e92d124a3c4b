package engine_test

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"errand/agent"
	"errand/internal/engine"
	"errand/internal/rig"
	"errand/internal/run"
)

// changing is a site with one page, which the test can replace.
func changing(t *testing.T, first string) (site *rig.Site, change func(string)) {
	var page atomic.Value
	page.Store(first)
	site = rig.NewSite(t, nil)
	site.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<!doctype html><meta charset=utf-8><script src=/report.js></script>", page.Load())
	})
	return site, func(next string) { page.Store(next) }
}

func button(label, attributes string) string {
	return fmt.Sprintf(`<button %s onclick="report('%s'); this.after('Done.')">%[2]s</button>`, attributes, label)
}

const opens = `
steps:
  - {tool: browser_navigate, args: {url: SITE}}
`

func TestControlFlowAndTemplates(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), rig.NewSite(t, map[string]string{
		"/":       `<table><tr><th>Item<th>Price<tr><td>tea<td>4<tr><td>a&amp;b #1<td>9<tr><td>{{secret.PASSWORD}}<td>12</table><p>Total: 25</p>`,
		"/lookup": `<script>report(new URLSearchParams(location.search).get('q'))</script><input aria-label=Note onchange="report(value)"><p>found`,
	})
	d.write("look-up", site.URL, `
params: {word: {}}
steps:
  - {tool: browser_navigate, args: {url: "SITE/lookup?q={{word}}"}, expect: {text: found}}
  - {tool: browser_type, target: {role: textbox, name: Note}, args: {text: "{{word}}", submit: true}}
outputs: {echo: "{{word}}"}`)
	d.write("all", site.URL, `
params: {least: {type: number, default: 5}}`+opens+`
  - {tool: browser_extract, save: prices}
  - {extract: {total: Total}, save: facts}
  - {tool: browser_click, target: {role: button, name: Close}, optional: true}
  - assert: {text: Closed}
    on_error: [{assert: {text: Total}}]
  - each: "{{prices}}"
    steps:
      - if: {expr: float(item.Price) > least}
        workflow: look-up
        args: {word: "{{item.Item}}"}
        save: last
outputs: {answer: "{{facts.total}} {{last.echo}}"}`)
	report := d.done(d.replay("all"), 0)
	d.reported(site, "a&b #1", "a&b #1", "{{secret.PASSWORD}}", "{{secret.PASSWORD}}")
	if report.Answer != "25 {{secret.PASSWORD}}" || !report.Verified {
		t.Errorf("%+v", report)
	}
}

func TestJudgementIsAskedForEachTime(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), rig.NewSite(t, map[string]string{"/": `<p>The parcel is late.</p>` + button("Chase", "")})
	d.write("chase", site.URL, opens+`
  - {classify: "Is the parcel late?", save: late}
  - {if: {expr: late == "yes"}, tool: browser_click, target: {name: Chase}, expect: {changed: true}}`)
	d.script.Turns = []rig.Turn{rig.Say(`{"answer": "no"}`), rig.Say(`{"answer": "yes"}`)}
	d.done(d.replay("chase"), 1)
	d.reported(site)
	d.done(d.replay("chase"), 1)
	d.failed(d.replay("chase"), "chase.yaml:7", "needs a model")
	d.reported(site, "Chase")
}

func TestARepairIsARevisionOnceItHasWorked(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	site, change := changing(t, `<button id=export>Download</button>`)
	d.write("export", site.URL, opens+`
  # The accountant wants this.
  - tool: browser_click
    target: {role: button, name: Export, attributes: {id: export}}
    expect: {text: Done}`)
	written := d.source("export")
	d.failed(d.replay("export"), `export.yaml:8: expected the page to show "Done"`)
	if d.source("export") != written {
		t.Fatal("a repair that did not work was kept")
	}
	plan, _ := d.session.Plan(t.Context(), "export")
	if err := d.Library.Approve(t.Context(), plan, true); err != nil {
		t.Fatal(err)
	}
	change(button("Download", "id=export"))
	d.done(d.replay("export"), 0)
	rig.Contains(t, d.source("export"), "name: Download", "# The accountant wants this.")
	history, _ := d.Library.History(t.Context(), "export")
	if plan, _ = d.session.Plan(t.Context(), "export"); len(history) != 2 || !plan.Approved {
		t.Fatalf("approved is %v, with the history %+v", plan.Approved, history)
	}
	rig.Contains(t, history[1].Diff, "-    target: {role: button, name: Export", "+    target: {role: button, name: Download")
	if _, err := d.Library.Revert(t.Context(), "export", 0); err != nil || d.source("export") != written {
		t.Errorf("going back: %v\n%s", err, d.source("export"))
	}
}

func TestTheModelAndTheAgentComeLast(t *testing.T) {
	t.Parallel()
	site := rig.NewSite(t, map[string]string{"/": button("Analytics", "") + button("People", "")})
	step := opens + `  - {tool: browser_click, target: {role: button, name: Reports}, expect: {changed: true}`

	d := newDesk(t, func(o *engine.Options) { o.Repair = run.ByAgent })
	d.write("guess", site.URL, step+"}")
	d.script.Turns = []rig.Turn{rig.Say(`{"answer": "button 'Analytics'"}`)}
	d.done(d.replay("guess"), 1)
	d.done(d.replay("guess"), 0)

	d.write("effect", site.URL, "effects: [send]"+step+", effect: send}")
	d.failed(d.replay("effect"), `"Reports" is not on the page`)
	d.reported(site, "Analytics", "Analytics")

	d.write("rest", site.URL, step+"}")
	d.script.Turns = append(d.script.Turns, rig.Say(`{"answer": "none of them"}`), rig.Act("browser_click", `"target": "People"`), rig.Act("done", `"answer": "ok"`))
	if d.done(d.replay("rest"), 3).Verified {
		t.Error("the agent's word was taken as verified")
	}
	d.reported(site, "Analytics", "Analytics", "People")
}

func TestEffectsAreHeldToWhatIsDeclaredAndApproved(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t, func(o *engine.Options) { o.Allow = nil }), rig.NewSite(t, map[string]string{"/": button("Send", "") + `<a href=OTHER>Away</a>`})
	step := opens + "  - {tool: browser_click, target: {name: Send}}\n"
	d.write("send", site.URL, step)
	d.failed(d.replay("send"), "send is not among the workflow's effects")
	d.write("send", site.URL, "effects: [send]"+step)
	if report := d.failed(d.replay("send"), "--allow send"); report.Status != agent.NeedsHuman {
		t.Errorf("%+v", report)
	}
	plan, _ := d.session.Plan(t.Context(), "send")
	if err := d.Library.Approve(t.Context(), plan, true); err != nil {
		t.Fatal(err)
	}
	d.write("send", site.URL, "# A comment changes nothing.\neffects: [send]"+step)
	d.done(d.replay("send"), 0)
	d.write("send", site.URL, "effects: [send, delete]"+step)
	d.failed(d.replay("send"), "--allow send")
	d.write("away", site.URL, opens+"  - {tool: browser_click, target: {name: Away}}\n  - {tool: browser_click, target: {name: Send}}")
	d.failed(d.replay("away"), "not a site of the task")
	d.reported(site, "Send")
}

func TestResumingRepeatsNoEffect(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), rig.NewSite(t, map[string]string{"/": `<input aria-label=To id=to>
		<button onclick="report(to.value); if (to.value != 'Bo') this.after('Sent.')">Send</button>`})
	d.write("greet", site.URL, `
params: {to: {}}
effects: [send]`+opens+`
  - {tool: browser_type, target: {name: To}, args: {text: "{{to}}"}}
  - {tool: browser_click, target: {name: Send}, effect: send, retries: 3, expect: {text: Sent}}`)
	rows := []map[string]any{{"to": "Ann"}, {"to": "Bo"}, {"to": "Cy"}}
	first := d.failed(d.replay("greet", rows...), "row 2 of 3", "may or may not have happened", "resume")
	resume := func(id int64, verdict run.Verdict) engine.Report {
		d.reopen()
		return d.session.Resume(context.Background(), id, verdict)
	}
	d.failed(resume(first.Run, run.Unsaid), "--happened")
	d.reported(site, "Ann", "Bo")
	second := d.failed(resume(first.Run, run.DidNotHappen), "row 2 of 3")
	d.failed(resume(first.Run, run.Happened), "cannot be resumed")
	last := d.done(resume(second.Run, run.Happened), 0)
	d.failed(resume(last.Run, run.Unsaid), "cannot be resumed")
	d.reported(site, "Ann", "Bo", "Bo", "Cy")
}

func TestAButtonThatAsksNobodyIsStillNotPressedTwice(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), rig.NewSite(t, map[string]string{"/": button("Archive", "")})
	d.write("archive", site.URL, "request: Archive it"+opens+"  - {tool: browser_click, target: {name: Archive}, retries: 2, expect: {text: Gone}}")
	d.failed(d.ask("Archive it", site.URL, rig.Act("browser_click", `"target": "Archive"`)), "may or may not have happened")
	d.reported(site, "Archive")
}
