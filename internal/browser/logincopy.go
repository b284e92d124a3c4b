package browser

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"time"

	"errand/internal/data/outfile"
)

// loginStores are where sites keep logins in a profile. Saved passwords, history, tabs and extensions are elsewhere.
var loginStores = []string{"Cookies*", "Network/Cookies*", "Local Storage", "WebStorage/QuotaManager*"}

const (
	// maxSiteDatabase bounds what is copied of one site's IndexedDB, in bytes. Some sites keep a login
	// there, and others gigabytes of mail for reading offline.
	maxSiteDatabase = 16 << 20
	copyAttempts    = 5
	copyPause       = 100 * time.Millisecond
)

// copyLogins makes a new profile in dir with the logins of the one in source, which it only reads.
func copyLogins(source, dir string) error {
	from, state := findProfile(source)
	if from == "" {
		return fmt.Errorf("%s is not empty, and errand finds no browser's profile in it: "+
			"give --user-data-dir a profile or an empty folder", source)
	}
	if len(state.Key) > 0 {
		content, _ := json.Marshal(map[string]any{"os_crypt": state.Key}) // it came as JSON
		if err := outfile.Write(filepath.Join(dir, "Local State"), content); err != nil {
			return err
		}
	}
	to := filepath.Join(dir, "Default")
	var errs []error
	for _, pattern := range loginStores {
		errs = append(errs, copyStore(from, to, pattern))
	}
	sites, _ := fs.Glob(os.DirFS(from), "IndexedDB/*")
	for _, site := range sites {
		if files, _ := listFiles(from, site); totalSize(files) <= maxSiteDatabase {
			errs = append(errs, copyStore(from, to, site))
		}
	}
	if err := cmp.Or(errs...); err != nil {
		return fmt.Errorf("cannot copy the logins of %s (%w): close its browser, or use --extension", source, err)
	}
	return nil
}

// localState is the browser's file about all the profiles in its data folder.
type localState struct {
	// Key is what Windows encrypts the cookies with, itself encrypted.
	Key     json.RawMessage `json:"os_crypt"`
	Profile struct {
		LastUsed string `json:"last_used"`
	} `json:"profile"`
}

func readLocalState(dataDir string) (state localState) {
	content, _ := os.ReadFile(filepath.Join(dataDir, "Local State"))
	_ = json.Unmarshal(content, &state) // without it, the profile is the default one
	return state
}

// findProfile takes one profile, such as "Profile 2", or a browser's data folder, for the profile that was used last.
func findProfile(source string) (dir string, state localState) {
	if exists(filepath.Join(source, "Preferences")) {
		return source, readLocalState(filepath.Dir(source))
	}
	state = readLocalState(source)
	for _, name := range []string{state.Profile.LastUsed, "Default"} {
		if dir := filepath.Join(source, name); filepath.IsLocal(name) && exists(dir) {
			return dir, state
		}
	}
	return "", state
}

// copyStore copies the files of one database. An open browser may write to them meanwhile, and then it starts again.
func copyStore(from, to, pattern string) (err error) {
	for range copyAttempts {
		if err = copyUnchanged(from, to, pattern); err == nil {
			return nil
		}
		_ = removeMatches(to, pattern)
		time.Sleep(copyPause)
	}
	return err
}

func copyUnchanged(from, to, pattern string) error {
	before, err := listFiles(from, pattern)
	if err != nil {
		return err
	}
	for name := range before {
		if err := copyFile(filepath.Join(from, name), filepath.Join(to, name)); err != nil {
			return err
		}
	}
	after, err := listFiles(from, pattern)
	if err == nil && !maps.Equal(before, after) {
		return fmt.Errorf("%s keeps changing", pattern)
	}
	return err
}

type fileVersion struct{ size, modified int64 }

// listFiles finds the plain files in or below what matches, but for the locks of LevelDB.
func listFiles(dir, pattern string) (map[string]fileVersion, error) {
	files, folder := map[string]fileVersion{}, os.DirFS(dir)
	note := func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || entry.Name() == "LOCK" {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			files[name] = fileVersion{info.Size(), info.ModTime().UnixNano()}
		}
		return err
	}
	matches, _ := fs.Glob(folder, pattern) // a site's name that is no pattern matches nothing
	var err error
	for _, match := range matches {
		err = errors.Join(err, fs.WalkDir(folder, match, note))
	}
	return files, err
}

func totalSize(files map[string]fileVersion) (size int64) {
	for _, file := range files {
		size += file.size
	}
	return size
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
