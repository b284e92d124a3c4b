// Package rig gives tests the real things that they run against, all on this machine: a
// site, a browser that resolves no other name, and an Ollama server with a tiny model.
package rig

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// The requests are synchronous, so that they have arrived when the action that caused them returns.
const reportScript = `(() => { const Request = XMLHttpRequest;
  const call = (method, address, body) => { const request = new Request(); request.open(method, address, false); request.send(body); };
  window.report = (value) => call('GET', '/report?value=' + encodeURIComponent(String(value).toWellFormed()));
  window.commit = (value) => call('POST', '/report', String(value)); })();`

// Site serves a test's pages. They can call report(value) to say that something really
// happened, or commit(value) to say so with a write, and use /slow?ms=N&text=T and /hang. In a page, OTHER stands for the same
// server as another site.
type Site struct {
	*http.ServeMux
	URL   string
	Other string

	mu      sync.Mutex
	reports []string
}

// NewSite serves pages, by path, until the test ends.
func NewSite(t testing.TB, pages map[string]string) *Site {
	s := &Site{ServeMux: http.NewServeMux()}
	server := httptest.NewServer(s)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL, s.Other = server.URL, strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	for path, page := range pages {
		if path == "/" {
			path = "/{$}"
		}
		s.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			_, _ = io.WriteString(w, `<!doctype html><script src="/report.js"></script>`+strings.ReplaceAll(page, "OTHER", s.Other))
		})
	}
	s.HandleFunc("/report.js", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, reportScript) })
	s.HandleFunc("/report", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.reports = append(s.reports, string(body)+r.URL.Query().Get("value"))
	})
	s.HandleFunc("/slow", func(w http.ResponseWriter, r *http.Request) {
		milliseconds, _ := strconv.Atoi(r.FormValue("ms"))
		time.Sleep(time.Duration(milliseconds) * time.Millisecond)
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		_, _ = io.WriteString(w, r.FormValue("text"))
	})
	s.HandleFunc("/hang", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	return s
}

// Reports lists what the pages have reported, in order.
func (s *Site) Reports() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.reports)
}

// DeadURL is the address of a port of this machine that a moment ago was the test's own.
func DeadURL() string {
	server := httptest.NewServer(http.NotFoundHandler())
	server.Close()
	return server.URL
}

// Eventually waits for a condition that no event announces, such as the end of a process.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

// Contains fails the test unless the text holds each part. A part that begins with ! must be absent.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if unwanted, negated := strings.CutPrefix(part, "!"); negated && strings.Contains(text, unwanted) {
			t.Errorf("%q should not be in:\n%s", unwanted, text)
		} else if !negated && !strings.Contains(text, part) {
			t.Errorf("%q should be in:\n%s", part, text)
		}
	}
}
