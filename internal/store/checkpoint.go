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
	// The lock keeps the run from going to another process between the look at it and the write.
	err = lostUnless(r.store.exec(ctx, `INSERT INTO checkpoints SELECT id, ? FROM runs WHERE `+held+either(r.store, "", " FOR SHARE")+` ON CONFLICT (run) DO UPDATE SET state = excluded.state`,
		r.redactor.HideInParameters(state), r.ID, r.tries))
	if err != nil || !durable {
		return err
	}
	return r.store.flush(ctx)
}

// flush makes all that has been written outlast a power cut.
func (s *Store) flush(ctx context.Context) error {
	if s.Shared() {
		return nil
	}
	return s.write(ctx, `PRAGMA wal_checkpoint(PASSIVE)`) // which syncs the log
}

// Checkpoint returns how far a run that has ended got.
func (s *Store) Checkpoint(ctx context.Context, id int64) (string, error) {
	states, err := column[string](ctx, s, `SELECT state FROM checkpoints JOIN runs ON id = run WHERE run = ? AND ended IS NOT NULL`, id)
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
	moved, err := r.store.exec(ctx, `UPDATE checkpoints SET run = ? WHERE run = ?`, r.ID, id)
	if err == nil && !moved {
		return errNothingToResume(id)
	}
	return err
}
