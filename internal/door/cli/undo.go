package cli

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"errand/agent"
	"errand/internal/engine"
	"errand/internal/plan/undo"
)

func (a *app) undoCommand() *cobra.Command {
	var f flags
	var asJSON, dry bool
	cmd := newCommand("undo RUN", "Take back what a run changed, as far as its record allows")
	cmd.RunE = command(func(ctx context.Context, args []string) error {
		id, err := parseNumber("run", args[0])
		if err != nil {
			return err
		}
		return a.withEngine(ctx, &f, func(e *engine.Engine) error {
			plan, err := e.PlanUndo(ctx, id)
			if err != nil {
				return err
			}
			if len(plan.Changes) == 0 || dry {
				return a.conclude(planReport(plan), asJSON)
			}
			a.say(plan.String())
			if err := a.askToUndo(ctx); err != nil {
				return a.conclude(engine.Failure(err), asJSON)
			}
			return a.conclude(a.sessionOf(e, &f, engine.UndoDoor).Undo(ctx, id, plan), asJSON)
		})
	})
	cmd.Flags().BoolVar(&dry, "dry-run", false, "print the plan, and open no browser")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the outcome as one JSON object")
	f.addBrowser(cmd.Flags())
	return cmd
}

// planReport is the report of a plan that is only shown.
func planReport(plan *undo.Plan) engine.Report {
	report := engine.Report{Status: agent.Done, Files: []string{}}
	if len(plan.Changes) == 0 {
		report = engine.Failure(plan.Nothing())
	}
	report.Answer = plan.String()
	return report
}

// askToUndo asks a person who is there. Without one, the gate alone decides.
func (a *app) askToUndo(ctx context.Context) error {
	if !a.attended {
		return nil
	}
	answer, err := a.prompt(ctx, "Go ahead? [y/N] ")
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if !isYes(answer) {
		return errors.New("nothing was taken back, since you did not say yes")
	}
	return nil
}
