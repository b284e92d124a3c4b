package engine_test

import (
	"context"
	"database/sql"
	"fmt"
	"net/http"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"errand/internal/engine"
	"errand/internal/rig"
	"errand/internal/run"
	"errand/model"
	"errand/tool"
)

func TestAPageThatWasCutShortIsNotTakenForWhole(t *testing.T) {
	t.Parallel()
	const price = `<dl><dt>Price<dd>12`
	d, site := newDesk(t), rig.NewSite(t, map[string]string{
		"/stopped": price + `<script>stop()</script>00`,
		"/list":    `<table><tr><th>Name<th>Price<tr><td>Lamp<td>30<tr><td>Mat<td>15<tr><td>Cup<td>4</table><a rel=next href="/list/2">Next</a>`,
	})
	for path, part := range map[string]string{"/cut": price, "/list/2": `<table><tr><th>Name<th>Price<tr><td>Pen<td>2<tr><td>Pot<td>9<tr><td>Desk<td>12`} {
		site.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, "<!doctype html>", part)
			_ = http.NewResponseController(w).Flush()
			rig.Slowly(hangUp)(w, r) // the browser may drop what comes together with the break
		})
	}
	d.write("price", site.URL, `
params: {path: {}}
outputs: {price: "{{item.price}}"}
steps:
  - {tool: browser_navigate, args: {url: "SITE/{{path}}"}}
  - {extract: {price: Price}, save: item}`)
	d.failed(d.replay("price", map[string]any{"path": "cut"}), "/cut was cut short")
	d.done(d.replay("price", map[string]any{"path": "stopped"}), 0)
	rig.Contains(t, d.call("navigate", "url", site.URL+"/cut"), "/cut was cut short", "Price")
	rig.Contains(t, d.call("navigate", "url", site.URL+"/list"), "!cut short")
	_, err := d.session.Registry.Run(t.Context(), tool.Call{Name: "browser_extract", Args: []byte("{}")})
	rig.Contains(t, fmt.Sprint(err), "/list/2 was cut short", "Collected 3 rows")
}

func TestARunWhoseEndIsNotWrittenCanBeResumed(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), rig.NewSite(t, map[string]string{"/": button("Send", "")})
	db, err := sql.Open("sqlite", filepath.Join(d.home, "errand.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	change := func(statement string) {
		if _, err := db.Exec(statement); err != nil {
			t.Fatal(err)
		}
	}
	d.write("send", site.URL, "effects: [send]"+opens+"  - {tool: browser_click, target: {name: Send}, effect: send}")
	for _, last := range []string{"UPDATE OF status ON runs", "DELETE ON checkpoints"} {
		change(`CREATE TRIGGER no_room BEFORE ` + last + ` BEGIN SELECT RAISE(ABORT, 'no room'); END`)
		report := d.failed(d.replay("send"), "no room", "do not run it again")
		change(`DROP TRIGGER no_room; DELETE FROM processes`) // as if errand had ended
		if err := d.Store().Sweep(t.Context()); err != nil {
			t.Fatal(err)
		} else if run, _, _ := d.Store().Show(t.Context(), report.Run); run.Status != "failed" {
			t.Errorf("the journal has %+v", run)
		}
		d.done(d.session.Resume(t.Context(), report.Run, run.Unsaid), 0)
	}
	d.reported(site, "Send", "Send")
}

// stuck is a server whose first load never ends, and holds up the others until it is given up.
type stuck struct {
	*rig.Script
	first sync.Once
}

func (s *stuck) Load(ctx context.Context) (model.Info, error) {
	s.first.Do(func() { <-ctx.Done() })
	info, _ := s.Script.Load(ctx)
	return info, ctx.Err()
}

func TestALoadThatNeverEndsIsGivenUp(t *testing.T) {
	t.Parallel()
	site := rig.NewSite(t, map[string]string{"/": "<h1>Opening hours</h1>"})
	task := engine.Task{Request: "Look around", URL: site.URL}
	d := newDesk(t, func(o *engine.Options) {
		o.Model.Backend, o.Model.Silence = &stuck{Script: &rig.Script{Turns: []rig.Turn{rig.Act("done", `"answer": "Seen."`)}}}, 2*time.Second
	})
	if report := d.session.Run(t.Context(), task); report.Answer != "Seen." {
		t.Errorf("%+v", report)
	}
	d = newDesk(t, func(o *engine.Options) { o.Model.Backend, o.Agent.Timeout = neverLoaded{}, time.Second })
	d.failed(d.session.Run(t.Context(), task), "the time of 1s is up")
}

type neverLoaded struct{ model.Backend }

func (neverLoaded) Load(ctx context.Context) (model.Info, error) {
	<-ctx.Done()
	return model.Info{}, ctx.Err()
}
