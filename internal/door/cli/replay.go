package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"errand/agent"
	"errand/internal/engine"
	"errand/internal/run"
	"errand/internal/service/jobs"
	"errand/internal/workflow"
	"errand/internal/workflow/library"
)

// assignments reads the values of a flag that takes name=value.
func assignments(flag string, pairs []string) (map[string]any, error) {
	values := map[string]any{}
	for _, pair := range pairs {
		name, value, found := strings.Cut(pair, "=")
		if _, twice := values[name]; !found || twice {
			return nil, usageError{fmt.Errorf("--%s takes name=value, once for each name, and not %q", flag, pair)}
		}
		values[name] = value
	}
	return values, nil
}

// replayFlags holds the flags of `workflow run`.
type replayFlags struct {
	flags
	rows                          rowFlags
	pairs                         []string
	asJSON, dry, rehearse, detach bool
}

func (a *app) replay(ctx context.Context, cmd *cobra.Command, f *replayFlags, ref string) error {
	given, err := assignments("set", f.pairs)
	if err = errors.Join(err, f.rows.reading.check("")); err != nil {
		return err
	}
	switch {
	case f.detach && f.dry, f.rehearse && (f.dry || f.detach):
		return usagef("give only one of --dry-run, --rehearse and --detach")
	case f.rehearse && f.rows.list != "":
		return usagef("--rehearse does not go with --for-each: use --dry-run, or rehearse one row with --set")
	}
	job := jobs.Job{Workflow: ref, Params: given}
	if f.detach || !f.dry && !f.rehearse && a.serviceHasProfile(&f.flags) {
		err := a.withEngine(ctx, &f.flags, func(e *engine.Engine) (err error) {
			job.ForEach, err = f.rows.resolve(ctx, e)
			return err
		})
		if err != nil {
			return err
		}
		return a.handToService(ctx, cmd, &f.flags, job, f.detach, f.asJSON)
	}
	return a.withEngine(ctx, &f.flags, func(e *engine.Engine) (err error) {
		if job.ForEach, err = f.rows.resolve(ctx, e); err != nil {
			return err
		}
		return a.replayHere(ctx, a.sessionOf(e, &f.flags, "workflow"), f, job)
	})
}

// replayHere runs a workflow in this process. Every value is checked before the first step.
func (a *app) replayHere(ctx context.Context, session *engine.Session, f *replayFlags, job jobs.Job) error {
	plan, err := session.Plan(ctx, job.Workflow)
	if err != nil {
		return err
	}
	rows := []map[string]any{nil}
	if order := job.ForEach; order != nil {
		if err := order.CheckRows(plan.Workflow, job.Params); err != nil {
			return usageError{err}
		}
		if !f.dry && !f.rehearse {
			return a.conclude(session.ForEach(ctx, plan, *order, job.Params), f.asJSON)
		}
		if rows, err = session.RowsDue(ctx, plan, *order, job.Params); err != nil {
			return err
		}
	} else {
		if err := a.askForMissing(ctx, plan.Workflow, job.Params); err != nil {
			return err
		}
		if rows[0], err = plan.Bind(job.Params); err != nil {
			return usageError{err}
		}
	}
	switch {
	case f.dry || len(rows) == 0:
		return a.dryRun(plan, rows, f.asJSON)
	case f.rehearse:
		return a.conclude(session.Rehearse(ctx, plan, rows), f.asJSON)
	}
	return a.conclude(session.RunWorkflow(ctx, plan, rows), f.asJSON)
}

func (a *app) replayCommand() *cobra.Command {
	var f replayFlags
	cmd := &cobra.Command{Use: "run NAME|FILE", Short: "Run a workflow", Args: cobra.ExactArgs(1), ValidArgsFunction: a.completeWorkflows}
	cmd.RunE = command(func(ctx context.Context, args []string) error { return a.replay(ctx, cmd, &f, args[0]) })
	set := cmd.Flags()
	set.StringArrayVar(&f.pairs, "set", nil, "a parameter, as `name=value`; may be repeated")
	set.BoolVar(&f.dry, "dry-run", false, "print the steps with their values, and do none of them")
	set.BoolVar(&f.rehearse, "rehearse", false, "do the steps as far as the first write, and show what that would send")
	set.BoolVar(&f.asJSON, "json", false, "print the outcome as one JSON object")
	set.BoolVar(&f.detach, "detach", false, detachUsage)
	f.rows.add(set)
	f.addBrowser(set)
	f.addModel(set)
	return cmd
}

func (a *app) dryRun(plan *library.Plan, rows []map[string]any, asJSON bool) error {
	var lines []string
	for i, params := range rows {
		if len(rows) > 1 {
			lines = append(lines, fmt.Sprintf("Row %d: %s", i+1, workflow.Inline(params)))
		}
		lines = append(lines, plan.Outline(params)...)
	}
	report := engine.Report{Status: agent.Done, Workflow: plan.Ref(), Files: []string{}, Answer: strings.Join(lines, "\n")}
	a.say("A dry run: nothing is done.")
	return a.conclude(report, asJSON)
}

func (a *app) resumeCommand() *cobra.Command {
	var f flags
	var asJSON, happened, didNot, skip bool
	cmd := &cobra.Command{
		Use: "resume RUN", Short: "Go on with a run of a workflow from where it stopped", Args: cobra.ExactArgs(1),
		RunE: command(func(ctx context.Context, args []string) error {
			id, err := runNumber(ctx, nil, args)
			if err != nil {
				return err
			}
			verdict := map[[3]bool]run.Verdict{{true}: run.Happened, {1: true}: run.DidNotHappen, {2: true}: run.SkipRow}[[3]bool{happened, didNot, skip}]
			if verdict == run.Unsaid && (happened || didNot || skip) {
				return usageError{errors.New("give only one of --happened, --did-not-happen and --skip-row")}
			}
			return a.withSession(ctx, &f, "workflow", func(session *engine.Session) error { return a.conclude(session.Resume(ctx, id, verdict), asJSON) })
		}),
	}
	set := cmd.Flags()
	set.BoolVar(&happened, "happened", false, "the step that is in doubt had its effect")
	set.BoolVar(&didNot, "did-not-happen", false, "it did not, so do it")
	set.BoolVar(&skip, "skip-row", false, "give up the row that is in doubt, or else those that failed, and go on")
	set.BoolVar(&asJSON, "json", false, "print the outcome as one JSON object")
	f.addBrowser(set)
	f.addModel(set)
	return cmd
}
