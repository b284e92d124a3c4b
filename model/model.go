// Package model is the seam between the agent and a language model. The packages ollama
// and openai implement it.
package model

import (
	"context"
	"encoding/json"
	"errors"
)

// Backend is one model on one server.
type Backend interface {
	// Load makes the model ready, and says what it can do.
	Load(ctx context.Context) (Info, error)
	// Chat returns the next message. It calls stream, if not nil, with each piece as it comes.
	Chat(ctx context.Context, request Request, stream func(Delta)) (Reply, error)
}

// Info describes a model.
type Info struct {
	// Context is how many tokens a prompt and its reply may hold together.
	Context int
	// NativeCalls is true for a model that does better with its own tool calls than with a
	// reply held to a schema.
	NativeCalls bool
	// Blind is true for a model that is known to take no pictures.
	Blind bool
}

// Role says who wrote a message.
type Role string

// The roles.
const (
	System    Role = "system"
	User      Role = "user"
	Assistant Role = "assistant"
	Tool      Role = "tool"
)

// Message is one turn of a conversation.
type Message struct {
	Role    Role   `json:"role"`
	Content string `json:"content"`
	// Images are PNG or JPEG pictures that go with a User message.
	Images [][]byte `json:"-"`
	// Calls are the native tool calls of an Assistant message.
	Calls []Call `json:"calls,omitempty"`
	// Reasoning is the Thinking of the reply that an Assistant message repeats. Some servers need it back.
	Reasoning string `json:"-"`
	// Answers is the call whose result a Tool message holds.
	Answers *Call `json:"answers,omitempty"`
}

// Call is a native tool call. Args is the model's own text, which may not be valid JSON.
type Call struct {
	ID   string `json:"id,omitempty"`
	Name string `json:"name"`
	Args string `json:"args,omitempty"`
	// Signature is what a server has attached to the call, and needs back unchanged.
	Signature string `json:"-"`
}

// ToolSpec offers a tool for native calls.
type ToolSpec struct {
	Name        string
	Description string
	Schema      json.RawMessage
}

// OddsListed is how many tokens a backend asks the odds of. Servers allow 20.
const OddsListed = 10

// Request asks for the next message. It sets Tools or Schema, or neither for free text.
type Request struct {
	Messages []Message
	Tools    []ToolSpec
	// Schema is a JSON Schema that the reply's content must match.
	Schema      json.RawMessage
	Temperature float64
	// MaxTokens bounds the reply. Zero leaves that to the server.
	MaxTokens int
	// Think asks a model that can reason before it replies to do so.
	Think bool
	// Odds asks for the probabilities of the reply and of its first token. A backend need not heed it.
	Odds bool
}

// Delta is a piece of a reply. It is empty when the server only gave a sign of life.
type Delta struct {
	Content  string
	Thinking string
}

// Reply is a model's message with its cost.
type Reply struct {
	Message
	Thinking string
	// Cut is true when the reply stopped at a limit and not at its end.
	Cut          bool
	PromptTokens int
	OutputTokens int
	// CachedTokens are those of the prompt that the server did not have to read again.
	CachedTokens int
	// CacheGuessed is true when the server does not say, and they are those of the part that repeats the last request.
	CacheGuessed bool
	// Odds has the probability of each of the likeliest first tokens, if that was asked for and the server tells.
	Odds map[string]float64
	// Surprise is then the negative logarithm of the whole reply's probability: zero for a reply that was certain.
	Surprise float64
}

// Backends wrap these errors so that callers can tell what to do.
var (
	// ErrContextFull means that the prompt does not fit. No backend cuts it silently.
	ErrContextFull = errors.New("the prompt does not fit the model's context")
	// ErrUnknownModel means that the server does not have the model.
	ErrUnknownModel = errors.New("unknown model")
	// ErrUnavailable means that the server is down, busy or silent; a retry may succeed.
	ErrUnavailable = errors.New("the model server is unavailable")
	// ErrOutOfMemory means that the server could not load the model, or that the model's process has died, which is most often
	// for want of memory. It comes with ErrUnavailable.
	ErrOutOfMemory = errors.New("the model seems to have run out of memory")
	// ErrUnsupported means that the server refuses the request's Tools or its Schema.
	ErrUnsupported = errors.New("the model server does not support this kind of request")
)

// Size is the length in bytes of the text that the model reads for the request.
func (r Request) Size() int {
	size := 0
	for _, message := range r.Messages {
		size += len(message.Content)
		for _, call := range message.Calls {
			size += len(call.Name) + len(call.Args)
		}
	}
	for _, spec := range r.Tools {
		size += len(spec.Name) + len(spec.Description) + len(spec.Schema)
	}
	return size
}
