// Package panel is the door of the extension's box and side panel: a conversation for each tab, and the open questions.
package panel

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"errand/agent"
	"errand/internal/browser"
	"errand/internal/browser/cdp"
	"errand/internal/browser/relay"
	"errand/internal/guard"
	"errand/internal/page/view"
)

const (
	// questionPoll is how often to look for questions, which any of errand's processes may have asked.
	questionPoll = 300 * time.Millisecond
	stepWidth    = 200
)

// Panel does one request at a time.
type Panel struct {
	host     *relay.Host
	requests chan Request

	mu sync.Mutex
	// current is the request being done, stop ends it, and added is what the person has said since.
	current Request
	stop    context.CancelCauseFunc
	added   []string
}

// New returns a panel that is not serving yet.
func New(host *relay.Host) *Panel {
	return &Panel{host: host, requests: make(chan Request, 256), stop: func(error) {}}
}

// Serve answers the extension until it closes the connection, or ctx ends.
func (p *Panel) Serve(ctx context.Context, handler Handler) (err error) {
	var working sync.WaitGroup
	defer working.Wait()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	working.Go(func() { p.serveRequests(ctx, handler) })
	working.Go(func() { p.showQuestions(ctx, handler) })
	ended := make(chan error, 1)
	go func() { ended <- p.host.Serve(func(m relay.Message) { p.receive(ctx, handler, m) }) }()
	select {
	case err = <-ended:
		stop(errors.Join(browser.ErrGone, errors.New("it, or the extension, was stopped during the task")))
	case <-ctx.Done():
	}
	return err
}

// Line opens a line that has the tab of the current request if that is to be done there, and else none.
func (p *Panel) Line() (cdp.Transport, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.current.Here {
		return p.host.Open(0), nil
	}
	return p.host.Open(p.current.Tab), nil
}

// Corrections takes what the person has added to the task since it was last called.
func (p *Panel) Corrections() (added []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	added, p.added = p.added, nil
	return added
}

func (p *Panel) receive(ctx context.Context, handler Handler, m relay.Message) {
	var w Request
	_ = json.Unmarshal(m.Body, &w) // the versions agree
	p.mu.Lock()
	defer p.mu.Unlock()
	switch w.Kind {
	case "answer":
		go handler.Answer(ctx, w.ID, guard.Reply{Answer: guard.Answer(w.Choice), Text: w.Text, Option: w.Option})
	case "workflows":
		go func() { p.send("workflows", &w.Tab, handler.Workflows(ctx, w.URL)) }()
	case "correct":
		p.added = append(p.added, w.Text)
	case "stop":
		var cause error
		if w.Text != "" {
			cause = errors.New(w.Text)
		}
		p.stop(cause)
	default:
		select {
		case p.requests <- w:
		default: // only requests to clear closed tabs can pile up
		}
	}
}

func (p *Panel) send(kind string, tab *int, body any) {
	data, _ := json.Marshal(body)                                    // it is plain data
	_ = p.host.Send(relay.Message{Kind: kind, Tab: tab, Body: data}) // the browser has gone
}

type entry struct {
	Kind string `json:"kind"`
	Text string `json:"text"`
	HTML string `json:"html,omitempty"`
	Data []byte `json:"data,omitempty"`
}

func (p *Panel) say(kind, text string) {
	said := entry{Kind: kind, Text: text}
	if kind == "draft" || kind == "table" || kind == string(agent.Done) {
		said.HTML = render(text)
	}
	p.add(said)
}

func (p *Panel) add(said entry) {
	p.mu.Lock()
	tab := p.current.Tab
	p.mu.Unlock()
	p.send("chat", &tab, said)
}

// Attach puts a file into the conversation of the current request.
func (p *Panel) Attach(name string, data []byte) { p.add(entry{Kind: "file", Text: name, Data: data}) }

// Tell shows progress in the conversation of the current request.
func (p *Panel) Tell(event agent.Event) {
	step := event.Step
	if step != nil && step.Call.Name != "" && step.Thought != "" {
		p.say("thinking", step.Thought)
	}
	switch {
	case step != nil && step.Err != nil:
		p.say("setback", view.Inline(step.Err.Error(), stepWidth))
	case step != nil:
		did, rest, _ := strings.Cut(step.Result.Text, "\n")
		if p.say("step", view.Inline(did, stepWidth)); step.Call.Name == "browser_extract" && step.PromptTokens > 0 && strings.HasPrefix(rest, "|") {
			p.say("table", rest) // shown as it is, since the model's copy could only be worse
		}
	case event.Note != "":
		p.say("note", event.Note)
	case event.Thinking != "":
		p.say("thinking", event.Thinking)
	case event.Draft != "":
		p.say("draft", event.Draft)
	}
}

func (p *Panel) serveRequests(ctx context.Context, handler Handler) {
	for {
		select {
		case <-ctx.Done():
			return
		case w := <-p.requests:
			if w.Kind == "clear" {
				handler.Clear(w.Tab)
			} else {
				p.do(ctx, handler, w)
			}
		}
	}
}

func (p *Panel) do(ctx context.Context, handler Handler, w Request) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	p.mu.Lock()
	p.current, p.stop, p.added = w, stop, nil
	p.mu.Unlock()
	outcome := handler.Do(ctx, w)
	for _, file := range outcome.Files {
		p.say("note", file)
	}
	p.say(string(outcome.Status), strings.TrimSpace(outcome.Text))
}

func (p *Panel) showQuestions(ctx context.Context, handler Handler) {
	var shown []Question
	for browser.Pause(ctx, questionPoll) == nil {
		open, err := handler.Questions(ctx)
		if err == nil && !slices.EqualFunc(open, shown, func(a, b Question) bool { return a.ID == b.ID && a.Text == b.Text }) {
			shown = open
			p.send("questions", nil, append([]Question{}, open...))
		}
	}
}

// Request is a request from the extension. extension/script/shapes.ts says which kind has which fields.
type Request struct {
	Kind, Text, URL, Choice string
	Tab                     int
	// Here is true for work in the tab itself, and false for work in a new one behind it.
	Here bool
	// ID is that of a question, and Option the number of the one that is picked there.
	ID     int64
	Option int
	// Selection is the text that was selected on the page.
	Selection string
	// Params are those of the workflow that Text names.
	Params   map[string]any
	Settings Settings
}

// Settings are the extension's. Each that is not zero overrides the program's own.
type Settings struct {
	Model, ModelURL, ModelKey string
	MaxSteps                  int
	Think                     bool
}

// Outcome is how a request has ended.
type Outcome struct {
	Status agent.Status
	// Text is the answer, or what went wrong.
	Text  string
	Files []string
}

// Question is waiting for the person's answer.
type Question struct {
	ID      int64    `json:"id"`
	Kind    string   `json:"kind"`
	Text    string   `json:"text"`
	Choices []string `json:"choices"`
	Options []string `json:"options,omitempty"`
}

// Handler carries out requests. Do and Clear are called one at a time, and the others at any time.
type Handler interface {
	// Do takes a request of the kind task, workflow or record.
	Do(ctx context.Context, w Request) Outcome
	// Clear forgets a tab's conversation.
	Clear(tab int)
	// Workflows lists those for the site of an address, as plain data.
	Workflows(ctx context.Context, url string) any
	Questions(ctx context.Context) ([]Question, error)
	Answer(ctx context.Context, id int64, reply guard.Reply)
}
