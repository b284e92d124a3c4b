package rig

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"errand/internal/browser"
	"errand/internal/system/child"
)

// Chromium writes into dir a program that starts the installed browser with no way to reach
// another machine by name, and returns its path.
func Chromium(dir string) (string, error) {
	installed, err := browser.Find("")
	if err != nil {
		return "", fmt.Errorf("%w (`make test` installs one)", err)
	}
	path := filepath.Join(dir, "chromium-offline")
	script := fmt.Sprintf("#!/bin/sh\nexec '%s' --disable-gpu --disable-quic "+
		"'--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1' \"$@\"\n", installed)
	return path, os.WriteFile(path, []byte(script), 0o700)
}

// BrowserOptions are those of a headless browser of the test's own, which leaves the desktop's keyring alone.
func BrowserOptions(t testing.TB) browser.Options {
	t.Helper()
	path, err := Chromium(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return browser.Options{ExecutablePath: path, Headless: true, NoKeyring: true}
}

// Browser launches a browser that ends with the test.
func Browser(t testing.TB, options browser.Options) *browser.Browser {
	t.Helper()
	b, err := browser.Open(context.Background(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.Close)
	return b
}

// Endpoint starts a browser as a person would for --cdp-endpoint, on a page, and returns its address.
func Endpoint(t testing.TB, page string) string {
	t.Helper()
	dir := t.TempDir()
	theirs, err := child.Start(exec.Command(BrowserOptions(t).ExecutablePath, "--headless", "--no-sandbox", "--disable-background-networking",
		"--remote-debugging-port=0", "--user-data-dir="+dir, page), "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { theirs.Stop(0) })
	var port string
	Eventually(t, "the debugging port", func() (found bool) {
		data, _ := os.ReadFile(filepath.Join(dir, "DevToolsActivePort"))
		port, _, found = strings.Cut(string(data), "\n")
		return found
	})
	return "http://127.0.0.1:" + port
}
