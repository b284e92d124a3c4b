package browser

import "golang.org/x/sys/unix"

func isLocalFileSystem(system *unix.Statfs_t) bool { return system.Flags&unix.MNT_LOCAL != 0 }
