package engine_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"errand/agent"
	"errand/internal/engine"
	"errand/internal/guard/secret"
	"errand/internal/rig"
	"errand/internal/workflow"
	"errand/tool"
)

// desk is an engine with one session. Its model is down until it is given turns.
type desk struct {
	testing.TB
	*engine.Engine
	session *engine.Session
	script  *rig.Script
	home    string
	notes   strings.Builder
}

func newDesk(t testing.TB, adjust ...func(*engine.Options)) *desk {
	d := &desk{TB: t, script: &rig.Script{}, home: t.TempDir()}
	options := engine.Options{
		Home: d.home, Isolated: true, Browser: rig.BrowserOptions(t), Allow: []tool.Effect{tool.Send, tool.Delete},
		Model: engine.ModelOptions{Backend: d.script}, Secrets: []secret.Secret{{Name: "PASSWORD", Value: "open-sesame"}},
	}
	options.Browser.ActionTimeout = time.Second
	for _, change := range adjust {
		change(&options)
	}
	var err error
	if d.Engine, err = engine.Open(t.Context(), options); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = d.Close() })
	d.reopen()
	return d
}

// reopen begins another session, with no cookies and no page.
func (d *desk) reopen() {
	if d.session != nil {
		d.session.Close(d.Context())
	}
	d.notes.Reset()
	d.session = d.NewSession(engine.SessionOptions{Door: "test", OnEvent: func(event agent.Event) {
		if event.Note != "" {
			d.notes.WriteString(event.Note + "\n")
		}
	}})
}

// call takes the arguments as names and values in turn.
func (d *desk) call(name string, pairs ...any) string {
	d.Helper()
	args := map[string]any{}
	for i := 0; i < len(pairs); i += 2 {
		args[pairs[i].(string)] = pairs[i+1]
	}
	result, err := d.session.Registry.Run(d.Context(), tool.Call{Name: "browser_" + name, Args: json.RawMessage(workflow.Inline(args))})
	if err != nil {
		d.Fatalf("%s %v: %v", name, args, err)
	}
	return result.Text
}

// ref is the first after a match of the pattern in the whole view.
func (d *desk) ref(pattern string) string {
	d.Helper()
	view := d.call("snapshot", "budget", 0)
	match := regexp.MustCompile(`(?s)` + pattern + `.*?\[(e\d+)\]`).FindStringSubmatch(view)
	if match == nil {
		d.Fatalf("no %s in:\n%s", pattern, view)
	}
	return match[1]
}

// save returns the text of the workflow, and begins another session.
func (d *desk) save(name string, params map[string]any) string {
	d.Helper()
	if _, err := d.session.SaveCalls(d.Context(), engine.Saving{Name: name, Params: params, Unrehearsed: true}); err != nil {
		d.Fatal(err)
	}
	d.reopen()
	return d.source(name)
}

func (d *desk) source(ref string) string {
	d.Helper()
	entry, err := d.Library.Find(d.Context(), ref)
	if err != nil {
		d.Fatal(err)
	}
	return string(entry.Source)
}

// write makes a workflow for a site, which SITE stands for.
func (d *desk) write(name, site, rest string) {
	d.Helper()
	text := strings.ReplaceAll("format: 1\nname: "+name+"\nsites: ['SITE']\n"+strings.TrimPrefix(rest, "\n"), "SITE", site)
	_ = os.MkdirAll(filepath.Join(d.home, "workflows"), 0o700)
	if err := os.WriteFile(filepath.Join(d.home, "workflows", name+".yaml"), []byte(text), 0o600); err != nil {
		d.Fatal(err)
	}
}

func (d *desk) replay(name string, rows ...map[string]any) engine.Report {
	d.Helper()
	plan, err := d.session.Plan(d.Context(), name)
	if err != nil {
		d.Fatal(err)
	} else if rows == nil {
		rows = []map[string]any{{}}
	}
	return d.session.RunWorkflow(d.Context(), plan, rows)
}

// taughtValues are those of a workflow's lesson.
func (d *desk) taughtValues(name string) map[string]any {
	d.Helper()
	entry, err := d.Library.Find(d.Context(), name)
	if err != nil {
		d.Fatal(err)
	}
	values := map[string]any{}
	for name, param := range entry.Params {
		values[name] = param.Example
	}
	return values
}

func (d *desk) done(report engine.Report, modelCalls int) engine.Report {
	d.Helper()
	if report.Status != agent.Done || report.ModelCalls != modelCalls {
		d.Fatalf("got %+v, want done with %d model calls\n%s", report, modelCalls, &d.notes)
	}
	return report
}

func (d *desk) failed(report engine.Report, parts ...string) engine.Report {
	d.Helper()
	if report.Status == agent.Done || report.Verified {
		d.Fatalf("got %+v, want a failure\n%s", report, &d.notes)
	}
	rig.Contains(d, report.Error, parts...)
	return report
}

func (d *desk) reported(site *rig.Site, wanted ...string) {
	d.Helper()
	if got := site.Reports(); strings.Join(got, "\n") != strings.Join(wanted, "\n") {
		d.Fatalf("the site got %q, want %q", got, wanted)
	}
}
