package undo_test

import (
	"embed"
	"fmt"
	"html/template"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"errand/internal/rig"
)

//go:embed testdata/*.html
var pageFiles embed.FS

var pages = template.Must(template.ParseFS(pageFiles, "testdata/*.html"))

// record holds a contact or a message, with its number under "id".
type record map[string]string

// app is a site that keeps records. GET /PAGE shows them through a template of testdata, in the style of ?style=,
// and POST /save and /delete change the one of ?id=. Saving without one makes a record.
type app struct {
	*rig.Site
	mu      sync.Mutex
	records []record
	lastID  int
	writes  int
	// refuses answers each write with an error, and forgets answers that it has worked.
	refuses, forgets bool
}

func newApp(t testing.TB, records ...record) *app {
	a := &app{Site: rig.NewSite(t, nil)}
	for _, r := range records {
		a.add(r)
	}
	a.HandleFunc("GET /{page}/{style}", a.show)
	a.HandleFunc("POST /do/{action}", a.change)
	return a
}

func contacts(t testing.TB) *app {
	return newApp(t,
		record{"name": "Ann Lee", "city": "Leeds", "kind": "Friend", "notes": "one\n  two", "plan": "free"},
		record{"name": "Bob Ray", "city": "York", "kind": "Client", "vip": "on", "plan": "free"},
		record{"name": "Cy Moss", "city": "Hull", "kind": "Friend", "plan": "paid"},
	)
}

func (a *app) add(r record) {
	a.lastID++
	r["id"] = strconv.Itoa(a.lastID)
	a.records = append(a.records, r)
}

func (a *app) find(id string) int {
	return slices.IndexFunc(a.records, func(r record) bool { return r["id"] == id })
}

func (a *app) show(w http.ResponseWriter, r *http.Request) {
	a.mu.Lock()
	defer a.mu.Unlock()
	data := map[string]any{"Style": r.PathValue("style"), "All": a.records, "One": record{}, "Said": r.FormValue("said")}
	if at := a.find(r.FormValue("id")); at >= 0 {
		data["One"] = a.records[at]
	} else if r.FormValue("id") != "" {
		http.NotFound(w, r)
		return
	}
	data["Folder"] = r.FormValue("folder")
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if err := pages.ExecuteTemplate(w, r.PathValue("page")+".html", data); err != nil {
		http.Error(w, err.Error(), http.StatusNotFound)
	}
}

func (a *app) change(w http.ResponseWriter, r *http.Request) {
	a.mu.Lock()
	defer a.mu.Unlock()
	_ = r.ParseForm()
	a.writes++
	if a.refuses {
		http.Error(w, "Not now.", http.StatusForbidden)
		return
	}
	ids := r.Form["id"]
	if r.PathValue("action") == "save" && r.FormValue("id") == "" {
		a.add(record{})
		ids = []string{strconv.Itoa(a.lastID)}
	}
	for _, id := range ids {
		switch at := a.find(id); {
		case a.forgets, at < 0:
		case r.PathValue("action") == "delete":
			a.records = slices.Delete(a.records, at, at+1)
		default:
			for name, values := range r.PostForm {
				if name != "id" && name != "back" {
					a.records[at][name] = strings.ReplaceAll(values[len(values)-1], "\r\n", "\n")
				}
			}
		}
	}
	if back := r.FormValue("back"); back != "" {
		http.Redirect(w, r, strings.Replace(back, "NEW", strconv.Itoa(a.lastID), 1), http.StatusSeeOther)
	}
}

// meanwhile is what someone else does to the site.
func (a *app) meanwhile(change func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	change()
}

// edit is someone else's change to a record.
func (a *app) edit(id, field, value string) {
	a.meanwhile(func() { a.records[a.find(id)][field] = value })
}

// state has a line for each record.
func (a *app) state() string {
	a.mu.Lock()
	defer a.mu.Unlock()
	var text strings.Builder
	for _, r := range a.records {
		r = maps.Clone(r)
		maps.DeleteFunc(r, func(_, value string) bool { return value == "" })
		fmt.Fprintln(&text, r)
	}
	return text.String()
}

func (a *app) countWrites() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.writes
}
