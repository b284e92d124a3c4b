package workflow

import (
	"fmt"
	"iter"
	"strings"
	"time"

	"errand/internal/data/extract"
)

// isoMinute is how a date with a time is bound, unless it has seconds.
const isoMinute = "2006-01-02 15:04"

var layoutTokens = strings.NewReplacer(
	"YYYY", "2006", "MMMM", "January", "MMM", "Jan", "MM", "01", "DD", "02", "M", "1", "D", "2",
	"HH:mm", "15:04", ":ss", ":05", "hh:mm A", "03:04 PM", "h:mm A", "3:04 PM",
)

// DateLayouts are the common spellings of a day. Where two give the same text, the first is the likelier.
var DateLayouts = []string{
	"YYYY-MM-DD", "MM/DD/YYYY", "DD/MM/YYYY", "M/D/YYYY", "D/M/YYYY", "YYYY/MM/DD", "YYYY/M/D", "DD.MM.YYYY", "D.M.YYYY",
	"DD-MM-YYYY", "MM-DD-YYYY", "D MMMM YYYY", "MMMM D, YYYY", "D MMM YYYY", "MMM D, YYYY", "DD-MMM-YYYY",
	"YYYY年M月D日", "YYYY年MM月DD日", "YYYYMMDD",
}

var clockLayouts = []string{" HH:mm", " HH:mm:ss", "THH:mm", "THH:mm:ss", ", HH:mm", " h:mm A", " hh:mm A", ", h:mm A"}

// DateIn writes a date in a layout such as DD/MM/YYYY or YYYY-MM-DD HH:mm.
func DateIn(date time.Time, layout string) string { return date.Format(layoutTokens.Replace(layout)) }

// Spellings yields the layouts that suit a date, each with the date written in it. There are none for a text that is
// no date, or may be either of two.
func Spellings(text string) iter.Seq2[string, string] {
	return func(yield func(layout, spelled string) bool) {
		date, err := parseDate(text)
		if err != nil {
			return
		}
		clocks := []string{""}
		if strings.Contains(text, ":") {
			clocks = clockLayouts
		}
		for _, day := range DateLayouts {
			for _, clock := range clocks {
				if !yield(day+clock, DateIn(date, day+clock)) {
					return
				}
			}
		}
	}
}

// LayoutOf says how a date is spelled. It is empty if that is none of its Spellings.
func LayoutOf(text string) string {
	for layout, spelled := range Spellings(text) {
		if spelled == text {
			return layout
		}
	}
	return ""
}

func parseDate(text string) (time.Time, error) {
	plain := extract.WrittenDate(text, "", time.Now())
	for _, layout := range []string{time.DateOnly, isoMinute, time.DateTime} {
		if date, err := time.Parse(layout, plain); err == nil {
			return date, nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a date that can be read in one way", text)
}

func formatDate(text, layout string) (string, error) {
	date, err := parseDate(text)
	return DateIn(date, layout), err
}
