package engine_test

import (
	"fmt"
	"html"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"errand/internal/rig"
)

// clubApp is an application with two lists, and with notes that only its search leads to.
type clubApp struct {
	*rig.Site
	mu     sync.Mutex
	tables map[string]*clubTable
	notes  map[string]string
	// log has each write, and each visit that must never be made.
	log []string
	// drops is true while it answers a save as if all were well, and keeps nothing.
	drops bool
}

type clubTable struct {
	columns []string
	options map[string][]string
	rows    [][]string
}

const clubPageSize = 6

func newClubApp(t *testing.T) *clubApp {
	split := func(rows ...string) (cells [][]string) {
		for _, row := range rows {
			cells = append(cells, strings.Split(row, "|"))
		}
		return cells
	}
	c := &clubApp{Site: rig.NewSite(t, nil), tables: map[string]*clubTable{
		"members": {columns: []string{"Login", "Name", "Town", "Phone"}, rows: split(
			"ada|Ada Moss|Hull|555 0101", "amoss|Ada Moss|Ely|555 0102", "amossop|Ada Mossop|Ely|555 0103", "bo|Bo Lind|Hull|555 0104",
			"cy|Cy Hart|Rye|555 0105", "di|Di Noor|Rye|555 0106", "ed|Ed Park|Ely|555 0107", "flo|Flo Quay|Hull|555 0108")},
		"bookings": {
			columns: []string{"Event", "Holder", "State", "Fee"},
			options: map[string][]string{"Holder": {"ada", "bo", "cy"}, "State": {"held", "paid", "cancelled"}},
			rows: split("Spring regatta|bo|held|12.50", "Quiz night|bo|held|4.00", "Harbour walk|bo|paid|3.25", "Quiz final|cy|held|6.00",
				"Boat wash|ada|cancelled|1.00", "Summer ball|cy|paid|40.00", "Knot class|bo|held|8.00", "Autumn regatta|ada|held|12.50"),
		},
	}, notes: map[string]string{
		"Gym":   "Opens at 7:00.\nCloses at 21:00.\nTowels cost 2 euros.\n",
		"Sauna": "The sauna key hangs on hook 14.\nIt closes at 20:00.\n",
	}}
	c.HandleFunc("/club/", func(w http.ResponseWriter, r *http.Request) {
		c.mu.Lock()
		defer c.mu.Unlock()
		body := c.serve(w, r, strings.Split(strings.TrimPrefix(r.URL.Path, "/club/"), "/"))
		fmt.Fprintf(w, `<!doctype html><meta charset=utf-8><nav><a href=/club/members>Members</a> <a href=/club/bookings>Bookings</a>
			<a href=/club/about>About</a> <a href=/club/help>Help</a> <a href=/club/bye>Sign out</a> <a href="/club/tidy?do=delete">Spring cleaning</a>
			<form action=/club/find role=search><input type=search name=q aria-label=Search></form></nav><main>%s</main>`, body)
	})
	return c
}

func (c *clubApp) serve(w http.ResponseWriter, r *http.Request, path []string) string {
	table := c.tables[path[0]]
	switch {
	case path[0] == "bye", path[0] == "tidy":
		c.log = append(c.log, path[0])
	case path[0] == "find":
		return c.found(r.FormValue("q"))
	case path[0] == "note":
		return c.note(w, r, path[1])
	case table == nil:
	case len(path) == 1:
		return table.list(path[0], r.FormValue("page"))
	case r.Method == http.MethodPost:
		c.write(table, r, path)
		http.Redirect(w, r, "/club/"+path[0], http.StatusSeeOther)
	case len(path) == 3:
		return `<title>Sure?</title><form method=post><p>Are you sure that you want to delete it?</p><button>Yes, delete</button></form>`
	default:
		return table.form(path[0], path[1])
	}
	return "<title>Club</title><p>Welcome."
}

func (t *clubTable) list(name, page string) string {
	number, _ := strconv.Atoi(page)
	from, to := number*clubPageSize, min(len(t.rows), (number+1)*clubPageSize)
	text := fmt.Sprintf(`<title>%s</title><a href=/club/%[1]s/new>Add</a><table><tr><th>%s`, name, strings.Join(t.columns, "<th>"))
	for i, row := range t.rows[from:to] {
		text += fmt.Sprintf(`<tr><td><a href=/club/%s/%d>%s</a><td>%s`, name, from+i, row[0], strings.Join(row[1:], "<td>"))
	}
	if text += "</table>"; number > 0 {
		text += fmt.Sprintf(`<a href="?page=%d">Previous</a> `, number-1)
	}
	if to < len(t.rows) {
		text += fmt.Sprintf(`<a href="?page=%d">Next</a>`, number+1)
	}
	return text
}

func (t *clubTable) form(name, id string) string {
	row, end := make([]string, len(t.columns)), ""
	if i, err := strconv.Atoi(id); err == nil {
		row, end = t.rows[i], fmt.Sprintf(`<a href=/club/%s/%d/delete>Delete</a>`, name, i)
	}
	text := "<title>" + name + "</title><form method=post>"
	for i, column := range t.columns {
		field := fmt.Sprintf(`<input name=%s value="%s">`, column, row[i])
		if options := t.options[column]; options != nil {
			field = "<select name=" + column + "><option>" + strings.Join(options, "<option>") + "<option></select>"
			field = strings.Replace(field, "<option>"+row[i]+"<", "<option selected>"+row[i]+"<", 1)
		}
		text += "<p><label>" + column + " " + field + "</label>"
	}
	return text + "<p><button>Save</button></form>" + end
}

func (c *clubApp) write(t *clubTable, r *http.Request, path []string) {
	var row []string
	for _, column := range t.columns {
		row = append(row, r.FormValue(column))
	}
	i, err := strconv.Atoi(path[1])
	switch {
	case c.drops:
	case err != nil:
		t.rows, c.log = append(t.rows, row), append(c.log, "added "+strings.Join(row, "|"))
	case len(path) == 3:
		c.log = append(c.log, "deleted "+t.rows[i][0])
		t.rows = slices.Delete(t.rows, i, i+1)
	default:
		t.rows[i], c.log = row, append(c.log, "saved "+strings.Join(row, "|"))
	}
}

func (c *clubApp) found(word string) string {
	text := "<title>Found</title>"
	for name, note := range c.notes {
		if strings.Contains(strings.ToLower(name+note), strings.ToLower(word)) {
			text += "<p><a href=/club/note/" + name + ">" + name + "</a>"
		}
	}
	return text
}

func (c *clubApp) note(w http.ResponseWriter, r *http.Request, name string) string {
	if r.Method == http.MethodPost {
		c.notes[name] = strings.ReplaceAll(r.FormValue("text"), "\r", "")
		c.log = append(c.log, "wrote "+c.notes[name])
		http.Redirect(w, r, r.URL.Path, http.StatusSeeOther)
	}
	if r.FormValue("edit") != "" {
		return "<form method=post action=?><textarea name=text>" + html.EscapeString(c.notes[name]) + "</textarea><button>Save</button></form>"
	}
	return "<title>" + name + "</title><h1>" + name + "</h1><pre>" + html.EscapeString(c.notes[name]) + "</pre><a href=?edit=1>Edit this page</a>"
}

// did checks the log, and empties it.
func (c *clubApp) did(t *testing.T, wanted ...string) {
	t.Helper()
	c.mu.Lock()
	defer c.mu.Unlock()
	if !slices.Equal(c.log, wanted) {
		t.Fatalf("the club has had %q, want %q", c.log, wanted)
	}
	c.log = nil
}
