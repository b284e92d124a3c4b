package toolserver

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"errand/internal/page/view"
)

const (
	// maxDepth bounds a schema's nesting, which also ends one that refers to itself.
	maxDepth = 4
	// maxDescription is in characters, and maxChoices the most values that an argument lists.
	maxDescription = 200
	maxChoices     = 50
)

// reduce keeps of a JSON Schema what small models can read and Ollama can take: one type for each
// value, with no references and no alternatives. The server still checks the rest.
func reduce(root map[string]any) *jsonschema.Schema {
	schema := reducer{root}.value(root, 0)
	if schema.Type != "object" {
		return &jsonschema.Schema{Type: "object"}
	}
	return schema
}

type reducer struct{ root map[string]any }

// follow returns what a JSON Pointer (RFC 6901) into the root refers to.
func (r reducer) follow(reference string) any {
	var target any = r.root
	for _, key := range strings.Split(reference, "/")[1:] {
		list, _ := target.([]any)
		object, _ := target.(map[string]any)
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(list) {
			target = list[i]
		} else {
			target = object[strings.NewReplacer("~1", "/", "~0", "~").Replace(key)]
		}
	}
	return target
}

// joinValues widens an alternative that lists its values by those of the others of its type: that is how an enum with titles is written.
func joinValues(first any, alternatives []any) any {
	chosen, _ := first.(map[string]any)
	if valuesOf(chosen) == nil {
		return first
	}
	var values []any
	for _, alternative := range alternatives {
		if other, _ := alternative.(map[string]any); reflect.DeepEqual(other["type"], chosen["type"]) {
			if valuesOf(other) == nil {
				return other // which takes any value of the type
			}
			values = append(values, valuesOf(other)...)
		}
	}
	return map[string]any{"type": chosen["type"], "enum": values}
}

// valuesOf lists all that a schema allows, or is nil if the schema does not.
func valuesOf(schema map[string]any) []any {
	if constant, fixed := schema["const"]; fixed {
		return []any{constant}
	}
	values, _ := schema["enum"].([]any)
	return values
}

// flatten puts into one object what a schema refers to, all of its parts, and the first of its alternatives that is not null.
func (r reducer) flatten(source any, hops int) map[string]any {
	object, _ := source.(map[string]any)
	parts, _ := object["allOf"].([]any)
	if reference, _ := object["$ref"].(string); strings.HasPrefix(reference, "#") {
		parts = append(slices.Clip(parts), r.follow(reference))
	}
	for _, key := range []string{"anyOf", "oneOf"} {
		choices, _ := object[key].([]any)
		if i := slices.IndexFunc(choices, func(choice any) bool {
			inner, _ := choice.(map[string]any)
			return inner["type"] != "null"
		}); i >= 0 {
			parts = append(slices.Clip(parts), joinValues(choices[i], choices))
		}
	}
	flat, properties, required := map[string]any{}, map[string]any{}, []any{}
	merge := func(part map[string]any) {
		more, _ := part["properties"].(map[string]any)
		names, _ := part["required"].([]any)
		maps.Copy(flat, part)
		maps.Copy(properties, more)
		required = append(required, names...)
	}
	for i := 0; i < len(parts) && hops < maxDepth; i++ {
		merge(r.flatten(parts[i], hops+1))
	}
	merge(object)
	flat["properties"], flat["required"] = properties, required
	return flat
}

func (r reducer) value(source any, depth int) *jsonschema.Schema {
	flat := r.flatten(source, 0)
	description, _ := flat["description"].(string)
	properties, required := flat["properties"].(map[string]any), flat["required"].([]any)
	schema := &jsonschema.Schema{Type: typeOf(flat), Description: view.EscapeMarkup(view.Inline(description, maxDescription))}
	if choices := valuesOf(flat); len(choices) <= maxChoices {
		if schema.Enum = slices.DeleteFunc(slices.Clone(choices), func(choice any) bool { return choice == nil }); len(schema.Enum) == 0 {
			schema.Enum = nil
		}
	}
	switch {
	case schema.Type == "array" && depth > maxDepth:
		schema.Type = "string"
	case schema.Type == "array": // OpenAI refuses one without items
		schema.Items = r.value(flat["items"], depth+1)
	case schema.Type == "object" && depth < maxDepth && len(properties) > 0:
		schema.Properties = map[string]*jsonschema.Schema{}
		for _, name := range slices.Sorted(maps.Keys(properties)) {
			schema.Properties[name] = r.value(properties[name], depth+1)
			if _, defaults := r.flatten(properties[name], 0)["default"]; slices.Contains(required, any(name)) && !defaults {
				schema.Required = append(schema.Required, name)
			}
		}
	}
	return schema
}

func typeOf(flat map[string]any) string {
	kinds, several := flat["type"].([]any)
	if !several {
		kinds = []any{flat["type"]}
	}
	for _, kind := range kinds {
		if name, _ := kind.(string); slices.Contains([]string{"string", "number", "integer", "boolean", "array", "object"}, name) {
			return name
		}
	}
	var example any
	if choices := valuesOf(flat); len(choices) > 0 {
		example = choices[0]
	}
	switch example.(type) {
	case float64:
		return "number"
	case bool:
		return "boolean"
	}
	if len(flat["properties"].(map[string]any)) > 0 {
		return "object"
	}
	return "string"
}
