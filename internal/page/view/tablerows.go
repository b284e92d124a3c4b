package view

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// record is an item that holds data, with what belongs to it.
type record struct {
	item
	// later are the rows below that go on with it.
	later []item
	// headings are those between it and the record before.
	headings []*node
}

// rowRole is what a row of a table is there for.
type rowRole int

const (
	dataRow rowRole = iota
	headingRow
	// noteRow is text across the table, which may be a heading, the rest of the record above, or neither.
	noteRow
	// secondRow has more cells of the record above.
	secondRow
	// otherRow is a pager, a total, a filter, a placeholder or the header again.
	otherRow
)

// tableRecords sorts a table's rows into records, their headings and the rest. trailing are the headings after the
// last record, whose rows are on the next page.
func (s *Shape) tableRecords(items []item) (records []record, trailing []*node) {
	roles := make([]rowRole, len(items))
	for i := range items {
		roles[i] = s.roleOf(items, i)
	}
	s.settleNotes(items, roles)
	s.markSecondRows(items, roles)
	var headings []*node
	for i, it := range items {
		switch roles[i] {
		case dataRow:
			records = append(records, record{item: it, headings: headings})
			headings = nil
		case headingRow:
			headings = append(headings, it.firstCell())
		case secondRow:
			last := &records[len(records)-1]
			last.later = append(last.later, it)
		case noteRow, otherRow:
		}
	}
	return records, headings
}

func (s *Shape) roleOf(items []item, at int) rowRole {
	it := items[at]
	isEdge := at == 0 || at >= len(items)-2
	switch {
	case it.isHeading:
		return headingRow
	case it.isBlank() || it.isPlaceholder(len(items)) || it.repeatsHeader(s.headers):
		return otherRow
	case it.isAcross() || s.isLoneCell(items, at):
		if it.node.holds((*node).isGrid) || isEdge && it.isPagerAcross(items) || it.isTotal(items[:at], true) {
			return otherRow
		}
		return noteRow
	case isEdge && it.isPagerAmong(items, at) || at == 0 && isFilterRow(items):
		return otherRow
	case it.isTotal(items[:at], at == len(items)-1):
		return otherRow
	case it.isGroupSummary(items, at):
		return headingRow
	}
	return dataRow
}

// isLoneCell is true for a row with one cell that spans nothing, and yet is no record that lacks its other cells.
func (s *Shape) isLoneCell(items []item, at int) bool {
	it := items[at]
	if len(it.cells) != 1 || len(s.headers) < 2 {
		return false
	}
	if len(items) == 1 || it.node.holds((*node).isGrid) || it.node.has("aria-expanded") ||
		slices.Contains(s.headingMarks, it.markAsNote()) {
		return true
	}
	beginsSo := len(items[0].cells) == 1 && len(items[1].cells) > 1 && items[0].markAsNote() == it.markAsNote()
	return len(s.headers) > 2 && (it.node.isBold() || beginsSo)
}

// ownCells counts a row's cells, however many places each spans.
func (it item) ownCells() (count int) {
	for i, cell := range it.cells {
		if cell != nil && (i == 0 || cell != it.cells[i-1]) {
			count++
		}
	}
	return count
}

// isBlank is true for a row that shows nothing but bars or dots, as a skeleton does.
func (it item) isBlank() bool {
	return !slices.ContainsFunc(it.cells, func(cell *node) bool {
		return strings.Trim(cellText(cell), " .…-–—_·•█▇▆▒░▓\u200c\u200d") != ""
	})
}

var (
	waitingText = vocabulary.Regexp(`(?i)^<loading>([^.]{0,20}(\.\.\.|…))?$`)
	noRowsText  = vocabulary.Regexp(`(?i)^<noRows>[.!。]?$`)
)

// isPlaceholder is true for an item, one of so many, that only says that the list is loading or is empty.
func (it item) isPlaceholder(among int) bool {
	return it.node.textSize > 0 && !it.node.holds(func(n *node) bool {
		if !n.isShownText() || !strings.ContainsFunc(n.text, isAlphanumeric) {
			return false
		}
		if n.textSize > maxDatum {
			return true
		}
		text := clean(n.text)
		return !waitingText.MatchString(text) && (among > 1 && !it.isAcross() || !noRowsText.MatchString(text))
	})
}

func (it item) repeatsHeader(headers []string) bool {
	return headers != nil && slices.EqualFunc(it.cells, headers, func(cell *node, name string) bool {
		return int(textSizeOf(cell)) <= len(name)+maxHint && headerText(cell) == name
	})
}

func textSizeOf(cell *node) int32 {
	if cell == nil {
		return 0
	}
	return cell.textSize
}

var pageCount = regexp.MustCompile(`\d+( ?/ ?| \pL{1,4} |\P{N}{0,4}\p{Han}\P{N}{0,4})\d+`)

// isPageCount is true for a text such as "Page 1 of 3".
func isPageCount(text string) bool {
	return len(text) < maxDatum && pageCount.MatchString(text) && kindOfValue(text) != dateValue
}

// isPager is true for a row with nothing but controls, the numbers of pages and a text such as "1-20 of 62".
func (it item) isPager() bool {
	if !it.node.hasControls {
		return false
	}
	rest := textOutsideControls(it.node)
	controls := it.node.count(func(n *node) bool { return n.element != nil && !n.isCell() && n != it.node })
	return controls > 1 && !hasWord(rest) || isPageCount(rest)
}

var turnLabel = vocabulary.Regexp(`(?i)^[\W\d]*(<nextPage>|<previousPage>|<firstPage>)[\W\d]*$`)

// isPagerAcross tells a pager across the table from a heading, which may be a toggle and a link too.
func (it item) isPagerAcross(items []item) bool {
	text, last := visibleText(it.node), items[len(items)-1].node
	isNumber := func(n *node) bool { return n.isShownText() && kindOfValue(clean(n.text)) == numberValue }
	isAboveAndBelow := it.node != last && visibleText(last) == text
	return isPageCount(text) || isAboveAndBelow || it.turnsPages() || it.isPager() && it.node.count(isNumber) > 1
}

func (it item) turnsPages() bool {
	return it.node.holds(func(n *node) bool {
		return n.element != nil && turnLabel.MatchString(n.element.Name()) && !n.has("aria-expanded") && n.textSize > 0
	})
}

// isPagerAmong is isPager for a row of several cells, which must also be unlike the row next to it.
func (it item) isPagerAmong(items []item, at int) bool {
	if len(items) == 1 || !it.isPager() {
		return false
	}
	neighbour := items[1]
	if at > 0 {
		neighbour = items[at-1]
	}
	isNarrower := it.ownCells() < neighbour.ownCells()
	return !neighbour.isPager() && (isNarrower || it.turnsPages() && !neighbour.turnsPages())
}

// isFilterRow is true if the first item has only fields, mostly empty, and the next has none.
func isFilterRow(items []item) bool {
	hasField := func(it item) bool {
		return it.node.holds(func(n *node) bool {
			return n.element != nil && n.element.IsField() && !n.element.IsCheckable()
		})
	}
	if !hasField(items[0]) || textOutsideControls(items[0].node) != "" || len(items) > 1 && hasField(items[1]) {
		return false
	}
	isInput := func(n *node) bool { return n.tag == "input" && n.element != nil && n.element.IsEditable() }
	filled := items[0].node.count(func(n *node) bool { return isInput(n) && n.value != "" })
	return filled == 0 || len(items) > 1 && 2*filled < items[0].node.count(isInput)
}

// isGroupSummary is true for a heading that is not one cell across the table: a name that stands out, with empty
// cells or the group's sums beside it, above an ordinary row.
func (it item) isGroupSummary(items []item, at int) bool {
	if at+1 == len(items) || len(it.cells) < 2 || !hasText(it.cells[0]) {
		return false
	}
	name, next := it.cells[0], items[at+1]
	if len(next.cells) == 0 || next.cells[0] == name || next.isAcross() {
		return false
	}
	if scope := name.attr("scope"); scope == "rowgroup" || scope == "colgroup" {
		return name.attr("rowspan") == ""
	}
	if !name.isBold() || next.node.isBold() {
		return false
	}
	filled := withText(slices.Compact(slices.Clone(it.cells)))
	if len(filled) == 1 {
		return len(withText(next.cells)) > 1 && !next.firstCell().isBold()
	}
	return name == it.cells[1] && next.ownCells() == len(next.cells) && !next.firstCell().isBold() &&
		!slices.ContainsFunc(filled[1:], func(cell *node) bool { return !kindOfValue(visibleText(cell)).isQuantity() })
}

// settleNotes decides which rows across the table are headings, and which go on with the record above them.
func (s *Shape) settleNotes(items []item, roles []rowRole) {
	firstData := slices.Index(roles, dataRow)
	lastData := firstData
	notes := map[string]int{}
	for i, role := range roles {
		if role == dataRow {
			lastData = i
		}
		if role == noteRow {
			notes[items[i].markAsNote()]++
		}
	}
	for i, it := range items {
		if roles[i] != noteRow {
			continue
		}
		mark := it.markAsNote()
		followsRecord := i > 0 && (roles[i-1] == dataRow || roles[i-1] == secondRow)
		isMarked := it.standsOut() || slices.Contains(s.headingMarks, mark)
		isDetail := followsRecord && items[i-1].isExpanded() && !isMarked || mark == s.secondRowMark
		isHeading := isMarked || i < firstData
		headsNextPage := lastData >= 0 && it.standsOut() && slices.Contains(s.headingMarks, mark)
		switch {
		case (i < lastData || headsNextPage) && isHeading && !isDetail && it.node.textSize <= maxHeadingText:
			roles[i] = headingRow
			if !slices.Contains(s.headingMarks, mark) {
				s.headingMarks = append(s.headingMarks, mark)
			}
		case !followsRecord || items[i-1].isExpanded() || isHeading && !isDetail:
		case notes[mark] > 1 || mark == s.secondRowMark || it.isTiedTo(items[i-1]):
			roles[i], s.secondRowMark = secondRow, mark
		}
	}
}

// maxHeadingText is the most bytes of a group's heading.
const maxHeadingText = 150

// markAsNote is the same for rows across a table that serve one purpose.
func (it item) markAsNote() string {
	cell := it.firstCell()
	classes := withoutDigits(firstClass(it.node) + " " + firstClass(cell))
	return fmt.Sprintf("%s %s %t %t", cell.tag, classes, cell.isBold(), len(it.cells) == 1)
}

// standsOut is true for a row that is marked or drawn as a heading.
func (it item) standsOut() bool {
	cell := it.firstCell()
	return cell.tag == "th" || cell.ariaRole() == "rowheader" ||
		cell.firstText().isBoldText() && 2*cell.firstText().textSize > cell.textSize ||
		cell.heading() != nil || it.isExpanded() && it.isAcross()
}

func (it item) isExpanded() bool {
	return it.node.holds(func(n *node) bool { return n.attr("aria-expanded") == "true" })
}

// isTiedTo is true for a row that shares a cell with the one above, or has a body of the table to share with it alone.
func (it item) isTiedTo(above item) bool {
	body := it.node.parent
	if body == above.node.parent && len(body.boxes()) == 2 && len(body.parent.boxes()) > 2 {
		return true
	}
	return len(it.cells) > 0 && len(above.cells) > 0 && it.cells[0] != nil &&
		(it.cells[0] == above.cells[0] || !hasText(it.cells[0]))
}
