package extract

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"errand/internal/data/sense"
)

// Moment is a day, with or without a time.
type Moment struct {
	time.Time
	HasTime bool
}

// maxRangeText is more bytes than two dates with their times take.
const maxRangeText = 110

var (
	rangeJoint  = regexp.MustCompile(`(?i)\s+(?:to|until|through|and|[-/])\s+|\s*[–—~～至到→\n,;]\s*`)
	digitRun    = regexp.MustCompile(`\d+`)
	monthFirst  = regexp.MustCompile(`^(?:(\d\d?)[-/.]|([a-z]{3,9})\.?,? )(\d{4})$`)
	monthSecond = regexp.MustCompile(`^(\d{4}) ?[-/.年] ?(\d\d?) ?月?$`)
)

// SplitDates returns a text that is one date as it is, and the two ends of a range such as
// "2030-05-22 to 2030-06-17". It is nil for any other text.
func SplitDates(text string) []string {
	if text = strings.TrimSpace(text); len(text) > maxRangeText {
		return nil
	}
	if IsDate(text) {
		return []string{text}
	}
	for _, joint := range rangeJoint.FindAllStringIndex(text, -1) {
		if from, to := text[:joint[0]], text[joint[1]:]; IsDate(from) && IsDate(to) {
			return []string{from, to}
		}
	}
	return nil
}

// Moments reads a date, or the two ends of a range.
func Moments(text string, now time.Time) (moments []Moment, err error) {
	for _, part := range SplitDates(text) {
		moment, ok := momentOf(PlainDate(part, now))
		if !ok {
			return nil, fmt.Errorf("%q may be either of two days: write it as YYYY-MM-DD", part)
		}
		moment.HasTime = moment.HasTime || strings.Contains(part, ":") // midnight
		moments = append(moments, moment)
	}
	switch {
	case len(moments) == 0:
		return nil, fmt.Errorf("%q is no date: write it as YYYY-MM-DD", text)
	case len(moments) == 2 && moments[1].Before(moments[0].Time):
		return nil, fmt.Errorf("%q ends before it begins", text)
	}
	return moments, nil
}

func momentOf(plain string) (Moment, bool) {
	for _, layout := range []string{time.DateOnly, "2006-01-02 15:04", time.DateTime} {
		if at, err := time.Parse(layout, plain); err == nil {
			return Moment{at, layout != time.DateOnly}, true
		}
	}
	return Moment{}, false
}

// ShowsMoments reports whether a field's text is a date or a range in another spelling. Where the order of day and
// month is not known, either will do. A text that cannot be read must at least have the day's and the year's numbers.
func ShowsMoments(shown, wanted string, now time.Time) bool {
	moments, err := Moments(wanted, now)
	parts := SplitDates(shown)
	if err != nil || parts != nil && len(parts) != len(moments) {
		return false
	}
	for i, moment := range moments {
		if parts == nil && !moment.hasNumbersIn(shown) || parts != nil && !moment.isReadingOf(parts[i]) {
			return false
		}
	}
	return true
}

func (m Moment) isReadingOf(text string) bool {
	return slices.ContainsFunc([]bool{true, false}, func(dayFirst bool) bool {
		read, ok := momentOf(readDate(text, dayFirst, time.Time{}))
		return ok && (read.Equal(m.Time) || !m.HasTime && read.Truncate(24*time.Hour).Equal(m.Time))
	})
}

func (m Moment) hasNumbersIn(text string) bool {
	var numbers []int
	for _, run := range digitRun.FindAllString(text, -1) {
		numbers = append(numbers, atoi(run))
	}
	namesYear := slices.ContainsFunc(numbers, func(number int) bool { return number > 999 })
	hasMonth := slices.Contains(numbers, int(m.Month())) || strings.Contains(sense.Fold(text), strings.ToLower(m.Format("Jan")))
	hasYear := slices.Contains(numbers, m.Year())
	return slices.Contains(numbers, m.Day()) && (hasYear || hasMonth && !namesYear)
}

// PlainMonth writes a month as 2030-12. It is empty for a text that is none.
func PlainMonth(text string) string {
	text = sense.Fold(text)
	var year, month int
	if m := monthFirst.FindStringSubmatch(text); m != nil && m[2] != "" {
		year, month = atoi(m[3]), monthNamed(m[2])
	} else if m != nil {
		year, month = atoi(m[3]), atoi(m[1])
	}
	if m := monthSecond.FindStringSubmatch(text); m != nil {
		year, month = atoi(m[1]), atoi(m[2])
	}
	if month < 1 || month > 12 {
		return ""
	}
	return fmt.Sprintf("%04d-%02d", year, month)
}
