package workflow

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"errand/internal/page/view"
)

// flowWidth is the most that a mapping of plain values takes on one line.
const flowWidth = 90

// Written returns the workflow as it is read back from its YAML, and so checked.
func (w *Workflow) Written() (*Workflow, error) {
	root, err := nodeOf(w)
	if err != nil {
		return nil, err
	}
	for _, part := range root.Content {
		compact(part)
	}
	return reread(w.Name+".yaml", root)
}

// nodeOf encodes a value. The library does that by way of its text, which is made in flow style
// here, since it cannot read back every block of text that it writes.
func nodeOf(value any) (*yaml.Node, error) {
	var holder yaml.Node
	if err := holder.Encode(struct {
		Value any `yaml:"value,flow"`
	}{value}); err != nil {
		return nil, err
	}
	unfold(holder.Content[1], false)
	return holder.Content[1], nil
}

// unfold puts a node in block style, but for the format's own lists of words and a target's
// attributes. free says that the node is a value of any shape, such as an argument.
func unfold(n *yaml.Node, free bool) {
	if n.Style != yaml.DoubleQuotedStyle || strings.Contains(n.Value, "\n") {
		n.Style = 0
	}
	for i, inner := range n.Content {
		key := ""
		if n.Kind == yaml.MappingNode && i%2 == 1 && !free {
			key = n.Content[i-1].Value
		}
		isValue := key == "args" || key == "default" || key == "example"
		if key != "attributes" && (inner.Kind != yaml.SequenceNode || free || isValue || key == "steps" || key == "on_error") {
			unfold(inner, free || isValue)
		}
	}
}

// unfitForBlock finds a text that the library would not read back from a block.
var unfitForBlock = regexp.MustCompile(`^\s|[\r\x{85}\x{2028}\x{2029}]`)

// keepValues restyles what would come back changed: those texts, a folded block, which gains lines, and
// a blank within braces, which becomes a text.
func keepValues(n *yaml.Node) {
	if n.Kind == yaml.ScalarNode && unfitForBlock.MatchString(n.Value) && strings.ContainsAny(n.Value, "\n\r\u0085\u2028\u2029") {
		n.Style = yaml.DoubleQuotedStyle
	} else if n.Style&yaml.FoldedStyle != 0 && strings.Contains(strings.TrimSuffix(n.Value, "\n"), "\n") {
		n.Style = yaml.LiteralStyle
	}
	for _, inner := range n.Content {
		if keepValues(inner); n.Style&yaml.FlowStyle != 0 && inner.Tag == "!!null" && inner.Value == "" {
			inner.Value = "null"
		}
	}
}

func reread(file string, root *yaml.Node) (*Workflow, error) {
	keepValues(root)
	var source bytes.Buffer
	encoder := yaml.NewEncoder(&source)
	encoder.SetIndent(2)
	if err := cmp.Or(encoder.Encode(root), encoder.Close()); err != nil {
		return nil, err
	}
	return Parse(file, source.Bytes())
}

// compact puts each short mapping of a step on one line.
func compact(n *yaml.Node) {
	width := 0
	for _, inner := range n.Content {
		if compact(inner); inner.Kind != yaml.ScalarNode || strings.Contains(inner.Value, "\n") {
			width += flowWidth
		}
		width += len(inner.Value) + 2
	}
	if n.Kind == yaml.MappingNode && width < flowWidth && member(n, "tool") == nil {
		n.Style = yaml.FlowStyle
	}
}

// Retargeted returns the workflow with other targets for some of its steps. The rest of its text,
// comments too, is kept.
func (w *Workflow) Retargeted(targets map[*Step]view.Description) (*Workflow, error) {
	root, err := document(w.Source)
	if err != nil {
		return nil, err
	}
	var visit func(*yaml.Node)
	visit = func(n *yaml.Node) {
		for step, target := range targets {
			if old := member(n, "target"); old != nil && n.Line == step.Line && n.Column == step.Column {
				fresh, unwritten := nodeOf(target)
				if err = cmp.Or(err, unwritten); err == nil {
					old.Content = fresh.Content
				}
			}
		}
		for _, inner := range n.Content {
			visit(inner)
		}
	}
	if visit(root); err != nil {
		return nil, err
	}
	return reread(w.File, root)
}

// WithDefaults returns the workflow with other defaults, where nil means none. The rest of its text is kept.
func (w *Workflow) WithDefaults(defaults map[string]any) (*Workflow, error) {
	root, err := document(w.Source)
	if err != nil {
		return nil, err
	}
	for name, value := range defaults {
		param, known := w.Params[name]
		if !known {
			return nil, fmt.Errorf("%s has no parameter %q", w.Name, name)
		}
		fresh, err := nodeOf(param.WithDefault(value))
		if err != nil {
			return nil, err
		}
		old := member(member(root, "params"), name)
		old.Kind, old.Tag, old.Value, old.Content = fresh.Kind, fresh.Tag, "", fresh.Content
	}
	return reread(w.File, root)
}

// Summary says in a line what a step does.
func (s *Step) Summary() string {
	var parts []string
	switch {
	case s.Tool != "":
		parts = append(parts, strings.TrimPrefix(s.Tool, "browser_"))
	case s.Workflow != "":
		parts = append(parts, "run "+s.Workflow)
	case s.Each != "":
		parts = append(parts, "for each of "+s.Each)
	case s.Assert != nil:
		parts = append(parts, "check "+Inline(s.Assert))
	case s.Classify != "":
		parts = append(parts, "classify "+Inline(s.Classify))
	case s.Extract != nil:
		parts = append(parts, "extract "+Inline(s.Extract))
	case s.Write != "":
		parts = append(parts, "write "+Inline(s.Write))
	default:
		parts = append(parts, cmp.Or(s.Note, "steps"))
	}
	for _, target := range slices.DeleteFunc([]*view.Description{s.Target, s.To}, func(d *view.Description) bool { return d == nil }) {
		parts = append(parts, target.String())
	}
	if len(s.Args) > 0 {
		parts = append(parts, Inline(s.Args))
	}
	if s.HasEffect() {
		parts = append(parts, fmt.Sprintf("(%s)", s.Effect))
	}
	return strings.Join(parts, " ")
}

// Inline writes a value as JSON for people to read.
func Inline(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(value) != nil {
		return fmt.Sprint(value)
	}
	return strings.TrimSpace(text.String())
}

// Replacing returns a copy of the steps with one placeholder in the place of another.
func (steps Steps) Replacing(old, placeholder string) (copied Steps) {
	if err := json.Unmarshal([]byte(strings.ReplaceAll(Inline(steps), old, placeholder)), &copied); err != nil {
		panic(err) // a placeholder has no quote
	}
	return copied
}
