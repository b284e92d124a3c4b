package extract

import (
	"cmp"
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"errand/internal/data/sense"
	"errand/internal/data/words"
)

//go:embed words
var wordFiles embed.FS

var vocabulary = words.Load(wordFiles)

var (
	clockPattern = regexp.MustCompile(`(?:^|[ t,]+|(日))(?:at )?(上午|下午|晚上)? ?(\d{1,2}):(\d\d)(?::(\d\d)(?:\.0+)?)? ?([ap])?(?:\.?m\.?)?z?$`)
	// timestamp is how programs write an instant, following RFC 3339.
	timestamp    = regexp.MustCompile(`^(\d{4}-\d\d-\d\d[ t]\d\d:\d\d:\d\d)(?:\.\d+)? ?(?:z|\+00:00|([-+]\d\d:\d\d))?$`)
	weekdayFirst = vocabulary.Regexp(`^<weekday>[a-z]*\.?,? `)
	yearFirst    = regexp.MustCompile(`^(\d{4}) ?[-/.年] ?(\d{1,2}) ?[-/.月] ?(\d{1,2}) ?日?$`)
	yearLast     = regexp.MustCompile(`^(\d{1,2})([-/.])(\d{1,2})[-/.](\d{4}|\d\d)$`)
	dayThenName  = regexp.MustCompile(`^(\d{1,2})(?:st|nd|rd|th|\.)?[- ](?:of )?([a-z]{3,9})\.?(?:[-, ]+(\d{4}|\d\d))?$`)
	nameThenDay  = regexp.MustCompile(`^([a-z]{3,9})\.? (\d{1,2})(?:st|nd|rd|th)?(?:,? (\d{4}))?$`)
	monthThenDay = regexp.MustCompile(`^(\d{1,2}) ?月 ?(\d{1,2}) ?日$`)
	agoPattern   = vocabulary.Regexp(`^(\d+|an?) ?(?:<underADay>|(<day>)|(<week>))s? ?<ago>$`)
)

// isWord reports whether a text is one of the words of that name.
func isWord(name, text string) bool { return slices.Contains(vocabulary.List(name), text) }

func atoi(text string) int {
	number, _ := strconv.Atoi(text)
	return number
}

func monthNamed(name string) int {
	for month := time.January; month <= time.December; month++ {
		if strings.HasPrefix(strings.ToLower(month.String()), name) {
			return int(month)
		}
	}
	return 0
}

// readDate writes a date as 2030-12-31, with 17:45 or 17:45:30 after it if it has a time other
// than midnight. It is empty if the text is no date. dayFirst says how to read 01/02/2030.
// Unless now is zero, it also reads what lists of mail show: 09:30, Yesterday, Mon, Mar 5.
func readDate(text string, dayFirst bool, now time.Time) string {
	if len(text) > 50 || now.IsZero() && !strings.ContainsAny(text, "0123456789") {
		return ""
	}
	if isPlainDate(text) {
		return text
	}
	text = sense.Fold(text)
	if stamp := timestamp.FindStringSubmatch(text); stamp != nil && stamp[1] != text {
		if date := readDate(stamp[1], dayFirst, now); date == "" || stamp[2] == "" {
			return date
		}
		return strings.Replace(stamp[1], "t", " ", 1) + " " + stamp[2]
	}
	text, clock := splitClock(text)
	year, month, day := dateParts(weekdayFirst.ReplaceAllString(text, ""), dayFirst)
	if day == 0 && !now.IsZero() && text+clock != "" {
		if back, ok := daysBack(text, now); ok {
			return now.AddDate(0, 0, -back).Format(time.DateOnly) + clock
		}
	}
	if year < 0 && !now.IsZero() {
		if year = now.Year(); month*100+day > int(now.Month())*100+now.Day() {
			year--
		}
	}
	date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if year < 0 || day == 0 || date.Day() != day || int(date.Month()) != month {
		return ""
	}
	return date.Format(time.DateOnly) + strings.TrimSuffix(clock, " 00:00")
}

// isPlainDate spares the patterns for the commonest spelling, 2030-12-31.
func isPlainDate(text string) bool {
	if len(text) != len(time.DateOnly) || text[4] != '-' {
		return false
	}
	_, err := time.Parse(time.DateOnly, text)
	return err == nil
}

// RecentDate is a date as a list of mail shows it, in the form 2030-12-31 17:45, or else empty.
func RecentDate(text string, now time.Time) string {
	date, ambiguous := readEitherWay(text, now)
	if ambiguous {
		return text // a comparison then says that it cannot tell
	}
	return date
}

// readEitherWay is readDate for an unknown order of day and month. The date is empty if that order matters.
func readEitherWay(text string, now time.Time) (date string, ambiguous bool) {
	dayFirst, monthFirst := readDate(text, true, now), readDate(text, false, now)
	if dayFirst != "" && monthFirst != "" && dayFirst != monthFirst {
		return "", true
	}
	return cmp.Or(dayFirst, monthFirst), false
}

// PlainDate writes a date as 2030-12-31. It is empty for a text that is none, or may be either of two.
func PlainDate(text string, now time.Time) string {
	for i, day := range []string{"yesterday", "today", "tomorrow"} {
		if isWord(day, sense.Fold(text)) {
			return now.AddDate(0, 0, i-1).Format(time.DateOnly)
		}
	}
	date, _ := readEitherWay(text, time.Time{})
	return date
}

// WrittenDate reads a date that a person has given, and writes it as 2030-12-31, with the time after it if they gave one.
// Where 01/02/2030 may be either of two days, it is read in the order that the example shows, or else not at all.
func WrittenDate(text, example string, now time.Time) string {
	day, clock := splitClock(sense.Fold(text))
	date := PlainDate(day, now)
	dayFirst, monthFirst := readDate(example, true, time.Time{}) != "", readDate(example, false, time.Time{}) != ""
	if date == "" && dayFirst != monthFirst {
		date = readDate(day, dayFirst, time.Time{})
	}
	if len(date) != len(time.DateOnly) {
		return ""
	}
	return date + clock
}

// IsDate is true for a text that is a date in one reading at least.
func IsDate(text string) bool {
	return PlainDate(text, time.Now()) != "" || readDate(text, true, time.Time{}) != ""
}

// PlainTime writes a time of day as 17:45 or 17:45:30. It is empty for a text that is none.
func PlainTime(text string) string {
	if rest, clock := splitClock(sense.Fold(text)); rest == "" {
		return strings.TrimSpace(clock)
	}
	return ""
}

func splitClock(text string) (rest, clock string) {
	match := clockPattern.FindStringSubmatch(text)
	if match == nil || atoi(match[3]) > 23 || atoi(match[4]) > 59 {
		return text, ""
	}
	hour := atoi(match[3])
	if match[6] == "p" || match[2] == "下午" || match[2] == "晚上" {
		hour = hour%12 + 12
	} else if match[6] == "a" {
		hour %= 12
	}
	if clock = fmt.Sprintf(" %02d:%s", hour, match[4]); atoi(match[5]) > 0 {
		clock += ":" + match[5]
	}
	return strings.TrimSuffix(text, match[0]) + match[1], clock
}

// dateParts gives a day of zero for no date, and a year below zero if the text has none.
func dateParts(text string, dayFirst bool) (year, month, day int) {
	fullYear := func(text string) int {
		switch year := atoi(text); {
		case text == "":
			return -1
		case len(text) > 2:
			return year
		case year < 69:
			return year + 2000
		default:
			return year + 1900
		}
	}
	if m := yearFirst.FindStringSubmatch(text); m != nil {
		return atoi(m[1]), atoi(m[2]), atoi(m[3])
	}
	m := yearLast.FindStringSubmatch(text)
	if m != nil && m[2] == "." && len(m[4]) == 2 && len(m[1]+m[3]) < 4 {
		return 0, 0, 0 // a version, such as 1.2.10
	}
	if m != nil && (dayFirst || m[2] == ".") {
		return fullYear(m[4]), atoi(m[3]), atoi(m[1])
	}
	if m != nil {
		return fullYear(m[4]), atoi(m[1]), atoi(m[3])
	}
	if m := dayThenName.FindStringSubmatch(text); m != nil {
		return fullYear(m[3]), monthNamed(m[2]), atoi(m[1])
	}
	if m := nameThenDay.FindStringSubmatch(text); m != nil {
		return fullYear(m[3]), monthNamed(m[1]), atoi(m[2])
	}
	if m := monthThenDay.FindStringSubmatch(text); m != nil {
		return -1, atoi(m[1]), atoi(m[2])
	}
	return 0, 0, 0
}

func daysBack(text string, now time.Time) (int, bool) {
	switch ago := agoPattern.FindStringSubmatch(text); {
	case ago != nil && ago[2] != "":
		return max(1, atoi(ago[1])), true
	case ago != nil && ago[3] != "":
		return max(1, atoi(ago[1])) * 7, true
	case ago != nil, text == "", isWord("today", text), isWord("justNow", text):
		return 0, true
	case isWord("yesterday", text):
		return 1, true
	}
	for day := range time.Weekday(7) {
		if isWord(day.String(), text) {
			return int(now.Weekday()-day+6)%7 + 1, true
		}
	}
	return 0, false
}
