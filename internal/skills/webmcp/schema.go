package webmcp

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
)

// maxAlternatives bounds the schemas that are followed for one value, since a page's may refer to each other for ever.
const maxAlternatives = 50

// schema is as much of a tool's JSON Schema as errand uses. The browser checks no argument of a script's tool.
type schema struct {
	Type                any
	Enum                []any
	Properties          map[string]*schema
	Items               *schema
	Required            []string
	AnyOf, OneOf, AllOf []*schema
	Ref                 string             `json:"$ref"`
	Defs                map[string]*schema `json:"$defs"`
	Definitions         map[string]*schema
}

// schemaOf returns the parts of a page's schema that make sense.
func schemaOf(data json.RawMessage) *schema {
	s := &schema{}
	_ = json.Unmarshal(data, s) // it goes on past a member of the wrong type
	return s
}

// missing lists the required arguments that are not given.
func (s *schema) missing(arguments map[string]any) []string {
	return slices.DeleteFunc(slices.Clone(s.Required), func(name string) bool {
		_, given := arguments[name]
		return given
	})
}

// typed returns some arguments with each text as the number or the truth value that the schema asks for, and the
// reverse. A workflow keeps its numbers as texts.
func (s *schema) typed(arguments map[string]any) map[string]any {
	return s.fit(arguments, []*schema{s}).(map[string]any)
}

// fit does that for a value that some parts of the schema describe.
func (s *schema) fit(value any, parts []*schema) any {
	parts = s.withAlternatives(parts)
	inner := func(of func(*schema) *schema) (all []*schema) {
		for _, part := range parts {
			all = append(all, of(part))
		}
		return all
	}
	takes := func(example any) bool {
		return slices.ContainsFunc(parts, func(part *schema) bool { return part.takes(example) })
	}
	switch v := value.(type) {
	case map[string]any:
		members := make(map[string]any, len(v))
		for name, member := range v {
			members[name] = s.fit(member, inner(func(part *schema) *schema { return part.Properties[name] }))
		}
		return members
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = s.fit(item, inner(func(part *schema) *schema { return part.Items }))
		}
		return items
	case string:
		var parsed any
		if !takes(v) && json.Unmarshal([]byte(v), &parsed) == nil && takes(parsed) {
			return parsed
		}
	case float64, bool:
		if !takes(v) && takes("") {
			return textOf(v)
		}
	}
	return value
}

func (s *schema) withAlternatives(parts []*schema) (all []*schema) {
	for waiting := slices.Clone(parts); len(waiting) > 0 && len(all) < maxAlternatives; waiting = waiting[1:] {
		if part := waiting[0]; part != nil {
			name := path.Base(part.Ref)
			all = append(all, part)
			waiting = slices.Concat(waiting, part.AnyOf, part.OneOf, part.AllOf, []*schema{cmp.Or(s.Defs[name], s.Definitions[name])})
		}
	}
	return all
}

// takes reports whether the schema names the type of a text, a number or a truth value, or lists one of that type.
func (s *schema) takes(example any) bool {
	named, isList := s.Type.([]any)
	if !isList {
		named = []any{s.Type}
	}
	kind := kindOf(example)
	isNamed := slices.ContainsFunc(named, func(name any) bool { return name == kind || name == "integer" && kind == "number" })
	return kind != "" && (isNamed || slices.ContainsFunc(s.Enum, func(listed any) bool { return kindOf(listed) == kind }))
}

func kindOf(value any) string {
	switch value.(type) {
	case string:
		return "string"
	case float64:
		return "number"
	case bool:
		return "boolean"
	}
	return ""
}
