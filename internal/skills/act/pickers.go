package act

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"errand/internal/browser"
	"errand/internal/data/extract"
	"errand/internal/page/view"
)

// maxTurns bounds the months that a calendar is turned, and the steps by which a dial is moved.
const maxTurns = 300

// put gives a field a value in whatever way the field takes one: by typing, from its calendar, or step by step.
func (s *Skill) put(ctx context.Context, e *view.Element, text string, pace browser.Pace) error {
	if e.IsDial() && !e.IsEditable() {
		return s.dial(ctx, e, text)
	}
	if e.IsEditable() && e.IsReadOnly() && extract.IsDate(text) {
		return s.pickDate(ctx, e, text)
	}
	err := s.Tab().Type(ctx, e, nativeForm(e.Attr("type"), text), pace)
	if _, notNumber := strconv.ParseFloat(text, 64); err != nil || notNumber != nil || !e.IsDial() || e.Attr("type") == "number" {
		return err
	}
	return s.dial(ctx, e, text) // some take no keys
}

// nativeForm writes a date or a time, as people write it, in the form that the browser's own pickers take.
func nativeForm(kind, text string) string {
	plain := ""
	switch kind {
	case "date":
		plain = extract.PlainDate(text, time.Now())
	case "time":
		plain = extract.PlainTime(text)
	}
	if plain == "" {
		return text
	}
	return plain
}

// again returns an element as the page has it now.
func (s *Skill) again(ctx context.Context, e *view.Element) (*view.Element, error) {
	page, err := s.Look(ctx)
	if err != nil {
		return nil, err
	}
	if now := page.At(e.Address()); now != nil {
		return now, nil
	}
	return nil, fmt.Errorf("%s has gone from the page", e)
}

func (s *Skill) pickDate(ctx context.Context, field *view.Element, text string) error {
	date, err := time.Parse(time.DateOnly, extract.PlainDate(text, time.Now()))
	if err != nil {
		return fmt.Errorf("%q may be either of two days: write it as YYYY-MM-DD", text)
	}
	month := date.AddDate(0, 0, 1-date.Day())
	if err := s.Click(ctx, field); err != nil {
		return err
	}
	for range maxTurns {
		calendar := s.Page().Calendar()
		if calendar == nil {
			return fmt.Errorf("%s is read-only, and a click shows no calendar", field)
		}
		next, last := calendar.Later, calendar.Month.Equal(month) && date.Day() <= len(calendar.Days)
		if last {
			next = calendar.Days[date.Day()-1]
		} else if month.Before(calendar.Month) {
			next = calendar.Earlier
		}
		if next == nil {
			break
		}
		if err := s.Click(ctx, next); err != nil || last {
			return err
		}
		if now := s.Page().Calendar(); now != nil && now.Month.Equal(calendar.Month) {
			break
		}
	}
	return fmt.Errorf("the calendar of %s does not go to %s", field, month.Format("January 2006"))
}

// dial moves a slider or a stepper to a number. Which key or button raises it is found by trying.
func (s *Skill) dial(ctx context.Context, e *view.Element, text string) error {
	wanted, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil {
		return fmt.Errorf("%s takes a number, not %q", e, view.Inline(text, 40))
	}
	distance := func() (float64, error) {
		now, err := s.again(ctx, e)
		if err != nil {
			return 0, err
		}
		e = now
		value, err := strconv.ParseFloat(e.Number(), 64)
		if err != nil {
			return 0, fmt.Errorf("%s does not show its number: click it and use the arrow keys", e)
		}
		return math.Abs(value - wanted), nil
	}
	left, err := distance()
	if err != nil || left == 0 {
		return err
	}
	key := func(name string) func() error {
		return func() error { _, err := s.Press(ctx, name); return err }
	}
	moves := []func() error{key("ArrowUp"), key("ArrowDown")}
	for _, button := range e.Steppers() {
		moves = append(moves, func() error {
			now, err := s.again(ctx, button)
			if err == nil {
				err = s.Click(ctx, now)
			}
			return err
		})
	}
	err = s.Click(ctx, e)
	for turns := 0; err == nil && left > 0 && len(moves) > 0 && turns < maxTurns; turns++ {
		before := left
		if err = moves[0](); err == nil {
			left, err = distance()
		}
		if left >= before {
			moves = slices.Delete(moves, 0, 1)
		}
	}
	if err == nil && left > 0 {
		err = fmt.Errorf("%s does not go to %s: it stands at %s", e, text, e.Number())
	}
	return err
}
