package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"errand/internal/demo"
	"errand/internal/engine"
)

func (a *app) demoCommand() *cobra.Command {
	var f flags
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Have the model do a chore on a small built-in site, and check the result",
		Args:  cobra.NoArgs,
		RunE: command(func(ctx context.Context, _ []string) error {
			site, err := demo.Serve()
			if err != nil {
				return err
			}
			defer site.Close()
			f.options.Isolated, f.userDataDir, f.allow = true, "", append(f.allow, "send")
			return a.withSession(ctx, &f, "demo", func(session *engine.Session) error {
				before, _ := site.Check()
				a.print("The list at %s: %s\nTask: %s", site.URL, strings.Join(before, ", "), demo.Task)
				report := session.Run(ctx, demo.Task, site.URL)
				a.showReport(report)
				after, done := site.Check()
				a.print("The list now: %s", strings.Join(after, ", "))
				if !done {
					a.print("Checked on the site: the chore is NOT done as asked. `errand runs show` says what the model did.")
					return cmp.Or(exitOf(report), error(exit(exitFailed)))
				}
				a.print("Checked on the site: the chore is done.")
				return exitOf(report)
			})
		}),
	}
	f.addBrowser(cmd.Flags())
	f.addModel(cmd.Flags())
	return cmd
}
