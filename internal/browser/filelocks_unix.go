//go:build linux || darwin

package browser

import (
	"os"

	"golang.org/x/sys/unix"
)

// isLocked reports whether another process has a lock on a file. One that errand may not open counts as locked.
func isLocked(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return os.IsPermission(err)
	}
	defer file.Close()
	lock := unix.Flock_t{Type: unix.F_WRLCK}
	err = unix.FcntlFlock(file.Fd(), unix.F_GETLK, &lock)
	return err == nil && lock.Type != unix.F_UNLCK
}

// isOnLocalDisk is true if whoever has a file in the folder open runs on this kernel, so that its locks show.
func isOnLocalDisk(dir string) bool {
	var system unix.Statfs_t
	return unix.Statfs(dir, &system) == nil && isLocalFileSystem(&system)
}
