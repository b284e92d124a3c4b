// Package demo is a small site with a chore to do on it, for trying errand with no account anywhere.
package demo

import (
	_ "embed"
	"html/template"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

// Task is the chore, for the item First. Its replay adds Second.
const (
	Task   = "Add " + First + " to the shopping list."
	First  = "oat milk"
	Second = "coffee beans"
)

// Workflow does the chore where no model has shown how.
//
//go:embed add-item.yaml
var Workflow []byte

//go:embed list.html
var listHTML string

var (
	listPage = template.Must(template.New("list").Parse(listHTML))
	seed     = []string{"bread", "apples", "green tea"}
)

// Site is a shopping list. Its state is on the server, where no claim of a model can change it.
type Site struct {
	URL string

	server *http.Server
	mu     sync.Mutex
	items  []string
}

// Serve starts the site on a free port of this machine, as it is before the chore.
func Serve() (*Site, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &Site{URL: "http://" + listener.Addr().String() + "/", items: slices.Clone(seed)}
	s.server = &http.Server{Handler: s, ReadHeaderTimeout: time.Minute}
	go func() { _ = s.server.Serve(listener) }() // it returns at Close
	return s, nil
}

// Close stops the site.
func (s *Site) Close() { _ = s.server.Close() }

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	item := strings.TrimSpace(r.PostFormValue("item"))
	switch {
	case r.URL.Path == "/":
		_ = listPage.Execute(w, s.items) // it fails only if the browser has hung up
		return
	case r.URL.Path == "/add" && item != "":
		s.items = append(s.items, item)
	case r.URL.Path == "/remove" && item != "":
		if i := slices.Index(s.items, item); i >= 0 {
			s.items = slices.Delete(s.items, i, i+1)
		}
	default:
		http.NotFound(w, r)
		return
	}
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

// Items returns the list.
func (s *Site) Items() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.items)
}
