// Package tool declares what a model or a client can do, and is the one way to do it: a
// Registry validates each call, passes it through a Gate and records it in a Journal.
package tool

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

// Spec describes a tool.
type Spec struct {
	Name        string
	Description string
	// Effect is checked by the gate before the tool runs. Zero means Interact. A tool that
	// learns its effect only as it runs calls Permit as well.
	Effect Effect
	// Family groups the tools that are offered only on request. It is empty for the core.
	Family string
	// Choices, if set, lists the values that an argument can take at this moment, so that a
	// small model can be held to them. An argument that it leaves out is free. An empty
	// list for a required argument means that the tool cannot be used now.
	Choices func() map[string][]string
	// Usable, if set, says whether the tool is worth offering to a small model at this moment.
	Usable func() bool
}

// Result is what a tool reports.
type Result struct {
	// Text says what happened, for a model or a person to read.
	Text string
	// Unchanged is true when the call had no effect that could be seen.
	Unchanged bool
	// Files are the paths of files that the call wrote.
	Files []string
	// Images are pictures that the caller asked to see.
	Images []Image
	// Value is the result for code that called the tool, in a type of the tool's choice. No model sees it.
	Value any
}

// Image is an encoded picture.
type Image struct {
	MIME string
	Data []byte
}

// Tool is a Spec with its arguments and its function. Make one with New.
type Tool struct {
	Spec
	args      *arguments
	validator *jsonschema.Resolved
	run       func(context.Context, json.RawMessage) (Result, error)
}

// New declares a tool whose arguments are the fields of the struct A.
//
// The json tag names an argument, and omitempty makes it optional. The jsonschema tag
// describes it. The tool tag holds options, separated by commas:
//
//	enum=a|b   the value, or each item, is one of these
//	alias=a|b  these names are accepted for the argument
//	url        a web address: a missing scheme is added
//	null=a     a null is taken for this value; otherwise it is taken for no value
//	advanced   left out of the schema for small models
//	expected   optional, but required in the schema for small models
//	alone      a text in place of the whole object is taken for this argument
//	unlisted   accepted, but in no schema
//
// New panics if A cannot be described, which is a mistake in the program.
func New[A any](spec Spec, run func(context.Context, A) (Result, error)) *Tool {
	schema, err := jsonschema.For[A](nil)
	if err != nil {
		panic(fmt.Sprintf("tool %s: %v", spec.Name, err))
	}
	t, err := assemble(spec, describe(reflect.TypeFor[A](), schema), run)
	if err != nil {
		panic(err)
	}
	return t
}

// Schema returns a new JSON Schema of the tool's arguments.
func (t *Tool) Schema() *jsonschema.Schema { return t.schema(false) }

// BasicSchema is Schema as small models get it.
func (t *Tool) BasicSchema() *jsonschema.Schema { return t.schema(true) }

func (t *Tool) schema(basic bool) *jsonschema.Schema {
	schema := t.args.schema.CloneSchemas()
	schema.PropertyOrder, schema.Required = nil, slices.Clone(schema.Required)
	if schema.Properties == nil { // OpenAI and some MCP clients refuse an object without it
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	for _, f := range t.args.fields {
		if f.unlisted || basic && f.advanced {
			delete(schema.Properties, f.name)
			continue
		}
		if schema.PropertyOrder = append(schema.PropertyOrder, f.name); basic && f.expected {
			schema.Required = append(schema.Required, f.name)
		}
	}
	return schema
}
