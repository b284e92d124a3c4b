package engine_test

import (
	"testing"

	"errand/internal/rig"
)

func TestAChangeThatSaysNothingIsNoEvidence(t *testing.T) {
	t.Parallel()
	for outcome, verified := range map[string]bool{"Goodbye.": false, "Your seat is booked.": true, "Row: Balcony": true} {
		d := newDesk(t)
		site := rig.NewSite(t, map[string]string{"/": `<button onclick="document.body.innerText = '` + outcome + `'">Balcony</button>`})
		if report := d.done(d.perform("Take the balcony.", site.URL, `click "target": "Balcony"`), 2); report.Verified != verified {
			t.Errorf("after %q: got %+v", outcome, report)
		}
	}
}

func TestWhatATaskNamesIsOpenedAndLeafedTo(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), rig.NewSite(t, map[string]string{
		"/":  `<details><summary>Fees</summary>None</details><details><summary>Forms</summary><a href=/x>Renewal</a></details>`,
		"/1": `<h1>Ann</h1><a href=/2>Next</a>`, "/2": `<h1>Bob</h1><a href=/3>Next</a>`, "/3": `<h1>Cyd</h1><a href=/4>Next</a>`,
	})
	for path, c := range map[string][2]string{"/": {"Click Renewal.", `"Renewal" [e`}, "/1": {"Find Cyd.", "# Cyd"}} {
		d.failed(d.ask(c[0], site.URL+path, rig.Act("give_up", `"reason": "seen"`)), "seen")
		rig.Contains(t, d.script.Last(), c[1])
	}
}

func TestAFormIsNeitherHandedInEarlyNorLeft(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), rig.NewSite(t, map[string]string{
		"/": `<input aria-label=Name><label><input type=checkbox> Tea</label><label><input type=checkbox> Cake</label><button onclick="report('in')">Submit</button>`,
	})
	d.done(d.perform(`Enter "Ann", tick Cake and submit.`, site.URL, `type "target": "e1", "text": "Ann", "submit": true`, `click "target": "e3"`, `click "target": "e4"`), 4)
	for i, want := range [][]string{{"!Submit [e4]", `!"done"`}, {"!Submit [e4]", `!"done"`}, {"Submit [e4]", `!"done"`}, {`"done"`}} {
		rig.Contains(t, string(d.script.Requests()[i].Schema), want...)
	}
	rig.Contains(t, d.script.Requests()[1].Messages[len(d.script.Requests()[1].Messages)-1].Content, `Still to do: tick checkbox "Cake"`, "!pressed Enter")
	d.failed(d.ask("Submit it, and do not tick Cake.", site.URL, rig.Act("give_up", `"reason": "seen"`)), "seen")
	rig.Contains(t, string(d.script.Requests()[4].Schema), "Submit [e")
}

func TestDeletingIsOfferedOnlyToATaskThatSpeaksOfIt(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), rig.NewSite(t, map[string]string{"/": `<p>Minutes <button>Share</button> <button>Delete</button>`})
	for _, c := range [][2]string{{"Pass the minutes on.", "!Delete [e"}, {"Remove the minutes.", "Delete [e"}, {"Get rid of the minutes.", "Delete [e"}, {"删掉会议记录。", "Delete [e"}} {
		d.failed(d.ask(c[0], site.URL, rig.Act("give_up", `"reason": "seen"`)), "seen")
		requests := d.script.Requests()
		rig.Contains(t, string(requests[len(requests)-1].Schema), "Share [e", c[1])
	}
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
