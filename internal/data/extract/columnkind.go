package extract

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"errand/internal/data/sense"
)

var (
	dottedVersion = regexp.MustCompile(`^[vV]?\d+(\.\d+){2,}`)
	// notAnAmount matches what nobody writes for a quantity: leading zeros, or a telephone's country code.
	notAnAmount = regexp.MustCompile(`^(0\d[^.,]*|\+\d[\d ]{6,})$`)
	// likeACode matches digits that are joined to letters, or to more digits, as in 7A, v1.2 or 12-B.
	likeACode = regexp.MustCompile(`^[A-Za-z\d][A-Za-z\d._/#-]*$`)

	codeName   = vocabulary.Regexp(`(^| )<codeName>s?( |$)`)
	amountName = vocabulary.Regexp(`(^| )<amountName>s?( |$)`)
)

// evidence counts the cells of a column by what they show about it.
type evidence struct {
	withDigits, dates int
	// amounts have a currency or a percent sign.
	amounts int
	// codes cannot be quantities, and likeCodes probably are not.
	codes, likeCodes int
	// decimals counts the plain numbers by how many decimals they have.
	decimals map[int]int
	// endsInZero is true if one has decimals such as .10, which are another name than .1 but the same amount.
	endsInZero bool
}

func (r *reader) evidence() evidence {
	e := evidence{decimals: map[int]int{}}
	for _, row := range r.table.Rows {
		e.add(strings.TrimSpace(row[r.column]))
	}
	return e
}

func (e *evidence) add(cell string) {
	if !sense.HasDigit(cell) {
		return
	}
	e.withDigits++
	if whole, fraction, _ := strings.Cut(cell, "."); plain.MatchString(cell) && !notAnAmount.MatchString(cell) {
		e.decimals[len(fraction)]++
		e.endsInZero = e.endsInZero || strings.HasSuffix(fraction, "0") && strings.Trim(fraction, "0") != ""
		if len(whole) > exactDigits {
			e.likeCodes++
		}
		return
	}
	number, unit := readNumber(cell, false)
	if number == nil {
		number, unit = readNumber(cell, true)
	}
	switch {
	case number != nil && (unit != "" || strings.ContainsAny(cell, "%％")):
		e.amounts++
	case number == nil && readDate(cell, true, time.Time{})+readDate(cell, false, time.Time{}) != "":
		e.dates++
	case notAnAmount.MatchString(cell) && PlainTime(cell) == "", number == nil && dottedVersion.MatchString(cell):
		e.codes++
	case number == nil && likeACode.MatchString(cell):
		e.likeCodes++
	}
}

// isEven is true if several numbers all have the same decimals, as when a program writes amounts.
func (e evidence) isEven() bool {
	return len(e.decimals) == 1 && e.decimals[0] == 0 && e.decimals[1] == 0 && e.withDigits > 1
}

// isNumbered is true for a column such as 1.9, 1.10, 1.11, which no way of writing amounts gives.
func (e evidence) isNumbered() bool { return e.endsInZero && e.decimals[1] > 0 && e.decimals[0] == 0 }

// holdsCodes decides from both tables whether a column's cells are names, for which the spelling counts, and not
// numbers or dates. What the cells show comes first, and the column's name only settles what they leave open.
func holdsCodes(name string, a, b evidence, isKey bool) bool {
	words := strings.Join(wordsOfName(name), " ")
	isNamedCode, isNamedAmount := codeName.MatchString(words), amountName.MatchString(words)
	switch {
	case isMostlyDates(a, b) && (!isNamedCode || a.codes+b.codes == 0):
		return false
	case a.codes+b.codes > a.amounts+b.amounts:
		return true
	case a.amounts+b.amounts > 0:
		return false
	case isNamedCode != isNamedAmount:
		return isNamedCode
	case a.likeCodes+b.likeCodes > 0 || isKey && (a.endsInZero || b.endsInZero):
		return true
	}
	both := []evidence{a, b}
	return slices.ContainsFunc(both, evidence.isNumbered) && !slices.ContainsFunc(both, evidence.isEven)
}

// isMostlyDates needs only one table, since the other's dates may have lost their format.
func isMostlyDates(a, b evidence) bool {
	return 2*a.dates > a.withDigits || 2*b.dates > b.withDigits
}

// readCode is a cell as a name. Only case, spacing and the groups of a whole number, as in 1,234, do not count.
func readCode(cell string) reading {
	text := sense.Fold(cell)
	if strings.ContainsAny(text, ", '") && !strings.Contains(text, ".") && grouped.MatchString(text) {
		text = dropGroups.Replace(text)
	}
	if strings.Trim(text, "0123456789+ ") == "" {
		text = strings.ReplaceAll(text, " ", "")
	}
	return reading{text: text}
}
