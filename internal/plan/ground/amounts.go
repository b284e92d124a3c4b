package ground

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"errand/internal/data/extract"
	"errand/internal/data/terms"
)

// Amount reads a number, which may have the sign of a currency.
func Amount(text string) (float64, bool) {
	bare := strings.TrimFunc(text, func(r rune) bool { return unicode.Is(unicode.Sc, r) || unicode.IsSpace(r) })
	number, err := strconv.ParseFloat(extract.WrittenNumber(bare), 64)
	return number, err == nil
}

var (
	writtenDay    = regexp.MustCompile(`^\d{4}-\d\d-\d\d`)
	numberInWords = regexp.MustCompile(`\d+(?:[.,]\d+)*`)
)

// dayOf writes a cell's date as 2030-12-31, or is empty.
func dayOf(text string) string {
	if day := writtenDay.FindString(text); day != "" {
		return day
	}
	return extract.PlainDate(text, time.Now())
}

// comparison is a way in which a cell may stand to a value.
type comparison struct {
	words, sign string
	holds       func(order int) bool
}

var comparisons = []comparison{
	{"is", "==", func(order int) bool { return order == 0 }},
	{"is less than", "<", func(order int) bool { return order < 0 }},
	{"is more than", ">", func(order int) bool { return order > 0 }},
	{"is at most", "<=", func(order int) bool { return order <= 0 }},
	{"is at least", ">=", func(order int) bool { return order >= 0 }},
}

func (t *Table) compared(column string, by comparison, number float64) condition {
	written := strconv.FormatFloat(number, 'f', -1, 64)
	return condition{
		text: column + " " + by.words + " " + written, rule: fmt.Sprintf("row[%q] %s %s", column, by.sign, written), column: column,
		holds: func(row int) bool {
			cell, ok := Amount(t.Cell(row, column))
			return ok && by.holds(cmp.Compare(cell, number))
		},
	}
}

// numberIn is the only number of a phrase.
func numberIn(phrase string) (float64, bool) {
	found := numberInWords.FindAllString(phrase, -1)
	if len(found) != 1 {
		return 0, false
	}
	return Amount(found[0])
}

// measuring lists the columns of amounts whose values lie around a number, or that a phrase names.
func (t *Table) measuring(phrase string, number float64) (columns []string) {
	for _, column := range t.telling() {
		if !t.IsNumeric(column) {
			continue
		}
		if terms.Of(column).Within(terms.Of(phrase)) {
			return []string{column}
		}
		atMost, atLeast := t.compared(column, comparisons[3], number), t.compared(column, comparisons[4], number)
		if len(atMost.among(t.All())) > 0 && len(atLeast.among(t.All())) > 0 {
			columns = append(columns, column)
		}
	}
	return columns
}
