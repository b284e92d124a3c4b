package view

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

const (
	// popupGap is how many pixels may lie between a control and what it opens.
	popupGap = 48
	// popupReach is how many levels above a list that is only for screen readers the drawn one is looked for.
	popupReach = 3
)

// Menu is the open list of a dropdown, as far as it is drawn.
type Menu struct {
	Options []Option
	// Search is a field in it that narrows it, or nil.
	Search *Element
	// Multiple is true if it says that several options can be chosen.
	Multiple bool
	// Floats is false for a list that takes up room in the page, and may always be there.
	Floats bool
	// Pane is the box in which it scrolls, or nil. Above and Below say whether there is more in that direction.
	Pane         *Element
	Above, Below bool
	// Screens is how far the pane can scroll down without skipping an option that is not drawn yet.
	Screens float64
}

// Option is an entry of a Menu.
type Option struct {
	*Element
	Label string
	// Aliases are what else it may be called: its first line, its tooltip and its value.
	Aliases               []string
	Selected, Unavailable bool
}

// MenuOf returns the list that a control has open, or nil. before is the page before the control was used.
func (p *Page) MenuOf(control *Element, before *Page) *Menu {
	popup := cmp.Or(controlledBy(control), p.listNear(control, before), p.newNear(control, before))
	if popup == nil {
		return nil
	}
	menu, outline := &Menu{}, control.outline()
	options := optionsIn(popup)
	for _, n := range options {
		menu.Options = append(menu.Options, p.optionOf(n))
		menu.Multiple = menu.Multiple || n.holds(func(box *node) bool { return box.laidOut && declaredRole(box) == "checkbox" })
	}
	layer := layerOf(popup, outline)
	menu.Floats = layer.floats()
	menu.Multiple = menu.Multiple || layer.holds(func(n *node) bool { return n.attr("aria-multiselectable") == "true" })
	isSearch := func(n *node) bool {
		return n.tag == "input" && n.element != nil && n.element.IsEditable() && !n.element.IsReadOnly()
	}
	if search := layer.find(isSearch); search != nil {
		menu.Search = search.element
	}
	if len(options) > 0 {
		p.measure(menu, options, layer)
	}
	return menu
}

// layerOf is the floating box around a popup, or else the popup.
func layerOf(popup, control *node) *node {
	for a := popup; a != nil && !a.contains(control); a = a.parent {
		if a.floats() {
			return a
		}
	}
	return popup
}

func (n *node) floats() bool { return n.style(position) == "absolute" || n.style(position) == "fixed" }

// showsSomething is true for a node with a text or a field to be seen in it.
func (n *node) showsSomething() bool {
	return n.live && (n.textSize > 0 || n.holds(func(inner *node) bool { return inner.tag == "input" && inner.hasSize() }))
}

// controlledBy follows aria-controls and aria-owns. It is nil unless what they name is open.
func controlledBy(control *Element) *node {
	outline := control.outline()
	for _, n := range []*node{control.node, control.wrapper, outline} {
		if n == nil {
			continue
		}
		for id := range strings.FieldsSeq(n.attr("aria-controls") + " " + n.attr("aria-owns")) {
			named := n.byID(id)
			if named == nil || !named.laidOut || named.style(visibility) != "visible" {
				continue
			}
			for a := named; a != nil && named.depth-a.depth <= popupReach && !a.contains(outline); a = a.parent {
				if a.showsSomething() && (a == named || n.attr("aria-expanded") == "true") {
					return a
				}
			}
		}
	}
	return nil
}

// isNewSince is true for a node that showed nothing on an earlier page.
func (n *node) isNewSince(before *Page) bool {
	was := before.lookup(n.id())
	return was == nil || !was.showsSomething()
}

// listNear finds a list that says that it is one, and has just opened or floats at the control's edge.
func (p *Page) listNear(control *Element, before *Page) *node {
	outline := control.outline()
	var lists []*node
	for n := range p.root.all() {
		role := n.ariaRole()
		if role != "listbox" && role != "menu" && role != "tree" || n.textSize == 0 || n.contains(outline) {
			continue
		}
		showsValue := outline.contains(n) && n.box.intersect(outline.box).H > n.box.H/2
		isOpen := layerOf(n, outline).floats() || control.Attr("aria-expanded") == "true"
		isAtEdge := n.doc == outline.doc && layerOf(n, outline).box.gap(outline.box) <= popupGap
		if !showsValue && (n.isNewSince(before) || isOpen && isAtEdge && control.Attr("aria-expanded") != "false") {
			lists = append(lists, n)
		}
	}
	return nearest(lists, outline)
}

// newNear finds what has come up outside the control, for a list with no roles.
func (p *Page) newNear(control *Element, before *Page) *node {
	outline := control.outline()
	var fresh []*node
	var search func(*node)
	search = func(n *node) {
		switch {
		case !n.live || n.isText() || !n.showsSomething():
		case !n.isNewSince(before) || n.contains(outline):
			for _, child := range n.children {
				search(child)
			}
		case !outline.contains(n) || !n.box.overlaps(outline.box):
			fresh = append(fresh, n)
		}
	}
	search(p.root)
	return nearest(slices.DeleteFunc(fresh, func(n *node) bool { return !n.hasControls && !n.holds((*node).floats) }), outline)
}

// nearest is nil for no candidates.
func nearest(candidates []*node, to *node) *node {
	if len(candidates) == 0 {
		return nil
	}
	return slices.MinFunc(candidates, func(a, b *node) int { return cmp.Compare(a.box.gap(to.box), b.box.gap(to.box)) })
}

// optionsIn goes by roles if the list has any, then by what can be clicked, and then by lines of text.
func optionsIn(popup *node) []*node {
	kinds := []func(*node) bool{
		func(n *node) bool { return n.ariaRole() == "option" || strings.HasPrefix(n.ariaRole(), "menuitem") },
		func(n *node) bool { return n.tag == "li" || n.ariaRole() == "treeitem" || n.isTableRow() },
		func(n *node) bool { return n.element != nil && !n.isField() && !n.isDialog() || n.tag == "label" },
		func(n *node) bool { return !n.isText() && n.style(display) != "inline" },
	}
	for _, isOption := range kinds {
		var options []*node
		var collect func(*node)
		collect = func(n *node) {
			switch isInner := func(inner *node) bool { return inner != n && inner.textSize > 0 && isOption(inner) }; {
			case n.textSize == 0:
			case isOption(n) && !n.holds(isInner):
				options = append(options, n)
			default:
				for _, child := range n.children {
					collect(child)
				}
			}
		}
		if collect(popup); len(options) > 0 {
			return options
		}
	}
	return nil
}

func (p *Page) optionOf(n *node) Option {
	o := Option{Element: p.elementOf(n), Label: visibleText(n), Unavailable: n.looksDisabled()}
	firstLine := n.firstText().parent.closest(func(a *node) bool { return a == n || a.style(display) != "inline" })
	o.Aliases = []string{visibleText(firstLine), clean(n.attr("aria-label")), clean(n.attr("title")), n.attr("data-value")}
	o.Selected = n.holds(func(inner *node) bool {
		return inner.checked || inner.attr("aria-selected") == "true" || inner.attr("aria-checked") == "true"
	})
	return o
}

var creating = vocabulary.Regexp(`(?i)<create>`)

// OffersToCreate is true for an entry that repeats a text with words such as "add" or "search for" around it.
func (o Option) OffersToCreate(text string) bool {
	return creating.MatchString(strings.Replace(strings.ToLower(o.Label), strings.ToLower(text), " ", 1))
}

// looksDisabled also goes by the class, since drawn options and days often have no other mark.
func (n *node) looksDisabled() bool {
	isMark := func(class string) bool { return strings.HasSuffix(class, "disabled") && !strings.Contains(class, ":") }
	return n.attr("aria-disabled") == "true" || n.has("disabled") || slices.ContainsFunc(strings.Fields(n.attr("class")), isMark)
}

// measure finds the pane that cuts a list off.
func (p *Page) measure(menu *Menu, options []*node, layer *node) {
	for pane := options[0].parent; pane != layer.parent && pane != nil; pane = pane.parent {
		if !pane.laidOut || !pane.clips() {
			continue
		}
		for n := range pane.all() {
			menu.Above = menu.Above || n.hasSize() && n.box.Y < pane.box.Y-tinySize
			menu.Below = menu.Below || n.laidOut && n.box.bottom() > pane.box.bottom()+tinySize
		}
		if menu.Above || menu.Below {
			last := slices.MaxFunc(options, func(a, b *node) int { return cmp.Compare(a.box.Y, b.box.Y) })
			menu.Pane, menu.Screens = p.asText(pane), math.Max(0.5, (last.box.Y-pane.box.Y)/pane.box.H)
			return
		}
	}
}
