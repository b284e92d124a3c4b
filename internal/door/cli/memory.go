package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

func (a *app) memoryCommand() *cobra.Command {
	var asJSON, all bool
	list := newCommand("list", "List the remembered requests, and the notes on each site")
	list.RunE = a.withLibrary(func(ctx context.Context, w workshop, _ []string) error {
		entries, err := w.Library.Memories(ctx)
		notes, failed := w.Library.Notes(ctx)
		switch err = cmp.Or(err, failed); {
		case err != nil:
			return err
		case asJSON:
			return a.printJSON(map[string]any{"workflows": w.listings(ctx, entries), "notes": notes})
		case len(entries) == 0:
			a.print("No request is remembered.")
		default:
			a.printListings(w.listings(ctx, entries))
		}
		for _, site := range slices.Sorted(maps.Keys(notes)) {
			a.print("\nNotes on %s:\n  %s", site, strings.Join(notes[site], "\n  "))
		}
		return nil
	})
	list.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	forget := newCommand("forget NAME|SITE", "Forget a request, or all that is known of a site")
	forget.Args = cobra.MaximumNArgs(1)
	forget.RunE = a.withLibrary(func(ctx context.Context, w workshop, args []string) error {
		what := append(args, "")[0]
		if all == (what != "") {
			return usageError{errors.New("give a name or a site from `errand memory list`, or else --all")}
		}
		count, err := w.Library.Forget(ctx, what)
		if err != nil || count == 0 && !all {
			return cmp.Or(err, fmt.Errorf("nothing is remembered as %s: see `errand memory list`", what))
		}
		a.print("Forgotten. The journal still has the runs.")
		return nil
	})
	forget.Flags().BoolVar(&all, "all", false, "forget everything, and what tests have learned")
	return group("memory", "See and clear what errand has remembered", list, forget)
}
