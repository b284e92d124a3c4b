package view

import (
	"cmp"
	"slices"
	"strings"
)

// Passage is a line of a page's text, with what the markup says of it. It is for comparing a page with an earlier
// load of it.
type Passage struct {
	Text  string
	Times []ExactTime
	// Holder describes the element that holds the passage and its like, such as a list, and Tag is the passage's own.
	// They are the same on another load, whatever the texts are.
	Holder, Tag string
	// Aside is true in the page's navigation, header and footer.
	Aside   bool
	Heading bool
	// Alert is true in a region for urgent messages, and Error in one whose class calls it an error.
	Alert, Error bool

	node *node
}

// Within reports whether the passage begins in an element.
func (p Passage) Within(e *Element) bool { return e.place.contains(p.node) }

// PlainPassages has a passage for each of Lines, or of those that show a part of an element.
func (p *Page) PlainPassages(e *Element) (passages []Passage) {
	lines := p.linesWithin(e)
	for i, text := range plainLines(lines) {
		passages = append(passages, Passage{Text: text, Times: lines[i].exactTimes(), node: lines[i].node()})
	}
	return passages
}

// Passages is the text of an element, or of the page if that is nil. Unlike Lines, it has a paragraph in one piece
// and the values of fields, and lacks what comes only from an item's position, such as its number.
func (p *Page) Passages(e *Element) (passages []Passage) {
	var open *node // the block of a line that may have been broken for its length
	holders := map[*node]string{}
	for _, l := range p.linesWithin(e) {
		text, block := l.content(), l.node().block()
		if l.heads || text == "" {
			continue
		}
		if block == open {
			last := &passages[len(passages)-1]
			last.Text, last.Times = last.Text+" "+text, append(last.Times, l.exactTimes()...)
		} else {
			passage := passageAt(l.node(), holders)
			passage.Text, passage.Times = text, l.exactTimes()
			passages = append(passages, passage)
		}
		if open = nil; len(text) > maxLine/2 && block.style(whiteSpace) == "collapse" {
			open = block
		}
	}
	return passages
}

func (p *Page) linesWithin(e *Element) []line {
	if e == nil {
		return p.lines
	}
	return p.linesOf(e)
}

// content is what a line says.
func (l *line) content() string {
	var text strings.Builder
	for _, s := range l.segments {
		switch e := s.element; {
		case s.node.tag == "::marker":
		case e == nil:
			text.WriteString(s.lead + s.text)
		case e.Checked():
			text.WriteString(s.lead + e.Name() + " ✓")
		case e.IsField() && !e.IsCheckable() && !e.IsMultiline() && e.Value() != "":
			text.WriteString(s.lead + e.Name() + " = " + clean(e.Value()))
		default:
			text.WriteString(s.lead + e.Name())
		}
	}
	return strings.TrimSpace(strings.TrimPrefix(text.String(), "# "))
}

func (l *line) exactTimes() (times []ExactTime) {
	for _, s := range l.segments {
		for _, t := range s.node.exactTimes() {
			// A time that is made of several segments is found at each.
			if isPart := s.element == nil && s.text != t.Shown; !isPart || !slices.Contains(times, t) {
				times = append(times, t)
			}
		}
	}
	return times
}

// block is the nearest element around a node that begins a line of its own.
func (n *node) block() *node {
	return cmp.Or(n.closest(func(a *node) bool {
		kind := a.style(display)
		return !a.isText() && !strings.HasPrefix(a.tag, "::") && kind != "" && kind != "contents" && !strings.HasPrefix(kind, "inline")
	}), n)
}

// passageAt describes where a passage begins. It keeps in holders the descriptions that it has worked out.
func passageAt(n *node, holders map[*node]string) Passage {
	item := cmp.Or(n.closest((*node).isRow), n.block())
	holder := cmp.Or(item.parent, item)
	if item.isTableRow() {
		holder = cmp.Or(item.closest((*node).isGrid), holder)
	}
	if holders[holder] == "" {
		holders[holder] = holder.describeHolder()
	}
	passage := Passage{Holder: holders[holder], Tag: item.tag, node: n}
	if item.isTableRow() && item.isHeaderRow() {
		passage.Tag, passage.Heading = "th", true
	}
	for a := n; a != nil; a = a.parent {
		passage.Aside = passage.Aside || a.isNavigation()
		passage.Heading = passage.Heading || a.isHeading()
		if a.textSize <= maxRowText {
			passage.Alert = passage.Alert || a.ariaRole() == "alert"
			passage.Error = passage.Error || errorClass.MatchString(a.attr("class"))
		}
	}
	return passage
}

func (n *node) describeHolder() string {
	var tags strings.Builder
	for a := n; a != nil; a = a.parent {
		tags.WriteString(a.tag + " ")
	}
	if n.is("body", "html") { // their classes tell of the page's state
		return tags.String()
	}
	return tags.String() + withoutDigits(firstClass(n))
}

// EmptyHolders lists, as a Passage's Holder, the tables and the blocks with no text: a list that has lost its rows is
// among them.
func (p *Page) EmptyHolders() (holders []string) {
	for n := range p.root.all() {
		isEmpty := n.textSize == 0 && n.parent != nil && n.parent.textSize > 0 && n.block() == n
		if n.laidOut && !n.isText() && (isEmpty || n.isGrid()) {
			holders = append(holders, n.describeHolder())
		}
	}
	slices.Sort(holders)
	return slices.Compact(holders)
}

// AsksForPassword reports whether the page shows a field for one.
func (p *Page) AsksForPassword() bool {
	return slices.ContainsFunc(p.Controls(true), func(e *Element) bool { return e.node.isPassword })
}

// RowOfPassages gives for each passage the list's row that it begins in, or nil.
func (l *List) RowOfPassages(passages []Passage) []*Row {
	byNode := map[*node]*Row{}
	for _, row := range l.Rows {
		byNode[row.node] = row
	}
	rows := make([]*Row, len(passages))
	for i, passage := range passages {
		rows[i] = byNode[passage.node.closest(func(n *node) bool { return byNode[n] != nil })]
	}
	return rows
}

// IsWithin reports whether an element holds the whole list.
func (l *List) IsWithin(e *Element) bool { return e.place.contains(l.holder) }

// HasRowsOf reports whether the list has the rows of an earlier look, though a clock or a price in them may have gone
// on. Most rows then still have a word that no other had.
func (l *List) HasRowsOf(earlier *List) bool {
	if len(l.Rows) != len(earlier.Rows) {
		return false
	}
	texts := func(list *List) (texts [][]string) {
		for _, row := range list.Rows {
			texts = append(texts, strings.Fields(row.Position()+" "+visibleText(row.node)))
		}
		return texts
	}
	before, now := texts(earlier), texts(l)
	if slices.EqualFunc(before, now, slices.Equal) {
		return true
	}
	rowsWith := map[string]int{}
	for _, words := range before {
		for _, word := range slices.Compact(slices.Sorted(slices.Values(words))) {
			rowsWith[word]++
		}
	}
	staying := 0
	for i, words := range before {
		if slices.ContainsFunc(words, func(word string) bool { return rowsWith[word] == 1 && slices.Contains(now[i], word) }) {
			staying++
		}
	}
	return 2*staying > len(before)
}
