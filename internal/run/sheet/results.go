package sheet

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"errand/internal/data/extract"
	"errand/internal/workflow"
)

// The results have these columns after the person's own, then that of runColumn, and then the outputs.
const (
	outcomeColumn = "outcome"
	reasonColumn  = "reason"
	filesColumn   = "files"
)

// runColumn names the workflow. That tells its results from another's, and from a column "outcome" of the person's own.
func (s *Sheet) runColumn() string { return "run of " + s.workflow.Name }

func (s *Sheet) outputs() []string { return slices.Sorted(maps.Keys(s.workflow.Outputs)) }

// isNamed allows for the number that a name gets when another column has it.
func isNamed(column, name string) bool {
	_, unnumbered := strconv.Atoi(strings.TrimPrefix(column, name+" "))
	return column == name || strings.HasPrefix(column, name+" ") && unnumbered == nil
}

// resultColumns finds the columns of an earlier run's results in a table, by their names. It is nil if there are none.
func (s *Sheet) resultColumns(columns []string) map[string]int {
	at := slices.Index(columns, s.runColumn())
	if at < 0 {
		return nil
	}
	places := map[string]int{s.runColumn(): at}
	for i, column := range columns {
		names := []string{outcomeColumn, reasonColumn}
		if i > at {
			names = append(s.outputs(), filesColumn)
		}
		for _, name := range names {
			if i > at && isNamed(column, name) {
				places["."+name] = i
			} else if isNamed(column, name) {
				places[name] = i
			}
		}
	}
	return places
}

// readResults makes the sheet's rows from a table. If that is a file of results, it takes their outcomes from it.
func (s *Sheet) readResults(table *extract.Table) {
	places := map[string]int{}
	if s.order.File != "" {
		places = s.resultColumns(table.Columns)
	}
	ours := slices.Collect(maps.Values(places))
	without := func(cells []string) (kept []string) {
		for i, cell := range cells {
			if !slices.Contains(ours, i) {
				kept = append(kept, cell)
			}
		}
		return kept
	}
	s.table = new(*table)
	s.table.Columns, s.table.Rows = without(table.Columns), nil
	for _, cells := range table.Rows {
		row := &Row{Cells: without(cells), Outcome: NotReached}
		s.Rows, s.table.Rows = append(s.Rows, row), append(s.table.Rows, row.Cells)
		cell := func(name string) string {
			if place, found := places[name]; found {
				return cells[place]
			}
			return ""
		}
		outcome := Outcome(strings.ToLower(cell(outcomeColumn)))
		if !outcome.IsOver() && !outcome.isOpen() {
			continue
		}
		row.Outcome, row.Reason, row.Earlier, row.stated = outcome, cell(reasonColumn), true, true
		row.Run, _ = strconv.ParseInt(cell(s.runColumn()), 10, 64) // a row that was done by hand has none
		row.Outputs, row.Files = map[string]any{}, slices.Collect(strings.SplitSeq(cell("."+filesColumn), "\n"))
		for _, name := range s.outputs() {
			row.Outputs[name] = cell("." + name)
		}
	}
}

// Results is the person's rows, each with its outcome, its reason and its outputs. atWork, if not nil, is a row that
// is about to be begun: should errand be killed, the table must not say that it was never reached.
func (s *Sheet) Results(atWork *Row) *extract.Table {
	names := slices.Concat(s.table.Columns, []string{outcomeColumn, reasonColumn, s.runColumn()}, s.outputs())
	hasFiles := slices.ContainsFunc(s.Rows, func(row *Row) bool { return strings.Join(row.Files, "") != "" })
	if hasFiles {
		names = append(names, filesColumn)
	}
	results := &extract.Table{Columns: extract.Distinct(names), Semicolons: s.table.Semicolons, AllText: true}
	for _, row := range s.Rows {
		outcome, reason := row.Outcome, row.Reason
		if row == atWork {
			outcome, reason = Unknown, errAtWork.Error()
		}
		cells := append(slices.Clone(row.Cells), string(outcome), reason, strings.TrimPrefix(strconv.FormatInt(row.Run, 10), "0"))
		for _, name := range s.outputs() {
			cells = append(cells, workflow.Text(row.Outputs[name]))
		}
		if hasFiles {
			cells = append(cells, strings.Join(row.Files, "\n"))
		}
		results.Rows = append(results.Rows, cells)
	}
	return results
}

// ResultsPaths lists where the results may go, the best place first: beside the person's file, or else in a folder.
func (s *Sheet) ResultsPaths(folder string) []string {
	if s.order.File == "" {
		fallback := filepath.Join(folder, s.workflow.Name+resultsMark+".csv")
		return slices.Compact([]string{cmp.Or(s.order.Results, fallback), fallback})
	}
	extension := strings.ToLower(filepath.Ext(s.order.File))
	if strings.HasPrefix(extension, ".xls") {
		extension = ".xlsx"
	} else if extension != ".tsv" {
		extension = ".csv"
	}
	beside := s.order.stem() + resultsMark + extension
	return []string{cmp.Or(s.order.Results, beside), filepath.Join(folder, filepath.Base(beside))}
}
