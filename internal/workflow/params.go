package workflow

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"errand/internal/page/view"
)

// Param is a value that differs from run to run. It must be given unless it has a default.
type Param struct {
	Type        Type     `json:"type,omitempty" yaml:"type,omitempty" jsonschema:"By default string"`
	Description string   `json:"description,omitempty" yaml:"description,omitempty"`
	Choices     []string `json:"choices,omitempty" yaml:"choices,omitempty" jsonschema:"All that it may be; for the type choice, those that the form had when it was taught"`
	Default     any      `json:"default,omitempty" yaml:"default,omitempty"`
	Example     any      `json:"example,omitempty" yaml:"example,omitempty" jsonschema:"The value that it was taught with"`
}

// WithDefault returns the parameter with a default that the person has chosen. A default that is also the
// example counts as merely taught, so the example goes then.
func (p Param) WithDefault(value any) Param {
	if p.Example == nil {
		p.Example = p.Default
	}
	if p.Default = value; value != nil && Text(value) == Text(p.Example) {
		p.Example = nil
	}
	return p
}

// Missing lists the parameters that need a value and have none.
func (w *Workflow) Missing(given map[string]any) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(w.Params)), func(name string) bool {
		return given[name] != nil || w.Params[name].Default != nil
	})
}

// Bind returns the value of every parameter, or says which are missing or wrong.
func (w *Workflow) Bind(given map[string]any) (map[string]any, error) {
	names := slices.Sorted(maps.Keys(w.Params))
	var faults []error
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(names, name) {
			faults = append(faults, fmt.Errorf("%s has no parameter %q: it has %s", w.Name, name, cmp.Or(strings.Join(names, ", "), "none")))
		}
	}
	values := map[string]any{}
	for _, name := range names {
		param, value := w.Params[name], given[name]
		if value == nil {
			value = param.Default
		}
		if value == nil {
			example := Inline(cmp.Or(view.Inline(Text(param.Example), 80), "VALUE"))
			faults = append(faults, fmt.Errorf("%s needs the parameter %s: give it as in --set %[2]s=%s", w.Name, name, example))
			continue
		}
		var err error
		if values[name], err = param.Check(value); err != nil {
			faults = append(faults, fmt.Errorf("the parameter %s %w", name, err))
		}
	}
	return values, errors.Join(faults...)
}

// ParamSchema describes the parameters as a tool's arguments.
func (w *Workflow) ParamSchema() *jsonschema.Schema {
	object := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for _, name := range slices.Sorted(maps.Keys(w.Params)) {
		param := w.Params[name]
		property := &jsonschema.Schema{Type: "string", Description: param.Description}
		switch param.Type {
		case "number", "integer", "boolean":
			property.Type = string(param.Type)
		case "list":
			property.Type, property.Items = "array", &jsonschema.Schema{Type: "string"}
		case "date":
			property.Format = "date"
		case "datetime", "file", "choice":
			property.Description = strings.TrimPrefix(param.Description+": "+param.Wanted(), ": ")
		}
		if param.Type != "choice" {
			for _, choice := range param.Choices {
				value, _ := param.read(choice)
				property.Enum = append(property.Enum, value)
			}
		}
		if param.Default == nil {
			object.Required = append(object.Required, name)
		} else {
			value, _ := param.read(param.Default) // Parse has checked it
			property.Default = json.RawMessage(Inline(value))
		}
		object.Properties[name] = property
	}
	return object
}
