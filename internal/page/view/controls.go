package view

import (
	"cmp"
	"slices"
	"strings"
)

const (
	// maxLeafText is the most text, in bytes, that a control shows as its name. With more it
	// is named by its first text, and the rest follows as prose.
	maxLeafText = 160
	// maxRowText is the most text of a row or a card. A larger thing that listens for clicks
	// does so for what is in it.
	maxRowText = 400
	// minTarget is the size in pixels below which a blank box that listens is a handle between panes.
	minTarget = 10
)

// Roles that the view uses beside those of ARIA.
const (
	roleClickable = "clickable"
	roleLink      = "link"
	roleFold      = "fold"
	roleDropArea  = "droparea"
)

var ariaControls = []string{
	"button", "link", "checkbox", "radio", "switch", "tab", "menuitem", "menuitemcheckbox", "menuitemradio",
	"option", "treeitem", "textbox", "searchbox", "combobox", "slider", "spinbutton",
}

var inputRoles = map[string]string{
	"button": "button", "submit": "button", "reset": "button", "image": "button", "file": "file",
	"checkbox": "checkbox", "radio": "radio", "range": "slider", "number": "spinbutton", "search": "searchbox",
}

func (n *node) ariaRole() string {
	role, _, _ := strings.Cut(strings.TrimSpace(n.attr("role")), " ")
	return role
}

func (n *node) isField() bool {
	return n.is("input", "select", "textarea") || n.isEditor() || n.widget != nil && n.widget.code != nil && n.widget.control == n
}

func (n *node) isEditor() bool {
	value, ok := n.lookup("contenteditable")
	return ok && value != "false" || n == n.doc.designed
}

// declaredRole is the role of a control that says what it is, or else empty.
func declaredRole(n *node) string {
	if w := n.widget; w != nil && w.control == n && w.code == nil {
		return "combobox"
	}
	if role := n.ariaRole(); role != "" && slices.Contains(ariaControls, role) {
		return role
	}
	switch {
	case n.tag == "input":
		return cmp.Or(inputRoles[n.inputType()], "textbox")
	case n.tag == "select" && n.has("multiple"):
		return "listbox"
	case n.tag == "select":
		return "combobox"
	case n.tag == "textarea", n.isEditor():
		return "textbox"
	case n.is("button", "summary"):
		return "button"
	case n.isSliderHandle():
		return "slider"
	case n.tag == "a" && n.has("href"):
		return roleLink
	}
	return ""
}

// linkLabels ties each label to its field, as HTML does: by id, or else by containing it.
func linkLabels(d *document) {
	for i := range d.nodes {
		label := &d.nodes[i]
		if label.tag != "label" {
			continue
		}
		if field := labelled(label); field != nil {
			d.labels[field] = append(d.labels[field], label)
			label.muted = field.hasSize() && label.textSize <= maxLeafText
		}
	}
}

func labelled(label *node) *node {
	id, explicit := label.lookup("for")
	if explicit {
		if field := label.byID(id); field != nil && (field.isField() || field.widget != nil) {
			return field.shownAs()
		}
		return nil
	}
	return label.find(func(n *node) bool { return n.is("input", "select", "textarea") && n.inputType() != "hidden" }).shownAs()
}

// byID finds the nearest element with the id. Each shadow root has ids of its own, so a
// component that is used twice repeats them, and the snapshot does not say where roots begin.
func (n *node) byID(id string) *node {
	var nearest *node
	for _, candidate := range n.doc.byID[id] {
		if nearest == nil || commonAncestor(n, candidate).depth > commonAncestor(n, nearest).depth {
			nearest = candidate
		}
	}
	return nearest
}

func (n *node) hasSize() bool { return n.visible && n.box.W > tinySize && n.box.H > tinySize }

// markControls finds what can be operated, from the leaves up.
func markControls(n *node) {
	if n.isText() || !n.live {
		return
	}
	if !n.isField() && n.tag != "svg" || n.tag == "svg" && n.parent.style(cursor) != "pointer" {
		markRepeated(n)
		for _, child := range n.children {
			markControls(child)
			n.hasControls = n.hasControls || child.hasControls || child.element != nil
			n.hasRows = n.hasRows || child.hasRows || child.live && child.is("tr", "li", "#document")
		}
	}
	switch role := declaredRole(n); {
	case n.widget != nil && n.widget.control != n: // its control stands for it
		dropShownValue(n)
		dropClickableParts(n)
	case role != "":
		markDeclared(n, role)
	case n.tag == "label" && labelled(n) != nil:
		markLabel(n)
	case !n.is("html", "body", "#document", "form", "iframe", "frame") && !strings.HasPrefix(n.tag, "::"):
		markImplied(n)
	}
}

func markDeclared(n *node, role string) {
	if n.isField() && !n.hasSize() || !n.isField() && n.textSize == 0 && !n.holds((*node).hasSize) {
		return
	}
	if n.widget != nil && !n.isField() {
		dropShownValue(n)
		dropClickableParts(n)
	} else if !n.isField() {
		dropClickableParts(n)
		if n.hasControls && ownText(n) == nil && !n.is("a", "button", "summary") && delegateToInner(n) {
			return
		}
		if role != "checkbox" && role != "radio" && role != "switch" && role != "slider" && !n.is("a", "button") && n.listens&Clicks == 0 && n.isBlank() {
			return
		}
	}
	n.element = &Element{Role: role, node: n, place: n}
}

// delegateToInner lets the control that holds a wrapper's text stand for it, with its states. Menus
// and trees put their role on a list item, and the link inside does the work.
func delegateToInner(wrapper *node) bool {
	for inner := range wrapper.all() {
		if e := inner.element; e != nil && (inner.textSize > 0 || wrapper.textSize == 0) {
			if wrapper.has("aria-checked") || inner.textSize == 0 && ariaName(wrapper) != "" {
				return false // it is a control in its own right
			}
			e.wrapper = wrapper
			return true
		}
	}
	return false
}

// isBlank is true for a spacer or a handle: it has no text or label, draws no picture and
// does not invite a click.
func (n *node) isBlank() bool {
	if n.textSize > 0 || n.style(cursor) == "pointer" || n.attr("draggable") == "true" || tooltip(n) != "" || hiddenText(n) != "" || ariaName(n) != "" {
		return false
	}
	if len(n.children) == 0 && n.hasSize() && n.style(display) == "inline" {
		return false // it has a size only because a style has made a picture of it
	}
	return !n.holds(func(inner *node) bool {
		return inner.hasSize() && !inner.isText() && (inner.is("img", "svg", "canvas", "video") || inner.text != "" ||
			inner.style(backgroundImage) != "none" || inner.style(backgroundColor) != transparent)
	})
}

// markLabel lets a label stand in for a field that is hidden so that it can be styled.
func markLabel(label *node) {
	if field := labelled(label); !field.hasSize() && slices.Contains([]string{"checkbox", "radio", "file"}, field.inputType()) {
		dropClickableParts(label)
		label.element = &Element{Role: declaredRole(field), node: field, place: label}
	}
}

// dropClickableParts drops the merely clickable parts of a control, unless they have a handler and
// a look of their own, as the cross that closes a tab does.
func dropClickableParts(control *node) {
	if !control.hasControls {
		return
	}
	control.hasControls = false
	for inner := range control.all() {
		if inner == control || inner.element == nil {
			continue
		}
		if inner.element.Role == roleClickable && (inner.listens&Clicks == 0 || inner.textSize == control.textSize) {
			inner.element = nil
		} else {
			control.hasControls = true
		}
	}
}

// markImplied handles elements that do not say that they are controls, but act as ones.
func markImplied(n *node) {
	pointer := n.style(cursor)
	invites := pointer == "pointer" || pointer == "grab" || pointer == "move"
	own := invites && (n.parent.closest(func(a *node) bool { return a.laidOut }).style(cursor) != pointer || n.textSize == 0 && n.has("title"))
	if !own && n.listens&Clicks == 0 && n.attr("draggable") != "true" {
		return
	}
	if markItems(n) || n.textSize > maxRowText && !own || n.hasRows && !own {
		return
	}
	if n.hasControls && ownText(n) == nil || n.textSize == 0 && (!n.holds((*node).hasSize) || !own && n.isBlank() && min(n.box.W, n.box.H) < minTarget) {
		return
	}
	n.element = &Element{Role: roleClickable, node: n, place: n}
	if box := hiddenBoxIn(n); box != nil {
		box.doc.labels[box] = append(box.doc.labels[box], n)
		n.element = &Element{Role: declaredRole(box), node: box, place: n}
	}
}

// hiddenBoxIn returns the checkbox that a clickable wrapper hides and keeps its state in, or nil.
func hiddenBoxIn(wrapper *node) *node {
	if wrapper.hasControls || wrapper.isListed() || wrapper.textSize > maxHint || wrapper.count((*node).isField) != 1 {
		return nil
	}
	box := wrapper.find((*node).isField)
	if box.inputType() != "checkbox" && box.inputType() != "radio" || box.hasSize() || box.doc.labels[box] != nil ||
		box.depth-wrapper.depth > 2 || wrapper.count((*node).isShownText) > 1 {
		return nil
	}
	return box
}

// markItems makes the items of a list clickable when the list listens on their behalf.
func markItems(list *node) (marked bool) {
	if list.repeated {
		return false // itself an item
	}
	for _, item := range list.children {
		if item.live && item.is("tbody", "ul", "ol") && item.element == nil {
			marked = markItems(item) || marked
		} else if item.live && (item.repeated || item.is("li", "tr")) && item.textSize > 0 && item.textSize <= maxRowText {
			marked = true
			if item.element == nil && !item.hasControls {
				item.element = &Element{Role: roleClickable, node: item, place: item}
				item.parent.hasControls, list.hasControls = true, true
			}
		}
	}
	return marked
}

// markRepeated finds runs of siblings of one kind: the rows of lists that are made of divs.
func markRepeated(parent *node) {
	var previous *node
	for _, child := range parent.children {
		if !child.live || child.isText() {
			continue
		}
		if previous != nil && previous.tag == child.tag && !child.is("p", "td", "th", "br", "dd", "dt") && child.style(display) != "inline" &&
			firstClass(previous) == firstClass(child) {
			previous.repeated, child.repeated = true, true
		}
		previous = child
	}
}

func firstClass(n *node) string {
	class, _, _ := strings.Cut(strings.TrimSpace(n.attr("class")), " ")
	return class
}

// ownText is the first visible text of a control that belongs to no control inside it.
func ownText(n *node) *node {
	for _, child := range n.children {
		if child.isText() && child.visible && clean(child.text) != "" {
			return child
		}
		if child.live && child.element == nil && !child.muted {
			if found := ownText(child); found != nil {
				return found
			}
		}
	}
	return nil
}
