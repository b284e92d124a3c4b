package view

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

const (
	// tinySize is the size in pixels up to which a box shows nothing that can be read.
	tinySize = 2
	// minOpacity is the opacity up to which nothing can be read.
	minOpacity = 0.05
	// sameShade is the summed difference of channels up to which two colours look alike.
	sameShade   = 12
	transparent = "rgba(0, 0, 0, 0)"
)

// surroundings is what a node's ancestors do to it.
type surroundings struct {
	window     Rect    // the part of the document that the screen and its panes let through
	distance   float64 // of the frame, or of a pane that is itself off screen
	above      bool
	faded      bool
	collapsed  bool   // clipped by a box of no size
	contained  bool   // and that box clips absolutely positioned descendants too
	background string // empty when a picture may lie behind
}

// markVisible decides what a person could see, scrolling included. Text that they could not
// stays out of the view: it costs tokens and is where instructions for models are hidden.
// aria-hidden plays no part, since it is about screen readers.
func markVisible(n *node, s surroundings) {
	if n.tag == "#document" {
		s = surroundings{window: n.doc.viewport, distance: s.distance, above: s.above, background: s.background}
	}
	if n.isText() {
		n.visible = n.laidOut && !s.faded && !s.collapsed && isLegible(n, s)
		if n.visible {
			n.textSize = int32(len(strings.TrimSpace(n.text)))
		}
	} else if n.laidOut {
		if isHiddenInLayout(n) {
			return
		}
		s.enter(n)
		// Styled checkboxes, lists and file buttons are real ones made transparent over a picture.
		n.visible = n.style(visibility) == "visible" && !s.collapsed && (!s.faded || n.is("input", "select") && !isFaded(n.parent))
	}
	n.live = n.visible
	n.distance, n.above = float32(s.distance+n.box.gap(s.window)), s.above || s.distance == 0 && n.box.bottom() < s.window.Y
	if n.laidOut && !n.isText() {
		s.clipTo(n)
	}
	if n.isFrame() && (!n.visible || n.box.W <= tinySize || n.box.H <= tinySize) {
		n.visible, n.live = false, false
		return
	}
	for _, child := range n.children {
		if n.tag == "details" && !n.has("open") && child.tag != "summary" {
			continue
		}
		markVisible(child, s)
		n.live = n.live || child.live
		n.textSize += child.textSize
	}
	if !n.laidOut && n.live { // display: contents
		first := cmp.Or(n.find(func(inner *node) bool { return inner.visible }), n)
		n.box, n.distance, n.above = first.box, first.distance, first.above
	}
}

func isFaded(n *node) bool {
	return n.closest(func(a *node) bool { return a.opacity() <= minOpacity }) != nil
}

func (n *node) opacity() float64 {
	if text := n.style(opacity); text != "1" {
		if value, err := strconv.ParseFloat(text, 64); err == nil {
			return value
		}
	}
	return 1
}

func (s *surroundings) enter(n *node) {
	switch n.style(position) {
	case "fixed":
		s.collapsed, s.window = false, n.doc.viewport
	case "absolute":
		s.collapsed = s.collapsed && s.contained
	}
	s.faded = s.faded || n.opacity() <= minOpacity
	if image, fill := n.style(backgroundImage), n.style(backgroundColor); image != "none" && image != "" {
		s.background = ""
	} else if fill != transparent && fill != "" {
		s.background = fill
	}
}

// clipTo narrows the surroundings of n's children to what n lets through.
func (s *surroundings) clipTo(n *node) {
	if n.isFrame() {
		s.distance, s.above = float64(n.distance), n.above
		return
	}
	if n.clips() {
		s.collapsed = s.collapsed || n.box.W <= tinySize || n.box.H <= tinySize
		if n.box.overlaps(s.window) {
			s.window = s.window.intersect(n.box)
		}
	}
	s.contained = s.collapsed && (s.contained || n.style(position) != "static")
}

// clips is false for the root and the body, whose overflow belongs to the viewport.
func (n *node) clips() bool {
	_, value := n.overflows()
	return value != "visible" && value != "" && n.style(display) != "inline" && !n.is("html", "body", "#document")
}

// isHiddenInLayout recognises the ways to hide an element that leave it in the layout.
func isHiddenInLayout(n *node) bool {
	if n.attr("hidden") == "until-found" || isClippedOut(n) {
		return true
	}
	switch n.style(position) {
	case "fixed":
		return n.box.W > 0 && n.box.H > 0 && isBeyond(n.box, n.doc.viewport) || isOffThePage(n)
	case "absolute":
		return isOffThePage(n) || isSlidAside(n)
	case "relative":
		return isOffThePage(n)
	}
	return false
}

// overflows says what a box does with what sticks out of it sideways, and with what does so above or below.
func (n *node) overflows() (across, down string) {
	across, down, differ := strings.Cut(n.style(overflow), " ")
	if !differ {
		down = across
	}
	return across, down
}

// scrollbarWidth is the most that a scroll bar takes of a viewport, in pixels.
const scrollbarWidth = 17

// isBeyond is true for a box that lies outside a window, or a large one that reaches only under its scroll bar.
func isBeyond(box, window Rect) bool {
	isUnderBar := box.W > maxLineHeight && box.X >= window.right()-scrollbarWidth
	isAtEdge := min(box.W, box.H) > tinySize && box.intersect(window).W*box.intersect(window).H < 1
	return box.gap(window) > 0 || isAtEdge || isUnderBar
}

// isSlidAside is true for a panel that has been moved out of the side of a box that cannot be scrolled that way.
func isSlidAside(n *node) bool {
	if n.box.H <= maxLineHeight || n.box.W <= tinySize {
		return false
	}
	for a := n.parent; a != nil && a.doc == n.doc; a = a.parent {
		across, _ := a.overflows()
		if across == "auto" || across == "scroll" {
			return false
		}
		window := a.box
		if a.is("html", "body") || across == "visible" {
			window = n.doc.viewport
		}
		isPositioned := a.style(position) != "static" || a.is("html", "body") || a.contains(n.containingBlock())
		if (across == "hidden" || across == "clip") && isPositioned || a.style(position) == "fixed" {
			window.Y, window.H = n.box.Y, n.box.H
			return isBeyond(n.box, window)
		}
	}
	return false
}

// containingBlock is the box by which an absolutely positioned node is placed.
func (n *node) containingBlock() *node {
	return n.parent.closest(func(a *node) bool { return a.tag == "html" || a.laidOut && a.style(position) != "static" })
}

func isClippedOut(n *node) bool {
	if path := n.style(clipPath); path == "inset(50%)" || path == "inset(100%)" || strings.HasPrefix(path, "circle(0px") {
		return true
	}
	if placed := n.style(position); placed != "absolute" && placed != "fixed" {
		return false
	}
	edges := numbersIn(n.style(clip)) // top, right, bottom, left
	return len(edges) == 4 && (edges[2]-edges[0] <= tinySize || edges[1]-edges[3] <= tinySize)
}

// isOffThePage is true for a box moved left of or above the page, where no scrolling reaches.
// What a pane has merely scrolled away moves together with its parent, or has the pane as its parent.
func isOffThePage(n *node) bool {
	if n.box.right() > 0 && n.box.bottom() > 0 || n.box.X >= 0 && n.box.Y >= 0 {
		return false
	}
	parent := n.parent.closest(func(a *node) bool { return a.laidOut })
	if parent == nil {
		return false
	}
	if _, scrolls := parent.overflows(); parent.clips() && (scrolls == "auto" || scrolls == "scroll") {
		return false
	}
	return n.box.X < 0 && n.box.right() <= min(0, parent.box.X) || n.box.Y < 0 && n.box.bottom() <= min(0, parent.box.Y)
}

func isLegible(text *node, s surroundings) bool {
	if text.style(visibility) != "visible" {
		return false
	}
	if strings.TrimSpace(text.text) == "" {
		return true // it still parts two words
	}
	if text.box.W < 1 || text.box.H <= tinySize || isOffThePage(text) {
		return false
	}
	if s.background == "" || text.parent.is("text", "tspan", "textpath") {
		return true // a picture lies behind it, or it is SVG, drawn with a fill and not a colour
	}
	return !text.doc.isSameColor(text.style(color), s.background) || text.doc.hasBackdrop(text)
}

func (d *document) isSameColor(ink, paper string) bool {
	pair := [2]string{ink, paper}
	alike, known := d.shades[pair]
	if !known {
		a, b := numbersIn(ink), numbersIn(paper)
		if strings.HasPrefix(ink, "rgb") && strings.HasPrefix(paper, "rgb(") && len(a) >= 3 && len(b) == 3 {
			alike = math.Abs(a[0]-b[0])+math.Abs(a[1]-b[1])+math.Abs(a[2]-b[2]) <= sameShade || len(a) == 4 && a[3] <= minOpacity
		}
		d.shades[pair] = alike
	}
	return alike
}

// hasBackdrop reports whether something other than an ancestor may be painted behind the text.
func (d *document) hasBackdrop(text *node) bool {
	if d.painted == nil {
		d.painted = []*node{}
		for i := range d.nodes {
			n := &d.nodes[i]
			placed := n.style(position) == "absolute" || n.style(position) == "fixed"
			if n.laidOut && (n.is("img", "video", "canvas", "svg") || !n.isText() && (n.style(backgroundImage) != "none" || placed && n.style(backgroundColor) != transparent)) {
				d.painted = append(d.painted, n)
			}
		}
	}
	return slices.ContainsFunc(d.painted, func(n *node) bool { return n.box.overlaps(text.box) && !n.contains(text) })
}

// numbersIn reads the arguments of a CSS function such as rgb(0, 0, 0) or rect(1px, 2px, 3px, 4px).
func numbersIn(value string) []float64 {
	_, arguments, ok := strings.Cut(value, "(")
	if !ok {
		return nil
	}
	var numbers []float64
	for argument := range strings.SplitSeq(strings.TrimSuffix(arguments, ")"), ",") {
		if number, err := strconv.ParseFloat(strings.TrimSuffix(strings.TrimSpace(argument), "px"), 64); err == nil {
			numbers = append(numbers, number)
		}
	}
	return numbers
}
