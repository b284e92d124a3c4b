package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"errand/agent"
	"errand/internal/browser"
	"errand/internal/data/outfile"
	"errand/internal/engine"
	"errand/internal/service"
	"errand/internal/service/jobs"
	"errand/internal/store"
)

// batchFlags holds the flags of the commands that follow a batch to its end.
type batchFlags struct {
	workerFlags
	reading        comparison
	output         string
	detach, asJSON bool
}

func (b *batchFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&b.output, "output", "o", "", outputUsage)
	cmd.Flags().BoolVar(&b.detach, "detach", false, detachUsage)
	cmd.Flags().BoolVar(&b.asJSON, "json", false, "print how it stands as one JSON object, in place of the rows")
	b.add(cmd.Flags())
}

const outputUsage = "`file` for the merged output: .csv, .tsv, .json, .jsonl, .xlsx or .md (default CSV on standard output)"

func (a *app) batchCommand() *cobra.Command {
	var b batchFlags
	var batch jobs.Batch
	var pairs, columns []string
	run := newCommand("run WORKFLOW FILE", "Run a workflow for each address or row of a file")
	run.ValidArgsFunction = a.completeWorkflows
	run.RunE = command(func(ctx context.Context, args []string) error {
		given, err := assignments("set", pairs)
		if err != nil {
			return err
		}
		chosen, err := chosenColumns(columns)
		if err != nil {
			return err
		}
		if outfile.Same(args[1], b.output) {
			return usagef("the output would replace your own file: choose another --output")
		}
		return a.runBatch(ctx, run, &b, func(queue *jobs.Queue, e *engine.Engine) (int64, error) {
			plan, err := a.sessionOf(e, &b.flags, "batch").Plan(ctx, args[0])
			if err != nil {
				return 0, err
			}
			rows, err := a.bindBatch(plan, given, args[1], chosen, b.reading.options)
			if err != nil {
				return 0, usageError{err}
			}
			batch.Workflow, batch.Bounds = plan.Ref(), b.bounds()
			return queue.AddBatch(ctx, e, batch, rows)
		})
	})
	run.Flags().StringArrayVar(&pairs, "set", nil, "a parameter for all rows, as `name=value`; may be repeated")
	run.Flags().StringArrayVar(&columns, "map", nil, mapUsage)
	run.Flags().IntVar(&batch.PerSite, "per-site", jobs.DefaultPerSite, "most rows at once on one site")
	run.Flags().Float64Var(&batch.Rate, "rate", 0, "most rows begun in a minute on one site (default no limit)")
	b.reading.addReading(run.Flags())
	resume := newCommand("resume BATCH", "Go on with a batch, and try its failed rows again")
	resume.RunE = command(func(ctx context.Context, args []string) error {
		return a.runBatch(ctx, resume, &b, func(queue *jobs.Queue, _ *engine.Engine) (int64, error) {
			id, err := parseNumber("batch", args[0])
			if err != nil {
				return 0, err
			}
			return id, queue.ResumeBatch(ctx, id)
		})
	})
	b.addTo(run)
	b.addTo(resume)
	list := newCommand("list", "List the latest batches")
	list.RunE = a.queueCommand(func(ctx context.Context, queue *jobs.Queue, _ []string) error {
		batches, err := queue.Batches(ctx, store.Page{Limit: 20})
		if err != nil {
			return err
		}
		if a.asJSON {
			return a.printJSON(map[string]any{"batches": batches})
		}
		var rows [][]string
		for _, p := range batches {
			rows = append(rows, []string{fmt.Sprint(p.ID), p.Made.Format(time.DateTime), p.Workflow, fmt.Sprint(p.Total), countsOf(p)})
		}
		a.printList("No batches yet.", "BATCH|BEGUN|WORKFLOW|ROWS|OF WHICH", rows)
		return nil
	})
	a.addJSON(list)
	export := a.oneBatch("export", "Write what a batch has given so far", func(ctx context.Context, queue *jobs.Queue, id int64) error {
		merged, err := queue.Merged(ctx, id)
		if err != nil {
			return err
		}
		return a.writeTable(merged, b.output)
	})
	export.Flags().StringVarP(&b.output, "output", "o", "", outputUsage)
	return group("batch", "Run a workflow over a file of addresses or rows, side by side", run, resume, list, export,
		a.oneBatch("pause", "Begin no more of a batch's rows", func(ctx context.Context, q *jobs.Queue, id int64) error { return q.PauseBatch(ctx, id) }),
		a.oneBatch("rm", "Cancel a batch, and remove its output", func(ctx context.Context, q *jobs.Queue, id int64) error { return q.Store.RemoveBatch(ctx, id) }))
}

func (a *app) oneBatch(name, short string, do func(context.Context, *jobs.Queue, int64) error) *cobra.Command {
	cmd := newCommand(name+" BATCH", short)
	cmd.RunE = a.queueCommand(func(ctx context.Context, queue *jobs.Queue, args []string) error {
		id, err := parseNumber("batch", args[0])
		if err != nil {
			return err
		}
		return do(ctx, queue, id)
	})
	return cmd
}

// runBatch queues a batch with begin, and follows it to its end. With no service, this process runs its rows.
func (a *app) runBatch(ctx context.Context, cmd *cobra.Command, b *batchFlags, begin func(*jobs.Queue, *engine.Engine) (int64, error)) error {
	elsewhere := b.detach || service.Running(a.home)
	if err := b.reading.check(b.output); err != nil {
		return err
	}
	if b.detach && b.output != "" {
		return usagef("with --detach, `errand batch export` writes the output")
	}
	if err := onlyQueueFlags(cmd, "per-site", "rate", "encoding", "decimal", "dates"); elsewhere && err != nil {
		return err
	}
	// The bounds are the batch's own. As the worker's, they would hold for the rows of other batches too.
	worker := b.workerFlags
	worker.allow, worker.options.ReadOnly = nil, false
	return a.withWorker(ctx, &worker, jobs.RowsOnly, func(w *jobs.Worker) error {
		if _, err := b.resolve(a.home); err != nil {
			return err
		}
		id, err := jobs.WithEngine(ctx, w.Engines, func(e *engine.Engine) (int64, error) { return begin(w.Queue, e) })
		if err != nil {
			return err
		}
		if b.detach {
			a.sayf("Batch %d is queued. `errand batch list` says how far it is.", id)
			progress, err := w.Progress(ctx, id)
			return errors.Join(err, a.ensureWorker(ctx), a.printProgress(progress, b.asJSON))
		}
		following, stop := context.WithCancel(ctx)
		defer stop()
		stopped := make(chan error, 1)
		go func() {
			defer close(stopped)
			if !elsewhere {
				stopped <- w.Run(following, func() {})
				stop()
			}
		}()
		progress, err := a.awaitBatch(following, w.Queue, id)
		stop()
		if failed := <-stopped; failed != nil {
			return failed
		}
		if err != nil {
			a.sayf("%d of %d rows have ended. `errand batch resume %d` follows it to its end.", progress.Ended, progress.Total, id)
			return err
		}
		return a.finishBatch(ctx, w.Queue, progress, b)
	})
}

func (a *app) printProgress(p jobs.Progress, asJSON bool) error {
	if asJSON {
		return a.printJSON(p)
	}
	a.print("%d", p.ID)
	return nil
}

// progressInterval is the time between two lines of progress when there is no terminal for a bar.
const progressInterval = 10 * time.Second

func (a *app) awaitBatch(ctx context.Context, queue *jobs.Queue, id int64) (last jobs.Progress, _ error) {
	defer a.endLine()
	asked, told := map[int64]bool{}, time.Now()
	for {
		progress, err := queue.Progress(ctx, id)
		questions, unread := queue.Store.Questions(ctx)
		if err = errors.Join(err, unread); err != nil {
			return last, err
		}
		for _, q := range questions {
			if q.Waiting && !asked[q.ID] {
				asked[q.ID] = true
				a.showQuestions([]store.Question{q})
			}
		}
		last = progress
		if a.drawBar(fmt.Sprint("Batch ", id), int64(last.Ended), int64(last.Total), false); a.bar == nil && time.Since(told) > progressInterval {
			told = time.Now()
			fmt.Fprintf(a.stderr, "%d of %d rows\n", last.Ended, last.Total)
		}
		if last.Rows[store.Running] == 0 && (last.Paused || last.Ended == last.Total) {
			return last, nil
		}
		if err := browser.Pause(ctx, jobs.Poll); err != nil {
			return last, err
		}
	}
}

func countsOf(p jobs.Progress) string {
	var parts []string
	for _, status := range slices.Sorted(maps.Keys(p.Rows)) {
		parts = append(parts, fmt.Sprint(p.Rows[status], " ", status))
	}
	if p.Paused {
		parts = append(parts, "paused")
	}
	return strings.Join(parts, ", ")
}

func (a *app) finishBatch(ctx context.Context, queue *jobs.Queue, p jobs.Progress, b *batchFlags) error {
	a.sayf("Batch %d: %s.", p.ID, countsOf(p))
	merged, err := queue.Merged(ctx, p.ID)
	if err == nil && (b.output != "" || !b.asJSON) {
		err = a.writeTable(merged, b.output)
	}
	if err != nil {
		return fmt.Errorf("%w. The rows are kept: see `errand batch export %d`", err, p.ID)
	}
	if b.asJSON {
		err = a.printJSON(p)
	}
	switch {
	case p.Rows[string(agent.NeedsHuman)] > 0:
		a.say("The column error says which rows need you, and why.")
		return errors.Join(err, exit(exitNeedsHuman))
	case p.Rows[string(agent.Done)] < p.Total:
		a.sayf("`errand batch resume %d` tries the rest, and repeats nothing that is done.", p.ID)
		return errors.Join(err, exit(exitFailed))
	}
	return err
}
