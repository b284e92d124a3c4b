package rig

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"errand/internal/browser"
	"errand/internal/browser/relay"
	"errand/internal/system/child"
)

// With this variable a test's program is the extension's host, with no panel.
const beHost = "TEST_AS_HOST"

func init() {
	if os.Getenv(beHost) == "" {
		return
	}
	host, err := relay.Greet(os.Stdin, os.Stdout)
	if err == nil {
		go func() { log.Fatal(host.Listen(context.Background(), os.Getenv("ERRAND_HOME"))) }()
		err = host.Serve(func(relay.Message) {})
	}
	log.Fatal(err)
}

// OwnBrowser is the command for a browser such as a person has, with the extension that is installed in a home. Its data are in the home's folder browser.
func OwnBrowser(program, home string, args ...string) *exec.Cmd {
	return exec.Command(program, append([]string{
		"--headless", "--no-sandbox", "--disable-background-networking", "--disable-component-update", "--no-first-run", "--password-store=basic", "--window-size=1280,860", "--hide-scrollbars",
		"--user-data-dir=" + filepath.Join(home, "browser"), "--load-extension=" + relay.Folder(home), "--enable-features=WebMCP",
	}, args...)...)
}

// Relay starts such a browser on an empty folder, and returns it. Options from RelayOptions reach it once it is ready.
func Relay(home string) (*child.Process, error) {
	self, _ := os.Executable()
	program, err := Chromium(home)
	if err == nil {
		err = relay.Install(home, self, filepath.Join(home, "browser"))
	}
	if err != nil {
		return nil, err
	}
	cmd := OwnBrowser(program, home, "about:blank")
	cmd.Env = append(os.Environ(), beHost+"=1")
	return child.Start(cmd, "")
}

// RelayOptions adds to some options the way to the browser that has started errand on a home.
func RelayOptions(t testing.TB, home string, options browser.Options) browser.Options {
	t.Helper()
	options.Relay = relay.Dialer(home)
	Eventually(t, "the extension to start errand", func() bool {
		line, err := options.Relay()
		if err == nil {
			_ = line.Close()
		}
		return err == nil
	})
	return options
}

// Alone puts into a home the extension that `make extension` has built, with no program for it.
func Alone(home string) error {
	_, source, _, _ := runtime.Caller(0)
	built := filepath.Join(source, "..", "..", "..", "extension", "dist")
	if err := os.CopyFS(relay.Folder(home), os.DirFS(built)); err != nil {
		return fmt.Errorf("%w: run `make extension`", err)
	}
	return nil
}
