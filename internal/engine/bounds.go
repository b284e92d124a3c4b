package engine

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"errand/internal/data/uploads"
	"errand/internal/engine/toolserver"
	"errand/internal/guard"
	"errand/internal/run"
	"errand/internal/skills"
	"errand/tool"
)

// readPolicy reads the file that was named, or else the home's own if there is one.
func readPolicy(options Options) (guard.Policy, error) {
	file := options.PolicyFile
	if file == "" {
		file = filepath.Join(options.Home, "policy.yaml")
		if _, err := os.Lstat(file); errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
			return guard.Policy{}, nil
		}
	}
	var tools []*tool.Tool
	return guard.ReadPolicy(file, func(pattern string) bool {
		if tools == nil {
			tools = run.ListTools()
		}
		return strings.HasPrefix(pattern, WorkflowPrefix) || strings.HasPrefix(pattern, toolserver.Prefix) || pattern == subtaskTool || pattern == "errand_run" || strings.Contains(pattern, "*") && !strings.HasPrefix(pattern, "browser_") ||
			slices.ContainsFunc(tools, func(t *tool.Tool) bool {
				current, _ := skills.Current(t.Name, nil)
				fits, _ := path.Match(pattern, current)
				return fits
			})
	})
}

// Uploads has the files that the person has brought by way of the service.
func (e *Engine) Uploads() uploads.Folder { return uploads.In(e.options.Home) }

// folders are those that the person has named, with the working folder.
func (e *Engine) folders() guard.Folders {
	o := e.options
	f := guard.Folders{Open: slices.Clone(o.Folders), Private: slices.Concat(o.PrivateFiles, []string{o.Home, o.PolicyFile, o.ServersFile, o.Browser.ProfileDir})}
	f.Private = slices.DeleteFunc(f.Private, func(path string) bool { return path == "" })
	f.Given = string(e.Uploads())
	if working, err := os.Getwd(); err == nil && !guard.IsRoot(working) {
		f.Open = append(f.Open, working)
	}
	return f
}

// beginRun comes before a run that is inside no other, and returns what comes after it. With
// elsewhere it opens a site of its own. A client, which a page may steer, cannot move secrets so.
func (s *Session) beginRun(elsewhere bool) (end func()) {
	if s.run != nil {
		return func() {}
	}
	if elsewhere && !s.options.ForClient {
		s.skills.Rebind()
	}
	return s.gate.EndRun
}
