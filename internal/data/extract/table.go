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
}

// Cell is a text with the name of its column.
type Cell struct{ Column, Text string }

// Add appends a row. A column that is new is added to the table, and is empty in earlier rows.
func (t *Table) Add(cells []Cell) {
	row := make([]string, len(t.Columns))
	for i, cell := range cells {
		if i >= len(t.Columns) || t.Columns[i] != cell.Column {
			if i = slices.Index(t.Columns, cell.Column); i < 0 {
				i, t.Columns, row = len(t.Columns), append(t.Columns, cell.Column), append(row, "")
				for r := range t.Rows {
					t.Rows[r] = append(t.Rows[r], "")
				}
			}
		}
		row[i] = cell.Text
	}
	t.Rows = append(t.Rows, row)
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
	return slices.IndexFunc(columns, func(column string) bool { return nameKey(column) == nameKey(name) })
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
