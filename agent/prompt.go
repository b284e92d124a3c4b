package agent

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"errand/model"
	"errand/tool"
)

// maxThought bounds a constrained thought, in characters: a small model with no bound rambles.
const maxThought = 200

func systemPrompt(instructions string, verbs []*tool.Tool, native bool) string {
	var prompt strings.Builder
	prompt.WriteString(instructions)
	if native {
		prompt.WriteString("\nDo the task by calling tools. End it by calling done.")
		return strings.TrimSpace(prompt.String())
	}
	prompt.WriteString("\nTools:\n")
	for _, verb := range verbs {
		prompt.WriteString(usage(verb) + "\n")
	}
	prompt.WriteString(`Reply with one step as JSON: {"thought": "…", "action": {"tool": "…", …}}`)
	return strings.TrimSpace(prompt.String())
}

func usage(verb *tool.Tool) string {
	summary, _, _ := strings.Cut(verb.Description, "\n")
	return fmt.Sprintf("%s(%s): %s", verb.Name, strings.Join(verb.BasicSchema().PropertyOrder, ", "), summary)
}

func nativeTools(verbs []*tool.Tool) []model.ToolSpec {
	var specs []model.ToolSpec
	for _, verb := range verbs {
		specs = append(specs, model.ToolSpec{Name: verb.Name, Description: verb.Description, Schema: encode(verb.BasicSchema())})
	}
	return specs
}

// actionSchema allows a short thought and then one action that is possible now.
func actionSchema(verbs []*tool.Tool, watch *repeats) json.RawMessage {
	action := &jsonschema.Schema{}
	for _, verb := range verbs {
		if schema := liveSchema(verb, watch); schema != nil {
			action.AnyOf = append(action.AnyOf, schema)
		}
	}
	return encode(&jsonschema.Schema{
		Type:                 "object",
		Properties:           map[string]*jsonschema.Schema{"thought": {Type: "string", MaxLength: new(maxThought)}, "action": action},
		PropertyOrder:        []string{"thought", "action"},
		Required:             []string{"thought", "action"},
		AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
	})
}

// liveSchema holds a verb's arguments to their present choices, less the moves that just
// failed. It is nil if nothing is left.
func liveSchema(verb *tool.Tool, watch *repeats) *jsonschema.Schema {
	if verb.Usable != nil && !verb.Usable() {
		return nil
	}
	schema := verb.BasicSchema()
	var choices map[string][]string
	hasChoices := false
	if verb.Choices != nil {
		choices = verb.Choices()
	}
	for _, name := range slices.Clone(schema.PropertyOrder) {
		property := schema.Properties[name]
		property.Description = ""
		values := property
		if property.Items != nil {
			values = property.Items
		}
		if live, held := choices[name]; held {
			values.Enum = []any{}
			for _, choice := range live {
				values.Enum = append(values.Enum, choice)
			}
		}
		if values.Enum == nil {
			if property.Type == "string" && slices.Contains(schema.Required, name) {
				property.MinLength = new(1)
			}
			continue
		}
		hasChoices = true
		values.Enum = slices.DeleteFunc(slices.Clone(values.Enum), func(choice any) bool { return watch.failedWith(verb.Name, name, choice) })
		if len(values.Enum) == 0 {
			if slices.Contains(schema.Required, name) {
				return nil
			}
			delete(schema.Properties, name)
			schema.PropertyOrder = slices.DeleteFunc(schema.PropertyOrder, func(other string) bool { return other == name })
		}
	}
	if !hasChoices && !isEnding(verb.Name) && watch.failedWith(verb.Name, "", nil) {
		return nil // left to write freely, a small model would write the same again
	}
	schema.Properties["tool"] = &jsonschema.Schema{Type: "string", Enum: []any{verb.Name}}
	schema.PropertyOrder = append([]string{"tool"}, schema.PropertyOrder...)
	schema.Required = append([]string{"tool"}, schema.Required...)
	return schema
}

// encode is for values that the package itself made, which cannot fail to encode.
func encode(value any) []byte {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return []byte(strings.TrimSpace(out.String()))
}
