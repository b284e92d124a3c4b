package openai

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"errand/model"
)

type wireFormat struct {
	Type   string      `json:"type"`
	Schema *wireSchema `json:"json_schema,omitempty"`
}

type wireSchema struct {
	Name   string          `json:"name"`
	Schema json.RawMessage `json:"schema"`
	Strict bool            `json:"strict,omitempty"`
}

func encodeFormat(schema json.RawMessage, spoken dialect) *wireFormat {
	switch spoken.format {
	case heldToSchema:
		return &wireFormat{"json_schema", &wireSchema{"reply", schema, spoken.strict}}
	case heldToJSON:
		return &wireFormat{Type: "json_object"}
	default:
		return nil
	}
}

// withSchema puts a schema at the end of the last message, where it leaves the server's cache of the others valid.
func withSchema(messages []model.Message, schema json.RawMessage) []model.Message {
	messages = slices.Clone(messages)
	if last := len(messages) - 1; last >= 0 {
		messages[last].Content += "\n\nReply with JSON alone, to this schema: " + string(schema)
	}
	return messages
}

// fitting returns the JSON of a reply, which may stand in a block of code, if it fits a schema.
func fitting(content string, schema json.RawMessage) (string, error) {
	text := strings.TrimPrefix(strings.Trim(strings.TrimSpace(content), "`"), "json")
	if err := validate(text, schema); err != nil {
		return content, fmt.Errorf("%w: it takes no schema, and the model did not keep to one: %w", model.ErrUnsupported, err)
	}
	return strings.TrimSpace(text), nil
}

func validate(text string, schema json.RawMessage) error {
	var rules jsonschema.Schema
	if err := json.Unmarshal(schema, &rules); err != nil {
		return err
	}
	resolved, err := rules.Resolve(nil)
	if err != nil {
		return err
	}
	var value any
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		return err
	}
	return resolved.Validate(value)
}
