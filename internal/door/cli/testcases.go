package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"errand/agent"
	"errand/internal/data/outfile"
	"errand/internal/engine"
	"errand/internal/plan/prose"
)

func (a *app) testCommand() *cobra.Command {
	var f flags
	var url, junit string
	cmd := newCommand("test FILE…", "Run test cases that are written as plain steps and expectations")
	cmd.RunE = command(func(ctx context.Context, paths []string) error {
		var cases []prose.Case
		for _, path := range paths {
			more, err := prose.Read(path)
			if cases = append(cases, more...); err != nil {
				return usageError{err}
			}
		}
		junit, err := filepath.Abs(cmp.Or(junit, filepath.Join(cmp.Or(f.options.OutputDir, filepath.Join(a.home, "output")), "junit.xml")))
		if err != nil {
			return err
		}
		return a.withEngine(ctx, &f, func(e *engine.Engine) error {
			var results []prose.Result
			for _, c := range cases {
				session := e.NewSession(engine.SessionOptions{Door: "test", OwnContext: true, Ask: a.ask, OnEvent: a.showProgress(false)})
				results = append(results, a.runCase(ctx, session, c, url, f.fresh, filepath.Dir(junit)))
				session.Close(ctx)
			}
			return a.summarizeTests(ctx, results, junit)
		})
	})
	cmd.Flags().StringVar(&url, "url", "", "`address` at which each case starts")
	cmd.Flags().StringVar(&junit, "junit", "", "`file` for the JUnit XML, with the screenshots beside it (default junit.xml in the output folder)")
	cmd.Flags().BoolVar(&f.fresh, "fresh", false, "learn each step anew")
	f.addBrowser(cmd.Flags())
	f.addModel(cmd.Flags())
	return cmd
}

func (a *app) runCase(ctx context.Context, session *engine.Session, c prose.Case, url string, fresh bool, folder string) prose.Result {
	if ctx.Err() != nil {
		return prose.Result{Case: c, Skipped: true}
	}
	report := session.Test(ctx, c, url, fresh)
	result := prose.Result{Case: c, Seconds: report.Seconds, Failure: report.Error, Skipped: report.Status == agent.Cancelled}
	if picture, err := os.ReadFile(report.Screenshot); err == nil {
		if result.Screenshot = filepath.Join(folder, fmt.Sprintf("failure-%d.png", report.Run)); outfile.Write(result.Screenshot, picture) != nil {
			result.Screenshot = report.Screenshot
		}
	}
	a.print("%s %s (%.1f s, model calls %d)", map[bool]string{true: "ok  ", false: "FAIL"}[report.Error == ""], c.Name, report.Seconds, report.ModelCalls)
	for _, detail := range []string{result.Failure, result.Screenshot} {
		if detail != "" {
			a.print("     %s", detail)
		}
	}
	return result
}

func (a *app) summarizeTests(ctx context.Context, results []prose.Result, junit string) error {
	document, passed := prose.JUnit(results)
	if err := outfile.Write(junit, document); err != nil {
		return err
	}
	if a.print("%d of %d passed. The report is %s", passed, len(results), junit); passed < len(results) {
		return cmp.Or(context.Cause(ctx), error(exit(exitFailed)))
	}
	return nil
}
