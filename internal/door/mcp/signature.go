package mcp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"errand/tool"
)

// signatureOf tells a model all that it needs to call a tool whose schema it may never get, as in
// `browser_unroute(pattern?: string): Remove a pattern's route, or all.`
func signatureOf(t *tool.Tool) string {
	listed := describe(t)
	return fmt.Sprintf("%s(%s): %s", listed.Name, membersOf(t.Schema()), listed.Description)
}

func membersOf(object *jsonschema.Schema) string {
	names := object.PropertyOrder
	if names == nil {
		names = slices.Sorted(maps.Keys(object.Properties))
	}
	var members []string
	for _, name := range names {
		property := object.Properties[name]
		if property == nil {
			continue
		}
		if !slices.Contains(object.Required, name) {
			name += "?"
		}
		member := name + ": " + typeOf(property)
		if property.Description != "" {
			member += " (" + property.Description + ")"
		}
		members = append(members, member)
	}
	return strings.Join(members, ", ")
}

func typeOf(schema *jsonschema.Schema) string {
	var kinds []string
	switch {
	case schema.Enum != nil:
		for _, value := range schema.Enum {
			encoded, _ := json.Marshal(value) // it came from JSON or from a tag
			kinds = append(kinds, string(encoded))
		}
	case schema.Items != nil:
		return "[" + typeOf(schema.Items) + "]"
	case len(schema.Properties) > 0:
		return "{" + membersOf(schema) + "}"
	default:
		kinds = slices.DeleteFunc(slices.Clone(schema.Types), func(kind string) bool { return kind == "null" })
	}
	return cmp.Or(strings.Join(kinds, "|"), schema.Type, "any")
}
