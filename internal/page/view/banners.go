package view

import (
	"regexp"
	"slices"
	"strings"

	"errand/internal/data/sense"
)

// dismissals are the labels that close a banner, from the one that consents to the most.
var dismissals = []*regexp.Regexp{
	vocabulary.Regexp(`(?i)^<accept>[.!]?$`),
	vocabulary.Regexp(`(?i)^<dismiss>[.!]?$`),
	vocabulary.Regexp(`(?i)^<reject>$`),
}

var aboutCookies = vocabulary.Regexp(`(?i)<cookies>`)

// overlay is the dialog or the fixed box that a node is in, or nil.
func (n *node) overlay() (outermost *node) {
	for ; n != nil; n = n.parent {
		if n.isDialog() || n.style(position) == "fixed" || n.style(position) == "absolute" && n.depth < 5 {
			outermost = n
		}
	}
	return outermost
}

// dismisses ranks the element as a way to put away the banner that it is in, and is zero if it is
// none. Agreeing and refusing count only where the banner is about cookies: elsewhere they decide something.
func (e *Element) dismisses() int {
	rank := slices.IndexFunc(dismissals, func(words *regexp.Regexp) bool { return words.MatchString(e.Name()) }) + 1
	if rank == 0 || familyOf(e.Role) != "command" {
		return 0
	}
	if banner := e.place.overlay(); banner == nil || rank != 2 && !aboutCookies.MatchString(visibleText(banner)) {
		return 0
	}
	return rank
}

// Dismissers lists the controls that put away a banner or a dialog, those that consent to the least first.
func (p *Page) Dismissers() []*Element {
	found := slices.DeleteFunc(p.Controls(false), func(e *Element) bool { return e.dismisses() == 0 || e.Disabled() })
	slices.SortStableFunc(found, func(a, b *Element) int { return b.dismisses() - a.dismisses() })
	return found
}

// IsModal is true while a dialog makes the rest of the page inert.
func (p *Page) IsModal() bool { return p.foreground > 0 }

// Revealer returns what to point at so that the described control may show: its row, or the menu
// that holds it hidden. It is nil if the page has neither.
func (p *Page) Revealer(d Description) *Element {
	inRow := d.hasRow()
	d.Column = ""
	for n := range p.root.all() {
		switch {
		case !n.isText():
		case inRow && n.textSize > 0 && sense.Holds(n.text, slices.Concat(d.Row, d.RowContains)[0]) && d.inRow(p.asText(n)):
			return p.asText(n)
		case !inRow && !n.live && strings.EqualFold(strings.TrimSpace(n.text), d.Name) && !n.parent.is("script", "style", "option", "title"):
			if menu := n.closest(func(a *node) bool { return a.live }); menu != nil && menu.textSize > 0 && menu.textSize <= maxHint {
				return p.asText(menu.firstText())
			}
		}
	}
	return nil
}

// Covers reports whether a control belongs with what lies at an address: it is in the same banner, or
// that is a bare backdrop.
func (p *Page) Covers(control *Element, cover Address) bool {
	over := p.At(cover)
	return over == nil || p.SharesOverlay(control, cover) || over.node.overlay() != nil && over.node.overlay().textSize == 0
}

// SharesOverlay reports whether a control is in the same banner or dialog as what is at an address.
func (p *Page) SharesOverlay(control *Element, other Address) bool {
	e := p.At(other)
	return e != nil && e.node.overlay() == control.place.overlay()
}

// AsksMore is true when the page has more fields, or more of a dialog, than an earlier one.
func (p *Page) AsksMore(before *Page) bool {
	count := func(page *Page) int {
		return len(slices.DeleteFunc(page.Controls(true), func(e *Element) bool {
			return !e.IsEditable() && !e.InDialog() && !strings.HasPrefix(e.Role, "menuitem")
		}))
	}
	return before != nil && count(p) > count(before)
}
