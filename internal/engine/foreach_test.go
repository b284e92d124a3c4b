package engine_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"errand/agent"
	"errand/internal/engine"
	"errand/internal/rig"
	"errand/internal/run"
	"errand/internal/run/sheet"
	"errand/tool"
)

// stockPage keeps a dialog over its form after a failure, and asks before it is left then.
const stockPage = `<form><label>Item <input id=item></label><button>Save</button></form><p role=status id=note></p>
<dialog id=sorry></dialog><script>document.forms[0].onsubmit = async (event) => {
	event.preventDefault();
	const reply = await fetch('/stock', {method: 'POST', body: item.value});
	if (reply.ok) return note.textContent = 'Saved ' + item.value;
	sorry.textContent = await reply.text();
	sorry.showModal();
	onbeforeunload = (event) => event.preventDefault();
}</script>`

const stockChore = `
params: {item: {}}
effects: [send]
outputs: {receipt: 'for {{item}}'}
steps:
  - {tool: browser_navigate, args: {url: 'SITE/#/new'}}
  - {tool: browser_type, target: {name: Item}, args: {text: '{{item}}'}}
  - {tool: browser_click, target: {name: Save}, effect: send, expect: {text: Saved}}`

// stock is a site that rejects items which begin with "bad", and breaks down after taking one that begins with "lost".
type stock struct {
	*desk
	*rig.Site
	mu          sync.Mutex
	items, list []string
}

func newStock(t *testing.T) *stock {
	s := &stock{desk: newDesk(t), Site: rig.NewSite(t, map[string]string{"/": stockPage})}
	s.HandleFunc("/stock", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if strings.HasPrefix(string(body), "bad") {
			http.Error(w, "That item is locked.", http.StatusUnprocessableEntity)
			return
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.items = append(s.items, string(body)); strings.HasPrefix(string(body), "lost") {
			w.WriteHeader(http.StatusGatewayTimeout)
		}
	})
	s.HandleFunc("/list", func(w http.ResponseWriter, _ *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		fmt.Fprint(w, "<!doctype html><table><tr><th>No<th>Item name<th>State")
		for _, row := range s.list {
			fmt.Fprint(w, "<tr><td>", strings.ReplaceAll(row, " ", "<td>"))
		}
	})
	s.write("enter", s.URL, stockChore)
	return s
}

// took checks the items that have arrived since it was last called.
func (s *stock) took(want string) {
	s.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if got := strings.Join(s.items, " "); got != want {
		s.Fatalf("the site took %q, want %q\n%s", got, want, &s.notes)
	}
	s.items = nil
}

func (s *stock) show(rows ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.list = rows
}

func (d *desk) forEach(name string, order sheet.Order) engine.Report {
	d.Helper()
	plan, err := d.session.Plan(d.Context(), name)
	if err != nil {
		d.Fatal(err)
	}
	return d.session.ForEach(d.Context(), plan, order, nil)
}

func (d *desk) file(name, content string) sheet.Order {
	path := filepath.Join(d.home, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		d.Fatal(err)
	}
	return sheet.Order{File: path}
}

func (d *desk) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(d.home, name))
	return string(data)
}

func TestTheRowsOfAFileAreEachDoneOnce(t *testing.T) {
	t.Parallel()
	s := newStock(t)
	order := s.file("rows.csv", "Item,Note\nochre,a\nbad,b\nlost,c\number,d\n")
	first := s.failed(s.forEach("enter", order), "row 3 (bad): rejected", "That item is locked", "row 4 (lost): unknown", "--happened")
	s.took("ochre lost umber")
	rig.Contains(t, s.notes.String(), `item ← the column "Item"`, `Not used: "Note"`)
	rig.Contains(t, strings.Join(first.Files, " "), "rows.results.csv")
	results := s.read("rows.results.csv")
	rig.Contains(t, results, "Item,Note,outcome,reason,run of enter,receipt", "ochre,a,done,,1,for ochre", "bad,b,rejected,")

	mended := strings.Replace(results, "bad,", "sienna,", 1)
	second := s.failed(s.forEach("enter", s.file("rows.results.csv", mended)), "row 4 (lost): unknown", "!sienna")
	s.took("sienna")
	if s.read("rows.results.csv") != mended || second.Rows[sheet.DoneBefore] != 2 {
		t.Errorf("the person's file has changed, or the report is wrong: %+v", second)
	}
	s.failed(s.session.Resume(t.Context(), second.Run, run.Unsaid), "may or may not have happened")
	s.done(s.session.Resume(t.Context(), second.Run, run.Happened), 0)
	s.took("")
	rig.Contains(t, s.read("rows.results-2.csv"), "ochre,a,done,,1,for ochre", "sienna,b,done", "lost,c,done")

	stopped := s.failed(s.forEach("enter", s.file("more.csv", "item\nbad1\nbad2\nbad3\ncobalt\n")), "stopped early")
	s.took("")
	s.done(s.session.Resume(t.Context(), stopped.Run, run.SkipRow), 0)
	s.took("cobalt")

	s.write("look", s.URL, "params: {item: {}}\nsteps: [{tool: browser_navigate, args: {url: 'SITE/report?value={{item}}'}}]")
	for range 2 {
		s.done(s.forEach("look", s.file("look.csv", "item\nx\n")), 0)
	}
	s.reported(s.Site, "x", "x")
}

func TestTheNewRowsOfAListFeedAWorkflow(t *testing.T) {
	t.Parallel()
	s := newStock(t)
	s.show("1 ochre new", "2 umber old", "3 sienna new")
	order := sheet.Order{URL: s.Other + "/list", Where: `State == "new"`, Key: []string{"no"}}
	s.done(s.forEach("enter", order), 0)
	s.took("ochre sienna")

	s.show("4 cobalt new", "3 renamed new", "2 umber old")
	s.session.Registry.Add(s.session.NewEachTool())
	args, _ := json.Marshal(map[string]any{"workflow": "workflow_enter", "list": order.URL, "where": order.Where, "key": order.Key})
	result, err := s.session.Registry.Run(t.Context(), tool.Call{Name: engine.EachTool, Args: args})
	rig.Contains(t, fmt.Sprint(result.Text, err), "1 done, 1 done before", `item ← the column "Item name"`, "enter.results.csv")
	s.took("cobalt")

	s.show("1 madder new", "2 ochre new", "3 indigo old")
	s.write("collect", s.Other, "steps: [{tool: browser_navigate, args: {url: SITE/list}}, {tool: browser_extract}]")
	s.done(s.forEach("enter", sheet.Order{Workflow: "collect", Where: "No == 1"}), 0)
	s.took("madder")

	s.show("1 madder new", "2 "+s.URL+"/report?value=opened new", "3 indigo old")
	s.write("open", "{{item}}", "params: {item: {type: url}}\nsteps: [{tool: browser_navigate, args: {url: '{{item}}'}}]")
	report := s.forEach("open", sheet.Order{Workflow: "collect", Where: "No == 2"})
	if s.reported(s.Site); report.Status != agent.NeedsHuman {
		t.Errorf("a page has named a site for the run: %+v", report)
	}
}
