package act

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"errand/internal/browser"
	"errand/internal/data/extract"
	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/tool"
)

// maxCalendarTurns lets a calendar that goes only by months reach 125 years.
const maxCalendarTurns = 1500

// unusableCalendar is the error for a field with no calendar, or one that cannot take the value. No day has been picked.
type unusableCalendar struct{ error }

// datePicker is one use of a calendar that the page draws itself.
type datePicker struct {
	*Skill
	field *view.Element
	// closed is the page before the calendar was opened.
	closed *view.Page
	// strides holds by how many months each button has been seen to turn the calendar its way.
	strides map[string]int
	// isFieldless is true when field only stands for the page.
	isFieldless bool
}

// pickDates gives a field a date, or the two ends of a range, from its calendar.
func (s *Skill) pickDates(ctx context.Context, field *view.Element, text string) error {
	dates, err := extract.Moments(text, time.Now())
	if err != nil {
		return err
	}
	p := &datePicker{Skill: s, field: field, closed: s.Page(), strides: map[string]int{}}
	if err := p.open(ctx); err != nil {
		return err
	}
	if err = p.pick(ctx, dates[0]); err == nil && len(dates) == 2 {
		err = p.pickEnd(ctx, dates[1])
	}
	if err == nil {
		return p.finish(ctx, text)
	}
	if !session.EndsAll(ctx, err) {
		_ = p.close(ctx) // the first error says more
	}
	return err
}

// calendar is the field's on the latest look, or nil.
func (p *datePicker) calendar() *view.Calendar {
	if now := p.Page().At(p.field.Address()); now != nil && !p.isFieldless {
		p.field = now
	}
	return p.Page().CalendarOf(p.field, p.closed)
}

func (p *datePicker) open(ctx context.Context) error {
	if err := p.Click(ctx, p.field); err != nil || p.calendar() != nil {
		return err
	}
	wasOpen := p.closed.CalendarOf(p.closed.At(p.field.Address()), p.closed) != nil
	opener := p.field
	if !wasOpen {
		opener = p.field.IconBeside()
	}
	// Beside a field that takes typing, an icon may as well send it.
	if opener != nil && (wasOpen || p.field.IsReadOnly()) {
		if err := p.Click(ctx, opener); err != nil || p.calendar() != nil {
			return err
		}
	}
	return unusableCalendar{fmt.Errorf("%s shows no calendar when it is clicked", p.field)}
}

func (p *datePicker) pick(ctx context.Context, date extract.Moment) error {
	month, err := p.turnTo(ctx, time.Date(date.Year(), date.Month(), 1, 0, 0, 0, 0, time.UTC))
	switch {
	case err != nil:
		return err
	case date.Day() > len(month.Days) || month.Days[date.Day()-1].Unavailable:
		return fmt.Errorf("the calendar of %s does not offer %s", p.field, date.Format("2 January 2006"))
	case date.HasTime && len(p.calendar().Clock) == 0:
		return unusableCalendar{fmt.Errorf("the calendar of %s has no fields for a time: give the day alone", p.field)}
	}
	if err := p.Click(ctx, month.Days[date.Day()-1].Element); err != nil || !date.HasTime {
		return err
	}
	return p.setClock(ctx, date.Time)
}

// pickEnd picks the second day of a range.
func (p *datePicker) pickEnd(ctx context.Context, date extract.Moment) error {
	if p.calendar() == nil {
		return fmt.Errorf("%s takes one date, and now holds the first: set the second in its own field", p.field)
	}
	err := p.pick(ctx, date)
	if unusable, ok := errors.AsType[unusableCalendar](err); ok {
		return unusable.error
	}
	return err
}

// turnTo turns the calendar until it shows a month.
func (p *datePicker) turnTo(ctx context.Context, first time.Time) (view.Month, error) {
	visits := map[time.Time]int{}
	for turn := range maxCalendarTurns {
		if p.calendar() == nil && turn > 0 && turn <= 2 { // a list in its heading has taken the focus away with it
			if err := p.open(ctx); err != nil {
				return view.Month{}, err
			}
		}
		calendar := p.calendar()
		if calendar == nil {
			return view.Month{}, fmt.Errorf("the calendar of %s closed before %s was reached", p.field, first.Format("January 2006"))
		}
		if at := slices.IndexFunc(calendar.Months, func(m view.Month) bool { return m.First.Equal(first) }); at >= 0 {
			return calendar.Months[at], nil
		}
		shown := calendar.Months[0].First
		if visits[shown]++; visits[shown] > 5 {
			break
		}
		var err error
		switch distance := monthsBetween(shown, first); {
		case turn == 0 && calendar.YearField != nil && first.Year() != shown.Year():
			err = p.enter(ctx, calendar.YearField, strconv.Itoa(first.Year()))
		case turn <= 1 && calendar.MonthField != nil && first.Year() == shown.Year():
			err = p.enter(ctx, calendar.MonthField, monthOption(calendar.MonthField, first.Month()))
		default:
			err = p.turn(ctx, calendar, distance)
		}
		if err != nil {
			return view.Month{}, err
		}
	}
	err := fmt.Errorf("the calendar of %s does not go to %s", p.field, first.Format("January 2006"))
	return view.Month{}, unusableCalendar{err}
}

func monthsBetween(from, to time.Time) int {
	return (to.Year()-from.Year())*12 + int(to.Month()-from.Month())
}

// monthOption is empty if the list lacks the month.
func monthOption(list *view.Element, month time.Month) string {
	for _, option := range list.Options() {
		if named := view.MonthIn(option + " 2000"); !named.IsZero() && named.Month() == month {
			return option
		}
	}
	return ""
}

// turn presses the button that goes furthest without going too far. How far each goes is found by trying.
func (p *datePicker) turn(ctx context.Context, calendar *view.Calendar, distance int) error {
	buttons, way := calendar.Later, 1
	if distance < 0 {
		buttons, way = calendar.Earlier, -1
	}
	var best *view.Element
	for _, button := range buttons {
		stride, tried := p.strides[keyOf(button)]
		if !tried && (best == nil || distance*way >= 12) {
			best = button
			break
		}
		if stride > 0 && stride <= distance*way && (best == nil || stride > p.strides[keyOf(best)]) {
			best = button
		}
	}
	if best == nil {
		return nil
	}
	if err := p.Click(ctx, best); err != nil {
		return err
	}
	if now := p.calendar(); now != nil {
		p.strides[keyOf(best)] = way * monthsBetween(calendar.Months[0].First, now.Months[0].First)
	}
	return nil
}

// keyOf is the same for a button after the calendar has been drawn anew.
func keyOf(button *view.Element) string {
	class, _, _ := strings.Cut(button.Attr("class"), " ")
	return button.Name() + " " + class
}

// enter sets one of the calendar's own fields, whose value is no part of the form. A list that lacks it is left alone.
func (p *datePicker) enter(ctx context.Context, field *view.Element, value string) error {
	if field.IsReadOnly() || field.IsSelect() && !slices.Contains(field.Options(), value) {
		return nil
	}
	field, err := p.permit(ctx, tool.Interact, "set", field)
	switch {
	case err != nil:
	case field.IsSelect():
		err = p.Tab().SelectOptions(ctx, field, []string{value})
	default:
		err = p.Tab().Type(ctx, field, value, browser.NormalPace)
	}
	if err == nil {
		_, err = p.Look(ctx)
	}
	return err
}

func (p *datePicker) setClock(ctx context.Context, at time.Time) error {
	calendar := p.calendar()
	if calendar == nil {
		return fmt.Errorf("the calendar of %s closed before its time was set", p.field)
	}
	parts := []string{at.Format("15"), at.Format("04"), at.Format("05")}
	switch {
	case len(calendar.Clock) == 1:
		parts = []string{at.Format("15:04")}
	case calendar.Meridiem != nil:
		parts[0] = at.Format("03")
	}
	for i, field := range calendar.Clock[:min(len(calendar.Clock), len(parts))] {
		field, err := p.again(ctx, field)
		if err == nil {
			err = p.enter(ctx, field, parts[i])
		}
		if err != nil {
			return err
		}
	}
	if calendar = p.calendar(); calendar != nil && calendar.Meridiem != nil {
		if isLate := strings.ContainsAny(calendar.Meridiem.Caption(), "pP下"); isLate != (at.Hour() >= 12) {
			return p.Click(ctx, calendar.Meridiem)
		}
	}
	return nil
}

// finish confirms the choice, shuts the calendar and reads the field back.
func (p *datePicker) finish(ctx context.Context, text string) error {
	if calendar := p.calendar(); calendar != nil && calendar.Floats && calendar.Confirm != nil && !calendar.Confirm.Disabled() {
		if err := p.Click(ctx, calendar.Confirm); err != nil {
			return err
		}
	}
	focus, err := p.Tab().Focused(ctx)
	if err != nil {
		return err
	}
	p.calendar()
	// A range that has moved on to its second field would forget the first if it were shut.
	if partner := p.field.Partner(); partner == nil || partner.Address() != focus || partner.Held() != "" {
		if err := p.close(ctx); err != nil {
			return err
		}
	}
	if p.calendar(); p.Page().At(p.field.Address()) == nil || HoldsDates(p.field, text) {
		return nil
	}
	return fmt.Errorf("%s holds %q after %s was picked in its calendar", p.field, view.Inline(p.field.Held(), 80), text)
}

func (p *datePicker) close(ctx context.Context) error {
	return p.dismiss(ctx, p.field, func() bool { return p.calendar() != nil && p.calendar().Floats })
}

// HoldsDates reports whether a field holds a date, a time or a range, in whatever spelling.
// A range may end in the next field.
func HoldsDates(field *view.Element, text string) bool {
	held := field.Held()
	if !field.IsField() && held == "" {
		held = field.Name()
	}
	if kind := field.Attr("type"); held != "" && (kind == "time" || kind == "month") {
		return held == nativeForm(kind, text)
	}
	if extract.ShowsMoments(held, text, time.Now()) {
		return true
	}
	partner := field.Partner()
	return partner != nil && len(extract.SplitDates(text)) == 2 && extract.ShowsMoments(held+"\n"+partner.Held(), text, time.Now())
}

// nativeForm writes a date or a time, as people write it, in the form that the browser's own pickers take.
func nativeForm(kind, text string) string {
	plain := ""
	switch kind {
	case "date":
		plain = extract.PlainDate(text, time.Now())
	case "time":
		plain = extract.PlainTime(text)
	case "month":
		plain = extract.PlainMonth(text)
	case "datetime-local":
		if moments, err := extract.Moments(text, time.Now()); err == nil && len(moments) == 1 && moments[0].HasTime {
			plain = strings.TrimSuffix(moments[0].Format("2006-01-02T15:04:05"), ":00")
		}
	}
	if plain == "" {
		return text
	}
	return plain
}
