package browser

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// On Unix, Chromium claims a profile with links in its folder, which a browser that is killed leaves behind.
// It clears such a claim itself only if the host name is its own: see process_singleton_posix.cc.
const (
	singletonLock   = "SingletonLock" // leads to HOST-PID
	singletonSocket = "SingletonSocket"
	singletonCookie = "SingletonCookie"
)

const (
	// orphanGrace is how long a browser may outlive an errand that was killed.
	orphanGrace = 1500 * time.Millisecond
	// openingTime is how long a browser may take from claiming a profile to locking its first database.
	openingTime = 5 * time.Second
)

// databaseLocks match files that a browser keeps locked for as long as it has the profile open.
var databaseLocks = []string{"*/History", "*/Web Data", "*/*/LOCK", "*/*/*/LOCK"}

// seesAllLocks is a variable for the tests, which have no network drive.
var seesAllLocks = isOnLocalDisk

// singleton is a browser's claim on a profile.
type singleton struct {
	host string
	made time.Time
}

func readSingleton(dir string) (claim singleton, found bool) {
	link := filepath.Join(dir, singletonLock)
	target, err := os.Readlink(link)
	if err != nil {
		return claim, false
	}
	claim.host = target[:max(0, strings.LastIndex(target, "-"))]
	if info, err := os.Lstat(link); err == nil {
		claim.made = info.ModTime()
	}
	return claim, true
}

func (s singleton) isForeign() bool {
	ours, _ := os.Hostname()
	return s.host != ours
}

// clearSingleton removes the claim of a browser that has ended, under whatever host name it ran. It fails
// unless that is certain. The caller has errand's own lock, so any browser there was started by hand or is an orphan.
func clearSingleton(dir string) error {
	claim, found := readSingleton(dir)
	if !found {
		return nil
	}
	if !awaitNoBrowser(dir, claim) {
		return profileInUse(dir)
	}
	if claim.isForeign() && !seesAllLocks(dir) {
		return fmt.Errorf("%w: a browser on %q has claimed it, and on a shared drive errand cannot tell whether that one "+
			"still runs. If it does not, delete %s", ErrProfileInUse, claim.host, filepath.Join(dir, singletonLock))
	}
	for _, name := range []string{singletonSocket, singletonCookie, singletonLock} {
		if err := os.Remove(filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// awaitNoBrowser is false if the browser that made the claim keeps the profile open.
func awaitNoBrowser(dir string, claim singleton) bool {
	if claim.isForeign() {
		time.Sleep(min(openingTime, time.Until(claim.made.Add(openingTime))))
	}
	for start := time.Now(); time.Since(start) < orphanGrace; time.Sleep(orphanGrace / 20) {
		if !socketAnswers(dir) && !hasLockedDatabase(dir) {
			return true
		}
	}
	return false
}

func socketAnswers(dir string) bool {
	socket, _ := os.Readlink(filepath.Join(dir, singletonSocket))
	conn, err := net.Dial("unix", socket)
	if err != nil {
		return false
	}
	_ = conn.Close()
	return true
}

// hasLockedDatabase also finds a browser in another container or a sandbox, whose socket and process are out of sight.
func hasLockedDatabase(dir string) bool {
	return slices.ContainsFunc(databaseLocks, func(pattern string) bool {
		names, _ := fs.Glob(os.DirFS(dir), pattern)
		return slices.ContainsFunc(names, func(name string) bool { return isLocked(filepath.Join(dir, name)) })
	})
}
