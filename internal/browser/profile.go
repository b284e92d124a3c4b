package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"errand/internal/system/child"
)

// ErrProfileInUse means that another process has the profile open.
var ErrProfileInUse = errors.New("profile in use")

const (
	// profileBusyExit is Chromium's exit code when another of its processes has the profile.
	profileBusyExit = 21
	lockFile        = "errand.lock"
)

func profileInUse(dir string) error {
	return fmt.Errorf("%w: another errand or browser has %s open; close it, or choose another --profile, or use --isolated",
		ErrProfileInUse, dir)
}

// profile is the folder that a launched browser works in. It is always errand's own: either one that is kept, or
// a temporary one, which is empty or has a copy of the logins of somebody's profile.
type profile struct {
	dir     string
	scratch string // holds a temporary profile and a confined browser's files, and is removed with them
	sandbox sandbox
	lent    string       // holds the contents of a kept profile while a confined browser has them
	lock    *flock.Flock // of a kept profile, while it is open
	named   bool         // it is kept in errand's home
	cookies cookieStore
	// forgetsSession is true if closing a kept profile's last window would delete its session cookies.
	forgetsSession bool
}

func (p *profile) kept() bool { return p.lock != nil }

// openProfile makes the folder ready for a browser. The caller closes it once that browser has ended.
func openProfile(ctx context.Context, options Options, program string) (*profile, error) {
	p := &profile{}
	p.sandbox, _ = sandboxOf(program)
	if err := p.open(ctx, options); err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func (p *profile) open(ctx context.Context, options Options) (err error) {
	if p.sandbox.confines() {
		p.scratch, err = p.sandbox.newFolder("run-")
		if err != nil {
			return fmt.Errorf("cannot make the browser's profile: %w", err)
		}
	}
	if options.ProfileDir != "" && isErrands(options) {
		err = p.openKept(ctx, options)
	} else {
		err = p.openTemporary(ctx, options)
	}
	if err != nil {
		return err
	}
	if err := p.applyPreferences(); err != nil {
		return err
	}
	if p.kept() && p.sandbox.confines() {
		return p.lend()
	}
	return nil
}

func (p *profile) openKept(ctx context.Context, options Options) (err error) {
	p.cookies.carried, err = cookiesLeavingKeyring(ctx, options)
	if err != nil {
		return err
	}
	if err := markAsErrands(options.ProfileDir); err != nil {
		return fmt.Errorf("cannot make the browser's profile: %w", err)
	}
	p.lock, err = lockProfile(options.ProfileDir)
	if err != nil {
		return err
	}
	if err := takeBack(options.ProfileDir); err != nil {
		return err
	}
	if err := clearSingleton(options.ProfileDir); err != nil {
		return err
	}
	p.dir, p.named = options.ProfileDir, options.NamedProfile
	if err := p.cookies.openKept(ctx, p.dir, options.NoKeyring); err != nil {
		return err
	}
	p.forgetsSession = signsPreferences && !continuesSession(p.dir)
	p.clearRecords()
	_ = removeMatches(p.dir, "Default/Sessions*") // or the browser would reopen the last tabs
	return nil
}

func (p *profile) openTemporary(ctx context.Context, options Options) (err error) {
	if p.scratch == "" {
		p.scratch, err = child.Scratch()
	}
	if err != nil {
		return err
	}
	p.dir = filepath.Join(p.scratch, ".profile") // tools may not open what is hidden
	if options.ProfileDir == "" {
		return nil
	}
	if err := copyLogins(options.ProfileDir, p.dir); err != nil {
		return err
	}
	if err := p.cookies.openCopy(ctx, p.dir, options.ProfileDir); err != nil {
		return err
	}
	if options.Notice != nil {
		options.Notice(fmt.Sprintf("errand did not make the profile in %s, so it works on a copy of its logins. "+
			"Nothing is saved there, not even a new login.", options.ProfileDir))
	}
	return nil
}

// close may be called again, and then leaves the folder to whoever has it by then.
func (p *profile) close() {
	if p.kept() {
		if p.lent == "" || takeBack(p.dir) == nil { // the next start tries each of these again
			_ = p.cookies.restoreBackup()
			p.clearRecords()
		}
		_ = p.lock.Close()
		p.lock = nil
	}
	_ = os.RemoveAll(p.scratch)
}

func (p *profile) flags() []string {
	dir := cmp.Or(p.lent, p.dir)
	flags := append(p.cookies.flags(), "--user-data-dir="+dir,
		// They would go to the data folder of the person's own browser, whatever profile is used.
		"--breakpad-dump-location="+filepath.Join(dir, "Crash Reports"))
	if p.cookies.dir != "" {
		flags = append(flags, "--restore-last-session") // for its session cookies
	}
	if p.named { // it would be in the system's folder for caches, where clearRecords does not look
		flags = append(flags, "--disk-cache-dir="+dir)
	}
	return flags
}

// lockProfile takes a lock that the system frees however errand ends.
func lockProfile(dir string) (*flock.Flock, error) {
	lock := flock.New(filepath.Join(dir, lockFile))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("cannot lock the browser's profile: %w", err)
	}
	if !locked {
		return nil, profileInUse(dir)
	}
	return lock, nil
}

// ProfileBusy reports whether another errand has a profile open. It writes nothing.
func ProfileBusy(dir string) bool {
	if !exists(filepath.Join(dir, lockFile)) {
		return false
	}
	lock, err := lockProfile(dir)
	if err == nil {
		_ = lock.Close()
	}
	return errors.Is(err, ErrProfileInUse)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
