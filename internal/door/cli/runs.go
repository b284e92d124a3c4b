package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"errand/internal/data/outfile"
	"errand/internal/engine"
	"errand/internal/page/view"
	"errand/internal/store"
	"errand/internal/store/audit"
)

func (a *app) runsCommand() *cobra.Command {
	var full bool
	var limit int
	list := newCommand("list", "List the latest runs")
	list.RunE = a.withStore(func(ctx context.Context, journal *store.Store, _ []string) error {
		runs, err := journal.Runs(ctx, limit)
		if err != nil {
			return err
		}
		if a.asJSON {
			return a.printJSON(map[string]any{"runs": runs})
		}
		var rows [][]string
		for _, run := range runs {
			rows = append(rows, []string{fmt.Sprint(run.ID), run.Started.Format(time.DateTime), run.Status, fmt.Sprint(run.ToolCalls), fmt.Sprintf("%.1f", run.Seconds), view.Inline(run.Task, 60)})
		}
		a.printList("No runs yet.", "RUN|STARTED|STATUS|CALLS|SECONDS|TASK", rows)
		return nil
	})
	list.Flags().IntVar(&limit, "limit", 20, "most runs to list")
	show := newCommand("show [RUN]", "Show a run step by step; without a number, the latest")
	show.RunE = a.withRun(func(ctx context.Context, journal *store.Store, id int64) error {
		run, entries, err := journal.Show(ctx, id)
		if err != nil {
			return fmt.Errorf("%w: see `errand runs list`", err)
		}
		if a.asJSON {
			return a.printJSON(struct {
				store.Summary
				Entries []store.Entry `json:"entries"`
			}{run, entries})
		}
		a.showRun(run, entries, full)
		return nil
	})
	show.Flags().BoolVar(&full, "full", false, "show whole prompts and results")
	a.addJSON(list, show)
	correct := newCommand("correct RUN TEXT", "Add words to a task that is running")
	correct.Args = cobra.MinimumNArgs(2)
	correct.RunE = a.withStore(func(ctx context.Context, journal *store.Store, args []string) error {
		id, err := parseNumber("run", args[0])
		text := strings.TrimSpace(strings.Join(args[1:], " "))
		if text == "" {
			return usagef("say what to do differently")
		}
		if err == nil {
			err = engine.Correct(ctx, journal, id, text)
		}
		return a.printUnless(err, "The model hears it before its next step.")
	})
	return group("runs", "Read the journal, and follow runs", list, show, a.followCommand(), a.cancelCommand(), a.retryCommand(), a.undoCommand(), correct, a.reportCommand(), a.exportCommand(), a.pruneCommand())
}

func (a *app) withStore(use func(context.Context, *store.Store, []string) error) runFunc {
	return a.withStoreAt(&a.database, use)
}

// withRun is withStore for a command whose argument is a run's number.
func (a *app) withRun(use func(context.Context, *store.Store, int64) error) runFunc {
	return a.withStore(func(ctx context.Context, journal *store.Store, args []string) error {
		id, err := runNumber(ctx, journal, args)
		if err != nil {
			return err
		}
		return use(ctx, journal, id)
	})
}

// withOwnStore is withStore for what belongs to this machine, whatever database it shares.
func (a *app) withOwnStore(use func(context.Context, *store.Store, []string) error) runFunc {
	return a.withStoreAt(new(""), use)
}

func (a *app) withStoreAt(address *string, use func(context.Context, *store.Store, []string) error) runFunc {
	return command(func(ctx context.Context, args []string) error {
		journal, err := store.Connect(ctx, a.home, *address)
		if err != nil {
			return err
		}
		defer journal.Close()
		return use(ctx, journal, args)
	})
}

// parseNumber reads the number of a run, a batch or the like, which what names.
func parseNumber(what, text string) (int64, error) {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, usagef("%q is not a %s's number", text, what)
	}
	return id, nil
}

// runNumber is that of the one argument, or without one that of the latest run.
func runNumber(ctx context.Context, journal *store.Store, args []string) (int64, error) {
	if len(args) == 1 {
		return parseNumber("run", args[0])
	}
	runs, err := journal.Runs(ctx, 1)
	if len(runs) == 0 {
		return 0, cmp.Or(err, errors.New("there are no runs yet"))
	}
	return runs[0].ID, nil
}

func (a *app) showRun(run store.Summary, entries []store.Entry, full bool) {
	a.print("Run %d: %s in %.1f s, started %s", run.ID, run.Status, run.Seconds, run.Started.Format(time.DateTime))
	for _, field := range [][2]string{{"Task", run.Task}, {"Model", run.Model}, {"Answer", run.Answer}, {"Error", run.Error}, {"Screenshot", run.Screenshot}} {
		if field[1] != "" {
			a.print("%s: %s", field[0], field[1])
		}
	}
	detail := func(text string) {
		if !full {
			text = view.Inline(text, 2*stepWidth)
		}
		if text != "" {
			a.print("    %s", strings.ReplaceAll(text, "\n", "\n    "))
		}
	}
	for _, entry := range entries {
		if entry.Kind == store.KindNote {
			a.print("\n%s", entry.Output)
			continue
		}
		if entry.Kind == store.KindModel {
			a.print("\n%s (%.1f s%s; %d written)", entry.Name, entry.Seconds, tokenUsage(entry.PromptTokens, entry.CachedTokens, entry.CacheGuessed), entry.OutputTokens)
			showExchange(entry, full, detail)
		} else {
			a.print("\n%s %s (%.2f s; %s)", entry.Name, entry.Input, entry.Seconds, strings.Trim(entry.Effect+", "+entry.Decision, ", "))
			if entry.Row != "" {
				detail("For the row " + entry.Row)
			}
			detail(entry.Output)
			for _, write := range entry.Writes {
				a.print("    %s", write)
			}
			for _, path := range entry.Pictures {
				a.print("    Picture: %s", path)
			}
		}
		if !entry.Finished {
			detail("did not finish")
		} else if entry.Error != "" {
			detail("failed: " + entry.Error)
		}
	}
}

func showExchange(entry store.Entry, full bool, detail func(string)) {
	var prompt store.Prompt
	if full && json.Unmarshal([]byte(entry.Input), &prompt) == nil {
		for _, message := range prompt.Messages {
			detail(fmt.Sprintf("[%s] %s", message.Role, message.Content))
		}
		detail("[reply]")
	}
	var reply store.Reply
	if json.Unmarshal([]byte(entry.Output), &reply) == nil {
		detail(reply.Thinking)
		detail(reply.Content)
		for _, call := range reply.Calls {
			detail(call.Name + " " + call.Args)
		}
	}
}

// defaultKeepMB holds a few thousand runs with their screenshots.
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
	cmd := newCommand("report [RUN]", "Write a run as one HTML page, with a film and a timeline")
	cmd.RunE = a.withRun(func(ctx context.Context, journal *store.Store, id int64) error {
		picture := func(path string) []byte {
			data, _ := journal.Picture(ctx, id, filepath.Base(path)) // the report says that it is missing
			return data
		}
		page := func(w io.Writer, run store.Summary, entries []store.Entry) error {
			return audit.Page(w, run, entries, picture)
		}
		return a.writeRuns(ctx, journal, []int64{id}, cmp.Or(output, fmt.Sprintf("errand-run-%d.html", id)), page)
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
			runs, err := journal.FindRuns(ctx, store.RunFilter{Page: store.Page{Limit: -1}, WithScouts: true})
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
