package view

import (
	"regexp"
	"slices"
	"strings"
)

// splitGrid parts a table's header from its other rows. headers is nil if it has none.
func splitGrid(c candidate) (headers []string, rows []*node) { return c.splitHeader(nil) }

// splitHeader is splitGrid for a table that may be known to have some header.
func (c candidate) splitHeader(known []string) (headers []string, rows []*node) {
	if len(c.rows) == 0 {
		return nil, nil
	}
	isTitle := len(c.rows) > 1 && len(cellsOf(c.rows[0])) == 1 && !c.rows[0].isHeaderRow() &&
		c.rows[0].parent.tag != "thead"
	if isTitle && len(cellsOf(c.rows[1])) > 1 && c.rows[1].namesColumns() { // or a pager, or the first group's heading
		headers, rows = candidate{c.holder, c.rows[1:], true}.splitHeader(known)
		if repeatsHeader(rows, c.rows[1]) {
			rows = slices.Insert(rows, 0, c.rows[0])
		}
		return headers, rows
	}
	head := c.headerRows(known)
	grid := layGrid(c.rows[:head])
	if head == 0 {
		grid = detachedHeader(c)
	}
	for head > 1 && c.rows[head-1].parent.tag != "thead" && (item{cells: grid[head-1]}).isAcross() {
		head-- // the heading of the first group
		grid = grid[:head]
	}
	rows = slices.DeleteFunc(slices.Clone(c.rows[head:]), func(row *node) bool { return row.parent.tag == "tfoot" })
	if head == 1 && len(grid[0]) > 1 && len(cellsOf(c.rows[0])) == 1 && c.rows[0].parent.tag != "thead" {
		return joinHeaders(detachedHeader(c)), slices.Insert(rows, 0, c.rows[0]) // a heading, and no header
	}
	if head > 1 && (item{cells: grid[0]}).isAcross() && repeatsHeader(rows, c.rows[head-1]) {
		rows = slices.Insert(rows, 0, c.rows[0]) // each group has a heading, and then the header again
	}
	return joinHeaders(grid), rows
}

// hiddenHeader is the header row of a table that does not show it, or nil.
func (n *node) hiddenHeader() *node {
	for _, part := range n.children {
		if part.tag == "thead" && !part.live {
			return part.find(func(row *node) bool { return row.tag == "tr" && len(row.children) > 1 })
		}
	}
	return nil
}

func repeatsHeader(rows []*node, header *node) bool {
	return slices.ContainsFunc(rows, func(row *node) bool {
		return row.textSize == header.textSize && visibleText(row) == visibleText(header)
	})
}

// headerRows counts the rows at the top of a table that are its header.
func (c candidate) headerRows(known []string) int {
	head := slices.IndexFunc(c.rows, func(row *node) bool { return row.parent.tag != "thead" && !row.namesColumns() })
	switch {
	case head < 0 && c.rows[len(c.rows)-1].parent.tag != "thead":
		return 1 // every cell is marked as a header
	case head < 0:
		return len(c.rows)
	case head > 0:
		return head
	}
	if len(c.rows) > 1 && c.rows[0].isBold() && !slices.ContainsFunc(c.rows[1:], (*node).isBold) &&
		isPlainGrid(c.rows[:1]) {
		return 1
	}
	sample := tableItems(c.rows[:min(len(c.rows), sampleSize)])
	if known != nil && sameHeaders(joinHeaders([][]*node{sample[0].cells}), known) || isHeaderOf(sample[0], sample[1:]) {
		return 1
	}
	return 0
}

// namesColumns is true for a row of header cells. It may have an empty corner, if it has several.
func (n *node) namesColumns() bool {
	if n.isHeaderRow() {
		return true
	}
	filled := withText(cellsOf(n))
	return len(filled) > 1 && !slices.ContainsFunc(filled, func(cell *node) bool {
		return cell.tag != "th" && cell.ariaRole() != "columnheader" || cell.attr("scope") == "row"
	})
}

// maxHeader is the most bytes of the name of a column that nothing marks as one.
const maxHeader = 50

// couldNameColumns is true for two or more cells with short texts, all different, that are not values.
func couldNameColumns(cells []*node) bool {
	var names []string
	for _, cell := range withText(cells) {
		if cell.textSize > maxHeader {
			return false
		}
		name := headerText(cell)
		isLabel := name == "" || kindOfValue(name) == wordsValue || shortCode.MatchString(name)
		if !isLabel || name != "" && slices.Contains(names, name) {
			return false
		}
		names = append(names, name)
	}
	return len(names) > 1
}

var (
	shortCode   = regexp.MustCompile(`^(\pL\d|(\pL+ )?(19|20)\d\d年?)$`) // such as Q1 or a year
	dayName     = vocabulary.Regexp(`(?i)^<weekday>$`)
	headerClass = regexp.MustCompile(`(?i)(^|[\s_-]|t|table|grid|list|row)head(er|ing)?s?($|[\s_-])|(^|\s)th($|\s)`)
)

// isHeaderOf weighs whether an item that nothing marks as a header is that of the items below it.
func isHeaderOf(head item, below []item) bool {
	below = slices.DeleteFunc(slices.Clone(below[:min(len(below), sampleSize)]), func(it item) bool {
		return it.isHeading || it.isAcross() || it.node.textSize == 0 || visibleText(it.node) == visibleText(head.node)
	})
	if len(below) == 0 || !couldNameColumns(head.cells) {
		return false
	}
	// A name above a column of numbers or dates is the best evidence.
	contrasts := 0
	for column, cell := range head.cells {
		if !hasText(cell) {
			continue
		}
		name, kind := headerText(cell), kindOfColumn(below, column)
		recurs := func(it item) bool { return column < len(it.cells) && cellText(it.cells[column]) == name }
		if column < len(below[0].cells) && isValueLike(cell, below[0].cells[column]) || slices.ContainsFunc(below, recurs) {
			return false
		}
		if kind != noValue && kind != wordsValue && kindOfValue(name) == wordsValue {
			contrasts++
		}
	}
	isUnlikeAll := func(trait func(item) string) bool {
		own, alike := trait(head), 0
		for _, it := range below {
			if trait(it) == own {
				alike++
			}
		}
		return alike == 0 || len(below) > 3 && alike == 1 && trait(below[len(below)-1]) == own // a total
	}
	isBoldAlone := head.node.isBold() && isUnlikeAll(item.weight)
	isCalledSo := headerClass.MatchString(head.classes()) && isUnlikeAll(item.classes)
	isApart := head.node.parent != below[0].node.parent
	isStyled := isUnlikeAll(item.colours)
	hasOwnClass := isUnlikeAll(item.classes)
	switch {
	case isBoldAlone || isCalledSo || isApart && (isStyled || hasOwnClass):
		return true
	case isStyled || hasOwnClass || isApart:
		return contrasts > 0
	}
	return contrasts > 1 && len(below) > 1 || contrasts == 1 && len(below) >= fewRecords && len(head.cells) > 2
}

// isValueLike is true for a cell that is plainly of a kind with the one below: both are days or years, or lead to
// pages of their own.
func isValueLike(cell, below *node) bool {
	if !hasText(below) {
		return false
	}
	text, other := visibleText(cell), visibleText(below)
	isDay := func(text string) bool { return dayName.MatchString(text) || kindOfValue(text) == dateValue }
	if isDay(text) && isDay(other) || shortCode.MatchString(text) && shortCode.MatchString(other) {
		return true
	}
	page := func(address string) string { return withoutDigits(strings.Split(address, "?")[0]) }
	link := linkOf(cell)
	return link != "" && page(link) != page(cell.doc.url) && linkOf(below) != ""
}

func (it item) weight() string {
	if it.node.isBold() {
		return "bold"
	}
	return ""
}

// classes are those of the row and of its first cell with text.
func (it item) classes() string {
	return it.node.attr("class") + " " + it.firstCell().attr("class")
}

func (it item) colours() string {
	cell := it.firstCell()
	return it.node.style(backgroundColor) + cell.style(backgroundColor) + cell.look() +
		it.node.style(borderWidth) + cell.style(borderWidth)
}

func (it item) firstCell() *node {
	if at := slices.IndexFunc(it.cells, hasText); at >= 0 {
		return it.cells[at]
	}
	return it.node
}

// stackedNames stands between the names of a column that has several rows of headers.
const stackedNames = " / "

// joinHeaders names each column. Stacked headers are joined, top first.
func joinHeaders(grid [][]*node) (headers []string) {
	for r, cells := range grid {
		if len(cells) > 1 && cells[0] == cells[len(cells)-1] && len(grid) > 1 {
			continue // a title
		}
		for column, cell := range cells {
			if column == len(headers) {
				headers = append(headers, "")
			}
			isFromAbove := r > 0 && column < len(grid[r-1]) && grid[r-1][column] == cell
			if text := headerText(cell); text != "" && !isFromAbove && (r == 0 || !isFilter(cell)) {
				headers[column] = strings.TrimPrefix(headers[column]+stackedNames+text, stackedNames)
			}
		}
	}
	if strings.Join(headers, "") == "" {
		return nil
	}
	return headers
}

// isFilter is true for a cell under a header that has only a field, a list to choose from or a button.
func isFilter(cell *node) bool {
	isChooser := func(n *node) bool { return n.live && (n.isField() || n.ariaRole() == "combobox") }
	return cell.holds(isChooser) || cell.tag == "td" && cell.holds((*node).isButton) && textOutsideControls(cell) == ""
}

// sortMarks finds the arrows that say how a column is sorted, with its rank among the sorted ones.
var sortMarks = regexp.MustCompile(`^[\s▲-▿←-⇿⬆⬇⬍⏶⏷⌃⌄˄˅\x{fe0e}\x{fe0f}🔼🔽]+|\s*([▲-▿←-⇿⬆⬇⬍⏶⏷⌃⌄˄˅⋮\x{fe0e}\x{fe0f}🔼🔽]\s*)+\d?$`)

// headerText is the name in a header's cell, without its sort arrows, its icons and its filter.
func headerText(cell *node) string {
	if cell == nil {
		return ""
	}
	if cell.textSize == 0 {
		return pictureText(cell)
	}
	name := cell.find(func(n *node) bool { return n.isShownText() && n.closestIn(cell, (*node).isOrnament) == nil })
	if name == nil {
		return sortMarks.ReplaceAllString(visibleText(cell), "")
	}
	text := textWithout(cell, func(n *node) bool {
		return (n.isOrnament() || n.isButton() || n.ariaRole() == "combobox") && !n.contains(name)
	})
	return sortMarks.ReplaceAllString(text, "")
}

// shownRange finds the "51-62 of 62" that some tables have in their header.
var shownRange = regexp.MustCompile(`\d+\s*[-–]\s*\d+\D{1,12}\d+`)

// sameHeaders compares a header with a known one. That may have been stored with the words of its icons and filters.
func sameHeaders(found, known []string) bool {
	plain := func(name string) string { return sortMarks.ReplaceAllString(shownRange.ReplaceAllString(name, ""), "") }
	equal := 0
	return slices.EqualFunc(found, known, func(a, b string) bool {
		if a, b = plain(a), plain(b); a == b {
			equal++
		}
		return a == b || a == "" && b == "true" || strings.HasPrefix(b, a) && iconWords.MatchString(b[len(a):])
	}) && equal > 0
}

var iconWords = regexp.MustCompile(`^( ?[a-z]+(_[a-z]+)+| / .*)$`)

// detachedHeader finds a header that is drawn apart from its table, so that it stays while the rows scroll.
func detachedHeader(c candidate) [][]*node {
	sample := tableItems(c.rows[:min(len(c.rows), sampleSize)])
	at := max(0, slices.IndexFunc(sample, func(it item) bool { return !it.isAcross() }))
	first := sample[at].cells
	for n, level := c.holder, 0; n.parent != nil && level < 5; n, level = n.parent, level+1 {
		before := withText(n.before())
		for _, other := range slices.Backward(before[max(0, len(before)-3):]) {
			if grid := headerTableIn(other, first); grid != nil {
				return grid
			}
		}
		if len(before) == 0 {
			continue
		}
		above := before[len(before)-1]
		if cells := headerCells(above); standOver(cells, first) && isHeaderOf(item{node: above, cells: cells}, sample) {
			return [][]*node{cells}
		}
	}
	return nil
}

// headerTableIn finds a table that is all header, and stands over some cells. It may have room for a scroll bar too.
func headerTableIn(n *node, cells []*node) [][]*node {
	for table := range n.all() {
		if !table.live || !table.isGrid() {
			continue
		}
		rows := gridRows(table)
		isData := func(row *node) bool { return row.parent.tag != "thead" && !row.namesColumns() }
		if len(rows) == 0 || slices.ContainsFunc(rows, isData) {
			continue
		}
		grid := layGrid(rows)
		if len(cells) == 0 || len(grid[0]) < len(cells) || len(withText(grid[0][len(cells):])) > 0 {
			continue
		}
		if cells[0] == nil || table.box.sharedWidth(cells[0].box) > 0 {
			return grid
		}
	}
	return nil
}

// standOver is true when each of a header's cells is in line with a row's.
func standOver(header, cells []*node) bool {
	return len(header) > 1 && slices.EqualFunc(header, cells, func(a, b *node) bool {
		return b != nil && a.box.isInLineWith(b.box)
	})
}
