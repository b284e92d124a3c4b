package extract

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Difference is how one table differs from a person's own.
type Difference struct {
	// Table has a row for each added or missing row, and for each changed cell.
	*Table
	Key []string
	// Added rows are not in the person's table, and Missing ones only there.
	Added, Missing, Changed, Same int
	// Notes say what was not compared, and how.
	Notes []string

	// spelled lists the columns in which two cells differ only as codes, such as 007 and 7.
	spelled []string
}

// Summary is a line of counts, and the notes.
func (d *Difference) Summary() string {
	counts := fmt.Sprintf("By %s: %d added, %d missing, %d changed, %d the same.", strings.Join(d.Key, " and "), d.Added, d.Missing, d.Changed, d.Same)
	return strings.Join(append([]string{counts}, d.Notes...), "\n")
}

// CompareWithFile is Compare with the table in a person's file. What they say of its spelling
// holds for the other table's dates too, which have no other way to be settled.
func CompareWithFile(found *Table, path string, key []string, options LoadOptions) (*Difference, error) {
	options.Expect = found.Columns
	own, err := Load(path, options)
	if err != nil {
		return nil, err
	}
	settled := *found
	settled.Spelling.Dates = cmp.Or(found.Spelling.Dates, options.Dates)
	return Compare(&settled, own, key)
}

// side is one of two tables, with a reader for each column that both have.
type side struct {
	*Table
	shared []*reader
	// shown is what the cells of each show about it.
	shown []evidence
}

// share adds a column, given the unit that either table's workbook shows beside it.
func (s *side) share(column int, unit string) error {
	r := s.reader(column)
	r.unit = unit
	s.shared, s.shown = append(s.shared, r), append(s.shown, r.evidence())
	return s.checkResults(column)
}

// decideKind sets how both tables read a shared column.
func decideKind(a, b side, i int, isKey bool) {
	codes := holdsCodes(a.Columns[a.shared[i].column], a.shown[i], b.shown[i], isKey)
	a.shared[i].codes, b.shared[i].codes = codes, codes
}

// Compare matches rows by key and compares the columns that both tables have, by what their
// cells mean. Without a key it takes the first such column that tells all rows apart.
func Compare(found, own *Table, key []string) (*Difference, error) {
	d, a, b := &Difference{Notes: slices.Concat(found.Notes, own.Notes)}, side{Table: found}, side{Table: own}
	var names, unmatched []string
	for i, name := range found.Columns {
		j := Find(own.Columns, name)
		if j < 0 {
			continue
		}
		unit := cmp.Or(own.units[own.Columns[j]], found.units[name])
		if err := cmp.Or(a.share(i, unit), b.share(j, unit)); err != nil {
			return nil, err
		}
		names = append(names, name)
	}
	for _, name := range slices.Concat(found.Columns, own.Columns) {
		if Find(names, name) < 0 {
			unmatched = append(unmatched, name)
		}
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("the tables share no column: one has %s, and %s has %s", strings.Join(found.Columns, ", "), own.Source, strings.Join(own.Columns, ", "))
	}
	if unmatched != nil {
		d.Notes = append(d.Notes, "Not compared, since only one table has them: "+strings.Join(unmatched, ", ")+".")
	}
	by, err := chooseKey(a, b, names, key)
	if err != nil {
		return nil, err
	}
	for i := range names {
		decideKind(a, b, i, slices.Contains(by, i))
	}
	foundKeys, _, err := a.keys(by)
	if err != nil {
		return nil, err
	}
	ownKeys, ownRows, err := b.keys(by)
	if err != nil {
		return nil, err
	}
	d.Key = pick(names, by)
	d.Table = &Table{Columns: Distinct(slices.Concat([]string{"change"}, d.Key, []string{"column", "yours", "found"}))}
	for row, key := range foundKeys {
		switch twin, matched := ownRows[key]; {
		case key == "":
		case !matched:
			d.Added++
			d.add("added", a, by, row, "", "", a.describe(row, by))
		default:
			delete(ownRows, key)
			if err := d.compareRows(a, b, by, row, twin); err != nil {
				return nil, err
			}
		}
	}
	for row, key := range ownKeys {
		switch _, left := ownRows[key]; {
		case left && totalRow.MatchString(key):
			d.Notes = append(d.Notes, "Passed over as a total: "+own.where(row)+".")
		case left:
			d.Missing++
			d.add("missing", b, by, row, "", b.describe(row, by), "")
		}
	}
	d.noteKeyless(found, foundKeys)
	d.noteKeyless(own, ownKeys)
	d.noteCodes(a, by)
	return d, nil
}

// noteKeyless names the rows that could not be paired.
func (d *Difference) noteKeyless(t *Table, keys []string) {
	var numbers []int
	for row, key := range keys {
		switch {
		case key != "":
		case t.Lines != nil:
			numbers = append(numbers, t.Lines[row])
		default:
			numbers = append(numbers, row+1)
		}
	}
	if numbers != nil {
		source := cmp.Or(t.Source, "the table")
		d.Notes = append(d.Notes, fmt.Sprintf("Passed over for want of a key: %s of %s.", listRows(numbers), source))
	}
}

// noteCodes explains the differences that a person might not expect, such as that of 007 and 7.
func (d *Difference) noteCodes(a side, by []int) {
	for k, i := range by {
		unpaired := map[string]string{}
		for _, row := range d.Rows {
			number, _ := readNumber(row[1+k], false)
			if number == nil || row[0] == "changed" || !a.shared[i].codes {
				continue
			}
			if other, seen := unpaired[writeNumber(number)]; seen && other != row[1+k] {
				d.noteSpelling(d.Key[k], other, row[1+k])
			}
			unpaired[writeNumber(number)] = row[1+k]
		}
	}
}

// noteSpelling says once for a column that two cells differ though they are equal as numbers.
func (d *Difference) noteSpelling(column, found, own string) {
	if !slices.Contains(d.spelled, column) {
		d.spelled = append(d.spelled, column)
		d.Notes = append(d.Notes, fmt.Sprintf("%s holds codes, so %s is not %s.", column, found, own))
	}
}

func (s side) cell(row, shared int) string { return s.Rows[row][s.shared[shared].column] }

func (s side) describe(row int, by []int) string {
	var cells []string
	for i := range s.shared {
		if !slices.Contains(by, i) && s.cell(row, i) != "" {
			cells = append(cells, s.cell(row, i))
		}
	}
	return strings.Join(cells, "; ")
}

func (d *Difference) add(change string, s side, by []int, row int, rest ...string) {
	cells := []string{change}
	for _, i := range by {
		cells = append(cells, s.cell(row, i))
	}
	d.Rows = append(d.Rows, append(cells, rest...))
}

var errNoKey = errors.New("every shared column is mostly empty: set key to columns that tell the rows apart")

// chooseKey returns places among the shared columns.
func chooseKey(a, b side, names, key []string) (by []int, err error) {
	for _, name := range key {
		for _, t := range []*Table{a.Table, b.Table} {
			if _, err := t.column(name); err != nil {
				return nil, err
			}
		}
		by = append(by, Find(names, name))
	}
	for i := 0; by == nil && i < len(names); i++ {
		if a.isMostlyEmpty(i) || b.isMostlyEmpty(i) {
			continue
		}
		decideKind(a, b, i, true)
		_, _, first := a.keys([]int{i})
		_, _, second := b.keys([]int{i})
		if err = cmp.Or(err, first, second); first == nil && second == nil {
			by = []int{i}
		} else if first == nil {
			break // it is the key, and the person's table has a fault: another column would hide that
		}
	}
	if by == nil {
		return nil, cmp.Or(err, errNoKey)
	}
	return by, nil
}

// isMostlyEmpty is true for a column that as a key would leave most rows uncompared.
func (s side) isMostlyEmpty(shared int) bool {
	empty := 0
	for row := range s.Rows {
		if strings.TrimSpace(s.cell(row, shared)) == "" {
			empty++
		}
	}
	return 2*empty > len(s.Rows)
}

// keys returns each row's key, which is empty if its cells are, and the row of each key.
func (s side) keys(by []int) ([]string, map[string]int, error) {
	keys, rows := make([]string, len(s.Rows)), map[string]int{}
	for row := range s.Rows {
		var parts, shown []string
		for _, i := range by {
			value, err := s.shared[i].read(row)
			if err != nil {
				return nil, nil, err
			}
			parts, shown = append(parts, value.text), append(shown, s.cell(row, i))
		}
		if strings.Join(parts, "") == "" {
			continue
		}
		keys[row] = strings.Join(parts, "\x00")
		if first, again := rows[keys[row]]; again {
			return nil, nil, fmt.Errorf("%s and %s have the same key, %q: set key to columns that tell the rows apart", s.where(first), s.where(row), strings.Join(shown, ", "))
		}
		rows[keys[row]] = row
	}
	return keys, rows, nil
}

func (d *Difference) compareRows(a, b side, by []int, row, twin int) error {
	before := len(d.Rows)
	for i := range a.shared {
		found, own := a.cell(row, i), b.cell(twin, i)
		if found == own && a.shared[i].readsLike(b.shared[i]) && a.unitOf(i) == b.unitOf(i) {
			continue
		}
		these, those, agreeing := a.readings(row, i), b.readings(twin, i), 0
		for _, this := range these {
			for _, that := range those {
				if this.equals(that) {
					agreeing++
				}
			}
		}
		if agreeing == 0 && a.shared[i].codes && WrittenNumber(found) != "" && WrittenNumber(found) == WrittenNumber(own) {
			d.noteSpelling(a.Columns[a.shared[i].column], found, own)
		}
		// An ambiguous cell is no obstacle where it differs whichever way it is read, or is spelled alike.
		switch {
		case agreeing == 0:
			d.add("changed", a, by, row, a.Columns[a.shared[i].column], own, found)
		case found == own:
		case len(those) > 1:
			return b.shared[i].ambiguous(twin, those)
		case len(these) > 1:
			return a.shared[i].ambiguous(row, these)
		}
	}
	if len(d.Rows) > before {
		d.Changed++
	} else {
		d.Same++
	}
	return nil
}

// readsLike is true if two columns mean the same by the same text.
func (r *reader) readsLike(other *reader) bool {
	return slices.Equal(r.commas, other.commas) && slices.Equal(r.dayFirsts, other.dayFirsts)
}

// unitOf is what the table's own workbook shows beside a shared column's numbers.
func (s side) unitOf(shared int) string { return s.units[s.Columns[s.shared[shared].column]] }

// readings lists what a row's cell may mean.
func (s side) readings(row, shared int) []reading {
	all := s.shared[shared].readings(s.cell(row, shared))
	for i := range all {
		all[i].unit = cmp.Or(all[i].unit, s.unitOf(shared))
	}
	return all
}

// equals compares a reading that was found with one of the person's own.
func (found reading) equals(own reading) bool {
	switch {
	case found.date && own.number != nil:
		return serialDate(own.number) == found.text
	case found.number == nil || own.number == nil:
		return found.text == own.text || PlainTime(found.text) != "" && PlainTime(found.text) == PlainTime(own.text)
	case found.unit != "" && own.unit != "" && !sameCurrency(found.unit, own.unit):
		return false
	}
	return found.text == own.text || isFloatOf(found.text, own.text) || isFloatOf(own.text, found.text)
}

// isFloatOf is true if a fraction is another with the noise of binary arithmetic, as 0.30000000000000004 is of 0.3.
func isFloatOf(noisy, clean string) bool {
	digits := len(strings.TrimLeft(strings.Replace(noisy, ".", "", 1), "-0"))
	whole, _, isFraction := strings.Cut(noisy, ".")
	if !isFraction || digits <= exactDigits || digits > exactDigits+2 || len(whole) > exactDigits-6 {
		return false
	}
	number, _ := strconv.ParseFloat(noisy, 64)
	return significantDigits(number) == strings.TrimPrefix(clean, "-") && (number < 0) == (clean[0] == '-')
}

var totalRow = vocabulary.Regexp(`^<total>[:：]?(\x00|$)`)

// serialDate is the day that a spreadsheet means by a number, which shows once a cell loses its format.
func serialDate(number *big.Rat) string {
	days, _ := number.Float64()
	return readDate(serialTime(days).Round(time.Second).Format(time.DateTime), true, time.Time{})
}

// currencyCodes gives the currency that a sign means beyond doubt.
var currencyCodes = map[string]string{
	"US$": "USD", "€": "EUR", "£": "GBP", "RMB": "CNY", "元": "CNY", "₹": "INR", "₩": "KRW",
}

// sameCurrency is true unless two units are known to differ. ¥ may be a yuan or a yen.
func sameCurrency(a, b string) bool {
	a, b = strings.ReplaceAll(a, "￥", "¥"), strings.ReplaceAll(b, "￥", "¥")
	a, b = cmp.Or(currencyCodes[a], a), cmp.Or(currencyCodes[b], b)
	signs := map[string]string{"USD": "$", "CNY": "¥", "JPY": "¥"}
	return a == b || signs[a] == b || signs[b] == a
}
