package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"errand/internal/data/extract"
	"errand/internal/page/view"
	"errand/internal/workflow"
)

const (
	// maxNamed is how many rows a message names.
	maxNamed = 10
	// labelWidth bounds the cell by which a row is named.
	labelWidth = 40
)

// Sheet is the rows that a workflow is to be run for.
type Sheet struct {
	Rows []*Row
	// Job is the same for all runs that share these rows' outcomes.
	Job      string
	Matching *workflow.Matching
	// Notes are for the person, on what Recall has found.
	Notes []string

	order    Order
	workflow *workflow.Workflow
	table    *extract.Table // the rows as they came, less the columns of earlier results
}

// Row is one of them.
type Row struct {
	workflow.BoundRow
	Cells []string
	Outcome
	Details
	// Run is the last that worked on it, or zero.
	Run int64
	// Earlier is true while its outcome is not this run's.
	Earlier bool

	key, digest string
	changed     time.Time
	// stated is true if only the file says what has come of it.
	stated bool
}

// New matches a table to a workflow, and checks its rows. shared are the values for all of them.
// A fault in a file's row is an error, since the person can mend it. One in a list's row fails only that row.
func New(w *workflow.Workflow, order Order, table *extract.Table, shared map[string]any) (*Sheet, error) {
	table, err := narrowed(table, order)
	if err != nil {
		return nil, err
	}
	s := &Sheet{Job: order.job(w, shared), order: order, workflow: w}
	s.readResults(table)
	if len(s.Rows) == 0 { // an empty list may have no columns either
		return s, nil
	}
	if s.Matching, err = w.Match(s.table, shared, order.Map); err != nil {
		return nil, err
	}
	var faults []error
	for i, bound := range s.Matching.Bind() {
		row := s.Rows[i]
		row.BoundRow, row.digest, row.Source = bound, digest(bound.Own), order.Source()
		row.Label = s.label(i, s.Matching.Columns())
		if row.Err != nil && order.File != "" && !row.IsOver() && len(faults) < maxNamed {
			faults = append(faults, row.Err)
		}
	}
	return s, cmp.Or(errors.Join(faults...), s.readKeys())
}

// narrowed returns the rows of a table that the order's rule takes.
func narrowed(table *extract.Table, order Order) (*extract.Table, error) {
	taken := *table
	if order.File == "" {
		taken.Spelling.Decimal, taken.Spelling.Dates = order.Decimal, order.Dates
	}
	if order.Where == "" || order.URL != "" || len(table.Rows) == 0 { // a page's rows are chosen as they are collected
		return &taken, nil
	}
	places, err := taken.Matching(order.Where, time.Now())
	taken.Rows, taken.Lines = nil, nil
	for _, place := range places {
		if taken.Rows = append(taken.Rows, table.Rows[place]); table.Lines != nil {
			taken.Lines = append(taken.Lines, table.Lines[place])
		}
	}
	return &taken, err
}

// Omissions say what of the file was not taken for rows, such as those that a filter hides.
func (s *Sheet) Omissions() []string { return s.table.Notes }

// label names a row by its number, which for a file is that in a spreadsheet, and by the first of some cells.
func (s *Sheet) label(row int, columns []int) string {
	number := row + 1
	if s.table.Lines != nil {
		number = s.table.Lines[row]
	}
	for _, column := range columns {
		if cell := s.table.Rows[row][column]; cell != "" {
			return fmt.Sprintf("row %d (%s)", number, view.Inline(cell, labelWidth))
		}
	}
	return fmt.Sprint("row ", number)
}

// readKeys gives each row its key, if the order has one.
func (s *Sheet) readKeys() error {
	var columns []int
	for _, name := range s.order.Key {
		column := extract.Find(s.table.Columns, strings.TrimSpace(name))
		if column < 0 {
			return fmt.Errorf("%s has no column %q for the key: it has %s", s.order.Source(), name, strings.Join(s.table.Columns, ", "))
		}
		columns = append(columns, column)
	}
	owners, keyName := map[string]*Row{}, strings.Join(s.order.Key, ", ")
	for i := 0; i < len(s.Rows) && columns != nil; i++ {
		row, cells := s.Rows[i], []string{}
		for _, column := range columns {
			cells = append(cells, strings.Join(strings.Fields(row.Cells[column]), " "))
		}
		row.key = digest(cells)
		const remedy = "choose a key, of one column or several, that every row has and no two share"
		if strings.Join(cells, "") == "" {
			return fmt.Errorf("the key %s is empty in %s of %s: %s", keyName, row.Label, row.Source, remedy)
		}
		if other := owners[row.key]; other != nil {
			return fmt.Errorf("the key %s is %q in both %s and %s of %s: %s",
				keyName, view.Inline(strings.Join(cells, ", "), labelWidth), other.Label, row.Label, row.Source, remedy)
		}
		owners[row.key] = row
	}
	for i := 0; i < len(s.Rows) && columns != nil; i++ {
		s.Rows[i].Label = s.label(i, columns)
	}
	return nil
}

func (s *Sheet) those(test func(*Row) bool) []*Row {
	return slices.DeleteFunc(slices.Clone(s.Rows), func(row *Row) bool { return !test(row) })
}

// Due lists the rows to run. Those that are half done are among them only when the person has said to go on.
func (s *Sheet) Due(resuming bool) []*Row {
	return s.those(func(row *Row) bool {
		if row.Outcome == HalfDone {
			return resuming && row.State != nil && !row.InDoubt()
		}
		return !row.IsOver() && row.Outcome != Unknown && !row.InDoubt()
	})
}

func labels(rows []*Row) string {
	var names []string
	for _, row := range rows[:min(len(rows), maxNamed)] {
		names = append(names, row.Label)
	}
	if len(rows) > maxNamed {
		names = append(names, fmt.Sprintf("and %d more", len(rows)-maxNamed))
	}
	return strings.Join(names, ", ")
}
