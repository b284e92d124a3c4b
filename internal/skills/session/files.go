package session

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/tool"
)

// files says which files a session may use. It is safe for concurrent use.
type files struct {
	folders guard.Folders
	output  string
	scope   *guard.Scope

	mu         sync.Mutex
	roots      []string
	downloaded func(path string) bool
}

func (f *files) check(path string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	folders := f.folders
	folders.Open = slices.Concat(folders.Open, f.roots, guard.NamedPaths(f.scope.Words()))
	return folders.Check(path)
}

// isOutput is true for a resolved path in the output folder, unless that holds errand's own state and this is of it.
func (f *files) isOutput(path string) bool {
	_, inside := guard.Within(f.output, path)
	return inside && !slices.ContainsFunc(f.folders.Private, func(private string) bool {
		_, holdsPath := guard.Within(private, path)
		below, holdsOutput := guard.Within(private, guard.Resolve(f.output))
		return holdsPath && (!holdsOutput || below == ".")
	})
}

// page returns the path of a file: address, if that may be opened.
func (f *files) page(address string) (string, error) {
	path := guard.PathOf(address)
	if path == "" {
		return "", fmt.Errorf("%q is not the address of a file on this machine", view.Inline(address, 200))
	}
	f.mu.Lock()
	downloaded := f.downloaded != nil && f.downloaded(path)
	f.mu.Unlock()
	if downloaded || f.isOutput(path) && f.folders.IsPrivate(path) {
		return "", fmt.Errorf("%s may be a download, and opening it would run it: read it with browser_read", path)
	}
	return path, f.check(path)
}

// inReach runs a check of the folders and, if that fails, again with the client's.
func (s *Session) inReach(ctx context.Context, check func() error) error {
	s.files.setRoots(nil)
	if check() == nil {
		return nil
	}
	s.files.setRoots(s.Host.ClientFolders(ctx))
	return check()
}

func (f *files) setRoots(roots []string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.roots = roots
}

func (s *Session) permitOpening(ctx context.Context, address string) error {
	var path string
	if ctx.Value(startKey{}) != nil {
		path, _ = s.files.page(address)
		s.Scope.Hear(`"` + path + `"`)
	}
	err := s.inReach(ctx, func() (err error) {
		path, err = s.files.page(address)
		return err
	})
	if err != nil {
		return err
	}
	return tool.Permit(ctx, tool.Intent{Effect: tool.File, Summary: "open " + view.Inline(path, 200)})
}

// permitPath takes a name within the output folder, and asks the gate about one that leads out of it.
func (s *Session) permitPath(ctx context.Context, action, name string) (string, error) {
	path := name
	if !filepath.IsAbs(name) {
		path = filepath.Join(s.OutputDir, name)
	}
	resolved := guard.Resolve(path)
	if s.files.isOutput(resolved) {
		return path, nil
	}
	if err := s.inReach(ctx, func() error { return s.files.check(resolved) }); err != nil {
		return "", err
	}
	return path, tool.Permit(ctx, tool.Intent{Effect: tool.File, Summary: action + " " + resolved + ", outside the output folder"})
}

// PermitReading is permitPath for a file to read, which may be in the working folder too.
func (s *Session) PermitReading(ctx context.Context, name string) (string, error) {
	if _, err := os.Stat(filepath.Join(s.OutputDir, name)); err != nil {
		if _, err := os.Stat(name); err == nil {
			name, _ = filepath.Abs(name)
		}
	}
	return s.permitPath(ctx, "read", name)
}

// PermitFiles asks the gate about giving files to the page at an address, and returns the paths that they really have.
func (s *Session) PermitFiles(ctx context.Context, paths []string, to string) (resolved []string, err error) {
	intent := tool.Intent{Effect: s.ForReadOnly(tool.File, true), URL: to}
	for _, path := range paths {
		path = guard.Resolve(path)
		if s.files.isOutput(path) && s.Scope.Bounded() && s.Leaks.isStranger(to) {
			intent.Caution = "a file that errand saved from a page would go to a site that the task does not name (--trust does)"
		} else if !s.files.isOutput(path) {
			err = s.inReach(ctx, func() error { return s.files.check(path) })
		}
		if err != nil {
			return nil, err
		}
		info, err := os.Stat(path)
		if err != nil {
			return nil, fmt.Errorf("cannot read a file: %w", err)
		}
		if !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s is not a plain file: name each file", path)
		}
		resolved = append(resolved, path)
	}
	if intent.Summary = fmt.Sprintf("give %q to %s", resolved, view.Inline(to, 120)); resolved == nil {
		return nil, nil
	}
	return resolved, tool.Permit(ctx, intent)
}
