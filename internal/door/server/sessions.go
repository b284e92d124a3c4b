package server

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"errand/agent"
	"errand/internal/engine"
	"errand/internal/guard"
	"errand/internal/store"
	"errand/tool"
)

const (
	// sessionIdle is how long a named session outlasts its last call.
	sessionIdle = time.Hour
	maxSessions = 16
)

// ToolCall is a call of a tool in a named session.
type ToolCall struct {
	Tool  string         `json:"tool" jsonschema:"Such as browser_click"`
	Args  map[string]any `json:"args,omitempty"`
	Allow []string       `json:"allow,omitempty" jsonschema:"Effects that need no question in this call"`
}

// ToolReply is the result of a ToolCall.
type ToolReply struct {
	Status agent.Status `json:"status"`
	Text   string       `json:"text"`
	Files  []string     `json:"files,omitempty"`
	Error  string       `json:"error,omitempty"`
}

// SessionList names the sessions that are open.
type SessionList struct {
	Sessions []string `json:"sessions"`
}

// sessions are the named sessions, which last from one call to the next.
type sessions struct {
	mu   sync.Mutex
	open map[string]*namedSession
}

type namedSession struct {
	turn            sync.Mutex
	*engine.Session // nil once it has closed
	release         func()
	idle            *time.Timer
}

func (s *Server) sessionRoutes() []route {
	return []route{
		get("GET /api/sessions", "List the named sessions", func(*http.Request) (SessionList, error) { return SessionList{s.sessions.names()}, nil }),
		call("POST /api/sessions/{name}/calls", "Call a tool in a named session, which is opened if need be", s.callTool),
		act("DELETE /api/sessions/{name}", "Close a named session", func(r *http.Request, _ int64, _ nothing) error { return s.sessions.close(r.PathValue("name")) }),
	}
}

func (s *Server) callTool(r *http.Request, c ToolCall) (ToolReply, error) {
	allowed, err := guard.ParseAllow(c.Allow)
	if err != nil {
		return ToolReply{}, badRequest(err)
	}
	named, err := s.namedSession(r.Context(), r.PathValue("name"))
	if err != nil {
		return ToolReply{}, err
	}
	named.turn.Lock()
	defer named.turn.Unlock()
	if named.Session == nil {
		return ToolReply{}, conflict(fmt.Errorf("the session %s has just been closed", r.PathValue("name")))
	}
	named.idle.Stop()
	defer named.idle.Reset(sessionIdle)
	named.Allow(allowed)
	if c.Args == nil {
		c.Args = map[string]any{}
	}
	args, _ := json.Marshal(c.Args) // they came as JSON
	result, err := named.Registry.Run(r.Context(), tool.Call{Name: c.Tool, Args: args})
	return ToolReply{agent.StatusOf(err), result.Text, result.Files, engine.Explain(err)}, nil
}

func (s *Server) namedSession(ctx context.Context, name string) (*namedSession, error) {
	all := &s.sessions
	all.mu.Lock()
	defer all.mu.Unlock()
	if named := all.open[name]; named != nil {
		return named, nil
	}
	if len(all.open) >= maxSessions {
		return nil, conflict(fmt.Errorf("%d sessions are open, which is the most: close one", maxSessions))
	}
	if all.open == nil {
		all.open = map[string]*namedSession{}
	}
	e, release, err := s.Engines.Get(ctx)
	if err != nil {
		return nil, err
	}
	session := e.NewSession(engine.SessionOptions{Door: "browser", ForClient: true})
	session.Registry.Add(tool.New(tool.Spec{Name: engine.SaveTool}, func(ctx context.Context, args engine.Saving) (tool.Result, error) {
		told, err := session.SaveCalls(ctx, args)
		return tool.Result{Text: told}, err
	}))
	all.open[name] = &namedSession{Session: session, release: release, idle: time.AfterFunc(sessionIdle, func() { _ = all.close(name) })}
	return all.open[name], nil
}

func (all *sessions) names() []string {
	all.mu.Lock()
	defer all.mu.Unlock()
	return append([]string{}, slices.Sorted(maps.Keys(all.open))...)
}

func (all *sessions) close(name string) error {
	all.mu.Lock()
	named := all.open[name]
	delete(all.open, name)
	all.mu.Unlock()
	if named == nil {
		return fmt.Errorf("%w session: %s", store.ErrNotFound, name)
	}
	named.turn.Lock()
	defer named.turn.Unlock()
	named.idle.Stop()
	named.Close(context.Background())
	named.release()
	named.Session = nil
	return nil
}

func (all *sessions) closeAll() {
	for _, name := range all.names() {
		_ = all.close(name) // it has just closed by itself
	}
}
