package workflow

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"errand/internal/data/extract"
)

// BindTable returns the parameters for each row of a person's table, whose columns are named after
// them. An empty cell takes the value in shared, or else the default, unless that is only what was taught.
func (w *Workflow) BindTable(table *extract.Table, shared map[string]any) ([]map[string]any, error) {
	columns := map[string]int{}
	for name := range w.Params {
		if i := extract.Find(table.Columns, name); i >= 0 {
			columns[name] = i
		}
	}
	if len(columns) == 0 || len(table.Rows) == 0 {
		return nil, fmt.Errorf("%s needs rows under columns named after the parameters (%s): it has %d under %s",
			table.Source, strings.Join(slices.Sorted(maps.Keys(w.Params)), ", "), len(table.Rows), strings.Join(table.Columns, ", "))
	}
	var rows []map[string]any
	for r, row := range table.Rows {
		given := map[string]any{}
		maps.Copy(given, shared)
		var err error
		for name, i := range columns {
			param, taught := w.Params[name], Text(w.Params[name].Example)
			switch {
			case row[i] != "" && (param.Type == "number" || param.Type == "integer" || param.Type == "date") && err == nil:
				given[name], err = table.Plain(r, i)
			case row[i] != "":
				given[name] = row[i]
			case shared[name] == nil && (param.Default == nil || taught != "" && taught == Text(param.Default)):
				err = &Error{table.Source, table.Lines[r], fmt.Errorf("%s is empty: fill it in, or give a value for empty cells with --set %[1]s=", name)}
			}
		}
		if err != nil {
			return nil, err
		}
		values, err := w.Bind(given)
		if err != nil {
			return nil, &Error{table.Source, table.Lines[r], err}
		}
		rows = append(rows, values)
	}
	return rows, nil
}
