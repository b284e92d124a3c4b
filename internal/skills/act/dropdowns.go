package act

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/internal/skills/session"
)

// Choose makes a dropdown list, native or drawn by the page, hold exactly these options. A value may also have
// several, one to a line.
func (s *Skill) Choose(ctx context.Context, list *view.Element, values []string) error {
	values = optionLines(values)
	list = s.Page().FieldIn(list)
	if dates := strings.Join(values, " to "); !list.IsDropdown() && list.IsReadOnly() && takesDates(list, dates) {
		return s.setDates(ctx, list, dates)
	}
	if list.IsSelect() && list.HasAttr("multiple") {
		values = splitAtCommas(values, list.Options())
	}
	defer s.NoteFill(ctx, list, strings.Join(values, "\n"))()
	if !list.IsSelect() {
		return s.chooseInDrawn(ctx, list, values)
	}
	if len(values) == 0 && !list.HasAttr("multiple") {
		values = []string{""}
	}
	list, err := s.permit(ctx, guard.Options(values), fmt.Sprintf("choose %q in", strings.Join(values, ", ")), list)
	if err != nil {
		return err
	}
	s.NoteEntry(list, strings.Join(values, " "), false)
	return s.Tab().SelectOptions(ctx, list, values)
}

func optionLines(values []string) (lines []string) {
	for line := range strings.SplitSeq(strings.Join(values, "\n"), "\n") {
		if line = strings.TrimSpace(line); line != "" && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}

// splitAtCommas reads "Ham, Leek" as two values, unless an option is called so.
func splitAtCommas(values, options []string) []string {
	if len(values) != 1 || isAmong(values[0], options) {
		return values
	}
	return optionLines(strings.FieldsFunc(values[0], func(r rune) bool { return strings.ContainsRune(",;，；、", r) }))
}

// HoldsOptions reports whether a list holds exactly the options in a text, in any order.
func HoldsOptions(list *view.Element, text string) bool {
	held, wanted := optionLines([]string{list.Held()}), optionLines([]string{text})
	if len(held) != len(wanted) || len(held) == 1 {
		held, wanted = splitAtCommas([]string{strings.Join(held, ",")}, nil), splitAtCommas([]string{strings.Join(wanted, ",")}, nil)
	}
	isMissing := func(value string) bool { return !isAmong(value, held) }
	return (list.IsSelect() || list.IsDropdown()) && len(held) == len(wanted) && !slices.ContainsFunc(wanted, isMissing)
}

func isAmong(text string, texts []string) bool {
	return slices.ContainsFunc(texts, func(other string) bool { return sense.Fold(other) == sense.Fold(text) })
}

// dropdown is one use of a list that the page draws itself.
type dropdown struct {
	*Skill
	// field is as it was on the latest look that had it, and name is what errors call it.
	field *view.Element
	name  string
	// typed is the text that the control itself had at first, which may be its choice.
	typed string
	// closed is the page before the list was opened.
	closed *view.Page
	// wanted holds the values, and the labels of the options that were found for them.
	wanted []string
	// multiple is true once the list has shown that it takes several options.
	multiple bool
	// hadMenu is true once a list has come up, and takesAnyText once the field has turned out to be for chips without one.
	hadMenu, takesAnyText bool
}

func (s *Skill) chooseInDrawn(ctx context.Context, list *view.Element, values []string) error {
	d := &dropdown{Skill: s, field: list, name: s.Page().Name(list), typed: list.Typed(), closed: s.Page()}
	if native := list.NativeList(); native != nil {
		d.multiple = native.HasAttr("multiple")
		if !d.multiple && len(values) > 1 {
			return fmt.Errorf("%s takes exactly one value", d.name)
		}
	}
	before := d.labels()
	err := d.set(ctx, values)
	if errors.Is(err, errNoOption) && d.isMultiple() && len(splitAtCommas(values, nil)) > len(values) {
		values = splitAtCommas(values, nil)
		err = d.set(ctx, values)
	}
	if err == nil && s.Dialog() == nil {
		err = d.mendToggles(ctx, values, before)
	}
	if session.EndsAll(ctx, err) || s.Dialog() != nil {
		return err
	}
	if err != nil {
		_ = d.restoreText(ctx, d.typed) // the first error says more
		_ = d.close(ctx)
		return err
	}
	if err := d.close(ctx); err != nil {
		return err
	}
	s.NoteEntry(d.field, strings.Join(values, " "), false)
	return d.verify(values, before)
}

// refresh finds the field on the latest look, and reports whether it is still there.
func (d *dropdown) refresh() bool {
	if !d.Page().SameDocument(d.closed) {
		return false
	}
	now := d.Page().At(d.field.Address())
	if namesakes := d.Page().Named(d.field.Name()); now == nil && len(namesakes) == 1 && namesakes[0].Role == d.field.Role {
		now = namesakes[0] // it has been drawn anew
	}
	if now != nil {
		d.field = now
	}
	return now != nil
}

func (d *dropdown) choices() []view.Choice {
	if !d.refresh() {
		return nil
	}
	return d.Page().Choices(d.field)
}

func (d *dropdown) labels() (labels []string) {
	for _, choice := range d.choices() {
		labels = append(labels, choice.Label)
	}
	return labels
}

// chips counts the choices that have a cross of their own.
func (d *dropdown) chips() int {
	return len(slices.DeleteFunc(d.choices(), func(c view.Choice) bool { return c.Remover == nil }))
}

func (d *dropdown) isMultiple() bool {
	return d.multiple || d.field.NativeList() == nil && d.chips() > 0
}

// sumsUp is true for a multiple list that does not show each choice by itself, as with "Ham, Leek" or "+ 2 more".
// Only then are the options asked whether they are selected, since many say so when they are only highlighted.
func (d *dropdown) sumsUp() bool {
	return d.isMultiple() && d.field.NativeList() == nil && len(d.choices()) > d.chips()
}

// set changes nothing until it has found an option for each value.
func (d *dropdown) set(ctx context.Context, values []string) error {
	d.wanted = slices.Clone(values)
	before := d.labels()
	missing := slices.DeleteFunc(slices.Clone(values), func(value string) bool { return isAmong(value, before) })
	if len(missing) == 0 && len(before) == len(values) && (len(values) > 0 || !d.canSearch()) {
		return nil
	}
	if _, err := d.open(ctx); err != nil {
		return err
	}
	removesFirst := d.multiple || d.chips() > 1 // the cross of a single choice would only empty the list in between
	if removesFirst || len(missing) > 1 {
		for _, value := range missing {
			if _, err := d.find(ctx, value); err != nil {
				return err
			}
		}
	}
	if removesFirst {
		if err := d.removeOthers(ctx, before); err != nil {
			return err
		}
	}
	for _, value := range missing {
		if err := d.add(ctx, value); err != nil {
			return err
		}
	}
	if len(values) == 0 {
		if err := d.restoreText(ctx, ""); err != nil {
			return err
		}
	}
	return d.removeOthers(ctx, before)
}

func (d *dropdown) add(ctx context.Context, value string) error {
	option, err := d.find(ctx, value)
	switch {
	case err != nil:
		return err
	case option == nil:
		return d.enterChip(ctx, value)
	case option.Selected && d.sumsUp():
		return nil
	}
	return d.Click(ctx, option.Element)
}

// enterChip ends a text with a comma. Enter might send the form, so it is kept for a field that has shown chips.
func (d *dropdown) enterChip(ctx context.Context, value string) error {
	keys := []string{","}
	if d.chips() > 0 {
		keys = []string{"Enter", ","}
	}
	for _, key := range keys {
		if err := d.search(ctx, value); err != nil {
			return err
		}
		if _, err := d.Press(ctx, key); err != nil {
			return err
		}
		if _, err := d.Look(ctx); err != nil || isAmong(value, d.labels()) {
			return err
		}
	}
	return fmt.Errorf("%s shows no list, and makes no chip of %q: use browser_type", d.name, value)
}

// removeOthers takes away those of the earlier choices that are not wanted.
func (d *dropdown) removeOthers(ctx context.Context, earlier []string) error {
	for _, label := range earlier {
		choices := d.choices()
		at := slices.IndexFunc(choices, func(c view.Choice) bool { return c.Label == label })
		if at < 0 || isAmong(label, d.wanted) {
			continue
		}
		if err := d.remove(ctx, choices[at]); err != nil {
			return err
		}
	}
	if !d.sumsUp() {
		return nil
	}
	return d.deselectOthers(ctx)
}

func (d *dropdown) remove(ctx context.Context, choice view.Choice) error {
	if choice.Remover == nil {
		return d.removeWithoutCross(ctx, choice.Label)
	}
	if err := d.close(ctx); err != nil { // an open list may cover the cross
		return err
	}
	for _, now := range d.choices() {
		if now.Label == choice.Label && now.Remover != nil {
			return d.Click(ctx, now.Remover)
		}
	}
	return nil
}

// removeWithoutCross clicks a choice's option again. If the list leaves out what is chosen, Backspace takes
// the choices away from the last one on, and those that were wanted are chosen again.
func (d *dropdown) removeWithoutCross(ctx context.Context, label string) error {
	if !d.multiple {
		return nil // it is a caption, or the list has replaced it
	}
	if !d.canSearch() && d.sumsUp() {
		return nil
	}
	wanted := slices.Clone(d.wanted)
	option, err := d.find(ctx, label)
	if d.wanted = wanted; option != nil {
		return d.Click(ctx, option.Element)
	}
	if !errors.Is(err, errNoOption) || !d.canSearch() {
		return err
	}
	held := d.labels()
	if err := d.search(ctx, ""); err != nil {
		return err
	}
	for range held[max(0, slices.Index(held, label)):] {
		if _, err := d.Press(ctx, "Backspace"); err != nil {
			return err
		}
	}
	if _, err := d.Look(ctx); err != nil {
		return err
	}
	for _, lost := range held {
		if isAmong(lost, d.wanted) && !isAmong(lost, d.labels()) {
			if err := d.add(ctx, lost); err != nil {
				return err
			}
		}
	}
	return nil
}

// deselectOthers goes through the whole list, and clicks each option that is selected and not wanted.
func (d *dropdown) deselectOthers(ctx context.Context) error {
	var clicked []string
	for {
		if err := d.search(ctx, ""); err != nil {
			return err
		}
		other, err := d.scan(ctx, func(options []view.Option) (*view.Option, error) {
			for _, option := range options {
				if option.Selected && !isAmong(option.Label, d.wanted) && !isAmong(option.Aliases[0], d.wanted) {
					return &option, nil
				}
			}
			return nil, nil
		})
		if other == nil || err != nil {
			return err
		}
		if other.Unavailable || slices.Contains(clicked, other.Label) {
			return fmt.Errorf("%s does not let go of %q", d.name, other.Label)
		}
		clicked = append(clicked, other.Label)
		if err := d.Click(ctx, other.Element); err != nil {
			return err
		}
	}
}

// verify reads the closed list back, as far as it shows its value. One that is a menu of commands shows none.
func (d *dropdown) verify(values, before []string) error {
	if !d.refresh() {
		return nil
	}
	labels := d.labels()
	shown := strings.Join(append(labels, d.field.Held()), "\n")
	isShown := func(value string) bool { return sense.Holds(shown, value) }
	isRight := true
	switch {
	case d.sumsUp():
	case d.isMultiple():
		isOld := func(label string) bool { return slices.Contains(before, label) && !isAmong(label, d.wanted) }
		isRight = len(labels) == len(values) && !slices.ContainsFunc(labels, isOld)
	case len(values) > 1:
		isRight = !slices.ContainsFunc(values, func(value string) bool { return !isShown(value) })
	case len(values) == 0:
		isRight = len(labels) == 0
	case d.field.NativeList() != nil || d.field.IsFramed():
		isRight = slices.ContainsFunc(d.wanted, isShown) || !slices.Equal(labels, before) || len(labels) == 0
	}
	if !isRight {
		return fmt.Errorf("%s holds %q, and not %q", d.name, strings.Join(labels, ", "), strings.Join(values, ", "))
	}
	return nil
}

// chosenBesides lists what a list for several options holds now, without some of them.
func (s *Skill) chosenBesides(list *view.Element, unwanted []string) (labels []string) {
	list = s.Page().FieldIn(list)
	choices := s.Page().Choices(list)
	for _, choice := range choices {
		labels = append(labels, choice.Label)
	}
	switch {
	case list.IsSelect():
		labels = optionLines([]string{list.Held()})
	case len(choices) == 1 && choices[0].Remover == nil && list.NativeList() == nil:
		labels = splitAtCommas(labels, nil)
	}
	return slices.DeleteFunc(labels, func(label string) bool { return isAmong(label, optionLines(unwanted)) })
}
