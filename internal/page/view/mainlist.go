package view

import (
	"cmp"
	"slices"
)

// ranked is a possible list with its score.
type ranked struct {
	*outline
	worth float64
}

// Lists returns the lists that a person might mean, best first. None is inside another's rows, and none is a menu or
// a pager. The first is the main list. The groups of a list that is spread over several containers are lists too.
func (p *Page) Lists() (lists []*List) {
	for _, r := range p.leadingLists() {
		lists = append(lists, p.listOf(r.outline))
	}
	return lists
}

// RivalLists returns the leading lists if the page gives no good ground to choose between them, and else nil.
func (p *Page) RivalLists() (rivals []*List) {
	leading := p.leadingLists()
	var found []*outline
	for i, r := range leading {
		if i == 0 || r.rivals(leading[0]) {
			found = append(found, r.outline)
		}
	}
	if len(found) < 2 {
		return nil
	}
	for _, o := range found {
		rivals = append(rivals, p.listOf(o))
	}
	return rivals
}

// rivals is true for a list that stands about as well as the first.
func (r ranked) rivals(first ranked) bool {
	if slices.Contains(first.sections, r.outline) || r.standing() < first.standing() {
		return false
	}
	if slices.Contains(r.sections, first.outline) {
		return slices.ContainsFunc(r.sections, func(o *outline) bool {
			return o != first.outline && ranked{outline: o}.rivals(first)
		})
	}
	rows, firstRows := r.records(), first.records()
	columns, firstColumns := r.usualTexts(), first.usualTexts()
	if rows < 2 || columns == 1 && firstColumns > 1 || first.headers != nil && r.headers == nil && columns < 3 {
		return false
	}
	size, firstSize := rows*min(columns, 5), firstRows*min(firstColumns, 5)
	level, firstLevel := r.headingLevel(), first.headingLevel()
	switch {
	case level != "" && level == firstLevel:
		isSummary := columns <= 2 && firstColumns > 2 && 2*rows <= firstRows
		return !isSummary && (rows > 2 && 4*size > firstSize || 2*size > firstSize)
	case firstLevel == "h1" && level != "":
		return size >= firstSize
	}
	return 2*size > firstSize
}

// headingLevel is the tag of the heading right above a list, or empty.
func (o *outline) headingLevel() string {
	if heading, _ := o.headingOver(); heading != nil && o.sections == nil {
		return heading.tag
	}
	return ""
}

// maxLists bounds the lists that a page is said to have.
const maxLists = 30

// rankedLists has whatever in the page may be a list, best first.
func (p *Page) rankedLists() []ranked {
	if p.ranking != nil {
		return p.ranking
	}
	all := p.outlines()
	p.ranking = []ranked{}
	for _, o := range all {
		if len(o.rows) > 1 || o.hasCells() {
			p.ranking = append(p.ranking, ranked{o, o.score()})
		}
	}
	for _, whole := range slices.Concat(joinSections(all), joinRuns(all)) {
		p.ranking = append(p.ranking, ranked{whole, p.scoreOfJoined(whole)})
	}
	slices.SortStableFunc(p.ranking, func(a, b ranked) int { return cmp.Compare(b.worth, a.worth) })
	return p.ranking
}

// scoreOfJoined puts a list of several groups ahead of the reading that takes each group for one card. Two tables
// with one header may as well be two lists, so they come ahead of the two together.
func (p *Page) scoreOfJoined(whole *outline) float64 {
	if whole.hasCells() && len(whole.sections) == 2 {
		return min(whole.sections[0].score(), whole.sections[1].score())
	}
	worth := whole.score()
	for _, r := range p.ranking {
		if r.holder == whole.holder || slices.Contains(whole.sections, r.outline) {
			worth = max(worth, r.worth*1.01)
		}
	}
	return worth
}

// leadingLists are the lists that a person might mean.
func (p *Page) leadingLists() (kept []ranked) {
	var offered []ranked
	for _, r := range p.rankedLists() {
		if r.worth > 0 && r.holder.closest((*node).isNavigation) == nil && !r.isPager() && !r.isMenu() {
			offered = append(offered, ranked{r.outline, r.worth * r.standing()})
		}
	}
	slices.SortStableFunc(offered, func(a, b ranked) int { return cmp.Compare(b.worth, a.worth) })
	for _, r := range offered {
		if len(kept) == maxLists {
			break
		}
		if !slices.ContainsFunc(kept, r.clashes) && !p.isInRecord(r.holder) {
			kept = append(kept, r)
		}
	}
	return kept
}

// clashes is true for two readings of the same rows, or for a list in the rows of another.
func (r ranked) clashes(other ranked) bool {
	if slices.Contains(other.sections, r.outline) || slices.Contains(r.sections, other.outline) {
		return !r.isHeadedGroup(other) && !other.isHeadedGroup(r)
	}
	isItsHeader := r.records() == 0 && slices.Equal(r.headers, other.headers)
	isItsPart := other.isGrid && other.sections == nil && other.headers != nil && other.holder.contains(r.holder)
	return isItsHeader || isItsPart || other.hasInRows(r.rows[len(r.rows)-1]) || r.hasInRows(other.rows[len(other.rows)-1])
}

// isHeadedGroup is true for a section of a list that has headings, by which a person could name it.
func (r ranked) isHeadedGroup(whole ranked) bool {
	return slices.Contains(whole.sections, r.outline) && whole.items[0].isHeading
}

// isInRecord is true for a node in a row of a table with a header: a record's details, or the table's pager.
func (p *Page) isInRecord(n *node) bool {
	row := n.parent.closest((*node).isTableRow)
	return row != nil && slices.ContainsFunc(p.rankedLists(), func(r ranked) bool {
		return r.worth > 0 && r.isGrid && r.headers != nil && r.holder != n && r.holder.contains(row)
	})
}

// standing is one for a list where a page has its content, and less for one beside that.
func (o *outline) standing() float64 {
	isMain := func(n *node) bool { return n.tag == "main" || n.ariaRole() == "main" }
	isAside := func(n *node) bool { return n.ariaRole() == "complementary" || n.ariaRole() == "contentinfo" }
	switch {
	case o.holder.closest(isAside) != nil:
		return 0.05
	case o.holder.closest(func(n *node) bool { return isMain(n) || n.isDialog() }) != nil:
		return 1
	}
	for n := o.holder; n.parent != nil; n = n.parent {
		if len(n.parent.children) > maxLists {
			continue
		}
		for _, other := range withText(n.parent.boxes()) {
			if other != n && isMain(other) {
				return 0.3
			}
			if other != n && other.box.isBeside(n.box) && other.box.W > 2*n.box.W && other.textSize > maxHint {
				return 0.4
			}
		}
	}
	return 1
}

// Name is what a person would call the list: its caption, its label or the heading above it. It may be empty.
func (l *List) Name() string {
	if caption := l.holder.captionOf(); caption != nil {
		return hint(visibleText(caption))
	}
	if label := ariaName(l.holder); label != "" {
		return label
	}
	if heading, _ := l.outline.headingOver(); heading != nil && l.outline.sections == nil && !l.outline.items[0].isHeading {
		return hint(headingText(heading))
	}
	return l.outline.titleAbove()
}

// titleAbove is the label of the nearest box around the list, or the last heading before it that is no group's.
func (o *outline) titleAbove() string {
	n := o.holder
	if len(o.items) > 0 && !o.hasCells() || o.sections != nil {
		n = o.items[0].node
	}
	for ; n.parent != nil; n = n.parent {
		if label := ariaName(n); label != "" && n.contains(o.holder) {
			return label
		}
		for _, before := range slices.Backward(withText(n.before())) {
			heading := before.heading()
			if heading == nil && before.textSize <= maxRowText && !before.hasRows {
				heading = before.find(func(a *node) bool { return a.isHeading() && a.textSize > 0 })
			}
			if heading != nil {
				return hint(headingText(heading))
			}
		}
	}
	return ""
}
