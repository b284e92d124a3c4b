package undo

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"errand/internal/browser"
	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/internal/skills/session"
)

// edit gives fields their old values. A button whose label turns into its opposite counts as a field that holds its label.
type edit struct {
	route  route
	fields []control
	// save is the button that saves them, or the field in which Enter does. It is nil if they save themselves.
	save *control
	// form has the other fields, by which the record is recognised. It may be nil.
	form *trace.Form
}

// controls are all that the edit uses.
func (e *edit) controls() (all []*control) {
	for i := range e.route.clicks {
		all = append(all, &e.route.clicks[i])
	}
	for i := range e.fields {
		all = append(all, &e.fields[i])
	}
	if e.save != nil {
		all = append(all, e.save)
	}
	return all
}

func (e *edit) subject() subject {
	s := subject{address: e.route.address, row: e.route.row()}
	for _, field := range e.fields {
		s.aspects = append(s.aspects, field.Control.Name)
		if field.Renamed != "" {
			s.aspects = append(s.aspects, field.Renamed)
		}
		if field.row != nil {
			s.row = field.row
		}
	}
	return s
}

func (e *edit) String() string {
	var parts []string
	for _, field := range e.fields {
		switch {
		case field.Drawn:
			parts = append(parts, "choose "+quote(field.Before)+" again in the place of "+quote(field.After))
		case field.Kind == trace.Press:
			parts = append(parts, "turn "+quote(field.After)+" back into "+quote(field.Before))
		case field.Control.Role == "radio" && field.Before == "true":
			parts = append(parts, "choose "+field.label()+" again")
		case field.Control.Role == "radio":
		case field.Toggle:
			parts = append(parts, "turn "+field.label()+" back "+shown(field, field.Before))
		default:
			parts = append(parts, "set "+field.label()+" from "+quote(field.After)+" back to "+quote(field.Before))
		}
	}
	text := strings.Join(parts, ", ")
	if row := e.subject().row; row != nil {
		text += " for the row " + row.after.String()
	}
	return strings.ToUpper(text[:1]) + text[1:] + " on " + view.Inline(e.route.address, 100)
}

// shown is a field's value for a person.
func shown(field control, value string) string {
	switch {
	case field.Toggle && value == "true":
		return "on"
	case field.Toggle:
		return "off"
	}
	return quote(value)
}

// continues is true if the edit takes the same fields on from where an earlier one left them.
func (e *edit) continues(earlier *edit) bool {
	return earlier.route.isSameAs(e.route) && slices.EqualFunc(earlier.fields, e.fields, func(a, b control) bool {
		return a.isSameAs(b) && a.After == b.Before
	})
}

// takeOver makes the edit go back as far as an earlier one that it continues.
func (e *edit) takeOver(earlier *edit) {
	for i, field := range earlier.fields {
		e.fields[i].Before = field.Before
		if field.row != nil {
			e.fields[i].row.before = field.row.before
		}
	}
	for i, click := range earlier.route.clicks {
		if click.row != nil {
			e.route.clicks[i].row.before, e.route.clicks[i].Control = click.row.before, click.Control
		}
	}
	e.fields = slices.DeleteFunc(e.fields, func(field control) bool { return field.Before == field.After })
}

// valueOf is what an element holds that stands for the field.
func valueOf(field control, e *view.Element) string {
	if field.Kind == trace.Press || field.Drawn {
		return e.Name()
	}
	return e.Held()
}

// sameValue allows for what a site does to a value when it stores it: it trims it, or writes 12.5 as 12.50.
func sameValue(a, b string) bool {
	plain := func(text string) string {
		text = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
		if _, err := strconv.ParseFloat(text, 64); err == nil && strings.Contains(text, ".") {
			return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
		}
		return text
	}
	return plain(a) == plain(b)
}

func (e *edit) takeBack(ctx context.Context, d *driver) error {
	if err := d.follow(ctx, e.route, asLeft, e.fields); err != nil {
		return err
	}
	fields, changedSince, err := e.stillAsLeft(ctx, d)
	if err != nil {
		return err
	}
	if len(fields) == 0 {
		return changedSince
	}
	if err := e.restore(ctx, d, fields); err != nil {
		return err
	}
	if err := e.readBack(ctx, d, fields); err != nil {
		return err
	}
	d.done = true
	return changedSince
}

// stillAsLeft returns the fields that hold what the run put there. changedSince tells of the others.
func (e *edit) stillAsLeft(ctx context.Context, d *driver) (fields []control, changedSince, err error) {
	var changes []string
	radioChanged := false
	for _, field := range e.fields {
		element, err := d.find(ctx, field, asLeft, e.fields)
		if err != nil {
			return nil, nil, err
		}
		now := valueOf(field, element)
		switch {
		case sameValue(now, field.After):
			fields = append(fields, field)
			continue
		case sameValue(now, field.Before):
			changes = append(changes, field.label()+" is as it was before the run already")
		default:
			changes = append(changes, field.label()+" has changed since, to "+shown(field, now))
		}
		radioChanged = radioChanged || field.Control.Role == "radio"
	}
	if radioChanged { // the button that the run turned off is still off, whichever is on now
		fields = slices.DeleteFunc(fields, func(field control) bool { return field.Control.Role == "radio" })
	}
	if len(changes) > 0 {
		changedSince = errors.New(strings.Join(changes, ", and "))
	}
	if len(fields) > 0 && e.subject().row == nil {
		err = e.checkRecord(ctx, d, fields[0])
	}
	return fields, changedSince, err
}

// restore enters the old values, and saves them.
func (e *edit) restore(ctx context.Context, d *driver, fields []control) error {
	if e.save == nil {
		return e.restoreSelfSaving(ctx, d, fields)
	}
	others, err := e.otherValues(ctx, d, fields)
	if err != nil {
		return err
	}
	for _, field := range fields {
		if _, err := e.enter(ctx, d, field); err != nil {
			return err
		}
	}
	if err := e.checkValues(ctx, d, fields); err != nil {
		return fmt.Errorf("it was not saved, since %w", err)
	}
	if now, err := e.otherValues(ctx, d, fields); err != nil || !slices.Equal(now, others) {
		return errors.Join(err, errors.New("it was not saved, since entering the old values changes other fields too"))
	}
	button, err := d.find(ctx, *e.save, asLeft, e.fields)
	if err == nil && e.save.Kind == trace.Enter {
		_, err = d.click(ctx, button)
	}
	if err != nil {
		return err
	}
	_, err = d.write(func() (session.Reply, error) {
		if e.save.Kind == trace.Enter {
			return d.press(ctx, "Enter")
		}
		return d.click(ctx, button)
	})
	if err != nil {
		return err
	}
	return d.confirm(ctx)
}

func (e *edit) restoreSelfSaving(ctx context.Context, d *driver, fields []control) error {
	for _, field := range fields {
		_, err := d.write(func() (session.Reply, error) { return e.enter(ctx, d, field) })
		if err == nil {
			err = d.confirm(ctx)
		}
		if err == nil && field.Text { // many a field is saved when it is left
			_, err = d.write(func() (session.Reply, error) { return d.press(ctx, "Tab") })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// enter gives a field its old value.
func (e *edit) enter(ctx context.Context, d *driver, field control) (session.Reply, error) {
	element, err := d.find(ctx, field, asLeft, e.fields)
	switch {
	case err != nil:
		return session.Reply{}, err
	case valueOf(field, element) == field.Before, field.Control.Role == "radio" && field.Before == "false":
		return session.Reply{}, nil
	case field.Toggle, field.Kind == trace.Press:
		return d.click(ctx, element)
	case field.Drawn:
		return d.chooseDrawn(ctx, element, field.Before)
	case element.IsSelect():
		return d.use(ctx, "browser_select_option", element, map[string]any{"values": strings.Split(field.Before, "\n")})
	}
	return d.use(ctx, "browser_set", element, map[string]any{"value": field.Before})
}

// chooseDrawn opens a dropdown list that is only a button, and clicks an option that this brings up.
func (d *driver) chooseDrawn(ctx context.Context, list *view.Element, option string) (session.Reply, error) {
	before := d.Kit.Page()
	if reply, err := d.click(ctx, list); err != nil {
		return reply, err
	}
	found := slices.DeleteFunc(d.Kit.Page().Named(option), func(e *view.Element) bool {
		earlier := before.At(e.Address())
		return earlier != nil && earlier.IsShown()
	})
	if len(found) != 1 {
		return session.Reply{}, fmt.Errorf("its list has no one option %s, so %w", quote(option), browser.ErrUntouched)
	}
	return d.click(ctx, found[0])
}

// otherValues lists what the form holds beside some of its fields.
func (e *edit) otherValues(ctx context.Context, d *driver, fields []control) (values []string, err error) {
	element, err := d.find(ctx, fields[0], asLeft, e.fields)
	if err != nil {
		return nil, err
	}
	for _, other := range d.Kit.Page().FormFields(element) {
		isEdited := slices.ContainsFunc(fields, func(field control) bool {
			return field.Control.Name == other.Name() || field.Renamed != "" && field.Renamed == other.Name()
		})
		if !isEdited && other.Held() != "" {
			values = append(values, other.Held())
		}
	}
	return values, nil
}

// checkValues fails unless the page shows the old values.
func (e *edit) checkValues(ctx context.Context, d *driver, fields []control) error {
	for _, field := range fields {
		element, err := d.find(ctx, field, asRestored, e.fields)
		if err != nil {
			return err
		}
		if now := valueOf(field, element); !sameValue(now, field.Before) {
			return fmt.Errorf("%s shows %s", field.label(), shown(field, now))
		}
	}
	return nil
}

func (e *edit) readBack(ctx context.Context, d *driver, fields []control) error {
	err := d.follow(ctx, e.route, asRestored, e.fields)
	if err == nil {
		err = e.checkValues(ctx, d, fields)
	}
	if err != nil {
		return fmt.Errorf("when it was read back, %w", err)
	}
	return nil
}
