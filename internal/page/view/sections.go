package view

import (
	"slices"
	"strings"
)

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
	if last.countTexts() == 1 {
		return last.isListed() || len(o.rows) > 1 && firstClass(last) != ""
	}
	return last.isListed() || !last.wrapsRecords()
}

func (n *node) wrapsRecords() bool {
	inner := n.unwrapped()
	rows := likeChildren(inner)
	return inner != n && inner.isListed() || n.is("ul", "ol", "dl") || inner.isGrid() ||
		len(rows) > 0 && len(rows) == len(withText(inner.boxes())) && !slices.ContainsFunc(rows, func(row *node) bool {
			return row.countTexts() < 2
		})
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
	if !first.hasCells() && areLinesOfCards(sections) {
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

// areLinesOfCards is true if each section has the same run of different kinds of line, as a card has. It is also true
// for as many plain lines in each, unless they are marked up as a list or a section.
func areLinesOfCards(sections []section) bool {
	model := sections[0].kindsOfItems()
	if slices.ContainsFunc(sections[1:], func(s section) bool { return len(s.items) != len(model) }) {
		return false
	}
	if line := sections[0].items[0].node; line.countTexts() == 1 && !line.isListed() &&
		!sections[0].box.is("section", "details") {
		return true
	}
	counts, isMixed := map[string]int{}, true
	for _, kinds := range model {
		counts[kinds]++
		isMixed = isMixed && 2*counts[kinds] <= len(model)
	}
	same := 0
	for _, s := range sections {
		if slices.Equal(s.kindsOfItems(), model) {
			same++
		}
	}
	return isMixed && 2*same > len(sections)
}

// kindsOfItems has for each item the kinds of its texts.
func (o *outline) kindsOfItems() (all []string) {
	for _, it := range o.items {
		kinds := ""
		for n := range it.node.all() {
			if n.isShownText() {
				kinds += string(kindOfValue(clean(n.text))) + " "
			}
		}
		all = append(all, kinds)
	}
	return all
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
	if o.hasCells() || !o.couldBeGroup() {
		return false
	}
	if slices.ContainsFunc(p.rankedLists(), func(r ranked) bool { return r.holder != o.holder && r.pathIs(o) }) {
		return false // it was picked among its like
	}
	shape.sectionKind = o.pathOfKind()
	heading, _ := o.headingOver()
	if heading == nil || heading.tag == "h1" || shape.headingMarks != nil {
		return false
	}
	shape.sectionMark = markAsHeading(heading)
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
	for i, o := range alike[min(s.rank, len(alike)-1):] { // those before it were other lists
		heading, box := o.headingOver()
		isKnown := heading != nil && (markAsHeading(heading) == s.sectionMark || slices.Contains(s.headingMarks, markAsHeading(heading)))
		if isKnown {
			sections = append(sections, section{o, heading, box})
		} else if i == 0 || len(sections) > 0 && o.adjoins(sections[len(sections)-1].outline) {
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
