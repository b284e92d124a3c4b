// Package cli is errand's command line: a file for each command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"errand/agent"
	"errand/internal/engine"
	"errand/internal/service/jobs"
	"errand/internal/system/release"
)

// The exit codes.
const (
	exitFailed      = 1
	exitUsage       = 2
	exitNeedsHuman  = 3
	exitInterrupted = 130
)

var exitCodes = map[agent.Status]int{agent.Failed: exitFailed, agent.NeedsHuman: exitNeedsHuman, agent.Cancelled: exitInterrupted}

// exit ends the program with a code, after the command has said all there is to say.
type exit int

func (e exit) Error() string { return fmt.Sprint("exit status ", int(e)) }

// usageError is a mistake in the command or in the settings.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// app is what the commands share.
type app struct {
	home string
	// database is the address of PostgreSQL, or empty.
	database string
	stdout   io.Writer
	*terminal
	// asJSON is the flag of addJSON.
	asJSON bool
	// started is set once the command line and the settings have been accepted.
	started bool
}

// Main runs a command line and returns its exit code.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{home: engine.DefaultHome(), stdout: stdout, terminal: newTerminal(stdin, stderr)}
	root := a.rootCommand(stdin)
	root.SetArgs(args)
	root.SetErr(stderr)
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[exit](err); ok {
		return int(code)
	}
	report := engine.Failure(err)
	code := exitCodes[report.Status]
	if !a.started || errors.As(err, new(usageError)) || errors.As(err, new(jobs.BadInput)) {
		code = exitUsage
		report.Error += fmt.Sprintf(" (see `%s --help`)", cmd.CommandPath())
	}
	a.say("errand: " + report.Error)
	if wantsJSON(cmd, args) {
		_ = a.printJSON(report)
	}
	return code
}

// wantsJSON reads the raw arguments too, since a mistake may have ended their parsing early.
func wantsJSON(cmd *cobra.Command, args []string) bool {
	set, _ := cmd.Flags().GetBool("json")
	return set || slices.Contains(args, "--json")
}

// interruptible ends the context at Ctrl-C. A second one kills errand at once, and its
// children follow by themselves.
func interruptible(parent context.Context) (context.Context, context.CancelFunc) {
	signalled, stop := signal.NotifyContext(parent, os.Interrupt)
	ctx, cancel := context.WithCancel(context.WithoutCancel(parent))
	context.AfterFunc(signalled, func() {
		stop()
		cancel()
	})
	return ctx, stop
}

// runFunc is a command's RunE.
type runFunc = func(*cobra.Command, []string) error

// command adapts a function to cobra, and lets Ctrl-C end it.
func command(run func(ctx context.Context, args []string) error) runFunc {
	return func(cmd *cobra.Command, args []string) error {
		ctx, stop := interruptible(cmd.Context())
		defer stop()
		return run(ctx, args)
	}
}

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
	heading("From other programs", a.mcpCommand(), a.extensionCommand(stdin), a.browserCommand(), a.skillCommand())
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
