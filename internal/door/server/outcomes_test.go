package server

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"errand/internal/rig"
)

func TestUndoingARunFromItsPage(t *testing.T) {
	t.Parallel()
	s, site := serve(t, ""), rig.NewSite(t, nil)
	var town atomic.Value
	town.Store("Hull")
	site.HandleFunc("/member", func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			town.Store(r.FormValue("town"))
			http.Redirect(w, r, "/member", http.StatusSeeOther)
			return
		}
		fmt.Fprintf(w, `<h1>Ada Moss</h1><form method=post><label>Town <input name=town value=%q></label><button>Save</button></form>`, town.Load())
	})
	s.keep("move", "sites: ['"+site.URL+"']\neffects: [send]\nsteps:\n  - {tool: browser_navigate, args: {url: '"+site.URL+"/member'}}\n"+
		"  - {tool: browser_type, target: {name: Town}, args: {text: York}}\n  - {tool: browser_click, target: {name: Save}, effect: send}\n")
	s.ask("POST /api/runs", `{"workflow": "move", "allow": ["send"]}`)
	s.ask("GET /api/runs/1/events", "")
	s.ask("POST /api/runs", `{"undo": {"run": 1, "changes": ["1.9"]}, "allow": ["send"]}`)
	rig.Contains(t, s.ask("GET /api/runs/2/events", "")+fmt.Sprint(town.Load()), "has changed since the plan", "York")
	v := visit(t, s.url+"/#token="+token)
	v.finds(`location.hash = '#/runs/1'`)
	v.clicks("Undo…")
	v.sees("will take these back", "Hull")
	v.submits()
	v.sees("Undoing run 1", "Verified")
	rig.Contains(t, s.ask("GET /api/runs/3/events", "")+fmt.Sprint(town.Load()), `"status":"done"`, "Hull")
	rig.Contains(t, s.ask("GET /api/runs/1/undo", ""), `"changes":[]`)
}

func TestAChangedWatchIsFlaggedAndCollectedRowsAreATable(t *testing.T) {
	t.Parallel()
	s, site, page := serve(t, ""), rig.NewSite(t, nil), &rig.Changing{}
	site.Handle("/prices", page)
	const prices = "<h1>Prices</h1><p>%s</p><table><tr><th>Name<th>Qty<tr><td>&lt;i>茶&lt;/i><td>1<tr><td>Oats<td>2</table>"
	page.Set(fmt.Sprintf(prices, "The shop is open."))
	s.ask("POST /api/schedules", `{"name": "w", "job": {"watch": {"url": "`+site.URL+`/prices"}}, "when": {"in": "5d", "every": "5d"}}`)
	for _, run := range []string{"1", "2"} {
		s.ask("POST /api/schedules/w/run", "")
		s.ask("GET /api/runs/"+run+"/events", "")
		page.Set(fmt.Sprintf(prices, "The offer has passed."))
	}
	rig.Contains(t, s.ask("GET /api/runs/1", ""), `!"changed"`)
	v := visit(t, s.url+"/#token="+token)
	v.clicks("Schedules")
	v.sees("Changed")
	v.finds(`(localStorage.setItem('language', 'zh'), location.hash = '#/runs/2')`)
	v.sees("有变化", "The offer has passed.")
	rig.Contains(t, v.finds(`[...document.querySelectorAll('.diff ins, .diff del')].map(line => line.localName + line.textContent).join()`), "del- The shop is open.", "ins+ The offer")

	s.keep("list", "sites: ['"+site.URL+"']\nsteps: [{tool: browser_navigate, args: {url: '"+site.URL+"/prices'}}, {tool: browser_extract}]\n")
	s.ask("POST /api/runs", `{"workflow": "list"}`)
	v.finds(`location.hash = '#/runs/3'`)
	v.sees("<i>茶</i>", "下载 Excel")
	v.hasNoFaults()
}
