// Package timing finds the part of a request that says when errand is to do the rest, and reads it.
package timing

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Times says when something is to be done: at an Interval, after a Delay, or else by the clock.
type Times struct {
	Interval, Delay time.Duration
	Hour, Minute    int
	// Repeats is true for a time of each day, of each of the Weekdays, or of the DayOfMonth.
	Repeats    bool
	Weekdays   []time.Weekday
	DayOfMonth int
	// DaysAhead is one for tomorrow, and -1 for the next day on which the time comes.
	DaysAhead int
}

// Cron is the line for a time that Repeats.
func (t Times) Cron() string {
	var weekdays []string
	for _, day := range t.Weekdays {
		weekdays = append(weekdays, strings.ToLower(day.String()[:3]))
	}
	day := "*"
	if t.DayOfMonth > 0 {
		day = strconv.Itoa(t.DayOfMonth)
	}
	return fmt.Sprintf("%d %d %s * %s", t.Minute, t.Hour, day, cmp.Or(strings.Join(weekdays, ","), "*"))
}

// Moment is when a time by the clock that does not repeat comes, as seen from now. One of today may have passed.
func (t Times) Moment(now time.Time) time.Time {
	at := time.Date(now.Year(), now.Month(), now.Day()+max(0, t.DaysAhead), t.Hour, t.Minute, 0, 0, now.Location())
	for t.DaysAhead < 0 && (!at.After(now) || t.Weekdays != nil && !slices.Contains(t.Weekdays, at.Weekday())) {
		at = at.AddDate(0, 0, 1)
	}
	return at
}

// String says it in plain words.
func (t Times) String() string {
	clock := fmt.Sprintf("at %02d:%02d", t.Hour, t.Minute)
	var weekdays []string
	for _, day := range t.Weekdays {
		weekdays = append(weekdays, day.String())
	}
	switch {
	case t.Interval > 0:
		return "every " + strings.TrimPrefix(spanInWords(t.Interval), "1 ")
	case t.Delay > 0:
		return "once, in " + spanInWords(t.Delay)
	case !t.Repeats:
		return "once, " + clock
	case t.DayOfMonth > 0:
		return fmt.Sprintf("on day %d of every month %s", t.DayOfMonth, clock)
	}
	return fmt.Sprintf("every %s %s", cmp.Or(strings.Join(weekdays, ", "), "day"), clock)
}

const (
	day  = 24 * time.Hour
	week = 7 * day
)

func spanInWords(span time.Duration) string {
	unit, name := time.Minute, "minute"
	switch {
	case span%day == 0:
		unit, name = day, "day"
	case span%time.Hour == 0:
		unit, name = time.Hour, "hour"
	}
	if span > unit {
		name += "s"
	}
	return fmt.Sprintf("%d %s", span/unit, name)
}
