package jobs

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/riverqueue/river"

	"errand/internal/engine"
	"errand/internal/store"
)

const (
	// DefaultContexts is how many rows of batches a worker does at once.
	DefaultContexts = 4
	// maxRuns bounds its other runs, with those that wait for an answer or for the model.
	maxRuns = 32
	// tick is the time between two rounds of upkeep.
	tick = time.Second
	// exchangeTicks is the number of ticks between two exchanges of workflows.
	exchangeTicks = 5
	fetchCooldown = 10 * time.Millisecond
	// keepDelivered is how long River keeps a job that is over. The journal has what came of it.
	keepDelivered = 10 * time.Minute
	// riverLinger is how long River runs on after its last job. It clears old ones away only while it runs.
	riverLinger = 8 * time.Second
	// errorPause is the wait after a failure of the store, such as a full disk.
	errorPause = 5 * time.Second
)

// Role says which work a worker takes.
type Role int

// The roles. Each includes those before it.
const (
	// RowsOnly is for a batch that runs with no service.
	RowsOnly Role = iota
	// AllRuns is `errand worker`.
	AllRuns
	// Service also keeps the schedules and sends the notices.
	Service
)

// Worker does the queue's runs in this process.
type Worker struct {
	*Queue
	Engines *Engines
	Role    Role
	// Contexts is how many rows it does at once. Zero means DefaultContexts.
	Contexts int
	// Desktop, if set, shows a notice on this machine.
	Desktop func(title, text string) error
	// Log is told of each run's end, and of errors that no run records.
	Log func(string)

	held   lockTable
	mu     sync.Mutex
	active map[int64]*activity // by River's number for the job
	// idle holds the deliveries that River took to be at work here in the last round, and that were not.
	idle      map[int64]bool
	lastError string
	// stopRiverAt is when River is stopped if nothing comes. It is zero while River is stopped.
	stopRiverAt time.Time
}

// activity is a delivery at work. One for a notice has no run.
type activity struct {
	run     int64
	cancel  context.CancelCauseFunc
	session *engine.Session
}

// Run works until ctx ends. The runs that this cuts off go back into the queue. started is called once work has begun.
func (w *Worker) Run(ctx context.Context, started func()) error {
	self, err := w.Store.Self(ctx)
	if err != nil {
		return err
	}
	w.active = map[int64]*activity{}
	config := &river.Config{
		ID: self, Logger: slog.New(slog.DiscardHandler), Workers: river.NewWorkers(), JobTimeout: -1, FetchCooldown: fetchCooldown,
		CompletedJobRetentionPeriod: keepDelivered, CancelledJobRetentionPeriod: keepDelivered,
		Queues: map[string]river.QueueConfig{rowsQueue: {MaxWorkers: max(1, w.Contexts)}},
	}
	if w.Role >= AllRuns {
		config.Queues[runsQueue] = river.QueueConfig{MaxWorkers: maxRuns}
	}
	if w.Role == Service {
		config.Queues[noticesQueue] = river.QueueConfig{MaxWorkers: 4}
	}
	river.AddWorker(config.Workers, river.WorkFunc(func(ctx context.Context, job *river.Job[runArgs]) error {
		return w.track(ctx, job.ID, job.Args.Run, func(ctx context.Context, a *activity) error { return w.work(ctx, a) })
	}))
	river.AddWorker(config.Workers, river.WorkFunc(func(ctx context.Context, job *river.Job[noticeArgs]) error {
		return w.track(ctx, job.ID, 0, func(ctx context.Context, _ *activity) error { return w.send(ctx, job.Args.Notice) })
	}))
	client, err := river.NewClient(w.Store.Driver(), config)
	if err != nil {
		return err
	}
	w.logError(w.redeliverLost(ctx, self))
	started()
	for round, ticks := 0, time.Tick(tick); ctx.Err() == nil; round++ {
		if err := w.upkeep(ctx, self, round); ctx.Err() == nil {
			w.logError(err)
		}
		w.startOrStopRiver(ctx, client)
		select {
		case <-ctx.Done():
		case <-ticks:
		case <-w.newWork:
		}
	}
	return client.StopAndCancel(context.WithoutCancel(ctx))
}

// startOrStopRiver runs River only while there is work, and a little longer: it wakes forty times a second.
func (w *Worker) startOrStopRiver(ctx context.Context, client *river.Client[*sql.Tx]) {
	busy, err := w.Store.HasJobs(ctx)
	switch {
	case busy:
		if err = client.Start(context.WithoutCancel(ctx)); err == nil { // which does nothing if it runs
			w.stopRiverAt = time.Now().Add(riverLinger)
		}
	case err == nil && !w.stopRiverAt.IsZero() && time.Now().After(w.stopRiverAt):
		// A run that it has taken this very moment goes back into the queue.
		err, w.stopRiverAt = client.StopAndCancel(context.WithoutCancel(ctx)), time.Time{}
	}
	if ctx.Err() == nil {
		w.logError(err)
	}
}

// track runs a delivery as one of the active. Whatever goes wrong, River is to try again, and never to give up.
func (w *Worker) track(ctx context.Context, delivery, run int64, work func(context.Context, *activity) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	a := &activity{run: run, cancel: cancel}
	w.mu.Lock()
	w.active[delivery] = a
	w.mu.Unlock()
	defer func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.active[delivery] == a {
			delete(w.active, delivery)
		}
	}()
	err := func() (err error) {
		defer func() { // River would tell nobody of a panic, and wait longer after each
			if cause := recover(); cause != nil {
				err = fmt.Errorf("errand has a bug, which you can report with this: %v\n%s", cause, debug.Stack())
			}
		}()
		return work(ctx, a)
	}()
	switch {
	case err == nil, errors.As(err, new(*river.JobSnoozeError)):
		return err
	case ctx.Err() != nil:
		return river.JobSnooze(0)
	}
	w.logError(err)
	return river.JobSnooze(errorPause)
}

// logError logs an error, unless it is the same as the last.
func (w *Worker) logError(err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err != nil && err.Error() != w.lastError {
		w.lastError = err.Error()
		w.Log(w.lastError)
	}
}

// Session returns that of a run which is at work in this process, or nil.
func (w *Worker) Session(run int64) *engine.Session {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, a := range w.active {
		if a.run == run && a.session != nil {
			return a.session
		}
	}
	return nil
}

var errCancelled = fmt.Errorf("cancelled: %w", context.Canceled)

func (w *Worker) upkeep(ctx context.Context, self string, round int) error {
	errs := []error{w.redeliverLost(ctx, self)}
	unwanted, err := w.Store.Unwanted(ctx)
	w.mu.Lock()
	for _, a := range w.active {
		if slices.Contains(unwanted, a.run) {
			a.cancel(errCancelled)
		}
	}
	w.mu.Unlock()
	if w.Role == Service {
		errs = append(errs, w.FireDue(ctx, time.Now()))
		if round%exchangeTicks == 0 {
			errs = append(errs, w.Engines.Library.Exchange(ctx))
		}
	}
	return errors.Join(append(errs, err)...)
}

// redeliverLost requeues the jobs of dead processes, and those that River has lost track of in this one.
func (w *Worker) redeliverLost(ctx context.Context, self string) error {
	if err := w.Store.Sweep(ctx); err != nil {
		return err
	}
	deliveries, err := w.Store.Deliveries(ctx)
	idle := map[int64]bool{}
	for _, d := range deliveries {
		w.mu.Lock()
		idle[d.ID] = d.Process == self && w.active[d.ID] == nil
		w.mu.Unlock()
		if !d.Alive || idle[d.ID] && w.idle[d.ID] {
			err = errors.Join(err, w.Store.Redeliver(ctx, d.ID))
		}
	}
	w.idle = idle
	return err
}

// isOver is true for a run that has ended, or has been pruned.
func isOver(job store.Job, err error) bool {
	return errors.Is(err, store.ErrNoRun) || err == nil && job.Status != store.Queued && job.Status != store.Running
}
