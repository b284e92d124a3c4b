// Package hosted carries out the extension's requests with the whole of errand.
package hosted

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"errand/agent"
	"errand/internal/browser/relay"
	"errand/internal/door/panel"
	"errand/internal/engine"
	"errand/internal/guard"
	"errand/internal/plan/pilot"
	"errand/internal/store"
	"errand/internal/workflow"
	"errand/internal/workflow/library"
	"errand/tool"
)

// handler has an engine for the settings of the last request.
type handler struct {
	panel   *panel.Panel
	options engine.Options
	library *library.Library

	engine   *engine.Engine
	settings panel.Settings
	sessions map[int]*engine.Session
}

// Serve answers the extension, and errand's commands that come for its tabs, until the browser closes the connection or ctx ends.
func Serve(ctx context.Context, host *relay.Host, options engine.Options) (err error) {
	p := panel.New(host)
	if options.Store, err = store.Connect(ctx, options.Home, options.Database); err != nil {
		return host.Refuse(err)
	}
	defer options.Store.Close()
	options.Browser.Relay, options.Notify = p.Line, nil // the extension tells of questions itself
	h := &handler{panel: p, options: options, library: &library.Library{Home: options.Home, Store: options.Store}}
	defer h.closeEngine()
	var listening sync.WaitGroup
	defer listening.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	listening.Go(func() { _ = host.Listen(ctx, options.Home) }) // a command that cannot connect says so
	return p.Serve(ctx, h)
}

func (h *handler) closeEngine() {
	if h.engine != nil {
		_ = h.engine.Close() // the next engine syncs the workflows that this one could not
	}
	h.engine, h.sessions = nil, map[int]*engine.Session{}
}

// session is the tab's. Other settings make another engine, in which each conversation begins anew.
func (h *handler) session(ctx context.Context, w panel.Request) (_ *engine.Session, err error) {
	if h.engine == nil || h.settings != w.Settings {
		h.closeEngine()
		if h.engine, err = engine.Open(ctx, with(h.options, w.Settings)); err != nil {
			return nil, err
		}
		h.settings = w.Settings
	}
	if h.sessions[w.Tab] == nil {
		h.sessions[w.Tab] = h.engine.NewSession(engine.SessionOptions{
			Door: "extension", OnEvent: h.panel.Tell, Corrections: h.panel.Corrections,
			Ask: func(ctx context.Context, _ guard.Question) (guard.Reply, error) { // the answer comes by way of the store
				<-ctx.Done()
				return guard.Reply{}, nil
			},
		})
	}
	return h.sessions[w.Tab], nil
}

func with(options engine.Options, s panel.Settings) engine.Options {
	m := &options.Model
	own, _ := pilot.SplitModel(m.Name)
	m.Name = cmp.Or(s.Model, m.Name)
	if chosen, _ := pilot.SplitModel(m.Name); chosen != own || s.ModelURL != "" { // an address and its key go with no other server
		m.URL, m.Key = tool.CompleteURL(s.ModelURL), s.ModelKey
	}
	options.Agent.MaxSteps, options.Agent.Think = cmp.Or(s.MaxSteps, options.Agent.MaxSteps), options.Agent.Think || s.Think
	return options
}

// Do attaches to the tab only while the work lasts.
func (h *handler) Do(ctx context.Context, w panel.Request) panel.Outcome {
	session, err := h.session(ctx, w)
	if err != nil {
		return outcomeOf(engine.Failure(err))
	}
	defer h.engine.CloseBrowser()
	defer session.Close(context.WithoutCancel(ctx))
	if w.Here {
		if err := session.Enter(ctx); err != nil {
			return outcomeOf(engine.Failure(err))
		}
	}
	switch {
	case w.Kind == "record":
		return outcomeOf(h.record(ctx, session, w))
	case w.Kind == "workflow":
		return outcomeOf(replay(ctx, session, w))
	case w.Here:
		w.URL = ""
	}
	return outcomeOf(session.Run(ctx, engine.Task{Request: w.Text, URL: w.URL, Selection: w.Selection}))
}

func outcomeOf(report engine.Report) panel.Outcome {
	return panel.Outcome{Status: report.Status, Text: report.Answer + "\n" + report.Error, Files: report.Files}
}

func replay(ctx context.Context, session *engine.Session, w panel.Request) engine.Report {
	plan, err := session.Plan(ctx, w.Text)
	if err == nil {
		_, err = plan.Bind(w.Params)
	}
	if err != nil {
		return engine.Failure(err)
	}
	return session.RunWorkflow(ctx, plan, []map[string]any{w.Params})
}

func (h *handler) record(ctx context.Context, session *engine.Session, w panel.Request) engine.Report {
	name := strings.Join(strings.Fields(w.Text), "-")
	if err := workflow.CheckName(cmp.Or(name, "recording")); err != nil {
		return engine.Failure(err)
	}
	report := session.Record(ctx, w.URL, func() { h.panel.Tell(agent.Event{Note: "Recording. Do the chore, then click Stop."}) })
	if report.Status != agent.Done {
		return report
	}
	told, err := session.SaveRecording(context.WithoutCancel(ctx), report, w.URL, engine.Saving{Name: name})
	if report.Answer = told; err != nil {
		return engine.Failure(err)
	}
	return report
}

func (h *handler) Clear(tab int) { delete(h.sessions, tab) }

func (h *handler) Workflows(ctx context.Context, url string) any {
	entries, _ := h.library.List(ctx) // `errand workflow list` tells what is wrong
	entries = slices.DeleteFunc(entries, func(e library.Entry) bool { return e.Err != nil || !e.IsFor(url) })
	return h.library.Listings(ctx, entries, engine.BrowserTool)
}

func (h *handler) Questions(ctx context.Context) (open []panel.Question, err error) {
	all, err := h.options.Store.Questions(ctx)
	for _, q := range all {
		if q.Waiting {
			text := strings.TrimSuffix(q.Text, "\nPicture: "+q.Picture)
			open = append(open, panel.Question{ID: q.ID, Kind: q.Kind, Text: text, Choices: q.Choices, Options: q.Options})
		}
	}
	return open, err
}

func (h *handler) Answer(ctx context.Context, id int64, reply guard.Reply) {
	answer := store.AnswerOf(string(reply.Answer), reply.Text, reply.Option)
	if _, err := engine.Answer(ctx, h.options.Store, id, answer); err != nil && !errors.Is(err, context.Canceled) {
		h.panel.Tell(agent.Event{Note: err.Error()})
	}
}
