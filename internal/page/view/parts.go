package view

import (
	"slices"
	"strconv"
	"time"

	"errand/internal/data/sense"
)

// This file says which field an element is a part of, for following what clicks and keys do to that field.

// FieldFor returns the field that an element stands for: the one that it wraps, labels or is an icon of.
// Otherwise it returns the element's control.
func (p *Page) FieldFor(e *Element) *Element {
	e = p.SettingOf(e).Control
	if label := e.node.closest(func(n *node) bool { return n.tag == "label" }); label != nil && labelled(label) != nil && !e.IsField() {
		return p.elementOf(labelled(label).shownAs())
	}
	if field := p.FieldIn(e); field != e || e.IsField() || !e.IsIcon() {
		return field
	}
	for _, field := range p.Controls(true) {
		if field.IsDial() && slices.Contains(field.Steppers(), e) || field.IsEditable() && !field.IsMultiline() && field.IconBeside() == e {
			return field
		}
	}
	return e
}

// Counterpart returns an element of an earlier page as this page shows it, also if it has been drawn anew. It may be nil.
func (p *Page) Counterpart(e *Element, earlier *Page) *Element {
	if p == earlier {
		return e
	}
	if !p.SameDocument(earlier) {
		return nil
	}
	if now := p.At(e.Address()); now != nil {
		if !now.place.live {
			return nil
		}
		return now
	}
	alike := func(page *Page) []*Element {
		return slices.DeleteFunc(page.Controls(true), func(other *Element) bool {
			return other.Role != e.Role || other.path(false) != e.path(false)
		})
	}
	before, now := alike(earlier), alike(p)
	if at := slices.Index(before, e); at >= 0 && len(before) == len(now) {
		return now[at]
	}
	return nil
}

// IsNewSince is true for an element that an earlier page did not show.
func (e *Element) IsNewSince(earlier *Page) bool {
	was := earlier.lookup(e.place.id())
	return was == nil || !was.live
}

// IsInert is true for words or a blank part that is no control, such as one clicks to put a list away.
func (p *Page) IsInert(e *Element) bool {
	control := p.SettingOf(e).Control
	return control.Role == RoleText || control.Role == roleClickable && control.place.textSize == 0
}

// ShowsAround reports whether the floating box that an element of an earlier page was in is still shown.
func (p *Page) ShowsAround(e *Element) bool {
	layer := e.place.parent.closest(func(n *node) bool { return n.floats() && n.textSize > e.place.textSize })
	if layer == nil {
		return false
	}
	now := p.lookup(layer.id())
	return now != nil && now.textSize > 0
}

// ToggleBeside returns the control that is on or off for a click on it, on its wrapper or on the words beside it.
// It is nil for a link, for a button, and where the words are those of a row with more in it.
func (p *Page) ToggleBeside(e *Element) *Element {
	e = p.SettingOf(e).Control
	if e.IsToggle() {
		return e
	}
	isToggle := func(n *node) bool { return n.element != nil && n.element.IsToggle() }
	if e.Role != RoleText && e.Role != roleClickable && !e.place.holds(isToggle) {
		return nil
	}
	around := e.place.closest(func(n *node) bool { return n.holds(isToggle) || e.place.depth-n.depth == maxWrappers })
	if around == nil || around.textSize > maxRowText || around.count(isToggle) != 1 {
		return nil
	}
	if record := recordOf(around); record != nil && record.isListed() && len(record.texts()) > 2 {
		return nil
	}
	return around.find(isToggle).element
}

// HoldsSeveral is true for a list that says that it takes several options, or shows several.
func (p *Page) HoldsSeveral(e *Element) bool {
	if native := e.NativeList(); native != nil {
		return native.HasAttr("multiple")
	}
	if e.IsSelect() {
		return e.HasAttr("multiple")
	}
	chips := slices.DeleteFunc(p.Choices(e), func(c Choice) bool { return c.Remover == nil })
	return len(chips) > 1
}

// OptionAt returns the option that an element is, or is in, or nil. The menu may be nil.
func (m *Menu) OptionAt(e *Element) *Option {
	if m == nil {
		return nil
	}
	for _, option := range m.Options {
		if option.place.contains(e.place) || e.place.contains(option.place) && e.place.textSize == option.place.textSize {
			return &option
		}
	}
	return nil
}

// OptionShownAs returns the only option that has a text as its label, or else as another of its names, or nil.
func (m *Menu) OptionShownAs(text string) *Option {
	for _, fits := range []func(Option) bool{
		func(o Option) bool { return o.Label == text },
		func(o Option) bool { return slices.Contains(o.Aliases, text) },
	} {
		if found := slices.DeleteFunc(slices.Clone(m.Options), func(o Option) bool { return !fits(o) }); len(found) == 1 {
			return &found[0]
		}
	}
	return nil
}

// NamesOf lists what an option shows and no other of the menu is called: its first line, and its whole label.
func (m *Menu) NamesOf(option Option) (names []string) {
	for _, name := range slices.Compact([]string{option.Aliases[0], option.Label}) {
		isRival := func(other Option) bool {
			return other.Element != option.Element && (sense.Fold(other.Label) == sense.Fold(name) ||
				name != option.Label && slices.Contains(other.Aliases, name))
		}
		if name != "" && !slices.ContainsFunc(m.Options, isRival) {
			names = append(names, name)
		}
	}
	return names
}

// Selected lists the options that are marked so.
func (m *Menu) Selected() (labels []string) {
	for _, option := range m.Options {
		if option.Selected {
			labels = append(labels, option.Label)
		}
	}
	return labels
}

// ShownMonth is the first month that the page shows as a grid of days, or the zero time.
func (p *Page) ShownMonth() time.Time {
	grids := p.dayGrids()
	if len(grids) == 0 {
		return time.Time{}
	}
	return monthOf(grids[0], grids)
}

// DayAt is the date of the calendar's cell that an element is in, or the zero time.
func (p *Page) DayAt(e *Element) time.Time {
	grids := p.dayGrids()
	for _, days := range grids {
		holder := holderOf(days)
		isShared := func(n *node) bool {
			return n.count(func(text *node) bool { return text.isShownText() && text.parent.isDayOf(days) }) > 1
		}
		if !holder.contains(e.place) || isShared(e.place) {
			continue
		}
		cell := e.place.closest(func(n *node) bool { return n.parent == holder || isShared(n.parent) })
		text, month := cell.find(func(n *node) bool { return n.isShownText() && n.textSize <= 2 }), monthOf(days, grids)
		if text == nil || month.IsZero() {
			break
		}
		number, err := strconv.Atoi(clean(text.text))
		switch {
		case err != nil:
			return time.Time{}
		case slices.Contains(days, text):
		case text.box.Y <= days[0].box.Y && number > shortestMonth-daysInWeek: // it fills up the first week
			month = month.AddDate(0, -1, 0)
		case text.box.Y >= days[len(days)-1].box.Y && number <= 2*daysInWeek:
			month = month.AddDate(0, 1, 0)
		default:
			return time.Time{}
		}
		return month.AddDate(0, 0, number-1)
	}
	return time.Time{}
}

const daysInWeek = 7
