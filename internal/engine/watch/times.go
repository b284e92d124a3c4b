package watch

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"errand/internal/data/sense"
)

// The grammar of times. It is for texts about which the markup says nothing.
const (
	unitForm     = `(?:<second>|<minute>|<hour>|<day>|<week>|<longer>)`
	portionForm  = `<amount>(?: <half>)? ?` + unitForm + `(?: ?<half>)?`
	durationForm = `<roughly>?` + portionForm + `(?:<and>` + portionForm + `)*`
	clockForm    = `(?:(?:<morning>|<afternoon>) ?)?\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?(?:<morning>|<afternoon>))?`
	dayForm      = `\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d|(?:\d{4}年)?\d\d?月\d\d?日|` +
		`<month>\.? \d\d?<ordinal>?\b(?:,? \d{4})?|\b\d\d?<ordinal>? <month>(?:,? \d{4})?`
	dateForm = `<on>?(?:<weekday>,? )?(?:` + dayForm + `)(?: ?<weekday>)?`
	// nearDayForm names a day only to someone who knows what day it is.
	nearDayForm = `(?:<today>|<yesterday>|<tomorrow>|<weekday>)`
)

var (
	timePattern = vocabulary.Regexp(`(?i)` +
		`((?:(?:` + dateForm + `|` + nearDayForm + `),?[ T]?<at>?)?` + clockForm + `(?:,? ` + dateForm + `)?|` + dateForm + `)|` +
		`(` + durationForm + `<ago>|<age>|<renderTime>)|` +
		`(<within>` + durationForm + `|` + durationForm + `<ahead>|<tomorrow>|<today>)`)
	// kindOfGroup is what each group of timePattern finds.
	kindOfGroup = []tokenKind{1: stamp, 2: age, 3: countdown}

	portionPattern = vocabulary.Regexp(`(?i)(\d+|<amount>) ?(?:(<longer>)|(<week>)|(<day>)|(<hour>)|(<minute>)|(<second>))`)
	clockPattern   = regexp.MustCompile(`(\d\d?):(\d\d)(:\d\d)?`)
	number         = regexp.MustCompile(`\d+`)
	fullDay        = vocabulary.Regexp(`(?i)` + dayForm)
	morning        = vocabulary.Regexp(`(?i)<morning>`)
	afternoon      = vocabulary.Regexp(`(?i)<afternoon>`)
	today          = vocabulary.Regexp(`(?i)<today>`)
	yesterday      = vocabulary.Regexp(`(?i)<yesterday>`)
	tomorrow       = vocabulary.Regexp(`(?i)<tomorrow>`)
	weekday        = vocabulary.Regexp(`(?i)<weekday>`)
)

const day = 24 * time.Hour

// unitOfGroup is the length of each unit of portionPattern.
var unitOfGroup = []time.Duration{2: 30 * day, 3: 7 * day, 4: day, 5: time.Hour, 6: time.Minute, 7: time.Second}

type timeSpan struct {
	kind       tokenKind
	start, end int
}

func timeSpans(text string) (spans []timeSpan) {
	isInWord := func(at int) bool {
		return at > 0 && at < len(text) && isLatinOrDigit(text[at-1]) && isLatinOrDigit(text[at])
	}
	for from := 0; from < len(text); {
		match := timePattern.FindStringSubmatchIndex(text[from:])
		if match == nil {
			break
		}
		span := timeSpan{start: from + match[0], end: from + match[1]}
		for group, kind := range kindOfGroup {
			if match[2*group] >= 0 {
				span.kind = kind
			}
		}
		if isInWord(span.start) || span.kind != stamp && isInWord(span.end) {
			from = span.start + 1
			continue
		}
		spans, from = append(spans, span), span.end
	}
	return spans
}

func isLatinOrDigit(b byte) bool { return b < 0x80 && isAlphanumeric(rune(b)) }

// interval is the time between two sightings of a text.
type interval struct {
	from, to time.Time
	// once is true if there is no second look, which would show that a clock with seconds runs.
	once bool
}

// explains reports whether one token has become another only because the time has passed.
func (i interval) explains(old, now token) bool {
	switch {
	case old.kind == dated && now.kind == dated:
		return isSameTime(old, now)
	case old.kind == now.kind && old.text == now.text:
		return true
	case old.kind == age: // many sites give the date once it is long ago
		return now.kind == age || now.kind == stamp && fullDay.MatchString(now.text)
	case old.kind == countdown && now.kind == countdown:
		return i.countsDown(old.text, now.text)
	case old.kind == countdown && now.kind == age:
		left, _, known := timeLeft(old.text)
		return known && i.to.Sub(i.from) >= left/2
	case old.kind == stamp && now.kind == stamp:
		return i.isPresent(old.text, i.from) && i.isPresent(now.text, i.to) || i.namesSameMoment(old.text, now.text)
	}
	return false
}

func isSameTime(old, now token) bool {
	if !old.time.FromTitle || !now.time.FromTitle {
		return old.time.Exact == now.time.Exact
	}
	// A lone word under a tooltip, such as "Open", is more likely a state than an age.
	isLoneWord := func(text string) bool { return !sense.HasDigit(text) && !strings.Contains(text, " ") }
	if isLoneWord(old.text) && isLoneWord(now.text) {
		return old.text == now.text
	}
	return old.time.Exact == now.time.Exact
}

// countsDown is true if a countdown has gone down by about as much as has passed.
func (i interval) countsDown(old, now string) bool {
	before, oldUnit, oldKnown := timeLeft(old)
	after, unit, known := timeLeft(now)
	drop, passed := before-after, i.to.Sub(i.from)
	return oldKnown && known && drop > 0 && passed >= drop/2 && (passed-drop).Abs() <= max(oldUnit, unit)
}

// timeLeft reads a countdown, and gives the smallest unit in it. An amount in words is known only if it is one.
func timeLeft(text string) (left, unit time.Duration, known bool) {
	if tomorrow.MatchString(text) {
		return day, day, true
	}
	if today.MatchString(text) {
		return 0, day, true
	}
	for _, match := range portionPattern.FindAllStringSubmatch(text, -1) {
		amount, err := strconv.ParseUint(match[1], 10, 12)
		if one.MatchString(match[1]) {
			amount, err = 1, nil
		}
		if err != nil {
			return 0, 0, false
		}
		unit = unitOfGroup[2+slices.IndexFunc(match[2:], func(name string) bool { return name != "" })]
		left += time.Duration(amount) * unit
	}
	return left, unit, unit != 0
}

var one = vocabulary.Regexp(`(?i)^<one>$`)

// clockLag is how long before a look the page may have read the time that it shows.
const clockLag = 30 * time.Second

// isPresent is true for a clock that showed the time at which it was seen, here or in UTC.
func (i interval) isPresent(text string, seen time.Time) bool {
	clock := clockPattern.FindStringSubmatch(text)
	if clock == nil || clock[3] != "" && !i.once {
		return false
	}
	hour, minute := hourAndMinute(text)
	return slices.ContainsFunc([]time.Time{seen, seen.Add(-clockLag)}, func(at time.Time) bool {
		shows := func(at time.Time) bool { return at.Hour() == hour && at.Minute() == minute && mayBeOn(text, at) }
		return shows(at.Local()) || shows(at.UTC())
	})
}

// hourAndMinute gives -1 for a text with no time of day.
func hourAndMinute(text string) (hour, minute int) {
	clock := clockPattern.FindStringSubmatch(text)
	if clock == nil {
		return -1, -1
	}
	hour, _ = strconv.Atoi(clock[1]) // they are digits
	minute, _ = strconv.Atoi(clock[2])
	switch {
	case afternoon.MatchString(text):
		hour = hour%12 + 12
	case morning.MatchString(text):
		hour %= 12
	}
	return hour, minute
}

// mayBeOn is false for a text whose date lacks the day of the month. The order of its parts may be any.
func mayBeOn(text string, date time.Time) bool {
	written := fullDay.FindString(text)
	return written == "" || slices.ContainsFunc(number.FindAllString(written, -1), func(digits string) bool {
		return strings.TrimPrefix(digits, "0") == strconv.Itoa(date.Day())
	})
}

// namesSameMoment is true where "Today 10:15" has become "Yesterday 10:15", "Thu 10:15" or a date.
func (i interval) namesSameMoment(old, now string) bool {
	then, isNear := nearDay(old, i.from.Local())
	oldHour, oldMinute := hourAndMinute(old)
	hour, minute := hourAndMinute(now)
	if !isNear || hour >= 0 && (hour != oldHour || minute != oldMinute) {
		return false
	}
	if date, isNear := nearDay(now, i.to.Local()); isNear {
		return date.Format(time.DateOnly) == then.Format(time.DateOnly)
	}
	return fullDay.MatchString(now) && mayBeOn(now, then)
}

// nearDay is the day that a text names by a word. A day of the week is the latest such.
func nearDay(text string, seen time.Time) (date time.Time, found bool) {
	switch {
	case fullDay.MatchString(text):
		return seen, false
	case today.MatchString(text):
		return seen, true
	case yesterday.MatchString(text):
		return seen.AddDate(0, 0, -1), true
	case tomorrow.MatchString(text):
		return seen.AddDate(0, 0, 1), true
	}
	name := strings.ToLower(weekday.FindString(text))
	for back := range 7 {
		date = seen.AddDate(0, 0, -back)
		if slices.ContainsFunc(vocabulary.List(date.Weekday().String()), func(part string) bool { return strings.Contains(name, part) }) {
			return date, true
		}
	}
	return seen, false
}
