package view

import (
	"regexp"
	"slices"
	"strings"
)

// maxWrappers is how many boxes may lie between a checkbox and the words that go with it.
const maxWrappers = 4

// wordsBeside is what stands beside a checkbox or a radio button that was never tied to a label. It is empty for any
// other field, and for the box of a row of data, which is known by its row.
func wordsBeside(box *node) string {
	if kind := box.inputType(); kind != "checkbox" && kind != "radio" {
		return ""
	}
	around := box.parent
	for level := 0; around.textSize == 0; level++ {
		if around.isCell() || around.parent == nil || level == maxWrappers {
			return ""
		}
		around = around.parent
	}
	var parts []*node // its fields and its texts, in order
	for n := range around.all() {
		if n.isField() && n.live || n.isShownText() && n.closest((*node).isField) == nil {
			parts = append(parts, n)
		}
	}
	at := slices.Index(parts, box)
	if at < 0 {
		return ""
	}
	after := untilField(parts[at+1:])
	if len(after) == 0 || endsWithLike(parts, box) { // the words come first, as in "Tea [ ] Coffee [ ]"
		return ""
	}
	line := after[0].closest((*node).isBlock)
	inLine := slices.DeleteFunc(slices.Clone(after), func(text *node) bool { return text.closest((*node).isBlock) != line })
	if len(inLine) < len(after) && around.isRow() || after[0].closest((*node).isButton) != nil {
		return ""
	}
	var words strings.Builder
	for _, text := range inLine {
		if text.closest((*node).isButton) == nil {
			words.WriteString(text.text)
		}
	}
	return hint(words.String())
}

func untilField(parts []*node) []*node {
	if end := slices.IndexFunc(parts, (*node).isField); end >= 0 {
		return parts[:end]
	}
	return parts
}

// endsWithLike is true for a line that begins with words, and ends with a box of the same kind that has none after it.
func endsWithLike(parts []*node, box *node) bool {
	last := parts[len(parts)-1]
	return parts[0].isText() && last.isField() && last.inputType() == box.inputType()
}

func (n *node) isBlock() bool { return !n.isText() && n.laidOut && n.style(display) != "inline" }

// unspeakable matches what no person would have written as a name: letters mixed with digits, a long number, a word
// with no vowel to speak of, or the colons of an id that a framework has counted out.
var unspeakable = regexp.MustCompile(`(?i)\d[a-z]+\d|[a-z]\d+[a-z]|\d{3}|\b\d+[a-z]|[b-df-hj-np-tv-xz]{6}|^[:«_]r\w*[:»_]`)

// ownWord is the value of an attribute such as id, unless a program has made that up.
func ownWord(n *node, attribute string) string {
	if value := n.attr(attribute); !unspeakable.MatchString(value) {
		return hint(value)
	}
	return ""
}

// LooseLabel is the label that stands with a field and with no other, where the page has tied none to it. It may be empty.
func (e *Element) LooseLabel() string {
	if ariaName(e.node) != "" || labelText(e.node) != "" {
		return ""
	}
	own := e.outline()
	isRival := func(n *node) bool {
		return n.element != nil && n.hasSize() && (n.element.IsField() || n.element.IsDropdown()) && !own.contains(n)
	}
	for around := own.parent; around != nil && own.depth-around.depth <= maxWrappers && !around.holds(isRival); around = around.parent {
		if label := around.find(func(n *node) bool { return n.tag == "label" && n.textSize > 0 }); label != nil {
			return hint(visibleText(label))
		}
	}
	return ""
}
