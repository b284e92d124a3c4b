package extract

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"errand/internal/data/sense"
)

// exactDigits is how many digits a spreadsheet's number keeps.
const exactDigits = 15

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
	// codes has the cells read as names, whatever they look like.
	codes bool
	// unit is what a workbook shows beside this column's numbers, in this table or in one that it is compared with.
	unit string
}

func (t *Table) reader(column int) *reader {
	r := &reader{table: t, column: column, unit: t.units[t.Columns[column]]}
	var point, comma, dayFirst, monthFirst bool // whether any cell can be read in that way alone
	filled, numbers, dates := 0, 0, 0
	for _, row := range t.Rows {
		cell := row[column]
		if strings.TrimSpace(cell) == "" {
			continue
		}
		filled++
		a, _ := r.number(cell, false)
		b := a
		if strings.ContainsAny(cell, ".,．，") {
			b, _ = r.number(cell, true)
		}
		if a != nil || b != nil {
			numbers, point, comma = numbers+1, point || b == nil, comma || a == nil
			continue
		}
		if day, month := readDate(cell, true, time.Time{}), readDate(cell, false, time.Time{}); day+month != "" {
			dates, dayFirst, monthFirst = dates+1, dayFirst || month == "", monthFirst || day == ""
		}
	}
	r.numeric, r.dated = 2*numbers > filled, 2*dates > filled
	spelling := t.Spelling
	r.commas = openAnswers(spelling.Decimal == ",", spelling.Decimal == ".", comma, point || !comma && !spelling.DecimalUnknown)
	r.dayFirsts = openAnswers(spelling.Dates == "dmy", spelling.Dates == "mdy", dayFirst, monthFirst)
	return r
}

// inferDecimal takes a file's decimal mark from the columns that show it, for those that do not.
func (t *Table) inferDecimal() {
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

// openAnswers lists the answers to a question that are still open, given what the person said and what the cells show.
func openAnswers(saidYes, saidNo, showsYes, showsNo bool) []bool {
	switch {
	case saidYes || saidNo:
		return []bool{saidYes}
	case showsYes != showsNo:
		return []bool{showsYes}
	}
	return []bool{false, true}
}

// number is readNumber for a cell that may have the column's unit beside it.
func (r *reader) number(cell string, comma bool) (*big.Rat, string) {
	if number, unit := readNumber(cell, comma); number != nil || r.unit == "" {
		return number, unit
	}
	return readNumber(strings.TrimPrefix(strings.TrimSuffix(cell, r.unit), r.unit), comma)
}

// readings lists what a cell may mean. There are two if it is ambiguous.
func (r *reader) readings(cell string) (all []reading) {
	if r.codes {
		return []reading{readCode(cell)}
	}
	add := func(found reading) {
		if found.text != "" && (all == nil || all[0].text != found.text) {
			all = append(all, found)
		}
	}
	for _, comma := range r.commas {
		if number, unit := r.number(cell, comma); number != nil {
			add(reading{number: number, unit: unit, text: writeNumber(number)})
		}
	}
	if all != nil { // no number is also a date
		return all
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
	hint := "set decimal to . or ,"
	if all[0].date {
		hint = "set dates to dmy or mdy"
	}
	return fmt.Errorf("%s: %q under %s may mean %s or %s: %s", r.table.where(row), r.table.Rows[row][r.column], r.table.Columns[r.column], all[0].text, all[1].text, hint)
}

// Plain returns a function that writes a column's cell as 1234.5 or 2030-12-31 if it is a number or a date,
// and else as it is.
func (t *Table) Plain(column int) func(row int) (string, error) {
	reader := t.reader(column)
	return func(row int) (string, error) {
		value, err := reader.read(row)
		if value.number == nil && !value.date {
			return t.Rows[row][column], err
		}
		return value.text, err
	}
}

const currency = `(?:[A-Z]{0,2}[$€£¥₹₩₽]|USD|EUR|GBP|CNY|RMB|JPY|CHF|元)`

var (
	numberPattern = regexp.MustCompile(`^(\(?)([-+]?) ?(` + currency + `?) ?(-?)(\d[\d., ']*?|\.\d+)([eE][-+]?\d{1,2})? ?([万亿]?) ?(%|` + currency + `?)(-?)(\)?)$`)
	// grouped and plain are a number's digits when the decimal mark is a point.
	grouped = regexp.MustCompile(`^[1-9]\d{0,2}(?:(?:,\d{2})*,\d{3}|(?:[, ']\d{3})+)(?:\.\d+)?$`)
	plain   = regexp.MustCompile(`^(?:\d+(?:\.\d+)?|\.\d+)$`)

	swapMarks  = strings.NewReplacer(".", ",", ",", ".")
	dropGroups = strings.NewReplacer(",", "", " ", "", "'", "")
	plainSigns = strings.NewReplacer("−", "-", "–", "-", "’", "'")
	factors    = map[string]*big.Rat{"万": big.NewRat(1e4, 1), "亿": big.NewRat(1e8, 1), "%": big.NewRat(1, 100)}
)

// readNumber reads a number with a decimal point, or else a decimal comma. It is nil if the
// text is no such number. unit is its currency, if it names one.
func readNumber(text string, comma bool) (value *big.Rat, unit string) {
	if len(text) > 40 || !strings.ContainsAny(text, "0123456789０１２３４５６７８９") || isPlainDate(text) {
		return nil, ""
	}
	if !comma && plain.MatchString(text) {
		value, _ = new(big.Rat).SetString(text)
		return value, ""
	}
	match := numberPattern.FindStringSubmatch(plainSigns.Replace(norm.NFKC.String(strings.TrimSpace(text))))
	if match == nil || (match[1] == "") != (match[10] == "") {
		return nil, ""
	}
	digits := match[5]
	if comma {
		digits = swapMarks.Replace(digits)
	}
	if !plain.MatchString(digits) && !grouped.MatchString(digits) {
		return nil, ""
	}
	value, _ = new(big.Rat).SetString(dropGroups.Replace(digits) + match[6])
	if match[1] == "(" || strings.Contains(match[2]+match[4]+match[9], "-") {
		value.Neg(value)
	}
	for _, suffix := range match[7:9] {
		if factor := factors[suffix]; factor != nil {
			value.Mul(value, factor)
		}
	}
	return value, match[3] + strings.TrimSuffix(match[8], "%")
}

// writeNumber writes a value plainly, with as many decimals as it has.
func writeNumber(value *big.Rat) string {
	decimals, _ := value.FloatPrec()
	return value.FloatString(decimals)
}

// significantDigits writes a number without its sign, to the digits that a spreadsheet keeps.
func significantDigits(number float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(math.Abs(number), 'g', exactDigits, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}
