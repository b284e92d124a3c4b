package view

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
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

// tableRecords sorts a table's rows into records, their headings and the rest.
func (s *Shape) tableRecords(items []item) (records []record) {
	roles := make([]rowRole, len(items))
	for i := range items {
		roles[i] = s.roleOf(items, i)
	}
	s.settleNotes(items, roles)
	markSecondRows(items, roles)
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
	return records
}

func (s *Shape) roleOf(items []item, at int) rowRole {
	it := items[at]
	isEdge := at == 0 || at >= len(items)-2
	isShort := len(it.cells) == 1 && len(s.headers) > 1 && (len(items) == 1 || len(s.headers) > 2)
	switch {
	case it.isHeading:
		return headingRow
	case it.isBlank() || it.isPlaceholder(len(items)) || it.repeatsHeader(s.headers):
		return otherRow
	case it.isAcross() || isShort && (len(items) == 1 || it.node.isBold() || !hasLikeNeighbour(items, at) && at == 0):
		if it.node.holds((*node).isGrid) || it.isPager() || it.isTotal(items[:at], true) {
			return otherRow
		}
		return noteRow
	case isEdge && it.ownCells() < len(s.headers) && it.isPager() || at == 0 && isFilterRow(items):
		return otherRow
	case it.isTotal(items[:at], at == len(items)-1):
		return otherRow
	case it.isGroupSummary(items, at):
		return headingRow
	}
	return dataRow
}

func hasLikeNeighbour(items []item, at int) bool {
	return at+1 < len(items) && len(items[at+1].cells) == len(items[at].cells)
}

func (it item) ownCells() int { return len(slices.Compact(slices.Clone(it.cells))) }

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
	if !it.isAcross() && !slices.ContainsFunc(it.cells, func(cell *node) bool { return cell != nil && cell.attr("colspan") > "1" }) {
		return false
	}
	return controls > 1 && !hasWord(rest) || isPageCount(rest)
}

// isFilterRow is true if the first item has only fields, and the next has none.
func isFilterRow(items []item) bool {
	hasField := func(it item) bool {
		return it.node.holds(func(n *node) bool { return n.element != nil && n.element.IsField() && !n.element.IsCheckable() })
	}
	return hasField(items[0]) && textOutsideControls(items[0].node) == "" && (len(items) == 1 || !hasField(items[1])) &&
		!items[0].node.holds(func(n *node) bool { return n.tag == "input" && n.value != "" && len(items) == 1 })
}

var totalLabel = vocabulary.Regexp(`(?i)^<total>( ?[(（:：].{0,30}| (for|of) .{1,30})?$|^.{1,30}\b(sub-?)?total:?$|^.{1,10}<total>$`)

// isTotal is true for a row that sums up those above it. It has a label and otherwise only amounts, and two of these
// hold: the label says so, the row stands out, and an amount is the sum of its column.
func (it item) isTotal(above []item, isLast bool) bool {
	filled := withText(slices.Compact(slices.Clone(it.cells)))
	if len(above) == 0 || len(filled) == 0 || it.node.textSize > maxRowText {
		return false
	}
	label := visibleText(filled[0])
	if it.isAcross() {
		return totalLabel.MatchString(label) && strings.ContainsAny(label, ":：")
	}
	previous := above[len(above)-1]
	isBolder := it.node.isBold() && !previous.node.isBold()
	hasGaps := len(filled) < len(withText(previous.cells))
	isCalledSo := totalLabel.MatchString(label)
	if !isCalledSo && !isBolder && (!isLast || !hasGaps) {
		return false
	}
	if slices.ContainsFunc(filled[1:], func(cell *node) bool {
		text := visibleText(cell)
		return strings.ContainsFunc(text, isAlphanumeric) && !kindOfValue(text).isQuantity()
	}) {
		return false
	}
	hasOwnPage := slices.ContainsFunc(filled, func(cell *node) bool { return linkOf(cell) != "" })
	isSum := !hasOwnPage && it.sumsUp(above)
	if isCalledSo {
		return isBolder || hasGaps && !hasOwnPage || isSum
	}
	return isSum && (isBolder || !hasText(it.cells[0]) || it.ownCells() < len(it.cells))
}

// sumsUp is true if a cell has the sum of the two or more above it, back to the top or to a heading.
func (it item) sumsUp(above []item) bool {
	for column, cell := range it.cells {
		total, isAmount := amountIn(cell)
		sum, terms := 0.0, 0
		for _, other := range slices.Backward(above) {
			if !isAmount || total == 0 || other.isHeading || other.isAcross() || column >= len(other.cells) {
				break
			}
			if value, ok := amountIn(other.cells[column]); ok && value != 0 {
				sum, terms = sum+value, terms+1
			}
		}
		if terms > 1 && math.Abs(sum-total) < 0.005 {
			return true
		}
	}
	return false
}

var (
	notInNumber  = regexp.MustCompile(`[^\d.,-]`)
	decimalComma = regexp.MustCompile(`,\d\d?$`)
)

func amountIn(cell *node) (float64, bool) {
	if !hasText(cell) || !kindOfValue(visibleText(cell)).isQuantity() {
		return 0, false
	}
	digits := notInNumber.ReplaceAllString(visibleText(cell), "")
	if decimalComma.MatchString(digits) {
		digits = strings.NewReplacer(".", "", ",", ".").Replace(digits)
	}
	value, err := strconv.ParseFloat(strings.ReplaceAll(digits, ",", ""), 64)
	return value, err == nil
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
		isDetail := followsRecord && items[i-1].isExpanded() && !it.standsOut() || mark == s.secondRowMark
		isHeading := it.standsOut() || i < firstData || slices.Contains(s.headingMarks, mark)
		switch {
		case i < lastData && isHeading && !isDetail && it.node.textSize <= maxHeadingText:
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
	return fmt.Sprint(cell.tag, " ", withoutDigits(firstClass(it.node)), " ", withoutDigits(firstClass(cell)), " ", cell.isBold())
}

// standsOut is true for a row that is marked or drawn as a heading.
func (it item) standsOut() bool {
	cell := it.firstCell()
	return cell.tag == "th" || cell.ariaRole() == "rowheader" || cell.firstText().isBoldText() && 2*cell.firstText().textSize > cell.textSize ||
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
	return len(it.cells) > 0 && len(above.cells) > 0 && it.cells[0] != nil && (it.cells[0] == above.cells[0] || !hasText(it.cells[0]))
}

// markSecondRows finds the records that have two rows of cells. Every other row then has a wide cell where the one
// above it has several.
func markSecondRows(items []item, roles []rowRole) {
	var data []int
	for i, role := range roles {
		if role == dataRow {
			data = append(data, i)
		}
	}
	if len(data)%2 == 1 {
		return
	}
	for pair := range slices.Chunk(data, 2) {
		first, second := items[pair[0]], items[pair[1]]
		if pair[1] != pair[0]+1 || second.ownCells() >= first.ownCells() || len(data) == 2 && !second.isTiedTo(first) {
			return
		}
	}
	for pair := range slices.Chunk(data, 2) {
		roles[pair[1]] = secondRow
	}
}

// laterFields are the texts of the rows that go on with a record. taken are the names of the table's columns.
func (r record) laterFields(taken []string) (fields []Field) {
	taken = slices.Clone(taken)
	for _, it := range r.later {
		for _, cell := range slices.Compact(slices.Clone(it.cells)) {
			if cell == nil || slices.Contains(r.cells, cell) || it.isAcross() && cell.textSize == 0 {
				continue
			}
			taken = append(taken, distinct("details", taken))
			fields = append(fields, Field{Name: taken[len(taken)-1], Text: cellValue(cell), node: cell})
		}
	}
	return fields
}
