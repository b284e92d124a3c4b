// Package cli is errand's command line: a file for each command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"errand/agent"
	"errand/internal/engine"
	"errand/internal/service/jobs"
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
