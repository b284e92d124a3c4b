package workflow

import (
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// listOf returns the list that holds a step's node, and the step's place in it.
func listOf(n *yaml.Node, step *Step) (list *yaml.Node, at int) {
	for i, inner := range n.Content {
		if n.Kind == yaml.SequenceNode && inner.Line == step.Line && inner.Column == step.Column {
			return n, i
		}
		if list, at = listOf(inner, step); list != nil {
			return list, at
		}
	}
	return nil, 0
}

// nodeAt follows a place such as args.values.0. It is nil if there is none.
func nodeAt(n *yaml.Node, place string) *yaml.Node {
	if found := member(n, place); found != nil { // a name may have a dot
		return found
	}
	first, rest, goesOn := strings.Cut(place, ".")
	next := member(n, first)
	if i, err := strconv.Atoi(first); err == nil && n.Kind == yaml.SequenceNode && i < len(n.Content) {
		next = n.Content[i]
	}
	if next == nil || !goesOn {
		return next
	}
	return nodeAt(next, rest)
}

// removeMembers takes keys out of a mapping, which may be nil.
func removeMembers(mapping *yaml.Node, keys ...string) {
	if mapping == nil {
		return
	}
	var kept []*yaml.Node
	for pair := range slices.Chunk(mapping.Content, 2) {
		if !slices.Contains(keys, pair[0].Value) {
			kept = append(kept, pair...)
		}
	}
	mapping.Content = kept
}

// removeIfEmpty takes a key out of a mapping if its list or mapping has nothing in it.
func removeIfEmpty(mapping *yaml.Node, key string) {
	if value := member(mapping, key); value != nil && len(value.Content) == 0 {
		removeMembers(mapping, key)
	}
}

// setMember replaces a key's value. A new key goes before the key named by before, or else last.
func setMember(mapping *yaml.Node, key string, value *yaml.Node, before string) {
	if old := member(mapping, key); old != nil {
		old.Kind, old.Tag, old.Value, old.Content = value.Kind, value.Tag, value.Value, value.Content
		return
	}
	at := 0
	for at < len(mapping.Content) && mapping.Content[at].Value != before {
		at += 2
	}
	mapping.Content = slices.Insert(mapping.Content, at, textNode(key), value)
}

func textNode(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}

func setText(n *yaml.Node, text string) { n.Tag, n.Value, n.Style = "!!str", text, 0 }

// textsIn lists the texts under a node, which may be nil. Keys are not among them.
func textsIn(n *yaml.Node) (texts []*yaml.Node) {
	if n == nil {
		return nil
	}
	if n.Kind == yaml.ScalarNode && n.ShortTag() == "!!str" {
		return []*yaml.Node{n}
	}
	for i, inner := range n.Content {
		if n.Kind != yaml.MappingNode || i%2 == 1 {
			texts = append(texts, textsIn(inner)...)
		}
	}
	return texts
}
