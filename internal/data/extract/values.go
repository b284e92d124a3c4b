package extract

import (
	"errors"
	"fmt"
	"math/big"
	"strings"
	"time"

	"errand/internal/data/sense"
)

// Spelling says how to read numbers and dates where a column's own cells do not show it.
type Spelling struct {
	// Decimal is "." or ",". Empty takes a point, which is right for English and Chinese.
	Decimal string
	// Dates is "dmy" or "mdy". Empty leaves 01/02/2030 open.
	Dates string
	// DecimalUnknown leaves 1.234 open when Decimal is empty, for a source that may be European.
	DecimalUnknown bool
}

// ParseSpelling checks what a person has said about decimal marks and dates.
func ParseSpelling(decimal, dates string) (Spelling, error) {
	if decimal != "" && decimal != "." && decimal != "," || dates != "" && dates != "dmy" && dates != "mdy" {
		return Spelling{}, errors.New("decimal is a point or a comma, and dates is dmy or mdy")
	}
	return Spelling{Decimal: decimal, Dates: dates}, nil
}

// reading is one thing that a cell may mean: a number, a date, or else its folded text.
type reading struct {
	number *big.Rat
	unit   string
	date   bool
	text   string // the same for all spellings of it
}

// reader reads the cells of one column in the ways that all of them allow.
type reader struct {
	table     *Table
	column    int
	commas    []bool
	dayFirsts []bool
	// numeric and dated are true when most cells that are not empty are numbers, or dates.
	numeric, dated bool
}

func (t *Table) reader(column int) *reader {
	r := &reader{table: t, column: column}
	var point, comma, dayFirst, monthFirst bool // whether any cell can be read in that way alone
	filled, numbers, dates := 0, 0, 0
	for _, row := range t.Rows {
		cell := row[column]
		if strings.TrimSpace(cell) == "" {
			continue
		}
		filled++
		a, _ := readNumber(cell, false)
		if b, _ := readNumber(cell, true); a != nil || b != nil {
			numbers, point, comma = numbers+1, point || b == nil, comma || a == nil
			continue
		}
		if day, month := readDate(cell, true, time.Time{}), readDate(cell, false, time.Time{}); day+month != "" {
			dates, dayFirst, monthFirst = dates+1, dayFirst || month == "", monthFirst || day == ""
		}
	}
	r.numeric, r.dated = 2*numbers > filled, 2*dates > filled
	spelling := t.Spelling
	r.commas = ways(spelling.Decimal == ",", spelling.Decimal == ".", comma, point || !comma && !spelling.DecimalUnknown)
	r.dayFirsts = ways(spelling.Dates == "dmy", spelling.Dates == "mdy", dayFirst, monthFirst)
	return r
}

// settleDecimal lets the columns that show a file's decimal mark speak for those that do not.
func (t *Table) settleDecimal() {
	if !t.Spelling.DecimalUnknown || t.Spelling.Decimal != "" {
		return
	}
	shown := map[bool]bool{}
	for column := range t.Columns {
		if r := t.reader(column); r.numeric && len(r.commas) == 1 {
			shown[r.commas[0]] = true
		}
	}
	if len(shown) == 1 {
		t.Spelling.Decimal = map[bool]string{true: ",", false: "."}[shown[true]]
	}
}

// ways lists the answers to a question that are still open, given what the person said and what the cells show.
func ways(saidYes, saidNo, showsYes, showsNo bool) []bool {
	switch {
	case saidYes || saidNo:
		return []bool{saidYes}
	case showsYes != showsNo:
		return []bool{showsYes}
	}
	return []bool{false, true}
}

// readings lists what a cell may mean. There are two if it is ambiguous.
func (r *reader) readings(cell string) (all []reading) {
	add := func(found reading) {
		if found.text != "" && (all == nil || all[0].text != found.text) {
			all = append(all, found)
		}
	}
	for _, comma := range r.commas {
		if number, unit := readNumber(cell, comma); number != nil {
			add(reading{number: number, unit: unit, text: writeNumber(number)})
		}
	}
	for _, dayFirst := range r.dayFirsts {
		add(reading{date: true, text: readDate(cell, dayFirst, time.Time{})})
	}
	if all == nil {
		return []reading{{text: sense.Fold(cell)}}
	}
	return all
}

// read is a row's cell in its one meaning.
func (r *reader) read(row int) (reading, error) {
	all := r.readings(r.table.Rows[row][r.column])
	if len(all) > 1 {
		return reading{}, r.ambiguous(row, all)
	}
	return all[0], nil
}

func (r *reader) ambiguous(row int, all []reading) error {
	cure := "set decimal to . or ,"
	if all[0].date {
		cure = "set dates to dmy or mdy"
	}
	return fmt.Errorf("%s: %q under %s may mean %s or %s: %s", r.table.where(row), r.table.Rows[row][r.column], r.table.Columns[r.column], all[0].text, all[1].text, cure)
}

// Plain writes a cell that is a number or a date as 1234.5 or 2030-12-31, and any other as it is.
func (t *Table) Plain(row, column int) (string, error) {
	value, err := t.reader(column).read(row)
	if value.number == nil && !value.date {
		return t.Rows[row][column], err
	}
	return value.text, err
}
