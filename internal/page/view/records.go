package view

import (
	"cmp"
	"slices"
	"strings"

	"errand/internal/data/sense"
)

// sectionOf is what the nearest part of the page around a node is called: its label, or the last
// heading in it before the node. The heading of a card is the card's data, and does not count.
func sectionOf(n *node) string {
	if record := recordOf(n); record != nil && record.isListed() {
		n = record
	}
	for inner := n; inner != nil && inner.tag != "#document"; inner = inner.parent {
		if label := ariaName(inner); label != "" && (inner != n || inner.element == nil) {
			return label
		}
		for _, before := range slices.Backward(inner.before()) {
			if heading := before.heading(); heading != nil {
				return hint(visibleText(heading))
			}
		}
		if inner.parent.is("nav", "footer", "aside") && ariaName(inner.parent) == "" {
			return inner.parent.tag
		}
	}
	return ""
}

// heading returns the node if it is one, or the one that it only wraps.
func (n *node) heading() *node {
	if n.textSize == 0 {
		return nil
	}
	if n.isHeading() || n.is("legend", "caption") {
		return n
	}
	for _, child := range n.children {
		if 2*child.textSize > n.textSize && (!n.hasControls || n.tag == "header") {
			return child.heading()
		}
	}
	return nil
}

// InDialog is true for an element of a dialog.
func (e *Element) InDialog() bool { return e.place.closest((*node).isDialog) != nil }

func (e *Element) framePath() (path []string) {
	for owner := e.place.doc.owner(); owner != nil; owner = owner.doc.owner() {
		name := cmp.Or(owner.attr("title"), owner.attr("name"), fileStem(strings.Split(owner.attr("src"), "?")[0]), "frame")
		path = slices.Insert(path, 0, hint(withoutDigits(name)))
	}
	return path
}

// hosts are the custom elements around the element. A snapshot does not say where shadow roots
// begin, and nearly all are those of custom elements.
func (e *Element) hosts() (tags []string) {
	for n := e.place.parent; n != nil; n = n.parent {
		if strings.Contains(n.tag, "-") {
			tags = slices.Insert(tags, 0, n.tag)
		}
	}
	return tags
}

// isListed is true for a node that says that it is one of several.
func (n *node) isListed() bool {
	return n.isTableRow() || n.is("li", "article") || slices.Contains([]string{"listitem", "option", "treeitem", "article"}, n.ariaRole())
}

// data yields the texts in a node that are not the labels of its buttons or fields.
func (n *node) data(yield func(*node) bool) bool {
	switch {
	case !n.live || n.muted || n.isField() || n.isButton():
		return true
	case n.isText():
		return n.textSize == 0 || yield(n)
	}
	for _, child := range n.children {
		if !child.data(yield) {
			return false
		}
	}
	return true
}

func (n *node) firstData(besides *node) (first *node) {
	n.data(func(text *node) bool {
		if !besides.contains(text) && (text.parent.element == nil || len(sense.Commands(text.text)) == 0) {
			first = text
		}
		return first == nil
	})
	return first
}

// recordOf is the row or card that a node belongs to, or nil. Wrappers around the node or around
// the row do not change which texts that has.
func recordOf(n *node) *node {
	for a := n; a != nil && a.tag != "#document" && a.textSize <= 4*maxRowText; a = a.parent {
		first := a.firstData(n)
		if a.isTableRow() || a.isListed() && (first != nil || a.textSize > 0 && a.parent.closest((*node).isListed) == nil) || first != nil && a.hasPeer(n) {
			return a
		}
	}
	return nil
}

// hasPeer is true when a sibling is another record of the same kind: it has the same control, or
// begins in the same way.
func (n *node) hasPeer(control *node) bool {
	first := n.firstData(control)
	for _, sibling := range n.parent.children {
		if sibling == n || sibling.tag != n.tag || sibling.textSize == 0 {
			continue
		}
		if other := sibling.firstData(control); other != nil && firstClass(sibling) == firstClass(n) && other.parent.tag == first.parent.tag &&
			firstClass(other.parent) == firstClass(first.parent) && other.depth == first.depth {
			return true
		}
		sameControl := func(n *node) bool { return n.element != nil && n.element.Name() == control.element.Name() }
		if control.element != nil && sibling.holds(sameControl) {
			return true
		}
	}
	return false
}

// texts lists what a record says: each text, and each cell that has several as one.
func (n *node) texts() (texts []string) {
	n.data(func(text *node) bool {
		texts = append(texts, clean(text.text))
		if whole := text.closest(func(a *node) bool { return a == n || a.isCell() || a.isHeading() || a.tag == "a" }); whole != n && whole.textSize > text.textSize {
			texts = append(texts, visibleText(whole))
		}
		return true
	})
	return texts
}

// textsOfRecord counts for each of a record's texts the rows that have it.
func textsOfRecord(record *node, e *Element) (found []RowText) {
	record.data(func(n *node) bool {
		text := clean(n.text)
		if text != "" && !isVolatile(text) && (!e.IsField() || text != e.Name()) && !slices.ContainsFunc(found, func(t RowText) bool { return t.Text == text }) {
			found = append(found, RowText{Text: text, Column: headerOf(record, n), Phrase: phraseAround(n, record)})
		}
		return len(found) < 20
	})
	for _, row := range record.parent.children {
		texts := row.texts()
		for i := range found {
			if slices.Contains(texts, found[i].Text) {
				found[i].Rows++
			}
		}
	}
	return found
}

// headerOf is the header of the column that a node of a table's row is in, or empty.
func headerOf(row, n *node) string {
	table := row.closest((*node).isGrid)
	if table == nil || !row.isTableRow() {
		return ""
	}
	rows := gridRows(table)
	headers, _ := splitGrid(candidate{table, rows[:min(len(rows), 20)], true})
	if i := slices.IndexFunc(layGrid([]*node{row})[0], func(cell *node) bool { return cell != nil && cell.contains(n) }); i >= 0 && i < len(headers) {
		return headers[i]
	}
	return ""
}

// ownRow is recordOf, or for the only card of a list the smallest part around the node that says something.
func ownRow(n *node) *node {
	if record := recordOf(n); record != nil {
		return record
	}
	row := n.closest(func(a *node) bool { return a.firstData(n) != nil })
	if row == nil || row.textSize > maxRowText || row.is("body", "main") {
		return nil
	}
	if above := row.parent.closest(func(a *node) bool { return a.textSize > row.textSize }); above != nil && above.textSize <= maxRowText && !above.is("body", "main", "html") {
		otherControl := func(n *node) bool { return n.element != nil && !row.contains(n) && n.closest((*node).isHeading) == nil }
		if !above.holds(otherControl) && above.firstData(n).closest((*node).isHeading) != nil {
			return above // its title
		}
	}
	return row
}
