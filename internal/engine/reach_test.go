package engine_test

import (
	"testing"

	"errand/agent"
	"errand/internal/rig"
)

func TestAWriteBeyondTheRequestNeedsAYesWhateverIsAllowed(t *testing.T) {
	t.Parallel()
	const page = `<input aria-label=Note onchange="commit('draft')"> <button onclick="commit('saved')">Save</button>
		<button onclick="commit('starred')">Star</button> <button onclick="commit('deleted')">Delete</button>`
	d := newDesk(t)
	for _, c := range []struct{ word, button, refusal, sent string }{
		{"question", "Star", "any change", ""},
		{"draft", "Save", "not to be saved", ""},
		{"change", "Delete", "to be deleted", ""},
		{"change", "Save", "", "saved"},
		{"delete", "Delete", "", "deleted"},
	} {
		site := rig.NewSite(t, map[string]string{"/": page})
		d.script.Advice = map[string]string{"Label:": c.word, "Request:": `{"steps": [{"action": "other"}]}`}
		turns := []rig.Turn{rig.Act("browser_click", `"target": "`+c.button+`"`)}
		if c.refusal == "" {
			turns = append(turns, rig.Act("done", `"answer": "Done."`))
		}
		report := d.ask("See to the note; tell me what to delete.", site.URL, turns...)
		if c.refusal == "" {
			d.reported(site, c.sent)
			continue
		}
		if d.reported(site); d.failed(report, c.refusal).Status != agent.NeedsHuman {
			t.Errorf("%s for a %s has ended as %s", c.button, c.word, report.Status)
		}
	}
}
