package cli_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

type object = map[string]any

// clientCall is a call of one of errand's tools, by its own name. Without a name it ends the conversation.
type clientCall struct {
	tool string
	args object
}

// clientTurn chooses the next call, given the result of the last.
type clientTurn func(result string) clientCall

// modelAPI is the wire format of one vendor's models.
type modelAPI struct {
	// result is the latest result of a tool in a request, in any shape.
	result func(request object) any
	// events are the stream that makes a call, or says that all is done.
	events func(id string, call clientCall) []object
}

// clientModel is a scripted model for a real MCP client.
type clientModel struct {
	URL string

	mu    sync.Mutex
	turns []clientTurn
	taken int
	// opening is the first request that offered errand's tools.
	opening string
}

func serveClientModel(t *testing.T, api modelAPI, turns []clientTurn) *clientModel {
	m := &clientModel{turns: turns}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		var request object
		if json.Unmarshal(body, &request) != nil {
			http.NotFound(w, r)
			return
		}
		id, call := m.next(string(body), func() string { return textsIn(api.result(request)) })
		w.Header().Set("Content-Type", "text/event-stream")
		for _, event := range api.events(id, call) {
			if kind, isNamed := event["type"]; isNamed {
				fmt.Fprintf(w, "event: %s\n", kind)
			}
			fmt.Fprintf(w, "data: %s\n\n", asJSON(event))
		}
	}))
	t.Cleanup(server.Close)
	m.URL = server.URL
	return m
}

// next takes no turn for a request on the side, such as one for the conversation's title.
func (m *clientModel) next(body string, result func() string) (id string, call clientCall) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !strings.Contains(body, "browser_navigate_back") || m.taken == len(m.turns) {
		return "aside", clientCall{}
	}
	if m.taken == 0 {
		m.opening = body
	}
	m.taken++
	return fmt.Sprint("call_", m.taken), m.turns[m.taken-1](result())
}

func asJSON(value any) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

// textsIn joins every text in a decoded value.
func textsIn(value any) (texts string) {
	switch value := value.(type) {
	case string:
		return value + "\n"
	case []any:
		for _, item := range value {
			texts += textsIn(item)
		}
	case object:
		for _, member := range value {
			texts += textsIn(member)
		}
	}
	return texts
}

// lastWith finds the last item of a list whose JSON has a mark.
func lastWith(list any, mark string) (found any) {
	items, _ := list.([]any)
	for _, item := range items {
		if strings.Contains(asJSON(item), mark) {
			found = item
		}
	}
	return found
}

var responsesAPI = modelAPI{
	result: func(request object) any { return lastWith(request["input"], `"function_call_output"`) },
	events: func(id string, call clientCall) []object {
		item := object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": "Done."}}}
		if call.tool != "" {
			item = object{
				"type": "function_call", "call_id": id, "namespace": "mcp__errand", "name": call.tool, "arguments": asJSON(call.args),
			}
		}
		return []object{
			{"type": "response.output_item.done", "item": item},
			{"type": "response.completed", "response": object{"id": id}},
		}
	},
}

var messagesAPI = modelAPI{
	result: func(request object) any { return lastWith(request["messages"], `"tool_result"`) },
	events: func(id string, call clientCall) []object {
		block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": "Done."}, "end_turn"
		if call.tool != "" {
			block = object{"type": "tool_use", "id": id, "name": "mcp__errand__" + call.tool, "input": object{}}
			delta, stop = object{"type": "input_json_delta", "partial_json": asJSON(call.args)}, "tool_use"
		}
		usage := object{"input_tokens": 1, "output_tokens": 1}
		message := object{"id": id, "type": "message", "role": "assistant", "model": "script", "content": []any{}, "usage": usage}
		return []object{
			{"type": "message_start", "message": message},
			{"type": "content_block_start", "index": 0, "content_block": block},
			{"type": "content_block_delta", "index": 0, "delta": delta},
			{"type": "content_block_stop", "index": 0},
			{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
			{"type": "message_stop"},
		}
	},
}

var geminiAPI = modelAPI{
	result: func(request object) any { return lastWith(request["contents"], `"functionResponse"`) },
	events: func(_ string, call clientCall) []object {
		part := object{"text": "Done."}
		if call.tool != "" {
			part = object{"functionCall": object{"name": "mcp_errand_" + call.tool, "args": call.args}}
		}
		content := object{"role": "model", "parts": []object{part}}
		return []object{{"candidates": []object{{"content": content, "finishReason": "STOP"}}}}
	},
}

var chatAPI = modelAPI{
	result: func(request object) any { return lastWith(request["messages"], `"role":"tool"`) },
	events: func(id string, call clientCall) []object {
		delta, stop := object{"role": "assistant", "content": "Done."}, "stop"
		if call.tool != "" {
			function := object{"name": "errand_" + call.tool, "arguments": asJSON(call.args)}
			calls := []object{{"index": 0, "id": id, "type": "function", "function": function}}
			delta, stop = object{"role": "assistant", "tool_calls": calls}, "tool_calls"
		}
		return []object{{"id": id, "choices": []object{{"index": 0, "delta": delta, "finish_reason": stop}}}}
	},
}
