//go:build !js

package extract

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"
)

// afterLastDay is the number of 1 January 10000, which no spreadsheet shows as a date.
const afterLastDay = 2_958_466

// serialTime is the moment that a spreadsheet means by a number of days.
func serialTime(days float64) time.Time {
	date, _ := excelize.ExcelDateToTime(days, false)
	return date
}

// writeSerialDate writes a number of days as 2030-12-31, with the time after it if it has one.
func writeSerialDate(days float64, from1904 bool) string {
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	switch {
	case from1904:
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	case days < 61: // spreadsheets count a 29 February 1900
		days++
	}
	return writeMoment(time.Unix(epoch.Unix()+int64(math.Round(days*24*60*60)), 0).UTC())
}

func writeMoment(at time.Time) string {
	return strings.TrimSuffix(strings.TrimSuffix(at.Format(time.DateTime), ":00"), " 00:00")
}

var elapsedHours = parseNumberFormat("[h]:mm").sections[0]

// isDaysAndHours is true for a format such as d "days" h:mm, with which people show a length of time.
func (s *section) isDaysAndHours() bool {
	var codes string
	for _, token := range s.tokens {
		if token.TType == nfp.TokenTypeDateTimes {
			codes += strings.ToLower(token.TValue)
		}
	}
	return strings.HasPrefix(codes, "dh") || strings.HasPrefix(codes, "ddh")
}

// clockUnits lists which of h, m and s a section shows.
func (s *section) clockUnits() (units string) {
	for _, unit := range []string{"h", "m", "s"} {
		if s.clockWidth(unit) > 0 {
			units += unit
		}
	}
	return units
}

// clockWidth is the least number of digits that a section gives a unit, or zero if it does not show it.
func (s *section) clockWidth(unit string) int {
	for _, token := range s.tokens {
		isOfClock := token.TType == nfp.TokenTypeDateTimes || token.TType == nfp.TokenTypeElapsedDateTimes
		if isOfClock && strings.Trim(strings.ToLower(token.TValue), unit) == "" {
			return min(2, len(token.TValue))
		}
	}
	return 0
}

// writeClock writes a time of day as 17:45 or 5:45 PM, and a length of time as 36:30, in the units of the section.
// It adds those that the section would cut off.
func (s *section) writeClock(days float64) string {
	units, isElapsed := s.clockUnits(), s.has(nfp.TokenTypeElapsedDateTimes)
	hasHours := strings.Contains(units, "h") || units == ""
	length, fraction := s.roundTime(math.Abs(days))
	hours, minutes, seconds := int(length.Hours()), int(length.Minutes()), int(length.Seconds())
	if hasHours && !isElapsed {
		hours %= 24
	}
	half := ""
	if hasHours && !isElapsed && slices.ContainsFunc(s.tokens, isAMPM) {
		hours, half = (hours+11)%12+1, []string{" AM", " PM"}[hours/12]
	}
	var parts []string
	switch {
	case hasHours || !isElapsed && hours > 0:
		parts = append(parts, fmt.Sprintf("%0*d:%02d", s.clockWidth("h"), hours, minutes%60))
	case strings.Contains(units, "m"):
		parts = append(parts, fmt.Sprintf("%0*d", s.clockWidth("m"), minutes))
	}
	switch {
	case parts == nil:
		parts = append(parts, fmt.Sprintf("%0*d", s.clockWidth("s"), seconds))
	case strings.Contains(units, "s") || seconds%60 != 0:
		parts = append(parts, fmt.Sprintf("%02d", seconds%60))
	}
	if days < 0 {
		parts[0] = "-" + parts[0]
	}
	return strings.Join(parts, ":") + fraction + half
}

// roundTime rounds days to seconds. If the section shows parts of a second, it also returns those, as in ".25".
func (s *section) roundTime(days float64) (length time.Duration, fraction string) {
	length = time.Duration(math.Round(days*24*60*60*1000)) * time.Millisecond
	places := slices.IndexFunc(s.tokens, isDigits)
	if places < 0 {
		return length.Round(time.Second), ""
	}
	digits := strings.TrimRight(fmt.Sprintf(".%03d", length.Milliseconds()%1000), "0")
	return length, withDecimals(digits, len(s.tokens[places].TValue))
}

func isAMPM(token nfp.Token) bool {
	return strings.EqualFold(token.TValue, "AM/PM") || strings.EqualFold(token.TValue, "A/P")
}
