package view

import (
	"cmp"
	"slices"
	"strings"

	"errand/internal/data/sense"
)

// Hidden returns something that a task names and that a closed section, tab or menu holds, with the control
// that opens that. Hidden text is otherwise never shown, but these words are already in the task.
func (p *Page) Hidden(task string) (thing string, control *Element) {
	quoted, keywords, best := sense.Quoted(task), sense.Keywords(task), -1
	for n := range p.root.all() {
		if !n.isText() || n.live || len(n.text) > maxLeafText || n.parent.is("script", "style", "option", "title", "textarea") {
			continue
		}
		name := clean(n.text)
		if i := slices.IndexFunc(quoted, func(part string) bool { return strings.HasPrefix(name+" ", part+" ") }); i >= 0 {
			name = quoted[i]
		} else if len(quoted) > 0 || len(name) < 2 || !strings.Contains(task, name) || !sense.IsName(name) || !sense.Holds(task, name) {
			continue
		}
		opener := openerOf(n)
		if opener == nil || slices.ContainsFunc(p.Controls(true), func(e *Element) bool { return strings.HasPrefix(e.Name()+" ", name+" ") }) {
			continue
		}
		row := strings.ToLower(strings.Join(p.textsOfRow(opener), " ")) // each row may have such a menu
		if fit := len(slices.DeleteFunc(slices.Clone(keywords), func(word string) bool { return !strings.Contains(row, word) })); fit > best {
			best, thing, control = fit, name, opener
		}
	}
	return thing, control
}

// Discloses is true for a control that says that it shows or hides something.
func (e *Element) Discloses() bool {
	return slices.ContainsFunc([]*node{e.node, cmp.Or(e.wrapper, e.node)}, func(n *node) bool {
		return n.tag == "summary" || n.has("aria-expanded") || n.has("aria-controls") || n.has("aria-haspopup") || n.ariaRole() == "tab"
	})
}

// openerOf is the control that shows a hidden node: the one that is tied to the hidden part around it,
// or else the one just before that part.
func openerOf(n *node) *Element {
	part := n.closest(func(a *node) bool { return a.parent == nil || a.parent.live })
	if part.parent == nil || part.isText() {
		return nil
	}
	if id := part.attr("id"); id != "" {
		for i := range part.doc.nodes {
			if other := &part.doc.nodes[i]; other.live && (other.attr("aria-controls") == id || other.attr("href") == "#"+id) {
				return lastControl(other)
			}
		}
	}
	for _, before := range slices.Backward(part.before()) {
		if before.live && (before.element != nil || before.hasControls || before.textSize > 0) {
			if before.textSize > maxHint {
				return nil
			}
			if opener := lastControl(before); opener != nil {
				return opener
			}
			return part.parent.element
		}
	}
	return nil
}

func lastControl(n *node) (last *Element) {
	for inner := range n.all() {
		if inner.element != nil && !inner.isField() && (last == nil || inner.textSize > 0) {
			last = inner.element
		}
	}
	return last
}
