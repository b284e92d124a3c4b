package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"errand/internal/page/view"
	"errand/internal/workflow"
	"errand/internal/workflow/library"
)

// askForMissing has a person at the terminal give the values that a run lacks. An empty line leaves one missing.
func (a *app) askForMissing(ctx context.Context, w *workflow.Workflow, given map[string]any) error {
	if !a.attended {
		return nil
	}
	for _, name := range w.Missing(given) {
		param := w.Params[name]
		if param.Example == nil && param.Type == "" { // it may be a password, which the terminal would show
			continue
		}
		for given[name] == nil {
			answer, err := a.prompt(ctx, questionFor(name, param))
			if errors.Is(err, io.EOF) || err == nil && answer == "" {
				return nil
			}
			if err != nil {
				return err
			}
			if _, err := param.Check(answer); err != nil {
				a.sayf("That %v.", err)
				continue
			}
			given[name] = answer
		}
	}
	return nil
}

func questionFor(name string, param workflow.Param) string {
	hint := param.Wanted()
	if hint == "" {
		hint = "such as " + workflow.Inline(view.Inline(workflow.Text(param.Example), 40))
	}
	if param.Description != "" {
		name += ", " + param.Description
	}
	return fmt.Sprintf("%s (%s): ", name, hint)
}

func (a *app) defaultCommand() *cobra.Command {
	var unset bool
	cmd := newCommand("default NAME PARAMETER…", "Let parameters keep their taught values, or those given as PARAMETER=VALUE")
	cmd.ValidArgsFunction = a.completeWorkflows
	cmd.RunE = a.withLibrary(func(ctx context.Context, w libraryEnv, args []string) error {
		plan, err := w.session.Plan(ctx, args[0])
		if err != nil {
			return err
		}
		if plan.Entries[0].Origin != library.Own {
			return usagef("%s is not one of your own workflows", args[0])
		}
		defaults, err := chosenDefaults(plan.Workflow, args[1:], unset)
		if err != nil {
			return usageError{err}
		}
		changed, err := plan.WithDefaults(defaults)
		if err != nil {
			return usageError{err}
		}
		changed.Name = plan.Ref()
		if _, err := w.Library.Save(ctx, changed, "other defaults"); err != nil {
			return err
		}
		for _, name := range slices.Sorted(maps.Keys(defaults)) {
			if unset {
				a.print("Each run must give %s.", name)
			} else {
				a.print("%s is %s unless a run gives another value.", name, workflow.Inline(defaults[name]))
			}
		}
		if !plan.Approved {
			return nil
		}
		return w.keepApproval(ctx, plan)
	})
	cmd.Flags().BoolVar(&unset, "unset", false, "take their defaults away, so that each run must give them")
	return cmd
}

// keepApproval carries an approval over a change that the person has just made themselves.
func (w libraryEnv) keepApproval(ctx context.Context, old *library.Plan) error {
	plan, err := w.session.Plan(ctx, old.Ref())
	if err != nil {
		return err
	}
	plan.Undeclared = old.Undeclared
	return w.Library.Approve(ctx, plan, true)
}

func chosenDefaults(w *workflow.Workflow, args []string, unset bool) (map[string]any, error) {
	defaults := map[string]any{}
	for _, arg := range args {
		name, value, hasValue := strings.Cut(arg, "=")
		param, known := w.Params[name]
		switch {
		case !known:
			return nil, fmt.Errorf("%s has no parameter %q: `errand workflow show %[1]s` lists them", w.Name, name)
		case unset && hasValue:
			return nil, errors.New("--unset takes names with no values")
		case unset:
			defaults[name] = nil
		case hasValue:
			defaults[name] = value
		case param.Example != nil:
			defaults[name] = param.Example
		default:
			return nil, fmt.Errorf("%s has no taught value: give one, as in %[1]s=VALUE", name)
		}
	}
	return defaults, nil
}
