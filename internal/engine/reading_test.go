package engine_test

import (
	"context"
	"strings"
	"testing"

	"errand/internal/engine"
	"errand/internal/rig"
	"errand/model"
)

func TestWhatIsOnThePageIsReadWithoutTheLoop(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), rig.NewSite(t, map[string]string{
		"/": "<p>The harbour closes in winter.<table><tr><th>Boat<th>Fee" + strings.Repeat("<tr><td>Tern<td>4", 7) + "</table>",
	})
	cutOff := func(context.Context, model.Request) (model.Reply, error) {
		return model.Reply{Message: model.Message{Content: "It closes"}, Cut: true}, nil
	}
	looped := rig.Act("give_up", `"reason": "in the loop"`)
	d.script.Turns = []rig.Turn{cutOff, rig.Say("Le port."), looped, looped, looped}
	const other, list = `{"action": "other"}`, `{"action": "list", "item": "boat"}`
	run := func(request, label, steps, wanted string) engine.Report {
		return d.plan(site.URL, request, label, steps, map[string]string{"Wanted:": wanted})
	}

	// The model is asked for the label, the plan and what is wanted, each once.
	rig.Contains(t, d.done(run("What is the gist?", "question", other, "summary"), 4).Answer, "It closes … (cut off)")
	rig.Contains(t, d.done(run("Tabulate the boats.", "question", list, "table"), 3).Answer, "| Tern | 4 |")
	d.script.Advice = map[string]string{"Label:": "change", "Wanted:": "text"}
	selected := d.session.Run(t.Context(), engine.Task{Request: "Into French, please.", URL: site.URL, Selection: "The harbour"})
	rig.Contains(t, d.done(selected, 3).Answer+d.script.Last(), "Le port.", "The harbour")

	// The model's word is not enough where the request wants more.
	d.failed(run("Tabulate the boats under 3.", "question", other, "table"), "in the loop")
	d.failed(run("Sum it up and save it.", "question", other, "summary"), "in the loop")
	d.failed(run("Moor the boat.", "change", other, "summary"), "in the loop")
}
