package view

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// slot is a position in the structure of a list's cards. Those that hold text are the list's columns.
type slot struct {
	tag, class string
	label      string // what the page's author calls it, if that makes sense
	column     string
	parent     *slot
	children   []*slot
	used       bool // it or a slot in it has held text
}

// isSetApart is true for an element whose text stands apart from the text around it.
func (n *node) isSetApart() bool {
	if n.style(display) != "inline" && n.laidOut || n.is("time", "h1", "h2", "h3", "h4", "h5", "h6") || n.has("itemprop") {
		return true
	}
	return n.attr("class") != "" && !n.is("mark", "em", "i", "code", "sup", "sub")
}

// parts are the children that get slots of their own. Inline markup within a text does not.
func (n *node) parts() (parts []*node) {
	inText, texts := false, 0
	for _, child := range n.children {
		if inText = inText || child.isShownText(); child.textSize > 0 {
			texts++
		}
	}
	for _, child := range n.children {
		switch {
		case child.isText() || strings.HasPrefix(child.tag, "::") || child.is("br", "script", "style", "svg"):
		case child.isSetApart() && (!inText || child.style(display) != "inline" || !child.isWithinText()) || !inText && (texts > 1 || len(child.parts()) > 0):
			parts = append(parts, child)
		}
	}
	return parts
}

// isWithinText is true for an element with words on both sides of it, such as a highlighted match.
func (n *node) isWithinText() bool {
	siblings := n.parent.children
	at, words := slices.Index(siblings, n), func(other *node) bool { return other.isText() && hasWord(other.text) }
	return slices.ContainsFunc(siblings[:at], words) && slices.ContainsFunc(siblings[at:], words)
}

// place returns the slot of each part. A class may change with a row's state, so a part with an
// unknown class takes a free slot of its tag, if the row has all its parts and that one is in its place.
func (s *slot) place(parts []*node) []*slot {
	slots, known := make([]*slot, len(parts)), s.children
	for i, part := range parts {
		if at := slices.IndexFunc(known, func(c *slot) bool {
			return c.tag == part.tag && c.class == firstClass(part) && !slices.Contains(slots, c)
		}); at >= 0 {
			slots[i] = known[at]
		}
	}
	for i, part := range parts {
		label := labelOf(part)
		switch {
		case i > 0 && part.tag == parts[i-1].tag && firstClass(part) == firstClass(parts[i-1]) && (label != "" && label == labelOf(parts[i-1]) || part.tag == "li" && label == ""):
			slots[i] = slots[i-1] // tags and the like, of which a card has any number
		case slots[i] == nil && len(parts) == len(known) && !slices.Contains(slots, known[i]) && (label == "" || known[i].label == "" || label == known[i].label):
			slots[i] = known[i]
		case slots[i] == nil:
			slots[i] = &slot{tag: part.tag, class: firstClass(part), label: label, parent: s}
			s.children = append(s.children, slots[i])
		}
	}
	return slots
}

// resembles reports whether a row has the structure of the earlier ones.
func (s *slot) resembles(row *node) bool {
	parts := row.parts()
	return len(parts) == 0 && s.column != "" || slices.ContainsFunc(parts, func(part *node) bool {
		return slices.ContainsFunc(s.children, func(c *slot) bool { return c.tag == part.tag && c.class == firstClass(part) })
	})
}

type filling struct {
	slot *slot
	Field
}

func (s *slot) fill(n *node, out []filling) []filling {
	parts := n.parts()
	own := *n
	own.children = slices.DeleteFunc(slices.Clone(n.children), func(child *node) bool { return slices.Contains(parts, child) || child.isButton() })
	if text := visibleText(&own); strings.ContainsFunc(text, func(r rune) bool { return !strings.ContainsRune(" |·•-–—,/:", r) }) {
		text = fullText(n, strings.Trim(text, " |·•"))
		if i := slices.IndexFunc(out, func(f filling) bool { return f.slot == s }); i >= 0 {
			out[i].Text += ", " + text
		} else {
			out = append(out, filling{s, Field{Text: text, node: n}})
		}
		for at := s; at != nil; at = at.parent {
			at.used = true
		}
	}
	for i, inner := range s.place(parts) {
		if parts[i].live && !parts[i].isButton() {
			out = inner.fill(parts[i], out)
		}
	}
	return out
}

// fullText is the whole of a text that the page has shortened, if its tooltip has that.
func fullText(n *node, text string) string {
	if start := strings.TrimRight(text, ".… "); strings.HasSuffix(text, "...") || strings.HasSuffix(text, "…") {
		for inner := range n.all() {
			if whole := clean(inner.attr("title")); whole != "" && strings.HasPrefix(whole, start) {
				return whole
			}
		}
	}
	return text
}

func (n *node) isButton() bool {
	return n.tag == "button" || n.element != nil && (n.element.Role == "button" && !n.element.isContainer() || n.element.IsCheckable())
}

func (l *List) readCards() {
	filled := make([][]filling, len(l.Rows))
	for i, row := range l.Rows {
		filled[i] = l.Shape.cards.fill(row.node, nil)
	}
	for i, row := range l.Rows {
		for _, f := range filled[i] {
			if f.slot.column == "" {
				f.slot.column = distinct(f.slot.name(f.Text), l.Shape.names)
				l.Shape.names = append(l.Shape.names, f.slot.column)
			}
			f.Name = f.slot.column
			row.Fields = append(row.Fields, f.Field)
		}
	}
}

var (
	classWord  = regexp.MustCompile(`^(?:[a-z]+(?:[-_]+))*([a-z]*[aeiou][a-z]*)$`)
	layoutWord = vocabulary.Regexp(`^(.{0,2}|<layoutClass>)$`)
	priceText  = regexp.MustCompile(`^[-−]?[A-Z]{0,2}[$€£¥￥] ?\d[\d., ]*$|^\d[\d., ]* ?[€元]$`)
	dateText   = vocabulary.Regexp(`(?i)^(\d{4}[-/.年]\d|\d\d?[/月]\d|\d\d?:\d\d|(\d\d? )?<month>[a-z]*\.?( \d|$)|<recentDay>).{0,18}$`)
)

func labelOf(n *node) string {
	label := cmp.Or(n.attr("itemprop"), n.attr("data-label"), n.attr("data-field"))
	for class := range strings.FieldsSeq(n.attr("class")) {
		for _, word := range []string{class, strings.TrimSuffix(strings.TrimSuffix(class, "_color"), "-text")} {
			if match := classWord.FindStringSubmatch(word); label == "" && match != nil && !layoutWord.MatchString(match[1]) && !strings.HasPrefix(class, "text-") {
				label = match[1]
			}
		}
	}
	return hint(label)
}

// name takes the outermost label that stands for this slot alone, or else goes by its tag and its text.
func (s *slot) name(sample string) (name string) {
	heading := false
	for at := s; at.parent != nil; at = at.parent {
		name, heading = cmp.Or(at.label, name), heading || len(at.tag) == 2 && at.tag[0] == 'h'
		if slices.ContainsFunc(at.parent.children, func(other *slot) bool { return other != at && other.used }) {
			break
		}
	}
	switch {
	case name != "":
		return name
	case heading:
		return "title"
	case s.tag == "time" || dateText.MatchString(sample):
		return "date"
	case priceText.MatchString(sample):
		return "price"
	}
	return "field"
}
