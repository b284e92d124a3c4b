package jobs

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"errand/agent"
	"errand/internal/data/extract"
	"errand/internal/run/sheet"
	"errand/internal/store"
	"errand/internal/workflow"
)

// rowOutput is the output of a finished row. Its JSON is a stored format.
type rowOutput struct {
	Outputs any            `json:"outputs,omitempty"`
	Table   *extract.Table `json:"table,omitempty"`
	Files   []string       `json:"files,omitempty"`
	// Outcome is that of a row that has ended and is not done.
	Outcome sheet.Outcome `json:"outcome,omitempty"`
}

// outcomeOf is a row's outcome. It is empty while the row runs, and for one that an older version has left undone.
func (got rowOutput) outcomeOf(row store.Row) sheet.Outcome {
	switch {
	case row.Status == string(agent.Done):
		return sheet.Done
	case row.Status == store.Waiting && row.Run == 0:
		return sheet.NotReached
	}
	return got.Outcome
}

// merger names a batch's columns. A page's column gets a suffix if a parameter or one of errand's own has its name.
type merger struct {
	*extract.Table
	taken []string
}

func (m *merger) cell(name string, value any) extract.Cell {
	if slices.ContainsFunc(m.taken, func(other string) bool { return strings.EqualFold(name, other) }) {
		name += " (found)"
	}
	return extract.Cell{Column: name, Text: workflow.Text(value)}
}

// Merged is all that a batch has given, in the order of its rows. Each has a line with its parameters, its status
// and its outputs. If it collected a table, it has such a line for each row of that.
func (q *Queue) Merged(ctx context.Context, id int64) (*extract.Table, error) {
	if _, err := q.Store.Batch(ctx, id); err != nil {
		return nil, err
	}
	rows, err := q.Store.Rows(ctx, id)
	if err != nil {
		return nil, err
	}
	m := merger{Table: &extract.Table{}}
	for _, row := range rows {
		var params map[string]any
		var got rowOutput
		if err := json.Unmarshal([]byte(row.Params), &params); err != nil {
			return nil, err
		}
		if err := json.Unmarshal([]byte(cmp.Or(row.Outputs, "{}")), &got); err != nil {
			return nil, err
		}
		names := slices.Sorted(maps.Keys(params))
		m.taken = extract.Distinct(append(slices.Clone(names), "row", "status", "run", "error", "outcome"))
		own := m.taken[len(names):]
		cells := []extract.Cell{{Column: own[0], Text: fmt.Sprint(row.Number)}}
		for _, name := range names {
			cells = append(cells, extract.Cell{Column: name, Text: workflow.Text(params[name])})
		}
		run := strings.TrimPrefix(fmt.Sprint(row.Run), "0")
		for i, text := range []string{row.Status, run, row.Error, string(got.outcomeOf(row))} {
			cells = append(cells, extract.Cell{Column: own[i+1], Text: text})
		}
		m.add(cells, got)
	}
	return m.Table, nil
}

func (m *merger) add(cells []extract.Cell, got rowOutput) {
	outputs, _ := got.Outputs.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(outputs)) {
		cells = append(cells, m.cell(name, outputs[name]))
	}
	if got.Files != nil {
		cells = append(cells, m.cell("files", strings.Join(got.Files, "\n")))
	}
	if got.Table == nil || len(got.Table.Rows) == 0 {
		m.Add(cells)
		return
	}
	for _, cell := range cells {
		m.taken = append(m.taken, cell.Column)
	}
	for _, row := range got.Table.Rows {
		line := slices.Clone(cells)
		for i, text := range row {
			line = append(line, m.cell(got.Table.Columns[i], text))
		}
		m.Add(line)
	}
}
