package view

import (
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/domsnapshot"
)

// Capture is what the browser reports of one renderer's part of a page.
type Capture struct {
	// Scope differs between any two captures whose backend node ids cannot be compared.
	Scope string
	// Snapshot was taken with Styles as its computed styles.
	Snapshot *domsnapshot.CaptureSnapshotResult
	// Listeners holds the nodes that listen for the pointer or for keys.
	Listeners map[cdp.BackendNodeID]Listens `json:",omitempty"`
	// Frames are the captures of frames in other renderers, by the element that embeds each.
	Frames map[cdp.BackendNodeID]*Capture `json:",omitempty"`
}

// Listens is a set of the kinds of event that a node listens for.
type Listens uint8

// The kinds.
const (
	Clicks Listens = 1 << iota
	Drops
	Typing
	Wheels
	// pointerListener is Clicks for a node that has a listener of its own, and is not just clickable by nature.
	pointerListener
)

// ListensFor returns the kind of a DOM event, or zero if it says nothing about a node's use.
func ListensFor(event string) Listens {
	switch event {
	case "click", "dblclick", "contextmenu", "mousedown", "mouseup", "pointerdown", "pointerup":
		return Clicks
	case "keydown", "keypress", "keyup", "beforeinput", "input", "textInput":
		return Typing
	case "wheel", "mousewheel":
		return Wheels
	case "drop":
		return Drops
	}
	return 0
}

type style int

const (
	display style = iota
	visibility
	opacity
	cursor
	overflow
	position
	color
	backgroundColor
	backgroundImage
	clip
	clipPath
	whiteSpace
	fontWeight
	borderWidth
)

// Styles are the computed styles that a snapshot must hold, in this order.
var Styles = []string{
	display: "display", visibility: "visibility", opacity: "opacity", cursor: "cursor", overflow: "overflow",
	position: "position", color: "color", backgroundColor: "background-color", backgroundImage: "background-image",
	clip: "clip", clipPath: "clip-path", whiteSpace: "white-space-collapse", fontWeight: "font-weight",
	borderWidth: "border-bottom-width",
}

// Node types of the DOM standard.
const (
	textNode    = 3
	commentNode = 8
	doctypeNode = 10
)

// ownTag is that of the element beside the body in which errand's extension has its button and its box.
const ownTag = "errand-box"

// hiddenSecret stands for any password, whatever its length.
const hiddenSecret = "••••"

// build returns the root of the capture's document at index, with its frames grafted in.
func (c *Capture) build(index int64, owner *node, page *Page) *node {
	source := c.Snapshot.Documents[index]
	doc := &document{scope: c.Scope, strings: c.Snapshot.Strings, byID: map[string][]*node{}, labels: map[*node][]*node{}, shades: map[[2]string]bool{}}
	doc.frame, doc.url, doc.title = cdp.FrameID(doc.text(source.FrameID)), doc.text(source.DocumentURL), doc.text(source.Title)
	doc.base = doc.text(source.BaseURL)
	doc.nodes = make([]node, len(source.Nodes.ParentIndex))
	page.documents = append(page.documents, doc)
	root := &doc.nodes[0]
	if root.parent = owner; owner != nil {
		root.depth = owner.depth + 1
	}
	doc.readNodes(source.Nodes, c.Listeners)
	doc.readLayout(source.Layout)
	doc.readState(source.Nodes)
	doc.findDesignedBody()
	doc.viewport = Rect{source.ScrollOffsetX, source.ScrollOffsetY, root.box.W, root.box.H}
	root.box = doc.viewport

	if embedded := source.Nodes.ContentDocumentIndex; embedded != nil {
		for i, at := range embedded.Index {
			doc.nodes[at].children = []*node{c.build(embedded.Value[i], &doc.nodes[at], page)}
		}
	}
	for i := 0; i < len(doc.nodes) && len(c.Frames) > 0; i++ {
		if frame := c.Frames[doc.nodes[i].backend]; frame != nil && len(frame.Snapshot.Documents) > 0 {
			doc.nodes[i].children = []*node{frame.build(0, &doc.nodes[i], page)}
		}
	}
	return root
}

func (d *document) readNodes(source *domsnapshot.NodeTreeSnapshot, listeners map[cdp.BackendNodeID]Listens) {
	tags := map[domsnapshot.StringIndex]string{}
	for i := range d.nodes {
		n := &d.nodes[i]
		n.doc, n.backend = d, source.BackendNodeID[i]
		if parent := source.ParentIndex[i]; parent >= 0 {
			n.parent = &d.nodes[parent]
			n.depth = n.parent.depth + 1
			if kind := source.NodeType[i]; kind != commentNode && kind != doctypeNode && (n.depth != 2 || !strings.EqualFold(d.text(source.NodeName[i]), ownTag)) {
				n.parent.children = append(n.parent.children, n)
			}
		}
		if source.NodeType[i] == textNode {
			n.text = d.text(source.NodeValue[i])
			continue
		}
		name := source.NodeName[i]
		if tags[name] == "" {
			tags[name] = strings.ToLower(d.text(name))
		}
		n.tag, n.attrs, n.listens = tags[name], source.Attributes[i], listeners[n.backend]
		if n.listens&Clicks != 0 {
			n.listens |= pointerListener
		}
		if id := n.attr("id"); id != "" {
			d.byID[id] = append(d.byID[id], n)
		}
	}
}

func (d *document) readLayout(layout *domsnapshot.LayoutTreeSnapshot) {
	for i, at := range layout.NodeIndex {
		n := &d.nodes[at]
		if !n.laidOut && len(layout.Bounds[i]) == 4 {
			b := layout.Bounds[i]
			n.laidOut, n.styles, n.box = true, layout.Styles[i], Rect{b[0], b[1], b[2], b[3]}
		}
		if !n.isText() && n.tag != "::first-letter" { // generated content, which has an entry for each of its parts. A first letter is in its text too
			n.text += d.text(layout.Text[i])
		}
	}
	for i := range d.nodes {
		// A snapshot lists pseudo-elements ahead of the children, wherever they are drawn.
		if n := &d.nodes[i]; n.tag == "::after" {
			if at := slices.Index(n.parent.children, n); at >= 0 {
				n.parent.children = append(slices.Delete(n.parent.children, at, at+1), n)
			}
		}
	}
}

func (d *document) readState(source *domsnapshot.NodeTreeSnapshot) {
	for _, values := range []*domsnapshot.RareStringData{source.InputValue, source.TextValue} {
		for i := 0; values != nil && i < len(values.Index); i++ {
			d.nodes[values.Index[i]].value = d.text(values.Value[i])
		}
	}
	for _, marked := range []*domsnapshot.RareBooleanData{source.InputChecked, source.OptionSelected} {
		for i := 0; marked != nil && i < len(marked.Index); i++ {
			d.nodes[marked.Index[i]].checked = true
		}
	}
	for i := 0; source.IsClickable != nil && i < len(source.IsClickable.Index); i++ {
		d.nodes[source.IsClickable.Index[i]].listens |= Clicks
	}
}

func (n *node) inputType() string {
	if n.tag != "input" {
		return ""
	}
	return strings.ToLower(n.attr("type"))
}

// Exposure is a node that holds a secret, with what it should hold instead.
type Exposure struct {
	Address    `json:"-"`
	Text       *string           `json:"text,omitempty"`
	Value      *string           `json:"value,omitempty"`
	Attributes map[string]string `json:"attributes,omitempty"`
}

// fetching are the attributes whose change would make the page fetch something.
var fetching = []string{"src", "srcset", "srcdoc", "href", "data", "poster", "style"}

// Exposures lists the nodes that hold a part of what spans finds in a text. The capture must not have been censored.
func (c *Capture) Exposures(spans func(string) [][2]int) (all []Exposure) {
	strs := &document{strings: c.Snapshot.Strings}
	for _, source := range c.Snapshot.Documents {
		nodes := source.Nodes
		at := func(i int) Address { return Address{cdp.FrameID(strs.text(source.FrameID)), nodes.BackendNodeID[i]} }
		// A secret may be spread over several nodes.
		var whole strings.Builder
		for i, kind := range nodes.NodeType {
			if kind == textNode {
				whole.WriteString(strs.text(nodes.NodeValue[i]))
			}
		}
		found, offset := spans(whole.String()), 0
		for i, kind := range nodes.NodeType {
			if text := strs.text(nodes.NodeValue[i]); kind == textNode {
				if masked := maskSpans(text, offset, found); masked != text {
					all = append(all, Exposure{Address: at(i), Text: &masked})
				}
				offset += len(text)
			}
			for pair := range slices.Chunk(nodes.Attributes[i], 2) {
				name, text := strs.text(domsnapshot.StringIndex(pair[0])), strs.text(domsnapshot.StringIndex(pair[1]))
				if masked := maskSpans(text, 0, spans(text)); masked != text && !slices.Contains(fetching, name) {
					all = append(all, Exposure{Address: at(i), Attributes: map[string]string{name: masked}})
				}
			}
		}
		for _, values := range []*domsnapshot.RareStringData{nodes.InputValue, nodes.TextValue} {
			for i := 0; values != nil && i < len(values.Index); i++ {
				text := strs.text(values.Value[i])
				if masked := maskSpans(text, 0, spans(text)); masked != text {
					all = append(all, Exposure{Address: at(int(values.Index[i])), Value: &masked})
				}
			}
		}
	}
	for _, frame := range c.Frames {
		all = append(all, frame.Exposures(spans)...)
	}
	return all
}

// maskSpans hides the spans in a text that begins at an offset of the one in which they were found.
func maskSpans(text string, offset int, spans [][2]int) string {
	for _, span := range slices.Backward(spans) {
		if start, end := max(0, span[0]-offset), span[1]-offset; end > 0 && start < len(text) {
			text = text[:start] + hiddenSecret + text[min(end, len(text)):]
		}
	}
	return text
}
