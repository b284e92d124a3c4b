package engine_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"errand/internal/rig"
)

// boatForm has radio buttons, a list that is drawn as a link, a label that is tied to nothing, a field that rewrites a
// half-typed date, and one that cuts its text.
const boatForm = `<form method=post action=/marina/boats><div><label>Name</label><input name=x1 placeholder=None maxlength=9></div>
	<div><label><input type=radio name=hull value=wood checked> wood</label><label><input type=radio name=hull value=steel> steel</label></div>
	<div><label>Berth</label><div style=width:99px><a href=javascript:; style=display:block onclick="berths.hidden=false">North</a></div>
		<select name=berth hidden><option>North<option>South</select></div>
	<ul id=berths role=listbox hidden style="position:absolute;background:#fff;margin:0" onclick="this.hidden=true;
		forms[0].berth.value=forms[0].querySelector('a').textContent=event.target.textContent"><li role=option>North<li role=option>South</ul>
	<div><label>Launched <input name=launched onkeyup="if (value.length == 1) value = '0002-01-01'"></label></div>
	<button>Save</button></form>`

func TestRecordsBehindALinkAreFoundAndOddFormsAreFilledIn(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	boats := []string{"Gull|wood|North|2001-05-03", "Tern|steel|South|1999-06-04", "Coot|wood|South|2010-07-05"}
	d, site := newDesk(t), rig.NewSite(t, nil)
	site.HandleFunc("/marina/", func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		name := strings.TrimPrefix(r.URL.Path, "/marina/")
		if r.Method == http.MethodPost {
			switch name {
			case "boats":
				boats = append(boats, strings.Join([]string{r.FormValue("x1"), r.FormValue("hull"), r.FormValue("berth"), r.FormValue("launched")}, "|"))
			case "boats/1":
				boats = slices.Delete(boats, 1, 2)
			}
			http.Redirect(w, r, "/marina/boats", http.StatusSeeOther)
			return
		}
		fmt.Fprint(w, `<!doctype html><title>Marina</title><nav><a href=/marina/news>News</a> <a href=/marina/tides>Tides</a> <a href=/marina/map>Map</a></nav>`)
		switch name {
		case "news":
			fmt.Fprint(w, `<p>The <a href=/marina/boats/1>Tern</a> is back.`)
		case "boats":
			fmt.Fprint(w, `<a href=/marina/boats/new>New boat</a><table><tr><th>Name<th>Hull<th>Berth<th>Launched`)
			for i, boat := range boats {
				fmt.Fprintf(w, `<tr><td><a href=/marina/boats/%d>%s`, i, strings.ReplaceAll(strings.Replace(boat, "|", "</a>|", 1), "|", "<td>"))
			}
		case "boats/new":
			fmt.Fprint(w, boatForm)
		case "boats/1":
			fmt.Fprint(w, `<h1>Tern</h1><form method=post action=/marina/picture><button>Remove picture</button></form>
				<button onclick="menu.hidden=false">More</button><form id=menu method=post hidden><button>Delete boat</button></form>`)
		}
	})
	home := site.URL + "/marina/news"

	const add = `{"action": "add", "item": "boat", "set": [["name", "Swan"], ["material", "steel"]]}`
	d.proved(d.plan(home, "Add the steel boat Swan at the South berth, launched on 2 March 2020.", "change", add), "Added the boat")
	const long = `{"action": "add", "item": "boat", "set": [["name", "Great Northern Diver"]]}`
	d.failed(d.plan(home, "Add the boat Great Northern Diver.", "change", long), "holds “Great Nor”")
	d.failed(d.plan(home, "Add the boat Swan 2 for Ida Wood.", "change", strings.Replace(long, "Great Northern Diver", "Swan 2", 1)), "Ida Wood")

	const oldest = `{"action": "ask", "item": "boat", "match": ["wood"]}`
	report := d.plan(home, "Which wood boat is the oldest?", "question", oldest, map[string]string{`by "oldest"`: "earliest Launched"})
	rig.Contains(t, report.Answer, "Gull", "!Coot")
	d.proved(d.plan(home, "Delete the boat Tern.", "delete", `{"action": "delete", "item": "boat", "match": ["Tern"]}`), "Deleted 1 of 4")

	mu.Lock()
	defer mu.Unlock()
	rig.Contains(t, strings.Join(boats, "\n"), "Gull", "Coot", "Swan|steel|South|2020-03-02", "!Tern", "!Great")
}
