package view

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// maxSpan bounds the columns of a table, as HTML bounds a colspan.
const maxSpan = 1000

func cellsOf(row *node) (cells []*node) {
	for _, child := range row.children {
		switch {
		case child.isText() || child.isGrid() || child.isTableRow():
		case !child.isCell():
			cells = append(cells, cellsOf(child)...)
		case child.laidOut || child.live:
			cells = append(cells, child)
		}
	}
	return cells
}

func (n *node) number(names ...string) (int, bool) {
	for _, name := range names {
		if value, err := strconv.Atoi(strings.TrimSpace(n.attr(name))); err == nil && value >= 0 {
			return value, true
		}
	}
	return 1, false
}

// layGrid returns the cell at each place of each row, following
// https://html.spec.whatwg.org/multipage/tables.html#forming-a-table. A place may have none.
func layGrid(rows []*node) [][]*node {
	grid := make([][]*node, len(rows))
	for r, row := range rows {
		column := 0
		for _, cell := range cellsOf(row) {
			if index, given := cell.number("aria-colindex"); given {
				column = max(column, index-1)
			}
			for column < len(grid[r]) && grid[r][column] != nil {
				column++
			}
			across, _ := cell.number("colspan", "aria-colspan")
			down, _ := cell.number("rowspan", "aria-rowspan")
			end := min(column+max(across, 1), maxSpan)
			for below := r; below < len(rows) && column < end && (below == r || (down == 0 || below < r+down) && (rows[below].parent == row.parent || row.tag != "tr")); below++ {
				grid[below] = append(grid[below], make([]*node, max(0, end-len(grid[below])))...)
				for at := column; at < end; at++ {
					grid[below][at] = cell
				}
			}
			column = end
		}
	}
	return grid
}

// cellText is what a cell shows, or else what its field or its picture says.
func cellText(cell *node) string {
	if cell == nil {
		return ""
	}
	text := visibleText(cell)
	if text != "" {
		return text
	}
	for n := range cell.all() {
		switch e := n.element; {
		case e != nil && e.IsCheckable():
			return map[bool]string{true: "true"}[e.Checked()]
		case e != nil && e.IsField():
			return e.Value()
		case n.tag == "img" && n.visible && n.closest(func(a *node) bool { return a.tag == "button" }) == nil:
			return hint(n.attr("alt"))
		}
	}
	return ""
}

// splitGrid parts a table's header from its rows of data. Stacked headers are joined, top first.
// headers is nil if it has none.
func splitGrid(c candidate) (headers []string, rows []*node) {
	if len(c.rows) == 0 {
		return nil, nil
	}
	head := slices.IndexFunc(c.rows, func(row *node) bool { return row.parent.tag != "thead" && !row.isHeaderRow() })
	switch {
	case head < 0 && c.rows[len(c.rows)-1].parent.tag != "thead":
		head = 1 // every cell is marked as a header
	case head < 0:
		head = len(c.rows)
	case head == 0 && len(c.rows) > 1 && c.rows[0].isBold() && !slices.ContainsFunc(c.rows[1:], (*node).isBold) && isPlainGrid(c.rows[:1]):
		head = 1
	}
	grid := layGrid(c.rows[:head])
	if head == 0 {
		grid = detachedHeader(c)
	}
	for r, cells := range grid {
		if len(cells) > 1 && cells[0] == cells[len(cells)-1] && len(grid) > 1 {
			continue // a title, or the heading of the first group
		}
		for column, cell := range cells {
			if column == len(headers) {
				headers = append(headers, "")
			}
			if text := strings.Trim(cellText(cell), " ▲▼↑↓⇅"); text != "" && (r == 0 || column >= len(grid[r-1]) || grid[r-1][column] != cell) {
				headers[column] = strings.TrimPrefix(headers[column]+" / "+text, " / ")
			}
		}
	}
	if strings.Join(headers, "") == "" {
		headers = nil
	}
	return headers, slices.DeleteFunc(slices.Clone(c.rows[head:]), func(row *node) bool { return row.parent.tag == "tfoot" })
}

// detachedHeader finds a header that is a table of its own, so that it stays while the rows scroll.
func detachedHeader(c candidate) [][]*node {
	for n, level := c.holder, 0; n.parent != nil && level < 3; n, level = n.parent, level+1 {
		for _, before := range n.before() {
			for table := range before.all() {
				if !table.live || !table.isGrid() {
					continue
				}
				rows := gridRows(table)
				if grid := layGrid(rows); len(rows) > 0 && !slices.ContainsFunc(rows, func(row *node) bool { return !row.isHeaderRow() }) && len(grid[0]) == len(cellsOf(c.rows[0])) {
					return grid
				}
			}
		}
	}
	return nil
}

// isPlainGrid is true when each cell holds one thing, and none holds a whole record.
func isPlainGrid(rows []*node) bool {
	for _, row := range rows[:min(len(rows), 20)] {
		cells := cellsOf(row)
		if len(cells) < 2 || row.attr("class") != "" && slices.ContainsFunc(cells, func(cell *node) bool { return cell.textSize == 0 && cell.hasControls }) {
			return false
		}
		for _, cell := range cells {
			if cell.count(func(n *node) bool { return n.isShownText() && n.parent != cell && n.parent.isSetApart() }) > 1 {
				return false
			}
		}
	}
	return true
}

func (l *List) readGrid() {
	nodes := make([]*node, len(l.Rows))
	for i, row := range l.Rows {
		nodes[i] = row.node
	}
	var names []string
	for r, cells := range layGrid(nodes) {
		if len(cells) > 1 && cells[0] == cells[len(cells)-1] {
			continue // a heading or a note across the table
		}
		fields, texts := make([]Field, max(len(cells), len(l.Shape.headers))), make([]string, 0, len(cells))
		for column := range fields {
			if column == len(names) {
				name := fmt.Sprint("column ", column+1)
				if column < len(l.Shape.headers) {
					name = cmp.Or(l.Shape.headers[column], name)
				}
				names = append(names, distinct(name, names))
			}
			if fields[column].Name = names[column]; column < len(cells) {
				fields[column].node, fields[column].Text = cells[column], cellText(cells[column])
				texts = append(texts, fields[column].Text)
			}
		}
		if strings.Join(texts, "") != "" && !slices.Equal(texts, l.Shape.headers) {
			l.Rows[r].Fields = fields
		}
	}
}

func distinct(name string, taken []string) string {
	for n, base := 2, name; slices.Contains(taken, name); n++ {
		name = fmt.Sprint(base, " ", n)
	}
	return name
}
