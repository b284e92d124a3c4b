package view

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"errand/internal/data/sense"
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

func tableItems(rows []*node) []item {
	items := make([]item, len(rows))
	for r, cells := range layGrid(rows) {
		items[r] = item{node: rows[r], cells: cells}
	}
	return items
}

func (c candidate) tableOutline(known []string) *outline {
	headers, rows := c.splitHeader(known)
	items := inDrawnOrder(tableItems(rows))
	return &outline{candidate: c, headers: withoutOverhang(headers, items), items: items}
}

// withoutOverhang drops the places that the last header spans beyond every record, as one with a colspan of 100 does.
func withoutOverhang(headers []string, items []item) []string {
	width := 1
	for _, it := range items {
		if it.ownCells() > 1 {
			width = max(width, len(it.cells))
		}
	}
	for len(headers) > width && headers[len(headers)-1] != "" && headers[len(headers)-1] == headers[len(headers)-2] {
		headers = headers[:len(headers)-1]
	}
	return headers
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

// readGrid gives each row a field for each column.
func (l *List) readGrid(records []record) {
	var names []string
	for r, rec := range records {
		fields := make([]Field, max(len(rec.cells), len(l.Shape.headers)))
		for column := range fields {
			if column == len(names) {
				name := l.Shape.header(column)
				if rec.hasTwoRowsOfCells() {
					name, _, _ = strings.Cut(name, stackedNames)
				}
				names = append(names, distinct(cmp.Or(name, fmt.Sprint("column ", column+1)), names))
			}
			f := &fields[column]
			if f.Name = names[column]; column < len(rec.cells) {
				f.node, f.Text = rec.cells[column], cellValue(rec.cells[column])
			}
			if f.Text == "" && l.Shape.header(column) != "" {
				f.Text = iconText(f.node)
				f.IsIcon = f.Text != ""
			}
		}
		l.Rows[r].Fields = fields
	}
	for column := range names {
		l.markControlColumn(column)
	}
	for r, rec := range records {
		l.Rows[r].Fields = append(l.Rows[r].Fields, rec.laterFields(l.Shape, names)...)
	}
}

func (s *Shape) header(column int) string {
	if column < len(s.headers) {
		return s.headers[column]
	}
	return ""
}

var actionsColumn = vocabulary.Regexp(`(?i)^<actionsColumn>$`)

// markControlColumn marks the fields of a column that has only selection boxes, commands or nothing. A column with a
// name is data, unless that says that it is for actions: a link "Open" may be a status.
func (l *List) markControlColumn(column int) {
	name := l.Shape.header(column)
	if name != "" && !actionsColumn.MatchString(name) {
		return
	}
	hasControls := false
	for _, row := range l.Rows {
		if column >= len(row.Fields) || row.Fields[column].node == nil {
			continue
		}
		f := row.Fields[column]
		hasControls = hasControls || f.node.hasControls
		if f.Text != "" && !f.isCommands(name != "") || name != "" && f.node.holds((*node).holdsValue) {
			return
		}
	}
	for _, row := range l.Rows {
		if column < len(row.Fields) && (hasControls || name == "") {
			row.Fields[column].IsControl = true
		}
	}
}

// isCommands is true for a field whose text is all labels of buttons or links, such as "Edit | Delete". Under a
// header for actions, a label need not be a known command.
func (f Field) isCommands(underActions bool) bool {
	if f.IsIcon {
		return f.node.hasControls
	}
	if f.node.textSize == 0 || !f.node.hasControls && f.node.element == nil || strings.ContainsFunc(textOutsideControls(f.node), isAlphanumeric) {
		return false
	}
	if underActions {
		return f.node.holds((*node).isButton) || isCommand(clean(f.node.firstText().text))
	}
	return !f.node.holds(func(n *node) bool {
		isLabel := n.isShownText() && strings.ContainsFunc(n.text, isAlphanumeric) && !n.parent.isOrnament()
		return isLabel && !commandLabel(clean(n.text))
	})
}

// commandLabel is true for one word that is a command. A longer text, such as "Delete old files", may be a title.
func commandLabel(text string) bool { return len(sense.Words(text)) == 1 && isCommand(text) }

func (n *node) holdsValue() bool {
	return n.element != nil && (n.element.IsCheckable() || n.element.IsField())
}

func distinct(name string, taken []string) string {
	for n, base := 2, name; slices.Contains(taken, name); n++ {
		name = fmt.Sprint(base, " ", n)
	}
	return name
}
