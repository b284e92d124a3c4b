// Package openai is a model.Backend for servers that speak OpenAI's chat completions:
// llama-server, LM Studio, vLLM, Azure, Anthropic's compatible route and hosted APIs.
package openai

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	sdk "github.com/sashabaranov/go-openai"

	"errand/model"
)

// DefaultContext is assumed, because the protocol cannot tell a context's size.
const DefaultContext = 16384

// leastTemperature stands for zero. Anything much smaller overflows in a server that divides by it.
const leastTemperature = 0.001

// reasoningTokens is added to the limit of a model whose hidden thinking counts against it.
const reasoningTokens = 25000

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
	options Options
	client  *sdk.Client
	local   bool

	mu      sync.Mutex
	dialect dialect
}

// dialect is what a server has been found to refuse.
type dialect struct {
	// reasoner takes neither max_tokens nor a temperature.
	reasoner bool
	// plain takes none of stream_options, chat_template_kwargs and logprobs.
	plain bool
}

// New checks the options. It does not contact the server.
func New(options Options) (*Backend, error) {
	base, err := url.Parse(options.URL)
	if err != nil || base.Host == "" {
		return nil, fmt.Errorf("%q is not the address of an API, such as http://127.0.0.1:8080/v1", options.URL)
	}
	version := base.Query().Get("api-version")
	base.RawQuery = ""
	base.Path = cmp.Or(strings.TrimSuffix(strings.TrimSuffix(base.Path, "/"), "/chat/completions"), "/v1")
	config := sdk.DefaultConfig(options.Key)
	config.BaseURL = base.String()
	if root, deployment, ok := strings.Cut(config.BaseURL, "/openai/deployments/"); ok {
		config = sdk.DefaultAzureConfig(options.Key, root)
		config.APIVersion = cmp.Or(version, azureVersion)
		config.AzureModelMapperFunc = func(string) string { return deployment }
	}
	config.HTTPClient = waitReader{}
	address := net.ParseIP(base.Hostname())
	local := base.Hostname() == "localhost" || address.IsLoopback() || address.IsPrivate()
	return &Backend{options: options, client: sdk.NewClientWithConfig(config), local: local}, nil
}

// Load implements model.Backend. It takes a hosted model for a capable one and a local
// model for a small one, and contacts neither.
func (b *Backend) Load(context.Context) (model.Info, error) {
	return model.Info{Context: cmp.Or(b.options.Context, DefaultContext), NativeCalls: !b.local}, nil
}

// Chat implements model.Backend.
func (b *Backend) Chat(ctx context.Context, request model.Request, stream func(model.Delta)) (model.Reply, error) {
	var wait time.Duration
	pieces, err := b.open(noteWait(ctx, &wait), request)
	if err != nil {
		return model.Reply{}, model.RetryAfter(b.explain(err), wait)
	}
	defer pieces.Close()
	reply, err := collect(pieces, stream)
	if err != nil {
		return reply, b.explain(err)
	}
	if text := (model.Request{Messages: request.Messages}).Size(); reply.PromptTokens > 0 && reply.PromptTokens < text/maxBytesPerToken {
		return reply, fmt.Errorf("%w: the server read only %d tokens of %d bytes", model.ErrContextFull, reply.PromptTokens, text)
	}
	return reply, nil
}

// open sends a request, and again without each kind of field that the server refuses.
func (b *Backend) open(ctx context.Context, request model.Request) (*sdk.ChatCompletionStream, error) {
	b.mu.Lock()
	spoken := b.dialect
	b.mu.Unlock()
	for {
		pieces, err := b.client.CreateChatCompletionStream(ctx, b.encode(request, spoken))
		switch {
		case err == nil:
			b.mu.Lock()
			b.dialect = spoken
			b.mu.Unlock()
			return pieces, nil
		case !spoken.reasoner && refusesSampling(err):
			spoken.reasoner = true
		case !spoken.plain && refuses(err, extras):
			spoken.plain = true
		default:
			return nil, err
		}
	}
}

func (b *Backend) encode(request model.Request, spoken dialect) sdk.ChatCompletionRequest {
	wire := sdk.ChatCompletionRequest{Model: b.options.Model}
	if !spoken.plain {
		wire.StreamOptions = &sdk.StreamOptions{IncludeUsage: true}
		if b.local { // llama-server and vLLM otherwise let a model think, and use up the reply's tokens
			wire.ChatTemplateKwargs = map[string]any{"enable_thinking": request.Think}
		}
	}
	if request.Odds && !spoken.plain && !spoken.reasoner {
		wire.LogProbs, wire.TopLogProbs = true, model.OddsListed
	}
	if !spoken.reasoner {
		wire.MaxTokens = request.MaxTokens //nolint:staticcheck // many compatible servers know no other name for it
		// The client leaves a zero out, and the server would then use its own default.
		wire.Temperature = max(float32(request.Temperature), leastTemperature)
	} else if request.MaxTokens > 0 {
		wire.MaxCompletionTokens = request.MaxTokens + reasoningTokens
	}
	if request.Schema != nil {
		wire.ResponseFormat = &sdk.ChatCompletionResponseFormat{
			Type:       sdk.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &sdk.ChatCompletionResponseFormatJSONSchema{Name: "reply", Schema: request.Schema},
		}
	}
	for _, message := range request.Messages {
		encoded := sdk.ChatCompletionMessage{Role: string(message.Role), Content: message.Content}
		if len(message.Calls) == 0 { // the client leaves an empty content out, and the protocol requires one
			encoded.Content = cmp.Or(encoded.Content, "(empty)")
		}
		if len(message.Images) > 0 {
			encoded.Content, encoded.MultiContent = "", []sdk.ChatMessagePart{{Type: sdk.ChatMessagePartTypeText, Text: message.Content}}
		}
		for _, picture := range message.Images {
			address := "data:" + http.DetectContentType(picture) + ";base64," + base64.StdEncoding.EncodeToString(picture)
			encoded.MultiContent = append(encoded.MultiContent, sdk.ChatMessagePart{Type: sdk.ChatMessagePartTypeImageURL, ImageURL: &sdk.ChatMessageImageURL{URL: address}})
		}
		for _, call := range message.Calls {
			function := sdk.FunctionCall{Name: call.Name, Arguments: call.Args}
			if json.Unmarshal([]byte(call.Args), new(map[string]any)) != nil {
				function.Arguments = "{}" // servers parse them again, and would refuse the whole conversation
			}
			encoded.ToolCalls = append(encoded.ToolCalls, sdk.ToolCall{ID: call.ID, Type: sdk.ToolTypeFunction, Function: function})
		}
		if message.Answers != nil {
			encoded.ToolCallID = message.Answers.ID
		}
		wire.Messages = append(wire.Messages, encoded)
	}
	for _, spec := range request.Tools {
		function := &sdk.FunctionDefinition{Name: spec.Name, Description: spec.Description, Parameters: spec.Schema}
		wire.Tools = append(wire.Tools, sdk.Tool{Type: sdk.ToolTypeFunction, Function: function})
	}
	return wire
}
