package cli

import (
	"cmp"
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"errand/internal/browser/relay"
	"errand/internal/door/panel/hosted"
)

func (a *app) extensionCommand(stdin io.Reader) *cobra.Command {
	var userData string
	install := newCommand("install", "Unpack the extension, and let Chrome, Chromium and Edge start errand for it")
	install.RunE = command(func(context.Context, []string) error {
		program, err := os.Executable()
		if err == nil {
			err = relay.Install(a.home, program, userData)
		}
		return a.printUnless(err, "Now, in your browser:\n 1. Open chrome://extensions (in Edge, edge://extensions), and turn on Developer mode.\n"+
			" 2. Click Load unpacked, and choose %s\n    If errand is in the list already, click its reload arrow instead.\n"+
			" 3. On any page, press Ctrl+Shift+E (on a Mac, Command+E).", relay.Folder(a.home))
	})
	uninstall := newCommand("uninstall", "Undo that")
	uninstall.RunE = command(func(context.Context, []string) error {
		err := relay.Uninstall(a.home, userData)
		return a.printUnless(err, "Removed. Remove errand at chrome://extensions too.")
	})
	for _, cmd := range []*cobra.Command{install, uninstall} {
		cmd.Flags().StringVar(&userData, "browser-data", "", "user data `folder` of another browser, such as Brave, in place of theirs")
	}
	var f flags
	host := &cobra.Command{
		Use: "host", Short: "Serve the extension; the browser runs this", Args: cobra.NoArgs, Hidden: true,
		// A mistake in the settings is for the extension to show, so they are read once it is there.
		PersistentPreRun: a.withoutSettings,
		RunE: func(cmd *cobra.Command, _ []string) error {
			host, err := relay.Greet(stdin, a.stdout)
			if err != nil {
				return err
			}
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a browser that has gone must not end errand before its journal is written
			unread := applySettings(cmd, a.home)
			f.extension = true
			options, err := a.optionsOf(&f)
			if err = cmp.Or(unread, err); err != nil {
				return host.Refuse(err)
			}
			return hosted.Serve(cmd.Context(), host, options)
		},
	}
	f.addBrowser(host.Flags())
	f.addModel(host.Flags())
	f.addNoMemory(host.Flags())
	return group("extension", "Use errand in your own browser's tabs", install, uninstall, host)
}
