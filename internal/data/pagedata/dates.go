package pagedata

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// moment is a value that is a date or a time.
type moment struct {
	time.Time
	// text is the value if that is written in ISO 8601, and zoned is true if it names one instant.
	text  string
	zoned bool
}

// The years from 2001 to 2096, in seconds since 1970.
const (
	earliest = 1e9
	latest   = 4e9
)

func readMoment(value string, zone *time.Location) (moment, bool) {
	if count, err := strconv.ParseInt(value, 10, 64); err == nil {
		if count >= earliest && count <= latest {
			count *= 1000
		}
		return moment{Time: time.UnixMilli(count).UTC(), zoned: true}, count >= 1000*earliest && count <= 1000*latest
	}
	if len(value) < len(time.DateOnly) || value[4] != '-' {
		return moment{}, false
	}
	standard := strings.Replace(value, " ", "T", 1)
	if t, err := time.Parse(time.RFC3339, standard); err == nil {
		return moment{t, value, true}, true
	}
	for _, layout := range []string{"2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if t, err := time.ParseInLocation(layout, standard, zone); err == nil {
			return moment{t, value, false}, true
		}
	}
	return moment{}, false
}

func (m moment) String() string {
	if m.text != "" {
		return m.text
	}
	return m.Format(time.RFC3339Nano)
}

// asDates reads a column as dates in the value's own zone, or in the browser's. An instant is
// written in the zone that the screen shows it in, so that its day is the one that a person sees.
func (c column) asDates(now time.Time) []string {
	for _, isLocal := range []bool{false, true} {
		values := c.each(func(cell, value string) (string, bool) {
			m, ok := readMoment(value, now.Location())
			if _, offset := m.In(now.Location()).Zone(); isLocal && m.zoned && offset != 0 {
				m = moment{Time: m.In(now.Location())}
			}
			if cell == m.Format(time.DateOnly) && m.Hour()+m.Minute()+m.Second() == 0 {
				return cell, ok
			}
			return m.String(), ok && shows(cell, m.Time)
		})
		if values != nil {
			return values
		}
	}
	return nil
}

var (
	digitRun  = regexp.MustCompile(`\d+`)
	letterRun = regexp.MustCompile(`\pL{3,}`)
)

// shows is true if each of a cell's numbers is another part of a time, and it has the day and the month.
func shows(cell string, t time.Time) bool {
	var numbers []int
	for _, digits := range digitRun.FindAllString(cell, -1) {
		number, _ := strconv.Atoi(digits)
		numbers = append(numbers, number)
	}
	count := len(numbers)
	take := func(choices ...int) bool {
		i := slices.IndexFunc(numbers, func(number int) bool { return slices.Contains(choices, number) })
		if i >= 0 {
			numbers = slices.Delete(numbers, i, i+1)
		}
		return i >= 0
	}
	month, hasWord := monthNamedIn(cell)
	hasDay := take(t.Day())
	hasMonth := month == t.Month() || month == 0 && (take(int(t.Month())) || hasWord && count > 1)
	take(t.Year(), t.Year()%100)
	take(t.Minute())
	take(t.Hour(), (t.Hour()+11)%12+1)
	take(t.Second())
	take(t.Nanosecond() / int(time.Millisecond))
	return hasDay && hasMonth && len(numbers) == 0
}

// monthNamedIn is zero for a cell with no English month. Any word may be the month in another language.
func monthNamedIn(cell string) (month time.Month, hasWord bool) {
	words := letterRun.FindAllString(strings.ToLower(cell), -1)
	for month := time.January; month <= time.December; month++ {
		if slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(strings.ToLower(month.String()), word) }) {
			return month, true
		}
	}
	return 0, len(words) > 0
}

const day = 24 * time.Hour

var ageUnits = []time.Duration{time.Second, time.Minute, time.Hour, day, 7 * day, 30 * day, 365 * day}

// maxWordings is the most ways in which a language words an age: each unit, in the singular and the plural.
const maxWordings = 16

// maxWordedAge is the oldest that a cell without a number, such as "a year ago", may be.
const maxWordedAge = 2 * 365 * day

// asAges reads cells such as "3 days ago" in any language. Most cells must have a number, and the same words must be
// the same unit in every row. Words that are nowhere beside two different numbers prove nothing.
func (c column) asAges(now time.Time) []string {
	units, counts, numbered := map[string][]time.Duration{}, map[string]map[string]bool{}, 0
	values := c.each(func(cell, value string) (string, bool) {
		m, ok := readMoment(value, now.Location())
		age, numbers := now.Sub(m.Time).Abs(), digitRun.FindAllString(cell, -1)
		if !ok || len(numbers) != 1 {
			return m.String(), ok && len(numbers) == 0 && cell != "" && age < maxWordedAge
		}
		count, _ := strconv.ParseFloat(numbers[0], 64)
		words := strings.Replace(cell, numbers[0], "", 1)
		if counts[words] == nil {
			units[words], counts[words] = slices.Clone(ageUnits), map[string]bool{}
		}
		units[words] = slices.DeleteFunc(units[words], func(unit time.Duration) bool {
			drawnAgo := float64(2*time.Minute) / float64(unit) // the page may have been read that long before now
			return math.Abs(float64(age)/float64(unit)-count) > 1+drawnAgo || age < unit/2
		})
		counts[words][numbers[0]], numbered = true, numbered+1
		return m.String(), strings.ContainsFunc(words, unicode.IsLetter) && len(units[words]) > 0
	})
	proofs := 0
	for _, numbers := range counts {
		proofs += len(numbers) - 1
	}
	if 2*numbered <= len(c.cells) || proofs == 0 || len(counts) > maxWordings {
		return nil
	}
	return values
}
