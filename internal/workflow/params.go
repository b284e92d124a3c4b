package workflow

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"errand/internal/data/extract"
	"errand/tool"
)

// Type is that of a parameter.
type Type string

// Param is a value that differs from run to run. It must be given unless it has a default.
type Param struct {
	Type        Type     `json:"type,omitempty" yaml:"type,omitempty" jsonschema:"By default string"`
	Description string   `json:"description,omitempty" yaml:"description,omitempty"`
	Choices     []string `json:"choices,omitempty" yaml:"choices,omitempty"`
	Default     any      `json:"default,omitempty" yaml:"default,omitempty"`
	Example     any      `json:"example,omitempty" yaml:"example,omitempty" jsonschema:"The value that it was taught with"`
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
			faults = append(faults, fmt.Errorf("%s needs the parameter %s: give it as in --set %s=%s", w.Name, name, name, Inline(cmp.Or(Text(param.Example), "VALUE"))))
			continue
		}
		var err error
		if values[name], err = param.read(value); err != nil {
			faults = append(faults, fmt.Errorf("the parameter %s %w", name, err))
		}
	}
	return values, errors.Join(faults...)
}

var truths = map[string]bool{"true": true, "yes": true, "1": true, "是": true, "false": false, "no": false, "0": false, "否": false}

func (p Param) read(value any) (any, error) {
	text := Text(value)
	refuse := func(wanted string) (any, error) {
		return nil, fmt.Errorf("is %s, and must be %s", Inline(value), wanted)
	}
	if p.Type == "list" {
		items, isList := value.([]any)
		if !isList && json.Unmarshal([]byte(text), &items) != nil {
			items = []any{}
			for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(",，、\n", r) }) {
				items = append(items, strings.TrimSpace(item))
			}
		}
		return items, nil
	}
	if _, isList := value.([]any); isList {
		return refuse("one value")
	}
	if p.Choices != nil && !slices.Contains(p.Choices, text) {
		return refuse("one of " + strings.Join(p.Choices, ", "))
	}
	switch trimmed := strings.TrimSpace(text); p.Type {
	case "number", "integer":
		number, err := strconv.ParseFloat(trimmed, 64)
		if err != nil || math.IsNaN(number) || math.Abs(number) >= 1e15 {
			return refuse("a number such as 1234.5")
		}
		if p.Type == "number" {
			return number, nil
		}
		if number != math.Trunc(number) {
			return refuse("a whole number")
		}
		return int(number), nil
	case "boolean":
		if truth, known := truths[strings.ToLower(trimmed)]; known {
			return truth, nil
		}
		return refuse("true or false")
	case "date":
		date := extract.PlainDate(trimmed, time.Now())
		if date == "" {
			return refuse("a date that can be read in one way, such as 2030-12-31, or today or tomorrow")
		}
		return date, nil
	case "url":
		address, err := url.Parse(tool.CompleteURL(text))
		if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
			return refuse("a web address")
		}
		return address.String(), nil
	}
	return text, nil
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
		}
		for _, choice := range param.Choices {
			value, _ := param.read(choice)
			property.Enum = append(property.Enum, value)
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
