package view

import (
	"slices"
	"strings"
)

// cardItems lists a candidate's cards, and the headings that stand between them.
func (c candidate) cardItems() (items []item) {
	isRow := make(map[*node]bool, len(c.rows))
	for _, row := range c.rows {
		isRow[row] = true
	}
	usual := slices.MaxFunc(c.rows[:min(len(c.rows), sampleSize)], func(a, b *node) int { return a.countTexts() - b.countTexts() })
	for _, child := range c.holder.children {
		switch {
		case child.isText() || child.textSize == 0:
		case isRow[child]:
			items = append(items, item{node: child, isHeading: len(c.rows) > 2 && child.dividesCards(usual, c.rows)})
		case child.textSize <= maxHeadingText && (child.heading() != nil || child.dividesCards(usual, c.rows)):
			items = append(items, item{node: child, isHeading: true})
		}
	}
	items = inDrawnOrder(items)
	for len(items) > 0 && items[len(items)-1].isHeading && !isRow[items[len(items)-1].node] {
		items = items[:len(items)-1]
	}
	// What stands above all the cards is the list's title, unless it is like a heading between them.
	first := max(0, slices.IndexFunc(items, func(it item) bool { return !it.isHeading }))
	marks := map[string]bool{}
	for _, it := range items[first:] {
		if it.isHeading {
			marks[markAsHeading(it.node)] = true
		}
	}
	for len(items) > 0 && items[0].isHeading && !marks[markAsHeading(items[0].node)] && !isRow[items[0].node] {
		items = items[1:]
	}
	return items
}

func (n *node) countTexts() int { return n.count((*node).isShownText) }

// dividesCards is true for a short text among cards that is drawn as a heading, and not as a card is.
func (n *node) dividesCards(usual *node, rows []*node) bool {
	if n.textSize > maxHeadingText || n == usual && usual.countTexts() > 1 || n.countTexts() > 2 || linkOf(n) != "" {
		return false
	}
	text := n.firstText()
	isMarked := text.closestIn(n.parent, (*node).isHeading) != nil || n.ariaRole() == "separator" || groupClass.MatchString(n.attr("class"))
	if !isMarked && !text.isBoldText() || headingText(n) != toggleSigns.ReplaceAllString(clean(text.text), "") {
		return false
	}
	if usual.countTexts() == 1 { // among plain items, only a few may stand out
		alike := 0
		for _, row := range rows[:min(len(rows), sampleSize)] {
			if row.firstText().isBoldText() {
				alike++
			}
		}
		return (isMarked || !slices.Contains(rows, n)) && text.isBoldText() && 2*alike < min(len(rows), sampleSize)
	}
	isCardText := n.tag == usual.tag && firstClass(n) == firstClass(usual) && usual.holds(func(other *node) bool {
		return other.isShownText() && other.depth == text.depth && other.parent.tag == text.parent.tag &&
			firstClass(other.parent) == firstClass(text.parent) && other.isBoldText() == text.isBoldText()
	})
	return !isCardText && (isMarked || !n.hasControls)
}

var groupClass = vocabulary.Regexp(`(?i)(^|[\s_-])<headingClass>($|\s)`)

// headingOver finds the heading of a list that may be one group of several, and the box that has both. The heading is
// nil if there is none.
func (o *outline) headingOver() (heading, box *node) {
	if len(o.items) == 0 {
		return nil, nil
	}
	from := o.items[0].node
	if o.hasCells() {
		if caption := o.holder.captionOf(); caption != nil {
			return caption, o.holder
		}
		from = o.holder
	}
	for level := 0; level < 4 && from.parent != nil && !from.is("body", "main"); level++ {
		if before := from.textBefore(2); len(before) > 0 {
			return headingAmong(before, from), from.parent
		}
		from = from.parent
	}
	return nil, nil
}

func (n *node) captionOf() *node {
	for _, child := range n.children {
		if child.tag == "caption" && child.textSize > 0 {
			return child
		}
	}
	return nil
}

// textBefore returns up to so many earlier siblings that have text, nearest first.
func (n *node) textBefore(most int) (found []*node) {
	for _, other := range slices.Backward(n.before()) {
		if other.textSize > 0 && other.tag != "::marker" {
			if found = append(found, other); len(found) == most {
				break
			}
		}
	}
	return found
}

// headingAmong picks the heading of a list from what comes before it, nearest first. A description may be between.
func headingAmong(before []*node, list *node) *node {
	for i, n := range before {
		inner := n.find(func(a *node) bool { return a.isHeading() && a.textSize > 0 })
		isToggle := n.tag == "summary" || n.holds(func(a *node) bool { return a.has("aria-expanded") })
		isLabel := n.countTexts() <= 2 && (isToggle || n.element == nil && !n.hasControls) && (n.isBold() || n.is("summary", "dt", "legend") || len(before) == 1 && list.is("ul", "ol", "dl"))
		switch {
		case n.textSize > maxHeadingText && (i > 0 || n.tag != "p"):
			return nil
		case inner != nil && !n.hasRows:
			return inner
		case isLabel || groupClass.MatchString(n.attr("class")) && n.countTexts() <= 2 && textOutsideControls(n) != "":
			return n
		case n.tag != "p":
			return nil
		}
	}
	return nil
}

// section is a list under a heading.
type section struct {
	*outline
	heading, box *node
}

// family is the same for sections that may be the groups of one list.
func (s section) family() string {
	return s.pathOfKind() + "|" + s.items[len(s.items)-1].node.tag + "|" + strings.Join(s.headers, "|")
}

// joinSections finds the lists that are spread over several containers, each under its own heading.
func joinSections(all []*outline) (lists []*outline) {
	var families []string
	members := map[string][]section{}
	for _, o := range all {
		if o.records() == 0 || !o.couldBeGroup() {
			continue
		}
		if heading, box := o.headingOver(); heading != nil {
			s := section{o, heading, box}
			family := s.family() + markAsHeading(heading)
			if members[family] == nil {
				families = append(families, family)
			}
			members[family] = append(members[family], s)
		}
	}
	for _, family := range families {
		if sections := members[family]; len(sections) > 1 && areGroups(sections) {
			lists = append(lists, joinGroups(sections))
		}
	}
	return lists
}

// couldBeGroup is false for the lines of one card, and for a box that only wraps a list.
func (o *outline) couldBeGroup() bool {
	if o.hasCells() {
		return o.headers != nil
	}
	last := o.items[len(o.items)-1].node
	return last.isListed() || last.countTexts() > 1 && !last.wrapsRecords()
}

func (n *node) wrapsRecords() bool {
	inner := n.unwrapped()
	rows := likeChildren(inner)
	return inner != n && inner.isListed() || n.is("ul", "ol", "dl") || inner.isGrid() ||
		len(rows) > 0 && len(rows) == len(withText(inner.boxes())) && !slices.ContainsFunc(rows, func(row *node) bool { return row.countTexts() < 2 })
}

// unwrapped is the innermost element that has all of a node's text.
func (n *node) unwrapped() *node {
	for inner := withText(n.boxes()); len(inner) == 1; inner = withText(n.boxes()) {
		n = inner[0]
	}
	return n
}

// areGroups tells groups of records from cards that each have a title and some lines, and from lists that only look alike.
func areGroups(sections []section) bool {
	first := sections[0]
	around := commonAncestor(first.holder, sections[len(sections)-1].holder)
	if first.box.depth > around.depth+3 || first.holder.doc != around.doc {
		return false
	}
	rows, keys, leads := 0, map[string]bool{}, map[string]bool{}
	for _, s := range sections {
		isPlain := !s.hasCells() && s.items[0].node.countTexts() == 1
		besides := s.box.textSize - s.heading.textSize - s.textSize()
		isCard := s.box != around && (s.box.tag == "article" || linkOf(s.heading) != "" || besides > 8)
		if isPlain && isCard || s.box != around && besides > s.textSize()+maxHeadingText {
			return false
		}
		for _, it := range s.items {
			rows++
			keys[visibleText(it.node)], leads[it.node.firstText().text] = true, true
		}
	}
	repeats := 10*len(keys) < 8*rows || !first.hasCells() && 2*len(leads) <= rows
	return rows > len(sections) && !repeats && (first.hasCells() || areAlike(sections))
}

// areAlike is true if the cards of the sections are of one kind.
func areAlike(sections []section) bool {
	model := sections[0].items[len(sections[0].items)-1].node
	for _, s := range sections {
		if !slices.ContainsFunc(s.items, func(it item) bool { return isLikeRow(it.node, model) }) {
			return false
		}
		if s.box != s.holder || s.items[0].node.isListed() {
			continue
		}
		if len(withText(s.holder.boxes())) > len(s.items)+2 {
			return false
		}
	}
	return true
}

func (o *outline) textSize() (size int32) {
	if o.hasCells() {
		return o.holder.textSize
	}
	for _, it := range o.items {
		size += it.node.textSize
	}
	return size
}

// joinGroups makes one list of sections. The first may have no heading, if its group began on the page before.
func joinGroups(sections []section) *outline {
	first := sections[0]
	whole := &outline{candidate: candidate{holder: first.holder, isGrid: first.isGrid}, headers: first.headers, isDrawn: first.isDrawn}
	for _, s := range sections {
		if s.heading != nil {
			whole.items = append(whole.items, item{node: s.heading, isHeading: true})
		}
		whole.holder = commonAncestor(whole.holder, s.holder)
		whole.rows = append(whole.rows, s.rows...)
		whole.items = append(whole.items, s.items...)
		whole.sections = append(whole.sections, s.outline)
	}
	return whole
}

// expectGroups notes that later pages may spread a list over several containers, even if this page has only one. It
// reports whether that one's heading is taken for a group's: it is a date, or is below the title of a list that goes on.
func (p *Page) expectGroups(o *outline, list *List) bool {
	shape := list.Shape
	if o.sections != nil {
		shape.sectionKind = o.sections[0].pathOfKind()
		return false
	}
	heading, _ := o.headingOver()
	if heading == nil || heading.tag == "h1" || o.hasCells() || shape.headingMarks != nil || !o.couldBeGroup() {
		return false
	}
	if slices.ContainsFunc(p.rankedLists(), func(r ranked) bool { return r.holder != o.holder && r.pathIs(o) }) {
		return false // it was picked among its like
	}
	shape.sectionKind = o.pathOfKind()
	name := headingText(heading)
	hasTitle := p.root.holds(func(n *node) bool { return n.tag == "h1" && n.textSize > 0 })
	isSubtitle := hasTitle && !isPageCount(name) && (list.Pager(NextPage) != nil || list.Pager(LoadMore) != nil)
	if !isSubtitle && kindOfValue(name) != dateValue {
		return false
	}
	shape.headingMarks = []string{markAsHeading(heading)}
	return true
}

func (o *outline) pathIs(other *outline) bool {
	return o.holder.depth == other.holder.depth && o.holder.tag == other.holder.tag && o.pathOfKind() == other.pathOfKind()
}

// joinSections makes one list of the outlines that are groups of a known shape. It is nil if there are not several.
func (s *Shape) joinSections(alike []*outline) *outline {
	if s.sectionKind == "" {
		return nil
	}
	var sections []section
	for i, o := range alike {
		heading, box := o.headingOver()
		isKnown := heading != nil && (s.headingMarks == nil || slices.Contains(s.headingMarks, markAsHeading(heading)))
		if isKnown {
			sections = append(sections, section{o, heading, box})
		} else if i == 0 {
			sections = append(sections, section{outline: o})
		}
	}
	if len(sections) < 2 {
		return nil
	}
	return joinGroups(sections)
}

// learnHeadings keeps the marks of a list's headings. One above the first row is a group's if it has such a mark.
func (s *Shape) learnHeadings(o *outline, records []record) {
	for _, it := range o.items {
		if it.isHeading && !slices.Contains(s.headingMarks, markAsHeading(it.node)) {
			s.headingMarks = append(s.headingMarks, markAsHeading(it.node))
		}
	}
	if len(records) == 0 || records[0].headings != nil || s.headingMarks == nil {
		return
	}
	if heading, _ := o.headingOver(); heading != nil && slices.Contains(s.headingMarks, markAsHeading(heading)) {
		records[0].headings = []*node{heading}
	}
}
