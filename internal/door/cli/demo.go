package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"errand/internal/engine"
	"errand/internal/plan/recall"
	"errand/internal/setup/demo"
	"errand/internal/workflow"
	"errand/internal/workflow/learn"
	"errand/internal/workflow/library"
)

func (a *app) demoCommand() *cobra.Command {
	var f flags
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Have the model do a chore on a small built-in site, then replay it with no model",
		Args:  cobra.NoArgs,
		RunE: command(func(ctx context.Context, _ []string) error {
			site, err := demo.Serve()
			if err != nil {
				return err
			}
			defer site.Close()
			f.options.Isolated, f.options.NoMemory, f.userDataDir, f.allow = true, true, "", append(f.allow, "send")
			return a.withEngine(ctx, &f, func(e *engine.Engine) error { return a.demonstrate(ctx, e, a.sessionOf(e, &f, "demo"), site) })
		}),
	}
	f.addBrowser(cmd.Flags())
	f.addModel(cmd.Flags())
	return cmd
}

func (a *app) demonstrate(ctx context.Context, e *engine.Engine, session *engine.Session, site *demo.Site) error {
	rows := [][]string{{"", "SECONDS", "MODEL CALLS", "PROMPT TOKENS", "CHECKED ON THE SITE"}}
	half := func(name, item string, run func() engine.Report) (engine.Report, bool) {
		wanted := append(site.Items(), item)
		report := run()
		a.showEnding(report)
		done := slices.EqualFunc(site.Items(), wanted, strings.EqualFold)
		a.print("The list now: %s", strings.Join(site.Items(), ", "))
		rows = append(rows, []string{name, fmt.Sprintf("%.1f", report.Seconds), fmt.Sprint(report.ModelCalls), fmt.Sprint(report.PromptTokens), map[bool]string{true: "done", false: "NOT done"}[done]})
		return report, done
	}
	a.print("The list at %s: %s\n\nFirst, the model. Task: %s", site.URL, strings.Join(site.Items(), ", "), demo.Task)
	first, taught := half("the model", demo.First, func() engine.Report {
		return session.Run(ctx, engine.Task{Request: demo.Task, URL: site.URL, Fresh: true})
	})
	if ctx.Err() != nil {
		return exitOf(first)
	}
	var w *workflow.Workflow
	var params map[string]any
	if taught {
		w, params = learnDemo(ctx, e, first.Run)
	}
	modelless := first.ModelCalls == 0
	switch {
	case modelless:
		rows = rows[:1]
		a.print("\nNo model could be used, so that half is not shown: see `errand doctor`. Here is a bundled workflow, for %s.", demo.Second)
	case w == nil:
		a.print("\nThe model's run gives no workflow: `errand runs show %d` says what it did. Here is a bundled one, for %s.", first.Run, demo.Second)
	default:
		a.print("\nThen the workflow that errand has learned from it, for %s.", demo.Second)
	}
	var err error
	if w == nil {
		params = map[string]any{"list": site.URL, "item": demo.Second}
		if w, err = workflow.Parse("add-item.yaml", demo.Workflow); err != nil {
			return err
		}
	}
	plan, err := e.Library.Plan(ctx, library.Entry{Workflow: w, Ref: w.File, Origin: library.Loose}, session.Registry.Lookup)
	if err != nil {
		return err
	}
	second, replayed := half("the replay", demo.Second, func() engine.Report { return session.RunWorkflow(ctx, plan, []map[string]any{params}) })
	a.print("")
	if a.printTable(rows); ctx.Err() == nil && (!replayed || !taught && !modelless) {
		return exit(exitFailed)
	}
	return exitOf(second)
}

// learnDemo returns the workflow of the model's run with its values for the second item, or nil.
func learnDemo(ctx context.Context, e *engine.Engine, run int64) (*workflow.Workflow, map[string]any) {
	lesson, err := e.Lesson(ctx, run)
	lesson.Name = "add-item"
	if learned, failed := learn.Learn(lesson); err == nil && failed == nil {
		if params, fits := recall.Verbatim(learned.Workflow, strings.Replace(demo.Task, demo.First, demo.Second, 1)); fits {
			return learned.Workflow, params
		}
	}
	return nil, nil
}
