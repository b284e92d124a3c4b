package alone

import (
	"context"

	"errand/agent"
	"errand/internal/browser"
	"errand/internal/door/panel"
	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/internal/plan/pilot"
	"errand/internal/skills"
	"errand/internal/skills/session"
	"errand/model"
	"errand/tool"
)

// talk is one tab's conversation, and the host of its tools.
type talk struct {
	session.BareHost
	door     *handler
	backend  model.Backend
	pilot    *pilot.Pilot
	gate     *guard.Gate
	registry *tool.Registry
	agent    *agent.Agent
	// isTalking is true once the conversation has a task.
	isTalking bool
	// browser is there only during a task.
	browser *browser.Browser
}

func (h *handler) newTalk(backend model.Backend) *talk {
	p := &pilot.Pilot{Scope: &guard.Scope{}, Hide: func(text string) string { return text }, ByExtension: true}
	t := &talk{door: h, backend: backend, pilot: p, gate: &guard.Gate{Ask: h.ask, Here: func() string { return p.Skills.URL() }}}
	p.Skills = skills.New(session.Options{Host: t, Gate: t.gate, Scope: p.Scope, Budget: session.AgentBudget})
	p.Emit, p.Added = t.emit, func(context.Context) []string { return h.panel.Corrections() }
	t.registry = &tool.Registry{Gate: t.gate}
	t.registry.Add(p.Skills.CoreTools()...)
	options := agent.Options{
		MaxSteps: h.settings.MaxSteps, Think: h.settings.Think, Temperature: pilot.Temperature, Offer: p.Offers, OnEvent: t.emit,
		Corrections: p.Corrections,
	}
	p.Tune(&options, h.settings.Model)
	t.agent = agent.New(backend, t.registry, options)
	return t
}

// run has the tab only for as long as the task takes.
func (t *talk) run(ctx context.Context, w panel.Request) (answer string, err error) {
	defer t.close(context.WithoutCancel(ctx))
	if w.Here {
		w.URL, err = "", t.pilot.Enter(ctx)
	}
	defer t.pilot.Hear(w.Text, w.URL, w.Selection)()
	if err == nil {
		err = t.pilot.Begin(ctx, t.registry, w.Text, w.URL, true)
	}
	if err != nil {
		return "", err
	}
	result := t.pilot.Run(ctx, t.agent, t.registry, w.Text, &pilot.Planning{IsFollowUp: t.isTalking && w.URL == ""})
	t.isTalking = true
	return result.Answer, result.Err
}

func (t *talk) close(ctx context.Context) {
	t.gate.EndRun()
	if t.pilot.Skills.Close(ctx); t.browser != nil {
		t.browser.Close()
		t.browser = nil
	}
}

func (t *talk) OpenContext(ctx context.Context, refs *view.Counter, apart bool) (_ *browser.Context, err error) {
	if t.browser == nil {
		if t.browser, err = browser.Open(ctx, browser.Options{Relay: t.door.panel.Line}); err != nil {
			return nil, err
		}
	}
	return t.browser.NewContext(ctx, browser.ContextOptions{Refs: refs, Isolated: apart})
}

func (t *talk) Ask(ctx context.Context, q guard.Question) (guard.Reply, error) {
	return t.door.ask(ctx, q)
}

func (t *talk) Attended() bool { return true }

func (t *talk) Chat(ctx context.Context, request model.Request) (model.Reply, error) {
	return pilot.Consult(ctx, t.backend, request, t.emit)
}

func (t *talk) Progress(text string) { t.emit(agent.Event{Note: text}) }

func (t *talk) Attach(name string, data []byte) { t.door.panel.Attach(name, data) }

func (t *talk) emit(event agent.Event) {
	t.pilot.Count(event)
	t.door.panel.Tell(event)
}
