// Package openai is a model.Backend for servers that speak OpenAI's chat completions:
// llama-server, LM Studio, vLLM, Azure, Anthropic's compatible route and hosted APIs.
package openai

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"errand/model"
)

// DefaultContext is assumed, because the protocol cannot tell a context's size.
const DefaultContext = 16384

// azureVersion is the first stable one that has schemas, and usage in a stream.
const azureVersion = "2024-10-21"

// maxBytesPerToken is above what any tokenizer reaches on a prompt. A server that counts
// fewer tokens than that allows has dropped part of it.
const maxBytesPerToken = 8

// Options say which model to use, and where.
type Options struct {
	// URL is the API's base, such as http://127.0.0.1:8080/v1. One without a path gets /v1.
	// An Azure deployment is https://HOST/openai/deployments/NAME?api-version=VERSION.
	URL   string
	Model string
	// Key may be empty for a server that wants none.
	Key string
	// Context is the size in tokens that the server was set up with. Zero means DefaultContext.
	Context int
}

// Backend is one model on a compatible server.
type Backend struct {
	options   Options
	endpoint  string
	header    http.Header
	isSelfRun func() bool

	mu      sync.Mutex
	dialect dialect
}

// New checks the options. It does not contact the server.
func New(options Options) (*Backend, error) {
	base, err := url.Parse(options.URL)
	if err != nil || base.Host == "" {
		return nil, fmt.Errorf("%q is not the address of an API, such as http://127.0.0.1:8080/v1", options.URL)
	}
	options.Context = cmp.Or(options.Context, DefaultContext)
	version := cmp.Or(base.Query().Get("api-version"), azureVersion)
	base.RawQuery = ""
	base.Path = cmp.Or(strings.TrimSuffix(strings.TrimSuffix(base.Path, "/"), "/chat/completions"), "/v1") + "/chat/completions"
	header := http.Header{"Content-Type": {"application/json"}, "Accept": {"text/event-stream"}}
	switch {
	case strings.Contains(base.Path, "/openai/deployments/"):
		base.RawQuery = url.Values{"api-version": {version}}.Encode()
		header.Set("Api-Key", options.Key)
	case options.Key != "":
		header.Set("Authorization", "Bearer "+options.Key)
	}
	backend := &Backend{options: options, endpoint: base.String(), header: header}
	backend.isSelfRun = sync.OnceValue(func() bool { return isSelfRun(base, net.DefaultResolver.LookupNetIP) })
	return backend, nil
}

// Load implements model.Backend. It takes a hosted model for a capable one and a model on
// the person's own machines for a small one, and contacts neither.
func (b *Backend) Load(context.Context) (model.Info, error) {
	return model.Info{Context: b.options.Context, NativeCalls: !b.isSelfRun()}, nil
}

// Chat implements model.Backend. It asks again in other words where the server's answer shows that this will help.
func (b *Backend) Chat(ctx context.Context, request model.Request, stream func(model.Delta)) (model.Reply, error) {
	b.mu.Lock()
	spoken := b.dialect.forRequest(request)
	b.mu.Unlock()
	for {
		got, err := b.exchange(ctx, b.encode(request, spoken), stream)
		if err != nil && spoken.learn(err, request) {
			continue
		}
		if err != nil {
			return got.Reply, b.explain(err)
		}
		// Someone who has asked their own machine to think has set the limit with that in mind.
		mayThinkLonger := request.MaxTokens > 0 && !spoken.thinks && !spoken.reasoner && (!request.Think || !b.isSelfRun())
		if got.ranOutThinking && mayThinkLonger {
			spoken.thinks = true
			continue
		}
		b.mu.Lock()
		b.dialect = spoken
		b.mu.Unlock()
		return checked(request, got.Reply, spoken)
	}
}

func (b *Backend) exchange(ctx context.Context, wire wireRequest, stream func(model.Delta)) (answer, error) {
	body, err := json.Marshal(wire)
	if err != nil {
		return answer{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, b.endpoint, bytes.NewReader(body))
	if err != nil {
		return answer{}, err
	}
	request.Header = b.header.Clone()
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return answer{}, err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return answer{}, readRefusal(response)
	}
	return collect(response, stream)
}

// checked fails for a reply to a prompt that the server has cut, or one that was only asked to fit a schema and does not.
func checked(request model.Request, reply model.Reply, spoken dialect) (_ model.Reply, err error) {
	text := model.Request{Messages: request.Messages}.Size()
	if reply.PromptTokens > 0 && reply.PromptTokens < text/maxBytesPerToken {
		return reply, fmt.Errorf("%w: the server read only %d tokens of %d bytes", model.ErrContextFull, reply.PromptTokens, text)
	}
	if request.Schema != nil && spoken.format.isInPrompt() && !reply.Cut {
		reply.Content, err = fitting(reply.Content, request.Schema)
	}
	return reply, err
}
