package ollama

import (
	"bytes"
	"encoding/json"
	"slices"
)

// object is a JSON object whose values keep the order of their own keys.
type object map[string]json.RawMessage

// inOrder rewrites a schema so that the order of its properties survives. From 0.30, Ollama sorts a schema's keys for a model
// that brings its own template (ollama/ollama#18717), and the model then has to write its action before its thought.
//
// A list keeps its order. llama.cpp's grammar joins the properties of an allOf's parts into one closed object, in which
// those under an anyOf are optional.
func inOrder(schema json.RawMessage) json.RawMessage {
	var keywords object
	if json.Unmarshal(schema, &keywords) != nil || keywords == nil {
		return schema // true or false, or a fault that the server will name
	}
	if items, has := keywords["items"]; has {
		keywords["items"] = inOrder(items)
	}
	var choices []json.RawMessage
	if json.Unmarshal(keywords["anyOf"], &choices) == nil {
		for i, choice := range choices {
			choices[i] = inOrder(choice)
		}
		keywords["anyOf"] = encoded(choices)
	}
	takesOthers := keywords["additionalProperties"] != nil && string(keywords["additionalProperties"]) != "false"
	if parts := propertiesAsParts(keywords); parts != nil && !takesOthers && keywords["allOf"] == nil {
		delete(keywords, "properties")
		delete(keywords, "required")
		delete(keywords, "additionalProperties")
		keywords["allOf"] = encoded(parts)
	}
	return encoded(keywords)
}

func propertiesAsParts(keywords object) (parts []any) {
	var properties object
	var required []string
	_ = json.Unmarshal(keywords["properties"], &properties) // either may be missing
	_ = json.Unmarshal(keywords["required"], &required)
	for _, name := range keysOf(keywords["properties"]) {
		var part any = map[string]object{"properties": {name: inOrder(properties[name])}}
		if !slices.Contains(required, name) {
			part = map[string][]any{"anyOf": {part}}
		}
		parts = append(parts, part)
	}
	return parts
}

// keysOf lists an object's keys as they stand.
func keysOf(text json.RawMessage) (keys []string) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return nil
	}
	for decoder.More() {
		token, _ := decoder.Token() // the text is a part of a schema that has been decoded
		key, _ := token.(string)
		keys = append(keys, key)
		_ = decoder.Decode(new(json.RawMessage))
	}
	return keys
}

func encoded(value any) json.RawMessage {
	text, _ := json.Marshal(value) // its parts have all been decoded from JSON
	return text
}
