// Package outfile writes the files that a person asked for, whole or not at all.
package outfile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Write leaves the old content or the new, never a part. It refuses a file that is read-only or
// open in an office program, which a rename would replace without a word.
func Write(path string, data []byte) error {
	if err := write(path, data); err != nil {
		return fmt.Errorf("cannot save %s: %w", path, err)
	}
	return nil
}

func write(path string, data []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	dir, name := filepath.Split(path)
	old, err := os.Stat(path)
	if err == nil && (!old.Mode().IsRegular() || old.Mode().Perm()&0o200 == 0) {
		return errors.New("it is read-only, or not a plain file: choose another name")
	}
	for _, lock := range []string{"~$" + name, ".~lock." + name + "#"} {
		if _, err := os.Stat(filepath.Join(dir, lock)); err == nil {
			return fmt.Errorf("another program has it open (there is a %s): close it, or choose another name", lock)
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".errand-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if _, err = file.Write(data); err == nil && old != nil {
		err = file.Chmod(old.Mode().Perm())
	}
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// Partial is the name for a part of what was meant for a file, which must neither pass for the
// whole nor replace it.
func Partial(path string) string {
	return strings.TrimSuffix(path, filepath.Ext(path)) + ".partial" + filepath.Ext(path)
}

// Same reports whether two paths lead to one file that exists.
func Same(a, b string) bool {
	first, err := os.Stat(a)
	second, _ := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}
