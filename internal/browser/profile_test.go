package browser_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"errand/internal/browser"
	"errand/internal/rig"
)

// storagePages keep a login in each of the places that sites use, and show what is there.
var storagePages = map[string]string{
	"/set": `<script>
		document.cookie = location.search.slice(1) + '=1; max-age=9999'
		document.cookie = 'session=open'
		localStorage.name = 'Mei'
		indexedDB.open('account', 7).onsuccess = () => report('stored')
	</script>`,
	"/": `<script>
		document.write('Cookies: ', document.cookie.split('; ').sort().join(' '), '. Name: ', localStorage.name, '.')
		indexedDB.databases().then((all) => report('databases ' + all.map((one) => one.name)))
	</script>`,
}

// visit opens one page in a browser of its own, and closes that.
func visit(t *testing.T, options browser.Options, url string) string {
	t.Helper()
	b := rig.Browser(t, options)
	defer b.Close()
	return read(t, open(t, b, browser.ContextOptions{}), url)
}

// disown leaves a profile as a person's browser would have made it.
func disown(t *testing.T, dir string) {
	t.Helper()
	marks, _ := filepath.Glob(filepath.Join(dir, "errand.*"))
	for _, mark := range marks {
		must(t, os.Remove(mark))
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// staysAsItIs returns a check that nothing in a folder has been added, removed or written since.
func staysAsItIs(t *testing.T, dir string) (check func()) {
	describe := func() map[string]string {
		files := map[string]string{}
		must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			info, statErr := os.Lstat(path)
			if err := errors.Join(err, statErr); err != nil {
				return err
			}
			content, _ := os.ReadFile(path)
			files[path] = fmt.Sprint(info.Mode(), info.ModTime(), sha256.Sum256(content))
			return nil
		}))
		return files
	}
	before := describe()
	return func() {
		t.Helper()
		if after := describe(); !maps.Equal(before, after) {
			maps.DeleteFunc(after, func(path, state string) bool { return before[path] == state })
			t.Errorf("%s has changed: %v", dir, after)
		}
	}
}

func TestAPersonsProfileLendsItsLoginsAndStaysAsItIs(t *testing.T) {
	t.Setenv("DISPLAY", ":none")
	site, options := rig.NewSite(t, storagePages), rig.BrowserOptions(t)
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	theirs := filepath.Join(os.Getenv("XDG_CONFIG_HOME"), "chromium") // its default data folder on Linux
	options.ProfileDir = theirs
	owner := rig.Browser(t, options)
	read(t, open(t, owner, browser.ContextOptions{}), site.URL+"/set?basket")
	rig.Eventually(t, "the site's database", func() bool { return len(site.Reports()) > 0 })
	owner.Close()

	// The owner's browser is open again, and goes on working while errand has its copy.
	owner = rig.Browser(t, options)
	tab := open(t, owner, browser.ContextOptions{})
	disown(t, theirs)
	var notice string
	options.Notice = func(text string) { notice = text }
	rig.Contains(t, visit(t, options, site.URL), "Cookies: basket=1 session=open. Name: Mei.")
	rig.Contains(t, notice, theirs, "Nothing is saved there")
	rig.Contains(t, read(t, tab, site.URL), "basket=1")
	owner.Close()

	// Their browser was last used with its second profile.
	must(t, os.Rename(filepath.Join(theirs, "Default"), filepath.Join(theirs, "Profile 2")))
	must(t, os.WriteFile(filepath.Join(theirs, "Local State"), []byte(`{"profile": {"last_used": "Profile 2"}}`), 0o600))
	defer staysAsItIs(t, theirs)()
	visit(t, options, site.URL+"/set?errands")
	options.ProfileDir = filepath.Join(theirs, "Profile 2")
	b := rig.Browser(t, options)
	reported := len(site.Reports())
	rig.Contains(t, read(t, open(t, b, browser.ContextOptions{}), site.URL), "Cookies: basket=1 session=open. Name: Mei.")
	rig.Eventually(t, "the list of databases", func() bool { return len(site.Reports()) > reported })
	rig.Contains(t, strings.Join(site.Reports()[reported:], ""), "databases account")
	rig.Contains(t, fmt.Sprint(browser.SignIn(t.Context(), options, site.URL)), "saves no login there")
	if browser.ProfileBusy(theirs) {
		t.Error("the profile is busy")
	}
}

func TestAProfileOfErrandsIsLeftAloneWhileABrowserHasIt(t *testing.T) {
	options := rig.BrowserOptions(t)
	options.ProfileDir = t.TempDir()
	rig.Browser(t, options)
	must(t, os.Remove(filepath.Join(options.ProfileDir, "errand.lock"))) // as if it had been started by hand
	tabs := filepath.Join(options.ProfileDir, "Default", "Sessions", "Tabs_1")
	must(t, os.MkdirAll(filepath.Dir(tabs), 0o700))
	must(t, os.WriteFile(tabs, nil, 0o600))
	if _, err := browser.Open(t.Context(), options); !errors.Is(err, browser.ErrProfileInUse) {
		t.Errorf("got %v", err)
	}
	_, err := os.Stat(tabs)
	must(t, err)
}

func TestWhichFoldersAreErrands(t *testing.T) {
	// Chromium counts microseconds from 1601.
	createdIn := func(d time.Duration) string {
		return fmt.Sprintf(`{"profile": {"creation_time": "%d"}}`, time.Now().Add(d).UnixMicro()+11644473600e6)
	}
	older, newer := createdIn(-time.Hour), createdIn(time.Hour)
	type files = map[string]string
	for name, c := range map[string]struct {
		files files
		want  bool
	}{
		"missing":            {nil, true},
		"all but empty":      {files{".DS_Store": ""}, true},
		"marked":             {files{"errand.profile": "", "Default/Preferences": older}, true},
		"made by 0.1.0":      {files{"errand.lock": "", "Default/Preferences": newer}, true},
		"only used by 0.1.0": {files{"errand.lock": "", "Default/Preferences": older}, false},
		"of an unknown age":  {files{"errand.lock": "", "Default/Preferences": "{}"}, false},
		"beside a person's":  {files{"errand.lock": "", "Default/Preferences": newer, "Work/Preferences": older}, false},
		"inside a person's":  {files{"errand.lock": "", "Default/Preferences": newer, "Preferences": older}, false},
		"a person's":         {files{"Default/Preferences": newer}, false},
		"of other files":     {files{"prefs.js": ""}, false},
	} {
		dir := filepath.Join(t.TempDir(), "profile")
		for path, content := range c.files {
			must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, path)), 0o700))
			must(t, os.WriteFile(filepath.Join(dir, path), []byte(content), 0o600))
		}
		if err := browser.CheckKeepsLogins(browser.Options{ProfileDir: dir}); (err == nil) != c.want {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAFolderOfOtherFilesIsRefusedEvenThroughALinkInTheHome(t *testing.T) {
	options, theirs := rig.BrowserOptions(t), t.TempDir()
	options.ProfileDir, options.NamedProfile = filepath.Join(t.TempDir(), "default"), true
	must(t, os.WriteFile(filepath.Join(theirs, "prefs.js"), nil, 0o600))
	must(t, os.Symlink(theirs, options.ProfileDir))
	defer staysAsItIs(t, theirs)()
	_, err := browser.Open(t.Context(), options)
	rig.Contains(t, fmt.Sprint(err), "no browser's profile in it")
}
