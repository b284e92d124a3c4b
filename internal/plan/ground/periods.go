package ground

import (
	"cmp"
	"embed"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"errand/internal/data/extract"
	"errand/internal/data/sense"
	"errand/internal/data/words"
)

//go:embed words
var wordFiles embed.FS

var vocabulary = words.Load(wordFiles)

// period is a stretch of days that a request names.
type period struct {
	// text is how the request writes it, with any word such as "before".
	text string
	// first and last are written as 2030-12-31, or as 12-31 if no year is given. One is empty for an open end.
	first, last string
	// day is there if its time is one day of a known year, whatever word stands with that.
	day string
	// start and end are its place in the request.
	start, end int
}

const (
	monthName = `(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b`
	dayNumber = `(\d{1,2})(?:st|nd|rd|th)?\b`
	withYear  = `(?:,? (?:of )?(\d{4})\b)?`
)

// spelling is a way of writing a time. year, month and day are the numbers of its groups, or zero.
type spelling struct {
	*regexp.Regexp
	year, month, day int
}

// The longer spellings come first.
var spellings = []spelling{
	{regexp.MustCompile(`\b(\d{4})[-/](\d\d?)[-/](\d\d?)\b`), 1, 2, 3},
	{regexp.MustCompile(`\b(\d\d?)\.(\d\d?)\.(\d{4})\b`), 3, 2, 1},
	{regexp.MustCompile(`(?i)\b` + dayNumber + ` (?:of )?` + monthName + withYear), 3, 2, 1},
	{regexp.MustCompile(`\b` + monthName + `\.? (?:the )?` + dayNumber + withYear), 3, 1, 2},
	{regexp.MustCompile(`\b` + monthName + withYear), 2, 1, 0},
	{vocabulary.Regexp(`(?:(\d{4}) ?年 ?)?(\d{1,2}|<months>) ?月份?(?: ?(\d{1,2}) ?[日号])?`), 1, 2, 3},
	{regexp.MustCompile(`\b((?:19|20)\d\d)\b(?: ?年)?`), 1, 0, 0},
}

var (
	nearDay    = vocabulary.Regexp(`(?i)<day>`)
	nearPeriod = vocabulary.Regexp(`(?i)(?:(<last>)|<this>|(<next>)) ?(?:(<week>)|(<month>)|<year>)`)
	wordBefore = vocabulary.Regexp(`(?i)\b(?:(<before>)|(<until>)|(<after>)|(<since>)) (?:the )?$`)
	wordAfter  = vocabulary.Regexp(`^ ?(?:(<beforeAfterwards>)|()(<afterAfterwards>)|(<sinceAfterwards>))`)
	joining    = vocabulary.Regexp(`(?i)^ ?<through> ?$`)
	modal      = regexp.MustCompile(`\bMay( (?:I|we)\b)`)
	opensRange = regexp.MustCompile(`(?i)(between|from) $`)
)

// periodsIn lists those that stand outside a text's quotations, in order.
func periodsIn(text string, now time.Time) (periods []period) {
	bare := text
	for _, quotation := range sense.Quoted(text) {
		bare = strings.Replace(bare, quotation, strings.Repeat("_", len(quotation)), 1)
	}
	bare = modal.ReplaceAllString(bare, "___$1")
	take := func(pattern *regexp.Regexp, read func(groups []string) period) {
		for _, at := range pattern.FindAllStringIndex(bare, -1) {
			p := read(pattern.FindStringSubmatch(bare[at[0]:at[1]]))
			if p.start, p.end = at[0], at[1]; p.first != "" {
				periods, bare = append(periods, p), bare[:at[0]]+strings.Repeat("_", at[1]-at[0])+bare[at[1]:]
			}
		}
	}
	for _, s := range spellings {
		take(s.Regexp, func(groups []string) period { return s.read(groups, now) })
	}
	take(nearDay, func(groups []string) period { return oneDay(extract.PlainDate(groups[0], now)) })
	take(nearPeriod, func(groups []string) period { return around(groups, now) })
	slices.SortFunc(periods, func(a, b period) int { return a.start - b.start })
	periods = joinRanges(periods, text)
	for i, p := range periods {
		periods[i] = p.withItsWord(text, now)
	}
	return periods
}

func oneDay(day string) period { return period{first: day, last: day, day: day} }

func (s spelling) read(groups []string, now time.Time) period {
	groups[0] = "" // for the parts that it lacks
	year, _ := strconv.Atoi(groups[s.year])
	day, _ := strconv.Atoi(groups[s.day])
	month := monthOf(groups[s.month])
	if s.month == 0 {
		return period{first: groups[s.year] + "-01-01", last: groups[s.year] + "-12-31"}
	}
	const leapYear = 2000
	date := time.Date(cmp.Or(year, leapYear), time.Month(month), max(day, 1), 0, 0, 0, 0, time.UTC)
	layout := time.DateOnly
	if year == 0 {
		layout = "01-02"
	}
	switch {
	case int(date.Month()) != month:
		return period{}
	case day == 0:
		return period{first: date.Format(layout), last: date.AddDate(0, 1, -1).Format(layout)}
	case year == 0:
		return period{first: date.Format(layout), last: date.Format(layout), day: nearby(date.Format(layout), now)}
	}
	return oneDay(date.Format(layout))
}

func monthOf(text string) int {
	if number, err := strconv.Atoi(text); err == nil {
		return number
	}
	if date, err := time.Parse("Jan", text); err == nil {
		return int(date.Month())
	}
	return 1 + slices.Index(vocabulary.List("months"), text)
}

// nearby gives a day such as 12-31 the year in which it is close to today. It is empty if there is none.
func nearby(day string, now time.Time) string {
	const reach = 100 * 24 * time.Hour
	for year := now.Year() - 1; year <= now.Year()+1; year++ {
		if date, err := time.Parse(time.DateOnly, strconv.Itoa(year)+"-"+day); err == nil && date.Sub(now).Abs() < reach {
			return date.Format(time.DateOnly)
		}
	}
	return ""
}

// around reads the groups of nearPeriod. A week begins on Monday.
func around(groups []string, now time.Time) period {
	shift := min(1, len(groups[2])) - min(1, len(groups[1]))
	first := time.Date(now.Year()+shift, 1, 1, 0, 0, 0, 0, time.UTC)
	last := first.AddDate(1, 0, -1)
	switch {
	case groups[3] != "":
		first = now.AddDate(0, 0, 7*shift-int(now.Weekday()+6)%7)
		last = first.AddDate(0, 0, 6)
	case groups[4] != "":
		first = time.Date(now.Year(), now.Month()+time.Month(shift), 1, 0, 0, 0, 0, time.UTC)
		last = first.AddDate(0, 1, -1)
	}
	return period{first: first.Format(time.DateOnly), last: last.Format(time.DateOnly)}
}

// joinRanges makes one period of "between May and June 2030".
func joinRanges(periods []period, text string) (joined []period) {
	for _, p := range periods {
		if len(joined) == 0 {
			joined = append(joined, p)
			continue
		}
		from := &joined[len(joined)-1]
		between := text[from.end:p.start]
		isRange := joining.MatchString(between) && (opensRange.MatchString(text[:from.start]) || strings.ContainsAny(between, "-–到至"))
		if !isRange || len(from.first) > len(p.last) {
			joined = append(joined, p)
			continue
		}
		*from = period{first: p.last[:len(p.last)-len(from.first)] + from.first, last: p.last, start: from.start, end: p.end}
	}
	return joined
}

// withItsWord opens a period at one end, if a word such as "before" stands with it. Without a year, it is this year's.
func (p period) withItsWord(text string, now time.Time) period {
	groups := wordBefore.FindStringSubmatch(text[:p.start])
	if groups != nil {
		p.start -= len(groups[0])
	} else if groups = wordAfter.FindStringSubmatch(text[p.end:]); groups != nil {
		p.end += len(groups[0])
	}
	if p.text = text[p.start:p.end]; groups == nil {
		return p
	}
	shifted := func(day string, days int) string {
		date, _ := time.Parse(time.DateOnly, now.Format("2006-")[:len(time.DateOnly)-len(day)]+day) // it was written from a date
		return date.AddDate(0, 0, days).Format(time.DateOnly)
	}
	if p.day != "" {
		p.first, p.last = p.day, p.day
	}
	switch {
	case groups[1] != "":
		p.first, p.last = "", shifted(p.first, -1)
	case groups[2] != "":
		p.first, p.last = "", shifted(p.last, 0)
	case groups[3] != "":
		p.first, p.last = shifted(p.last, 1), ""
	default:
		p.first, p.last = shifted(p.first, 0), ""
	}
	return p
}

// holds takes a day written as 2030-12-31, or an empty text.
func (p period) holds(day string) bool {
	if day == "" {
		return false
	}
	if day = day[len(day)-max(len(p.first), len(p.last)):]; p.last != "" && p.first > p.last { // it runs over a new year
		return day >= p.first || day <= p.last
	}
	return day >= p.first && (p.last == "" || day <= p.last)
}

func (p period) String() string {
	switch {
	case p.first == p.last:
		return "is " + p.first
	case p.first == "":
		return "is " + p.last + " or earlier"
	case p.last == "":
		return "is " + p.first + " or later"
	}
	return "is from " + p.first + " to " + p.last
}
