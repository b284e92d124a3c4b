package browser_test

import (
	"os"
	"path/filepath"
	"testing"

	"errand/internal/browser"
	"errand/internal/rig"
)

// Only a real window shows what closing it deletes and what it offers to save, so this holds errand to the settings.
func TestAProfilesPreferences(t *testing.T) {
	t.Setenv("DISPLAY", ":none")
	const (
		keepsLogins = `"restore_on_startup":1`
		savesNone   = `"credentials_enable_service":false`
		persons     = `{"autofill": {"profile_enabled": true}, "download": {"prompt_for_download": true}}`
		unharmed    = `"prompt_for_download":true`
	)
	run := func(options browser.Options) { rig.Browser(t, options).Close() }
	signIn := func(options browser.Options) {
		options.ExecutablePath = "/usr/bin/true"
		_ = browser.SignIn(t.Context(), options, "about:blank")
	}
	for name, c := range map[string]struct {
		use    func(browser.Options)
		before string
		want   []string
	}{
		"a run": {run, persons, []string{
			keepsLogins, savesNone, unharmed,
			`"profile_enabled":false`, `"credit_card_enabled":false`, `"password_manager_leak_detection":false`,
		}},
		"a sign-in":                   {signIn, "null", []string{keepsLogins, savesNone}},
		"a sign-in on a damaged file": {signIn, `{"session": `, []string{keepsLogins, savesNone}},
	} {
		t.Run(name, func(t *testing.T) {
			options := rig.BrowserOptions(t)
			options.ProfileDir, options.NamedProfile = t.TempDir(), true
			path := filepath.Join(options.ProfileDir, "Default", "Preferences")
			if err := os.Mkdir(filepath.Dir(path), 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(path, []byte(c.before), 0o600); err != nil {
				t.Fatal(err)
			}
			c.use(options)
			after, _ := os.ReadFile(path)
			rig.Contains(t, string(after), c.want...)
		})
	}
}
