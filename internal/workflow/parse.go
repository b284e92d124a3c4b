package workflow

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v3"
)

const (
	// MaxSize is the largest workflow, in bytes.
	MaxSize = 1 << 20
	// maxDepth bounds the nesting of its lists and mappings.
	maxDepth = 40
	// maxKeys bounds a mapping, since the decoder compares each key with every other.
	maxKeys = 1000
)

// Read reads a workflow's file.
func Read(path string) (*Workflow, error) {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > MaxSize) {
		return nil, &Error{File: path, Err: fmt.Errorf("a workflow is a file of at most %d kB", MaxSize>>10)}
	}
	source, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, source)
}

var yamlLine = regexp.MustCompile(`^yaml: (?:unmarshal errors:\s+)?(?:line (\d+): )?`)

// Parse reads YAML or JSON, and checks all that can be checked without knowing the tools.
func Parse(file string, source []byte) (*Workflow, error) {
	w := &Workflow{}
	root, err := document(source)
	if err == nil {
		err = checkFormat(root)
	}
	if err == nil {
		err = conform(root, schema(), "the workflow", 0)
	}
	if err == nil {
		err = root.Decode(w)
	}
	if err == nil {
		err = w.check(root)
	}
	if fault, ok := errors.AsType[*Error](err); ok {
		fault.File = file
		return nil, fault
	}
	if err != nil {
		line := 0
		if match := yamlLine.FindStringSubmatch(err.Error()); match != nil {
			line, _ = strconv.Atoi(match[1])
		}
		return nil, &Error{file, line, errors.New(yamlLine.ReplaceAllString(err.Error(), "it is not valid YAML: "))}
	}
	w.File, w.Source = file, source
	return w, nil
}

func faultAt(line int, format string, args ...any) error {
	return &Error{Line: line, Err: fmt.Errorf(format, args...)}
}

func document(source []byte) (*yaml.Node, error) {
	if len(source) > MaxSize {
		return nil, faultAt(0, "a workflow has at most %d kB", MaxSize>>10)
	}
	var first, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(source))
	err := decoder.Decode(&first)
	if errors.Is(err, io.EOF) {
		return nil, faultAt(0, "it is empty")
	}
	if err != nil {
		return nil, err
	}
	err = decoder.Decode(&second)
	if err == nil && second.Content[0].Tag != "!!null" {
		return nil, faultAt(second.Line, "a file holds one workflow")
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	root := first.Content[0]
	root.HeadComment, root.FootComment = strings.TrimSpace(first.HeadComment+"\n"+root.HeadComment), strings.TrimSpace(root.FootComment+"\n"+first.FootComment)
	return root, nil
}

// member returns the value of a mapping's key, or nil.
func member(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; mapping != nil && mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	return nil
}

// ErrNewer ends the error for a workflow that a later errand has written.
var ErrNewer = errors.New("upgrade errand")

// checkFormat comes first, since a newer format may have keys that this errand takes for mistakes.
func checkFormat(root *yaml.Node) error {
	if format := member(root, "format"); format != nil {
		if version, err := strconv.Atoi(format.Value); err == nil && version > Format {
			return faultAt(format.Line, "it has format %d, and this errand reads format %d: %w", version, Format, ErrNewer)
		}
	}
	return nil
}

var kinds = map[string]struct {
	kind yaml.Kind
	tag  string
	says string
}{
	"object": {yaml.MappingNode, "", "a mapping, such as {name: value}"}, "array": {yaml.SequenceNode, "", "a list, such as [a, b]"}, "string": {yaml.ScalarNode, "", "a text"},
	"integer": {yaml.ScalarNode, "!!int", "a whole number"}, "boolean": {yaml.ScalarNode, "!!bool", "true or false"},
}

// conform holds a node to its schema, which a validator would do without saying on which line. Where
// anything may stand, it keeps numbers and dates as they are written: 01234 is no octal number.
func conform(n *yaml.Node, s *jsonschema.Schema, what string, depth int) error {
	if s == nil {
		s = &jsonschema.Schema{}
	} else if s.Ref != "" {
		s = schema().Defs[strings.TrimPrefix(s.Ref, "#/$defs/")]
	}
	wanted, typed := kinds[s.Type]
	switch {
	case n.Anchor != "" || n.Kind == yaml.AliasNode:
		return faultAt(n.Line, "anchors and aliases are not accepted: write the part out, or make it a workflow of its own")
	case depth > maxDepth:
		return faultAt(n.Line, "it is nested more than %d deep", maxDepth)
	case n.Kind == yaml.MappingNode && len(n.Content) > 0 && n.Content[0].Kind != yaml.ScalarNode:
		return faultAt(n.Line, `%s begins with a template, so it needs quotes: "{{name}}"`, what)
	case n.Tag == "!!null" && (what == "description" || what == "note" || s.Properties["example"] != nil): // left blank, as a parameter may be
		return nil
	case typed && (n.Kind != wanted.kind || wanted.tag != "" && n.Tag != wanted.tag || n.Tag == "!!null"):
		return faultAt(n.Line, "%s must be %s", what, wanted.says)
	case s.Enum != nil && !slices.ContainsFunc(s.Enum, func(choice any) bool { return fmt.Sprint(choice) == n.Value }):
		return faultAt(n.Line, "%s is %q, and must be one of %v", what, n.Value, s.Enum)
	case n.Kind == yaml.MappingNode:
		return conformMapping(n, s, what, depth)
	case n.Kind == yaml.ScalarNode && wanted.tag == "" && (typed || n.Tag != "!!bool" && n.Tag != "!!null"):
		n.Tag = "!!str"
	}
	for _, item := range n.Content {
		if err := conform(item, s.Items, "an item of "+what, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func conformMapping(n *yaml.Node, s *jsonschema.Schema, what string, depth int) error {
	if len(n.Content) > 2*maxKeys {
		return faultAt(n.Line, "%s has more than %d keys", what, maxKeys)
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(n.Content, 2) {
		key, inner := pair[0], s.Properties[pair[0].Value]
		if seen[key.Value] {
			return faultAt(key.Line, "%s is given twice", key.Value)
		}
		if inner == nil && s.Properties != nil {
			return faultAt(key.Line, "%s has no %q: it may have %s", what, key.Value, strings.Join(slices.Sorted(maps.Keys(s.Properties)), ", "))
		}
		if inner == nil {
			inner = s.AdditionalProperties
		}
		seen[key.Value] = true
		if err := cmp.Or(conform(key, &jsonschema.Schema{Type: "string"}, "a key", depth), conform(pair[1], inner, key.Value, depth+1)); err != nil {
			return err
		}
	}
	for _, name := range s.Required {
		if !seen[name] {
			return faultAt(n.Line, "%s needs %s", what, name)
		}
	}
	return nil
}

// UnmarshalYAML notes where the step stands.
func (s *Step) UnmarshalYAML(n *yaml.Node) error {
	type plain Step
	s.Line, s.Column = n.Line, n.Column
	return n.Decode((*plain)(s))
}
