package rig

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"errand/model"
)

// Turn answers one request of a Script.
type Turn func(context.Context, model.Request) (model.Reply, error)

// Say is a turn that replies with a text.
func Say(text string) Turn {
	return func(context.Context, model.Request) (model.Reply, error) {
		return model.Reply{Message: model.Message{Role: model.Assistant, Content: text}}, nil
	}
}

// Act is a turn that takes an action, in the constrained form. args are the members of a JSON object.
func Act(tool, args string) Turn {
	if args != "" {
		args = ", " + args
	}
	return Say(fmt.Sprintf(`{"thought": "next", "action": {"tool": %q%s}}`, tool, args))
}

// Stall is a turn that closes reached, and then says nothing until it is cancelled.
func Stall(reached chan<- struct{}) Turn {
	return func(ctx context.Context, _ model.Request) (model.Reply, error) {
		close(reached)
		<-ctx.Done()
		return model.Reply{}, ctx.Err()
	}
}

// Script is a model.Backend that plays its turns in order. It is for testing the logic around
// a model, and says nothing about how well any model does.
type Script struct {
	Info  model.Info
	Turns []Turn
	// Advice answers the planner's questions, which take no turn. Its keys are parts of their prompts, and the longest
	// that fits is taken. Without it the script makes no plan, and the task is done step by step.
	Advice map[string]string

	mu       sync.Mutex
	requests []model.Request
}

// Load implements model.Backend.
func (s *Script) Load(context.Context) (model.Info, error) {
	return model.Info{Context: cmp.Or(s.Info.Context, 16384), NativeCalls: s.Info.NativeCalls}, nil
}

// Chat implements model.Backend. It counts a token for every four bytes.
func (s *Script) Chat(ctx context.Context, request model.Request, _ func(model.Delta)) (model.Reply, error) {
	if request.Odds {
		return s.advise(request.Messages[len(request.Messages)-1].Content)
	}
	s.mu.Lock()
	request.Messages = slices.Clone(request.Messages)
	s.requests = append(s.requests, request)
	turn := len(s.requests) - 1
	s.mu.Unlock()
	if turn >= len(s.Turns) {
		return model.Reply{}, errors.New("the script has run out")
	}
	reply, err := s.Turns[turn](ctx, request)
	reply.PromptTokens, reply.OutputTokens = request.Size()/4, len(reply.Content)/4
	return reply, err
}

func (s *Script) advise(prompt string) (model.Reply, error) {
	key := ""
	for part := range s.Advice {
		if strings.Contains(prompt, part) && len(part) > len(key) {
			key = part
		}
	}
	if key == "" {
		return model.Reply{}, fmt.Errorf("the script has no advice on %q", prompt)
	}
	return model.Reply{Message: model.Message{Role: model.Assistant, Content: s.Advice[key]}}, nil
}

// Requests lists what the script has been asked.
func (s *Script) Requests() []model.Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Last is the last message of the latest request.
func (s *Script) Last() string {
	requests := s.Requests()
	messages := requests[len(requests)-1].Messages
	return messages[len(messages)-1].Content
}

// Serve offers the script as an OpenAI-compatible server until the test ends, and returns its address.
func (s *Script) Serve(t testing.TB) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Messages []model.Message
			Logprobs bool
		}
		err := json.NewDecoder(r.Body).Decode(&request)
		var reply model.Reply
		if err == nil {
			reply, err = s.Chat(r.Context(), model.Request{Messages: request.Messages, Odds: request.Logprobs}, nil)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		content, _ := json.Marshal(reply.Content)
		fmt.Fprintf(w, `data: {"choices":[{"delta":{"content":%s},"finish_reason":"stop"}],"usage":{"prompt_tokens":%d,"completion_tokens":%d}}`+"\n\ndata: [DONE]\n\n",
			content, reply.PromptTokens, reply.OutputTokens)
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL
}
