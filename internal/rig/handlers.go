package rig

import (
	"io"
	"net/http"
	"slices"
	"sync"
)

// Changing is a page whose content a test sets as it goes.
type Changing struct {
	mu      sync.Mutex
	content string
}

// Set replaces the content.
func (c *Changing) Set(content string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.content = content
}

func (c *Changing) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = io.WriteString(w, "<!doctype html>"+c.content)
}

// Inbox keeps the bodies of the requests that it gets, and turns away so many of the first.
type Inbox struct {
	Refusals int

	mu     sync.Mutex
	bodies []string
}

func (in *Inbox) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.bodies = append(in.bodies, string(body)); len(in.bodies) <= in.Refusals {
		w.WriteHeader(http.StatusBadGateway)
	}
}

// Bodies lists them in order, with those that were turned away.
func (in *Inbox) Bodies() []string {
	in.mu.Lock()
	defer in.mu.Unlock()
	return slices.Clone(in.bodies)
}
