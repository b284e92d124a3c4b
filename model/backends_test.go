package model_test

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"errand/agent"
	"errand/internal/rig"
	"errand/model"
	"errand/tool"
)

func asking(text string) model.Request {
	return model.Request{Messages: []model.Message{{Role: model.User, Content: text}}, MaxTokens: 12}
}

// subject is a server that has been started.
type subject struct {
	server
	url string
}

func (s subject) open(t *testing.T, url, name string) model.Backend {
	backend, err := s.connect(url, name)
	if err != nil {
		t.Fatal(err)
	}
	return backend
}

// One suite for every server. Each case has a backend of its own, which knows nothing of the server yet.
func TestBackends(t *testing.T) {
	for kind, server := range servers {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			s := subject{server, server.start(t)}
			for name, check := range map[string]func(*testing.T, model.Backend){
				"loads": s.loads,
				"streams a reply that is held to a schema":      s.streams,
				"keeps the order of a schema's keys":            s.keepsOrder,
				"tells the odds of the first token":             s.tellsOdds,
				"says when a reply was cut":                     s.saysCut,
				"takes back a call whose arguments were broken": s.takesBrokenCall,
				"carries a task through several calls":          s.carriesTask,
				"names each failure":                            s.namesFailures,
			} {
				t.Run(name, func(t *testing.T) { check(t, s.open(t, s.url, rig.Tiny)) })
			}
		})
	}
}

func (s subject) loads(t *testing.T, backend model.Backend) {
	if info, err := backend.Load(t.Context()); err != nil || info.NativeCalls || info.Context == 0 || info.Blind != s.isBlind {
		t.Errorf("got %+v, %v", info, err)
	}
}

func (subject) streams(t *testing.T, backend model.Backend) {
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
	if strings.TrimSpace(streamed.String()) != strings.TrimSpace(reply.Content) || pieces < 5 || reply.PromptTokens < 9 || reply.OutputTokens < 9 {
		t.Errorf("streamed %q in %d pieces for %+v", streamed.String(), pieces, reply)
	}
}

// A model writes from left to right, so a thought helps only before its action, and a tool must come before its arguments.
func (s subject) keepsOrder(t *testing.T, backend model.Backend) {
	if s.mayReorder {
		t.Skip("this route may sort them")
	}
	request := asking("act")
	request.MaxTokens = 400
	request.Schema = json.RawMessage(`{"type":"object","required":["thought","action"],"additionalProperties":false,"properties":{
		"thought":{"type":"string","enum":["a"],"maxLength":9},
		"action":{"anyOf":[{"type":"object","required":["tool","text"],"additionalProperties":false,"properties":{
			"tool":{"enum":["type"]},"text":{"enum":["b"]},"submit":{"enum":[true]}}}]}}}`)
	reply, err := backend.Chat(t.Context(), request, nil)
	want := regexp.MustCompile(`^{"thought":"a","action":{"tool":"type","text":"b"(,"submit":true)?}}$`)
	if err != nil || !want.MatchString(strings.Join(strings.Fields(reply.Content), "")) {
		t.Errorf("got %q, %v", reply.Content, err)
	}
}

func (s subject) tellsOdds(t *testing.T, backend model.Backend) {
	request := asking("choose")
	request.MaxTokens, request.Odds = 1, true
	reply, err := backend.Chat(t.Context(), request, nil)
	total := 0.0
	for _, probability := range reply.Odds {
		total += probability
	}
	areTold := len(reply.Odds) >= 2 && total > 0 && total <= 1.001 && reply.Surprise > 0
	if err != nil || areTold == s.tellsNoOdds {
		t.Errorf("got the odds %v, %v", reply.Odds, err)
	}
}

func (subject) saysCut(t *testing.T, backend model.Backend) {
	request := asking("go on")
	request.Schema = json.RawMessage(`{"enum":["a reply that is far longer than twelve bytes"]}`)
	if reply, err := backend.Chat(t.Context(), request, nil); err != nil || !reply.Cut || reply.Content == "" {
		t.Errorf("got %.50q, cut %t, %v", reply.Content, reply.Cut, err)
	}
}

func (subject) takesBrokenCall(t *testing.T, backend model.Backend) {
	request, call := asking("wave"), model.Call{ID: "a", Name: "wave", Args: `{"hand": "le`}
	request.Messages = append(request.Messages, model.Message{Role: model.Assistant, Calls: []model.Call{call}}, model.Message{Role: model.Tool, Answers: &call})
	if _, err := backend.Chat(t.Context(), request, nil); err != nil {
		t.Error(err)
	}
}

func (s subject) carriesTask(t *testing.T, backend model.Backend) {
	if !s.followsOrders {
		t.Skip("random weights make no calls")
	}
	type start struct {
		From int `json:"from"`
	}
	var registry tool.Registry
	registry.Add(tool.New(tool.Spec{Name: "count", Description: "Count on.", Effect: tool.Read}, func(_ context.Context, args start) (tool.Result, error) {
		return tool.Result{Text: strconv.Itoa(args.From + 1)}, nil
	}))
	result := agent.New(backend, &registry, agent.Options{Calling: agent.Native}).Run(t.Context(), "Count to two.")
	if result.Err != nil || strings.TrimSpace(result.Answer) != "2" || result.ModelCalls != 3 {
		t.Errorf("got %+v", result)
	}
}

func (s subject) namesFailures(t *testing.T, backend model.Backend) {
	withTools := asking("hello")
	withTools.Tools = []model.ToolSpec{{Name: "wave", Schema: json.RawMessage(`{"type":"object","properties":{}}`)}}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, c := range []struct {
		backend  model.Backend
		ctx      context.Context
		request  model.Request
		want     error
		succeeds bool
	}{
		{backend, t.Context(), asking(strings.Repeat("0123456789", 5000)), model.ErrContextFull, false},
		{backend, t.Context(), withTools, model.ErrUnsupported, s.takesTools},
		{backend, cancelled, asking("hello"), context.Canceled, false},
		{s.open(t, s.url, "absent"), t.Context(), asking("hello"), model.ErrUnknownModel, s.takesAnyName},
		{s.open(t, rig.DeadURL(), rig.Tiny), t.Context(), asking("hello"), model.ErrUnavailable, false},
	} {
		if c.succeeds {
			c.want = nil
		}
		if _, err := c.backend.Chat(c.ctx, c.request, nil); !errors.Is(err, c.want) {
			t.Errorf("got %v, want %v", err, c.want)
		}
	}
}
