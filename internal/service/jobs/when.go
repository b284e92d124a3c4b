package jobs

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // for machines that have no zones of their own

	"github.com/robfig/cron/v3"
)

// When says when a schedule runs. Its JSON is a stored format.
type When struct {
	At    string `json:"at,omitempty" jsonschema:"Once, at a time such as 2030-12-31 17:45 or 17:45; with every, the first time"`
	In    string `json:"in,omitempty" jsonschema:"The same after a delay, such as 90m"`
	Every string `json:"every,omitempty" jsonschema:"An interval such as 30m, 12h or 7d"`
	Cron  string `json:"cron,omitempty" jsonschema:"Minute, hour, day, month and weekday, or such as @daily"`
	Zone  string `json:"zone,omitempty" jsonschema:"Such as Europe/Berlin; by default that of the service's machine"`
	// Missed is for a time at which the service was not running, or the last run had not ended.
	Missed string `json:"missed,omitempty" jsonschema:"run (once, the default) or skip"`
}

// minInterval is the shortest between two runs.
const minInterval = time.Second

var days = regexp.MustCompile(`^(\d{1,4})d`)

// ParseSpan reads a duration, which may begin with days.
func ParseSpan(text string) (span time.Duration, err error) {
	rest := text
	if found := days.FindStringSubmatch(text); found != nil {
		count, _ := strconv.Atoi(found[1])
		span, rest = time.Duration(count)*24*time.Hour, cmp.Or(text[len(found[0]):], "0")
	}
	more, err := time.ParseDuration(rest)
	if err != nil || more < 0 || span+more < minInterval {
		return 0, fmt.Errorf("%q is not a time span of at least a second, such as 90s, 30m, 12h or 7d", text)
	}
	return span + more, nil
}

// Daily is the cron line for a time of each day, such as 08:30.
func Daily(clock string) (string, error) {
	at, err := time.Parse("15:04", clock)
	if err != nil {
		return "", badInput("%q is not a time of day, such as 08:30", clock)
	}
	return fmt.Sprintf("%d %d * * *", at.Minute(), at.Hour()), nil
}

// timetable is a When that has been read.
type timetable struct {
	zone  *time.Location
	every time.Duration
	cron  *cron.SpecSchedule
}

var sunday = regexp.MustCompile(`(^|,)7($|,)`)

func (w When) timetable() (t timetable, err error) {
	t.zone, err = time.LoadLocation(cmp.Or(w.Zone, "Local"))
	if err != nil {
		return t, fmt.Errorf("there is no time zone %q: name one such as Europe/Berlin, Asia/Shanghai or UTC", w.Zone)
	}
	if w.Every != "" {
		t.every, err = ParseSpan(w.Every)
		return t, err
	}
	if w.Cron == "" {
		return t, nil
	}
	fields := strings.Fields(w.Cron)
	if len(fields) == 5 { // the parser knows Sunday only as 0
		if from, ranged := strings.CutSuffix(fields[4], "-7"); ranged {
			fields[4] = from + "-6,0"
		}
		fields[4] = sunday.ReplaceAllString(fields[4], "${1}0$2")
	}
	var parsed cron.Schedule
	if err = errors.New("give its zone apart from it"); !strings.Contains(w.Cron, "TZ=") {
		parsed, err = cron.ParseStandard(strings.Join(fields, " "))
	}
	if t.cron, _ = parsed.(*cron.SpecSchedule); t.cron == nil {
		return t, fmt.Errorf("cannot read the cron line %q (%w): it is minute, hour, day, month and weekday, as in \"30 8 * * mon-fri\"", w.Cron, cmp.Or(err, errors.New("an interval is given apart from it")))
	}
	return t, nil
}

// first checks it, and returns its first time.
func (w When) first(now time.Time) (time.Time, error) {
	t, err := w.timetable()
	switch {
	case err != nil:
		return now, err
	case w.Missed != "" && w.Missed != "run" && w.Missed != "skip":
		return now, fmt.Errorf("what is done about a missed time is run or skip, not %q", w.Missed)
	case w.At+w.In+w.Every+w.Cron == "", w.At != "" && w.In != "", w.Cron != "" && w.At+w.In+w.Every != "":
		return now, errors.New("say when, by one of: at a time, in a while, every so often, daily, or a cron line")
	case w.In != "":
		delay, err := ParseSpan(w.In)
		return now.Add(delay), err
	case w.At != "":
		return t.moment(w.At, now)
	}
	if next := t.next(now, now); !next.IsZero() {
		return next, nil
	}
	return now, fmt.Errorf("the cron line %q names no time in the next five years", w.Cron)
}

func (t timetable) moment(text string, now time.Time) (time.Time, error) {
	if line, err := Daily(text); err == nil {
		daily, _ := When{Cron: line}.timetable()
		daily.zone = t.zone
		return daily.next(now, now), nil
	}
	at, err := time.Parse(time.RFC3339, text)
	for _, layout := range []string{"2006-01-02 15:04", "2006-01-02T15:04", time.DateTime, "2006-01-02T15:04:05"} {
		if wall, unlike := time.Parse(layout, text); unlike == nil {
			at, err = t.instant(wall), nil
		}
	}
	if err != nil {
		return now, fmt.Errorf("%q is not a time such as 2030-12-31 17:45, or 17:45", text)
	}
	if !at.After(now) {
		return now, fmt.Errorf("%s has passed", text)
	}
	return at, nil
}

const everyHour = 1<<24 - 1

// next is the first time after now, for a schedule that was due at last. It is zero if there is none.
func (t timetable) next(last, now time.Time) time.Time {
	switch {
	case t.every > 0:
		return last.Add((now.Sub(last)/t.every + 1) * t.every)
	case t.cron == nil:
		return time.Time{}
	case t.cron.Hour&everyHour == everyHour: // it goes by the hours as they pass, however the clock names them
		return t.cron.Next(now.In(t.zone))
	}
	// The cron library's own calculation would run twice in an hour that the clock repeats, and never in one that it skips.
	for wall := t.cron.Next(t.wall(now)); !wall.IsZero(); wall = t.cron.Next(wall) {
		if at := t.instant(wall); at.After(now) {
			return at
		}
	}
	return time.Time{}
}

// coming lists the next few times of a schedule that is due at first.
func (t timetable) coming(first time.Time) []time.Time {
	times := []time.Time{}
	for at := first; !at.IsZero() && len(times) < timesShown; {
		times = append(times, at.In(t.zone))
		at = t.next(at, slices.MaxFunc([]time.Time{at, time.Now()}, time.Time.Compare))
	}
	return times
}

// Times lists the first few times, for a person to see before they agree.
func (w When) Times() ([]time.Time, error) {
	first, err := w.first(time.Now())
	if err != nil {
		return nil, BadInput{err}
	}
	t, err := w.timetable()
	return t.coming(first), err
}

// wall is what the zone's clocks show at an instant, as a time in UTC.
func (t timetable) wall(at time.Time) time.Time {
	_, offset := at.In(t.zone).Zone()
	return at.UTC().Add(time.Duration(offset) * time.Second)
}

// instant is when the zone's clocks first show a time, or jump over it.
func (t timetable) instant(wall time.Time) time.Time {
	var readings []time.Time
	for _, near := range []time.Time{wall.AddDate(0, 0, -1), wall.AddDate(0, 0, 1)} {
		readings = append(readings, wall.Add(near.Sub(t.wall(near))))
	}
	slices.SortFunc(readings, time.Time.Compare)
	for _, at := range readings {
		if t.wall(at).Equal(wall) {
			return at.In(t.zone)
		}
	}
	jump, _ := readings[1].In(t.zone).ZoneBounds()
	return jump
}

// String says it in words.
func (w When) String() string {
	switch {
	case w.Cron != "":
		return strings.TrimSpace("cron " + w.Cron + " " + w.Zone)
	case w.Every != "":
		return "every " + w.Every
	}
	return "once"
}
