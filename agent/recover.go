package agent

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"errand/model"
	"errand/tool"
)

var (
	reasoning = regexp.MustCompile(`(?s)<think>.*?(</think>|$)`)
	// opening is what comes before a call's arguments: name( or name {
	opening = regexp.MustCompile("(\\w+)[`*]*\\s*\\(?\\s*$")
	keyword = regexp.MustCompile(`^\s*,?\s*(\w+)\s*[=:]\s*("(?:[^"\\]|\\.)*"|'[^']*'|[\w.-]+)`)
	written = regexp.MustCompile(`(\w+)\(`)
)

// recoverCalls finds the calls in a reply's text: the constrained form, the JSON that models
// put in tags or code fences, and calls written as code. A call to an unknown tool is found
// only where its form leaves no doubt that it is one.
func recoverCalls(text string, verbs []*tool.Tool) (thought string, calls []model.Call) {
	text = reasoning.ReplaceAllString(text, "")
	known := func(name string) bool {
		return slices.ContainsFunc(verbs, func(t *tool.Tool) bool { return t.Name == name })
	}
	add := func(name string, args any) {
		if call := (model.Call{Name: name, Args: string(encode(args))}); !slices.Contains(calls, call) {
			calls = append(calls, call)
		}
	}
	for text != "" {
		at := strings.IndexByte(text, '{')
		if at < 0 {
			at = len(text)
		}
		for _, match := range written.FindAllStringSubmatchIndex(text[:at], -1) {
			if args, ok := keywordArguments(text[match[1]:]); ok && known(text[match[2]:match[3]]) {
				add(text[match[2]:match[3]], args)
			}
		}
		decoder := json.NewDecoder(strings.NewReader(text[at:]))
		decoder.UseNumber()
		var object map[string]any
		if decoder.Decode(&object) != nil {
			text = text[min(at+1, len(text)):]
			continue
		}
		if before := opening.FindStringSubmatch(text[:at]); before != nil && known(before[1]) && object["tool"] == nil && object["name"] == nil {
			add(before[1], object)
		} else if said, name, args := callIn(object, known); name != "" {
			thought = cmp.Or(thought, said)
			add(name, args)
		}
		text = text[at+int(decoder.InputOffset()):]
	}
	return thought, calls
}

func callIn(object map[string]any, known func(string) bool) (thought, name string, args any) {
	thought, _ = object["thought"].(string)
	delete(object, "thought")
	for _, key := range []string{"action", "function", "tool_call"} {
		if inner, ok := object[key].(map[string]any); ok {
			_, name, args = callIn(inner, known)
			return thought, name, args
		}
	}
	for _, key := range []string{"tool", "name", "function", "action"} {
		name, ok := object[key].(string)
		if !ok {
			continue
		}
		for _, holder := range []string{"arguments", "parameters", "args", "action_input"} {
			if args, ok := object[holder]; ok {
				return thought, name, args
			}
		}
		if key == "tool" || known(name) {
			delete(object, key)
			return thought, name, object
		}
	}
	return "", "", nil
}

// keywordArguments reads `a="x", b=3)`.
func keywordArguments(text string) (map[string]any, bool) {
	args := map[string]any{}
	for match := keyword.FindStringSubmatch(text); match != nil; match = keyword.FindStringSubmatch(text) {
		value := strings.Trim(match[2], "'") // the registry's repair gives it its type
		if strings.HasPrefix(match[2], `"`) && json.Unmarshal([]byte(match[2]), &value) != nil {
			return nil, false
		}
		args[match[1]], text = value, text[len(match[0]):]
	}
	return args, strings.HasPrefix(strings.TrimSpace(text), ")")
}
