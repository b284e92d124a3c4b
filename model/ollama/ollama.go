// Package ollama is a model.Backend for Ollama's native API. Its OpenAI-compatible route
// will not do: that one cannot set the context's size, or forbid truncation.
package ollama

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ollama/ollama/api"
	kinds "github.com/ollama/ollama/types/model"

	"errand/model"
)

// DefaultContext leaves a prompt room to grow at its end, which keeps the server's cache.
const DefaultContext = 16384

// capableSize is the number of parameters from which a model makes its own tool calls.
const capableSize = 7e9

// leastVersion is the first Ollama that heeds truncate and shift.
var leastVersion = []int{0, 12, 6}

// contextFull is how Ollama's runners word it, from version to version.
var contextFull = regexp.MustCompile(`(exceeds|longer than) the (available |model's maximum )?context`)

// outOfMemory is how they word that, and the end of a runner that the system has killed.
var outOfMemory = regexp.MustCompile(`(?i)(out of|enough|insufficient|more system) (device )?memory|(failed|unable) to allocate|` +
	`signal: killed|running the model: .*(EOF|connection reset|forcibly closed)|runner has unexpectedly stopped`)

// Options say which model to use, and where.
type Options struct {
	// URL is the server's address, such as http://127.0.0.1:11434.
	URL   string
	Model string
	// Context is the size in tokens to ask for. Zero means DefaultContext. The model's own
	// limit caps it.
	Context int
}

// Backend is one model on an Ollama server.
type Backend struct {
	options Options
	client  *api.Client

	mu     sync.Mutex
	traits *traits
	last   model.Request
}

type traits struct {
	model.Info
	thinks bool
	// isGGUF is true for a model that llama.cpp runs.
	isGGUF bool
}

// New checks the options. It does not contact the server.
func New(options Options) (*Backend, error) {
	base, err := url.Parse(options.URL)
	if err != nil || base.Host == "" {
		return nil, fmt.Errorf("%q is not the address of an Ollama server, such as http://127.0.0.1:11434", options.URL)
	}
	base.Path = strings.TrimSuffix(strings.TrimSuffix(base.Path, "/"), "/v1")
	return &Backend{options: options, client: api.NewClient(base, http.DefaultClient)}, nil
}

// Load implements model.Backend. A chat without messages loads the weights.
func (b *Backend) Load(ctx context.Context) (model.Info, error) {
	t, err := b.describe(ctx)
	if err != nil {
		return model.Info{}, err
	}
	err = b.client.Chat(ctx, b.newRequest(t), func(api.ChatResponse) error { return nil })
	return t.Info, b.explain(err)
}

func (b *Backend) describe(ctx context.Context) (*traits, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.traits != nil {
		return b.traits, nil
	}
	shown, err := b.client.Show(ctx, &api.ShowRequest{Model: b.options.Model})
	if err != nil {
		return nil, b.explain(err)
	}
	if err := b.checkVersion(ctx); err != nil {
		return nil, err
	}
	t := &traits{thinks: slices.Contains(shown.Capabilities, kinds.CapabilityThinking), isGGUF: shown.Details.Format == "gguf"}
	t.Context = cmp.Or(b.options.Context, DefaultContext)
	if limit, ok := shown.ModelInfo[fmt.Sprint(shown.ModelInfo["general.architecture"], ".context_length")].(float64); ok {
		t.Context = min(t.Context, int(limit))
	}
	parameters, _ := shown.ModelInfo["general.parameter_count"].(float64)
	t.NativeCalls = parameters >= capableSize && slices.Contains(shown.Capabilities, kinds.CapabilityTools)
	t.Blind = !slices.Contains(shown.Capabilities, kinds.CapabilityVision)
	b.traits = t
	return t, nil
}

// checkVersion lets pass a server that does not tell, and a build from source, which says 0.0.0.
func (b *Backend) checkVersion(ctx context.Context) error {
	version, _ := b.client.Version(ctx)
	var got [3]int
	_, _ = fmt.Sscanf(version, "%d.%d.%d", &got[0], &got[1], &got[2])
	if got != [3]int{} && slices.Compare(got[:], leastVersion) < 0 {
		return fmt.Errorf("the Ollama at %s is version %s, which cuts a long prompt without saying so: upgrade it to %d.%d.%d or later",
			b.options.URL, version, leastVersion[0], leastVersion[1], leastVersion[2])
	}
	return nil
}

// newRequest sets what must be the same in every request, or the server would reload the model.
func (b *Backend) newRequest(t *traits) *api.ChatRequest {
	return &api.ChatRequest{
		Model:    b.options.Model,
		Truncate: new(false),
		Shift:    new(false),
		Options:  map[string]any{"num_ctx": t.Context},
	}
}

// Chat implements model.Backend.
func (b *Backend) Chat(ctx context.Context, request model.Request, stream func(model.Delta)) (model.Reply, error) {
	t, err := b.describe(ctx)
	if err != nil {
		return model.Reply{}, err
	}
	wire, err := b.encode(t, request)
	if err != nil {
		return model.Reply{}, err
	}
	reply := model.Reply{Message: model.Message{Role: model.Assistant}}
	begun, finished := false, false
	err = b.client.Chat(ctx, wire, func(piece api.ChatResponse) error {
		begun = true
		if len(piece.Logprobs) > 0 && reply.Odds == nil {
			reply.Odds = oddsOf(piece.Logprobs[0])
		}
		for _, token := range piece.Logprobs {
			reply.Surprise -= token.Logprob
		}
		reply.Content += piece.Message.Content
		reply.Thinking += piece.Message.Thinking
		for _, call := range piece.Message.ToolCalls {
			reply.Calls = append(reply.Calls, model.Call{ID: call.ID, Name: call.Function.Name, Args: call.Function.Arguments.String()})
		}
		if piece.Done {
			finished, reply.Cut = true, piece.DoneReason == "length"
			reply.PromptTokens, reply.OutputTokens = piece.PromptEvalCount, piece.EvalCount
			if reply.CacheGuessed = piece.PromptEvalCachedCount == nil; reply.CacheGuessed {
				reply.CachedTokens = int(b.repeated(request) * float64(reply.PromptTokens))
			} else {
				reply.CachedTokens = *piece.PromptEvalCachedCount
			}
		}
		if stream != nil {
			stream(model.Delta{Content: piece.Message.Content, Thinking: piece.Message.Thinking})
		}
		return nil
	})
	switch {
	case err == nil && !begun: // the client takes any status for success if it has no body, as a proxy's may not
		err = errors.New("its answer was empty")
	case err == nil && !finished, err != nil && strings.Contains(err.Error(), "token repeat limit"):
		// Older and newer servers end a stream in these ways when the model repeats one token over and over.
		reply.Cut, err = true, nil
	}
	return reply, b.explain(err)
}

func oddsOf(first api.Logprob) map[string]float64 {
	odds := map[string]float64{first.Token: math.Exp(first.Logprob)}
	for _, other := range first.TopLogprobs {
		odds[other.Token] = math.Exp(other.Logprob)
	}
	return odds
}

// repeated is the share of a request that is the same as the beginning of the one before.
func (b *Backend) repeated(request model.Request) float64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	last, same := b.last, 0
	if b.last = request; !reflect.DeepEqual(last.Tools, request.Tools) {
		return 0
	}
	for same < min(len(last.Messages), len(request.Messages)) && reflect.DeepEqual(last.Messages[same], request.Messages[same]) {
		same++
	}
	if same == 0 {
		return 0
	}
	return float64(model.Request{Messages: request.Messages[:same], Tools: request.Tools}.Size()) / float64(max(1, request.Size()))
}

func (b *Backend) encode(t *traits, request model.Request) (*api.ChatRequest, error) {
	wire := b.newRequest(t)
	wire.Format = request.Schema
	if t.isGGUF {
		wire.Format = inOrder(request.Schema)
	}
	wire.Options["temperature"] = request.Temperature
	wire.Options["repeat_penalty"] = 1 // an agent must copy names and values exactly
	if request.MaxTokens > 0 {
		wire.Options["num_predict"] = request.MaxTokens
	}
	if request.Odds {
		wire.Logprobs, wire.TopLogprobs = true, model.OddsListed
	}
	if t.thinks {
		wire.Think = &api.ThinkValue{Value: request.Think}
	}
	for _, message := range request.Messages {
		encoded := api.Message{Role: string(message.Role), Content: message.Content}
		for _, picture := range message.Images {
			encoded.Images = append(encoded.Images, picture)
		}
		for _, call := range message.Calls {
			function := api.ToolCallFunction{Name: call.Name, Arguments: api.NewToolCallFunctionArguments()}
			_ = json.Unmarshal([]byte(call.Args), &function.Arguments) // broken ones were refused in the call's result
			encoded.ToolCalls = append(encoded.ToolCalls, api.ToolCall{ID: call.ID, Function: function})
		}
		if message.Answers != nil {
			encoded.ToolName, encoded.ToolCallID = message.Answers.Name, message.Answers.ID
		}
		wire.Messages = append(wire.Messages, encoded)
	}
	for _, spec := range request.Tools {
		function := api.ToolFunction{Name: spec.Name, Description: spec.Description}
		if err := json.Unmarshal(spec.Schema, &function.Parameters); err != nil {
			return nil, fmt.Errorf("the schema of %s does not suit Ollama: %w", spec.Name, err)
		}
		wire.Tools = append(wire.Tools, api.Tool{Type: "function", Function: function})
	}
	return wire, nil
}

func (b *Backend) explain(err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	var status api.StatusError
	answered := errors.As(err, &status)
	switch text := err.Error(); {
	case contextFull.MatchString(text):
		return fmt.Errorf("%w: %s", model.ErrContextFull, cmp.Or(status.ErrorMessage, text))
	case outOfMemory.MatchString(text):
		return fmt.Errorf("%w: %w: Ollama at %s: %w", model.ErrUnavailable, model.ErrOutOfMemory, b.options.URL, err)
	case strings.Contains(text, "does not support tools"), strings.Contains(text, "invalid JSON schema"):
		return fmt.Errorf("%w: %s", model.ErrUnsupported, cmp.Or(status.ErrorMessage, text))
	case status.StatusCode == http.StatusNotFound && strings.Contains(text, "model"):
		return fmt.Errorf("%w %q on Ollama at %s", model.ErrUnknownModel, b.options.Model, b.options.URL)
	case answered && status.StatusCode < http.StatusInternalServerError && status.StatusCode != http.StatusTooManyRequests,
		errors.As(err, new(api.AuthorizationError)):
		return fmt.Errorf("the Ollama server at %s refused: %w", b.options.URL, err)
	default:
		return fmt.Errorf("%w: Ollama at %s: %w", model.ErrUnavailable, b.options.URL, err)
	}
}
