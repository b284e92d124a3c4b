package undo_test

import (
	"encoding/json"
	"testing"
	"time"

	"errand/agent"
	"errand/internal/engine"
	"errand/internal/rig"
	"errand/internal/workflow"
	"errand/tool"
)

// desk is an engine whose sessions share one browser.
type desk struct {
	*testing.T
	engine  *engine.Engine
	session *engine.Session
}

func newDesk(t *testing.T) *desk {
	t.Parallel()
	options := engine.Options{
		Home: t.TempDir(), Isolated: true, Browser: rig.BrowserOptions(t), Model: engine.ModelOptions{Backend: &rig.Script{}},
	}
	options.Browser.ActionTimeout = 2 * time.Second
	e, err := engine.Open(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = e.Close() })
	return &desk{T: t, engine: e}
}

// story runs a subtest in the same browser.
func (d *desk) story(name string, tell func(d *desk)) {
	d.Run(name, func(t *testing.T) { tell(&desk{T: t, engine: d.engine}) })
}

var everything = engine.Bounds{Allow: []tool.Effect{tool.Send, tool.Delete}}

// try makes a call of the run that is being recorded. It takes the arguments as names and values in turn.
func (d *desk) try(name string, pairs ...any) (string, error) {
	if d.session == nil {
		d.session = d.engine.NewSession(engine.SessionOptions{Door: "test", Bounds: everything})
	}
	args := map[string]any{}
	for i := 0; i < len(pairs); i += 2 {
		args[pairs[i].(string)] = pairs[i+1]
	}
	call := tool.Call{Name: "browser_" + name, Args: json.RawMessage(workflow.Inline(args))}
	result, err := d.session.Registry.Run(d.Context(), call)
	return result.Text, err
}

func (d *desk) call(name string, pairs ...any) string {
	d.Helper()
	text, err := d.try(name, pairs...)
	if err != nil {
		d.Fatalf("%s %v: %v", name, pairs, err)
	}
	return text
}

func (d *desk) open(address string) { d.Helper(); d.call("navigate", "url", address) }

func (d *desk) click(target string) { d.Helper(); d.call("click", "target", target) }

func (d *desk) set(target, value string) { d.Helper(); d.call("set", "target", target, "value", value) }

// end ends the run that is being recorded, and returns its number.
func (d *desk) end() int64 {
	d.Helper()
	d.session.Close(d.Context())
	d.session = nil
	runs, err := d.engine.Store().Runs(d.Context(), 1)
	if err != nil {
		d.Fatal(err)
	}
	return runs[0].ID
}

func (d *desk) plan(run int64) string {
	d.Helper()
	plan, err := d.engine.PlanUndo(d.Context(), run)
	if err != nil {
		d.Fatal(err)
	}
	return plan.String()
}

// undoWithin undoes a run, and checks how that ends and what it says.
func (d *desk) undoWithin(bounds engine.Bounds, run int64, status agent.Status, says ...string) {
	d.Helper()
	plan, err := d.engine.PlanUndo(d.Context(), run)
	if err != nil {
		d.Fatal(err)
	}
	session := d.engine.NewSession(engine.SessionOptions{Door: engine.UndoDoor, Bounds: bounds})
	defer session.Close(d.Context())
	report := session.Undo(d.Context(), run, plan)
	if report.Status != status || report.Verified != (status == agent.Done) || report.ModelCalls > 0 {
		d.Errorf("got %+v, want %s, of the plan:\n%s", report, status, plan)
	}
	rig.Contains(d, report.Answer+"\n"+report.Error, says...)
}

func (d *desk) undo(run int64, status agent.Status, says ...string) {
	d.Helper()
	d.undoWithin(everything, run, status, says...)
}

// same fails unless a site's state is as wanted.
func (d *desk) same(got, want string) {
	d.Helper()
	if got != want {
		d.Errorf("the site has:\n%s\nwant:\n%s", got, want)
	}
}
