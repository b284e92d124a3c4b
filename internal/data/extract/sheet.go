package extract

import (
	"fmt"
	"slices"
	"strings"
)

// sheet is a grid of cells with the line on which each row begins.
type sheet struct {
	name  string
	rows  [][]string
	lines []int

	// The rest is for a workbook's sheet, in which every line has a row.

	isHidden bool
	// hiddenRows has the lines that are out of sight.
	hiddenRows    map[int]bool
	hiddenColumns []area
	merged        []area
	faults        map[place]fault
	// units has the currency or measure that a column's format shows beside its numbers.
	units map[int]string
}

// area is a rectangle of cells, counted from zero, with its last row and column.
type area struct{ top, bottom, left, right int }

// place is a cell's line, and its column from zero.
type place struct{ line, column int }

// fault says why a cell's text is not a value to act on, and what to do.
type fault string

const (
	isError  fault = "is the error of a formula: mend it"
	noResult fault = "is a formula with no saved result: open the workbook in a spreadsheet program and save it"
	// lostDigits is what becomes of a long id that is typed as a number.
	lostDigits fault = "has lost the digits after its 15th, as a spreadsheet's numbers do: " +
		"format the column as text and type it again"
)

// faultyCell is a fault's place in a table, which holds when rows or columns are taken out.
type faultyCell struct {
	line   int
	column string
}

// Fault returns an error if a workbook's cell has no value to act on, such as a formula that gives #N/A.
func (t *Table) Fault(row, column int) error {
	if found := t.fault(row, column); found != "" {
		return fmt.Errorf("%s: %q under %s %s", t.where(row), t.Rows[row][column], t.Columns[column], found)
	}
	return nil
}

func (t *Table) fault(row, column int) fault {
	if len(t.faults) == 0 {
		return ""
	}
	return t.faults[faultyCell{t.Lines[row], t.Columns[column]}]
}

// checkResults returns an error if a column has a formula whose result is not known.
func (t *Table) checkResults(column int) error {
	for row := 0; len(t.faults) > 0 && row < len(t.Rows); row++ {
		if t.fault(row, column) == noResult {
			return t.Fault(row, column)
		}
	}
	return nil
}

// hiddenAmong says for each of so many columns whether it is hidden.
func (s sheet) hiddenAmong(width int) []bool {
	hidden, next := make([]bool, width), 0
	for _, a := range slices.SortedFunc(slices.Values(s.hiddenColumns), func(a, b area) int { return a.left - b.left }) {
		for next = max(next, a.left); next <= min(a.right, width-1); next++ {
			hidden[next] = true
		}
	}
	return hidden
}

// inSight is a row's cells, or none if it is hidden.
func (s sheet) inSight(row int) []string {
	if s.hiddenRows[s.lines[row]] {
		return nil
	}
	return s.rows[row]
}

// headerRows returns the first and the last row of a header, which cells that are merged downwards hold together.
func (s sheet) headerRows(at int) (top, bottom int) {
	top, bottom = at, at
	for _, a := range s.merged {
		if a.top <= at && at <= a.bottom && a.bottom-a.top < maxHeaderRows && s.cell(a.top, a.left) != "" {
			top, bottom = min(top, a.top), max(bottom, min(a.bottom, len(s.rows)-1))
		}
	}
	return top, bottom
}

// maxHeaderRows is the height of the tallest header.
const maxHeaderRows = 4

func (s sheet) cell(row, column int) string {
	if row >= len(s.rows) || column >= len(s.rows[row]) {
		return ""
	}
	return strings.TrimSpace(s.rows[row][column])
}

// names returns the name of each column under a header. Of stacked names it takes the lowest, such as Q1. It joins
// them, as in "Sales / Q1", where that is expected or the lowest alone would not tell the columns apart.
func (s sheet) names(top, bottom int, expect []string) []string {
	width := 0
	for _, row := range s.rows[top : bottom+1] {
		width = max(width, len(row))
	}
	stacks, uses := make([][]string, width), map[string]int{}
	for row := top; row <= bottom; row++ {
		cells := make([]string, width)
		for column := range cells {
			cells[column] = s.cell(row, column)
		}
		for _, a := range s.merged {
			if a.top != row || a.bottom >= bottom || s.cell(row, a.left) == "" {
				continue
			}
			for column := a.left + 1; column <= min(a.right, width-1) && cells[column] == ""; column++ {
				cells[column] = cells[a.left]
			}
		}
		for column, cell := range cells {
			if cell != "" {
				stacks[column] = append(stacks[column], cell)
			}
		}
	}
	names := make([]string, width)
	for column, stack := range stacks {
		if stack != nil {
			names[column] = stack[len(stack)-1]
			uses[names[column]]++
		}
	}
	for column, stack := range stacks {
		if joined := strings.Join(stack, " / "); len(stack) > 1 && (uses[names[column]] > 1 || Find(expect, joined) >= 0) {
			names[column] = joined
		}
	}
	return names
}

// spreadMerged repeats each merged cell from a row on in the places that it covers, up to a width. A row that holds
// nothing else stays empty, since it is only the lower part of another.
func (s sheet) spreadMerged(from, width int) error {
	if s.merged == nil {
		return nil
	}
	hasOwn := make([]bool, len(s.rows))
	for row, cells := range s.rows {
		hasOwn[row] = filled(cells) > 0
	}
	cells, size := 0, 0
	for _, a := range s.merged {
		text, bottom, right := s.cell(a.top, a.left), min(a.bottom, len(s.rows)-1), min(a.right, width-1)
		if a.top < from || a.top > bottom || a.left > right {
			continue
		}
		cells += (bottom - a.top + 1) * (right - a.left + 1)
		size += (bottom - a.top + 1) * (right - a.left + 1) * len(text)
		if cells > maxCells || size > MaxFile {
			return fmt.Errorf("the merged cells of its sheet %q cover too much: unmerge them", s.name)
		}
		found := s.faults[place{s.lines[a.top], a.left}]
		for row := a.top; row <= bottom; row++ {
			if !hasOwn[row] {
				continue
			}
			s.rows[row] = append(s.rows[row], make([]string, max(0, right+1-len(s.rows[row])))...)
			for column := a.left; column <= right; column++ {
				if s.rows[row][column] = text; found != "" {
					s.faults[place{s.lines[row], column}] = found
				}
			}
		}
	}
	return nil
}

// headings has the rows that are one cell across all of a table's columns, such as the name of a group.
func (s sheet) headings(places []int) map[int]bool {
	rows := map[int]bool{}
	for _, a := range s.merged {
		if len(places) > 1 && a.left <= places[0] && places[len(places)-1] <= a.right {
			rows[a.top] = true
		}
	}
	return rows
}

// maxListed is how many rows, or runs of rows, a note names.
const maxListed = 8

// listRows writes the ascending numbers of rows as "row 3" or "rows 3, 5-9".
func listRows(numbers []int) string {
	var runs []string
	for i := 0; i < len(numbers); i++ {
		if len(runs) == maxListed {
			return fmt.Sprintf("rows %s and %d more", strings.Join(runs, ", "), len(numbers)-i)
		}
		run, first := fmt.Sprint(numbers[i]), i
		for i+1 < len(numbers) && numbers[i+1] == numbers[i]+1 {
			i++
		}
		if i > first {
			run += fmt.Sprint("-", numbers[i])
		}
		runs = append(runs, run)
	}
	if len(numbers) == 1 {
		return "row " + runs[0]
	}
	return "rows " + strings.Join(runs, ", ")
}

// hiddenNote says which rows of a file or a sheet were left out.
func hiddenNote(source string, lines []int) string {
	count := fmt.Sprint(len(lines), " hidden or filtered rows")
	if len(lines) == 1 {
		count = "1 hidden or filtered row"
	}
	return fmt.Sprintf("Left out %s of %s: %s.", count, source, listRows(lines))
}
