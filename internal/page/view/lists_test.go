package view_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"errand/internal/browser"
	"errand/internal/page/view"
	"errand/internal/rig"
)

// written gives a list as a file would: the names of its columns, and a line for each row. Control columns are left out.
func written(lists ...*view.List) string {
	var names []string
	var rows []map[string]string
	for _, list := range lists {
		if list == nil {
			return "no list"
		}
		for _, row := range list.Rows {
			cells := map[string]string{}
			for _, f := range row.Fields {
				if !f.IsControl && !slices.Contains(names, f.Name) {
					names = append(names, f.Name)
				}
				cells[f.Name] = f.Text
			}
			rows = append(rows, cells)
		}
	}
	lines := []string{strings.Join(names, ",")}
	for _, cells := range rows {
		var texts []string
		for _, name := range names {
			texts = append(texts, cells[name])
		}
		lines = append(lines, strings.Join(texts, ","))
	}
	return strings.Join(lines, "; ")
}

// each fills in a format for each record. Records are parted by semicolons, and their values by commas.
func each(format, records string) (html string) {
	for record := range strings.SplitSeq(records, "; ") {
		var values []any
		for value := range strings.SplitSeq(record, ",") {
			values = append(values, value)
		}
		html += fmt.Sprintf(format, values...)
	}
	return html
}

// A listCase is the pages of one list, and what they come to.
type listCase struct {
	pages []string
	want  string
}

func one(html, want string) listCase { return listCase{[]string{html}, want} }

// checkLists reads each page twice, as a walk does.
func checkLists(t *testing.T, capture func(string) *view.Capture, cases map[string]listCase) {
	for name, c := range cases {
		var lists []*view.List
		for _, html := range c.pages {
			page := read(capture(html))
			if lists == nil {
				lists = append(lists, page.List(nil))
			} else {
				lists = append(lists, page.ListLike(lists[0].Shape))
			}
			if lists[0] == nil {
				break
			}
			if first, again := written(lists[len(lists)-1]), written(page.ListLike(lists[0].Shape)); again != first {
				t.Errorf("%s: first read as\n%s\nand then as\n%s", name, first, again)
			}
		}
		if got := written(lists...); got != c.want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, c.want)
		}
	}
}

// redrawer is a capturer that puts each page into one document, which is far cheaper than loading it.
func redrawer(t *testing.T) func(html string) *view.Capture {
	c, err := rig.Browser(t, rig.BrowserOptions(t)).NewContext(t.Context(), browser.ContextOptions{Isolated: true})
	if err != nil {
		t.Fatal(err)
	}
	tab, err := c.Current(t.Context())
	if err == nil {
		err = tab.Navigate(t.Context(), rig.NewSite(t, map[string]string{"/": "<!doctype html><body>"}).URL)
	}
	if err != nil {
		t.Fatal(err)
	}
	return func(html string) (capture *view.Capture) {
		quoted, err := json.Marshal(html)
		if err == nil {
			_, _, err = tab.Evaluate(t.Context(), fmt.Sprintf("() => { document.body.innerHTML = %s }", quoted), nil)
		}
		if err == nil {
			capture, err = tab.Capture(t.Context())
		}
		if err != nil {
			t.Fatal(err)
		}
		return capture
	}
}

func TestLists(t *testing.T) {
	t.Parallel()
	capture := redrawer(t)
	t.Run("tables", func(t *testing.T) { checkLists(t, capture, tableCases) })
	t.Run("drawn tables", func(t *testing.T) { checkLists(t, capture, drawnCases) })
	t.Run("cards", func(t *testing.T) { checkLists(t, capture, cardCases) })
	t.Run("groups", func(t *testing.T) { checkLists(t, capture, groupCases) })
	t.Run("choosing", func(t *testing.T) { checkChoosing(t, capture) })
	t.Run("stored shapes", func(t *testing.T) { checkStoredShapes(t, capture) })
}

func checkChoosing(t *testing.T, capture func(string) *view.Capture) {
	boats := `<table><tr><th>Boat<th>Berth<th>Length` + each(tr3, "Tern,B1,9; Skua,B2,12; Auk,B3,7; Gull,B4,8") + `</table>`
	table := `<table>` + head + each(tr3, trees) + `</table>`
	links := `<ul>` + each(`<li><a href=/%[1]s>About %[1]s</a>`, "soil; rain; frost; seed; bark; roots; moss") + `</ul>`
	for name, c := range map[string]struct{ html, lists, rivals string }{
		"two tables of like standing": {`<h1>Yard</h1><h2>Trees</h2>` + table + `<h2>Boats</h2>` + boats, "Boats; Trees", "Boats; Trees"},
		"two tables side by side": {
			`<div style="display:flex;gap:30px"><div><h2>Trees</h2>` + table + `</div><div><h2>Boats</h2>` + boats + `</div></div>`,
			"Boats; Trees", "Boats; Trees",
		},
		"two tables with one header": {
			`<h1>Yard</h1><h2>Sold</h2>` + table + `<h2>Kept</h2><table>` + head + each(tr3, moreTrees) + `</table>`,
			"Sold; Kept; Yard", "Sold; Kept; Yard",
		},
		"a summary": {
			`<h2>Sums</h2><table><tr><th>What<th>Count<tr><td>In<td>3<tr><td>Out<td>1</table><h2>Boats</h2>` + boats, "Boats; Sums", "",
		},
		"related links": {`<h2>Trees</h2>` + table + `<h2>See also</h2>` + links, "Trees; See also", ""},
		"a sidebar": {
			`<div style=display:flex><div style=width:200px><h2>Boats</h2>` + boats + `</div>
			<div style=flex:1><h2>Trees</h2><p>These are the trees that stand in the yard this year.` + table + `</div></div>`,
			"Trees; Boats", "",
		},
		"a menu and a pager": {
			`<div>` + each(`<a class=tab href=/%[1]s>%[1]s</a> `, "Home; Shop; Help") + `</div><table><caption>Trees</caption>` + head + each(tr3, trees) +
				`</table><div>` + each(`<a class=page href=?p=%[1]s>%[1]s</a> `, "1; 2; 3; 4") + `</div>`, "Trees", "",
		},
		"an empty table": {`<h1>Trees</h1><table>` + head + `</table><h2>See also</h2>` + links, "Trees; See also", ""},
		"groups": {
			`<h1>Trees</h1><h2>North</h2><ul>` + each(li3, trees) + `</ul><h2>South</h2><ul>` + each(li3, moreTrees) + `</ul>`,
			"Trees; North; South", "",
		},
	} {
		page := read(capture(c.html))
		names := func(lists []*view.List) string {
			var all []string
			for _, list := range lists {
				all = append(all, list.Name())
			}
			return strings.Join(all, "; ")
		}
		if lists, rivals := names(page.Lists()), names(page.RivalLists()); lists != c.lists || rivals != c.rivals {
			t.Errorf("%s: got the lists %q and the rivals %q, want %q and %q", name, lists, rivals, c.lists, c.rivals)
		}
	}
}

func checkStoredShapes(t *testing.T, capture func(string) *view.Capture) {
	restore := func(data []byte) *view.Shape {
		shape := &view.Shape{}
		if err := json.Unmarshal(data, shape); err != nil {
			t.Fatal(err)
		}
		return shape
	}
	for _, c := range []listCase{drawnCases["one row on the last page"], cardCases["a badge only on the first page"], groupCases["containers over pages"]} {
		first := read(capture(c.pages[0])).List(nil)
		data, err := json.Marshal(first.Shape)
		if err != nil {
			t.Fatal(err)
		}
		last := read(capture(c.pages[len(c.pages)-1]))
		if got, want := written(last.ListLike(restore(data))), written(last.ListLike(first.Shape)); got != want {
			t.Errorf("with the stored shape %s, got\n%s\nwant\n%s", data, got, want)
		}
	}
	old := `{"path":" ul body html #document.#","row_tag":"li","headers":null,"names":["name","tag"],"cards":{"used":true,"children":[
		{"tag":"b","class":"name","label":"name","column":"name","used":true},{"tag":"b","class":"tag","label":"tag","column":"tag","used":true}]}}`
	page := read(capture(`<ul><li><b class=tag>old</b> <b class=name>Oak</b></ul>`))
	if got := written(page.ListLike(restore([]byte(old)))); got != "tag,name; old,Oak" {
		t.Errorf("with a shape of version 0.1.0, got %s", got)
	}
}
