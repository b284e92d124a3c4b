package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"errand/internal/data/outfile"
	"errand/internal/store"
	"errand/internal/store/audit"
)

// defaultKeepMB is some thousands of runs with their pictures.
const defaultKeepMB = 1000

// retention holds the flags that limit the journal's size.
type retention struct{ days, megabytes int }

func (r *retention) add(set *pflag.FlagSet) {
	set.IntVar(&r.days, "keep-days", 0, "remove runs older than so many `days` (default no limit)")
	set.IntVar(&r.megabytes, "keep-mb", defaultKeepMB, "remove the oldest runs beyond so many `megabytes`; 0 for no limit")
}

func (r retention) resolve() (store.Retention, error) {
	if min(r.days, r.megabytes) < 0 || r.days > 36500 || r.megabytes > 1<<30 {
		return store.Retention{}, errors.New("--keep-days is from 0 to 36500, and --keep-mb from 0 to 1073741824")
	}
	return store.Retention{Age: time.Duration(r.days) * 24 * time.Hour, Bytes: int64(r.megabytes) << 20}, nil
}

func (a *app) reportCommand() *cobra.Command {
	var output string
	cmd := newCommand("report [RUN]", "Write a run as one HTML page, a timeline with pictures")
	cmd.RunE = a.withRun(func(ctx context.Context, journal *store.Store, id int64) error {
		return a.writeRuns(ctx, journal, []int64{id}, cmp.Or(output, fmt.Sprintf("errand-run-%d.html", id)), audit.Page)
	})
	cmd.Flags().StringVarP(&output, "output", "o", "", "`file` to write, or - for standard output (default errand-run-RUN.html)")
	return cmd
}

func (a *app) exportCommand() *cobra.Command {
	var output string
	cmd := newCommand("export [RUN]...", "Write runs and their calls as JSON Lines; without a number, all")
	cmd.RunE = a.withStore(func(ctx context.Context, journal *store.Store, args []string) error {
		var ids []int64
		for _, arg := range args {
			id, err := parseNumber("run", arg)
			if err != nil {
				return err
			}
			ids = append(ids, id)
		}
		if ids == nil {
			runs, err := journal.Runs(ctx, -1)
			if err != nil {
				return err
			}
			for _, run := range slices.Backward(runs) {
				ids = append(ids, run.ID)
			}
		}
		return a.writeRuns(ctx, journal, ids, output, audit.Lines)
	})
	cmd.Flags().StringVarP(&output, "output", "o", "-", "`file` to write, or - for standard output")
	return cmd
}

func (a *app) writeRuns(ctx context.Context, journal *store.Store, ids []int64, path string, write func(io.Writer, store.Summary, []store.Entry) error) error {
	var whole bytes.Buffer
	out := a.stdout
	if path != "-" {
		out = &whole
	}
	for _, id := range ids {
		run, entries, err := journal.Show(ctx, id)
		if err != nil {
			return fmt.Errorf("%w: see `errand runs list`", err)
		}
		if err := write(out, run, entries); err != nil {
			return err
		}
	}
	if path == "-" {
		return nil
	}
	return a.printUnless(outfile.Write(path, whole.Bytes()), "Saved %s", path)
}

func (a *app) pruneCommand() *cobra.Command {
	var keep retention
	var all bool
	cmd := newCommand("prune", "Remove old runs with their pictures, and give the space back")
	cmd.RunE = a.withStore(func(ctx context.Context, journal *store.Store, _ []string) error {
		bounds, err := keep.resolve()
		if err != nil {
			return usageError{err}
		}
		if all {
			bounds.Bytes = 1
		}
		pruned, err := journal.Prune(ctx, bounds)
		a.print("Removed %d runs, %.1f MB.", pruned.Runs, float64(pruned.Bytes)/(1<<20))
		return errors.Join(err, journal.Compact(ctx))
	})
	keep.add(cmd.Flags())
	cmd.Flags().BoolVar(&all, "all", false, "remove every run that is not running or waiting to be resumed")
	return cmd
}
