package extract

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"time"

	"errand/internal/data/sense"
)

// Difference is how one table differs from a person's own.
type Difference struct {
	// Table has a row for each added or missing row, and for each changed cell.
	*Table
	Key []string
	// Added rows are not in the person's table, and Missing ones only there.
	Added, Missing, Changed, Same int
	// Notes say what was not compared.
	Notes []string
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
}

// Compare matches rows by key and compares the columns that both tables have, by what their
// cells mean. Without a key it takes the first such column that tells all rows apart.
func Compare(found, own *Table, key []string) (*Difference, error) {
	d, a, b := &Difference{}, side{Table: found}, side{Table: own}
	var names, unmatched []string
	for i, name := range found.Columns {
		if j := Find(own.Columns, name); j >= 0 {
			names, a.shared, b.shared = append(names, name), append(a.shared, found.reader(i)), append(b.shared, own.reader(j))
		}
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
			d.Notes = append(d.Notes, "Passed over for want of a key: "+found.where(row)+".")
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
		case key == "":
			d.Notes = append(d.Notes, "Passed over for want of a key: "+own.where(row)+".")
		}
	}
	return d, nil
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
		_, _, first := a.keys([]int{i})
		_, _, second := b.keys([]int{i})
		if err = cmp.Or(err, first, second); first == nil && second == nil {
			by = []int{i}
		} else if first == nil {
			break // it is the key, and the person's table has a fault: another column would hide that
		}
	}
	if by == nil {
		return nil, err
	}
	return by, nil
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
			if cell := s.cell(row, i); value.number != nil && strings.HasSuffix(cell, "0") && strings.Contains(value.text, ".") {
				value.text = sense.Fold(cell) // as a name, 1.10 is not 1.1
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
		if slices.Contains(by, i) || found == own && slices.Equal(a.shared[i].commas, b.shared[i].commas) {
			continue
		}
		these, those, agreeing := a.shared[i].readings(found), b.shared[i].readings(own), 0
		for _, this := range these {
			for _, that := range those {
				if this.date && that.number != nil && serialDate(that.number) == this.text || this.text == that.text && (this.unit == "" || that.unit == "" || sameCurrency(this.unit, that.unit)) {
					agreeing++
				}
			}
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

var totalRow = vocabulary.Regexp(`^<total>[:：]?(\x00|$)`)

// serialDate is the day that a spreadsheet means by a number, which shows once a cell loses its format.
func serialDate(number *big.Rat) string {
	days, _ := number.Float64()
	return readDate(serialTime(days).Round(time.Second).Format(time.DateTime), true, time.Time{})
}

var currencySigns = strings.NewReplacer("USD", "$", "US$", "$", "EUR", "€", "GBP", "£", "CNY", "¥", "RMB", "¥", "JPY", "¥", "元", "¥")

func sameCurrency(a, b string) bool { return currencySigns.Replace(a) == currencySigns.Replace(b) }
