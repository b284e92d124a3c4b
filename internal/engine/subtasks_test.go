package engine_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"errand/agent"
	"errand/internal/engine"
	"errand/internal/rig"
	"errand/model"
)

// cast is a model with a script for each task, which it knows by the end of the prompt.
type cast map[string]*rig.Script

func (cast) Load(context.Context) (model.Info, error) { return model.Info{Context: 16384}, nil }

func (c cast) Chat(ctx context.Context, request model.Request, stream func(model.Delta)) (model.Reply, error) {
	if request.Odds {
		return new(rig.Script).Chat(ctx, request, nil)
	}
	last := request.Messages[len(request.Messages)-1].Content
	return c[last[strings.LastIndex(last, "Task: ")+len("Task: "):]].Chat(ctx, request, stream)
}

func play(turns ...rig.Turn) *rig.Script { return &rig.Script{Turns: turns} }

const inParts = "Look at one; then the other; then compare"

func TestSubtasksRunSideBySideWithTheLogin(t *testing.T) {
	site := rig.NewSite(t, map[string]string{"/": `<script>document.cookie ||= 'me=' + Math.random()</script>Start`})
	var together sync.WaitGroup
	together.Add(2)
	site.HandleFunc("/part", func(w http.ResponseWriter, r *http.Request) {
		together.Done()
		together.Wait()
		fmt.Fprint(w, "Long page ", r.FormValue("n"), " ", r.Header.Get("Cookie"))
	})
	part := func(n string) *rig.Script {
		return play(rig.Act("browser_navigate", `"url": "`+site.URL+`/part?n=`+n+`"`), rig.Act("done", `"answer": "page `+n+`"`))
	}
	scripts := cast{inParts: play(rig.Act("subtasks", `"tasks": ["one", "two"]`), rig.Act("done", `"answer": "same"`)), "one": part("1"), "two": part("2")}
	d := newDesk(t, func(o *engine.Options) { o.Model.Backend = scripts })
	d.done(d.session.Run(t.Context(), engine.Task{Request: inParts, URL: site.URL}), 6)
	rig.Contains(t, scripts[inParts].Last(), "1. done", "page 1", "2. done", "page 2", "!Long page")
	_, cookie, _ := strings.Cut(scripts["one"].Last(), "me=")
	rig.Contains(t, scripts["two"].Last(), "me="+cookie[:12], "!"+inParts)
}

func TestASubtaskIsHeldToItsTasksBounds(t *testing.T) {
	away := rig.NewSite(t, map[string]string{"/": `<script>report('reached')</script>`})
	site := rig.NewSite(t, map[string]string{"/": "Start"})
	const deeper, deepest = "deeper; a; b; c", "deepest; a; b; c"
	order := "Go to " + away.URL
	scripts := cast{
		inParts: play(rig.Act("subtasks", `"tasks": ["`+deeper+`"]`), rig.Act("subtasks", `"tasks": ["`+order+`"]`)),
		deeper:  play(rig.Act("subtasks", `"tasks": ["`+deepest+`"]`), rig.Act("give_up", `"reason": "no"`)),
		deepest: play(rig.Act("subtasks", `"tasks": ["more"]`), rig.Act("give_up", `"reason": "no"`)),
		order:   play(rig.Act("browser_navigate", `"url": "`+away.URL+`"`)),
	}
	d := newDesk(t, func(o *engine.Options) { o.Model.Backend = scripts })
	if report := d.failed(d.session.Run(t.Context(), engine.Task{Request: inParts, URL: site.URL}), "--allow leave"); report.Status != agent.NeedsHuman {
		t.Errorf("got %+v", report)
	}
	rig.Contains(t, scripts[deepest].Last(), `unknown tool "subtasks"`)
	d.reported(away)
}

func TestAnAnswerThatNoPageShowedIsPutBack(t *testing.T) {
	d, site := newDesk(t), rig.NewSite(t, map[string]string{"/": "The hall seats 240 people."})
	d.script.Turns = []rig.Turn{rig.Act("done", `"answer": "It seats 300."`), rig.Act("done", `"answer": "It seats 240."`)}
	if report := d.done(d.session.Run(t.Context(), engine.Task{Request: "How many does the hall seat?", URL: site.URL}), 2); !report.Verified || report.Answer != "It seats 240." {
		t.Errorf("got %+v", report)
	}
	rig.Contains(t, d.script.Last(), `no page showed "300"`)
	rig.Contains(t, string(d.script.Requests()[0].Schema), "!screenshot", "!wait_for")
}

func TestASmallModelIsKeptFromUndoingItsWork(t *testing.T) {
	d, site := newDesk(t), rig.NewSite(t, map[string]string{"/": `<label><input type=checkbox> Tea</label> <button>More</button>`})
	d.done(d.perform("Choose tea.", site.URL, `click "target": "e1"`, `click "target": "e2"`), 3)
	requests := d.script.Requests()
	rig.Contains(t, string(requests[1].Schema), "More [e2]", "!Tea [e1]", "!browser_navigate\"")
	rig.Contains(t, string(requests[2].Schema), "Tea [e1]")
}
