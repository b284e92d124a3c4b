package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"errand/internal/browser"
	"errand/internal/engine"
	"errand/tool"
)

func (a *app) loginCommand() *cobra.Command {
	var f flags
	cmd := newCommand("login URL", "Sign in to a site by hand, in an ordinary window, and keep the session for later runs")
	cmd.RunE = command(func(ctx context.Context, args []string) error {
		url := tool.CompleteURL(args[0])
		if !strings.HasPrefix(url, "http://") && !strings.HasPrefix(url, "https://") {
			return usagef("%q is not a web address", args[0])
		}
		options, err := f.resolve(a.home)
		if err != nil {
			return err
		}
		options.Browser.NamedProfile = engine.IsNamedProfile(options.Home, options.Browser.ProfileDir)
		if err := browser.CheckKeepsLogins(options.Browser); err != nil {
			return err
		}
		if browser.HasDisplay() {
			a.say("Sign in, then close the browser or press Ctrl-C here.")
		}
		options.Browser.Notice = a.say
		err = browser.SignIn(ctx, options.Browser, url)
		return a.printUnless(err, "The session is kept in %s.", options.Browser.ProfileDir)
	})
	f.addProfile(cmd.Flags())
	return cmd
}
