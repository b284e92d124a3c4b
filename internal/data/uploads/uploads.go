// Package uploads keeps the files that a person has given to the service, for runs to upload.
package uploads

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

const (
	// MaxSize is that of the largest file, in bytes.
	MaxSize = 100 << 20
	// maxName is the longest name that the usual file systems take, in bytes.
	maxName = 255
	// keyLength is the number of hexadecimal digits in a key. A model may have to copy a path, so it is short.
	keyLength = 12
)

// ErrName is in the error for a text that cannot be a file's name.
var ErrName = errors.New("is not the name of a file")

// Folder has each file under its own name, in a folder that is named for its name and content. So a page gets the name
// that the person knows, no file replaces another, and the same file always has the same path.
type Folder string

// In returns the folder of one of errand's homes.
func In(home string) Folder {
	path, _ := filepath.Abs(filepath.Join(home, "uploads"))
	return Folder(path)
}

// Upload is one of the files.
type Upload struct {
	Key  string    `json:"key"`
	Name string    `json:"name"`
	Path string    `json:"path" jsonschema:"What a parameter, a step or a task names it by"`
	Size int64     `json:"size"`
	Made time.Time `json:"made"`
}

// Add keeps a file. If it fails, nothing is kept.
func (f Folder) Add(name string, content io.Reader) (Upload, error) {
	isPlain := utf8.ValidString(name) && !strings.ContainsAny(name, `/\`) && !strings.ContainsFunc(name, unicode.IsControl)
	if !isPlain || !filepath.IsLocal(name) || name == "." || len(name) > maxName {
		return Upload{}, fmt.Errorf("%.300q %w", name, ErrName)
	}
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return Upload{}, err
	}
	draft, err := os.CreateTemp(string(f), ".coming-")
	if err != nil {
		return Upload{}, err
	}
	defer os.Remove(draft.Name())
	digest := sha256.New()
	digest.Write([]byte(name + "\x00"))
	_, err = io.Copy(io.MultiWriter(draft, digest), content)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return Upload{}, err
	}
	key := hex.EncodeToString(digest.Sum(nil))[:keyLength]
	if err := os.MkdirAll(filepath.Join(string(f), key), 0o700); err != nil {
		return Upload{}, err
	}
	if err := os.Rename(draft.Name(), filepath.Join(string(f), key, name)); err != nil {
		return Upload{}, err
	}
	return f.describe(key, name)
}

func (f Folder) describe(key, name string) (Upload, error) {
	path := filepath.Join(string(f), key, name)
	info, err := os.Stat(path)
	if err != nil {
		return Upload{}, err
	}
	return Upload{Key: key, Name: name, Path: path, Size: info.Size(), Made: info.ModTime()}, nil
}

// List has the newest first.
func (f Folder) List() ([]Upload, error) {
	found, err := fs.Glob(os.DirFS(string(f)), strings.Repeat("[0-9a-f]", keyLength)+"/*")
	all := []Upload{}
	for _, path := range found {
		key, name, _ := strings.Cut(path, "/")
		if one, err := f.describe(key, name); err == nil { // it may have just been removed
			all = append(all, one)
		}
	}
	slices.SortFunc(all, func(a, b Upload) int { return b.Made.Compare(a.Made) })
	return all, err
}

// Find returns the files with some keys. The error for one that is not there is an fs.ErrNotExist.
func (f Folder) Find(keys ...string) ([]Upload, error) {
	all, err := f.List()
	if err != nil {
		return nil, err
	}
	var found []Upload
	for _, key := range keys {
		at := slices.IndexFunc(all, func(one Upload) bool { return one.Key == key })
		if at < 0 {
			return nil, fmt.Errorf("errand does not keep the file %.50q: %w", key, fs.ErrNotExist)
		}
		found = append(found, all[at])
	}
	return found, nil
}

// Remove deletes the file with a key.
func (f Folder) Remove(key string) error {
	found, err := f.Find(key)
	if err != nil {
		return err
	}
	return os.RemoveAll(filepath.Dir(found[0].Path))
}
