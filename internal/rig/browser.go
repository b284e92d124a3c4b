package rig

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"errand/internal/browser"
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

// BrowserOptions are those of a headless browser of the test's own.
func BrowserOptions(t testing.TB) browser.Options {
	t.Helper()
	path, err := Chromium(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return browser.Options{ExecutablePath: path, Headless: true}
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
