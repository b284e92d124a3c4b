package trace

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"errand/internal/data/sense"
	"errand/internal/page/view"
)

// maxOpen is how many controls are followed at once: a button, a list in its dialog, and that list's search field.
const maxOpen = 4

// Input is the first thing that a call has done to a page.
type Input struct {
	// Element was clicked, given a value or had the focus. It is of Before.
	Element       *view.Element
	Before, After *view.Page
	// Fills is true if it was given a value, and Key is what was pressed after that.
	Fills bool
	Key   string
	// Typed is the page between the value and the key. It may be nil.
	Typed *view.Page
}

func (in Input) clicks() bool { return !in.Fills && in.Key == "" }

// Follower follows the inputs to a page, and tells which of them have given a field its value.
// The zero value is ready for use.
type Follower struct {
	serial int
	// open are the controls that have been used, each in what the one before it brought up.
	open []*opener
}

// opener is a control that may have brought up a list or a calendar.
type opener struct {
	serial int
	// field is of closed, the page before it was used.
	field  *view.Element
	closed *view.Page
	// direct is true if it was used itself, and not by way of an icon beside it.
	direct bool
	// hasCalendar is true if it has brought one up, and showsMonths while that has given way to its months or years.
	hasCalendar, showsMonths bool
	// multiple is true once its list has been seen to take several options.
	multiple bool
}

// Follow must be given the inputs in their order. It returns nil for one that has led to another document.
func (f *Follower) Follow(in Input) *Entry {
	if !in.After.SameDocument(in.Before) {
		f.open = nil
		return nil
	}
	f.open = slices.DeleteFunc(f.open, func(o *opener) bool { return !o.goesOnWith(in) })
	f.noteCalendar(in.Before) // it may have been slow to come
	f.serial++
	entry := f.ask(in, true)
	if entry == nil {
		f.begin(in)
		entry = cmp.Or(f.ask(in.keyAlone(), false), alone(in))
		f.noteCalendar(in.After)
	}
	if entry.Serial = f.serial; entry.Kind == Ticked {
		entry.Since = f.serial
	}
	return entry
}

// keyAlone is the key that was pressed after typing, on the page that the typing left.
func (in Input) keyAlone() Input {
	if in.Typed == nil {
		return in
	}
	field := in.Typed.Counterpart(in.Element, in.Before)
	if field == nil {
		return in
	}
	return Input{Element: field, Before: in.Typed, After: in.After, Key: in.Key}
}

// begin follows the input's control, unless that is followed already.
func (f *Follower) begin(in Input) {
	if slices.ContainsFunc(f.open, func(o *opener) bool { return o.isUsedBy(in) }) {
		return
	}
	field := in.Before.FieldFor(in.Element)
	direct := field == in.Before.FieldIn(in.Element) || field.IsReadOnly()
	f.open = append(f.open, &opener{serial: f.serial, field: field, closed: in.Before, direct: direct})
	f.open = f.open[max(0, len(f.open)-maxOpen):]
}

// noteCalendar finds out whether the latest input has brought up a calendar.
func (f *Follower) noteCalendar(page *view.Page) {
	for _, o := range f.open {
		field := page.Counterpart(o.field, o.closed)
		if o.serial != f.serial || field == nil || page.CalendarOf(field, o.closed) == nil {
			continue
		}
		o.hasCalendar = o.closed.ShownMonth().IsZero() || field.IsEditable() && o.closed.CalendarOf(o.field, o.closed) == nil
	}
}

// ask goes through the controls with a calendar, or those without. It begins with the innermost, since a list may
// stand in a dialog that a button has opened.
func (f *Follower) ask(in Input, withCalendar bool) *Entry {
	for _, o := range slices.Backward(f.open) {
		if o.hasCalendar != withCalendar {
			continue
		}
		if entry := o.read(in); entry != nil {
			seen := o.closed.Describe(o.field)
			entry.Since, entry.Field, entry.Direct, entry.Multiple = o.serial, &seen, o.direct, o.multiple
			return entry
		}
	}
	return nil
}

// alone is for an input that needs nothing to be opened first.
func alone(in Input) *Entry {
	if !in.clicks() && !in.Element.IsField() {
		return &Entry{}
	}
	if day := in.Before.DayAt(in.Element); !day.IsZero() && in.clicks() {
		return &Entry{Kind: PickedDay, Names: []string{day.Format(time.DateOnly)}}
	}
	if entry := ticked(in); entry != nil {
		return entry
	}
	if before, after := in.Before.ShownMonth(), in.After.ShownMonth(); !before.IsZero() && !after.IsZero() && before != after {
		return &Entry{Kind: Turned}
	}
	return &Entry{}
}

// ticked is nil unless a click has turned on or off the control that it was on or beside.
func ticked(in Input) *Entry {
	toggle := in.Before.ToggleBeside(in.Element)
	if toggle == nil || !in.clicks() {
		return nil
	}
	now := in.After.Counterpart(toggle, in.Before)
	if now == nil || !now.IsToggle() || now.Held() == toggle.Held() {
		return nil
	}
	seen := in.Before.Describe(toggle)
	return &Entry{Kind: Ticked, Field: &seen, Before: []string{toggle.Held()}, After: []string{now.Held()}}
}

// isUsedBy is true for an input to the control itself, or to a part of it.
func (o *opener) isUsedBy(in Input) bool {
	return in.Before.FieldFor(in.Element) == in.Before.Counterpart(o.field, o.closed)
}

// goesOnWith is true for an input to the control or to what it has brought up, and for one that may put that away.
func (o *opener) goesOnWith(in Input) bool {
	field := in.Before.Counterpart(o.field, o.closed)
	if field == nil {
		return false
	}
	isAside := in.Key != "" && !in.Fills || in.clicks() && in.Before.IsInert(in.Element)
	if o.isUsedBy(in) {
		return o.multiple || field.IsDial() || field.IsSelect() || o.isOpen(in.Before)
	}
	return in.Element.IsNewSince(o.closed) || isAside && o.isOpen(in.Before)
}

func (o *opener) isOpen(page *view.Page) bool {
	field := page.Counterpart(o.field, o.closed)
	return field != nil && (page.MenuOf(field, o.closed) != nil || page.CalendarOf(field, o.closed) != nil)
}

// read is nil for an input that has done nothing for this control's value.
func (o *opener) read(in Input) *Entry {
	isFirst := in.Before == o.closed
	was, now := in.Before.Counterpart(o.field, o.closed), in.After.Counterpart(o.field, o.closed)
	if was == nil || now == nil || now.IsToggle() || now.IsPassword() || now.IsMultiline() {
		return nil
	}
	var entry *Entry
	switch {
	case o.hasCalendar:
		entry = o.readCalendar(in, was, now)
	case now.IsDial() || now.Role == "slider":
		entry = o.readDial(in, was, now)
	default:
		entry = o.readList(in, was, now, isFirst)
	}
	if entry == nil && !isFirst && !o.hasCalendar && !in.Fills && o.isOpen(in.Before) && !o.isOpen(in.After) {
		entry = &Entry{Kind: Closed}
	}
	return entry
}

func (o *opener) readCalendar(in Input, was, now *view.Element) *Entry {
	entry := &Entry{After: datesIn(now)}
	wasOpen, isOpen := in.Before.CalendarOf(was, o.closed) != nil, in.After.CalendarOf(now, o.closed) != nil
	name, showedMonths := in.Before.SettingOf(in.Element).Control.Name(), o.showsMonths
	namesTime := sense.HasDigit(name) || !view.MonthIn(name+" 2000").IsZero() || showedMonths && in.Element.IsIcon()
	o.showsMonths = !isOpen && (wasOpen || showedMonths) && in.clicks() && namesTime && in.After.ShowsAround(in.Element)
	switch day := in.Before.DayAt(in.Element); {
	case !day.IsZero() && in.clicks():
		entry.Kind, entry.Names, o.showsMonths = PickedDay, []string{day.Format(time.DateOnly)}, false
	case o.showsMonths, showedMonths && isOpen, wasOpen && isOpen && in.Before.ShownMonth() != in.After.ShownMonth():
		entry.Kind = Turned
	case wasOpen && !isOpen:
		entry.Kind = Closed
	case !slices.Equal(datesIn(was), entry.After):
		entry.Kind = Adjusted
	default:
		return nil
	}
	return entry
}

// datesIn is what a field holds, and then what the next one does, in which a range may end.
func datesIn(field *view.Element) []string {
	if !field.IsField() {
		return []string{field.Name()}
	}
	if partner := field.Partner(); partner != nil && !partner.IsPassword() && len(partner.Held()) <= maxDateText {
		return []string{field.Held(), partner.Held()}
	}
	return []string{field.Held()}
}

// maxDateText is more bytes than a date with its time takes.
const maxDateText = 50

func (o *opener) readDial(in Input, was, now *view.Element) *Entry {
	if _, err := strconv.ParseFloat(now.Number(), 64); err != nil || in.Fills || was.Number() == now.Number() {
		return nil
	}
	return &Entry{Kind: Dialled, Before: []string{o.field.Number()}, After: []string{now.Number()}}
}

func (o *opener) readList(in Input, was, now *view.Element, isFirst bool) *Entry {
	var menu, left *view.Menu
	if !isFirst {
		menu = in.Before.MenuOf(was, o.closed)
		left = in.After.MenuOf(now, o.closed)
	}
	o.multiple = o.multiple || menu != nil && menu.Multiple || in.After.HoldsSeveral(now)
	before, after := o.choices(in.Before, was, menu), o.choices(in.After, now, left)
	entry := &Entry{Kind: Chose, Before: o.choices(o.closed, o.field, nil), After: after}
	changed := !slices.Equal(before, after)
	gained := slices.DeleteFunc(slices.Clone(after), func(item string) bool { return slices.Contains(before, item) })
	takes := in.Key == "Enter" || in.Key == "Tab" || in.Key == " " && !was.IsEditable()
	switch option := menu.OptionAt(in.Element); {
	case option != nil && (in.clicks() || in.Element.IsToggle()):
		entry.Names = menu.NamesOf(*option)
		isShown := slices.ContainsFunc(entry.Names, func(name string) bool { return sense.Holds(strings.Join(after, "\n"), name) })
		// A button whose label changes in some other way has had a command from its menu.
		if isShown && (changed || was.Role == "combobox") || changed && (o.multiple || was.Role == "combobox") {
			return entry
		}
	case was.IsSelect() && !in.Fills && changed:
		entry.Names = gained
		return entry
	case takes && menu != nil && len(after) > 0 && (changed || !o.multiple):
		if option := menu.OptionShownAs(append(gained, after...)[0]); option != nil && (changed || left == nil && in.Key == "Enter" && !now.IsSearch()) {
			entry.Names = menu.NamesOf(*option)
			return entry
		}
	case takes && in.Fills && len(gained) == 1 && !o.multiple && now.IsDropdown() && len(in.After.Choices(now)) == 1:
		entry.Names = gained
		return entry
	case o.multiple && (in.clicks() || in.Key == "Backspace" || in.Key == "Delete") && len(after) < len(before):
		entry.Kind = Removed
		return entry
	}
	return nil
}

// choices lists what a control holds. Where it only sums that up, as in "2 chosen", its open list says more.
func (o *opener) choices(page *view.Page, field *view.Element, menu *view.Menu) (labels []string) {
	if field.IsSelect() {
		return strings.FieldsFunc(field.Held(), func(r rune) bool { return r == '\n' })
	}
	choices := page.Choices(field)
	for _, choice := range choices {
		labels = append(labels, choice.Label)
	}
	if len(choices) == 0 && field.IsEditable() && field.Held() != "" && !o.multiple {
		return []string{field.Held()}
	}
	if !o.multiple || len(choices) != 1 || choices[0].Remover != nil || field.NativeList() != nil {
		return labels
	}
	if menu != nil && !menu.Above && !menu.Below {
		return menu.Selected()
	}
	return strings.FieldsFunc(strings.ReplaceAll(labels[0], ", ", "，"), func(r rune) bool { return r == '，' || r == '、' })
}
