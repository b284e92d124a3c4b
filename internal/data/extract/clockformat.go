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
	length := time.Duration(math.Round(math.Abs(days)*24*60*60*1000)) * time.Millisecond
	units, isElapsed := s.clockUnits(), s.has(nfp.TokenTypeElapsedDateTimes)
	hasHours := strings.Contains(units, "h") || units == ""
	if !isElapsed && hasHours {
		_, ofDay := math.Modf(math.Abs(days))
		length = time.Duration(math.Round(ofDay*24*60*60*1000)) * time.Millisecond
	}
	fraction := ""
	if !s.has(nfp.TokenTypeDecimalPoint) {
		length = length.Round(time.Second)
	} else {
		fraction = "." + strings.TrimRight(fmt.Sprintf("%03d", length.Milliseconds()%1000), "0")
		fraction += strings.Repeat("0", max(0, len(s.tokens[len(s.tokens)-1].TValue)+1-len(fraction)))
	}
	hours, minutes, seconds := int(length.Hours()), int(length.Minutes()), int(length.Seconds())
	half := ""
	if !isElapsed && hasHours {
		if hours %= 24; slices.ContainsFunc(s.tokens, isAMPM) {
			hours, half = (hours+11)%12+1, []string{" AM", " PM"}[hours/12]
		}
	}
	var text string
	switch {
	case hasHours || !isElapsed && hours > 0:
		text = fmt.Sprintf("%0*d:%02d", s.clockWidth("h"), hours, minutes%60)
	case strings.Contains(units, "m"):
		text = fmt.Sprintf("%0*d", s.clockWidth("m"), minutes)
	default:
		text = fmt.Sprintf("%0*d", s.clockWidth("s"), seconds)
	}
	showsOnlySeconds := units == "s" && !strings.Contains(text, ":")
	if !showsOnlySeconds && (strings.Contains(units, "s") || seconds%60 != 0) {
		text += fmt.Sprintf(":%02d", seconds%60)
	}
	if days < 0 {
		text = "-" + text
	}
	return text + fraction + half
}

func isAMPM(token nfp.Token) bool {
	return token.TType == nfp.TokenTypeDateTimes && (strings.EqualFold(token.TValue, "AM/PM") || strings.EqualFold(token.TValue, "A/P"))
}
