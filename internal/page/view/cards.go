package view

import (
	"cmp"
	"math"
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
	holdsText  bool // of its own
	seen       tally
}

// isSetApart is true for an element whose text stands apart from the text around it.
func (n *node) isSetApart() bool {
	if n.style(display) != "inline" && n.laidOut || n.is("time", "h1", "h2", "h3", "h4", "h5", "h6") || n.has("itemprop") {
		return true
	}
	return (n.attr("class") != "" || n.hasFill()) && !n.is("mark", "em", "i", "code", "sup", "sub")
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

// cardReader reads the cards of one screen.
type cardReader struct {
	cards int
	// repeats counts how often each text stands in them, and prefixes how often each prefixOf does.
	repeats, prefixes map[string]int
	card              *node
	filled            []filling
}

// fill notes a node's own text for its slot, and goes on with its parts.
func (r *cardReader) fill(s *slot, n *node) {
	parts := n.parts()
	text := textBesides(n, parts)
	slots := r.place(s, parts)
	switch {
	case text != "" && !s.holdsText && s.column == "" && len(withText(parts)) == 0:
		r.note(cmp.Or(r.innerSlotFor(s, n), s), n, text)
	case text != "":
		r.note(s, n, text)
	case s.holdsText || s.column != "":
		if at := r.partFor(s, parts, slots); at >= 0 {
			slots[at] = nil
			r.note(s, parts[at], textBesides(parts[at], nil))
		}
	}
	for i, inner := range slots {
		if inner != nil && parts[i].live && !parts[i].isButton() {
			r.fill(inner, parts[i])
		}
	}
}

// textBesides is a node's text outside its parts and its buttons. It is empty if that is only punctuation.
func textBesides(n *node, parts []*node) string {
	own := *n
	own.children = slices.DeleteFunc(slices.Clone(n.children), func(child *node) bool { return slices.Contains(parts, child) || child.isButton() })
	text := visibleText(&own)
	if !strings.ContainsFunc(text, func(r rune) bool { return !strings.ContainsRune(" |·•-–—,/:", r) }) {
		return ""
	}
	return fullText(n, strings.Trim(text, " |·•"))
}

func (r *cardReader) note(s *slot, n *node, text string) {
	if i := slices.IndexFunc(r.filled, func(f filling) bool { return f.slot == s }); i >= 0 {
		r.filled[i].Text += ", " + text
	} else {
		r.filled = append(r.filled, filling{s, Field{Text: text, node: n}})
	}
	s.holdsText = true
	for at := s; at != nil; at = at.parent {
		at.used = true
	}
}

func (n *node) isButton() bool {
	return n.tag == "button" || n.element != nil && (n.element.Role == "button" && !n.element.isContainer() || n.element.IsCheckable())
}

// cardRecords pairs the cards with their headings, and leaves out those that only stand in for cards.
func cardRecords(items []item) (records []record, trailing []*node) {
	var headings []*node
	for i, it := range items {
		switch {
		case it.isHeading:
			headings = append(headings, it.node)
		case it.isPlaceholder(len(items)) || isSkeleton(items, i):
		default:
			records = append(records, record{item: it, headings: headings})
			headings = nil
		}
	}
	return records, headings
}

// isSkeleton is true for an item that says that it is not ready, and has the same filler text as the one next to it.
func isSkeleton(items []item, at int) bool {
	n := items[at].node
	if n.attr("aria-busy") != "true" && n.attr("aria-hidden") != "true" {
		return false
	}
	isTwin := func(other item) bool { return other.node != n && visibleText(other.node) == visibleText(n) }
	return slices.ContainsFunc(items[max(0, at-1):min(len(items), at+2)], isTwin)
}

func (l *List) readCards() {
	reader := cardReader{cards: len(l.Rows), repeats: map[string]int{}, prefixes: map[string]int{}}
	for _, row := range l.Rows {
		for n := range row.node.all() {
			if n.isShownText() {
				reader.repeats[n.text]++
				reader.prefixes[prefixOf(n.text)]++
			}
		}
	}
	rows := usualFirst(l.Rows)
	filled := make([][]filling, len(rows))
	for i, row := range rows {
		reader.card, reader.filled = row.node, nil
		reader.fill(l.Shape.cards, row.whole())
		filled[i] = reader.filled
	}
	// Cards that are nothing but buttons are known by their labels.
	hasFields := func(fields []filling) bool { return fields != nil }
	if root := l.Shape.cards; !slices.ContainsFunc(filled, hasFields) && (!root.used || root.column != "") {
		for i, row := range rows {
			if label := visibleText(row.node); label != "" && !asksForMore.MatchString(label) {
				reader.filled = nil
				reader.note(root, row.node, label)
				filled[i] = reader.filled
			}
		}
	}
	for i, row := range rows {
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

// whole is the row's node, with the cells of the rows that go on with it.
func (r *Row) whole() *node {
	if r.later == nil {
		return r.node
	}
	whole := *r.node
	for _, it := range r.later {
		whole.children = slices.Concat(whole.children, it.node.children)
	}
	return &whole
}

// usualFirst orders the cards for learning their slots: those of the commonest build, and then the fullest.
func usualFirst(rows []*Row) []*Row {
	counts, texts, commonest := map[int]int{}, make(map[*Row]int, len(rows)), 0
	for _, row := range rows {
		count := row.node.countTexts()
		texts[row] = count
		if counts[count]++; cmp.Or(counts[count]-counts[commonest], count-commonest) > 0 {
			commonest = count
		}
	}
	rank := func(row *Row) int {
		if texts[row] == commonest {
			return math.MaxInt
		}
		return texts[row]
	}
	return slices.SortedStableFunc(slices.Values(rows), func(a, b *Row) int { return cmp.Compare(rank(b), rank(a)) })
}

var (
	classWord   = regexp.MustCompile(`^(?:[a-z]+(?:[-_]+))*([a-z]*[aeiou][a-z]*)$`)
	asksForMore = vocabulary.Regexp(`(?i)^<loadMore>$`)
	layoutWord  = vocabulary.Regexp(`^(.{0,2}|<layoutClass>)$`)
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
