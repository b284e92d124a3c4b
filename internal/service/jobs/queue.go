package jobs

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivermigrate"

	"errand/agent"
	"errand/internal/engine"
	"errand/internal/run"
	"errand/internal/store"
	"errand/internal/workflow"
)

// River's queues. Rows have their own, so that a batch holds up nothing else.
const (
	runsQueue    = "runs"
	rowsQueue    = "rows"
	noticesQueue = "notices"
)

// Queue accepts jobs. It is safe for concurrent use, by several processes too.
type Queue struct {
	Store *store.Store
	river *river.Client[*sql.Tx]
	// newWork tells a worker in this process that there is new work.
	newWork chan struct{}
}

// Open readies River's tables in a store. What goes into the queue is masked as the store masks it.
func Open(ctx context.Context, journal *store.Store) (*Queue, error) {
	quiet := slog.New(slog.DiscardHandler)
	migrator, err := rivermigrate.New(journal.Driver(), &rivermigrate.Config{Logger: quiet})
	if err == nil {
		err = journal.Exclusively(ctx, func() error {
			if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
				return err
			}
			// River passes over the migrations that it does not know.
			known := migrator.AllVersions()
			format, err := journal.QueueFormat(ctx)
			if latest := known[len(known)-1].Version; format > latest {
				return fmt.Errorf("a newer errand wrote it (format %d; this one reads %d): upgrade errand", format, latest)
			}
			return err
		})
	}
	if err != nil {
		return nil, fmt.Errorf("cannot set up the queue: %w", err)
	}
	client, err := river.NewClient(journal.Driver(), &river.Config{Logger: quiet, FetchCooldown: fetchCooldown})
	return &Queue{journal, client, make(chan struct{}, 1)}, err
}

// runArgs is River's job for a run.
type runArgs struct {
	Run int64 `json:"run"`
}

func (runArgs) Kind() string { return "run" }

func (q *Queue) deliver(ctx context.Context, tx *store.Store, id int64, o storedJob) error {
	queue := runsQueue
	if o.Row != nil {
		queue = rowsQueue
	}
	_, err := q.river.InsertTx(context.WithoutCancel(ctx), tx.Tx(), runArgs{id}, &river.InsertOpts{Queue: queue})
	return err
}

func (q *Queue) enqueue(ctx context.Context, tx *store.Store, o storedJob, door, schedule string) (int64, error) {
	id, err := tx.Enqueue(ctx, o.stored(door, schedule))
	if err != nil {
		return 0, err
	}
	return id, q.deliver(ctx, tx, id, o)
}

// Submit checks a job and queues it, and returns the number of its run.
func (q *Queue) Submit(ctx context.Context, e *engine.Engine, job Job, door string) (id int64, err error) {
	if job.Watch != nil {
		return 0, badInput("a watch needs a schedule")
	}
	if err := job.Check(ctx, e); err != nil {
		return 0, err
	}
	if job.Undo != nil {
		door = engine.UndoDoor
	}
	err = e.Store().Atomically(ctx, func(tx *store.Store) (err error) {
		id, err = q.enqueue(ctx, tx, storedJob{Job: job}, door, "")
		return err
	})
	select {
	case q.newWork <- struct{}{}:
	default:
	}
	return id, err
}

// load returns a run of the queue with its order.
func load(ctx context.Context, journal *store.Store, id int64) (job store.Job, o storedJob, err error) {
	job, err = journal.Job(ctx, id)
	if err != nil {
		return job, o, err
	}
	if job.Job == "" {
		return job, o, badInput("run %d is not the service's: it belongs to the command that began it, where Ctrl-C stops it", id)
	}
	return job, o, json.Unmarshal([]byte(job.Job), &o)
}

// Cancel ends a run: at once if it is queued, and else as soon as its worker sees that.
func (q *Queue) Cancel(ctx context.Context, id int64) error {
	job, o, err := load(ctx, q.Store, id)
	if err != nil {
		return err
	}
	open, err := q.Store.Cancel(ctx, id)
	if err != nil {
		return err
	}
	if !open {
		return badInput("run %d has already ended", id)
	}
	return q.drop(ctx, id, job, o)
}

// drop ends a run as cancelled, if it is still queued.
func (q *Queue) drop(ctx context.Context, id int64, job store.Job, o storedJob) error {
	if job.Status != store.Queued {
		return nil
	}
	run, err := q.Store.Claim(ctx, id, job.Tries)
	if run == nil {
		return err
	}
	return q.finish(ctx, run, job, o, outcome{Report: engine.Failure(context.Canceled)})
}

// Retry queues a run that did not finish once more, to go on from where it got to.
func (q *Queue) Retry(ctx context.Context, id int64, verdict run.Verdict) error {
	return q.Store.Atomically(ctx, func(tx *store.Store) error {
		if reopened, err := q.reopen(ctx, tx, id, verdict); reopened || err != nil {
			return err
		}
		return badInput("run %d has not ended, or is done", id)
	})
}

func (q *Queue) reopen(ctx context.Context, tx *store.Store, id int64, verdict run.Verdict) (bool, error) {
	job, o, err := load(ctx, tx, id)
	if err != nil || job.Status == string(agent.Done) {
		return false, err
	}
	if job.Schedule != "" {
		held, err := tx.HoldSchedule(ctx, job.Schedule)
		if err != nil {
			return false, err
		}
		if held.Busy && job.Status != store.Queued && job.Status != store.Running {
			return false, badInput("another run of %s has not ended", job.Schedule)
		}
	}
	if o.Row != nil {
		if _, err = tx.Batch(ctx, o.Row.Batch); err != nil {
			return false, err
		}
		row, err := tx.Row(ctx, o.Row.Batch, o.Row.Number)
		if err != nil {
			return false, err
		}
		if row.Run != id {
			return false, badInput("row %d has been put right since, and has another run", row.Number)
		}
	}
	o.Verdict, o.VerdictAfter = verdict, job.Tries
	reopened, err := tx.Reopen(ctx, id, workflow.Inline(o))
	if reopened && o.Row != nil {
		err = tx.SetRow(ctx, store.Row{Batch: o.Row.Batch, Number: o.Row.Number, Status: store.Running, Run: id})
	}
	if !reopened || err != nil {
		return false, err
	}
	return true, q.deliver(ctx, tx, id, o)
}

// Report is the outcome of any run that has ended, as --json prints it.
func Report(ctx context.Context, journal *store.Store, run store.Summary) (engine.Report, error) {
	report := engine.Report{
		Run: run.ID, Status: agent.Status(run.Status), Answer: run.Answer, Error: run.Error, Steps: run.ToolCalls, ModelCalls: run.ModelCalls,
		PromptTokens: run.PromptTokens, Seconds: run.Seconds, Files: []string{}, Screenshot: run.Screenshot,
	}
	job, err := journal.Job(ctx, run.ID)
	if job.Report != "" {
		err = errors.Join(err, json.Unmarshal([]byte(job.Report), &report))
	}
	return report, err
}
