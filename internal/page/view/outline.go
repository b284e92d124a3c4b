package view

import (
	"cmp"
	"slices"
)

// sampleSize is how many rows are looked at to judge a whole list.
const sampleSize = 20

// outline is a list whose header and items have been found, and whose fields have not been read yet.
type outline struct {
	candidate
	headers []string
	items   []item
	// isDrawn is true for a table that only its layout makes one.
	isDrawn bool
	// sections are the lists that this one is made of, if it is spread over several containers.
	sections []*outline
}

// item is a card, a row of a table, or a heading between those.
type item struct {
	node *node
	// cells has the cell at each place of a table's row. A place may have none.
	cells     []*node
	isHeading bool
}

// isAcross is true for a row that is one cell across its table, perhaps beside an empty one for a toggle.
func (it item) isAcross() bool {
	if len(it.cells) < 2 {
		return false
	}
	if it.cells[0] != nil && it.cells[0] == it.cells[len(it.cells)-1] {
		return true
	}
	filled := withText(it.cells)
	return len(filled) > 1 && 2*len(filled) > len(it.cells) && filled[0] == filled[len(filled)-1]
}

// outline finds the candidate's header and items. known is the header that it had on an earlier page, or nil.
func (c candidate) outline(known []string) *outline {
	if c.isGrid {
		return c.tableOutline(known)
	}
	return &outline{candidate: c, items: c.cardItems()}
}

// outlines finds whatever in a page may be a list.
func (p *Page) outlines() (all []*outline) {
	for _, c := range candidates(p.root, 1) {
		all = append(all, c.outline(nil))
	}
	all = joinPanes(all)
	for _, table := range drawnTables(p.root, nil) {
		all = slices.DeleteFunc(all, func(o *outline) bool {
			return !o.isDrawn && (o.holder == table.holder || table.holder.contains(o.holder) && slices.Contains(table.rows, o.rows[0]))
		})
		all = append(all, table)
	}
	return all
}

// inDrawnOrder sorts the items of a virtual list, which places its rows by style, in any order of the document.
func inDrawnOrder(items []item) []item {
	if len(items) > 0 && items[0].node.style(position) == "absolute" {
		slices.SortStableFunc(items, func(a, b item) int { return cmp.Compare(a.node.box.Y, b.node.box.Y) })
	}
	return items
}

func (o *outline) hasCells() bool { return o.isGrid || o.isDrawn }

// records counts the items that are not headings or notes.
func (o *outline) records() (count int) {
	for _, it := range o.items {
		if !it.isHeading && !it.isAcross() && it.node.textSize > 0 {
			count++
		}
	}
	return count
}

// hasInRows is true for a node in one of the list's items.
func (o *outline) hasInRows(n *node) bool {
	return o.holder.contains(n) && slices.ContainsFunc(o.items, func(it item) bool { return it.node.hasPart(n) })
}

// hasPart is contains for a node that may be joined of several.
func (n *node) hasPart(other *node) bool {
	if other.isJoined {
		return n == other || n.hasPart(other.children[0])
	}
	return n.contains(other) || n.isJoined && slices.ContainsFunc(n.children, func(part *node) bool { return part.hasPart(other) })
}
