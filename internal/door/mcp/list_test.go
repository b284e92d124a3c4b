package mcp_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"errand/internal/door/mcp"
	"errand/internal/engine"
	"errand/internal/rig"
	"errand/internal/service/jobs"
)

// Codex reads the list once, and lets its model call only what was in it.
func TestAClientThatReadsTheListOnceReachesEveryTool(t *testing.T) {
	t.Parallel()
	site := rig.NewSite(t, map[string]string{"/": `<input aria-label=Count onchange="report(value); this.after('Counted')">`})
	c := connect(t, stdio(t, newEngine(t)), nil)
	known := c.tools()
	call := func(name string, arguments args) string {
		if known[name] == nil {
			t.Fatalf("%s was not in the list", name)
		}
		return c.call(name, arguments)
	}
	call("browser_navigate", args{"url": site.URL})
	rig.Contains(t, call("browser_load_tools", args{"family": "storage"}),
		"errand_call", `browser_cookies(action: "list"|"set"|"delete", `)
	rig.Contains(t, call("errand_call", args{"tool": "browser_route_list"}), "<page>", "!ERROR")
	rig.Contains(t, call("errand_call", args{"tool": "browser_cookies", "arguments": `{"action": "list"}`}), "ERROR", "--allow network")
	rig.Contains(t, call("errand_call", args{"tool": "browser_evaluate"}), "ERROR", "directly")
	rig.Contains(t, call("errand_call", args{"tool": "errand_call"}), "ERROR", "directly")

	call("browser_type", args{"target": "e1", "text": "250", "submit": true})
	rig.Contains(t, call("workflow_save", args{"name": "count", "params": args{"n": 250}}), "workflow_count(n", "errand_call")
	call("browser_navigate", args{"url": site.Other})
	rig.Contains(t, call("browser_load_tools", args{"family": "workflows"}), "workflow_count(n")
	rig.Contains(t, call("errand_call", args{"tool": "workflow_count", "arguments": args{"n": 7}}), "count is done")
	if !slices.Equal(site.Reports(), []string{"250", "7"}) {
		t.Errorf("the site got %q", site.Reports())
	}
}

// Cursor drops a tool whose name and server's name come to 60 characters. Models take 64, with the client's prefix.
func TestEveryNameFitsAndNoTwoWorkflowsShareOne(t *testing.T) {
	t.Parallel()
	home, site := t.TempDir(), rig.NewSite(t, map[string]string{"/": "Done"})
	long := strings.Repeat("quarterly-", 4) + "report-"
	refs := []string{long + "a", long + "b", long + "报告", "交房租", "电电", "收款"} // the last two have one short hash
	if err := os.Mkdir(filepath.Join(home, "workflows"), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, ref := range refs {
		source := fmt.Sprintf("format: 1\nname: %s\nsites: [%q]\nsteps: [{tool: browser_navigate, args: {url: %[2]q}}]\n", ref, site.URL)
		if err := os.WriteFile(filepath.Join(home, "workflows", ref+".yaml"), []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	e := openEngine(t, engine.Options{Home: home})
	c := connect(t, stdioWith(t, e, mcp.Options{Families: mcp.Families}), nil)
	accepted := regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)
	var ran []string
	for name, listed := range c.tools() {
		if len("errand:"+name) >= 60 || !accepted.MatchString("mcp__errand__"+name) {
			t.Errorf("some clients refuse %s", name)
		}
		if about, isSaved := strings.CutPrefix(listed.Description, "Do the saved chore "); isSaved {
			ref := strings.Fields(about)[0]
			rig.Contains(t, c.call(name, nil), ref+" is done")
			ran = append(ran, ref)
		}
	}
	if len(ran) != len(refs) {
		t.Errorf("only %q are tools", ran)
	}
	rig.Contains(t, c.call("workflow_"+refs[0], nil), refs[0]+" is done")
}

func TestEveryToolStatesAllItsHints(t *testing.T) {
	e := openEngine(t, engine.Options{Schedule: jobs.Appoint})
	tools := connect(t, stdioWith(t, e, mcp.Options{Families: mcp.Families}), nil).tools()
	for name, listed := range tools {
		encoded, _ := json.Marshal(listed.Annotations)
		if strings.Count(string(encoded), `Hint":`) != 4 {
			t.Fatalf("%s has %s", name, encoded)
		}
	}
	for want, names := range map[string]string{
		"read-only":   "browser_snapshot browser_find browser_load_tools errand_wait",
		"additive":    "errand_schedule browser_capture browser_extract browser_resize",
		"destructive": "browser_click browser_navigate browser_evaluate errand_call errand_run workflow_save",
	} {
		for name := range strings.FieldsSeq(names) {
			hints := tools[name].Annotations
			if hints.ReadOnlyHint != (want == "read-only") || *hints.DestructiveHint != (want == "destructive") {
				t.Errorf("%s is not %s", name, want)
			}
		}
	}
}
