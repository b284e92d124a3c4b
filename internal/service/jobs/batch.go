package jobs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/riverqueue/river"

	"errand/agent"
	"errand/internal/browser"
	"errand/internal/engine"
	"errand/internal/guard/site"
	"errand/internal/run"
	"errand/internal/store"
	"errand/internal/workflow"
	"errand/internal/workflow/library"
)

const (
	// MaxRows is the most rows in a batch.
	MaxRows = 50_000
	// DefaultPerSite is how many of a batch's rows are at work on one site at once.
	DefaultPerSite = 2
	// maxQueued is how many of its rows are in the queue or at work, on all sites and workers.
	maxQueued = 64
	// shortWait is the longest that a row keeps its worker while it waits for its site.
	shortWait = 5 * time.Second
	// A site that says to slow down, but not for how long, is left alone for firstBackoff, and twice that each further time.
	firstBackoff = 5 * time.Second
	maxBackoff   = 6 * time.Hour
	// throttledTries is how often a row is tried on such a site.
	throttledTries = 6
)

// Batch is a workflow to run for many rows. Its JSON is a stored format.
type Batch struct {
	Workflow string  `json:"workflow"`
	PerSite  int     `json:"per_site,omitempty" jsonschema:"Rows at once on one site; by default 2"`
	Rate     float64 `json:"rate,omitempty" jsonschema:"Rows begun in a minute on one site; by default no limit"`
	InTurn   bool    `json:"in_turn,omitempty" jsonschema:"One row at a time, with the profile itself and not a copy of its cookies"`
	engine.Bounds
}

// rowPlace says where a row stands in its batch.
type rowPlace struct {
	Batch  int64  `json:"batch"`
	Number int    `json:"number"`
	Site   string `json:"site"`
	// Gap is the least time from its start to the next on its site.
	Gap time.Duration `json:"gap,omitempty"`
	// InTurn is that of its batch.
	InTurn bool `json:"in_turn,omitempty"`
}

// Progress is a batch with its current state.
type Progress struct {
	ID int64 `json:"id"`
	Batch
	Made   time.Time `json:"made"`
	Paused bool      `json:"paused"`
	// Rows counts them by status.
	Rows  map[string]int `json:"rows"`
	Total int            `json:"total"`
	// Ended counts those that are neither waiting nor running.
	Ended int `json:"ended"`
	// Asking counts the running ones that wait for a person.
	Asking int `json:"asking,omitempty"`
}

// AddBatch checks every row, queues the first, and returns the batch's number.
func (q *Queue) AddBatch(ctx context.Context, e *engine.Engine, b Batch, params []map[string]any) (id int64, err error) {
	if len(params) == 0 || len(params) > MaxRows {
		return 0, badInput("a batch has from 1 to %d rows, not %d", MaxRows, len(params))
	}
	plan, err := b.check(ctx, e)
	if err != nil {
		return 0, err
	}
	rows := make([]store.Row, len(params))
	for i, given := range params {
		if rows[i], err = rowFor(plan, given); err != nil {
			return 0, badInput("row %d: %w", i+1, err)
		}
	}
	return q.keepBatch(ctx, e, b, rows)
}

// check completes a batch, and finds its workflow.
func (b *Batch) check(ctx context.Context, e *engine.Engine) (*library.Plan, error) {
	if b.Workflow == "" {
		return nil, badInput("a batch needs a workflow")
	}
	if b.PerSite < 0 || b.PerSite > maxQueued || !(b.Rate == 0 || b.Rate >= 0.01) {
		return nil, badInput("a site takes from 1 to %d rows at once, and at least 0.01 a minute", maxQueued)
	}
	job := Job{Workflow: b.Workflow, Bounds: b.Bounds}
	plan, err := job.plan(ctx, e)
	if err != nil {
		return nil, BadInput{err}
	}
	b.Workflow, b.Bounds, b.PerSite = job.Workflow, job.Bounds, cmp.Or(b.PerSite, DefaultPerSite)
	if b.InTurn {
		b.PerSite = 1
	}
	return plan, nil
}

func rowFor(plan *library.Plan, given map[string]any) (store.Row, error) {
	values, err := plan.Bind(given)
	if err != nil {
		return store.Row{}, err
	}
	sites := plan.SitesFor(values)
	for _, name := range slices.Sorted(maps.Keys(values)) { // of several, that of the row's own address counts
		if where := site.Of(workflow.Text(values[name])); plan.Params[name].Type == "url" && where != "" {
			sites = append([]string{where}, sites...)
		}
	}
	return store.Row{Site: cmp.Or(sites...), Params: workflow.Inline(values)}, nil
}

func (q *Queue) keepBatch(ctx context.Context, e *engine.Engine, b Batch, rows []store.Row) (id int64, err error) {
	err = e.Store().Atomically(ctx, func(tx *store.Store) (err error) {
		if id, err = tx.AddBatch(ctx, workflow.Inline(b), rows); err != nil {
			return err
		}
		return q.queueRows(ctx, tx, id)
	})
	return id, err
}

// queueRows queues as many waiting rows as the batch's limits allow. The end of each row calls it again.
func (q *Queue) queueRows(ctx context.Context, tx *store.Store, id int64) error {
	var b Batch
	kept, err := tx.Batch(ctx, id)
	if err != nil || kept.Paused {
		return err
	}
	if err := json.Unmarshal([]byte(kept.Definition), &b); err != nil {
		return err
	}
	for {
		row, err := tx.NextRow(ctx, id, b.PerSite, maxQueued)
		if err != nil || row.Number == 0 {
			return err
		}
		if err := q.begin(ctx, tx, b, row); err != nil {
			return err
		}
	}
}

func (q *Queue) begin(ctx context.Context, tx *store.Store, b Batch, row store.Row) (err error) {
	if row.Run != 0 { // it goes on from where it got to. A run that has been pruned had no effect
		if reopened, err := q.reopen(ctx, tx, row.Run, run.Unsaid); reopened || err != nil && !errors.Is(err, store.ErrNoRun) {
			return err
		}
	}
	o := storedJob{Job: Job{Workflow: b.Workflow, Bounds: b.Bounds}, Row: &rowPlace{Batch: row.Batch, Number: row.Number, Site: row.Site, InTurn: b.InTurn}}
	if b.Rate > 0 {
		o.Row.Gap = time.Duration(float64(time.Minute) / b.Rate)
	}
	if err := json.Unmarshal([]byte(row.Params), &o.Params); err != nil {
		return err
	}
	if row.Run, err = q.enqueue(ctx, tx, o, "batch", ""); err != nil {
		return err
	}
	row.Status, row.Error = store.Running, ""
	return tx.SetRow(ctx, row)
}

func (q *Queue) finishRow(ctx context.Context, tx *store.Store, at rowPlace, result outcome) error {
	_, err := tx.Batch(ctx, at.Batch)
	if errors.Is(err, store.ErrNotFound) { // it has been removed
		return nil
	}
	if err != nil {
		return err
	}
	row := store.Row{Batch: at.Batch, Number: at.Number, Status: string(result.Status), Run: result.Run, Error: result.Error}
	if result.Status == agent.Done {
		row.Outputs = workflow.Inline(rowOutput{Outputs: result.Outputs, Table: result.rows, Files: result.Files})
	} else {
		job, err := tx.Job(ctx, result.Run)
		if err != nil {
			return err
		}
		row.Outputs = workflow.Inline(rowOutput{Outcome: engine.RowOutcome(job, result.Report)})
	}
	if err := tx.SetRow(ctx, row); err != nil {
		return err
	}
	return q.queueRows(ctx, tx, at.Batch)
}

// awaitSite returns when a row may begin.
func (w *Worker) awaitSite(ctx context.Context, o storedJob) error {
	for o.Row != nil {
		wait, err := w.Store.TakeTurn(ctx, o.Row.Site, o.Row.Gap)
		if wait == 0 || err != nil {
			return err
		}
		if wait > shortWait {
			return river.JobSnooze(wait - shortWait)
		}
		if err := browser.Pause(ctx, wait); err != nil {
			return err
		}
	}
	return nil
}

// backOffIfThrottled blocks a site that has said to slow down for all rows, and retries this row if it had no effect there.
func (w *Worker) backOffIfThrottled(ctx context.Context, session *engine.Session, id int64, job store.Job, o storedJob, result *outcome) {
	pause, told := session.Throttled(result.Report)
	if !told || ctx.Err() != nil {
		return
	}
	tries := job.Tries - o.VerdictAfter + 1
	w.logError(w.Store.BlockSite(ctx, o.Row.Site, min(cmp.Or(pause, firstBackoff<<(tries-1)), maxBackoff)))
	job, err := w.Store.Job(ctx, id)
	if result.again = err == nil && !engine.Committed(job) && tries < throttledTries; !result.again {
		result.Status, result.Verified = agent.Failed, false
		result.Error = strings.TrimSpace(fmt.Sprintf("%s turned a request away, and said to slow down. %s", o.Row.Site, result.Error))
	}
}

// PauseBatch lets the rows that are at work end, and begins no more.
func (q *Queue) PauseBatch(ctx context.Context, id int64) error {
	if _, err := q.Store.Batch(ctx, id); err != nil {
		return err
	}
	return q.Store.PauseBatch(ctx, id, true)
}

// ResumeBatch goes on with a batch, and tries again the rows that failed or were cancelled. Those that need a person are left to them.
func (q *Queue) ResumeBatch(ctx context.Context, id int64) error {
	return q.Store.Atomically(ctx, func(tx *store.Store) error {
		if _, err := tx.Batch(ctx, id); err != nil {
			return err
		}
		rows, err := tx.Rows(ctx, id)
		for _, row := range rows {
			if err == nil && (row.Status == string(agent.Failed) || row.Status == string(agent.Cancelled)) {
				row.Status = store.Waiting
				err = tx.SetRow(ctx, row)
			}
		}
		if err = cmp.Or(err, tx.PauseBatch(ctx, id, false)); err != nil {
			return err
		}
		return q.queueRows(ctx, tx, id)
	})
}

func (q *Queue) progress(ctx context.Context, kept store.Batch) (p Progress, err error) {
	p = Progress{ID: kept.ID, Made: kept.Made, Paused: kept.Paused}
	p.Rows, err = q.Store.CountRows(ctx, kept.ID)
	for _, count := range p.Rows {
		p.Total += count
	}
	p.Ended = p.Total - p.Rows[store.Waiting] - p.Rows[store.Running]
	if err == nil && p.Rows[store.Running] > 0 {
		p.Asking, err = q.Store.CountAskingRows(ctx, kept.ID)
	}
	return p, errors.Join(err, json.Unmarshal([]byte(kept.Definition), &p.Batch))
}

// Progress says how far a batch has got.
func (q *Queue) Progress(ctx context.Context, id int64) (Progress, error) {
	kept, err := q.Store.Batch(ctx, id)
	if err != nil {
		return Progress{}, err
	}
	return q.progress(ctx, kept)
}

// Batches lists a page of batches, the newest first.
func (q *Queue) Batches(ctx context.Context, page store.Page) ([]Progress, error) {
	kept, err := q.Store.Batches(ctx, page)
	all := make([]Progress, len(kept))
	for i := 0; i < len(kept) && err == nil; i++ {
		all[i], err = q.progress(ctx, kept[i])
	}
	return all, err
}
