package pagedata

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// column is the cells of a column on the screen, with a field's value for each of its rows.
type column struct {
	cells []string
	value func(row int) string
}

// refined returns the cells as they would be with the field's values, or nil if it does not agree with all of them.
// isLoose is true for rounded numbers and ages, with which many values agree.
func (c column) refined(now time.Time) (values []string, isLoose bool) {
	if values := c.asDates(now); values != nil {
		return values, false
	}
	if values := c.asTexts(); values != nil {
		return values, false
	}
	if values := c.asNumbers(); values != nil {
		return values, true
	}
	return c.asAges(now), true
}

// maxPlaceholder is the most characters of a cell such as "N/A", which stands for no value.
const maxPlaceholder = 6

// each returns what convert makes of the rows that have a value. It is nil if one fails, or there are none.
func (c column) each(convert func(cell, value string) (string, bool)) (values []string) {
	filled := 0
	for row, cell := range c.cells {
		value, fits := c.value(row), false
		if value == "" {
			value, fits = cell, utf8.RuneCountInString(cell) <= maxPlaceholder && !strings.ContainsAny(cell, "123456789")
		} else {
			value, fits = convert(cell, value)
			filled++
		}
		if !fits {
			return nil
		}
		values = append(values, value)
	}
	if filled == 0 {
		return nil
	}
	return values
}

var ellipsis = regexp.MustCompile(` ?(…|\.\.\.) ?`)

// asTexts takes a cell for the start of a value if it ends in an ellipsis, or for its two ends if one is in its middle.
func (c column) asTexts() []string {
	return c.each(func(cell, value string) (string, bool) {
		whole := squeeze(value)
		if whole == cell {
			return cell, true
		}
		marks := ellipsis.FindAllStringIndex(cell, -1)
		if marks == nil {
			return "", false
		}
		start, end := cell[:marks[len(marks)-1][0]], cell[marks[len(marks)-1][1]:]
		isCut := start != "" && len(whole) > len(start)+len(end) && strings.HasPrefix(whole, start) && strings.HasSuffix(whole, end)
		return value, isCut
	})
}

var (
	shownNumber = regexp.MustCompile(`^([^\d]{0,6}?)(\d(?:[\d.,' ]*\d)?)([^\d]{0,12})$`)
	plainNumber = regexp.MustCompile(`^-?\d+(\.\d+)?([eE][-+]?\d+)?$`)
	scales      = map[string]float64{"k": 1e3, "K": 1e3, "M": 1e6, "m": 1e6, "B": 1e9, "bn": 1e9, "万": 1e4, "亿": 1e8, "%": 0.01}
)

// asNumbers leaves a column as it is unless some cell is rounded. A unit stays only if it is not the same in all rows.
func (c column) asNumbers() []string {
	for _, mark := range []string{".", ","} {
		for _, scaled := range []bool{false, true} {
			r := numberReading{mark: mark, scaled: scaled, units: map[[2]string]bool{}}
			if c.each(r.check) == nil {
				continue
			}
			if !r.rounded {
				return c.cells
			}
			return c.each(r.write)
		}
	}
	return nil
}

// numberReading is one way to read all of a column's numbers.
type numberReading struct {
	mark string
	// scaled is true if a suffix such as k or % multiplies the number.
	scaled  bool
	rounded bool
	units   map[[2]string]bool
}

var signs = strings.NewReplacer("-", "", "−", "", "+", "", "(", "", ")", "")

// parts splits a cell into its digits, the unit around them, and what they are to be multiplied by.
func (r *numberReading) parts(cell string) (digits string, unit [2]string, scale float64) {
	match := shownNumber.FindStringSubmatch(cell)
	if match == nil {
		return "", unit, 0
	}
	unit, scale = [2]string{signs.Replace(match[1]), signs.Replace(match[3])}, 1
	for suffix, factor := range scales {
		rest, has := strings.CutPrefix(strings.TrimSpace(unit[1]), suffix)
		if first, _ := utf8.DecodeRuneInString(rest); has && r.scaled && (first >= utf8.RuneSelf || !unicode.IsLetter(first)) {
			unit[1], scale = rest, factor
			break
		}
	}
	if strings.ContainsAny(match[1], "-−(") {
		scale = -scale
	}
	return match[2], unit, scale
}

func (r *numberReading) check(cell, value string) (string, bool) {
	digits, unit, scale := r.parts(cell)
	whole, decimals, _ := strings.Cut(digits, r.mark)
	shown, err := strconv.ParseFloat(strings.Map(keepDigit, whole)+"."+decimals+"0", 64)
	exact, notNumber := strconv.ParseFloat(value, 64)
	if digits == "" || err != nil || notNumber != nil || !plainNumber.MatchString(value) {
		return "", false
	}
	step := math.Pow10(-len(decimals)) * math.Abs(scale)
	distance := math.Abs(exact - shown*scale)
	// A sum of binary fractions such as 0.30000000000000004 is no more exact than its cell.
	r.rounded = r.rounded || distance > step*1e-7 && distance > math.Abs(exact)*1e-14
	r.units[unit] = true
	return value, distance <= step*0.5000001
}

func (r *numberReading) write(cell, value string) (string, bool) {
	_, unit, _ := r.parts(cell)
	if len(r.units) == 1 && !strings.Contains(unit[1], "%") {
		return value, true
	}
	return unit[0] + value + unit[1], true
}

func keepDigit(r rune) rune {
	if r >= '0' && r <= '9' {
		return r
	}
	return -1
}
