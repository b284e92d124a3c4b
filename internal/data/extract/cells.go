//go:build !js

package extract

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/nfp"

	"errand/internal/data/sense"
)

// columnStyle is what all the cells of a column have shown about how to write its numbers.
type columnStyle struct {
	// unit is that of its first amount that has one.
	unit string
	// showsUnits is true where a bare number would mislead: the units differ, or a text among the numbers has one.
	showsUnits bool
	// isRounded is true if a format with leading zeros cuts off some cell's decimals.
	isRounded bool
	// hasDecimals is true if a format gives some amount decimals, and hasVersions if those are part of a name, as in 1.10.
	hasDecimals, hasVersions bool
	// commas and points count the texts that are numbers only with that decimal mark.
	commas, points int
}

// present turns a sheet's stored values into the texts that a person means by them. An amount is written in full and
// plainly, a date as 2030-12-31, and a code as the sheet shows it. decimal is the mark that they have named, if any.
func (b *book) present(w *worksheet, decimal string) error {
	styles, hasResults := w.columnStyles(), b.hasResults(w)
	w.units = map[int]string{}
	for column, style := range styles {
		if decimal == "," {
			styles[column].commas, styles[column].points = 1, 0
		}
		if style.unit != "" && !style.showsUnits {
			w.units[column] = style.unit
		}
	}
	for r, row := range w.rows {
		for column, stored := range row {
			facts := w.facts[r][column]
			if facts.format == nil {
				continue
			}
			text, flaw := b.cellText(stored, facts, styles[column])
			lacksResult := !facts.hasValue || facts.kind == numberCell && (stored == "" || !hasResults)
			if facts.isFormula && lacksResult {
				text, flaw = "=?", noResult
			}
			if row[column] = text; flaw != "" {
				w.faults[place{r + 1, column}] = flaw
			}
			b.text += len(text) - len(stored)
		}
		if err := b.checkSize(); err != nil {
			return err
		}
	}
	return nil
}

// hasResults is false for a sheet from a program that puts 0 for each formula, and leaves the work to a spreadsheet.
func (b *book) hasResults(w *worksheet) bool {
	if calc := b.WorkBook.CalcPr; calc == nil || calc.FullCalcOnLoad == nil || !*calc.FullCalcOnLoad {
		return true
	}
	for r, row := range w.rows {
		for column, stored := range row {
			if w.facts[r][column].isFormula && stored != "0" && stored != "" {
				return true
			}
		}
	}
	return false
}

func (w *worksheet) columnStyles() (styles []columnStyle) {
	for r, row := range w.rows {
		styles = append(styles, make([]columnStyle, max(0, len(row)-len(styles)))...)
		for column, stored := range row {
			if facts := w.facts[r][column]; facts.format != nil && facts.kind == numberCell {
				styles[column].addNumber(stored, facts.format)
			}
		}
	}
	for r, row := range w.rows {
		for column, stored := range row {
			if w.facts[r][column].kind == textCell && !w.hiddenRows[r+1] {
				styles[column].addText(strings.TrimSpace(stored))
			}
		}
	}
	for column := range styles {
		styles[column].hasVersions = styles[column].hasDecimals && w.holdsCodes(column)
	}
	return styles
}

// holdsCodes judges a column by what it shows. Its name is the last text above its first number.
func (w *worksheet) holdsCodes(column int) bool {
	name, shown := "", evidence{decimals: map[int]int{}}
	for r := range w.rows {
		text := w.cell(r, column)
		if text == "" {
			continue
		}
		facts := w.facts[r][column]
		if number, digits, isNumber := storedNumber(text); isNumber && facts.format != nil && facts.kind == numberCell {
			text = withDecimals(digits, facts.format.section(number).decimals)
		}
		if shown.withDigits == 0 && !sense.HasDigit(text[:1]) && text[0] != '-' {
			name = text
		} else {
			shown.add(text)
		}
	}
	return holdsCodes(name, shown, shown, false)
}

func (c *columnStyle) addNumber(stored string, format *numberFormat) {
	number, digits, isNumber := storedNumber(stored)
	s := format.section(number)
	c.hasDecimals = c.hasDecimals || s.kind == amount && s.unit == "" && s.decimals > 0
	switch {
	case !isNumber:
	case s.kind == padded:
		_, fraction, _ := strings.Cut(digits, ".")
		c.isRounded = c.isRounded || len(fraction) > s.decimals
	case s.kind != amount && s.kind != marked:
	case c.unit == "":
		c.unit = s.unit
	case s.unit != "":
		c.showsUnits = c.showsUnits || !sameCurrency(c.unit, s.unit)
	}
}

func (c *columnStyle) addText(text string) {
	if text == "" || text[0] < '0' || text[0] > '9' {
		return
	}
	if rest, hasUnit := strings.CutSuffix(text, c.unit); hasUnit && c.unit != "" && !isCurrency(c.unit) {
		c.showsUnits = c.showsUnits || plain.MatchString(strings.TrimSpace(rest))
	}
	if !strings.ContainsAny(text, ".,") {
		return
	}
	point, _ := readNumber(text, false)
	comma, _ := readNumber(text, true)
	switch {
	case point == nil && comma != nil:
		c.commas++
	case point != nil && comma == nil:
		c.points++
	}
}

// storedNumber reads a cell's number, and writes its digits without a sign. A whole number keeps all of its own,
// and a fraction the 15 that a spreadsheet works with.
func storedNumber(stored string) (number float64, digits string, isNumber bool) {
	stored = strings.TrimSpace(stored)
	number, err := strconv.ParseFloat(stored, 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return 0, "", false
	}
	if whole := strings.TrimLeft(stored, "-0"); whole != "" && strings.Trim(whole, "0123456789") == "" {
		return number, whole, true
	}
	if math.Abs(number) >= 1e15 && math.Abs(number) <= 1<<53 {
		return number, strconv.FormatFloat(math.Abs(number), 'f', 0, 64), true
	}
	return number, significantDigits(number), true
}

// hasLostDigits is true for a long id that was typed as a number, of which a spreadsheet keeps 15 digits and zeros.
func hasLostDigits(digits string) bool {
	kept := len(strings.TrimRight(digits, "0"))
	return !strings.Contains(digits, ".") && len(digits) > exactDigits && exactDigits-3 < kept && kept <= exactDigits
}

func (b *book) cellText(stored string, facts cellFacts, style columnStyle) (string, fault) {
	switch facts.kind {
	case textCell:
		if s := facts.format.text; s != nil && s.has(nfp.TokenTypeTextPlaceHolder) && stored != "" {
			return s.fill(stored), ""
		}
	case truthCell:
		if truth, err := strconv.ParseBool(stored); err == nil {
			return strings.ToUpper(fmt.Sprint(truth)), ""
		}
	case errorCell:
		return stored, isError
	case dateCell:
		return writeStoredDate(stored, facts.format.section(1)), ""
	case numberCell:
		number, digits, isNumber := storedNumber(stored)
		if !isNumber {
			break
		}
		text := b.numberText(number, digits, facts.format.section(number), style)
		if hasLostDigits(digits) {
			return text, lostDigits
		}
		return text, ""
	}
	return stored, ""
}

func (b *book) numberText(number float64, digits string, s *section, style columnStyle) string {
	sign := ""
	if number < 0 {
		sign = "-"
	}
	switch {
	case s.kind == calendarDay && math.Abs(number) < 366 && s.isDaysAndHours():
		return elapsedHours.writeClock(number)
	case s.kind == calendarDay && (number >= 1 || b.from1904 && number >= 0) && number < afterLastDay:
		return writeSerialDate(number, b.from1904)
	case (s.kind == clock || s.kind == calendarDay && 0 < number && number < 1) && math.Abs(number) < maxClockDays:
		return s.writeClock(number)
	case s.kind == label:
		return s.fill("")
	case s.kind == code || s.kind == marked:
		text := strings.TrimSpace(s.spell(digits))
		if strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")") {
			return text
		}
		return sign + strings.TrimPrefix(text, sign)
	case s.kind == padded && !style.isRounded:
		digits = strings.Trim(s.spell(digits), " ()+-")
	case s.kind == percentage:
		digits = withDecimals(significantDigits(number*100), s.decimals) + "%"
	case style.hasVersions && s.kind == amount:
		digits = withDecimals(digits, s.decimals)
	}
	if style.commas > 0 && style.points == 0 { // or the column's texts would have 1.234 read as a thousand
		digits = strings.Replace(digits, ".", ",", 1)
	}
	if s.kind == amount && s.unit != "" && style.showsUnits {
		return sign + digits + " " + s.unit
	}
	return sign + digits
}

// maxClockDays is about the longest time that a time.Duration holds.
const maxClockDays = 100_000

// withDecimals adds zeros until a number has so many decimals.
func withDecimals(digits string, decimals int) string {
	whole, fraction, _ := strings.Cut(digits, ".")
	fraction += strings.Repeat("0", max(0, decimals-len(fraction)))
	return strings.TrimSuffix(whole+"."+fraction, ".")
}

// writeStoredDate is for the dates that a strict workbook stores as ISO 8601 text.
func writeStoredDate(stored string, s *section) string {
	for _, layout := range []string{"2006-01-02T15:04:05", time.DateOnly, time.TimeOnly} {
		at, err := time.Parse(layout, strings.TrimSuffix(stored, "Z"))
		if err != nil {
			continue
		}
		if s.kind != clock && layout != time.TimeOnly {
			return writeMoment(at.Round(time.Second))
		}
		return s.writeClock(at.Sub(at.Truncate(24*time.Hour)).Hours() / 24)
	}
	return stored
}
