package act

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"errand/internal/browser"
	"errand/internal/data/extract"
	"errand/internal/page/view"
)

// maxTurns bounds the steps by which a dial is moved.
const maxTurns = 300

// put gives a field a value in whatever way the field takes one: by typing, from its calendar, or step by step.
func (s *Skill) put(ctx context.Context, e *view.Element, text string, pace browser.Pace) error {
	if e.IsDial() && !e.IsEditable() {
		return s.dial(ctx, e, text)
	}
	if e.IsEditable() && e.IsReadOnly() && extract.SplitDates(text) != nil {
		return s.pickDates(ctx, e, text)
	}
	err := s.Tab().Type(ctx, e, nativeForm(e.Attr("type"), text), pace)
	if err == nil && extract.IsDate(text) && e.HearsKeys() && pace != browser.AtOnce {
		return s.mendDate(ctx, e, text)
	}
	if _, notNumber := strconv.ParseFloat(text, 64); err != nil || notNumber != nil || !e.IsDial() || e.Attr("type") == "number" {
		return err
	}
	return s.dial(ctx, e, text) // some take no keys
}

// mendDate enters a date again in one piece, if the field's calendar has made one of its own from the first keys.
func (s *Skill) mendDate(ctx context.Context, e *view.Element, date string) error {
	now, err := s.again(ctx, e)
	if err != nil || len(now.Held()) <= len(date) || !strings.HasSuffix(now.Held(), date[len(date)/2:]) {
		return ctx.Err()
	}
	return s.Tab().Type(ctx, now, date, browser.AtOnce)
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
