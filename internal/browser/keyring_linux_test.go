package browser_test

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/godbus/dbus/v5"

	"errand/internal/browser"
	"errand/internal/rig"
	"errand/internal/system/child"
)

// desktop is a session bus of the test's own, with an unlocked GNOME Keyring on it.
type desktop struct {
	address string
	bus     *dbus.Conn
}

const defaultKeyring = dbus.ObjectPath("/org/freedesktop/secrets/aliases/default")

func newDesktop(t *testing.T) desktop {
	home, err := child.Scratch() // the path of a socket must be short
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	d := desktop{address: "unix:path=" + filepath.Join(home, "bus")}
	start := func(script string) {
		cmd := exec.Command("sh", "-c", script)
		cmd.Dir = home
		cmd.Env = []string{
			"PATH=" + os.Getenv("PATH"), "HOME=" + home, "XDG_RUNTIME_DIR=" + home, "DBUS_SESSION_BUS_ADDRESS=" + d.address,
		}
		process, err := child.Start(cmd, "")
		must(t, err)
		t.Cleanup(func() { process.Stop(0) })
	}
	config := `<busconfig><listen>` + d.address + `</listen><policy context="default">
		<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`
	must(t, os.WriteFile(filepath.Join(home, "bus.conf"), []byte(config), 0o600))
	start("dbus-daemon --nofork --config-file bus.conf")
	rig.Eventually(t, "dbus-daemon, which `make test` installs", func() bool {
		d.bus, err = dbus.Connect(d.address)
		return err == nil
	})
	t.Cleanup(func() { _ = d.bus.Close() })
	start("printf password | gnome-keyring-daemon --foreground --unlock --components=secrets")
	rig.Eventually(t, "gnome-keyring-daemon, which `make test` installs", func() bool {
		keyring := d.bus.Object("org.freedesktop.secrets", defaultKeyring)
		locked, err := keyring.GetProperty("org.freedesktop.Secret.Collection.Locked")
		return err == nil && locked.Value() == false
	})
	return d
}

func (d desktop) enter(t *testing.T) { t.Setenv("DBUS_SESSION_BUS_ADDRESS", d.address) }

func (d desktop) lock(t *testing.T) {
	service := d.bus.Object("org.freedesktop.secrets", "/org/freedesktop/secrets")
	must(t, service.Call("org.freedesktop.Secret.Service.Lock", 0, []dbus.ObjectPath{defaultKeyring}).Err)
}

func leaveDesktop(t *testing.T) { t.Setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:") }

// wantSaved checks the cookies in a profile's file. v11 is the keyring's encryption, and v10 the one without.
func wantSaved(t *testing.T, options browser.Options, want string) {
	t.Helper()
	db, err := sql.Open("sqlite", filepath.Join(options.ProfileDir, "Default", "Cookies"))
	must(t, err)
	defer db.Close()
	var saved sql.NullString
	const query = `SELECT group_concat(name || ':' || substr(encrypted_value, 1, 3), ' ' ORDER BY name) FROM cookies`
	must(t, db.QueryRow(query).Scan(&saved))
	if saved.String != want {
		t.Fatalf("the file has %q, want %q", saved.String, want)
	}
}

func wantLocked(t *testing.T, options browser.Options, why string) {
	t.Helper()
	b, err := browser.Open(t.Context(), options)
	if err == nil {
		b.Close()
	}
	if !errors.Is(err, browser.ErrCookiesLocked) {
		t.Fatalf("got %v", err)
	}
	rig.Contains(t, err.Error(), why)
}

func TestLoginsSurviveTheKeyringsComingAndGoing(t *testing.T) {
	t.Setenv("DISPLAY", ":none")
	site, options := rig.NewSite(t, storagePages), rig.BrowserOptions(t)
	options.ProfileDir, options.NoKeyring = t.TempDir(), false
	mine, other := newDesktop(t), newDesktop(t)
	const protected = "new:v11 old:v11 session:v11"

	leaveDesktop(t)
	visit(t, options, site.URL+"/set?old")
	wantSaved(t, options, "old:v10 session:v10")

	mine.enter(t)
	visit(t, options, site.URL+"/set?new")
	wantSaved(t, options, protected)

	leaveDesktop(t)
	wantLocked(t, options, "no desktop session")
	other.enter(t)
	wantLocked(t, options, "with another keyring")
	rig.Contains(t, fmt.Sprint(browser.SignIn(t.Context(), options, site.URL)), "with another keyring")
	other.lock(t)
	wantLocked(t, options, "it is locked")
	wantSaved(t, options, protected)

	// After a crash in such a start, only the backup has the cookies.
	cookies := filepath.Join(options.ProfileDir, "Default", "Cookies")
	must(t, os.Rename(cookies, filepath.Join(options.ProfileDir, "errand.cookies")))
	mine.enter(t)
	options.NoKeyring = true
	rig.Contains(t, visit(t, options, site.URL), "Cookies: new=1 old=1 session=open.")
	wantSaved(t, options, "new:v10 old:v10 session:v10")

	// A profile that needs no keyring does not wait for a locked one.
	other.enter(t)
	options.NoKeyring = false
	rig.Contains(t, visit(t, options, site.URL), "Cookies: new=1 old=1 session=open.")
}

func TestAPersonsCookiesFromTheKeyring(t *testing.T) {
	t.Setenv("XDG_CURRENT_DESKTOP", "GNOME")
	site, options := rig.NewSite(t, storagePages), rig.BrowserOptions(t)
	options.ProfileDir, options.NoKeyring = t.TempDir(), false
	newDesktop(t).enter(t)
	visit(t, options, site.URL+"/set?basket")
	wantSaved(t, options, "basket:v11 session:v11")
	disown(t, options.ProfileDir)
	defer staysAsItIs(t, options.ProfileDir)()

	rig.Contains(t, visit(t, options, site.URL), "Cookies: basket=1 session=open.")
	newDesktop(t).enter(t)
	wantLocked(t, options, "--executable-path")
	leaveDesktop(t)
	wantLocked(t, options, "need the system's keyring")
}
