package view

import (
	"slices"
	"strings"
)

func (n *node) isHeading() bool {
	return len(n.tag) == 2 && n.tag[0] == 'h' && isDigit(n.tag[1]) || n.ariaRole() == "heading"
}

func (n *node) isCell() bool {
	return n.is("td", "th") || strings.HasSuffix(n.ariaRole(), "cell") || strings.HasSuffix(n.ariaRole(), "header")
}

func (n *node) isTableRow() bool { return n.tag == "tr" || n.ariaRole() == "row" }

func (n *node) isRow() bool {
	role := n.ariaRole()
	return n.isTableRow() || n.tag == "li" || n.repeated || role == "listitem" || role == "option"
}

func (n *node) isDialog() bool {
	return n.tag == "dialog" || strings.HasSuffix(n.ariaRole(), "dialog")
}

func (n *node) fitsOneLine() bool {
	if n.isTableRow() {
		return !n.hasRows && n.textSize <= 2*maxRowText
	}
	if !n.isRow() || n.hasRows || n.textSize > maxRowText || n.textSize == 0 || n.isHeading() {
		return false
	}
	// Like siblings may also be the sections of a page, or the cells of a row.
	multiline := func(inner *node) bool { return inner.live && (inner.tag == "pre" || inner.isDialog()) }
	return n.tag == "li" || n.box.H <= maxLineHeight && n.box.W > n.parent.box.W/2 && !n.holds(multiline)
}

// countRows counts the rows of data, which a table used for layout does not have.
func countRows(n *node) (rows int) {
	for _, child := range n.children {
		switch {
		case !child.live || child.is("thead", "table"):
		case !child.isTableRow():
			rows += countRows(child)
		case !child.hasRows && !child.isHeaderRow():
			rows++
		}
	}
	return rows
}

func (n *node) isHeaderRow() bool {
	return !slices.ContainsFunc(n.children, func(cell *node) bool {
		return cell.isCell() && cell.tag != "th" && cell.ariaRole() != "columnheader"
	})
}
