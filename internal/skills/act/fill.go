package act

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"errand/internal/data/extract"
	"errand/internal/guard/secret"
	"errand/internal/page/view"
	"errand/internal/skills/session"
)

type formField struct {
	session.TargetArgs
	Name  string `json:"name,omitempty"`
	Type  string `json:"type,omitempty" tool:"enum=textbox|checkbox|radio|combobox|slider"`
	Value string `json:"value" jsonschema:"Text, an option's label, or true or false"`
}

type fillArgs struct {
	Fields []formField `json:"fields"`
}

func (s *Skill) fillForm(ctx context.Context, args fillArgs) (session.Reply, error) {
	for i, field := range args.Fields {
		e, err := s.Locate(ctx, field.Target)
		if err == nil {
			err = s.fill(ctx, e, field)
		}
		if err != nil {
			return session.Reply{}, fmt.Errorf("filled %d of %d fields, then: %w", i, len(args.Fields), err)
		}
	}
	return s.Report(ctx, fmt.Sprintf("Filled %d fields.", len(args.Fields)))
}

// fill goes by what the element is, which the page knows better than the call does.
func (s *Skill) fill(ctx context.Context, e *view.Element, field formField) error {
	if !e.IsDial() {
		e = s.Page().FieldIn(e)
	}
	if takesDates(e, field.Value) {
		if err := s.setDates(ctx, e, field.Value); !errors.As(err, new(unusableCalendar)) || e.IsReadOnly() && !e.IsDropdown() {
			return err
		}
		var err error
		if e, err = s.again(ctx, e); err != nil {
			return err
		}
	}
	switch {
	case e.IsEditable() && e.IsDropdown() && (!e.IsSearch() || e.NativeList() != nil) && !secret.References.MatchString(field.Value):
		return s.chooseOrType(ctx, e, field.Value)
	case e.IsEditable(), e.IsDial():
		return s.Type(ctx, e, field.Value, false)
	case e.IsSelect(), field.Type == "combobox", e.IsDropdown():
		return s.Choose(ctx, e, []string{field.Value})
	case !e.IsToggle():
		return fmt.Errorf("%s is not a field", e)
	}
	wanted, err := strconv.ParseBool(field.Value)
	if err != nil {
		return fmt.Errorf("%s takes true or false, not %q", e, field.Value)
	}
	if wanted == e.IsOn() {
		return nil
	}
	if err := s.Click(ctx, e); err != nil {
		return err
	}
	if now, err := s.Page().Resolve(e.Ref()); err == nil && now.IsOn() != wanted {
		return fmt.Errorf("%s did not change when clicked", e)
	}
	return nil
}

// takesDates is true where a value is a date or a range, and the control may have a calendar of the page's own.
func takesDates(e *view.Element, value string) bool {
	if _, err := extract.Moments(value, time.Now()); err != nil || e.IsSelect() || e.IsMultiline() {
		return false
	}
	if e.IsEditable() {
		return !e.IsPassword() && (e.Attr("type") == "" || e.Attr("type") == "text")
	}
	return e.IsDropdown() || e.HasAttr("aria-haspopup") || e.HasAttr("aria-expanded")
}

// setDates prefers the calendar to typing, since the page then writes the date in its own way.
func (s *Skill) setDates(ctx context.Context, e *view.Element, text string) error {
	defer s.NoteFill(ctx, e, text)()
	e, err := s.PermitTyping(ctx, e, text)
	if err != nil {
		return err
	}
	return s.pickDates(ctx, e, text)
}

// chooseOrType is for a field whose list may be only suggestions. It is if the field keeps a text of its own when it is left.
func (s *Skill) chooseOrType(ctx context.Context, e *view.Element, text string) error {
	defer s.NoteFill(ctx, e, text)()
	absent := s.Choose(ctx, e, []string{text})
	if !errors.Is(absent, errNoOption) || e.IsReadOnly() || e.NativeList() != nil || len(s.Page().Choices(e)) > 0 {
		return absent
	}
	e, err := s.again(ctx, e)
	if err == nil {
		err = s.Type(ctx, e, text, false)
	}
	if err == nil {
		err = s.Tab().Leave(ctx, e)
	}
	if err == nil {
		e, err = s.again(ctx, e)
	}
	if err == nil && e.Typed() != text && !isAmong(text, optionLines([]string{e.Held()})) { // it may have become a chip
		return absent
	}
	return err
}

type setArgs struct {
	session.TargetArgs
	Value string `json:"value"`
}

func (s *Skill) set(ctx context.Context, args setArgs) (session.Reply, error) {
	e, err := s.Locate(ctx, args.Target)
	if err == nil {
		err = s.fill(ctx, e, formField{Value: args.Value})
	}
	if err != nil {
		return session.Reply{}, err
	}
	return s.Report(ctx, "Set "+e.String()+".")
}
