//go:build !linux && !darwin

package browser

// On Windows the system ends a browser's claim on a profile with its process, so there is no lock to look for.

func isLocked(string) bool { return false }

func isOnLocalDisk(string) bool { return false }
