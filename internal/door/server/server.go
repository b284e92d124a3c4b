// Package server is the service's door: an HTTP API, and the console that uses it.
package server

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"errand/internal/door/server/console"
	"errand/internal/door/webguard"
	"errand/internal/service/jobs"
)

// Server serves one worker.
type Server struct {
	*jobs.Worker
	Token string
	// Hosts are names by which it may be reached, beside localhost and any IP address.
	Hosts []string
	// SaveModel keeps the model's settings for the next start. With HasKey, the key is to stay as it is.
	SaveModel func(ModelSettings) error
	// Stop ends the service.
	Stop func()

	sessions    sessions
	installer   installer
	editingTurn sync.Mutex
}

// Serve answers requests until ctx ends.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	defer s.sessions.closeAll()
	defer s.installer.stop()
	server := &http.Server{Handler: s.handler(), ReadHeaderTimeout: time.Minute, IdleTimeout: time.Minute, BaseContext: func(net.Listener) context.Context { return ctx }}
	stopped := make(chan struct{})
	context.AfterFunc(ctx, func() {
		defer close(stopped)
		grace, cancel := context.WithTimeout(context.Background(), time.Second) // for the answer to a request to stop
		defer cancel()
		_ = server.Shutdown(grace)
		_ = server.Close()
	})
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	<-stopped
	return nil
}

func (s *Server) routes() []route {
	return slices.Concat(
		s.runRoutes(), s.approvalRoutes(), s.remoteRoutes(), s.workflowRoutes(), s.editingRoutes(), s.scheduleRoutes(),
		s.batchRoutes(), s.spreadsheetRoutes(), s.fileRoutes(), s.uploadRoutes(), s.permissionRoutes(),
		s.sessionRoutes(), s.setupRoutes(), s.serviceRoutes(),
	)
}

// policy keeps the console from loading anything from elsewhere, turning text into markup, or being framed.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

func (s *Server) handler() http.Handler {
	mux := http.NewServeMux()
	for _, r := range s.routes() {
		mux.HandleFunc(r.pattern, func(w http.ResponseWriter, request *http.Request) {
			if err := r.serve(w, request); err != nil {
				fail(w, err)
			}
		})
	}
	mux.HandleFunc("/api/", func(w http.ResponseWriter, r *http.Request) {
		fail(w, refusal{http.StatusNotFound, fmt.Errorf("there is no %s %s: see /api/openapi.json", r.Method, r.URL.Path)})
	})
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, map[string]string{"status": "ok"})
	})
	mux.Handle("/", http.FileServerFS(console.Files()))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		if err := s.admit(w, r); err != nil {
			fail(w, err)
		} else {
			mux.ServeHTTP(w, r)
		}
	})
}

func (s *Server) admit(w http.ResponseWriter, r *http.Request) error {
	host := webguard.Host(r)
	switch {
	case !webguard.IsLoopback(host) && net.ParseIP(host) == nil && !slices.ContainsFunc(s.Hosts, func(known string) bool { return strings.EqualFold(known, host) }):
		return refusal{http.StatusForbidden, fmt.Errorf("the service is not known as %q: start it with --allowed-hosts to reach it by a name", host)}
	case webguard.FromElsewhere(r) && r.URL.Path != "/": // a link to the console does no harm
		return refusal{http.StatusForbidden, errors.New("requests from other web pages are refused")}
	case strings.HasPrefix(r.URL.Path, "/api/") && !webguard.Bears(r, s.Token):
		w.Header().Set("WWW-Authenticate", "Bearer")
		return refusal{http.StatusUnauthorized, errors.New("the token is missing or wrong: send Authorization: Bearer TOKEN, with the one that `errand service token` prints")}
	}
	return nil
}
