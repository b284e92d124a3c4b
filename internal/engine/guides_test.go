package engine_test

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"errand/internal/rig"
)

// guidesApp has its lists in a closed menu, rows that open by an icon, and a form that keeps a draft unless told to publish.
func guidesApp(t *testing.T) (site *rig.Site, log func() string) {
	var mu sync.Mutex
	var writes []string
	guides := [][]string{{"Moor walk", "Ida Wood", "12"}, {"Cliff path", "Bo Hill", "8"}, {"Fen trail", "Ida Wood", "5"}}
	site = rig.NewSite(t, nil)
	site.HandleFunc("/g/", func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		path := strings.Split(r.URL.Path+"//", "/")[2:]
		row, _ := strconv.Atoi(path[2])
		if r.Method == http.MethodPost || slices.Contains([]string{"out", "lang"}, path[0]) {
			writes = append(writes, r.URL.Path+" "+r.FormValue("how")+r.FormValue("fee")+r.FormValue("author")+r.FormValue("day"))
			if r.FormValue("fee") != "" {
				guides[row][2] = r.FormValue("fee")
			}
			fmt.Fprint(w, `<p>Saved.`)
			return
		}
		fmt.Fprint(w, `<!doctype html><title>Walks Ltd</title><nav><a href=/g/a>News</a> <a href=/g/d>Links</a> <a href=/g/b>Maps</a> <a href=/g/c>Shop</a><ul hidden>
			<li><a href=/g/guides/list>Guides</a><li><a href=/g/authors/list>Authors</a><li><a href=/g/out>Abmelden</a><li><a href=/g/lang/fr>French</a></ul></nav>`)
		switch path[0] + "/" + path[1] {
		case "guides/list":
			fmt.Fprint(w, `<a href=/g/guides/new>Add</a><table><tr><th><th>Title<th>Author<th>Fee`)
			for i, guide := range guides {
				fmt.Fprintf(w, `<tr><td><a href=/g/guides/show/%d>Show</a> <a href=/g/guides/edit/%[1]d>Edit</a><td>%s`, i, strings.Join(guide, "<td>"))
			}
		case "authors/list":
			fmt.Fprint(w, `<table><tr><th>Name<th>Phone`)
			for i, name := range strings.Split("Ida Wood,Bo Hill,Cy Hart,Di Noor,Ed Park,Flo Quay,Gus Reed,Hal Shaw", ",") {
				fmt.Fprintf(w, `<tr><td>%s<td>555 010%d`, name, i)
			}
		case "guides/new":
			fmt.Fprint(w, `<form method=post><label>Title <input></label> <label>Walked <input name=day data-format=yyyy-MM-dd></label>
				<div><button type=button onclick=box.showModal()>Choose author</button><output name=shown></output><input type=hidden name=author></div>
				<button>Save</button></form><dialog id=box onclick="forms[0].author.value = forms[0].shown.value = event.target.textContent; this.close()">
				<p><a href=#>Bo Hill</a><p><a href=#>Bo Hills</a></dialog>`)
		case "guides/show":
			fmt.Fprintf(w, `<h1>%s</h1><p>By %s. It starts at the old mill.`, guides[row][0], guides[row][1])
		case "guides/edit":
			fmt.Fprintf(w, `<form method=post><label>Title <input value="%s"></label> <label>Author <input value="%s"></label>
				<label>Fee <input name=fee value=%s></label> <button name=how value=draft>Save draft</button>
				<details><summary>More</summary><button name=how value=live>Publish</button></details></form>`, guides[row][0], guides[row][1], guides[row][2])
		}
	})
	return site, func() string {
		mu.Lock()
		defer mu.Unlock()
		return strings.Join(writes, ", ")
	}
}

func TestListsInAClosedMenuAreFoundAndADraftIsNotTakenForTheRecord(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	site, log := guidesApp(t)
	home := site.URL + "/g/a"

	const about = `{"action": "ask", "item": "guide", "match": ["Cliff path"]}`
	report := d.plan(home, "Where does the Cliff path start?", "question", about, map[string]string{"old mill": "At the old mill."})
	rig.Contains(t, report.Answer+report.Error, "It starts at the old mill.")
	report = d.plan(home, "What is the phone of the Cliff path's author?", "question", about, map[string]string{"555 0101": "555 0101"})
	rig.Contains(t, report.Answer+report.Error, "Phone: 555 0101")

	const fee = `{"action": "change", "item": "guide", "match": ["Fen trail"], "set": [["fee", "6"]]}`
	d.failed(d.plan(home, "The Fen trail costs 6 now.", "change", fee), "Who is to see")
	report = d.plan(home, "Show visitors that the Fen trail costs 6.", "change", fee, map[string]string{"Who is to see": "the public"})
	if report.Error != "" || report.Verified || log() != "/g/guides/edit/2 live6" {
		t.Errorf("got %+v, and the site has had %q", report, log())
	}

	const add = `{"action": "add", "item": "guide", "set": [["title", "Dune loop"], ["writer", "Bo Hill"], ["when", "2 May 2030"]]}`
	d.plan(home, "Add the guide Dune loop by Bo Hill, done on 2 May 2030.", "change", add)
	rig.Contains(t, log(), "/g/guides/new Bo Hill2030-05-02")
}
