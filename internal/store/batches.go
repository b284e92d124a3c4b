package store

import (
	"cmp"
	"context"
	"fmt"
	"time"
)

// Waiting is the status of a batch's row that has not been put into the queue.
const Waiting = "waiting"

// Batch is a batch as it is stored.
type Batch struct {
	ID         int64
	Definition string
	Paused     bool
	Made       time.Time
}

// Row is a row of a batch, numbered from one. Params and Outputs are JSON.
type Row struct {
	Batch                  int64
	Number                 int
	Site, Params           string
	Status, Outputs, Error string
	// Run is zero until it has one.
	Run int64
}

// AddBatch stores a batch and returns its number. Rows are numbered in order and wait, unless they say otherwise.
func (s *Store) AddBatch(ctx context.Context, definition string, rows []Row) (id int64, err error) {
	if definition, err = s.sealIfNeeded(s.mask(definition)); err != nil {
		return 0, err
	}
	err = s.Atomically(ctx, func(tx *Store) error {
		id, err = tx.insert(ctx, `INSERT INTO batches (definition, made) VALUES (?, ?)`, definition, now())
		for i := 0; i < len(rows) && err == nil; i++ {
			err = tx.addRow(ctx, id, cmp.Or(rows[i].Number, i+1), rows[i])
		}
		return err
	})
	return id, err
}

func (s *Store) addRow(ctx context.Context, batch int64, number int, row Row) error {
	params, err := s.sealIfNeeded(s.mask(row.Params))
	if err != nil {
		return err
	}
	return s.write(ctx, `INSERT INTO batch_rows (batch, number, site, params, status, outputs, error) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		batch, number, row.Site, params, cmp.Or(row.Status, Waiting), row.Outputs, s.mask(row.Error))
}

func (s *Store) batches(ctx context.Context, rest string, args ...any) ([]Batch, error) {
	return query(ctx, s, `SELECT id, definition, paused, made FROM batches `+rest,
		func(b *Batch) []any {
			return []any{&b.ID, sealedColumn{s, &b.Definition, nil}, &b.Paused, timeColumn{&b.Made}}
		}, args...)
}

// Batches lists a page of batches, the newest first.
func (s *Store) Batches(ctx context.Context, page Page) ([]Batch, error) {
	return s.batches(ctx, `WHERE id < ? ORDER BY id DESC LIMIT ?`, page.before(), page.limit())
}

// Batch returns a batch. Within Atomically, nobody else changes it or its rows until the end.
func (s *Store) Batch(ctx context.Context, id int64) (Batch, error) {
	hold := ""
	if s.tx != nil {
		hold = either(s, "", " FOR UPDATE")
	}
	found, err := s.batches(ctx, `WHERE id = ?`+hold, id)
	return required(found, err, fmt.Errorf("%w batch: %d", ErrNotFound, id))
}

// PauseBatch stops further rows from being begun, or lets them.
func (s *Store) PauseBatch(ctx context.Context, id int64, paused bool) error {
	return s.write(ctx, `UPDATE batches SET paused = ? WHERE id = ?`, paused, id)
}

// RemoveBatch cancels the rows that are at work, and leaves its runs in the journal.
func (s *Store) RemoveBatch(ctx context.Context, id int64) error {
	return s.Atomically(ctx, func(tx *Store) error {
		_, err := tx.Batch(ctx, id)
		if err == nil {
			err = tx.write(ctx, `UPDATE runs SET unwanted = TRUE WHERE id IN (SELECT run FROM batch_rows WHERE batch = ? AND status = 'running')`, id)
		}
		if err == nil {
			err = tx.write(ctx, `DELETE FROM batches WHERE id = ?`, id)
		}
		return err
	})
}

// CountRows counts a batch's rows by status.
func (s *Store) CountRows(ctx context.Context, id int64) (map[string]int, error) {
	type count struct {
		status string
		rows   int
	}
	counts, err := query(ctx, s, `SELECT status, COUNT(*) FROM batch_rows WHERE batch = ? GROUP BY status`, func(c *count) []any { return []any{&c.status, &c.rows} }, id)
	tally := map[string]int{}
	for _, c := range counts {
		tally[c.status] = c.rows
	}
	return tally, err
}

// CountAskingRows counts those of a batch's running rows that wait for a person.
func (s *Store) CountAskingRows(ctx context.Context, id int64) (int, error) {
	return first(column[int](ctx, s, `SELECT COUNT(*) FROM batch_rows WHERE batch = ? AND status = 'running' AND run IN (`+waitingRuns+`)`, id))
}

func (s *Store) rows(ctx context.Context, rest string, args ...any) ([]Row, error) {
	return query(ctx, s, `SELECT batch, number, site, params, status, run, outputs, error FROM batch_rows WHERE batch = ? `+rest,
		func(r *Row) []any {
			return []any{&r.Batch, &r.Number, &r.Site, sealedColumn{s, &r.Params, nil}, &r.Status, &r.Run, &r.Outputs, &r.Error}
		}, args...)
}

// Rows lists a batch's rows in order.
func (s *Store) Rows(ctx context.Context, batch int64) ([]Row, error) {
	return s.rows(ctx, `ORDER BY number`, batch)
}

// Row returns one of them.
func (s *Store) Row(ctx context.Context, batch int64, number int) (Row, error) {
	found, err := s.rows(ctx, `AND number = ?`, batch, number)
	return required(found, err, fmt.Errorf("%w row: %d", ErrNotFound, number))
}

// RowsByUrgency lists the first of a batch's rows: those that have gone wrong, then those at work, those that wait and those that are done.
func (s *Store) RowsByUrgency(ctx context.Context, batch int64, page Page) ([]Row, error) {
	return s.rows(ctx, `ORDER BY CASE status WHEN 'done' THEN 3 WHEN 'waiting' THEN 2 WHEN 'running' THEN 1 ELSE 0 END, number LIMIT ?`, batch, page.limit())
}

// ReplaceRow gives a row other parameters. It waits again, as if it had never been run.
func (s *Store) ReplaceRow(ctx context.Context, row Row) error {
	return s.Atomically(ctx, func(tx *Store) error {
		if err := tx.write(ctx, `DELETE FROM batch_rows WHERE batch = ? AND number = ?`, row.Batch, row.Number); err != nil {
			return err
		}
		return tx.addRow(ctx, row.Batch, row.Number, Row{Site: row.Site, Params: row.Params})
	})
}

// NextRow is the first that waits on a site with fewer than perSite rows running. Its Number is zero
// if there is none, or if the batch has inAll running.
func (s *Store) NextRow(ctx context.Context, batch int64, perSite, inAll int) (Row, error) {
	running, err := s.rows(ctx, `AND status = 'running'`, batch)
	if err != nil || len(running) >= inAll {
		return Row{}, err
	}
	return first(s.rows(ctx, `AND status = 'waiting' AND site NOT IN
		(SELECT site FROM batch_rows WHERE batch = ? AND status = 'running' GROUP BY site HAVING COUNT(*) >= ?) ORDER BY number LIMIT 1`, batch, batch, perSite))
}

// SetRow stores a row's status, run, outputs and error.
func (s *Store) SetRow(ctx context.Context, r Row) error {
	return s.write(ctx, `UPDATE batch_rows SET status = ?, run = ?, outputs = ?, error = ? WHERE batch = ? AND number = ?`, r.Status, r.Run, s.mask(r.Outputs), s.mask(r.Error), r.Batch, r.Number)
}

// TakeTurn lets the caller begin on a site, and keeps others off it for the time of gap. If it is too early, it returns how long to wait.
func (s *Store) TakeTurn(ctx context.Context, site string, gap time.Duration) (wait time.Duration, err error) {
	at := now()
	taken, err := s.exec(ctx, `INSERT INTO site_turns VALUES (?, ?) ON CONFLICT (site) DO UPDATE SET next = excluded.next WHERE site_turns.next <= ?`, site, at+gap.Milliseconds(), at)
	if taken || err != nil {
		return 0, err
	}
	next, err := first(column[int64](ctx, s, `SELECT next FROM site_turns WHERE site = ?`, site))
	return time.Duration(max(1, next-now())) * time.Millisecond, err
}

// BlockSite lets nobody begin on a site for a time.
func (s *Store) BlockSite(ctx context.Context, site string, pause time.Duration) error {
	return s.write(ctx, `INSERT INTO site_turns VALUES (?, ?) ON CONFLICT (site) DO UPDATE SET next = excluded.next WHERE site_turns.next < excluded.next`, site, now()+pause.Milliseconds())
}
