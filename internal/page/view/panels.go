package view

import (
	"slices"
	"strings"
)

// backdropShare is how much of the screen a box must cover to be a backdrop.
const backdropShare = 0.9

func (n *node) isFloating() bool {
	return n.laidOut && !n.isText() && (n.style(position) == "fixed" || n.style(position) == "absolute")
}

// isBackdrop is true for a tinted sheet over the whole screen, through which the page can be seen but not used.
func (n *node) isBackdrop() bool {
	if !n.visible || !n.isFloating() {
		return false
	}
	screen := n.doc.viewport
	if covered := n.box.intersect(screen); covered.W*covered.H < backdropShare*screen.W*screen.H {
		return false
	}
	tint := n.opacity()
	if channels := numbersIn(n.style(backgroundColor)); len(channels) == 4 {
		tint *= channels[3]
	}
	return tint > minOpacity && tint < 1
}

// panelOn returns what stands on a backdrop: its own content, or the floating box beside it. It is nil if there is none.
func panelOn(backdrop *node) *node {
	if strings.HasPrefix(backdrop.tag, "::") {
		backdrop = backdrop.parent
	}
	if backdrop.is("html", "body") {
		return nil
	}
	if backdrop.hasControls {
		return backdrop
	}
	siblings := slices.DeleteFunc(slices.Clone(backdrop.parent.children), func(n *node) bool { return !n.live || n.isText() })
	at := slices.Index(siblings, backdrop)
	for _, i := range []int{at + 1, at - 1} {
		if i >= 0 && i < len(siblings) && siblings[i].hasControls && siblings[i].isFloating() {
			return siblings[i]
		}
	}
	return nil
}

// frontPanel is the last panel that stands on a backdrop, or nil. Many pages draw one without calling it a dialog.
func (p *Page) frontPanel() *node {
	nodes := p.root.doc.nodes
	for i := len(nodes) - 1; i >= 0; i-- {
		if nodes[i].isBackdrop() {
			if panel := panelOn(&nodes[i]); panel != nil {
				return panel
			}
		}
	}
	return nil
}

// isBehind reports whether a node is behind a panel, which may be nil. The lists that a panel opens come after it.
func (n *node) isBehind(panel *node) bool {
	if panel == nil || panel.contains(n) {
		return false
	}
	shared := commonAncestor(n, panel)
	branch := func(of *node) int {
		return slices.IndexFunc(shared.children, func(child *node) bool { return child.contains(of) })
	}
	return branch(n) < branch(panel) || n.closest(func(a *node) bool { return a.isFloating() && !a.contains(panel) }) == nil
}

// inPanel is true for an element of a painted box that floats over other text, such as an opened list or a drawer.
func (e *Element) inPanel() bool {
	panel := e.place.closest(func(n *node) bool { return n.isFloating() && n.style(backgroundColor) != transparent })
	if panel == nil {
		return false
	}
	nodes := panel.doc.nodes
	for i := range nodes {
		if text := &nodes[i]; text.isShownText() && text.box.overlaps(panel.box) && text.isBehind(panel) {
			return true
		}
	}
	return false
}

// foremost narrows elements to those that nothing has been opened over. With inPanel, those in a panel also come
// before those in the page.
func (p *Page) foremost(elements []*Element, inPanel bool) []*Element {
	if len(elements) < 2 {
		return elements
	}
	panel := p.frontPanel()
	elements = without(elements, func(e *Element) bool { return e.place.isBehind(panel) })
	return without(elements, func(e *Element) bool { return inPanel && !e.inPanel() })
}

// without leaves out the elements that are outranked, unless all are.
func without(elements []*Element, isOutranked func(*Element) bool) []*Element {
	if rest := slices.DeleteFunc(slices.Clone(elements), isOutranked); len(rest) > 0 {
		return rest
	}
	return elements
}
