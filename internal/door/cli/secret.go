package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"errand/internal/guard/secret"
	"errand/internal/store"
)

func (a *app) secretCommand() *cobra.Command {
	var sites []string
	var file string
	set := &cobra.Command{
		Use: "set NAME", Short: "Keep a secret in the system's keyring; its value is asked for, or read from standard input",
		Args: func(_ *cobra.Command, args []string) error { // cobra's own message might repeat a value
			if len(args) != 1 || strings.Contains(args[0], "=") {
				return errors.New("give the name alone: a value on the command line would stay in the shell's history")
			}
			return nil
		},
		RunE: a.withOwnStore(func(ctx context.Context, journal *store.Store, args []string) (err error) {
			s := secret.Secret{Name: args[0], Sites: strings.Join(sites, ",")}
			if err := s.Check(); err != nil {
				return usageError{err}
			}
			if s.Value, err = a.readHidden(ctx, "Value of "+s.Name+": "); err != nil {
				return err
			}
			err = secret.Keyring{Store: journal}.Set(ctx, s)
			return a.printUnless(err, "Kept. Typing %s types it.", secret.Reference(s.Name))
		}),
	}
	set.Flags().StringSliceVar(&sites, "site", nil, "`sites` that it may be typed on (default the first site of each run)")
	list := newCommand("list", "List the names and sites of the secrets, and never their values")
	list.RunE = a.withOwnStore(func(ctx context.Context, journal *store.Store, _ []string) error {
		return a.listSecrets(ctx, journal, file)
	})
	list.Flags().StringVar(&file, "secrets", "", "dotenv `file` to list too")
	remove := newCommand("rm NAME", "Remove a secret from the keyring")
	remove.RunE = a.withOwnStore(func(ctx context.Context, journal *store.Store, args []string) error {
		err := secret.Keyring{Store: journal}.Remove(ctx, args[0])
		return a.printUnless(err, "Removed %s.", args[0])
	})
	return group("secret", "Keep passwords and keys that errand types without a model seeing them", set, list, remove)
}

func (a *app) listSecrets(ctx context.Context, journal *store.Store, file string) error {
	kept, err := secret.Keyring{Store: journal}.List(ctx, false)
	given, unread := secret.FromEnvironment()
	var filed []secret.Secret
	if err = errors.Join(err, unread); err == nil && file != "" {
		filed, err = secret.FromFile(file)
	}
	if err != nil {
		return err
	}
	var rows [][]string
	for _, s := range secret.NewVault(slices.Concat(kept, given, filed)...).All() {
		if rows = append(rows, []string{s.Name, cmp.Or(s.Sites, "the first site of each run"), s.Source}); s.Err != nil {
			a.say("errand: " + s.Name + ": " + s.Err.Error())
		}
	}
	a.printList("No secrets yet.", "NAME|SITES|KEPT IN", rows)
	return nil
}

// readHidden reads a line that the terminal does not show, or all that is piped in.
func (a *app) readHidden(ctx context.Context, question string) (string, error) {
	if !a.attended {
		data, err := io.ReadAll(io.LimitReader(transform.NewReader(a.stdin, unicode.BOMOverride(transform.Nop)), 2*secret.MaxValue))
		return strings.TrimRight(string(data), "\r\n"), err
	}
	fd := int(a.stdin.(*os.File).Fd())
	state, err := term.MakeRaw(fd) // in which Ctrl-C is read as a key, so that the terminal is always put back
	if err != nil {
		return "", err
	}
	defer term.Restore(fd, state) //nolint:errcheck // nothing more can be done
	value, err := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{a.stdin, a.stderr}, "").ReadPassword(question)
	if errors.Is(err, io.EOF) {
		err = context.Canceled
	}
	return value, cmp.Or(err, ctx.Err())
}
