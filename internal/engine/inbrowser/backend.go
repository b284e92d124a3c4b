// Package inbrowser is the model.Backend for a model that the extension runs inside the browser.
package inbrowser

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	proto "github.com/chromedp/cdproto/cdp"

	"errand/internal/browser/cdp"
	"errand/model"
)

// extension/script/model/shapes.ts has the other side of these.
var (
	run   = proto.Command[job, result]{Method: "Errand.model"}
	delta = proto.Event[piece]{Method: "Errand.delta"}
)

// job only loads the model if it has no messages. Its JSON is in texts, since the browser would sort an object's keys.
type job struct {
	Name      string `json:"name"`
	Messages  string `json:"messages,omitempty"`
	Tools     string `json:"tools,omitempty"`
	Schema    string `json:"schema,omitempty"`
	MaxTokens int    `json:"maxTokens"`
	Think     bool   `json:"think"`
}

type piece struct {
	Content  string `json:"content"`
	Thinking string `json:"thinking"`
}

type result struct {
	piece
	Context      int  `json:"context"`
	Full         bool `json:"full"`
	Cut          bool `json:"cut"`
	PromptTokens int  `json:"promptTokens"`
	CachedTokens int  `json:"cachedTokens"`
	OutputTokens int  `json:"outputTokens"`
}

// Backend is one such model. It always takes the likeliest token, whatever the temperature.
type Backend struct {
	// Name is its repository, such as HuggingFaceTB/SmolLM2-360M-Instruct.
	Name string
	// Dial opens a line to the extension. Closing that stops the model.
	Dial func() (cdp.Transport, error)
}

// Load implements model.Backend.
func (b Backend) Load(ctx context.Context) (model.Info, error) {
	loaded, err := b.do(ctx, job{Name: b.Name}, nil)
	return model.Info{Context: loaded.Context, Blind: true}, err
}

// Chat implements model.Backend.
func (b Backend) Chat(ctx context.Context, request model.Request, stream func(model.Delta)) (model.Reply, error) {
	messages, tools := forTemplate(request)
	done, err := b.do(ctx, job{b.Name, messages, tools, string(request.Schema), request.MaxTokens, request.Think}, stream)
	if done.Full {
		return model.Reply{}, fmt.Errorf("%w: %d tokens of %d", model.ErrContextFull, done.PromptTokens, done.Context)
	}
	reply := model.Reply{Thinking: done.Thinking, Cut: done.Cut, PromptTokens: done.PromptTokens, CachedTokens: done.CachedTokens, OutputTokens: done.OutputTokens}
	if reply.Role, reply.Content = model.Assistant, done.Content; request.Tools != nil {
		reply.Content, reply.Calls = gemmaCalls(done.Content)
	}
	return reply, err
}

func (b Backend) do(ctx context.Context, j job, stream func(model.Delta)) (result, error) {
	line, err := b.Dial()
	if err != nil {
		return result{}, err
	}
	conn, pieces := cdp.NewConn(line), make(chan piece)
	defer conn.Close()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	cdp.On(conn.Root(), delta, func(p *piece) {
		select {
		case pieces <- *p:
		case <-ctx.Done():
		}
	})
	var done result
	ended := make(chan error, 1)
	go func() { ended <- cdp.Send(conn.Root(), run, j).Wait(ctx, &done) }()
	for {
		select {
		case p := <-pieces:
			if stream != nil {
				stream(model.Delta(p))
			}
		case err := <-ended:
			if refusal, ok := errors.AsType[*cdp.Error](err); ok {
				err = errors.New(refusal.Message)
			} else if err != nil {
				err = cmp.Or(context.Cause(ctx), fmt.Errorf("%w: the browser that runs it has closed", model.ErrUnavailable))
			}
			return done, err
		}
	}
}
