package view

import "slices"

// arePanes is true for two boxes that touch side by side, one of which scrolls sideways while the other stays.
func arePanes(left, right *node) bool {
	shared := commonAncestor(left, right)
	scrolls := func(n *node) bool {
		across, _ := n.overflows()
		return n.laidOut && across != "visible" && across != ""
	}
	frame := func(n *node) Rect {
		if pane := n.closest(scrolls); pane != nil && pane.depth > shared.depth {
			return pane.box
		}
		return n.box
	}
	isPinned := func(n *node) bool {
		return arePlaced(n.boxes()) || n.closestIn(shared, func(a *node) bool {
			return scrolls(a) || a.style(position) == "sticky" || a.style(position) == "absolute"
		}) != nil
	}
	areBareTables := left.isGrid() && left.parent == right.parent && left.captionOf() == nil &&
		right.box.X-left.box.right() <= tinySize
	return isNear(frame(left).right(), frame(right).X) && (isPinned(left) || isPinned(right) || areBareTables)
}

func atSameHeights(a, b []*node) bool {
	return slices.EqualFunc(a, b, func(x, y *node) bool { return isNear(x.box.Y, y.box.Y) })
}

// zipPanes makes whole rows of boxes that each have some columns of every row. It is nil for other boxes.
func zipPanes(boxes []*node) (rows []*node) {
	if len(boxes) < 2 || len(boxes) > 3 {
		return nil
	}
	var panes [][]*node
	for i, box := range boxes {
		if i > 0 && !arePanes(boxes[i-1], box) {
			return nil
		}
		panes = append(panes, rowsOfPane(box))
		if len(panes[i]) < 3 || !atSameHeights(panes[0], panes[i]) {
			return nil
		}
	}
	for r := range panes[0] {
		var parts []*node
		for _, pane := range panes {
			parts = append(parts, pane[r])
		}
		rows = append(rows, joined(parts...))
	}
	return rows
}

// rowsOfPane lists the boxes that are stacked in a pane, whatever wraps all of them or all but the header.
func rowsOfPane(pane *node) []*node {
	if pane.isGrid() {
		return nil
	}
	rows := fromTheTop(pane.boxes())
	if len(rows) == 1 || len(rows) == 2 && rows[1].box.H > 1.9*rows[0].box.H {
		return append(rows[:len(rows)-1], rowsOfPane(rows[len(rows)-1])...)
	}
	return rows
}

// isRowOfPane is true for a part of a row that zipPanes made, if it has several cells.
func (n *node) isRowOfPane(row *node) bool {
	return row.children[0].parent != row.children[1].parent && n.lineParts() != nil
}

// joinPanes makes one table of those that have the pinned columns and the scrolling ones of the same rows.
func joinPanes(all []*outline) (kept []*outline) {
	last := -1
	for _, o := range all {
		if o.isGrid && last >= 0 && kept[last].joinPane(o) {
			continue
		}
		if o.isGrid && len(o.items) > 0 {
			last = len(kept)
		}
		kept = append(kept, o)
	}
	return kept
}

func (o *outline) nodes() (nodes []*node) {
	for _, it := range o.items {
		nodes = append(nodes, it.node)
	}
	return nodes
}

// joinPane takes in the columns of another table, if that is a pane of the same one.
func (o *outline) joinPane(other *outline) bool {
	if len(o.items) != len(other.items) || o.hasInRows(other.holder) || !atSameHeights(o.nodes(), other.nodes()) {
		return false
	}
	cells := o.items[0].cells
	if o.holder.doc != other.holder.doc || len(cells) == 0 || cells[len(cells)-1] == nil {
		return false
	}
	switch {
	case o.liesUnder(other):
		o.fillFrom(other)
	case o.headers != nil && slices.Equal(o.headers, other.headers):
		return false
	case arePanes(cells[len(cells)-1].closest((*node).isGrid), other.holder):
		o.extendBy(other)
	default:
		return false
	}
	return true
}

// liesUnder is true if another table is laid over this one, as a copy of some of its columns.
func (o *outline) liesUnder(other *outline) bool {
	isLaidOver := func(n *node) bool { return n.style(position) == "absolute" }
	shared := commonAncestor(o.holder, other.holder)
	return o.holder.box.sharedWidth(other.holder.box) > slack && other.holder.closestIn(shared, isLaidOver) != nil
}

// fillFrom takes from a copy the cells that are hidden here, since the copy shows them.
func (o *outline) fillFrom(copied *outline) {
	for at := range min(len(o.headers), len(copied.headers)) {
		if o.headers[at] == "" && len(o.headers) == len(copied.headers) {
			o.headers[at] = copied.headers[at]
		}
	}
	for r := range o.items {
		it, twin := &o.items[r], copied.items[r]
		isFilled := false
		for at, cell := range twin.cells {
			if len(it.cells) == len(twin.cells) && hasText(cell) && !hasText(it.cells[at]) {
				it.cells[at], isFilled = cell, true
			}
		}
		if isFilled {
			it.node = joined(it.node, twin.node)
		}
	}
}

func (o *outline) extendBy(other *outline) {
	width := len(o.headers)
	for _, it := range o.items {
		width = max(width, len(it.cells))
	}
	if o.headers != nil || other.headers != nil {
		o.headers = slices.Concat(o.headers, make([]string, width-len(o.headers)), other.headers)
	}
	for r, it := range o.items {
		cells := slices.Concat(it.cells, make([]*node, width-len(it.cells)), other.items[r].cells)
		o.items[r] = item{node: joined(it.node, other.items[r].node), cells: cells}
	}
	o.holder = commonAncestor(o.holder, other.holder)
}
