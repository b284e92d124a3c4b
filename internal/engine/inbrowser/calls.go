package inbrowser

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"errand/model"
)

type object = map[string]any

// forTemplate is a request's messages and tools as chat templates take them.
func forTemplate(request model.Request) (messages, tools string) {
	var turns, offers []object
	for _, message := range request.Messages {
		turn := object{"role": message.Role, "content": message.Content}
		var calls []object
		for _, call := range message.Calls {
			args := object{}
			_ = json.Unmarshal([]byte(call.Args), &args) // broken ones were refused in the call's result
			calls = append(calls, object{"id": call.ID, "type": "function", "function": object{"name": call.Name, "arguments": args}})
		}
		if calls != nil {
			turn["tool_calls"] = calls
		} else if message.Answers != nil {
			turn["name"], turn["tool_call_id"] = message.Answers.Name, message.Answers.ID
		}
		turns = append(turns, turn)
	}
	for _, spec := range request.Tools {
		offers = append(offers, object{"type": "function", "function": object{"name": spec.Name, "description": spec.Description, "parameters": spec.Schema}})
	}
	return encode(turns), encode(offers)
}

func encode(value any) string {
	data, _ := json.Marshal(value) // it is plain data
	return string(data)
}

// Gemma 4 writes a call as <|tool_call>call:NAME{key:VALUE,…}<tool_call|>, with bare keys, and
// texts between two marks within which nothing is escaped.
const gemmaQuote = `<|"|>`

var (
	gemmaCall = regexp.MustCompile(`(?s)<\|tool_call>\s*call:([\w.-]+)\s*(\{.*?\})\s*<tool_call\|>`)
	bareKey   = regexp.MustCompile(`([{,]\s*)([^\s{}\[\],:"]+)\s*:`)
)

// gemmaCalls takes such calls out of a reply. Those of other models are JSON, which the agent finds itself.
func gemmaCalls(content string) (rest string, calls []model.Call) {
	for i, found := range gemmaCall.FindAllStringSubmatch(content, -1) {
		parts := strings.Split(found[2], gemmaQuote)
		for j, part := range parts {
			if parts[j] = bareKey.ReplaceAllString(part, `$1"$2":`); j%2 == 1 {
				parts[j] = encode(part)
			}
		}
		calls = append(calls, model.Call{ID: fmt.Sprint("call", i), Name: found[1], Args: strings.Join(parts, "")})
	}
	return strings.TrimSpace(gemmaCall.ReplaceAllString(content, "")), calls
}
