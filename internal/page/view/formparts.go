package view

import "slices"

func (n *node) takesText() bool { return n.element != nil && n.element.IsEditable() }

// fieldBefore is the label of the field that a button stands right after, as Add does after "New tag". It may be empty.
func (e *Element) fieldBefore() (label string) {
	around := e.place.closest(func(n *node) bool { return n.holds((*node).takesText) })
	if around == nil || familyOf(e.Role) != "command" {
		return ""
	}
	for n := range around.all() {
		if n == e.place {
			break
		}
		if n.takesText() {
			label = n.element.Name()
		}
	}
	return label
}

// ownFieldAmong is fieldBefore if there are twins and each comes after another field, and else empty.
func (e *Element) ownFieldAmong(twins []*Element) string {
	if len(twins) == 0 {
		return ""
	}
	label := e.fieldBefore()
	for _, twin := range twins {
		if other := twin.fieldBefore(); other == label || other == "" {
			return ""
		}
	}
	return label
}

// endsFormInTable is true for the button of a form that a table lays out. Its row is no record.
func (e *Element) endsFormInTable() bool {
	row := e.place.closest((*node).isTableRow)
	if row == nil || !e.node.submits() || row.holds((*node).takesText) {
		return false
	}
	return slices.ContainsFunc(row.before(), func(other *node) bool {
		return other.holds(func(n *node) bool { return n.takesText() && n.form() == e.node.form() })
	})
}
