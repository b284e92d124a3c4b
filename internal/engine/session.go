package engine

import (
	"context"
	"fmt"
	"slices"
	"time"

	"errand/agent"
	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/skills"
	"errand/internal/store"
	"errand/internal/view"
	"errand/model"
	"errand/tool"
)

// SessionOptions set up a session.
type SessionOptions struct {
	// Door names the way in, for the journal.
	Door string
	// OwnContext is for sessions that run side by side: each gets a copy of the profile's cookies.
	OwnContext bool
	// Ask is nil when there is no one to ask.
	Ask guard.Asker
	// OnEvent, if set, hears of the agent's progress.
	OnEvent func(agent.Event)
}

// Session is one user's browser context and conversation. It takes one caller at a time.
type Session struct {
	// Registry holds the session's tools. More may be added.
	Registry *tool.Registry

	engine  *Engine
	options SessionOptions
	skills  *skills.Session
	gate    *guard.Gate
	agent   *agent.Agent
	added   []*tool.Tool
	run     *store.Run // that calls are recorded in
}

// NewSession returns a session. Nothing starts until it is used.
func (e *Engine) NewSession(options SessionOptions) *Session {
	s := &Session{engine: e, options: options, gate: &guard.Gate{Allowed: e.options.Allow, Ask: options.Ask}}
	s.skills = skills.NewSession(skills.Options{
		Open: func(ctx context.Context, refs *view.Counter, apart bool) (*browser.Context, error) {
			return e.openContext(ctx, refs, apart, options.OwnContext)
		},
		Secrets:   e.options.Secrets,
		Budget:    e.options.ViewBudget,
		OutputDir: e.options.OutputDir,
	})
	s.Registry = &tool.Registry{Gate: s.gate, Journal: journal{s}}
	s.Registry.Add(s.skills.Tools()...)
	tuning := e.options.Agent
	tuning.Instructions, tuning.Examples, tuning.Offer = instructions, examples, func(t *tool.Tool) bool {
		return slices.Contains(agentTools, t.Name) || slices.Contains(s.added, t)
	}
	tuning.Observe, tuning.Doubt, tuning.OnEvent = s.skills.Observe, s.skills.Doubt, s.emit
	s.agent = agent.New(model.Patient{
		Backend: recordedModel{s},
		Silence: e.options.Model.Silence,
		OnRetry: func(_ error, pause time.Duration) {
			s.emit(agent.Event{Note: fmt.Sprintf("trying the model again in %s", pause)})
		},
	}, s.Registry, tuning)
	return s
}

func (s *Session) emit(event agent.Event) {
	if s.options.OnEvent != nil {
		s.options.OnEvent(event)
	}
}

// Offer adds tools to the registry, for the agent too.
func (s *Session) Offer(tools ...*tool.Tool) {
	s.Registry.Add(tools...)
	s.added = append(s.added, tools...)
}

// Clear forgets the conversation, and leaves the browser as it is.
func (s *Session) Clear() { s.agent.Clear() }

// Forget makes the next reply a whole view, for a reader who has not seen the last ones.
func (s *Session) Forget() { s.skills.Forget() }

// Close gives up the session's browser context, and ends the run of its loose calls.
func (s *Session) Close(ctx context.Context) {
	s.skills.Close(ctx)
	if s.run != nil {
		_ = s.run.Finish(ctx, string(agent.Done), "", "") // the next start would close it too
		s.run = nil
	}
}

// journal records a session's calls in its present run. Calls outside any task share one
// run, which lasts as long as the session.
type journal struct{ *Session }

func (j journal) Begin(ctx context.Context, call tool.Call) (func(tool.Outcome) error, error) {
	if j.run == nil {
		var err error
		if j.run, err = j.engine.store.StartRun(ctx, j.options.Door, "calls over "+j.options.Door, ""); err != nil {
			return nil, err
		}
	}
	return j.run.Begin(ctx, call)
}

// recordedModel is the engine's model, with each try recorded in the session's present run.
type recordedModel struct{ *Session }

func (m recordedModel) Load(ctx context.Context) (model.Info, error) {
	name, backend, err := m.engine.model.get(ctx)
	if err == nil {
		err = m.run.UseModel(ctx, name)
	}
	if err != nil {
		return model.Info{}, err
	}
	return backend.Load(ctx)
}

func (m recordedModel) Chat(ctx context.Context, request model.Request, stream func(model.Delta)) (model.Reply, error) {
	name, backend, err := m.engine.model.get(ctx)
	if err != nil {
		return model.Reply{}, err
	}
	return m.run.Chat(ctx, name, request, func() (model.Reply, error) { return backend.Chat(ctx, request, stream) })
}
