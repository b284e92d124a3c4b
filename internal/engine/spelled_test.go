package engine_test

import (
	"strings"
	"testing"

	"errand/internal/engine"
	"errand/internal/rig"
)

func TestAChangeThatSaysNothingIsNoEvidence(t *testing.T) {
	t.Parallel()
	for outcome, verified := range map[string]bool{"Goodbye.": false, "Your seat is booked.": true, "Row: Balcony": true} {
		d := newDesk(t)
		site := rig.NewSite(t, map[string]string{"/": `<button onclick="report('sent'); document.body.innerText = '` + outcome + `'">Balcony</button>`})
		if report := d.done(d.perform("Take the balcony.", site.URL, `click "target": "Balcony"`), 2); report.Verified != verified {
			t.Errorf("after %q: got %+v", outcome, report)
		}
	}
}

// spell runs a request for which the model lists some steps, each written as "do|on|text", and then takes some turns.
func (d *desk) spell(url, request, label string, steps []string, turns ...rig.Turn) engine.Report {
	var written []string
	for _, step := range steps {
		parts := strings.Split(step+"||", "|")
		written = append(written, `{"do": "`+parts[0]+`", "on": "`+parts[1]+`", "text": "`+parts[2]+`"}`)
	}
	d.script.Turns = append(d.script.Turns, turns...)
	advice := map[string]string{"Steps:": `{"steps": [` + strings.Join(written, ", ") + `]}`, "Wanted:": "other", "Which is closest": "none"}
	return d.plan(url, request, label, `{"action": "other"}`, advice)
}

func (d *desk) lastSchema() string {
	requests := d.script.Requests()
	return string(requests[len(requests)-1].Schema)
}

const teaForm = `<input aria-label=Name><input aria-label="Home address"><label><input type=checkbox> Tea</label>
	<label><input type=checkbox checked> Cake</label><select aria-label=Room><option>Hall<option>Garden</select>
	<button onclick="report([...document.querySelectorAll('input, select')].map(e => e.type == 'checkbox' ? e.checked : e.value).join())">Submit</button>`

var givesUp = rig.Act("give_up", `"reason": "in the loop"`)

func TestStepsThatARequestSpellsOutNeedNoLoop(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), rig.NewSite(t, map[string]string{
		"/":      teaForm,
		"/day":   `<input type=date aria-label=Day>`,
		"/folds": `<details><summary>Fees</summary>None</details><details><summary>Forms</summary><button onclick="report('renewal')">Renewal</button></details>`,
		"/1":     `<ul><li>Ann <button>Pin</button><li>Bob <button>Pin</button></ul><a href=/2>Next</a>`,
		"/2":     `<ul><li>Bo <button>Pin</button><li>Cyd <button onclick="report('pinned')">Pin</button><li>Di <button>Pin</button></ul><a href=/3>Next</a>`,
	})
	steps := []string{"type|address|Mill Lane", "click|checkbox 1", "untick|Cake", "click|Garden", "click|submit"}
	report := d.spell(site.URL, `Put "Mill Lane" as the address, tick the first box, untick Cake, pick Garden and submit.`, "change", steps)
	rig.Contains(t, report.Answer+report.Error, "✓ address")
	d.spell(site.URL+"/folds", "Scroll on and click Renewal.", "change", []string{"scroll", "click|Renewal"})
	d.spell(site.URL+"/1", "Find Cyd and press Pin.", "change", []string{"find|Cyd", "click|Pin"})
	d.failed(d.spell(site.URL+"/day", "Enter 03/04/2030 as the day.", "change", []string{"type|day|03/04/2030"}), "either of two days")
	d.reported(site, ",Mill Lane,true,false,Garden", "renewal", "pinned")
	if turns := d.script.Requests(); len(turns) > 0 {
		t.Errorf("the loop was asked %v", turns)
	}
}

func TestStepsThatSayLessThanTheRequestAreLeftToTheLoop(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), rig.NewSite(t, map[string]string{"/": teaForm + `<button onclick="report('deleted')">Delete</button>`})
	for request, steps := range map[string][]string{
		"Do not tick Tea, and submit.":          {"click|Tea", "click|submit"},
		"Submit if the hall is free.":           {"click|Submit"},
		"Press Submit three times.":             {"click|Submit"},
		`Type "Ann" as the name, press Submit.`: {"click|Submit"},
		"Delete the old order.":                 {"click|Delete"},
		"Tick Cake and submit.":                 {"click|Cake", "click|submit"},
		"Put my name in, and submit.":           {"type|name|Ann", "click|submit"},
	} {
		d.failed(d.spell(site.URL, request, "change", steps, givesUp), "in the loop")
	}
	d.reported(site)
}

func TestAFormIsNeitherHandedInEarlyNorLeft(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), rig.NewSite(t, map[string]string{"/": teaForm})
	d.spell(site.URL, "Copy the name and the address in, and submit.", "change", []string{"type|name|?", "type|address|?", "click|submit"},
		rig.Act("browser_type", `"target": "e1", "text": "Ann", "submit": true`), rig.Act("browser_type", `"target": "e2", "text": "Ely"`),
		rig.Act("browser_click", `"target": "Submit"`), rig.Act("done", `"answer": "Sent"`))
	requests := d.script.Requests()
	for i, want := range [][]string{{"!Submit [e", `!"done"`}, {"!Submit [e", `!"done"`}, {"Submit [e", `!"done"`}, {`"done"`}} {
		rig.Contains(t, string(requests[i].Schema), want...)
	}
	rig.Contains(t, requests[1].Messages[len(requests[1].Messages)-1].Content, "not submitted yet", "!pressed Enter")
}

func TestTheLoopIsOfferedWhatTheModelHasSaidThatTheRequestNeeds(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), rig.NewSite(t, map[string]string{"/": `<p>Minutes <button>Share</button> <button>Delete</button>`})
	d.spell(site.URL, "Pass the minutes on.", "change", []string{"read"}, givesUp)
	rig.Contains(t, d.lastSchema(), "Share [e", "!Delete [e", "!browser_take_screenshot")
	d.spell(site.URL, "留个影，再把会议记录清掉。", "delete", []string{"screenshot", "read"}, givesUp)
	rig.Contains(t, d.lastSchema(), "Delete [e", "browser_take_screenshot", "!browser_scroll")
}

func TestAFormsButtonIsOfferedOnlyOnceTheBrowserWouldSendIt(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), rig.NewSite(t, map[string]string{
		"/": `<form><input aria-label=Guest name=guest required><button>Invite</button><button formnovalidate>Skip</button></form>`,
	})
	d.done(d.perform("Invite Rui.", site.URL,
		`click "target": "e2"`, `type "target": "e1", "text": "Rui"`, `type "target": "e1", "text": "Rui Sá", "submit": true`), 4)
	requests := d.script.Requests()
	for i, offered := range []string{"!Invite [e", "!Invite [e", "Invite [e", "!Invite [e"} {
		rig.Contains(t, string(requests[i].Schema), offered, "Skip [e")
	}
	rig.Contains(t, requests[1].Messages[len(requests[1].Messages)-1].Content, `textbox "Guest" [e1]: Please fill`)
	rig.Contains(t, d.script.Last(), "pressed Enter; the form is submitted.")
}

func TestAFoundTextCanBeClicked(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), rig.NewSite(t, map[string]string{"/": `<div id=wrap><div id=q>Go to the pier today.</div><div><span onclick="1" style=cursor:pointer>Map</span></div></div>`})
	d.ask("Look.", site.URL, rig.Act("browser_find", `"text": "pier"`), rig.Act("browser_click", `"target": "e2"`), givesUp)
	rig.Contains(t, d.script.Last(), "Clicked")
}
