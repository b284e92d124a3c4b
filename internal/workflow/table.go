package workflow

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// BoundRow is a row of a table as a workflow's parameters.
type BoundRow struct {
	// Own are the values that come from its cells, and Params all that the workflow gets.
	Own, Params map[string]any
	// Err says why it cannot be run.
	Err error
}

// Bind returns the parameters for each row. An empty cell takes the value for all rows, or else the default,
// unless that is only what was taught.
func (m *Matching) Bind() []BoundRow {
	rows := make([]BoundRow, len(m.table.Rows))
	for r := range rows {
		rows[r].Own = map[string]any{}
	}
	for _, name := range slices.Sorted(maps.Keys(m.columns)) {
		read := m.reader(name)
		for r := range rows {
			text, err := read(r)
			if rows[r].Err = cmp.Or(rows[r].Err, err); text != "" {
				rows[r].Own[name] = text
			}
		}
	}
	for r := range rows {
		if row := &rows[r]; row.Err == nil {
			given := map[string]any{}
			maps.Copy(given, m.shared)
			maps.Copy(given, row.Own)
			row.Params, row.Err = m.workflow.Bind(given)
			row.Err = m.at(r, row.Err)
		}
	}
	return rows
}

// reader returns the function that reads a parameter's cells. Numbers and dates are read as their whole column shows.
func (m *Matching) reader(name string) func(row int) (string, error) {
	column, param := m.columns[name], m.workflow.Params[name]
	read := func(row int) (string, error) { return m.table.Rows[row][column], nil }
	if param.Type == "number" || param.Type == "integer" || strings.HasPrefix(string(param.Type), "date") {
		read = m.table.Plain(column)
	}
	if param.Type == "file" {
		read = func(row int) (string, error) {
			cell := m.table.Rows[row][column]
			return cmp.Or(m.table.Files[norm.NFC.String(cell)], cell), nil
		}
	}
	taught := Text(param.Example)
	mayBeEmpty := m.shared[name] != nil || param.Default != nil && (taught == "" || taught != Text(param.Default))
	return func(row int) (string, error) {
		if err := m.table.Fault(row, column); err != nil {
			return "", err
		}
		if m.table.Rows[row][column] == "" && !mayBeEmpty {
			return "", m.at(row, fmt.Errorf("%s is empty: fill it in, or give a value for empty cells with --set %[1]s=", name))
		}
		return read(row)
	}
}

// at has an error, which may be nil, name its line of a file.
func (m *Matching) at(row int, err error) error {
	if err == nil || m.table.Lines == nil {
		return err
	}
	return &Error{m.table.Source, m.table.Lines[row], err}
}
