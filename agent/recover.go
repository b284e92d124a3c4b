package agent

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"

	"errand/model"
	"errand/tool"
)

// maxRereads is how many times over a reply's length may be spent on JSON that turns out to be broken.
const maxRereads = 8

var (
	// callStart is the start of reasoning, of an object, or of a call written as code.
	callStart = regexp.MustCompile(`<think>|\{|(\w+)\(`)
	// opening is what comes before a call's arguments: name( or name {
	opening = regexp.MustCompile("(\\w+)[`*]*\\s*\\(?\\s*$")
	keyword = regexp.MustCompile(`^\s*,?\s*(\w+)\s*[=:]\s*("(?:[^"\\]|\\.)*"|'[^']*'|[\w.-]+)`)
	// cutKeyword is an argument within whose text the reply ends.
	cutKeyword = regexp.MustCompile(`^\s*,?\s*\w+\s*[=:]\s*(?:"(?:[^"\\]|\\.)*\\?|'[^']*)$`)
)

// recoverCalls finds the calls in a reply's text: the constrained form, the JSON that models
// put in tags or code fences, and calls written as code. A call to an unknown tool is found
// only where its form leaves no doubt that it is one. What stands inside a call's texts is never
// a call or reasoning, also in a reply that breaks off there: it may have been copied from a page.
func recoverCalls(text string, verbs []*tool.Tool) (thought string, calls []model.Call) {
	known := func(name string) bool {
		return slices.ContainsFunc(verbs, func(t *tool.Tool) bool { return t.Name == name })
	}
	add := func(name string, args any) {
		if call := (model.Call{Name: name, Args: string(encode(args))}); !slices.Contains(calls, call) {
			calls = append(calls, call)
		}
	}
	lead := "" // the name( that the last landmark was, if it began no call
	for budget := maxRereads * len(text); budget >= 0; {
		at := callStart.FindStringSubmatchIndex(text)
		if at == nil {
			break
		}
		before, mark, rest := lead+text[:at[0]], text[at[0]:at[1]], text[at[1]:]
		switch lead = ""; mark {
		case "<think>":
			_, rest, _ = strings.Cut(rest, "</think>")
		case "{":
			object, size, ok := readObject(text[at[0]:])
			if !ok {
				budget -= size
				break
			}
			rest = text[at[0]+size:]
			if name := opening.FindStringSubmatch(before); name != nil && known(name[1]) && object != nil && object["tool"] == nil && object["name"] == nil {
				add(name[1], object)
				break
			}
			if said, name, args := callIn(object, known); name != "" {
				thought = cmp.Or(thought, said)
				add(name, args)
			}
		default:
			if name := text[at[2]:at[3]]; known(name) {
				args, after := keywordArguments(rest)
				if args != nil {
					add(name, args)
				} else if after == rest {
					lead = mark
				}
				rest = after
			}
		}
		text = rest
	}
	return thought, calls
}

// readObject returns the object that a text begins with, and how much of the text it read. An object
// that breaks off takes all the rest, and counts only if it lacks just the brace after a whole call.
func readObject(text string) (object map[string]any, size int, ok bool) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	err := decoder.Decode(&object)
	if fault, broken := errors.AsType[*json.SyntaxError](err); broken {
		return nil, int(fault.Offset), false
	}
	if err == nil {
		return object, int(decoder.InputOffset()), true
	}
	if closed := text + "}"; json.Valid([]byte(closed)) {
		if object, _, _ = readObject(closed); wrapped(object) == nil {
			object = nil
		}
	}
	return object, len(text), true
}

// wrapped is the call that an object holds under a key, or nil.
func wrapped(object map[string]any) map[string]any {
	for _, key := range []string{"action", "function", "tool_call"} {
		if inner, ok := object[key].(map[string]any); ok {
			return inner
		}
	}
	return nil
}

func callIn(object map[string]any, known func(string) bool) (thought, name string, args any) {
	thought, _ = object["thought"].(string)
	delete(object, "thought")
	if inner := wrapped(object); inner != nil {
		_, name, args = callIn(inner, known)
		return thought, name, args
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

// keywordArguments reads `a="x", b=3)`. args is nil unless the call is whole; rest follows what was read.
func keywordArguments(text string) (args map[string]any, rest string) {
	args = map[string]any{}
	for match := keyword.FindStringSubmatch(text); match != nil; match = keyword.FindStringSubmatch(text) {
		value := strings.Trim(match[2], "'") // the registry's repair gives it its type
		if text = text[len(match[0]):]; strings.HasPrefix(match[2], `"`) && json.Unmarshal([]byte(match[2]), &value) != nil {
			return nil, text
		}
		args[match[1]] = value
	}
	if strings.HasPrefix(strings.TrimSpace(text), ")") {
		return args, text
	}
	if cutKeyword.MatchString(text) {
		return nil, ""
	}
	return nil, text
}
