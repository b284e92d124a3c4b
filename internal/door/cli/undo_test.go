package cli_test

import (
	"fmt"
	"html"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"errand/internal/rig"
)

func TestUndoingAWorkflowsRun(t *testing.T) {
	t.Parallel()
	var city atomic.Value
	city.Store("Leeds")
	site := rig.NewSite(t, nil)
	site.HandleFunc("GET /profile", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><form method="post"><label>City <input name="city" value="%s"></label>`+
			`<button>Save</button></form>`, html.EscapeString(city.Load().(string)))
	})
	site.HandleFunc("POST /profile", func(w http.ResponseWriter, r *http.Request) {
		city.Store(r.FormValue("city"))
		http.Redirect(w, r, "/profile", http.StatusSeeOther)
	})
	p := newPerson(t)
	p.write("workflows/move.yaml", strings.ReplaceAll(`format: 1
name: move
sites: ['SITE']
effects: [send]
steps:
  - {tool: browser_navigate, args: {url: 'SITE/profile'}}
  - {tool: browser_type, target: {role: textbox, name: City}, args: {text: Bath}}
  - {tool: browser_click, target: {role: button, name: Save}, effect: send}
`, "SITE", site.URL))
	p.run(0, "workflow", "run", "move", "--allow", "send")

	const step = `Set "City" from "Bath" back to "Leeds"`
	rig.Contains(t, p.run(0, "runs", "undo", "1", "--dry-run"), step)
	p.input = "y\n" // piped input is no consent
	rig.Contains(t, p.run(3, "runs", "undo", "1"), "To take back", "Left alone")
	if city.Load() != "Bath" {
		t.Fatalf("the city is %s before the undo was allowed", city.Load())
	}
	report := p.start("runs", "undo", "1", "--allow", "send", "--json").report(0)
	if report.Run != 3 || !report.Verified || city.Load() != "Leeds" {
		t.Errorf("got %+v, and the city is %s", report, city.Load())
	}
	rig.Contains(t, p.run(0, "runs", "list"), "undo run 1")
	rig.Contains(t, p.start("runs", "undo", "1", "--allow", "send", "--json").report(1).Answer, "run 3 has done that already")
	rig.Contains(t, p.start("runs", "undo", "9", "--json").report(1).Error, "no such run")
	p.run(2, "runs", "undo")
}
