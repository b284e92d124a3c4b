package view

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Held is exactly what a control holds: a field's text with its line breaks, the chosen options with one to a line,
// or true or false for a control that is on or off.
func (e *Element) Held() string {
	switch n := e.node; {
	case e.IsToggle():
		return strconv.FormatBool(e.IsOn())
	case e.IsSelect():
		return strings.Join(e.options(func(option *node) bool { return option.checked }), "\n")
	case e.showsChoices():
		return strings.Join(e.chosen(), "\n")
	case n.tag == "input", e.IsMultiline():
		return e.text()
	case e.Role == "combobox":
		return visibleText(n)
	}
	return e.Value()
}

// IsToggle is true for a control that says whether it is on.
func (e *Element) IsToggle() bool { return e.IsCheckable() || e.node.has("aria-pressed") }

// IsOn is true for a toggle that is ticked or pressed.
func (e *Element) IsOn() bool { return e.Checked() || e.node.attr("aria-pressed") == "true" }

// HoldsPlainly is false where entering Held again would not give the same: formatted text, a checkbox that is half
// on, and an option whose label another has too.
func (e *Element) HoldsPlainly() bool {
	switch {
	case e.IsCodeEditor():
		return e.widget().code.whole != nil
	case e.node.isEditor():
		return !slices.ContainsFunc(e.node.children, func(child *node) bool { return !child.isText() })
	case e.IsSelect():
		chosen := strings.Split(e.Held(), "\n")
		alike := slices.DeleteFunc(e.Options(), func(label string) bool { return !slices.Contains(chosen, label) })
		return len(alike) == len(chosen)
	}
	return e.node.attr("aria-checked") != "mixed"
}

// FormFields lists the shown fields that a control would submit: those of its form or its dialog, and else all.
func (p *Page) FormFields(e *Element) (fields []*Element) {
	around := e.node.form()
	if around == nil {
		around = e.node.closest(func(n *node) bool { return n.isDialog() || n == p.root })
	}
	for _, field := range p.Controls(true) {
		isField := field.IsField() || field.IsCheckable() || field.Role == "combobox"
		if isField && around.contains(field.place) {
			fields = append(fields, field)
		}
	}
	return fields
}

// Section is what the part of the page around the element is called.
func (e *Element) Section() string { return sectionOf(e.place) }

// ListAround returns the list and the row that an element is in, even if that is its only row. Both are nil if it is in none.
func (p *Page) ListAround(e *Element) (*List, *Row) {
	return p.listWith(cmp.Or(recordOf(e.place), labelledRowOf(e.place)))
}

// labelledRowOf finds a row whose only text is a control's label, as in a list of things to tick off.
func labelledRowOf(n *node) *node {
	for a := n.parent; a != nil && a.parent != nil && a.textSize <= maxRowText; a = a.parent {
		siblings := likeChildren(a.parent)
		if a.hasControls && slices.Contains(siblings, a) && (a.isListed() || len(siblings) > 1) {
			return a
		}
	}
	return nil
}

// loneCardOf finds the only card of a list, which nothing marks as a row: the smallest box with a text and a button.
func loneCardOf(text *node) *node {
	card := text.closest(func(a *node) bool { return a.holds(func(n *node) bool { return n.tag == "button" }) })
	if card == nil || card.textSize > maxRowText || card.holds(func(n *node) bool { return n.is("body", "main", "h1") }) {
		return nil
	}
	return card
}

// listWith returns the list that a node is a row of. The node may be nil.
func (p *Page) listWith(record *node) (*List, *Row) {
	if record == nil {
		return nil, nil
	}
	c := candidate{holder: record.parent, rows: likeChildren(record.parent)}
	if grid := record.closest((*node).isGrid); grid != nil && record.isTableRow() {
		c = candidate{grid, gridRows(grid), true}
	}
	found := p.wholeListWith(record)
	if found == nil && slices.Contains(c.rows, record) {
		found = c.outline(nil)
	}
	if found == nil {
		return nil, nil
	}
	list := p.listOf(found)
	at := slices.IndexFunc(list.Rows, func(row *Row) bool { return row.node.contains(record) })
	if at < 0 {
		return nil, nil
	}
	return list, list.Rows[at]
}

// ListShowing returns the first list in which a row has a text that fits, or nil.
func (p *Page) ListShowing(fits func(text string) bool) *List {
	for n := range p.root.all() {
		if !n.isShownText() || !fits(clean(n.text)) {
			continue
		}
		if list, _ := p.listWith(cmp.Or(recordOf(n), labelledRowOf(n), loneCardOf(n))); list != nil {
			return list
		}
	}
	return nil
}

// CellOf is the name of the row's field that holds the element, or empty.
func (r *Row) CellOf(e *Element) string {
	for _, f := range r.Fields {
		if f.node != nil && f.node.contains(e.place) {
			return f.Name
		}
	}
	return ""
}

// IsTickBox is true for a cell that has only a checkbox, whose text is then its state.
func (f Field) IsTickBox() bool {
	isBox := func(n *node) bool { return n.element != nil && n.element.IsCheckable() }
	return f.node != nil && f.node.textSize == 0 && f.node.holds(isBox)
}

// MainHeading is the text of the page's first heading outside its navigation, or empty.
func (p *Page) MainHeading() string {
	isAside := func(n *node) bool { return n.isNavigation() && n.tag != "header" }
	heading := p.root.find(func(n *node) bool { return n.textSize > 0 && n.isHeading() && n.closest(isAside) == nil })
	if heading == nil {
		return ""
	}
	return visibleText(heading)
}

// Content lists what the page says and its fields hold, without its navigation, its messages and the ages of things.
func (p *Page) Content() (texts []string) {
	for n := range p.root.all() {
		text := clean(n.text)
		if n.element != nil && n.element.IsField() && n.element.Attr("type") != "search" {
			text = n.element.Held()
		}
		passing := func(a *node) bool { return a.isNavigation() || a.isStatus() }
		if n.live && text != "" && !isVolatile(text) && n.closest(passing) == nil {
			texts = append(texts, text)
		}
	}
	return texts
}

// Caption is a control's first text, without a count after it.
func (e *Element) Caption() string {
	if first := e.place.find((*node).isShownText); first != nil {
		return trailingCount.ReplaceAllString(clean(first.text), "")
	}
	return e.nameWithoutCount()
}

// IsCurrent is true for the entry of a navigation that stands for what the page shows.
func (e *Element) IsCurrent() bool {
	marked := func(n *node) bool {
		classes := strings.Fields(n.attr("class"))
		return n.has("aria-current") && n.attr("aria-current") != "false" || n.attr("aria-selected") == "true" ||
			slices.Contains(classes, "selected") || slices.Contains(classes, "active") || slices.Contains(classes, "current")
	}
	return marked(e.place) || e.place.parent.tag == "li" && marked(e.place.parent) || e.LeadsHere()
}

// Nearness is the greater, the closer two elements are in the page's tree.
func (e *Element) Nearness(other *Element) int {
	return int(commonAncestor(e.place, other.place).depth)
}

// SameKind is true for two shapes that were read from the same list.
func (s *Shape) SameKind(other *Shape) bool {
	return s.path == other.path && s.rowTag == other.rowTag && slices.Equal(s.headers, other.headers)
}
