package browser_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"errand/internal/browser"
	"errand/internal/page/view"
	"errand/internal/rig"
)

func writeProgram(t *testing.T, path, lines string) string {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte("#!/bin/sh\n"+lines+"\n"), 0o700))
	return path
}

// confinedMachine has stand-ins for snap and flatpak. They run the real browser where the home's hidden folder
// is closed and the folder for temporary files is its own.
type confinedMachine struct {
	// hidden and temporary are those two folders.
	home, hidden, temporary string
	plain                   browser.Options
	launchers               map[string]string
}

func newConfinedMachine(t *testing.T) confinedMachine {
	if err := exec.Command("unshare", "--map-root-user", "--mount", "true").Run(); err != nil {
		t.Skip("this system does not let a test make a sandbox:", err)
	}
	root := t.TempDir()
	m := confinedMachine{home: filepath.Join(root, "home"), plain: rig.BrowserOptions(t)}
	m.hidden = filepath.Join(m.home, ".local")
	must(t, os.MkdirAll(m.hidden, 0o700))
	var err error
	m.temporary, err = os.MkdirTemp("/dev/shm", "errand-") // which is another disk, too
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(m.temporary)) })
	t.Setenv("HOME", m.home)
	t.Setenv("TMPDIR", m.temporary)

	inside := writeProgram(t, filepath.Join(root, "inside"), fmt.Sprintf(
		`mount -t tmpfs -o ro none '%s' && mount -t tmpfs none '%s' && exec '%s' --no-sandbox "$@"`,
		m.hidden, m.temporary, m.plain.ExecutablePath))
	confine := fmt.Sprintf(`exec unshare --map-root-user --mount '%s' "$@"`, inside)
	command := filepath.Join(root, "snap", "bin", "chromium")
	must(t, os.MkdirAll(filepath.Dir(command), 0o700))
	must(t, os.Symlink(writeProgram(t, filepath.Join(root, "bin", "snap"), confine), command))
	flatpak := writeProgram(t, filepath.Join(root, "bin", "flatpak"), "shift 3\n"+confine)
	m.launchers = map[string]string{
		"snap":    writeProgram(t, filepath.Join(root, "bin", "chromium-browser"), fmt.Sprintf(`exec %s "$@"`, command)),
		"unknown": writeProgram(t, filepath.Join(root, "bin", "jail"), confine),
		"Flatpak": writeProgram(t, filepath.Join(root, "exports", "org.chromium.Chromium"),
			fmt.Sprintf(`exec %s run --branch=stable org.chromium.Chromium "$@"`, flatpak)),
	}
	return m
}

func (m confinedMachine) options(kind string, profile string) browser.Options {
	options := m.plain
	options.ExecutablePath, options.ProfileDir = m.launchers[kind], profile
	return options
}

func TestLoginsGoToAConfinedBrowserAndComeBack(t *testing.T) {
	m, site := newConfinedMachine(t), rig.NewSite(t, storagePages)
	m.plain.ProfileDir = filepath.Join(m.hidden, "profile")
	visit(t, m.plain, site.URL+"/set?before")

	_, err := browser.Open(t.Context(), m.options("unknown", m.plain.ProfileDir))
	rig.Contains(t, fmt.Sprint(err), "may not write to its folders", "--executable-path")

	b := rig.Browser(t, m.options("snap", m.plain.ProfileDir))
	rig.Contains(t, strings.Join(b.Advice(), "\n"), "snap chromium")
	tab := open(t, b, browser.ContextOptions{})
	rig.Contains(t, read(t, tab, site.URL), "before=1 session=open. Name: Mei.")
	read(t, tab, site.URL+"/set?during")
	b.Close()

	must(t, os.RemoveAll(filepath.Join(m.home, "snap"))) // as `snap remove` does
	rig.Contains(t, visit(t, m.plain, site.URL), "before=1 during=1 session=open")
}

func TestAConfinedBrowserDownloadsAndUploads(t *testing.T) {
	m := newConfinedMachine(t)
	site := rig.NewSite(t, map[string]string{
		"/": `<a href="data:,figures" download=list.txt>List</a>
			<input type=file aria-label=Attach onchange="files[0].text().then((text) => report(files[0].name + text))">
			<button ondragover="return false"
				ondrop="event.dataTransfer.files[0].text().then((text) => report('dropped' + text)); return false">Zone</button>`,
	})
	letter := filepath.Join(m.hidden, "letter.txt")
	must(t, os.WriteFile(letter, []byte(": Dear Mei"), 0o600))
	b := rig.Browser(t, m.options("Flatpak", ""))
	tab := open(t, b, browser.ContextOptions{DownloadDir: m.temporary})
	read(t, tab, site.URL)
	control := func(name string) *view.Element {
		page, err := tab.Look(t.Context(), nil)
		must(t, err)
		e, _, err := page.Match(view.Description{Name: name}, true)
		must(t, err)
		return e
	}
	must(t, tab.Click(t.Context(), control("List"), browser.ClickOptions{}))
	rig.Eventually(t, "the download", func() bool {
		content, _ := os.ReadFile(filepath.Join(m.temporary, "list.txt"))
		return string(content) == "figures"
	})
	must(t, tab.Click(t.Context(), control("Attach"), browser.ClickOptions{}))
	must(t, tab.Upload(t.Context(), []string{letter}))
	must(t, tab.Drop(t.Context(), control("Zone"), []string{letter}, nil))
	rig.Eventually(t, "both files", func() bool { return len(site.Reports()) == 2 })
	rig.Contains(t, fmt.Sprint(site.Reports()), "letter.txt: Dear Mei", "dropped: Dear Mei")

	b.Close()
	if left, _ := filepath.Glob(filepath.Join(m.home, ".var/app/org.chromium.Chromium/data/.errand/*")); left != nil {
		t.Errorf("left behind: %q", left)
	}
}

// The profile is on another disk than the snap's folder, and errand dies while the browser has it.
func TestALentProfileComesBackAfterACrash(t *testing.T) {
	m := newConfinedMachine(t)
	t.Setenv("DISPLAY", ":none")
	dir, crashed := filepath.Join(m.temporary, "profile"), filepath.Join(m.home, "crashed")
	login := filepath.Join(dir, "Default", "login")
	must(t, os.MkdirAll(filepath.Dir(login), 0o700))
	must(t, os.WriteFile(login, []byte("Mei"), 0o600))
	options := browser.Options{ProfileDir: dir, NamedProfile: true, NoKeyring: true}
	options.ExecutablePath = writeProgram(t, filepath.Join(m.home, "launcher"), fmt.Sprintf(
		": snap run chromium\nmkdir '%[1]s' && cp -a '%[2]s' ~/snap '%[1]s'", crashed, dir))
	must(t, browser.SignIn(t.Context(), options, "about:blank"))

	must(t, os.RemoveAll(dir))
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join(crashed, "profile"))))
	options.ExecutablePath = "/usr/bin/true"
	rig.Contains(t, fmt.Sprint(browser.SignIn(t.Context(), options, "about:blank")), "is not there", "errand.lent")
	must(t, os.CopyFS(filepath.Join(m.home, "snap"), os.DirFS(filepath.Join(crashed, "snap"))))
	must(t, browser.SignIn(t.Context(), options, "about:blank"))
	content, _ := os.ReadFile(login)
	rig.Contains(t, string(content), "Mei")
}

func TestTheCureForASnapThatIsMissingOrWillNotStart(t *testing.T) {
	root := t.TempDir()
	t.Setenv("HOME", root)
	failing := writeProgram(t, filepath.Join(root, "launcher"), ": snap run chromium\necho not a snap cgroup; exit 1")
	_, err := browser.Open(t.Context(), browser.Options{ExecutablePath: failing})
	rig.Contains(t, fmt.Sprint(err), "the snap chromium did not start", "not a snap cgroup", "maker's package")

	t.Setenv("PATH", root)
	if path, err := browser.Find(""); err == nil {
		t.Skip("this machine has", path)
	}
	writeProgram(t, filepath.Join(root, "chromium-browser"), fmt.Sprintf(`exec %s/snap/bin/chromium "$@"`, root))
	_, err = browser.Find("")
	rig.Contains(t, fmt.Sprint(err), "sudo snap install chromium")
	edge := writeProgram(t, filepath.Join(root, "microsoft-edge"), "")
	if path, _ := browser.Find(""); path != edge {
		t.Errorf("found %q", path)
	}
}
