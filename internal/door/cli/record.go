package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"errand/agent"
	"errand/internal/engine"
	"errand/internal/guard/site"
	"errand/internal/workflow"
	"errand/tool"
)

// saveFlags holds the flags that say how a run becomes a workflow.
type saveFlags struct {
	engine.Saving
	pairs []string
}

func (t *saveFlags) add(set *pflag.FlagSet) {
	set.StringArrayVar(&t.pairs, "param", nil, "make a value a parameter, as `name=value`; may be repeated (default those that were entered and chosen)")
	set.StringArrayVar(&t.Defaults, "default", nil, "let this `parameter` keep the taught value when a run gives none; may be repeated")
	set.BoolVar(&t.Unrehearsed, "no-rehearsal", false, "save it without trying it on the site")
	set.StringVar(&t.Description, "description", "", "`words` that say what it does")
}

func (t *saveFlags) check(name string) (err error) {
	if err := workflow.CheckName(name); err != nil {
		return usageError{err}
	}
	t.Name = name
	t.Params, err = assignments("param", t.pairs)
	return err
}

func (a *app) saveCommand() *cobra.Command {
	var f flags
	var t saveFlags
	cmd := newCommand("save RUN NAME", "Make a workflow of a finished run")
	cmd.RunE = command(func(ctx context.Context, args []string) error {
		id, err := parseNumber("run", args[0])
		if err = cmp.Or(err, t.check(args[1])); err != nil {
			return err
		}
		return a.withSession(ctx, &f, "workflow", func(session *engine.Session) error {
			told, err := session.SaveRun(ctx, id, t.Saving)
			return a.printUnless(err, "%s", told)
		})
	})
	f.addBrowser(cmd.Flags())
	t.add(cmd.Flags())
	return cmd
}

func (a *app) recordCommand() *cobra.Command {
	var f flags
	var t saveFlags
	cmd := newCommand("record URL [NAME]", "Make a workflow of what you do in a window")
	cmd.RunE = command(func(ctx context.Context, args []string) error {
		url, name := tool.CompleteURL(args[0]), cmp.Or(append(args, "")[1], t.Name)
		if site.Of(url) == "" {
			return usagef("%q is not a web address", args[0])
		}
		if err := t.check(cmp.Or(name, "recording")); err != nil {
			return err
		}
		if options, err := f.resolve(a.home); err == nil && options.Browser.Headless && !options.Browser.Attaches() {
			return usagef("recording needs a window: use a computer with a display and leave out --headless, or give --cdp-endpoint")
		}
		return a.withEngine(ctx, &f, func(e *engine.Engine) error {
			session := a.sessionOf(e, &f, "record")
			report := a.record(ctx, session, url)
			if report.Status != agent.Done {
				return a.conclude(report, false)
			}
			t.Name = name
			told, err := session.SaveRecording(context.WithoutCancel(ctx), report, url, t.Saving)
			return a.printUnless(err, "%s", told)
		})
	})
	cmd.Flags().StringVar(&t.Name, "name", "", "the workflow's `name` (default the site and the run's number)")
	t.add(cmd.Flags())
	f.addBrowser(cmd.Flags())
	return cmd
}

func (a *app) record(ctx context.Context, session *engine.Session, url string) engine.Report {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	return session.Record(ctx, url, func() {
		a.say("Recording. Do the chore in the window, then close it or press Enter here.")
		go func() {
			if _, entered := <-a.lines(); entered {
				stop()
			}
		}()
	})
}
