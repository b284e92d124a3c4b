// Package view turns DOM snapshots into the compact text that a model reads. It does no
// I/O: a recorded snapshot always gives the same view.
//
// Read builds a tree and runs the passes over it: what is visible, what can be operated and
// what it is called, and how it falls into lines. A Page is then shown within a budget,
// searched, or compared with an earlier one.
package view

import (
	"iter"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/domsnapshot"
)

// Rect is a box in the coordinates of its document.
type Rect struct{ X, Y, W, H float64 }

func (r Rect) right() float64  { return r.X + r.W }
func (r Rect) bottom() float64 { return r.Y + r.H }

func (r Rect) intersect(o Rect) Rect {
	x, y := max(r.X, o.X), max(r.Y, o.Y)
	return Rect{x, y, max(0, min(r.right(), o.right())-x), max(0, min(r.bottom(), o.bottom())-y)}
}

func (r Rect) overlaps(o Rect) bool {
	shared := r.intersect(o)
	return shared.W > 0 && shared.H > 0
}

// gap is how far r lies outside o.
func (r Rect) gap(o Rect) float64 {
	return max(0, o.X-r.right(), r.X-o.right()) + max(0, o.Y-r.bottom(), r.Y-o.bottom())
}

// NodeID names a node for as long as it lives.
type NodeID struct {
	// Scope is the Capture's Scope: backend ids start afresh in each renderer process.
	Scope   string
	Backend cdp.BackendNodeID
}

type document struct {
	scope    string
	frame    cdp.FrameID
	url      string
	base     string // of relative addresses
	title    string
	strings  []string
	viewport Rect
	nodes    []node
	byID     map[string][]*node
	labels   map[*node][]*node  // of each field
	shades   map[[2]string]bool // answers of blends
	painted  []*node            // candidates of hasBackdrop
	designed *node              // the body, if the document is in design mode
}

// node is an element, a text or a pseudo-element of the flattened tree, in which shadow
// roots and frames stand where they are drawn.
type node struct {
	doc      *document
	parent   *node
	children []*node
	backend  cdp.BackendNodeID
	tag      string // lower case; empty for text
	text     string
	value    string
	attrs    domsnapshot.ArrayOfStrings
	styles   domsnapshot.ArrayOfStrings
	box      Rect
	depth    int32
	listens  Listens

	laidOut bool
	checked bool // or selected, for an option
	// isPassword is true for a field that hides its text, or has done so.
	isPassword bool

	// Set by markVisible.
	visible  bool    // the node itself is painted
	live     bool    // it or something in it is
	distance float32 // how far it must be scrolled to come on screen
	above    bool    // and whether that is upwards
	textSize int32   // bytes of visible text in it

	// isJoined is true for a node that is not in the tree, and stands for its children together. See joined.
	isJoined bool

	// widget is set by findWidgets, for its control, its frame and its hidden field.
	widget *widget

	// Set by markControls.
	element     *Element
	hasControls bool // below it
	hasRows     bool // below it
	repeated    bool // it is one of a run of like siblings
	muted       bool // its text is shown as a control's name
}

func (n *node) id() NodeID        { return NodeID{n.doc.scope, n.backend} }
func (n *node) isText() bool      { return n.tag == "" }
func (n *node) isShownText() bool { return n.isText() && n.textSize > 0 }
func (n *node) isFrame() bool     { return n.is("iframe", "frame") }

// owner is the frame element that holds the document, or nil for the top one.
func (d *document) owner() *node { return d.nodes[0].parent }

// before lists the node's earlier siblings.
func (n *node) before() []*node {
	return n.parent.children[:max(0, slices.Index(n.parent.children, n))]
}

func (n *node) lookup(name string) (string, bool) {
	for i := 0; i+1 < len(n.attrs); i += 2 {
		if n.doc.text(domsnapshot.StringIndex(n.attrs[i])) == name {
			return n.doc.text(domsnapshot.StringIndex(n.attrs[i+1])), true
		}
	}
	return "", false
}

func (n *node) attr(name string) string {
	value, _ := n.lookup(name)
	return value
}

func (n *node) has(name string) bool {
	_, ok := n.lookup(name)
	return ok
}

func (n *node) is(tags ...string) bool { return slices.Contains(tags, n.tag) }

func (n *node) style(s style) string {
	if int(s) >= len(n.styles) {
		return ""
	}
	return n.doc.text(domsnapshot.StringIndex(n.styles[s]))
}

func (d *document) text(i domsnapshot.StringIndex) string {
	if i < 0 || int(i) >= len(d.strings) {
		return ""
	}
	return d.strings[i]
}

// closest returns the node or its nearest ancestor that matches, or nil.
func (n *node) closest(matches func(*node) bool) *node {
	for ; n != nil; n = n.parent {
		if matches(n) {
			return n
		}
	}
	return nil
}

func (n *node) contains(other *node) bool {
	if n.isJoined && other != n {
		return slices.ContainsFunc(n.children, func(part *node) bool { return part.contains(other) })
	}
	for other != nil && other.depth > n.depth {
		other = other.parent
	}
	return other == n
}

// all yields the node and everything in it, in document order.
func (n *node) all() iter.Seq[*node] {
	return func(yield func(*node) bool) { n.walk(yield) }
}

// find returns the node or the first one in it that matches, or nil.
func (n *node) find(matches func(*node) bool) *node {
	for inner := range n.all() {
		if matches(inner) {
			return inner
		}
	}
	return nil
}

// holds reports whether the node or any one in it matches.
func (n *node) holds(matches func(*node) bool) bool { return n.find(matches) != nil }

// count is how many of the node and those in it match.
func (n *node) count(matches func(*node) bool) (count int) {
	for inner := range n.all() {
		if matches(inner) {
			count++
		}
	}
	return count
}

func (n *node) walk(yield func(*node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, child := range n.children {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}

func commonAncestor(a, b *node) *node {
	for a != b {
		if a.depth > b.depth {
			a = a.parent
		} else {
			b = b.parent
		}
	}
	return a
}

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
