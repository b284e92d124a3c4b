package view

import (
	"cmp"
	"slices"
	"strings"

	"errand/internal/data/sense"
)

// frameReach is how many levels above a field its frame is looked for.
const frameReach = 5

// widget is a field that a page draws out of several elements, such as a searchable list or a code editor.
// Each of the three nodes points to it.
type widget struct {
	// control takes the focus, and stands for the widget in the view.
	control *node
	// frame is the box that a person sees. It may be the control itself.
	frame *node
	// source is the hidden native field that the widget replaces, or nil.
	source *node
	// code is nil for anything but a code editor.
	code *codeText
}

// findWidgets runs once it is known what is visible, and before controls are marked.
func findWidgets(d *document) {
	var hidden []*node
	for i := range d.nodes {
		switch n := &d.nodes[i]; {
		case n.isText() || n.widget != nil:
		case findCodeEditor(n):
		case n.is("select", "textarea") && (!n.hasSize() || n.attr("tabindex") == "-1" && n.opacity() <= minOpacity):
			hidden = append(hidden, n)
		case n.tag != "select" && n.ariaRole() == "combobox":
			findDropdown(n)
		case n.tag == "label" && n.textSize > 0:
			if button := n.byID(n.attr("for")); button != nil && button.widget == nil && button.opensList() {
				findDropdown(button)
			}
		}
	}
	for _, source := range hidden {
		if w := cmp.Or(widgetBeside(source), drawnFor(source)); w != nil && w.source == nil && source.widget == nil {
			w.source, source.widget = source, w
			source.conceal()
		}
	}
}

func newWidget(control, frame *node) *widget {
	w := &widget{control: control, frame: frame}
	control.widget, frame.widget = w, w
	if control.hasSize() {
		return w
	}
	// A field that is there only to take the keys is shown where its frame is.
	control.visible, control.box, control.distance, control.above = true, frame.box, frame.distance, frame.above
	for n := control; n != frame; n = n.parent {
		n.live = true
	}
	return w
}

// findDropdown makes a widget of a node with the role combobox.
func findDropdown(n *node) {
	if n.tag == "input" {
		if frame := frameOf(n); frame != nil {
			newWidget(n, frame)
		}
		return
	}
	if !n.hasSize() || n.isField() {
		return
	}
	isInner := func(inner *node) bool {
		return inner.is("input", "textarea") && inner.visible && inner.box.gap(n.box) == 0 && !inner.isFormMirror()
	}
	newWidget(cmp.Or(n.find(isInner), n), n)
	for _, sibling := range n.parent.children {
		if sibling.isFormMirror() {
			sibling.conceal()
		}
	}
}

// opensList is true for a plain button that says that it brings something up. With a label, it stands for a field.
func (n *node) opensList() bool {
	popup := n.attr("aria-haspopup")
	opens := n.has("popovertarget") || popup == "listbox" || popup == "menu" || popup == "true"
	return n.tag == "button" && n.ariaRole() == "" && opens
}

// listsAsButtons returns the dropdown lists that are buttons, each named by its value, as release 0.1.0 described them.
func (p *Page) listsAsButtons() (buttons []*Element) {
	for _, e := range p.Controls(true) {
		if e.widget() != nil && e.node.opensList() {
			button := p.standIn(e.node, "button")
			button.name = new(visibleText(e.node))
			buttons = append(buttons, button)
		}
	}
	return buttons
}

// isFormMirror is true for an input that only carries a widget's value into its form.
func (n *node) isFormMirror() bool {
	return n.tag == "input" && n.attr("aria-hidden") == "true" && n.attr("tabindex") == "-1" && n.opacity() <= minOpacity
}

// conceal takes a node and all that is in it out of the view.
func (n *node) conceal() {
	for a := n.parent; a != nil; a = a.parent {
		a.textSize -= n.textSize
	}
	for inner := range n.all() {
		inner.visible, inner.live, inner.textSize = false, false, 0
	}
}

// frameOf finds the box that looks like a field around an input that has no border of its own. It may be nil.
func frameOf(input *node) *node {
	if !input.laidOut || input.style(borderWidth) != "0px" && input.hasSize() {
		return nil
	}
	isRival := func(n *node) bool {
		return n != input && n.hasSize() && (n.is("input", "select", "textarea") || n.tag == "label" && n.textSize > 0)
	}
	for a := input.parent; a != nil && input.depth-a.depth <= frameReach && !a.is("body", "form", "td"); a = a.parent {
		if a.box.H > 2*maxLineHeight || a.holds(isRival) {
			return nil
		}
		isDrawn := a.style(borderWidth) != "0px" || a.style(backgroundColor) != transparent
		if a.hasSize() && (isDrawn || a.listens&Clicks != 0 && a.box.H > input.box.H+tinySize) {
			return a
		}
	}
	return nil
}

// widgetBeside finds the widget that is drawn next to a hidden field, or around it, and has no label of its own.
func widgetBeside(source *node) *widget {
	fits := func(n *node) bool {
		return n.widget != nil && n.widget.frame == n && (n.widget.code != nil) == (source.tag == "textarea")
	}
	if around := source.closest(fits); around != nil {
		return around.widget
	}
	siblings := source.parent.children
	for _, next := range siblings[slices.Index(siblings, source)+1:] {
		if next.isText() && next.textSize == 0 {
			continue
		}
		frame := next.find(fits)
		if frame == nil || next.holds(func(n *node) bool { return n.tag == "label" && n.textSize > 0 }) {
			return nil
		}
		return frame.widget
	}
	return nil
}

// drawnFor makes a widget of the box next to a hidden list that has no role, and shows its choice on a link to nowhere.
// It is nil if there is none.
func drawnFor(source *node) *widget {
	if source.tag != "select" || source.widget != nil || source.has("multiple") || widgetBeside(source) != nil {
		return nil
	}
	chosen := (&Element{node: source}).Value()
	siblings := slices.DeleteFunc(slices.Clone(source.parent.children), func(n *node) bool { return n.isText() && n.textSize == 0 })
	at := slices.Index(siblings, source)
	for _, box := range siblings[max(0, at-1):min(len(siblings), at+2)] {
		opener := box.find(func(n *node) bool { return n.tag == "a" && n.hasSize() && n.webLink() == "" && n.widget == nil })
		if opener == nil || opener == box || box.box.H > maxLineHeight || !strings.HasPrefix(visibleText(opener), chosen) {
			continue
		}
		if fillsBox := opener.box.W > box.box.W*0.8; fillsBox {
			return newWidget(opener, opener)
		}
	}
	return nil
}

// shownAs is the node that stands for a hidden field in the view, or else the field itself.
func (n *node) shownAs() *node {
	if n == nil || n.widget == nil {
		return n
	}
	return n.widget.control
}

// widget is nil for an element that is none.
func (e *Element) widget() *widget {
	if w := e.node.widget; w != nil && w.control == e.node {
		return w
	}
	return nil
}

// label is what the page calls the widget, which does not change with its value. It may be empty.
func (w *widget) label() string {
	var parts []string
	for id := range strings.FieldsSeq(w.control.attr("aria-labelledby")) {
		if label := w.control.byID(id); label != nil && !w.frame.contains(label) {
			parts = append(parts, cmp.Or(visibleText(label), hiddenText(label)))
		}
	}
	own, status := hint(w.control.attr("aria-label")), ""
	if w.code != nil && sense.HasDigit(own) { // it may say on which line the caret is
		own, status = "", own
	}
	name := cmp.Or(hint(strings.Join(parts, " ")), w.labelText(), own, hint(w.frame.attr("aria-label")))
	if w.source != nil {
		name = cmp.Or(name, ariaName(w.source), hint(w.source.attr("title")), textBefore(w.source), ownWord(w.source, "name"))
	}
	if n := w.control; n.isField() {
		name = cmp.Or(name, hint(n.attr("placeholder")), hint(n.attr("aria-placeholder")), hint(n.attr("title")),
			textBefore(w.frame), status, ownWord(n, "name"), ownWord(n, "id"), ownWord(w.frame, "id"))
	}
	return name
}

// widgetName reports false for an element that is named like any other.
func (e *Element) widgetName() (string, bool) {
	if w := e.widget(); w != nil {
		name := w.label()
		return name, name != "" || e.node.isField()
	}
	name := e.frameName()
	return name, name != ""
}

// labelText leaves out what the widget shows, since a label may be wrapped around it.
func (w *widget) labelText() string {
	for _, label := range w.control.doc.labels[w.control] {
		if label.contains(w.frame) {
			return hint(strings.Replace(visibleText(label), visibleText(w.frame), "", 1))
		}
	}
	return labelText(w.control)
}

// pointAt is the part of the widget to click. Its middle may be the cross that removes a choice.
func (w *widget) pointAt() *node {
	if w.code != nil {
		return w.frame
	}
	for _, choice := range choicesIn(w.frame) {
		if choice.remover != nil {
			return choice.text
		}
	}
	isCovered := func(n *node) bool { return n.isShownText() && n.box.overlaps(w.control.box) }
	if w.control.box == w.frame.box || w.control.opacity() <= minOpacity || w.frame.holds(isCovered) {
		return w.frame
	}
	return w.control
}

// FieldIn returns the only field or dropdown list in an element that is none itself, such as a frame or a
// widget's outer box. Otherwise it returns the element.
func (p *Page) FieldIn(e *Element) *Element {
	if e.node.isField() || e.widget() != nil {
		return e
	}
	if part := e.node.closest(func(n *node) bool { return n.widget != nil }); part != nil && e.Role != "option" {
		return p.elementOf(part.widget.control)
	}
	isField := func(n *node) bool { return n.element != nil && (n.element.IsEditable() || n.element.widget() != nil) }
	if e.IsToggle() || e.node.count(isField) != 1 {
		return e
	}
	return e.node.find(isField).element
}
