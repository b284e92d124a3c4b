package tool

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// arguments is a struct's schema together with the options of its tool tags.
type arguments struct {
	schema *jsonschema.Schema
	fields []field
}

type field struct {
	name     string
	aliases  []string
	null     string
	url      bool
	advanced bool
	expected bool
	unlisted bool
	alone    bool
	items    *arguments // for a list of structs
}

// describe reads the tool tags of t, and writes what they say about values into schema.
func describe(t reflect.Type, schema *jsonschema.Schema) *arguments {
	args := &arguments{schema: schema}
	for _, member := range reflect.VisibleFields(t) {
		f := field{}
		f.name, _, _ = strings.Cut(member.Tag.Get("json"), ",")
		if f.name == "" {
			f.name = member.Name
		}
		property := schema.Properties[f.name]
		if property == nil || member.Anonymous {
			continue
		}
		if len(property.Types) == 2 { // a pointer or a slice: repair drops nulls, so none is offered
			property.Type, property.Types = property.Types[1], nil
		}
		for option := range strings.SplitSeq(member.Tag.Get("tool"), ",") {
			f.apply(option, property)
		}
		if member.Type.Kind() == reflect.Slice && member.Type.Elem().Kind() == reflect.Struct {
			f.items = describe(member.Type.Elem(), property.Items)
		}
		args.fields = append(args.fields, f)
	}
	return args
}

func (f *field) apply(option string, property *jsonschema.Schema) {
	switch key, value, _ := strings.Cut(option, "="); key {
	case "":
	case "url":
		f.url = true
	case "null":
		f.null = value
	case "expected":
		f.expected = true
	case "alone":
		f.alone = true
	case "unlisted":
		f.unlisted = true
	case "advanced":
		f.advanced = true
	case "alias":
		f.aliases = strings.Split(value, "|")
	case "enum":
		if property.Items != nil {
			property = property.Items
		}
		for choice := range strings.SplitSeq(value, "|") {
			property.Enum = append(property.Enum, choice)
		}
	default:
		panic(fmt.Sprintf("argument %s: unknown tool option %q", f.name, option))
	}
}

// usage lists the arguments as in "target, text, submit?".
func (a *arguments) usage() string {
	var names []string
	for _, f := range a.fields {
		if slices.Contains(a.schema.Required, f.name) {
			names = append(names, f.name)
		} else {
			names = append(names, f.name+"?")
		}
	}
	return "(" + strings.Join(names, ", ") + ")"
}

// Check repairs obvious slips in a call's arguments and validates the outcome.
func (t *Tool) Check(raw json.RawMessage) (json.RawMessage, error) {
	refuse := func(cause any) (json.RawMessage, error) {
		return nil, fmt.Errorf("%w for %s%s: %v", ErrArguments, t.Name, t.args.usage(), cause)
	}
	var value any
	if len(raw) > 0 && json.Unmarshal(raw, &value) != nil {
		return refuse("they are not valid JSON")
	}
	object, err := t.args.repair(value)
	if err != nil {
		return refuse(err)
	}
	if err := t.validator.Validate(object); err != nil {
		return refuse(strings.NewReplacer("validating root: ", "", "validating /properties/", "").Replace(err.Error()))
	}
	var checked bytes.Buffer
	encoder := json.NewEncoder(&checked)
	encoder.SetEscapeHTML(false) // people read these in questions and in the journal
	err = encoder.Encode(object)
	return bytes.TrimSpace(checked.Bytes()), err
}
