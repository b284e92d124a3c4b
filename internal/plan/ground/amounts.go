package ground

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"errand/internal/data/extract"
	"errand/internal/data/terms"
)

// Amount reads a number, which may have the sign of a currency, and a remark in brackets after it.
func Amount(text string) (float64, bool) {
	bare := strings.TrimFunc(aside.ReplaceAllString(text, ""), func(r rune) bool { return unicode.Is(unicode.Sc, r) || unicode.IsSpace(r) })
	number, err := strconv.ParseFloat(extract.WrittenNumber(bare), 64)
	return number, err == nil
}

var (
	numberInWords = regexp.MustCompile(`\d+(?:[.,]\d+)*`)
	aside         = regexp.MustCompile(` \([^()]*\)$`)
)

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
			cell, ok := t.Figure(column, t.Cell(row, column))
			return ok && by.holds(cmp.Compare(cell, number))
		},
	}
}

// numberIn is the only number of a phrase.
func numberIn(phrase string) (float64, bool) {
	found := numberInWords.FindAllString(phrase, -1)
	if found == nil {
		found = terms.SpelledNumbers(phrase)
	}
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

// boundWords are in the order of comparisons, from the second on.
var boundWords = []*regexp.Regexp{
	vocabulary.Regexp(`(?i)<below>`), vocabulary.Regexp(`(?i)<above>`), vocabulary.Regexp(`(?i)<atMost>`), vocabulary.Regexp(`(?i)<atLeast>`),
}

var denying = vocabulary.Regexp(`(?i)<denying>`)

// statedComparison is the one that the words around a request's number make, if they make just one. A small model
// cannot be trusted to tell "before 2000" from "up to 2000".
func statedComparison(request string, number float64) (by comparison, isStated bool) {
	marked := numberInWords.ReplaceAllStringFunc(request, func(figure string) string {
		if amount, _ := Amount(figure); amount == number {
			return "FIGURE"
		}
		return figure
	})
	if strings.Count(marked, "FIGURE") != 1 {
		return by, false
	}
	for i, words := range slices.Backward(boundWords) { // "no more than" has "more than" in it
		if at := words.FindStringIndex(marked); at != nil {
			return comparisons[i+1], !denying.MatchString(marked[:at[0]])
		}
	}
	return by, false
}
