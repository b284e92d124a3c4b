package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"errand/internal/engine"
	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/internal/workflow"
	"errand/internal/workflow/library"
)

// libraryEnv is an engine with a session, for the workflow commands that open no browser.
type libraryEnv struct {
	*engine.Engine
	session *engine.Session
}

func (a *app) withLibrary(use func(context.Context, libraryEnv, []string) error) runFunc {
	return command(func(ctx context.Context, args []string) error {
		var f flags
		return a.withEngine(ctx, &f, func(e *engine.Engine) error { return use(ctx, libraryEnv{e, a.sessionOf(e, &f, "workflow")}, args) })
	})
}

func (a *app) workflowCommand() *cobra.Command {
	var yes, revoke bool
	list := newCommand("list", "List your workflows and the shared ones")
	list.RunE = a.withLibrary(a.listWorkflows)
	show := newCommand("show NAME|FILE", "Print a workflow")
	show.RunE = a.withLibrary(func(ctx context.Context, w libraryEnv, args []string) error {
		entry, err := w.Library.Find(ctx, args[0])
		if err != nil {
			return err
		}
		if a.asJSON {
			return a.printJSON(entry.Workflow)
		}
		a.print("%s", entry.Source)
		return nil
	})
	history := newCommand("history NAME", "Show each revision of a workflow, with what it changed")
	history.RunE = a.withLibrary(func(ctx context.Context, w libraryEnv, args []string) error {
		revisions, err := w.Library.History(ctx, args[0])
		if len(revisions) == 0 {
			return cmp.Or(err, fmt.Errorf("errand has never written %s, so it has no history", args[0]))
		}
		if a.asJSON {
			return a.printJSON(map[string]any{"revisions": revisions})
		}
		for _, r := range revisions {
			a.print("Revision %d, %s: %s\n%s", r.Number, r.When.Format(time.DateTime), r.Why, r.Diff)
		}
		return nil
	})
	a.addJSON(list, show, history)
	approve := newCommand("approve NAME|FILE", "Let a workflow have its effects without asking, for as long as it stays as it is")
	approve.RunE = a.withLibrary(func(ctx context.Context, w libraryEnv, args []string) error {
		return a.approve(ctx, w, args[0], yes, revoke)
	})
	approve.Flags().BoolVarP(&yes, "yes", "y", false, "ask no question")
	approve.Flags().BoolVar(&revoke, "revoke", false, "withdraw the approval")
	check := newCommand("check NAME|FILE…", "Check workflows without running them")
	check.RunE = a.withLibrary(func(ctx context.Context, w libraryEnv, args []string) (faults error) {
		for _, ref := range args {
			plan, err := w.session.Plan(ctx, ref)
			if faults = errors.Join(faults, err); err == nil {
				a.print("%s is sound: %d steps.", plan.File, len(slices.Collect(plan.Steps.All())))
			}
		}
		return faults
	})
	revert := newCommand("revert NAME [REVISION]", "Go back to a revision; without a number, undo the last change or a removal")
	revert.RunE = a.withLibrary(func(ctx context.Context, w libraryEnv, args []string) error {
		number, err := parseNumber("revision", append(args, "0")[1])
		if err != nil {
			return err
		}
		reached, err := w.Library.Revert(ctx, args[0], int(number))
		return a.printUnless(err, "%s is as in revision %d again.", args[0], reached)
	})
	remove := newCommand("rm NAME", "Remove a workflow of your own")
	remove.RunE = a.withLibrary(func(ctx context.Context, w libraryEnv, args []string) error {
		err := w.Library.Remove(ctx, args[0])
		return a.printUnless(err, "Removed %s. `errand workflow revert %[1]s` brings it back.", args[0])
	})
	for _, cmd := range []*cobra.Command{show, history, approve, check, revert, remove} {
		cmd.ValidArgsFunction = a.completeWorkflows
	}
	schema := newCommand("schema", "Print the JSON Schema of the format")
	schema.Run = func(*cobra.Command, []string) { a.print("%s", workflow.Schema()) }
	return group("workflow", "Run, teach and share chores that need no model",
		list, show, check, a.replayCommand(), a.resumeCommand(), a.saveCommand(), a.defaultCommand(), a.recordCommand(),
		approve, history, revert, remove, schema, a.sourceCommand(), a.syncCommand(), a.publishCommand())
}

func (w libraryEnv) listings(ctx context.Context, entries []library.Entry) []library.Listing {
	return w.Library.Listings(ctx, entries, w.session.Registry.Lookup)
}

func (a *app) printListings(none string, all []library.Listing) {
	var rows [][]string
	for _, one := range all {
		effects := cmp.Or(strings.Join(one.Effects, ", "), "-")
		if one.Approved {
			effects += " (approved)"
		}
		if one.Description = view.Inline(one.Description, 70); one.Error != "" {
			one.Description = "BROKEN: " + one.Error
		}
		rows = append(rows, []string{one.Name, strings.Join(one.Sites, ", "), cmp.Or(strings.Join(slices.Sorted(maps.Keys(one.Params)), ", "), "-"), effects, one.Description})
	}
	a.printList(none, "NAME|SITES|PARAMETERS|EFFECTS|WHAT IT DOES", rows)
}

func (a *app) listWorkflows(ctx context.Context, w libraryEnv, _ []string) error {
	for _, change := range w.Library.Refresh(ctx, "") {
		a.say(change)
	}
	entries, err := w.Library.List(ctx)
	if err != nil {
		return err
	}
	if a.asJSON {
		return a.printJSON(map[string]any{"workflows": w.listings(ctx, entries)})
	}
	const none = "No workflows yet. Teach one with `errand run --save NAME` or `errand workflow record URL`."
	a.printListings(none, w.listings(ctx, entries))
	return nil
}

func (a *app) approve(ctx context.Context, w libraryEnv, ref string, yes, revoke bool) error {
	plan, err := w.session.Plan(ctx, ref)
	if err != nil {
		return err
	}
	if revoke {
		a.print("%s asks before each effect.", plan.Ref())
		return w.Library.Approve(ctx, plan, false)
	}
	a.print("%s", strings.Join(plan.Outline(nil), "\n"))
	var sites []string
	for _, entry := range plan.Entries {
		sites = append(sites, entry.Sites...)
	}
	slices.Sort(sites)
	a.print("Sites: %s\nEffects: %s\nSecrets: %s", strings.Join(slices.Compact(sites), ", "),
		cmp.Or(strings.Join(library.EffectNames(plan.Effects), ", "), "none"), cmp.Or(strings.Join(plan.Secrets(), ", "), "none"))
	for _, effect := range plan.Effects {
		if !effect.Harmless() && !guard.Grantable(effect) {
			a.print("It still asks each time for %s.", effect)
		}
	}
	if !yes && !a.attended {
		return usagef("there is no one to ask: add --yes")
	}
	if !yes {
		if answer, _ := a.prompt(ctx, "Let it do this without asking? [y/n] "); !isYes(answer) {
			return errors.New("nothing is approved")
		}
	}
	return a.printUnless(w.Library.Approve(ctx, plan, true), "%s is approved until it changes.", plan.Ref())
}
