// Package release says which errand this is.
package release

import "runtime/debug"

// Version is that of the program, of its packages and of the extension.
const Version = "0.2.0"

// Commit names the source that the program was built from. It is empty for a build outside a repository.
func Commit() (commit string) {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			switch {
			case setting.Key == "vcs.revision":
				commit = setting.Value[:min(12, len(setting.Value))] + commit
			case setting.Key == "vcs.modified" && setting.Value == "true":
				commit += "+changes"
			}
		}
	}
	return commit
}
