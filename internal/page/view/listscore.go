package view

import (
	"slices"
	"strings"
)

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
	case !rows[0].is("li", "article") && rows[0].ariaRole() == "" && rows[0].attr("class") == "" &&
		alike < 0.6 && !areLikeCards(rows):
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
		isAddition := it.isAcross() && (o.headers != nil || it.isPager())
		if !isAddition && it.node.holds(isTable) {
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
		!slices.ContainsFunc(rows[1:len(rows)-1], isMore) && (!isMore(rows[0]) || !isMore(rows[len(rows)-1]))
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
