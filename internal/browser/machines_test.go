package browser_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"errand/internal/browser"
	"errand/internal/rig"
)

// standIn is a program that runs some lines of shell, and then the test's browser.
func standIn(t *testing.T, options browser.Options, lines string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "browser")
	script := fmt.Sprintf("#!/bin/sh\n%s\nexec '%s' \"$@\"\n", lines, options.ExecutablePath)
	must(t, os.WriteFile(path, []byte(script), 0o700))
	return path
}

func TestABrowserThatAnAdministratorStartsKeepsThePipe(t *testing.T) {
	options := rig.BrowserOptions(t)
	options.ExecutablePath = standIn(t, options, `case "$*" in *--do-not-de-elevate*) ;; *) exit 38 ;; esac`)
	rig.Browser(t, options)

	options.ExecutablePath = standIn(t, options, "exit 38")
	_, err := browser.Open(t.Context(), options)
	rig.Contains(t, fmt.Sprint(err), "ordinary terminal")
}

// signInAndCloseTheLastWindow returns what the next browser finds of the login, and the first one's advice.
func signInAndCloseTheLastWindow(t *testing.T, options browser.Options) (found, advice string) {
	t.Helper()
	site, b := rig.NewSite(t, loginPages), rig.Browser(t, options)
	c, err := b.NewContext(t.Context(), browser.ContextOptions{})
	must(t, err)
	tab, err := c.NewTab(t.Context())
	must(t, err)
	read(t, tab, site.URL+"/login")
	c.Close(t.Context())
	rig.Eventually(t, "the tab to close", func() bool { return !tab.Responds() })
	b.Close()
	return visit(t, options, site.URL), strings.Join(b.Advice(), "\n")
}

func TestSessionCookiesOutlastTheLastWindowWhereSettingsAreSigned(t *testing.T) {
	browser.ReplaceForTest(t, browser.SignsPreferences, true)
	t.Setenv("DISPLAY", ":none")
	const setting = `"restore_on_startup":1`

	t.Run("the browser makes the setting before a sign-in", func(t *testing.T) {
		options, seen := rig.BrowserOptions(t), t.TempDir()
		options.ProfileDir = t.TempDir()
		window := options
		window.ExecutablePath = standIn(t, options, fmt.Sprintf(`case "$*" in
			*--headless*) cat '%[1]s'/Default/*Preferences > '%[2]s/first' ;;
			*) cat '%[1]s'/Default/*Preferences > '%[2]s/window'; exit ;;
			esac`, options.ProfileDir, seen))
		must(t, browser.SignIn(t.Context(), window, "about:blank"))
		for start, want := range map[string]string{"first": "!" + setting, "window": setting} {
			preferences, err := os.ReadFile(filepath.Join(seen, start))
			must(t, err)
			rig.Contains(t, string(preferences), want)
		}
	})
	t.Run("and before a run", func(t *testing.T) {
		options := rig.BrowserOptions(t)
		options.ProfileDir = t.TempDir()
		rig.Browser(t, options).Close() // only this start has a spare tab
		found, advice := signInAndCloseTheLastWindow(t, options)
		rig.Contains(t, found+advice, "cookie session=open", "!last window")
	})
	t.Run("or it will not", func(t *testing.T) {
		browser.ReplaceForTest(t, browser.SettingsAddress, "chrome://version/")
		options := rig.BrowserOptions(t)
		options.ProfileDir = t.TempDir()
		found, advice := signInAndCloseTheLastWindow(t, options)
		rig.Contains(t, found+advice, "cookie session=open", "last window")
	})
}
