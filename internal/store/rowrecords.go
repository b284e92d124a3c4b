package store

import (
	"context"
	"time"
)

// RowRecord is what has come of one row of a job, which is a workflow with a spreadsheet or a list.
type RowRecord struct {
	Workflow, Job string
	// Key tells the job's rows apart, and Digest stands for the row's values.
	Key, Digest string
	// Details are JSON.
	Outcome, Details string
	// Gone is true if the row was no longer there when the job's rows were last read.
	Gone bool
	// Run is the last that worked on it.
	Run     int64
	Changed time.Time
}

// RowRecords lists those of all of a workflow's jobs, the oldest first.
func (s *Store) RowRecords(ctx context.Context, workflow string) ([]RowRecord, error) {
	const statement = `SELECT workflow, job, row_key, digest, outcome, details, gone, run, changed
		FROM row_records WHERE workflow = ? ORDER BY id`
	return query(ctx, s, statement, func(r *RowRecord) []any {
		return []any{&r.Workflow, &r.Job, &r.Key, &r.Digest, &r.Outcome, &r.Details, &r.Gone, &r.Run, timeColumn{&r.Changed}}
	}, workflow)
}

// TakeJob makes a job this run's for as long as the run lasts, unless another that is running has it.
// It returns the run that has it.
func (r *Run) TakeJob(ctx context.Context, job string) (holder int64, err error) {
	err = r.store.Atomically(ctx, func(tx *Store) error {
		if err := tx.write(ctx, `INSERT INTO row_jobs VALUES (?, ?) ON CONFLICT (job) DO NOTHING`, job, r.ID); err != nil {
			return err
		}
		holder, err = first(column[int64](ctx, tx, `SELECT run FROM row_jobs WHERE job = ?`+either(tx, "", " FOR UPDATE"), job))
		if err != nil {
			return err
		}
		running, err := column[int64](ctx, tx, `SELECT id FROM runs WHERE id = ? AND status = 'running'`, holder)
		if err != nil || len(running) > 0 {
			return err
		}
		holder = r.ID
		return tx.write(ctx, `UPDATE row_jobs SET run = ? WHERE job = ?`, r.ID, job)
	})
	return holder, err
}

// KeepRows stores all the records or none, in a job that the run has taken. One with no outcome is removed.
// With durable they outlast a power cut too, as they must before an effect.
func (r *Run) KeepRows(ctx context.Context, durable bool, records ...RowRecord) error {
	ctx = context.WithoutCancel(ctx)
	err := r.store.Atomically(ctx, func(tx *Store) error {
		// The lock keeps the run from being taken for dead, and its job from going to another, before the end.
		own, err := column[int64](ctx, tx, `SELECT id FROM runs WHERE `+held+either(tx, "", " FOR SHARE"), r.ID, r.tries)
		err = lostUnless(len(own) > 0, err)
		for i := 0; i < len(records) && err == nil; i++ {
			err = tx.keepRow(ctx, records[i], r.Hide(records[i].Details))
		}
		return err
	})
	if err != nil || !durable {
		return err
	}
	return r.store.flush(ctx)
}

func (s *Store) keepRow(ctx context.Context, r RowRecord, details string) error {
	if r.Outcome == "" {
		return s.write(ctx, `DELETE FROM row_records WHERE job = ? AND row_key = ?`, r.Job, r.Key)
	}
	return s.write(ctx, `INSERT INTO row_records (workflow, job, row_key, digest, outcome, details, gone, run, changed)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (job, row_key) DO UPDATE SET digest = excluded.digest,
		outcome = excluded.outcome, details = excluded.details, gone = excluded.gone, run = excluded.run, changed = excluded.changed`,
		r.Workflow, r.Job, r.Key, r.Digest, r.Outcome, details, r.Gone, r.Run, r.Changed.UnixMilli())
}
