package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"errand/internal/browser"
	"errand/internal/service"
)

func (a *app) serviceCommand() *cobra.Command {
	simple := func(name, short string, run func(context.Context) error) *cobra.Command {
		cmd := newCommand(name, short)
		cmd.RunE = command(func(ctx context.Context, _ []string) error { return run(ctx) })
		return cmd
	}
	return group("service", "Start and stop the service, and have the system start it",
		simple("install", "Have the service start whenever you log in", a.installService),
		simple("uninstall", "Remove that start-up entry", a.uninstallService),
		simple("start", "Start it in the background", func(ctx context.Context) error {
			if _, err := a.reachService(ctx); err != nil {
				return err
			}
			return a.showService(ctx)
		}),
		simple("stop", "Stop it; the runs that this cuts off go on at its next start", a.stopService),
		simple("status", "Say whether it runs, and give the link to the console", a.showService),
		simple("token", "Print the token of the API", func(context.Context) (err error) {
			address, _ := service.Find(a.home)
			if address.Token = cmp.Or(address.Token, os.Getenv(variableOf("token"))); address.Token == "" {
				address.Token, err = service.Token(a.home)
			}
			a.print("%s", address.Token)
			return err
		}))
}

func (a *app) showService(context.Context) error {
	address, ok := service.Find(a.home)
	if !ok {
		a.print("The service is not running. `errand service start` starts it.")
		return exit(exitFailed)
	}
	a.print("The service is running, as process %d.\nThe console: %s", address.PID, address.Console())
	return nil
}

func (a *app) stopService(ctx context.Context) error {
	address, ok := service.Find(a.home)
	if !ok {
		a.print("The service is not running.")
		return nil
	}
	err := address.Call(ctx, http.MethodPost, "/api/stop", nil, nil)
	for err == nil && service.Running(a.home) {
		err = browser.Pause(ctx, 50*time.Millisecond)
	}
	return a.printUnless(err, "The service has stopped.")
}

// reachService starts the service if it is not running. It shows no window, since the console shows its pages.
func (a *app) reachService(ctx context.Context) (service.Address, error) {
	if address, ok := service.Find(a.home); ok {
		return address, nil
	}
	args := []string{"--headless"}
	if document, _ := readSettings(a.home); os.Getenv(variableOf("listen")) == "" && !hasSetting(document, "listen") {
		if probe, err := net.Listen("tcp", "127.0.0.1:"+defaultPort); err != nil { // another home's service has it
			args = append(args, "--listen", "127.0.0.1:0")
		} else {
			_ = probe.Close()
		}
	}
	if a.database != "" { // a command line would show its password to all
		_ = os.Setenv(variableOf("database"), a.database)
	}
	address, err := service.Start(ctx, a.home, args...)
	if err == nil {
		a.say("The service has started, and runs until `errand service stop`.")
	}
	return address, err
}

func (a *app) startupEntry() (service.Entry, error) {
	program, err := os.Executable()
	folder, unknown := os.UserHomeDir()
	if err = errors.Join(err, unknown); err != nil {
		return service.Entry{}, err
	}
	return service.EntryFor(runtime.GOOS, folder, service.Launch{Program: program, Home: a.home, SearchPath: os.Getenv("PATH")})
}

func (a *app) installService(context.Context) error {
	entry, err := a.startupEntry()
	if err == nil {
		err = errors.Join(os.MkdirAll(a.home, 0o700), entry.Install())
	}
	return a.printUnless(err, "Wrote %s. It takes its settings from %s.\nIt starts when you log in. To start it now: %s", entry.Path, settingsPath(a.home), entry.Then)
}

func (a *app) uninstallService(context.Context) error {
	entry, err := a.startupEntry()
	if err == nil {
		err = entry.Uninstall()
	}
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no %s", entry.Path)
	}
	return a.printUnless(err, "Removed %s. A service that is running goes on until `errand service stop`.", entry.Path)
}
