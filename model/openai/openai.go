// Package openai is a model.Backend for servers that speak OpenAI's chat completions:
// llama-server, LM Studio, vLLM, Azure, Anthropic's compatible route and hosted APIs.
package openai

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	sdk "github.com/sashabaranov/go-openai"

	"errand/model"
)

// DefaultContext is assumed, because the protocol cannot tell a context's size.
const DefaultContext = 16384

// leastTemperature stands for zero. Anything much smaller overflows in a server that divides by it.
const leastTemperature = 0.001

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
	// reasoner is set once the model has refused max_tokens or temperature.
	reasoner atomic.Bool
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
		config.APIVersion = cmp.Or(version, config.APIVersion)
		config.AzureModelMapperFunc = func(string) string { return deployment }
	}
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
	pieces, err := b.client.CreateChatCompletionStream(ctx, b.encode(request))
	if refusesSampling(err) && !b.reasoner.Swap(true) {
		pieces, err = b.client.CreateChatCompletionStream(ctx, b.encode(request))
	}
	if err != nil {
		return model.Reply{}, b.explain(err)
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

func (b *Backend) encode(request model.Request) sdk.ChatCompletionRequest {
	wire := sdk.ChatCompletionRequest{Model: b.options.Model, StreamOptions: &sdk.StreamOptions{IncludeUsage: true}}
	if !b.reasoner.Load() { // a reasoner's limit would have to cover its hidden thinking too
		wire.MaxTokens = request.MaxTokens //nolint:staticcheck // many compatible servers know no other name for it
		// The client leaves a zero out, and the server would then use its own default.
		wire.Temperature = max(float32(request.Temperature), leastTemperature)
	}
	if request.Schema != nil {
		wire.ResponseFormat = &sdk.ChatCompletionResponseFormat{
			Type:       sdk.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &sdk.ChatCompletionResponseFormatJSONSchema{Name: "reply", Schema: request.Schema},
		}
	}
	for _, message := range request.Messages {
		encoded := sdk.ChatCompletionMessage{Role: string(message.Role), Content: message.Content}
		if len(message.Images) > 0 {
			encoded.Content, encoded.MultiContent = "", []sdk.ChatMessagePart{{Type: sdk.ChatMessagePartTypeText, Text: message.Content}}
		}
		for _, picture := range message.Images {
			address := "data:" + http.DetectContentType(picture) + ";base64," + base64.StdEncoding.EncodeToString(picture)
			encoded.MultiContent = append(encoded.MultiContent, sdk.ChatMessagePart{Type: sdk.ChatMessagePartTypeImageURL, ImageURL: &sdk.ChatMessageImageURL{URL: address}})
		}
		for _, call := range message.Calls {
			function := sdk.FunctionCall{Name: call.Name, Arguments: cmp.Or(call.Args, "{}")}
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

func collect(pieces *sdk.ChatCompletionStream, stream func(model.Delta)) (model.Reply, error) {
	reply := model.Reply{Message: model.Message{Role: model.Assistant}, Cut: true}
	slots := map[int]int{} // the server's index of a call, to its place in reply.Calls
	for {
		piece, err := pieces.Recv()
		if errors.Is(err, io.EOF) {
			return reply, nil
		} else if err != nil {
			return reply, err
		}
		if piece.Usage != nil {
			reply.PromptTokens, reply.OutputTokens = piece.Usage.PromptTokens, piece.Usage.CompletionTokens
			if details := piece.Usage.PromptTokensDetails; details != nil {
				reply.CachedTokens = details.CachedTokens
			}
		}
		var delta model.Delta
		for _, choice := range piece.Choices {
			delta = model.Delta{Content: choice.Delta.Content + choice.Delta.Refusal, Thinking: choice.Delta.ReasoningContent}
			for _, part := range choice.Delta.ToolCalls {
				reply.Calls = addToCall(reply.Calls, slots, part)
			}
			if choice.FinishReason != "" {
				reply.Cut = choice.FinishReason == sdk.FinishReasonLength || choice.FinishReason == sdk.FinishReasonContentFilter
			}
		}
		reply.Content += delta.Content
		reply.Thinking += delta.Thinking
		if stream != nil {
			stream(delta)
		}
	}
}

// addToCall joins the parts of streamed calls. Some servers give every call the same index,
// or none, so a new id begins a new call too.
func addToCall(calls []model.Call, slots map[int]int, part sdk.ToolCall) []model.Call {
	index := *cmp.Or(part.Index, new(0))
	slot, known := slots[index]
	if !known || part.ID != "" && part.ID != calls[slot].ID {
		slot = len(calls)
		slots[index] = slot
		calls = append(calls, model.Call{ID: cmp.Or(part.ID, fmt.Sprint("call_", slot))})
	}
	calls[slot].Name = cmp.Or(calls[slot].Name, part.Function.Name)
	calls[slot].Args += part.Function.Arguments
	return calls
}
