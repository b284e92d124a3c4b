package server

import (
	"fmt"
	"html"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"errand/internal/rig"
)

// pantry has a form whose controls stand at known parts of the window. It refuses a name that it has.
type pantry struct {
	*rig.Site
	mu    sync.Mutex
	items []string
}

const pantryForm = `<title>Pantry</title><style>form > * { position: fixed; left: 10%%; width: 30%%; height: 8%% } label > * { position: fixed; left: 20%%; width: 20%%; height: 8%% }</style>
<form method=post action=/add>
<label style="top: 10%%">Name <input name=name></label>
<label style="top: 20%%">Shelf <select name=shelf><option>Top<option>Middle<option>Bottom</select></label>
<button type=button style="top: 30%%" onclick="report('beneath')">Beneath</button>
<label style="top: 40%%">Use by <input type=date name=day></label>
<label style="top: 50%%">Note <input name=note></label>
<button style="top: 60%%">Save</button></form><script src=/report.js></script><div style="margin-left: 50%%">%s</div>`

func newPantry(t *testing.T) *pantry {
	p := &pantry{Site: rig.NewSite(t, nil)}
	p.HandleFunc("GET /pantry", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, pantryForm, "<p>"+strings.Join(p.kept(), "<p>"))
	})
	p.HandleFunc("POST /add", func(w http.ResponseWriter, r *http.Request) {
		name := html.EscapeString(r.FormValue("name"))
		if slices.ContainsFunc(p.kept(), func(item string) bool { return strings.HasPrefix(item, name+"|") }) {
			w.WriteHeader(http.StatusUnprocessableEntity)
			fmt.Fprintf(w, pantryForm, "<p role=alert>Error: that name is taken.")
			return
		}
		p.mu.Lock()
		p.items = append(p.items, strings.Join([]string{name, r.FormValue("shelf"), r.FormValue("day"), r.FormValue("note")}, "|"))
		p.mu.Unlock()
		http.Redirect(w, r, "/pantry", http.StatusSeeOther)
	})
	return p
}

func (p *pantry) kept() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.items)
}

func (p *pantry) workflow() string {
	return fmt.Sprintf(`sites: ['%s']
params: {name: {example: Oats}, day: {type: date, example: '2030-01-31'}}
effects: [send]
steps:
  - {tool: browser_navigate, args: {url: '%[1]s/pantry'}}
  # the name must be new
  - {tool: browser_type, target: {role: textbox, name: Name}, args: {text: '{{name}}'}, expect: {value: '{{name}}'}}
  - {tool: browser_type, target: {name: Use by}, args: {text: '{{day}}'}}
  - {tool: browser_click, target: {role: button, name: Save}, effect: send, expect: {sent: true}}
`, p.URL)
}

// drops lets a file fall on the page.
func (v visitor) drops(name, content string) {
	v.Helper()
	v.sees("Run for a spreadsheet")
	v.finds(fmt.Sprintf(`(dataTransfer => (dataTransfer.items.add(new File([%q], %q)), document.body.dispatchEvent(new DragEvent('drop', {dataTransfer, bubbles: true}))))(new DataTransfer())`, content, name))
}

func TestTeachingAChoreAndChangingItsSteps(t *testing.T) {
	t.Parallel()
	s, site := serve(t, ""), newPantry(t)
	v := visit(t, s.url+"/#token="+token)
	v.sees("First steps")
	v.do("click", "target", "header button:last-child")
	v.do("type", "target", "The page where it starts", "text", site.URL+"/pantry", "submit", true)
	v.sees("You have the page", "Needs you")
	rig.Contains(t, s.ask("GET /api/runs?status=needs_human&waiting=needs_human", ""), `"waiting":true`)
	v.clicksPicture(.3, .14)
	v.presses("r", "y", "e")
	v.clicksPicture(.3, .24)
	v.clicks("Bottom")
	v.clicksPicture(.3, .44)
	v.sees(`"OK"`)
	v.do("type", "target", ".overlay input", "text", "2030-05-06")
	v.clicks("OK")
	v.clicksPicture(.3, .64)
	rig.Eventually(t, "the chore", func() bool { return site.kept() != nil })
	v.clicks("Done, go on")
	v.sees("Save as a workflow", "rehearses it")
	v.do("type", "target", "dialog input", "text", "stock", "submit", true)
	v.sees("Type ‹name› into “Name”", "Choose ‹shelf› in “Shelf”", "Click “Save”", "Asks first", "What step 2 uses", "the same request")

	v.clicks("Change: step 3")
	v.do("select_option", "target", "It is", "values", []string{"The same every time"})
	v.do("type", "target", "dialog textarea", "text", "Middle")
	v.submits()
	v.sees("Choose “Middle” in “Shelf”")
	v.clicks("Move up: step 3")
	v.sees("Move down: step 3", "edited step 3")
	rig.Eventually(t, "the move", func() bool {
		return strings.Contains(v.finds(`document.querySelector('.written li:nth-child(2)').textContent`), "Middle")
	})
	rig.Contains(t, v.finds(`document.activeElement.ariaLabel`), "Move up: step 2")

	v.clicks("Pick again: step 3")
	v.submits()
	v.sees("Point at what step 3", "My next click picks")
	v.clicksPicture(.3, .54)
	v.clicks("Back to the workflow")
	v.sees("Type ‹name› into “Note”")
	v.do("click", "target", ".revision:nth-of-type(2) button")
	v.sees("Type ‹name› into “Name”", "went back to revision 3")

	v.do("type", "target", "[name='param.name']", "text", "oats")
	v.do("type", "target", "[name='param.use_by']", "text", "2031-01-02")
	v.clicks("Rehearse")
	v.sees("Not sent", "Back to the workflow")
	v.clicks("Back to the workflow", "Approve its effects")
	v.sees("Withdraw approval")
	s.ask("POST /api/runs", `{"workflow": "stock", "params": {"name": "oats", "use_by": "2031-01-02"}}`)
	rig.Eventually(t, "the replay", func() bool { return len(site.kept()) == 2 })
	if got := fmt.Sprint(site.kept(), site.Reports()); got != "[rye|Bottom|2030-05-06| oats|Middle|2031-01-02|] []" {
		t.Error(got)
	}
	v.hasNoFaults()
}

func TestASpreadsheetWithBadRows(t *testing.T) {
	t.Parallel()
	s, site := serve(t, ""), newPantry(t)
	s.keep("stock", site.workflow())
	site.items = []string{"Salt|||"}
	const rows = "\ufeffThing,Day\r\nOats,2030-01-02\r\nRye,someday\r\nSalt,2030-01-04\r\n茶,2030-01-05\r\n"
	v := visit(t, s.url+"/#token="+token)
	v.clicks("Workflows", "stock")
	v.drops("stock.csv", rows)
	v.sees("has no column for name")
	rig.Contains(t, v.finds(`document.body.textContent`), "!--map")
	v.do("select_option", "target", "[name='column.name']", "values", []string{"Thing"})
	v.sees("Ready: 3", "Bad: 1", "someday")
	v.clicks("Rehearse the first row")
	v.sees("nothing was sent", "Not sent")
	v.clicks("Start")
	v.sees("Done 2", "that name is taken")
	rig.Contains(t, v.finds(`[...document.querySelectorAll('tbody td:first-child')].map(cell => cell.textContent).join()`), "3,4,2,5")
	for row, values := range map[string][2]string{"3": {"Rye", "2030-01-03"}, "4": {"Sugar", "2030-01-04"}} {
		v.clicks("Fix and retry row " + row)
		v.do("type", "target", "dialog [name='param.name']", "text", values[0])
		v.do("type", "target", "dialog [name='param.day']", "text", values[1], "submit", true)
	}
	v.sees("Done 4")
	if got := strings.Join(slices.Sorted(slices.Values(site.kept())), " "); got != "Oats|Top|2030-01-02| Rye|Top|2030-01-03| Salt||| Sugar|Top|2030-01-04| 茶|Top|2030-01-05|" {
		t.Error(got)
	}
	rig.Contains(t, s.ask("PUT /api/batches/1/rows/2", `{"params": {"name": "Oats", "day": "today"}}`), "400 ", "has not failed")
	rig.Contains(t, s.ask("POST /api/runs/3/retry", `{}`), "400 ", "has been put right")

	v.clicks("Workflows", "stock")
	v.drops("stock.csv", strings.Replace(rows, "Thing", "Name", 1))
	v.sees("Done before, and left out: 2")
	v.hasNoFaults()
}

func TestAPopupAndItsDialogInThePicture(t *testing.T) {
	t.Parallel()
	const big = `style="position: fixed; inset: 0; width: 100%"`
	site := rig.NewSite(t, map[string]string{
		"/{$}":   `<title>Shop</title><button ` + big + ` onclick="window.signedIn ? report('back') : open('/popup', 'in', 'width=400,height=400')">Sign in</button>`,
		"/popup": `<title>Who are you</title><button ` + big + ` onclick="opener.signedIn = true; opener.report(prompt('Your name?')); window.close()">Go</button>`,
	})
	s := serve(t, "")
	s.ask("POST /api/runs", `{"sign_in": true, "url": "`+site.URL+`"}`)
	v := visit(t, s.url+"/#token="+token)
	v.sees("Needs you", "Open the page")
	rig.Contains(t, v.finds(`document.querySelector('tbody').textContent`), "Needs you", "!Running")
	v.clicks("Open the page")
	v.sees("You have the page")
	v.clicksPicture(.5, .3)
	v.sees(`"Who are you"`)
	v.clicksPicture(.5, .3)
	v.sees("Your name?")
	v.do("type", "target", ".overlay input", "text", "Rose", "submit", true)
	rig.Eventually(t, "the popup to close", func() bool { return !strings.Contains(s.ask("GET /api/runs/1/window", ""), "popup") })
	v.clicks("Picture", "Close")
	v.sees("You have the page")
	v.clicksPicture(.5, .3)
	rig.Eventually(t, "the first page", func() bool { return fmt.Sprint(site.Reports()) == "[Rose back]" })
	v.hasNoFaults()
}
