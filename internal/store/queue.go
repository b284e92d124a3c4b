package store

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
)

// Driver is River's driver for this database.
func (s *Store) Driver() riverdriver.Driver[*sql.Tx] {
	if s.Shared() {
		return riverdatabasesql.NewWithPgxListener(s.db, s.pool)
	}
	return riversqlite.New(s.db)
}

// QueueFormat is the number of River's last migration in this database.
func (s *Store) QueueFormat(ctx context.Context) (int, error) {
	return first(column[int](ctx, s, `SELECT MAX(version) FROM river_migration WHERE line = 'main'`))
}

// Tx is the transaction of Atomically, for River to join.
func (s *Store) Tx() *sql.Tx { return s.tx }

// Order is a run for the queue. Job says what to do, as JSON.
type Order struct{ Door, Task, URL, Schedule, Job string }

// Enqueue records a run that waits for a worker, and returns its number.
func (s *Store) Enqueue(ctx context.Context, o Order) (int64, error) {
	job, err := s.sealIfNeeded(s.mask(o.Job))
	if err != nil {
		return 0, err
	}
	return s.insert(ctx, `INSERT INTO runs (door, task, url, schedule, job, status, started) VALUES (?, ?, ?, ?, ?, 'queued', ?)`,
		o.Door, s.mask(o.Task), s.mask(o.URL), o.Schedule, job, now())
}

// Job is the queue's side of a run.
type Job struct {
	Order
	Status, Report string
	// Tries counts the times that a worker has taken it. Unwanted is true once someone has cancelled it.
	Tries    int
	Unwanted bool
	// Began is true once it has called a tool, and Checkpoint is how far its workflow has got, if it has one.
	Began      bool
	Checkpoint string
	// Sealed is true if the job holds a password, and is stored encrypted.
	Sealed bool
}

// Job returns a run's job. Order.Job is empty for a run that is not the queue's.
func (s *Store) Job(ctx context.Context, id int64) (Job, error) {
	jobs, err := query(ctx, s, `SELECT door, task, url, schedule, job, status, report, tries, unwanted,
		EXISTS (SELECT 1 FROM entries WHERE run = runs.id AND kind = 'tool'), COALESCE(state, '') FROM runs LEFT JOIN checkpoints ON run = id WHERE id = ?`,
		func(j *Job) []any {
			return []any{&j.Door, &j.Task, &j.URL, &j.Schedule, sealedColumn{s, &j.Job, &j.Sealed}, &j.Status, &j.Report, &j.Tries, &j.Unwanted, &j.Began, &j.Checkpoint}
		}, id)
	return required(jobs, err, fmt.Errorf("%w: %d", ErrNoRun, id))
}

// Claim takes a queued run for this process, or returns nil if its count of tries shows that another has.
func (s *Store) Claim(ctx context.Context, id int64, tries int) (*Run, error) {
	self, err := s.Self(ctx)
	if err != nil {
		return nil, err
	}
	// The second case is a claim whose answer was lost.
	taken, err := s.exec(ctx, `UPDATE runs SET status = 'running', process = ?, started = CASE tries WHEN 0 THEN ? ELSE started END, tries = ?
		WHERE id = ? AND tries = ? AND status = 'queued' OR `+held+` AND process = ?`, self, now(), tries+1, id, tries, id, tries+1, self)
	if !taken {
		return nil, err
	}
	return &Run{ID: id, store: s, redactor: fixedMask(s.mask), tries: tries + 1}, nil
}

// Requeue puts a run that this process holds back into the queue.
func (s *Store) Requeue(ctx context.Context, id int64) error {
	self, err := s.Self(ctx)
	if err == nil {
		err = s.write(ctx, `UPDATE runs SET status = 'queued' WHERE id = ? AND status = 'running' AND process = ?`, id, self)
	}
	return err
}

// Reopen puts a run that has ended back into the queue with another job, and reports whether it was still there.
func (s *Store) Reopen(ctx context.Context, id int64, job string) (bool, error) {
	old, err := first(column[string](ctx, s, `SELECT job FROM runs WHERE id = ?`, id))
	if err == nil && strings.HasPrefix(old, sealedPrefix) {
		job, err = s.seal(job)
	}
	if err != nil {
		return false, err
	}
	return s.exec(ctx, `UPDATE runs SET status = 'queued', job = ?, unwanted = FALSE, answer = '', error = '', report = '', ended = NULL WHERE id = ? AND ended IS NOT NULL`, job, id)
}

// Cancel asks for the end of a run of the queue, and reports whether it had not yet ended.
func (s *Store) Cancel(ctx context.Context, id int64) (bool, error) {
	return s.exec(ctx, `UPDATE runs SET unwanted = TRUE WHERE id = ? AND job != '' AND ended IS NULL`, id)
}

// Unwanted lists the runs that have been cancelled, and have not yet ended.
func (s *Store) Unwanted(ctx context.Context) ([]int64, error) {
	return column[int64](ctx, s, `SELECT id FROM runs WHERE status IN ('queued', 'running') AND unwanted`)
}

// HasJobs is true while River has any job that is not over.
func (s *Store) HasJobs(ctx context.Context) (bool, error) {
	found, err := column[int64](ctx, s, `SELECT id FROM river_job WHERE state IN ('available', 'running', 'scheduled', 'retryable') LIMIT 1`)
	return len(found) > 0, err
}

// Delivery is a job that River takes to be at work in a process.
type Delivery struct {
	ID      int64
	Process string
	Alive   bool
}

// Deliveries lists them all. River itself would free those of a dead process only after the longest time that a job may take.
func (s *Store) Deliveries(ctx context.Context) ([]Delivery, error) {
	return query(ctx, s, `SELECT id, holder, holder IN (SELECT name FROM processes) FROM
		(SELECT id, `+either(s, `attempted_by ->> '$[#-1]'`, `attempted_by[cardinality(attempted_by)]`)+` AS holder FROM river_job WHERE state = 'running') held`,
		func(d *Delivery) []any { return []any{&d.ID, &d.Process, &d.Alive} })
}

// Redeliver has River hand a job out again. That is safe even if it is still at work, since a run is claimed apart from that.
func (s *Store) Redeliver(ctx context.Context, id int64) error {
	return s.write(ctx, `UPDATE river_job SET state = 'available', attempt = attempt - 1 WHERE id = ? AND state = 'running'`, id)
}
