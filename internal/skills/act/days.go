package act

import (
	"context"
	"errors"
	"fmt"
	"time"

	"errand/internal/data/extract"
	"errand/internal/skills/session"
)

type dayArgs struct {
	Date string `json:"date" jsonschema:"Such as 2030-12-31"`
}

// pickDay is for a calendar that has no field, or whose field takes more than a day. It leaves the calendar open.
func (s *Skill) pickDay(ctx context.Context, args dayArgs) (session.Reply, error) {
	dates, err := extract.Moments(args.Date, time.Now())
	if err != nil {
		return session.Reply{}, err
	}
	if len(dates) != 1 || dates[0].HasTime {
		return session.Reply{}, fmt.Errorf("%q is more than a day: pick one at a time", args.Date)
	}
	page, err := s.Look(ctx)
	if err != nil {
		return session.Reply{}, err
	}
	p := &datePicker{Skill: s, field: page.CalendarHolder(), closed: page, strides: map[string]int{}, isFieldless: true}
	if p.field == nil {
		return session.Reply{}, errors.New("the page shows no calendar, or several: open one first")
	}
	if err := p.pick(ctx, dates[0]); err != nil {
		return session.Reply{}, err
	}
	return s.Report(ctx, "Picked "+dates[0].Format("2 January 2006")+".")
}
