// Package panel is the door of the extension's side panel: a conversation for each tab, and the open questions.
package panel

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"errand/agent"
	"errand/internal/browser"
	"errand/internal/cdp"
	"errand/internal/engine"
	"errand/internal/guard"
	"errand/internal/relay"
	"errand/internal/store"
	"errand/internal/view"
)

const (
	// questionPoll parts two looks for questions, which any of errand's processes may have put.
	questionPoll = 500 * time.Millisecond
	stepWidth    = 200
)

// wish is what the person wants. extension/script/shapes.ts says which kind has which fields.
type wish struct {
	Kind, Text, URL, Choice string
	Tab                     int
	Here                    bool
	ID                      int64
}

// Panel does one task at a time.
type Panel struct {
	host   *relay.Host
	engine *engine.Engine
	wishes chan wish

	mu sync.Mutex
	// reach is the tab that the task in hand was given, if any, and stop ends that task.
	reach int
	stop  context.CancelFunc
}

// Serve answers the extension until the browser closes the connection, or ctx ends.
func Serve(ctx context.Context, host *relay.Host, options engine.Options) (err error) {
	p := &Panel{host: host, wishes: make(chan wish, 256)}
	options.Browser.Relay, options.Notify = p.line, nil // the extension tells of questions itself
	if p.engine, err = engine.Open(ctx, options); err != nil {
		return host.Refuse(err)
	}
	defer p.engine.Close()
	var working sync.WaitGroup
	defer working.Wait()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	working.Go(func() { p.converse(ctx) })
	working.Go(func() { p.showQuestions(ctx) })
	working.Go(func() { _ = host.Listen(ctx, options.Home) }) // a command that cannot connect says so
	ended := make(chan error, 1)
	go func() { ended <- host.Serve(func(m relay.Message) { p.hear(ctx, m) }) }()
	select {
	case err = <-ended:
		stop(errors.Join(browser.ErrGone, errors.New("it, or the extension, was stopped during the task")))
	case <-ctx.Done():
	}
	return err
}

func (p *Panel) line() (cdp.Transport, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.host.Open(p.reach), nil
}

func (p *Panel) hear(ctx context.Context, m relay.Message) {
	var w wish
	_ = json.Unmarshal(m.Body, &w) // the versions agree
	switch w.Kind {
	case "task", "clear":
		select {
		case p.wishes <- w:
		default: // only clearings can pile up, of tabs that have closed
		}
	case "answer":
		go engine.Answer(ctx, p.engine.Store(), w.ID, store.Answer{Choice: w.Choice, Text: w.Text}) //nolint:errcheck // one that is still open stays in the panel
	case "stop":
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.stop != nil {
			p.stop()
		}
	}
}

func (p *Panel) send(kind string, tab *int, body any) {
	data, _ := json.Marshal(body)                                    // it is plain data
	_ = p.host.Send(relay.Message{Kind: kind, Tab: tab, Body: data}) // the browser has gone
}

func (p *Panel) say(tab int, kind, text string) {
	p.send("chat", &tab, map[string]string{"kind": kind, "text": text})
}

func (p *Panel) converse(ctx context.Context) {
	sessions := map[int]*engine.Session{}
	for {
		select {
		case <-ctx.Done():
			return
		case w := <-p.wishes:
			if w.Kind == "clear" {
				delete(sessions, w.Tab)
				continue
			} else if sessions[w.Tab] == nil {
				sessions[w.Tab] = p.newSession(w.Tab)
			}
			report := p.do(ctx, sessions[w.Tab], w)
			p.say(w.Tab, string(report.Status), strings.TrimSpace(strings.Join(append([]string{cmp.Or(report.Error, report.Answer)}, report.Files...), "\n")))
		}
	}
}

func (p *Panel) newSession(tab int) *engine.Session {
	return p.engine.NewSession(engine.SessionOptions{
		Door: "extension",
		Ask: func(ctx context.Context, _ guard.Question) (guard.Reply, error) { // the answer comes by way of the store
			<-ctx.Done()
			return guard.Reply{}, nil
		},
		OnEvent: func(event agent.Event) {
			switch step := event.Step; {
			case step != nil && step.Err != nil:
				p.say(tab, "setback", view.Inline(step.Err.Error(), stepWidth))
			case step != nil:
				did, _, _ := strings.Cut(step.Result.Text, "\n")
				p.say(tab, "step", view.Inline(did, stepWidth))
			case event.Note != "":
				p.say(tab, "note", event.Note)
			case event.Thinking != "":
				p.say(tab, "thinking", event.Thinking)
			}
		},
	})
}

// do has the tab only for as long as the task takes. One in the background gets a new tab at the same address.
func (p *Panel) do(ctx context.Context, session *engine.Session, w wish) engine.Report {
	defer p.engine.CloseBrowser()
	defer session.Close(context.WithoutCancel(ctx))
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	p.mu.Lock()
	if p.reach, p.stop = 0, stop; w.Here {
		p.reach = w.Tab
	}
	p.mu.Unlock()
	if w.Here {
		return session.RunHere(ctx, w.Text)
	}
	return session.Run(ctx, engine.Task{Request: w.Text, URL: w.URL})
}

func (p *Panel) showQuestions(ctx context.Context) {
	var shown []store.Question
	for browser.Pause(ctx, questionPoll) == nil {
		open, err := p.engine.Store().Questions(ctx)
		open = slices.DeleteFunc(open, func(q store.Question) bool { return !q.Waiting })
		if err != nil || slices.EqualFunc(open, shown, func(a, b store.Question) bool { return a.ID == b.ID }) {
			continue
		}
		for i, q := range open {
			open[i].Text = strings.TrimSuffix(q.Text, "\nPicture: "+q.Picture)
		}
		shown = open
		p.send("questions", nil, open)
	}
}
