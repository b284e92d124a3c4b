package store

import (
	"cmp"
	"context"
	"fmt"
)

// Checkpoint records how far a workflow has got. With durable it outlasts a power cut too, as it
// must before an effect. An empty state means that there is nothing left to resume.
func (r *Run) Checkpoint(ctx context.Context, state string, durable bool) (err error) {
	if state == "" {
		_, err = r.store.exec(ctx, `DELETE FROM checkpoints WHERE run = ?`, r.ID)
		return err
	}
	if _, err = r.store.exec(ctx, `INSERT OR REPLACE INTO checkpoints VALUES (?, ?)`, r.ID, r.store.mask(state)); err == nil && durable {
		_, err = r.store.exec(ctx, `PRAGMA wal_checkpoint(PASSIVE)`) // which syncs the log
	}
	return err
}

// Checkpoint returns how far a run that has ended got.
func (s *Store) Checkpoint(ctx context.Context, id int64) (string, error) {
	states, err := query(ctx, s, `SELECT state FROM checkpoints JOIN runs ON id = run WHERE run = ? AND status != 'running'`, func(state *string) []any { return []any{state} }, id)
	if len(states) == 0 {
		return "", cmp.Or(err, errNothingToResume(id))
	}
	return states[0], err
}

func errNothingToResume(id int64) error {
	return fmt.Errorf("run %d cannot be resumed: it is no workflow's, is still running, has finished, or was resumed before", id)
}

// TakeOver moves another run's checkpoint to this one, so that no run is resumed twice.
func (r *Run) TakeOver(ctx context.Context, id int64) error {
	result, err := r.store.exec(ctx, `UPDATE checkpoints SET run = ? WHERE run = ?`, r.ID, id)
	if err != nil {
		return err
	} else if moved, _ := result.RowsAffected(); moved == 0 {
		return errNothingToResume(id)
	}
	return nil
}
