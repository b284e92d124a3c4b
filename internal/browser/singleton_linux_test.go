package browser_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"

	"errand/internal/browser"
	"errand/internal/rig"
)

// claimFromElsewhere gives a profile the links that a browser in another container made long ago.
func claimFromElsewhere(t *testing.T, dir string) (lock string) {
	t.Helper()
	for name, target := range map[string]string{
		"SingletonLock": "old-container-4194303", "SingletonSocket": "/tmp/gone/SingletonSocket", "SingletonCookie": "1",
	} {
		link := filepath.Join(dir, name)
		must(t, os.RemoveAll(link))
		must(t, os.Symlink(target, link))
		must(t, unix.Lutimes(link, []unix.Timeval{{Sec: 1}, {Sec: 1}}))
	}
	return filepath.Join(dir, "SingletonLock")
}

func TestAClaimUnderAnotherHostNameHoldsOnlyWhileItsBrowserRuns(t *testing.T) {
	site, options := rig.NewSite(t, loginPages), rig.BrowserOptions(t)
	options.ProfileDir = t.TempDir()
	theirs := rig.Browser(t, options)
	read(t, open(t, theirs, browser.ContextOptions{}), site.URL+"/login")
	must(t, os.Remove(filepath.Join(options.ProfileDir, "errand.lock"))) // as if it had been started by hand
	lock := claimFromElsewhere(t, options.ProfileDir)
	if _, err := browser.Open(t.Context(), options); !errors.Is(err, browser.ErrProfileInUse) {
		t.Errorf("got %v", err)
	}
	_, err := os.Lstat(lock)
	must(t, err)

	theirs.Close()
	claimFromElsewhere(t, options.ProfileDir)
	rig.Contains(t, visit(t, options, site.URL), "cookie session=open")
}

func TestAClaimFromAnotherHostOnASharedDriveIsLeftToThePerson(t *testing.T) {
	browser.ReplaceForTest(t, browser.SeesAllLocks, func(string) bool { return false })
	options := rig.BrowserOptions(t)
	options.ProfileDir, options.NamedProfile = t.TempDir(), true
	lock := claimFromElsewhere(t, options.ProfileDir)
	_, err := browser.Open(t.Context(), options)
	rig.Contains(t, fmt.Sprint(err), `"old-container"`, "delete "+lock)
	_, err = os.Lstat(lock)
	must(t, err)
}
