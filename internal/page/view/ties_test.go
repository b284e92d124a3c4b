package view_test

import (
	"errors"
	"strings"
	"testing"

	"errand/internal/page/view"
)

const (
	cells = `<table><tr><td>Oak<td><button title=cell>Red</button><tr><td>Elm<td><button>Green</button></table>`
	// A drawer on a tinted sheet, and a list that opens over the table. Neither is called a dialog.
	drawer = `<style>.d::before { content: ''; position: fixed; inset: 0; background: #0004; z-index: -1 }</style>
		<div class=d style="position:fixed;top:0;right:0;width:200px"><button title=opened>Red</button></div>`
	popup = `<div style="position:absolute;top:5px;left:5px;width:200px;height:60px;background:#eee"><button title=opened>Red</button></div>`
)

func TestTiesThatAPersonWouldNotSee(t *testing.T) {
	t.Parallel()
	capture := capturer(t)
	red, ridge := view.Description{Role: "button", Name: "Red"}, view.Description{Role: "link", Name: "Ridge walk"}
	adders := `<p><input placeholder=Tag><button title=tag>Add</button><p><input placeholder=Note><button title=note>Add</button>`
	for name, c := range map[string]struct {
		html   string
		wanted view.Description
		title  string // empty if it is ambiguous
	}{
		"a drawer covers the page":     {cells + drawer, red, "opened"},
		"a list covers a cell":         {cells + popup, view.Description{Role: "button", Name: "Red", Panel: true}, "opened"},
		"a list that was not expected": {cells + popup, red, ""},
		"a count that includes a covered twin": {
			cells + drawer, view.Description{Role: "button", Name: "Red", Nth: 1, Of: 2}, "cell",
		},
		"two links to one note": {`<p><a title=first href="#Ridge%20walk">Ridge walk</a><p><a href="#Ridge%20walk">Ridge walk</a>`, ridge, "first"},
		"two links to a script": {`<p><a href="#open">Ridge walk</a><p><a href="#open">Ridge walk</a>`, ridge, ""},
		"a list as it was once described": {
			`<label for=c>Colour</label><button id=c title=list aria-haspopup=listbox>Red</button>`, red, "list",
		},
		"a button after a field": {adders, view.Description{Role: "button", Name: "Add", After: "Note"}, "note"},
	} {
		e, _, err := read(capture(c.html)).Match(c.wanted, c.wanted.Role == "link")
		switch {
		case c.title == "" && !errors.Is(err, view.ErrAmbiguous):
			t.Errorf("%s: got %v, %v, want it to be ambiguous", name, e, err)
		case c.title != "" && (err != nil || e.Attr("title") != c.title):
			t.Errorf("%s: got %v, %v, want the one with the title %s", name, e, err, c.title)
		}
	}

	describe := func(html, name string, nth int) view.Observation {
		page := read(capture(html))
		return page.Describe(page.Named(name)[nth])
	}
	if seen := describe(cells+popup, "Red", 1); !seen.Panel || seen.Nth != 0 {
		t.Errorf("an option over a cell is described as %+v", seen)
	}
	if seen := describe(adders, "Add", 1); seen.After != "Note" || seen.Nth != 0 {
		t.Errorf("the second Add is described as %+v", seen)
	}
	form := `<form><table><tr><td>Title<td><input><tr><td><td><button>Save</button> <a href=/copy>Make a copy</a></table></form>`
	if seen := describe(form, "Save", 0); seen.Record {
		t.Errorf("the button of a form in a table is taken for a row's: %+v", seen)
	}
	counted := func(shown string) *view.Page {
		return read(capture(`<table><tr><th>Tree ` + shown + ` of 4<th>Height<tr><td>Oak<td>20<tr><td>Elm<td>15</table>`))
	}
	if counted("3-4").ListLike(counted("1-2").List(nil).Shape) == nil {
		t.Error("a table whose header counts its rows is not known again on its next page")
	}
	rows := strings.Repeat(`<tr><td>Oak of the north<td><a href=/tree>Open</a>`, 8)
	paged := `<table><tr><th>Tree<th>Link` + rows + `<tr><th colspan=2><table><tr><td>1..8<td><a href=/2>next</a></table></table>`
	if pager, row := describe(paged, "next", 0), describe(paged, "Open", 0); pager.Turns == "" || pager.Turns != row.List {
		t.Errorf("a pager in its table's last row turns %q, and the rows are in %q", pager.Turns, row.List)
	}
}
