package engine_test

import (
	"testing"

	"errand/internal/engine"
	"errand/internal/rig"
)

func TestAVisionModelsWordVerifiesNothing(t *testing.T) {
	t.Parallel()
	eyes := &rig.Script{Turns: []rig.Turn{rig.Say("The total is 4827."), rig.Say("The total is 4827.")}}
	d := newDesk(t, func(o *engine.Options) { o.Vision = engine.ModelOptions{Backend: eyes} })
	site := rig.NewSite(t, map[string]string{"/": `<h1>Invoice</h1><canvas></canvas>`})
	d.write("total", site.URL, opens+`
  - {tool: browser_look, args: {question: "What is the total?"}, save: seen}
outputs: {answer: "{{seen}}"}`)
	replayed := d.done(d.replay("total"), 1)

	d.script.Turns = []rig.Turn{rig.Act("browser_look", `"question": "What is the total?"`), rig.Act("done", `"answer": "It is 4827."`)}
	asked := d.session.Run(t.Context(), engine.Task{Request: "What is the total in the picture?", URL: site.URL})
	for _, report := range []engine.Report{replayed, asked} {
		if rig.Contains(t, report.Answer, "4827"); report.Verified || len(eyes.Requests()) != 2 {
			t.Errorf("%+v", report)
		}
	}
}
