package view

import (
	"slices"
	"strings"
	"unicode"

	"errand/internal/data/sense"
)

const (
	// maxPhrases bounds those of one label or row.
	maxPhrases = 100
	// pathDepth is how many levels of markup say what kind of thing a control is.
	pathDepth = 3
)

// The marks that are no attributes of HTML: the tags around a control, and their first classes.
const (
	pathMark    = "path"
	classesMark = "classes"
)

// phrasesOf lists the runs of a node's text that its markup parts from the rest, as a name is from the price after it.
// A highlight does not part "Rowan" from " Hill": the neighbour must have an element of its own.
func phrasesOf(n *node) (phrases []string) {
	var texts []*node
	for inner := range n.all() {
		if inner.isText() && inner.visible && (inner.textSize > 0 || len(texts) > 0) || inner.tag == "br" {
			texts = append(texts, inner)
		}
	}
	for first, text := range texts {
		previous := nextWithText(texts, first, -1)
		if text.textSize == 0 || previous != nil && !previous.isApartFrom(text) || len(phrases) == maxPhrases {
			continue
		}
		var phrase strings.Builder
		for i := first; i < len(texts); i++ {
			phrase.WriteString(texts[i].text)
			if next := nextWithText(texts, i, 1); texts[i].textSize > 0 && (next == nil || next.isApartFrom(texts[i])) {
				break
			}
		}
		phrases = append(phrases, clean(phrase.String()))
	}
	return phrases
}

// phraseAround is the phrase that a text of a row is only a part of, as a highlighted match is. It is empty for any other.
func phraseAround(text, row *node) string {
	own := clean(text.text)
	line := text.closest(func(a *node) bool { return a == row || a.isBlock() })
	if line.textSize == text.textSize {
		return ""
	}
	phrases := phrasesOf(line)
	at := slices.IndexFunc(phrases, func(phrase string) bool { return strings.Contains(phrase, own) })
	if at < 0 || slices.Contains(phrases, own) {
		return ""
	}
	return phrases[at]
}

// nextWithText passes over white space. It is nil at either end.
func nextWithText(texts []*node, from, step int) *node {
	for i := from + step; i >= 0 && i < len(texts); i += step {
		if texts[i].textSize > 0 || texts[i].tag == "br" {
			return texts[i]
		}
	}
	return nil
}

// isApartFrom reports whether a text is in an element of its own, or in another line than its neighbour.
func (n *node) isApartFrom(neighbour *node) bool {
	shared := commonAncestor(n, neighbour)
	isOwn := func(a *node) bool { return a == shared || a.is("br", "small", "a") || !a.isText() && a.isSetApart() }
	isLine := func(a *node) bool { return a == shared || a.isBlock() }
	return n.closest(isOwn) != shared || neighbour.closest(isLine) != shared
}

// StandsAlone reports whether a value is in one of some phrases with no further word attached to it.
// "Rowan" is alone in "Rowan (3 left)", and not in "Rowan Hill".
func StandsAlone(phrases []string, value string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool {
		at := sense.Index(phrase, value)
		return at != nil && AttachedBefore(phrase[:at[0]]) == "" && AttachedAfter(phrase[at[1]:]) == ""
	})
}

// AttachedAfter is the words that a text begins with, up to a number or a mark that parts two things.
func AttachedAfter(text string) string {
	runes, end := []rune(text+" "), 0
	for i := 0; i+1 < len(runes) && joins(runes[i], runes[i+1]); i++ {
		if unicode.IsLetter(runes[i]) {
			end = i + 1
		}
	}
	return string(runes[:end])
}

// AttachedBefore is the same for the words that a text ends with.
func AttachedBefore(text string) string { return reversed(AttachedAfter(reversed(text))) }

func reversed(text string) string {
	runes := []rune(text)
	slices.Reverse(runes)
	return string(runes)
}

// joins is true for a character that may be inside a name. Chinese has spaces only between two things.
func joins(r, next rune) bool {
	switch r {
	case ' ':
		return !unicode.Is(unicode.Han, next)
	case '-':
		return unicode.IsLetter(next)
	}
	return unicode.IsLetter(r) || strings.ContainsRune(`&'’"“”「」`, r)
}

// phrases are those of the element's text, or else its name.
func (e *Element) phrases() []string {
	if e.place.textSize == 0 || e.node.isField() {
		return []string{e.Name()}
	}
	return phrasesOf(e.place)
}

// path is the tags of the element and of those closest around it, or with classes their first classes too.
func (e *Element) path(classes bool) string {
	var parts []string
	for n := e.place; n != nil && len(parts) < pathDepth; n = n.parent {
		part := n.tag
		if class := firstClass(n); classes && !generated.MatchString(class) {
			part += "." + class
		} else if id := n.attr("id"); classes && !generated.MatchString(id) {
			part += "#" + id
		}
		if !n.isText() {
			parts = slices.Insert(parts, 0, part)
		}
	}
	return strings.Join(parts, " > ")
}

// resultMark is the mark that tells the result of a search from the other controls that show the same query, such as
// a link that repeats it. It is nil if there are none, or their markup is the same.
func resultMark(e *Element, controls []*Element) map[string]string {
	if e.IsField() {
		return nil
	}
	var echoes []*Element
	for _, field := range controls {
		if !field.IsEditable() || field.IsMultiline() || !sense.Holds(e.Name(), field.Value()) {
			continue
		}
		query := sense.Fold(field.Value())
		for _, other := range controls {
			isEcho := !other.IsField() && strings.Contains(sense.Fold(other.Name()), query)
			if isEcho && other.path(true) != e.path(true) && !other.place.contains(e.place) && !e.doesSameAs(other) {
				echoes = append(echoes, other)
			}
		}
	}
	if echoes == nil {
		return nil
	}
	if slices.ContainsFunc(echoes, func(echo *Element) bool { return echo.path(false) == e.path(false) }) {
		return map[string]string{classesMark: e.path(true)}
	}
	return map[string]string{pathMark: e.path(false)}
}
