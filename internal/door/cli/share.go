package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"aead.dev/minisign"
	"github.com/spf13/cobra"

	"errand/internal/page/view"
	"errand/internal/workflow"
	"errand/internal/workflow/library"
	"errand/internal/workflow/share"
)

func (a *app) sourceCommand() *cobra.Command {
	var key string
	add := newCommand("add NAME ADDRESS|FOLDER --key KEY", "Take the workflows that someone publishes")
	add.Args = cobra.ExactArgs(2)
	add.RunE = a.withLibrary(func(ctx context.Context, w libraryEnv, args []string) error {
		if key == "" {
			return usagef("give the publisher's public key with --key: it is what tells their workflows from anyone else's")
		}
		changes, err := w.Library.AddSource(ctx, args[0], args[1], key)
		return a.printUnless(err, "%s\nThe source %s is added.", strings.Join(changes, "\n"), args[0])
	})
	add.Flags().StringVar(&key, "key", "", "the publisher's minisign public `key`, or its file")
	list := newCommand("list", "List the sources")
	list.RunE = a.withLibrary(func(ctx context.Context, w libraryEnv, _ []string) error {
		sources, err := w.Library.Sources(ctx)
		rows := [][]string{{"NAME", "WORKFLOWS", "SYNCED", "ADDRESS", "KEY"}}
		for _, s := range sources {
			rows = append(rows, []string{s.Name, fmt.Sprint(len(s.Manifest.Workflows)), s.Synced.Local().Format(time.DateTime), s.Address, s.Key})
		}
		a.printTable(rows)
		return err
	})
	remove := newCommand("rm NAME", "Remove a source with its workflows")
	remove.RunE = a.withLibrary(func(ctx context.Context, w libraryEnv, args []string) error {
		return a.printUnless(w.Library.RemoveSource(ctx, args[0]), "Removed the source %s.", args[0])
	})
	return group("source", "Choose whose workflows to take", add, list, remove)
}

func (a *app) syncCommand() *cobra.Command {
	cmd := newCommand("sync [SOURCE]", "Fetch the sources again")
	cmd.RunE = a.withLibrary(func(ctx context.Context, w libraryEnv, args []string) error {
		sources, failures := w.Library.Sources(ctx)
		if len(args) == 1 {
			source, err := w.Library.Source(ctx, args[0])
			if sources = []library.Source{source}; err != nil {
				return err
			}
		} else if len(sources) == 0 {
			a.print("There are no sources: see `errand workflow source add`.")
		}
		for _, source := range sources {
			changes, err := w.Library.Sync(ctx, source)
			if failures = errors.Join(failures, err); err == nil {
				a.print("%s", cmp.Or(strings.Join(changes, "\n"), source.Name+" has not changed."))
			}
		}
		return failures
	})
	return cmd
}

func (a *app) publishCommand() *cobra.Command {
	var keyFile string
	cmd := newCommand("publish FOLDER [NAME|FILE…]", "Copy workflows into a folder, and sign all that are in it")
	cmd.RunE = a.withLibrary(func(ctx context.Context, w libraryEnv, args []string) error {
		var added []*workflow.Workflow
		for _, ref := range args[1:] {
			plan, err := w.session.Plan(ctx, ref)
			if err != nil {
				return err
			}
			for _, entry := range plan.Entries {
				added = append(added, entry.Workflow)
			}
		}
		key, err := share.SigningKey(cmp.Or(keyFile, filepath.Join(a.home, "minisign.key")), os.Getenv("ERRAND_SIGNING_PASSWORD"), keyFile == "")
		if err != nil {
			return err
		}
		manifest, err := share.Publish(ctx, args[0], added, key)
		if err != nil {
			return err
		}
		for _, copied := range added {
			for _, name := range slices.Sorted(maps.Keys(copied.Params)) {
				param := copied.Params[name]
				if value := cmp.Or(workflow.Text(param.Default), workflow.Text(param.Example)); value != "" {
					a.sayf("Others can read in %s: %s = %s", copied.Name, name, view.Inline(value, 60))
				}
				if param.Choices != nil {
					a.sayf("Others can read in %s: %s is %s", copied.Name, name, param.Wanted())
				}
			}
		}
		a.print("Published %d workflows in %s. Others take them with:\n  errand workflow source add NAME ADDRESS --key %s", len(manifest.Workflows), args[0], key.Public().(minisign.PublicKey))
		return nil
	})
	cmd.Flags().StringVar(&keyFile, "signing-key", "", "minisign secret key `file` (default one that errand makes and keeps)")
	return cmd
}
