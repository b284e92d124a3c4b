// Package extract holds the rows that are collected from pages, outside any prompt: it filters
// and sums them, writes them to files, and compares them with a person's own tables. It also
// turns articles and documents into Markdown.
package extract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"errand/internal/data/sense"
)

// MaxRows is the most rows of a table.
const MaxRows = 200_000

// Table is rows of text under named columns. Cells keep the spelling of their source.
type Table struct {
	Columns []string
	// Rows each have a cell for every column.
	Rows [][]string
	// Source and Lines say where a file's rows stand, for messages. They are empty for a page's.
	Source string
	Lines  []int
	// Spelling settles what the cells themselves leave open.
	Spelling Spelling
	// Repeated lists the names that a file has over several columns, all but the first of which have been given a number.
	Repeated []string `json:"-"`
	// Semicolons has it written with those in the place of commas, as the file that it was read from.
	Semicolons bool `json:"-"`
	// AllText has a workbook hold numbers as text too, so that every cell is read back to the letter.
	AllText bool `json:"-"`
	// Files has the paths of files that came with the table, by their names in Unicode's composed form.
	Files map[string]string `json:"-"`
	// Notes tell the person what of their file was left out or is out of sight. Whoever uses the rows shows them.
	Notes []string `json:"-"`

	faults map[faultyCell]fault
	// units has, by a column's name, the currency or measure that a workbook shows beside its numbers.
	units map[string]string
}

// Cell is a text with the name of its column.
type Cell struct{ Column, Text string }

// Add appends a row. A column that is new is added to the table, and is empty in earlier rows.
func (t *Table) Add(cells []Cell) {
	row := make([]string, len(t.Columns))
	at := -1
	for _, cell := range cells {
		at = t.placeFrom(at+1, cell.Column)
		if at == len(row) {
			row = append(row, "")
		}
		row[at] = cell.Text
	}
	t.Rows = append(t.Rows, row)
}

// placeFrom finds a column, or adds it. It looks from a place on first, since cells mostly come in the columns' order.
func (t *Table) placeFrom(from int, column string) int {
	if i := slices.Index(t.Columns[from:], column); i >= 0 {
		return from + i
	}
	if i := slices.Index(t.Columns[:from], column); i >= 0 {
		return i
	}
	t.Columns = append(t.Columns, column)
	for r := range t.Rows {
		t.Rows[r] = append(t.Rows[r], "")
	}
	return len(t.Columns) - 1
}

// nameKey makes names equal that differ only in case, spacing or punctuation.
func nameKey(name string) string {
	return cmp.Or(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, sense.Fold(name)), sense.Fold(name))
}

// Find returns the place of the column that a name means, or -1.
func Find(columns []string, name string) int {
	if i := slices.Index(columns, name); i >= 0 {
		return i
	}
	key := nameKey(name)
	return slices.IndexFunc(columns, func(column string) bool { return nameKey(column) == key })
}

func (t *Table) column(name string) (int, error) {
	if i := Find(t.Columns, name); i >= 0 {
		return i, nil
	}
	return 0, fmt.Errorf("%s has no column %q: it has %s", cmp.Or(t.Source, "the table"), name, strings.Join(t.Columns, ", "))
}

func (t *Table) columns(names []string) (places []int, err error) {
	places = make([]int, len(names))
	for i := 0; i < len(names) && err == nil; i++ {
		places[i], err = t.column(strings.TrimSpace(names[i]))
	}
	return places, err
}

// where names a row for a message.
func (t *Table) where(row int) string {
	if t.Lines != nil {
		return fmt.Sprintf("line %d of %s", t.Lines[row], t.Source)
	}
	return fmt.Sprintf("row %d of %s", row+1, cmp.Or(t.Source, "the table"))
}

// Distinct gives each column a name of its own.
func Distinct(names []string) []string {
	var distinct []string
	uses := map[string]int{}
	for i, name := range names {
		name = cmp.Or(name, fmt.Sprint("column ", i+1))
		for base := name; uses[name] > 0; name = fmt.Sprint(base, " ", uses[base]) {
			uses[base]++
		}
		distinct, uses[name] = append(distinct, name), 1
	}
	return distinct
}

func pick(row []string, places []int) []string {
	cells := make([]string, len(places))
	for i, place := range places {
		cells[i] = row[place]
	}
	return cells
}
