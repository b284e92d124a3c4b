package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
)

// maxHeading bounds, in characters, the title and the address in a view's first line.
const maxHeading = 120

// Page is a page at one moment. It is not safe for concurrent use, since showing it gives out refs.
type Page struct {
	Title string
	URL   string
	// Task, if set, is what the reader is after. A view then keeps first what bears on it.
	Task string
	// Note, if set, is a line of errand's own that a view has below the heading.
	Note string

	root      *node
	documents []*document
	lines     []line
	// foreground is how many lines at the start are a modal dialog's, or zero.
	foreground int
	refs       *Refs

	nodes        map[NodeID]*node // built on first use
	texts        map[string]int   // how often each text stands on the page; built on first use
	plain        []string         // answer of Lines
	standInCache map[standInKey]*Element
	rowTexts     map[*node][]string
	listTexts    map[*node]map[string]int
	ranking      []ranked // of all that may be a list; built on first use
}

type standInKey struct {
	node *node
	role string
	part int
}

// Read reduces a capture to a page. Refs given out for earlier captures of the same tab
// carry over to the elements that still mean the same.
func Read(capture *Capture, refs *Refs) *Page {
	p := &Page{refs: refs, standInCache: map[standInKey]*Element{}, rowTexts: map[*node][]string{}, listTexts: map[*node]map[string]int{}}
	p.root = capture.build(0, nil, p)
	refs.hidePasswords(p)
	p.Title, p.URL = clean(p.root.doc.title), p.root.doc.url
	markVisible(p.root, surroundings{background: "rgb(255, 255, 255)"})
	for _, doc := range p.documents {
		findWidgets(doc)
		linkLabels(doc)
		joinSplitRows(doc)
	}
	refs.recallCodeTexts(p)
	markControls(p.root)
	p.lines = layOut(p.root)
	p.raiseDialog()
	refs.carryOver(p)
	return p
}

// raiseDialog puts an open dialog first: pages keep theirs at the very end.
func (p *Page) raiseDialog() {
	for _, l := range slices.Backward(p.lines) {
		dialog := l.node()
		if !l.heads || !dialog.isDialog() {
			continue
		}
		var inside, outside []line
		for _, l := range p.lines {
			if dialog.contains(l.node()) {
				inside = append(inside, l)
			} else {
				outside = append(outside, l)
			}
		}
		p.lines = slices.Concat(inside, outside)
		// Only showModal makes a dialog fixed by default, and only then is the rest sure to be inert.
		if dialog.tag == "dialog" && dialog.style(position) == "fixed" {
			p.foreground = len(inside)
		}
		return
	}
}

// Heading is the first line of a view.
func (p *Page) Heading() string {
	address := Inline(p.URL, maxHeading)
	if p.Title == "" {
		return address
	}
	return shorten(p.Title, maxHeading) + " · " + address
}

// SameDocument reports whether two pages are moments of one document.
func (p *Page) SameDocument(other *Page) bool { return other != nil && p.root.id() == other.root.id() }

func (p *Page) lookup(id NodeID) *node {
	if p.nodes == nil {
		p.nodes = map[NodeID]*node{}
		for _, doc := range p.documents {
			for i := range doc.nodes {
				p.nodes[doc.nodes[i].id()] = &doc.nodes[i]
			}
		}
	}
	return p.nodes[id]
}

func (p *Page) documentOf(frame cdp.FrameID) *document {
	if i := slices.IndexFunc(p.documents, func(d *document) bool { return d.frame == frame }); i >= 0 {
		return p.documents[i]
	}
	return p.root.doc
}

// At returns the element at an address, or nil if the page has no such node.
func (p *Page) At(address Address) *Element {
	n := p.lookup(NodeID{p.documentOf(address.Frame).scope, address.Backend})
	if n == nil {
		return nil
	}
	return p.elementOf(n)
}

// Root is the element for the page as a whole.
func (p *Page) Root() *Element { return p.asText(p.root) }

func (p *Page) elementOf(n *node) *Element {
	if editor := n.codeEditorAround(); editor != nil {
		n = editor
	}
	n = n.shownAs()
	for _, label := range n.doc.labels[n] {
		if label.element != nil {
			return label.element
		}
	}
	if n.element != nil {
		return n.element
	}
	return p.standIn(n, cmp.Or(declaredRole(n), RoleText))
}

func (p *Page) asText(n *node) *Element { return p.standIn(n, RoleText) }

// standIn returns an element for a node that the view does not show as one.
func (p *Page) standIn(n *node, role string) *Element {
	key := standInKey{node: n, role: role}
	if p.standInCache[key] == nil {
		e := &Element{Role: role, node: n, place: n}
		if role == RoleText {
			e.name = new(shorten(visibleText(n), maxLeafText))
		}
		p.standInCache[key] = e
	}
	return p.standInCache[key]
}

// foldAt returns an element that stands for the page from one of its lines on.
func (p *Page) foldAt(n *node, part int) *Element {
	key := standInKey{n, roleFold, part}
	if p.standInCache[key] == nil {
		p.standInCache[key] = &Element{Role: roleFold, node: n, place: n, part: part, name: new("")}
	}
	return p.standInCache[key]
}

// Folds lists the refs of the folds that have been shown, in the order given out.
func (p *Page) Folds() []string {
	var refs []string
	for _, e := range p.standIns(roleFold) {
		refs = append(refs, e.ref)
	}
	return refs
}

func (p *Page) standIns(role string) []*Element {
	var shown []*Element
	for _, e := range p.standInCache {
		if e.ref != "" && e.Role == role && e.node.live {
			shown = append(shown, e)
		}
	}
	slices.SortFunc(shown, func(a, b *Element) int { return cmp.Or(len(a.ref)-len(b.ref), cmp.Compare(a.ref, b.ref)) })
	return shown
}

// Shown lists the elements whose refs have been given out and that are on the page now.
func (p *Page) Shown() []*Element {
	shown := slices.DeleteFunc(p.Controls(true), func(e *Element) bool { return e.ref == "" })
	return append(shown, p.standIns(RoleText)...)
}

// Named lists the controls that are called exactly this, whatever the case.
func (p *Page) Named(name string) []*Element {
	var found []*Element
	for _, l := range p.lines {
		for _, s := range l.segments {
			if s.element != nil && !l.heads && strings.EqualFold(s.element.Name(), clean(name)) {
				found = append(found, s.element)
			}
		}
	}
	return found
}

// Choice writes the element as a small model picks it: by its name, which it understands
// better than a number, and then its ref, which ParseRef reads.
func (e *Element) Choice() string {
	name := strings.NewReplacer(`"`, "'", `\`, "/").Replace(shorten(cmp.Or(e.Name(), e.Role), maxHint))
	return name + " [" + e.ref + "]"
}

// Name is String with a ref, which it gives out if the element has none.
func (p *Page) Name(e *Element) string { return e.label(p.refs.issue(p, e)) }

// Text is all that the page shows, without refs.
func (p *Page) Text() string {
	var text strings.Builder
	for _, l := range p.lines {
		text.WriteString(l.format((*Element).Name) + "\n")
	}
	return text.String()
}

// Box is where an element is, relative to a viewport that is width pixels wide: a snapshot
// counts in the screen's pixels, which may be finer than those of CSS.
func (p *Page) Box(e *Element, width float64) Rect {
	box := e.place.box
	for doc := e.place.doc; ; {
		box.X, box.Y = box.X-doc.viewport.X, box.Y-doc.viewport.Y
		owner, frame := doc.owner(), Rect{W: width}
		scale := width / doc.viewport.W
		if owner != nil { // a frame's viewport sits in the middle of its element, scaled down if it is too large for that
			frame, scale = owner.box, min(1, owner.box.W/doc.viewport.W)
			frame.X, frame.Y = frame.X+(frame.W-doc.viewport.W*scale)/2, frame.Y+(frame.H-doc.viewport.H*scale)/2
		}
		box = Rect{frame.X + box.X*scale, frame.Y + box.Y*scale, box.W * scale, box.H * scale}
		if owner == nil {
			return box
		}
		doc = owner.doc
	}
}

// Controls lists the page's controls. Unless all, only those on screen.
func (p *Page) Controls(all bool) []*Element {
	var controls []*Element
	for _, l := range p.lines[:cmp.Or(p.foreground, len(p.lines))] {
		for _, s := range l.segments {
			if s.element != nil && !l.heads && (all || s.node.distance == 0) {
				controls = append(controls, s.element)
			}
		}
	}
	return controls
}
