//go:build !windows

package browser

func isElevated() bool { return false }
