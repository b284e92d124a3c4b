package timing

import (
	"cmp"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"errand/internal/data/sense"
)

// phrase is a run of pieces in a request, with what they say.
type phrase struct {
	start, end, pieces int

	repeats, isMonthly, isUnreadable bool
	period, delay                    time.Duration
	weekdays                         []time.Weekday
	dayOfMonth, daysAhead            int
	hasDay, hasClock                 bool
	hour, minute                     int
	// part is a key of usualHours, and half is the a of "am" or the p of "pm".
	part, half string
}

var (
	gap        = vocabulary.Regexp(`(?i)^\s*(?:<joint>\s*)?`)
	insideWord = regexp.MustCompile(`^(?:\w\w|\d[,:]\d|\w?[@./=-]\w)`)
)

// isEdge is false inside a word, a number, an address or the name of a file.
func isEdge(text string, at int) bool { return at == 0 || !insideWord.MatchString(text[at-1:]) }

// phrasesIn lists the times that a request speaks of outside its quotations.
func phrasesIn(request string) (phrases []phrase) {
	for _, quotation := range sense.Quoted(request) {
		request = hideQuotation(request, quotation)
	}
	for at := 0; at < len(request); {
		p := phrase{start: at, end: at}
		for next := at; isEdge(request, at) && p.take(request, next); {
			next = p.end + len(gap.FindString(request[p.end:]))
		}
		if p.pieces > 0 {
			phrases = append(phrases, p)
		}
		_, size := utf8.DecodeRuneInString(request[at:])
		at = max(p.end, at+size)
	}
	return phrases
}

// hideQuotation blanks a text where it follows a quotation mark, and keeps all places as they are.
func hideQuotation(request, text string) string {
	for _, mark := range []string{`"`, "“", "「", "‘", "'"} {
		request = strings.ReplaceAll(request, mark+text, mark+strings.Repeat("#", len(text)))
	}
	return request
}

// maxPiece is in bytes.
const maxPiece = 64

// take adds the longest piece that begins at a place, if there is one.
func (p *phrase) take(request string, at int) bool {
	var best piece
	longest := []string{""}
	for _, candidate := range pieces {
		match := candidate.pattern.FindStringSubmatch(request[at:min(at+maxPiece, len(request))])
		if match != nil && len(match[0]) > len(longest[0]) && isEdge(request, at+len(match[0])) {
			best, longest = candidate, match
		}
	}
	if longest[0] == "" {
		return false
	}
	groups := map[string]string{}
	for i, name := range best.pattern.SubexpNames() {
		groups[name] = cmp.Or(groups[name], longest[i])
	}
	best.note(p, groups)
	p.end, p.pieces = at+len(longest[0]), p.pieces+1
	return true
}

// times reports false for pieces that do not go together, such as "every two hours at 8".
func (p phrase) times() (t Times, ok bool) {
	hasTime := p.hasClock || p.part != ""
	hasDays := p.weekdays != nil || p.isMonthly || p.dayOfMonth > 0 || p.hasDay
	switch {
	case p.isUnreadable:
		return Times{}, false
	case p.delay > 0:
		return Times{Delay: p.delay}, !p.repeats && !hasTime && !hasDays
	case p.period > 0 && p.period != day && (p.period != week || p.weekdays == nil):
		return Times{Interval: p.period}, !hasTime && !hasDays
	}
	t = Times{Repeats: p.repeats, Weekdays: p.weekdays, DayOfMonth: p.dayOfMonth, Minute: p.minute, DaysAhead: -1}
	if p.hasDay {
		t.DaysAhead = p.daysAhead
	}
	t.Hour, ok = p.hourOfDay()
	isOneKindOfDay := p.isMonthly == (p.dayOfMonth > 0) && (p.weekdays == nil || !p.isMonthly) && (!p.hasDay || !p.repeats && p.weekdays == nil)
	return t, ok && p.minute < 60 && isOneKindOfDay && (p.repeats || len(p.weekdays) < 2)
}

func (p phrase) hourOfDay() (hour int, ok bool) {
	isLate := p.part == "afternoon" || p.part == "evening" || p.part == "night"
	switch {
	case !p.hasClock:
		return usualHours[cmp.Or(p.part, "morning")], true
	case p.half == "a":
		return p.hour % 12, p.hour <= 12
	case p.half == "p":
		return p.hour%12 + 12, p.hour <= 12
	case p.hour == 12 && p.part != "" && p.part != "noon" && p.part != "afternoon":
		return 0, p.repeats && p.weekdays == nil // midnight, of a day that could be either
	case p.part == "night" && p.hour < 6:
		return p.hour, p.repeats && p.weekdays == nil
	case p.hour < 12 && isLate, p.hour < 3 && p.part == "noon":
		return p.hour + 12, true
	}
	return p.hour, p.hour < 24
}
