package browser

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// ownerMark is a file in each profile that errand may change. A person may put it there too.
const ownerMark = "errand.profile"

// isErrands reports whether errand made the profile, or is about to. It writes nothing.
func isErrands(options Options) bool {
	dir := options.ProfileDir
	info, err := os.Lstat(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return true
	}
	inHome := options.NamedProfile && err == nil && info.IsDir() // a link may lead to anybody's profile
	return inHome || isEmpty(dir) || exists(filepath.Join(dir, ownerMark)) || beganWithLock(dir)
}

// CheckKeepsLogins says why a login would not be kept in the profile, or is nil.
func CheckKeepsLogins(options Options) error {
	if options.ProfileDir == "" {
		return errors.New("there is no profile to keep the login in: name one with --profile")
	}
	if !isErrands(options) {
		return fmt.Errorf("errand did not make the profile in %s, and saves no login there: "+
			"sign in with the browser that it belongs to, or use --profile or an empty folder", options.ProfileDir)
	}
	return nil
}

func markAsErrands(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, ownerMark), nil, 0o600)
}

// isBystander is true for the name of what a system or Git puts into a folder, such as .DS_Store.
func isBystander(name string) bool { return strings.HasPrefix(name, ".") || name == "lost+found" }

func isEmpty(dir string) bool {
	entries, err := os.ReadDir(dir)
	return err == nil && !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return !isBystander(entry.Name()) && entry.Name() != lockFile
	})
}

// beganWithLock recognises a profile that errand 0.1.0 made. That version left no mark, but put its lock into every
// folder that it was given, and never wrote to it again. So the folder is errand's if no profile there is older.
func beganWithLock(dir string) bool {
	lock, err := os.Stat(filepath.Join(dir, lockFile))
	if err != nil || exists(filepath.Join(dir, "Preferences")) {
		return false
	}
	locked := lock.ModTime().Truncate(time.Millisecond)
	profiles, _ := fs.Glob(os.DirFS(dir), "*/Preferences")
	return len(profiles) > 0 && !slices.ContainsFunc(profiles, func(name string) bool {
		return creationTime(filepath.Join(dir, name)).Before(locked)
	})
}

// creationTime is when the browser made a profile, or long ago if its preferences do not say.
func creationTime(preferencesFile string) time.Time {
	var saved struct {
		Profile struct {
			Created int64 `json:"creation_time,string"`
		} `json:"profile"`
	}
	content, _ := os.ReadFile(preferencesFile)
	_ = json.Unmarshal(content, &saved)
	return chromiumTime(saved.Profile.Created)
}

// chromiumTime reads a time in Chromium's files, which count microseconds from the year 1601.
func chromiumTime(microseconds int64) time.Time {
	return time.UnixMicro(time.Date(1601, 1, 1, 0, 0, 0, 0, time.UTC).UnixMicro() + microseconds)
}
