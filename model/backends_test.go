package model_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"errand/internal/rig"
	"errand/model"
	"errand/model/ollama"
	"errand/model/openai"
)

var backends = map[string]func(url, name string) (model.Backend, error){
	"ollama": func(url, name string) (model.Backend, error) {
		return ollama.New(ollama.Options{URL: url, Model: name, Context: 512})
	},
	"openai": func(url, name string) (model.Backend, error) {
		return openai.New(openai.Options{URL: url, Model: name})
	},
}

func asking(text string) model.Request {
	return model.Request{Messages: []model.Message{{Role: model.User, Content: text}}, MaxTokens: 12}
}

// One suite for every backend, against a real server.
func TestBackends(t *testing.T) {
	for kind, connect := range backends {
		t.Run(kind, func(t *testing.T) {
			server := rig.Ollama(t)
			open := func(url, name string) model.Backend {
				backend, err := connect(url, name)
				if err != nil {
					t.Fatal(err)
				}
				return backend
			}
			backend := open(server.URL, rig.Tiny)
			if info, err := backend.Load(t.Context()); err != nil || info.NativeCalls || info.Context == 0 || info.Blind != (kind == "ollama") {
				t.Fatalf("Load: %+v, %v", info, err)
			}

			t.Run("streams a reply that is held to a schema", func(t *testing.T) {
				request := asking("选一个")
				request.MaxTokens = 400
				request.Schema = json.RawMessage(`{"type":"object","properties":{"pick":{"enum":["北京 [e1]"]}},"required":["pick"],"additionalProperties":false}`)
				var streamed strings.Builder
				pieces := 0
				reply, err := backend.Chat(t.Context(), request, func(delta model.Delta) {
					streamed.WriteString(delta.Content)
					pieces++
				})
				var got struct{ Pick string }
				if err != nil || json.Unmarshal([]byte(reply.Content), &got) != nil || got.Pick != "北京 [e1]" || reply.Cut {
					t.Fatalf("got %+v, %v", reply, err)
				}
				if streamed.String() != reply.Content || pieces < 5 || reply.PromptTokens < 9 || reply.OutputTokens < 9 {
					t.Errorf("streamed %q in %d pieces for %+v", streamed.String(), pieces, reply)
				}
			})

			t.Run("tells the odds of the first token", func(t *testing.T) {
				request := asking("choose")
				request.MaxTokens, request.Odds = 1, true
				reply, err := backend.Chat(t.Context(), request, nil)
				total := 0.0
				for _, probability := range reply.Odds {
					total += probability
				}
				if err != nil || len(reply.Odds) < 2 || total <= 0 || total > 1.001 || reply.Surprise <= 0 {
					t.Errorf("got %+v, %v", reply, err)
				}
			})

			t.Run("says when a reply was cut", func(t *testing.T) {
				request := asking("go on")
				request.Schema = json.RawMessage(`{"enum":["a reply that is far longer than twelve bytes"]}`)
				if reply, err := backend.Chat(t.Context(), request, nil); err != nil || !reply.Cut {
					t.Errorf("got %+v, %v", reply, err)
				}
			})

			t.Run("takes back a call whose arguments were broken", func(t *testing.T) {
				request, call := asking("wave"), model.Call{ID: "a", Name: "wave", Args: `{"hand": "le`}
				request.Messages = append(request.Messages, model.Message{Role: model.Assistant, Calls: []model.Call{call}}, model.Message{Role: model.Tool, Answers: &call})
				if _, err := backend.Chat(t.Context(), request, nil); err != nil {
					t.Error(err)
				}
			})

			t.Run("names each failure", func(t *testing.T) {
				withTools := asking("hello")
				withTools.Tools = []model.ToolSpec{{Name: "wave", Schema: json.RawMessage(`{"type":"object","properties":{}}`)}}
				cancelled, cancel := context.WithCancel(t.Context())
				cancel()
				for _, c := range []struct {
					backend model.Backend
					ctx     context.Context
					request model.Request
					want    error
				}{
					{backend, t.Context(), asking(strings.Repeat("0123456789", 5000)), model.ErrContextFull},
					{backend, t.Context(), withTools, model.ErrUnsupported},
					{backend, cancelled, asking("hello"), context.Canceled},
					{open(server.URL, "absent"), t.Context(), asking("hello"), model.ErrUnknownModel},
					{open(rig.DeadURL(), rig.Tiny), t.Context(), asking("hello"), model.ErrUnavailable},
				} {
					if _, err := c.backend.Chat(c.ctx, c.request, nil); !errors.Is(err, c.want) {
						t.Errorf("got %v, want %v", err, c.want)
					}
				}
			})
		})
	}
}
