package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

func (a *app) memoryCommand() *cobra.Command {
	var all bool
	list := newCommand("list", "List the remembered requests, and the map and the notes of each site")
	list.RunE = a.withLibrary(func(ctx context.Context, w libraryEnv, _ []string) error {
		entries, err := w.Library.Memories(ctx)
		notes, failed := w.Library.Notes(ctx)
		sites, unread := w.Maps(ctx)
		if err := cmp.Or(err, failed, unread); err != nil {
			return err
		}
		if a.asJSON {
			return a.printJSON(map[string]any{"workflows": w.listings(ctx, entries), "notes": notes, "maps": sites})
		}
		a.printListings("No request is remembered.", w.listings(ctx, entries))
		for _, site := range slices.Sorted(maps.Keys(notes)) {
			a.print("\nNotes on %s:\n  %s", site, strings.Join(notes[site], "\n  "))
		}
		for _, origin := range slices.Sorted(maps.Keys(sites)) {
			a.print("\nThe map of %s:\n  %s", origin, strings.ReplaceAll(sites[origin].String(), "\n", "\n  "))
		}
		return nil
	})
	a.addJSON(list)
	forget := newCommand("forget NAME|SITE", "Forget a request, or all that is known of a site")
	forget.Args = cobra.MaximumNArgs(1)
	forget.RunE = a.withLibrary(func(ctx context.Context, w libraryEnv, args []string) error {
		what := append(args, "")[0]
		if all == (what != "") {
			return usagef("give a name or a site from `errand memory list`, or else --all")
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
