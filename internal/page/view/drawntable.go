package view

import (
	"slices"
	"strings"
)

// drawnTables finds the tables that are made of plain boxes: a line of names, above lines whose parts stand under
// them. known is the header to look for, or nil for any.
func drawnTables(root *node, known []string) (found []*outline) {
	var search func(*node)
	search = func(n *node) {
		lines := n.stackedLines()
		for i := 0; i < len(lines)-1 || known != nil && i < len(lines); i++ {
			if i > 0 && known == nil && isLikeRow(lines[i], lines[i-1]) && lines[i-1].lineParts() != nil {
				continue
			}
			if table, used := drawnTableAt(lines[i], lines[i+1:], known); table != nil {
				found = append(found, table)
				i += used
			}
		}
		if len(found) == 0 || found[len(found)-1].holder != n {
			if table := headlessTable(n, lines); table != nil && known == nil {
				found = append(found, table)
			}
		}
		for _, child := range n.children {
			if child.textSize > 0 && !child.isText() && (!child.isGrid() || child.holds((*node).isLayoutCell)) {
				search(child)
			}
		}
	}
	search(root)
	return found
}

// isLayoutCell is true for a table's cell that is large enough to hold a list.
func (n *node) isLayoutCell() bool { return n.isCell() && n.box.H > maxLineHeight }

// stackedLines lists what has text in a node, from top to bottom. Cells that have no row of their own are given one.
func (n *node) stackedLines() []*node {
	if n.isGrid() || n.isTableRow() || n.is("thead", "tbody", "tfoot", "select") {
		return nil
	}
	boxes := n.boxes()
	if rows := zipPanes(boxes); rows != nil {
		return rows
	}
	if layout := n.style(display); !strings.HasSuffix(layout, "grid") && layout != "flex" || len(boxes) < 4 {
		return withText(boxes)
	}
	var lines []*node
	for start, i := 0, 1; i <= len(boxes); i++ {
		if i == len(boxes) || !boxes[i].laidOut || !boxes[i].box.isBeside(boxes[i-1].box) ||
			boxes[i].box.X < boxes[i-1].box.X {
			lines = append(lines, joined(boxes[start:i]...))
			start = i
		}
	}
	if len(lines) == 1 {
		return nil
	}
	return withText(lines)
}

// isLikeRow is true for nodes with the same tag, and a class or their children's tags in common.
func isLikeRow(a, b *node) bool {
	if a.isJoined || b.isJoined {
		return a.isJoined && b.isJoined
	}
	classes := strings.Fields(a.attr("class"))
	sharesClass := slices.ContainsFunc(strings.Fields(b.attr("class")), func(class string) bool {
		return slices.Contains(classes, class)
	})
	return a.tag == b.tag && (sharesClass || a.childTags() == b.childTags())
}

// maxHeaderRow is the most bytes of a header that nothing marks as one.
const maxHeaderRow = 600

// headerCells returns the cells of a node that may be a header, or nil.
func headerCells(n *node) (cells []*node) {
	if n.textSize > maxHeaderRow || n.isGrid() || n.tag == "nav" {
		return nil
	}
	for _, part := range n.lineParts() {
		names := slices.DeleteFunc(part.lineParts(), func(inner *node) bool {
			return !hasWord(visibleText(inner)) || inner.isOrnament()
		})
		isPane := len(names) > 1 && !slices.ContainsFunc(names, func(name *node) bool {
			return name.style(display) == "inline" || name.isButton()
		})
		if isPane || n.isJoined && part.isRowOfPane(n) {
			cells = append(cells, headerCells(part)...)
		} else {
			cells = append(cells, part)
		}
	}
	return cells
}

// drawnTableAt reads the table whose header is head, or returns nil. used is how many of the lines below are its own.
func drawnTableAt(head *node, below []*node, known []string) (table *outline, used int) {
	columns := headerCells(head)
	if len(columns) < 2 || known == nil && !couldNameColumns(columns) {
		return nil, 0
	}
	headers := joinHeaders([][]*node{columns})
	if known != nil && !sameHeaders(headers, known) {
		return nil, 0
	}
	body := tableBody{header: item{node: head, cells: columns}}
	for i, line := range below {
		if body.first == nil && i > 2 {
			break
		}
		count := len(body.rows)
		if !body.add(line) {
			break
		}
		if len(body.rows) > count {
			used = i + 1
		}
	}
	if known == nil && !body.isTable() {
		return nil, 0
	}
	holder := head.parent
	if len(body.rows) > 0 {
		last := body.rows[len(body.rows)-1]
		if last.isJoined { // its parts may be in several panes
			last = last.children[len(last.children)-1]
		}
		holder = commonAncestor(body.rows[0].parent, last.parent)
	}
	items := slices.DeleteFunc(body.items, func(it item) bool {
		return !head.parent.contains(it.node.parent) && !head.isJoined
	})
	return &outline{candidate: candidate{holder: holder, rows: body.rows}, headers: headers, items: inDrawnOrder(items), isDrawn: true}, used
}

// tableBody gathers the lines under the header of a drawn table.
type tableBody struct {
	header item
	first  *item // of the rows
	rows   []*node
	items  []item
}

// add takes in a row, a text across the table, or a box with several of those. It is false where the table ends.
func (b *tableBody) add(n *node) (goesOn bool) {
	lines := n.stackedLines()
	if cells := b.cellsOf(n); cells != nil && (len(lines) == 0 || !lines[0].isJoined) {
		return b.addRow(item{node: n, cells: cells})
	}
	isText := len(lines) == 0 || n.isHeading() || n.isGrid() ||
		n.count((*node).isShownText) == 1 && !slices.ContainsFunc(lines, b.isRow)
	if isText {
		b.addText(n)
		return b.first != nil || len(b.items) < 4
	}
	for _, line := range lines {
		if !b.add(line) {
			return false
		}
	}
	return true
}

func (b *tableBody) isRow(n *node) bool { return b.cellsOf(n) != nil }

func (b *tableBody) addText(n *node) {
	b.items = append(b.items, item{node: n, cells: slices.Repeat([]*node{n}, len(b.header.cells))})
}

func (b *tableBody) addRow(row item) (goesOn bool) {
	if b.first == nil {
		b.first = &row
	}
	looksLikeHeader := row.classes()+row.colours() == b.header.classes()+b.header.colours()
	isNextHeader := looksLikeHeader && b.first.classes()+b.first.colours() != row.classes()+row.colours() &&
		couldNameColumns(row.cells)
	switch {
	case isNextHeader:
		return visibleText(row.node) == visibleText(b.header.node)
	case isLikeRow(row.node, b.first.node) || b.isOddRow(row):
		b.rows, b.items = append(b.rows, row.node), append(b.items, row)
	case len(withText(row.cells)) == 1:
		b.addText(row.node)
	}
	return true
}

// isOddRow is true for a line among the rows that is built otherwise, and has values rather than a pager's parts.
func (b *tableBody) isOddRow(row item) bool {
	first := b.first.node
	if row.node.tag != first.tag || row.node.depth != first.depth || len(withText(row.cells)) < 2 {
		return false
	}
	text := textOutsideControls(row.node)
	return !row.node.hasControls || text != "" && !isPageCount(text)
}

// cellsOf places the parts of a line under the header. It is nil unless they are in two columns or more.
func (b *tableBody) cellsOf(line *node) []*node {
	columns := b.header.cells
	placed := make([][]*node, len(columns))
	var place func(parts []*node)
	place = func(parts []*node) {
		for _, part := range parts {
			best, spans := 0, 0
			for at, column := range columns {
				shared := part.box.sharedWidth(column.box)
				if shared > min(column.box.W, part.box.W)/2 {
					spans++
				}
				if shared > part.box.sharedWidth(columns[best].box) {
					best = at
				}
			}
			if inner := part.lineParts(); spans > 1 && inner != nil {
				place(inner)
			} else if spans > 0 || part.textSize > 0 {
				placed[best] = append(placed[best], part)
			}
		}
	}
	parts := line.lineParts()
	if len(parts) == len(columns) && standOver(columns, parts) {
		return parts
	}
	place(parts)
	cells, filled := make([]*node, len(columns)), 0
	for at, parts := range placed {
		if len(parts) > 0 {
			cells[at] = joined(parts...)
			filled++
		}
	}
	if filled < 2 {
		return nil
	}
	return cells
}

// isTable is true when the first rows are in line with the header, and that looks like one.
func (b *tableBody) isTable() bool {
	if b.first == nil || len(b.rows) == 1 && (len(b.header.cells) < 3 || b.first.node.box.H > maxLineHeight) {
		return false
	}
	inLine, outOfLine := make([]int, len(b.header.cells)), 0
	for _, it := range b.items[:min(len(b.items), sampleSize)] {
		for at, cell := range it.cells {
			switch {
			case cell == nil || it.isAcross():
			case cell.isJoined && len(withText(cell.children)) > 1: // several values under one name
				outOfLine++
			case cell.box.isInLineWith(b.header.cells[at].box) ||
				cell.firstText().box.isInLineWith(b.header.cells[at].firstText().box):
				inLine[at]++
			default:
				outOfLine++
			}
		}
	}
	total, columns := 0, 0
	for _, count := range inLine {
		total, columns = total+count, columns+min(count, 1)
	}
	return columns > 1 && 3*columns >= 2*len(inLine) && total >= 3*outOfLine && isHeaderOf(b.header, b.items)
}

// headlessTable reads a CSS grid whose cells have no rows and no header. What tells it from a grid of tiles is that
// each column has its own kind of value.
func headlessTable(holder *node, lines []*node) *outline {
	if len(lines) < 3 || !lines[0].isJoined {
		return nil
	}
	table := looseCells(holder, lines)
	kinds := map[valueKind]bool{}
	for column := range table.items[0].cells {
		kinds[kindOfColumn(table.items, column)] = true
	}
	delete(kinds, noValue)
	isUneven := func(it item) bool { return len(it.cells) != len(table.items[0].cells) }
	if len(kinds) < 2 || slices.ContainsFunc(table.items, isUneven) {
		return nil
	}
	return table
}

func looseCells(holder *node, lines []*node) *outline {
	table := &outline{candidate: candidate{holder: holder, rows: lines}, isDrawn: true}
	for _, line := range lines {
		table.items = append(table.items, item{node: line, cells: line.children})
	}
	return table
}
