package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"errand/agent"
	"errand/internal/data/extract"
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

func (a *app) replayCommand() *cobra.Command {
	var f flags
	var reading comparison
	var pairs []string
	var table string
	var asJSON, dry, rehearse, detach bool
	var cmd *cobra.Command
	cmd = &cobra.Command{
		Use: "run NAME|FILE", Short: "Run a workflow", Args: cobra.ExactArgs(1), ValidArgsFunction: a.completeWorkflows,
		RunE: command(func(ctx context.Context, args []string) error {
			given, err := assignments("set", pairs)
			err = errors.Join(err, reading.check(""))
			if err != nil {
				return err
			}
			if detach && (table != "" || dry) {
				return usageError{errors.New("--detach goes with neither --dry-run nor --set-from: for a table, see `errand batch run`")}
			}
			if rehearse && (dry || detach) {
				return usagef("--rehearse goes with neither --dry-run nor --detach")
			}
			if detach || table == "" && !dry && !rehearse && a.serviceHasProfile(&f) {
				return a.handToService(ctx, cmd, &f, jobs.Job{Workflow: args[0], Params: given}, detach, asJSON)
			}
			return a.withSession(ctx, &f, "workflow", func(session *engine.Session) error {
				plan, err := session.Plan(ctx, args[0])
				if err != nil {
					return err
				}
				if table == "" {
					if err := a.askForMissing(ctx, plan.Workflow, given); err != nil {
						return err
					}
				}
				rows, err := bind(plan, given, table, reading.options)
				if err != nil {
					return usageError{err}
				}
				if dry {
					return a.dryRun(plan, rows, asJSON)
				}
				if rehearse {
					return a.conclude(session.Rehearse(ctx, plan, rows), asJSON)
				}
				return a.conclude(session.RunWorkflow(ctx, plan, rows), asJSON)
			})
		}),
	}
	set := cmd.Flags()
	set.StringArrayVar(&pairs, "set", nil, "a parameter, as `name=value`; may be repeated")
	set.StringVar(&table, "set-from", "", "run once for each row of this CSV, TSV or XLSX `file`, whose columns are the parameters")
	set.BoolVar(&dry, "dry-run", false, "print the steps with their values, and open no browser")
	set.BoolVar(&rehearse, "rehearse", false, "do the steps as far as the first write, and show what that would send")
	set.BoolVar(&asJSON, "json", false, "print the outcome as one JSON object")
	set.BoolVar(&detach, "detach", false, detachUsage)
	reading.addReading(set)
	f.addBrowser(set)
	f.addModel(set)
	return cmd
}

// bind checks every row before any is run.
func bind(plan *library.Plan, given map[string]any, path string, options extract.LoadOptions) ([]map[string]any, error) {
	if path == "" {
		params, err := plan.Bind(given)
		return []map[string]any{params}, err
	}
	options.Expect = plan.ColumnNames(nil)
	table, err := extract.Load(path, options)
	if err != nil {
		return nil, err
	}
	return bindTable(plan, table, given)
}

func bindTable(plan *library.Plan, table *extract.Table, given map[string]any) (rows []map[string]any, err error) {
	matching, err := plan.Match(table, given, nil)
	if err != nil {
		return nil, err
	}
	for _, row := range matching.Bind() {
		if row.Err != nil {
			return nil, row.Err
		}
		rows = append(rows, row.Params)
	}
	return rows, nil
}

// bindBatch is bind for a file that may also be a list of addresses, one to a line, with no heading.
func bindBatch(plan *library.Plan, given map[string]any, path string, options extract.LoadOptions) ([]map[string]any, error) {
	var open, addresses []string
	for name, param := range plan.Params {
		if given[name] == nil && param.Type == "url" {
			addresses = append(addresses, name)
		} else if given[name] == nil {
			open = append(open, name)
		}
	}
	if addresses == nil {
		addresses = open
	}
	if len(addresses) != 1 {
		return bind(plan, given, path, options)
	}
	list, err := extract.LoadAddresses(path, options.Encoding, addresses[0])
	if err != nil {
		return nil, err
	}
	if list == nil {
		return bind(plan, given, path, options)
	}
	return bindTable(plan, list, given)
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
	set.BoolVar(&skip, "skip-row", false, "leave the rest of the row that failed, and go on with the next")
	set.BoolVar(&asJSON, "json", false, "print the outcome as one JSON object")
	f.addBrowser(set)
	f.addModel(set)
	return cmd
}
