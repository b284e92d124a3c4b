package workflow

import (
	"encoding/json"
	"reflect"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"errand/internal/page/view"
	"errand/tool"
)

var effects = []any{"read", "interact", "send", "delete", "script", "network", "file", "leave", "pay", "credentials"}

var schema = sync.OnceValue(func() *jsonschema.Schema {
	options := &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[Steps]():       {Type: "array", Items: &jsonschema.Schema{Ref: "#/$defs/step"}},
		reflect.TypeFor[tool.Effect](): {Type: "string", Enum: effects},
		reflect.TypeFor[Type]():        {Type: "string", Enum: types},
	}}
	// Each is described before it becomes a reference for those that hold it.
	definitions := map[string]*jsonschema.Schema{}
	for _, part := range []struct {
		name string
		reflect.Type
	}{{"target", reflect.TypeFor[view.Description]()}, {"condition", reflect.TypeFor[Condition]()}, {"step", reflect.TypeFor[Step]()}, {"", reflect.TypeFor[Workflow]()}} {
		described, err := jsonschema.ForType(part.Type, options)
		if err != nil {
			panic(err)
		}
		for _, property := range described.Properties {
			if len(property.Types) > 0 { // a pointer or a slice, which is left out and never null
				property.Type, property.Types = property.Types[len(property.Types)-1], nil
			}
		}
		definitions[part.name], options.TypeSchemas[part.Type] = described, &jsonschema.Schema{Type: "object", Ref: "#/$defs/" + part.name}
	}
	root := definitions[""]
	delete(definitions, "")
	root.Schema, root.Title, root.Defs = "https://json-schema.org/draft/2020-12/schema", "An errand workflow", definitions
	root.Properties["format"].Enum = []any{Format}
	return root
})

// Schema is the JSON Schema of the format.
func Schema() []byte {
	text, err := json.MarshalIndent(schema(), "", "  ")
	if err != nil {
		panic(err)
	}
	return append(text, '\n')
}
