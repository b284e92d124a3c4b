package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"errand/internal/engine"
)

func (a *app) doctorCommand() *cobra.Command {
	var f flags
	cmd := newCommand("doctor", "Try the journal, a real page and a real model call, and name the cure for what fails")
	cmd.RunE = command(func(ctx context.Context, _ []string) error {
		options, err := f.resolve(a.home)
		if err != nil {
			return err
		}
		var outcome error
		for check := range engine.Examine(ctx, options) {
			if check.Err != nil {
				a.print("FAIL  %-8s %s", check.Name, engine.Explain(check.Err))
				outcome = exit(exitFailed)
			} else {
				a.print("ok    %-8s %s", check.Name, check.Detail)
			}
			for _, advice := range check.Advice {
				a.print("note  %-8s %s", check.Name, advice)
			}
		}
		return cmp.Or(ctx.Err(), outcome)
	})
	f.addBrowser(cmd.Flags())
	f.addModel(cmd.Flags())
	return cmd
}
