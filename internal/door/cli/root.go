package cli

import (
	"io"
	"iter"
	"strings"

	"github.com/spf13/cobra"

	"errand/internal/system/release"
)

// rootCommand is the tree of commands, under the headings that its help shows.
func (a *app) rootCommand(stdin io.Reader) *cobra.Command {
	root := &cobra.Command{
		Use:           "errand",
		Short:         "errand does chores in a web browser, with a model on this machine",
		Version:       release.Version,
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			if cmd.Name() == cobra.ShellCompRequestCmd || cmd.Name() == "help" {
				return nil
			}
			err := applySettings(cmd, a.home)
			a.started = err == nil
			return err
		},
	}
	root.SetOut(a.stdout)
	heading := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
		}
		root.AddCommand(commands...)
	}
	heading("Doing chores", a.runCommand(), a.chatCommand(), a.workflowCommand(), a.extractCommand(), a.compareCommand(), a.testCommand())
	heading("While you are away", a.scheduleCommand(), a.watchCommand(), a.batchCommand(), a.serviceCommand(), a.serveCommand(), a.workerCommand())
	heading("From other programs", a.mcpCommand(), a.extensionCommand(stdin), a.browserCommand())
	heading("Your data", a.runsCommand(), a.approvalsCommand(), a.loginCommand(), a.secretCommand(), a.memoryCommand())
	heading("Setting up", a.setupCommand(), a.demoCommand(), a.doctorCommand(), a.modelCommand(), a.configCommand(), a.versionCommand())
	root.PersistentFlags().StringVar(&a.database, "database", "", "`address` of a PostgreSQL database to share with other machines (default SQLite in errand's home)")
	a.addCompletion(root)
	addExamples(root)
	return root
}

// withoutSettings is the PersistentPreRun of a command that must work whatever the settings hold.
func (a *app) withoutSettings(*cobra.Command, []string) { a.started = true }

// allCommands yields a command and all below it.
func allCommands(root *cobra.Command) iter.Seq[*cobra.Command] {
	return func(yield func(*cobra.Command) bool) {
		for waiting := []*cobra.Command{root}; len(waiting) > 0 && yield(waiting[0]); {
			waiting = append(waiting[1:], waiting[0].Commands()...)
		}
	}
}

// newCommand makes a command that takes the arguments that use names, as in "revoke SITE [EFFECT]" or "test FILE…".
func newCommand(use, short string) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short}
	most := strings.Count(use, " ")
	least := most - strings.Count(use, " [")
	switch {
	case strings.Contains(use, "…") || strings.Contains(use, "..."):
		cmd.Args = cobra.MinimumNArgs(least)
	case most == 0:
		cmd.Args = cobra.NoArgs
	case least == most:
		cmd.Args = cobra.ExactArgs(most)
	case least == 0:
		cmd.Args = cobra.MaximumNArgs(most)
	default:
		cmd.Args = cobra.RangeArgs(least, most)
	}
	return cmd
}

// group is a command that only holds others. Without a Run, cobra would take a mistyped one for success.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := newCommand(name, short)
	cmd.RunE = func(*cobra.Command, []string) error { return cmd.Help() }
	cmd.AddCommand(commands...)
	return cmd
}
