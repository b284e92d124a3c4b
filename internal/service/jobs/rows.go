package jobs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"errand/agent"
	"errand/internal/engine"
	"errand/internal/run/sheet"
	"errand/internal/store"
	"errand/internal/workflow"
)

// RowState is a batch's row as it stands.
type RowState struct {
	Row    int            `json:"row" jsonschema:"Its number; for a spreadsheet, that which it has there"`
	Params map[string]any `json:"params"`
	Status string         `json:"status"`
	Run    int64          `json:"run,omitempty"`
	Error  string         `json:"error,omitempty"`
	// Outcome is empty while it runs.
	Outcome sheet.Outcome `json:"outcome,omitempty"`
	Fixable bool          `json:"fixable,omitempty" jsonschema:"It has had no effect, so it can be run anew with other values"`
}

func stateOf(row store.Row) (RowState, error) {
	state := RowState{Row: row.Number, Status: row.Status, Run: row.Run, Error: row.Error}
	var got rowOutput
	err := errors.Join(json.Unmarshal([]byte(row.Params), &state.Params), json.Unmarshal([]byte(cmp.Or(row.Outputs, "{}")), &got))
	state.Outcome = got.outcomeOf(row)
	hasEnded := row.Status != store.Waiting && row.Status != store.Running
	state.Fixable = hasEnded && (state.Outcome == sheet.Failed || state.Outcome == sheet.Rejected)
	return state, err
}

// Rows lists the first of a batch's rows, beginning with those that have gone wrong.
func (q *Queue) Rows(ctx context.Context, id int64, page store.Page) ([]RowState, error) {
	if _, err := q.Store.Batch(ctx, id); err != nil {
		return nil, err
	}
	rows, err := q.Store.RowsByUrgency(ctx, id, page)
	states := make([]RowState, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		states[i], err = stateOf(rows[i])
	}
	return states, err
}

// FixRow runs a row anew with other parameters. It refuses one that has had an effect, or may have.
func (q *Queue) FixRow(ctx context.Context, e *engine.Engine, id int64, number int, params map[string]any) error {
	progress, err := q.Progress(ctx, id)
	if err != nil {
		return err
	}
	plan, err := progress.check(ctx, e)
	if err != nil {
		return err
	}
	fixed, err := rowFor(plan, params)
	if err != nil {
		return BadInput{err}
	}
	fixed.Batch, fixed.Number = id, number
	return e.Store().Atomically(ctx, func(tx *store.Store) error {
		if _, err := tx.Batch(ctx, id); err != nil {
			return err
		}
		row, err := tx.Row(ctx, id, number)
		if err != nil {
			return err
		}
		if state, err := stateOf(row); err != nil || !state.Fixable {
			return cmp.Or(err, badInput("row %d has not failed, or may have had its effect: look at its run", number))
		}
		if err := tx.ReplaceRow(ctx, fixed); err != nil {
			return err
		}
		return q.queueRows(ctx, tx, id)
	})
}

// badRow is one that cannot be begun until the person has put it right.
func badRow(params map[string]any, fault string) store.Row {
	return store.Row{
		Params: workflow.Inline(params), Status: string(agent.NeedsHuman), Error: fault, Outputs: workflow.Inline(rowOutput{Outcome: sheet.Failed}),
	}
}
