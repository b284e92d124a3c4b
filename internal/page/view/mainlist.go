package view

import (
	"cmp"
	"slices"
	"strings"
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
		return slices.ContainsFunc(r.sections, func(o *outline) bool { return o != first.outline && ranked{outline: o}.rivals(first) })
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
	for _, whole := range joinSections(all) {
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
		clashes := func(other ranked) bool {
			isItsHeader := r.records() == 0 && slices.Equal(r.headers, other.headers)
			return isItsHeader || other.hasInRows(r.holder) || r.hasInRows(other.holder)
		}
		if !slices.ContainsFunc(kept, clashes) && !p.isInRecord(r.holder) {
			kept = append(kept, r)
		}
	}
	return kept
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

// fewRecords is the number of rows below which a table that holds another is taken for a layout.
const fewRecords = 4

// longestMenu is the number of bare links beyond which a list gains nothing by its length.
const longestMenu = 9

// sample has the first of a list's records.
func (o *outline) sample() (rows []*node) {
	for _, it := range o.items {
		if !it.isHeading && !it.isAcross() && it.node.textSize > 0 {
			if rows = append(rows, it.node); len(rows) == 10*sampleSize {
				break
			}
		}
	}
	return rows
}

// usualTexts is how many texts the middling record has.
func (o *outline) usualTexts() int {
	var texts []int
	for _, row := range o.sample() {
		texts = append(texts, row.countTexts())
	}
	if texts == nil {
		return len(o.headers)
	}
	slices.Sort(texts)
	return texts[len(texts)/2]
}

// score is high for many rows that are alike, each with several short texts: records, and not
// menus or the sections of a page.
func (o *outline) score() float64 {
	rows, usual := o.sample(), o.usualTexts()
	hasHiddenHeader := o.isGrid && o.holder.hiddenHeader() != nil
	switch { // a table that is empty today is still the page's list
	case len(rows) == 0 && hasHiddenHeader:
		return 4
	case len(rows) == 0:
		return 2 * float64(min(len(o.headers), 5))
	}
	builds, commonest := map[string]int{}, 0
	for _, row := range rows {
		builds[row.childTags()]++
		commonest = max(commonest, builds[row.childTags()])
	}
	count, alike := o.records(), float64(commonest)/float64(len(rows))
	if o.headers != nil || hasHiddenHeader {
		count++
	}
	worth := float64(count-1) * float64(min(usual, 5)) * max(alike, 0.4)
	switch {
	case o.isGrid && o.laysOutTables():
		return 0
	case o.hasCells():
		worth *= 4
	case usual > 40 || count == 2 && (alike < 1 || usual < 2) && !rows[0].is("li", "article"):
		return 0
	case !rows[0].is("li", "article") && rows[0].ariaRole() == "" && rows[0].attr("class") == "" && alike < 0.6 && !areLikeCards(rows):
		return 0
	case count < fewRecords && !rows[0].isListed() && rows[0].ariaRole() == "" && !areOfOneKind(rows):
		return 0 // the parts of a page
	case slices.ContainsFunc(rows, func(row *node) bool { return row.hasRows && 4*row.textSize > 3*o.holder.textSize }):
		return 0 // the columns of a layout
	case usual == 1 && linkOf(rows[0]) != "":
		worth = min(worth, longestMenu) / 3
	case usual == 1:
		worth /= 3
	}
	if o.holder.closest((*node).isNavigation) != nil {
		worth /= 50
	}
	return worth
}

// areOfOneKind is true if the first and the last row have as many texts, or have texts that are marked up alike.
func areOfOneKind(rows []*node) bool {
	first, last := rows[0], rows[len(rows)-1]
	hasLike := func(text *node) bool {
		return text.isShownText() && last.holds(func(other *node) bool {
			return other.isShownText() && other.depth == text.depth && other.parent.tag == text.parent.tag &&
				firstClass(other.parent) == firstClass(text.parent)
		})
	}
	return first.countTexts() == last.countTexts() || first.holds(hasLike)
}

// areLikeCards is true for four or more small boxes of one width, each with a few texts.
func areLikeCards(rows []*node) bool {
	return len(rows) >= fewRecords && !slices.ContainsFunc(rows, func(row *node) bool {
		return row.textSize > maxRowText || row.countTexts() < 2 || !isNear(row.box.W, rows[0].box.W)
	})
}

// laysOutTables is true for a table that is there to place others. A pager or a record's details do not count.
func (o *outline) laysOutTables() bool {
	var nested int32
	for _, it := range o.items[:min(len(o.items), 10*sampleSize)] {
		isTable := func(n *node) bool { return n.live && n.isGrid() }
		if it.node.holds(isTable) && !(it.isAcross() && (o.headers != nil || it.isPager())) {
			nested += it.node.textSize
		}
	}
	if o.headers != nil && o.rows[0].namesColumns() && o.records() > 1 {
		return false
	}
	return nested > 0 && (len(o.rows) < fewRecords || 5*nested > o.holder.textSize)
}

// isMenu is true for a bar of bare links or buttons. Those in a paragraph, or with pictures, are content.
func (o *outline) isMenu() bool {
	rows := o.sample()
	isMore := func(row *node) bool { return textOutsideControls(row) != "" || row.box.H > 2*maxIcon }
	return o.headers == nil && o.holder.tag != "p" && areSideBySide(rows) && o.usualTexts() == 1 &&
		!slices.ContainsFunc(rows[1:len(rows)-1], isMore) && !(isMore(rows[0]) && isMore(rows[len(rows)-1]))
}

// isPager is true for controls side by side, most of which are numbers.
func (o *outline) isPager() bool {
	rows := o.sample()
	if o.hasCells() || !o.holder.hasControls || !areSideBySide(rows) {
		return false
	}
	numbers := 0
	for _, row := range rows {
		if row.textSize < 5 && strings.TrimSpace(withoutDigits(visibleText(row))) == "" {
			numbers++
		}
	}
	return numbers > 1 && 2*numbers >= len(rows)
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
