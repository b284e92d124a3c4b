package view

import (
	"math"
	"slices"
	"strings"
)

// slack is how many pixels apart two edges may be and still be in line.
const slack = 8

func isNear(a, b float64) bool { return math.Abs(a-b) <= slack }

func (r Rect) union(o Rect) Rect {
	x, y := min(r.X, o.X), min(r.Y, o.Y)
	return Rect{x, y, max(r.right(), o.right()) - x, max(r.bottom(), o.bottom()) - y}
}

// sharedWidth is how far two boxes are above each other. It is negative for a gap.
func (r Rect) sharedWidth(o Rect) float64 { return min(r.right(), o.right()) - max(r.X, o.X) }

// isBeside is true for boxes that are next to each other, at one height.
func (r Rect) isBeside(o Rect) bool {
	return r.sharedWidth(o) <= tinySize && (r.Y == o.Y || min(r.bottom(), o.bottom()) > max(r.Y, o.Y) || r.H == 0 || o.H == 0)
}

// isInLineWith is true for boxes with the same left edge, right edge or middle.
func (r Rect) isInLineWith(o Rect) bool {
	return isNear(r.X, o.X) || isNear(r.right(), o.right()) || isNear(r.X+r.W/2, o.X+o.W/2)
}

// joined makes one node of several, such as the cells of a row that has no element of its own. To the browser it is
// the first of them.
func joined(parts ...*node) *node {
	first := parts[0]
	if len(parts) == 1 {
		return first
	}
	whole := &node{
		doc: first.doc, parent: first.parent, children: parts, backend: first.backend, tag: first.tag, attrs: first.attrs,
		box: first.box, depth: first.depth, distance: first.distance, above: first.above,
		laidOut: true, visible: true, live: true, isJoined: true,
	}
	for _, part := range parts {
		whole.box = whole.box.union(part.box)
		whole.textSize += part.textSize
		whole.hasControls = whole.hasControls || part.hasControls || part.element != nil
	}
	return whole
}

// boxes lists the elements in a node that take up room. It is nil if the node has text of its own.
func (n *node) boxes() (boxes []*node) {
	for _, child := range n.children {
		switch {
		case child.isShownText():
			return nil
		case child.isText() || !child.live || strings.HasPrefix(child.tag, "::"):
		case child.textSize > 0 || child.box.W > slack && child.style(position) != "absolute" || child.hasControls:
			boxes = append(boxes, child)
		}
	}
	return boxes
}

// areSideBySide is true for two or more nodes on one line.
func areSideBySide(nodes []*node) bool {
	for i := 1; i < len(nodes); i++ {
		if !nodes[i].box.isBeside(nodes[i-1].box) {
			return false
		}
	}
	return len(nodes) > 1
}

// lineParts returns the boxes that stand side by side in a node, whatever wraps them, or nil.
func (n *node) lineParts() []*node {
	boxes := n.boxes()
	for len(boxes) == 1 && !boxes[0].isGrid() {
		boxes = boxes[0].boxes()
	}
	if !areSideBySide(boxes) {
		return nil
	}
	return boxes
}

func hasText(n *node) bool { return n != nil && n.textSize > 0 }

func withText(nodes []*node) []*node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n *node) bool { return !hasText(n) })
}

// look is the colour and the weight of a node's first text.
func (n *node) look() string {
	text := n.firstText()
	return text.style(color) + text.style(fontWeight)
}

func (n *node) hasFill() bool {
	fill := n.style(backgroundColor)
	return fill != "" && fill != transparent
}
