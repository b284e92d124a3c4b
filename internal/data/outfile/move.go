package outfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"syscall"
)

// Move renames a file or a folder, also onto another disk. However it is cut short, one of the two paths has
// all of it, and neither has a part.
func Move(from, to string) error {
	if err := os.Rename(from, to); !errors.Is(err, syscall.EXDEV) {
		return err
	}
	err := besides(to, func(draft string) error {
		if err := Copy(from, draft); err != nil {
			return err
		}
		return os.Rename(draft, to)
	})
	if err != nil {
		return err
	}
	return besides(from, func(trash string) error { return os.Rename(from, trash) })
}

// besides calls use with a free path on the disk of another, and then removes what is there.
func besides(path string, use func(free string) error) error {
	dir, err := os.MkdirTemp(filepath.Dir(path), ".errand-")
	if err != nil {
		return err
	}
	return errors.Join(use(filepath.Join(dir, "moving")), os.RemoveAll(dir))
}

// Copy copies a folder, or a file with its date, to a path that is free.
func Copy(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	if info.IsDir() {
		return os.CopyFS(to, os.DirFS(from))
	}
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close(), os.Chtimes(to, info.ModTime(), info.ModTime()))
}
