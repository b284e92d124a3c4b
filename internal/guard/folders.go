package guard

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Folders says which of the person's files errand may use. The zero value allows none.
type Folders struct {
	// Open are the folders, or single files, that the person has named.
	Open []string
	// Private are errand's own state and secrets, which stay closed even inside an open folder.
	Private []string
	// Given is a folder among those, with files that the person has brought. Each is open only if it is named itself.
	Given string
}

// Resolve returns the absolute path that a path really leads to, whether or not there is a file yet.
func Resolve(path string) string {
	path, _ = filepath.Abs(path)
	if target, err := filepath.EvalSymlinks(path); err == nil || filepath.Dir(path) == path {
		return target
	}
	return filepath.Join(Resolve(filepath.Dir(path)), filepath.Base(path))
}

// Within returns a resolved path as seen from a folder, and whether it is in that.
func Within(folder, path string) (string, bool) {
	inside, err := filepath.Rel(Resolve(folder), path)
	return inside, err == nil && filepath.IsLocal(inside)
}

// IsPrivate reports whether a resolved path is errand's own.
func (f Folders) IsPrivate(path string) bool {
	return slices.ContainsFunc(f.Private, func(private string) bool {
		_, in := Within(private, path)
		return in
	})
}

func (f Folders) isGiven(path string) bool {
	_, in := Within(f.Given, path)
	isNamed := slices.ContainsFunc(f.Open, func(named string) bool { return Resolve(named) == path })
	if f.Given == "" || !in || !isNamed {
		return false
	}
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// Check says why a resolved path is out of bounds, or is nil. Hidden files hold keys and tokens, so a
// folder does not open those in it.
func (f Folders) Check(path string) error {
	if f.isGiven(path) {
		return nil
	}
	if f.IsPrivate(path) {
		return fmt.Errorf("%s holds errand's own state or secrets, which no tool touches", path)
	}
	problem := "is outside the folders that errand may use"
	for _, folder := range f.Open {
		inside, in := Within(folder, path)
		if in && (inside == "." || !strings.Contains("/"+filepath.ToSlash(inside), "/.")) {
			return nil
		}
		if in {
			problem = "is hidden"
		}
	}
	return fmt.Errorf("%s %s: the person can name it in the task, or with --folders", path, problem)
}

var pathMention = regexp.MustCompile(`["“'「]((?:file://|~|\.\.|[A-Za-z]:)?[/\\][^"“”'「」\n]+)|(?:file://)?((?:~|\.\.|[A-Za-z]:)?[/\\][^\s"'，。、；“”]+)`)

// inJSON finds a path as a workflow or its parameters are told in, where a name may have any kind of quote.
var inJSON = regexp.MustCompile(`"(?:/|[A-Za-z]:|\\\\)(?:\\.|[^"\\\n])+"`)

// NamedPaths lists the files and folders that a person's words mention.
func NamedPaths(words string) (paths []string) {
	for _, quoted := range inJSON.FindAllString(words, -1) {
		var path string
		if json.Unmarshal([]byte(quoted), &path) == nil && filepath.IsAbs(path) && !IsRoot(path) {
			paths = append(paths, path)
		}
	}
	for _, at := range pathMention.FindAllStringSubmatchIndex(words, -1) {
		path := words[max(at[2], at[4]):max(at[3], at[5])]
		if before := words[max(0, at[0]-1):at[0]]; at[4] >= 0 && strings.ContainsAny(strings.ToLower(before), "abcdefghijklmnopqrstuvwxyz0123456789:/") {
			continue // a part of an address, or of "and/or"
		}
		path = ExpandHome(strings.TrimPrefix(path, "file://"))
		for _, path := range []string{path, strings.TrimRight(path, ".,;:!?)]}")} {
			if strings.ContainsAny(path, `/\`) && !IsRoot(path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// ExpandHome reads a ~ at the start of a path as a shell would.
func ExpandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		return home + path[1:]
	}
	return path
}

// IsRoot is true for the folder that holds all others. Programs often start in it, which is never meant as a choice.
func IsRoot(folder string) bool {
	folder, _ = filepath.Abs(folder)
	return filepath.Dir(folder) == folder
}

// PathOf is the resolved path of a file: address on this machine, or empty.
func PathOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "file" || parsed.Host != "" && parsed.Host != "localhost" || parsed.Path == "" {
		return ""
	}
	if filepath.VolumeName(parsed.Path[1:]) != "" {
		return Resolve(parsed.Path[1:])
	}
	return Resolve(parsed.Path)
}
