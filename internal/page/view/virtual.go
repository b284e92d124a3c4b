package view

import (
	"cmp"
	"slices"
)

// joinSplitRows makes one row of the parts that a grid draws apart, so that some columns stay while the rest scroll.
func joinSplitRows(d *document) {
	for i := range d.nodes {
		if grid := &d.nodes[i]; grid.live && !grid.isText() && grid.tag != "table" && grid.isGrid() {
			for _, parts := range splitRowsOf(grid) {
				joinRow(parts)
			}
		}
	}
}

// splitRowsOf groups the rows that have different parents and stand side by side.
func splitRowsOf(grid *node) (split [][]*node) {
	rows := gridRows(grid)
	if !slices.ContainsFunc(rows, func(row *node) bool { return row.parent != rows[len(rows)-1].parent }) {
		return nil
	}
	type place struct {
		index string
		top   float64
	}
	groups := map[place]int{}
	for _, row := range rows {
		key := place{index: row.attr("aria-rowindex")}
		if key.index == "" {
			key.top = row.box.Y
		}
		at, known := groups[key]
		if !known {
			groups[key], split = len(split), append(split, []*node{row})
		} else if first := split[at][0]; first.parent != row.parent && first.box.Y == row.box.Y {
			split[at] = append(split[at], row)
		}
	}
	return slices.DeleteFunc(split, func(parts []*node) bool { return len(parts) < 2 })
}

// joinRow moves the cells of all parts into the widest, in the order of the parts.
func joinRow(parts []*node) {
	host := slices.MaxFunc(parts, func(a, b *node) int { return cmp.Compare(a.box.W, b.box.W) })
	var children []*node
	for _, part := range parts {
		children = append(children, part.children...)
		if part == host {
			continue
		}
		for a := host; a != nil; a = a.parent {
			a.textSize += part.textSize
		}
		for _, child := range part.children {
			child.parent = host
			for n := range child.all() {
				n.depth += host.depth - part.depth
			}
		}
		part.children = nil
		part.conceal()
	}
	if !slices.ContainsFunc(children, func(n *node) bool { return n.isCell() && !n.has("aria-colindex") }) {
		column := func(n *node) int { index, _ := n.number("aria-colindex"); return index }
		slices.SortStableFunc(children, func(a, b *node) int { return column(a) - column(b) })
	}
	host.children = children
}

// LacksColumns is true for a grid that says that it has more columns than its rows are drawn with.
func (l *List) LacksColumns() bool {
	columns, says := l.holder.number("aria-colcount")
	return says && len(l.Rows) > 0 && len(cellsOf(l.Rows[0].node)) < columns
}

// ScrollsByScript is true for a list in a box that has no scroll bar and listens to the wheel.
func (l *List) ScrollsByScript() bool {
	if len(l.Rows) == 0 {
		return false
	}
	pane := l.Rows[0].node.parent.closest(func(n *node) bool { return n.laidOut && n.clips() })
	if pane == nil {
		return false
	}
	_, down := pane.overflows()
	listener := l.Rows[0].node.closest(func(n *node) bool { return n.listens&Wheels != 0 })
	return down == "hidden" && listener != nil && !listener.is("html", "body", "#document") && listener.depth >= pane.depth-2
}
