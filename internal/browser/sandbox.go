package browser

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"errand/internal/data/outfile"
)

// A confined browser has a /tmp of its own, and may not open errand's home: snapd's home interface leaves out hidden
// folders. So all that it and errand exchange, the profile, downloads and uploads, goes through the package's own folder.

func (s sandbox) confines() bool { return s.kind != "" }

func (s sandbox) String() string { return fmt.Sprintf("%s %s", s.kind, s.name) }

// dataDir is the package's own folder, which has the same path inside the sandbox and outside.
func (s sandbox) dataDir() (string, error) {
	home, err := os.UserHomeDir()
	if s.kind == snap {
		return filepath.Join(home, "snap", s.name, "common"), err
	}
	return filepath.Join(home, ".var", "app", s.name, "data"), err
}

// newFolder makes a folder that both the browser and errand can use.
func (s sandbox) newFolder(prefix string) (string, error) {
	data, err := s.dataDir()
	if err != nil {
		return "", err
	}
	ours := filepath.Join(data, ".errand") // tools may not open what is hidden
	if err := os.MkdirAll(ours, 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(ours, prefix)
}

// command starts a confined browser without errand's TMPDIR, which it could not see.
func (s sandbox) command(program string, args []string) *exec.Cmd {
	if !s.confines() {
		return exec.Command(program, args...)
	}
	return exec.Command("env", append([]string{"-u", "TMPDIR", program}, args...)...)
}

func (b *Browser) isConfined() bool {
	return !inExtension && b.profile != nil && b.profile.sandbox.confines()
}

// arrivalDir is where the browser saves a context's downloads, until each is complete.
func (c *Context) arrivalDir() string {
	if c.browser.isConfined() {
		return filepath.Join(c.browser.profile.scratch, "downloads")
	}
	return c.options.DownloadDir
}

// withinReach returns paths at which the browser can read some files. Copies last as long as the browser does.
func (b *Browser) withinReach(paths []string) ([]string, error) {
	if !b.isConfined() {
		return paths, nil
	}
	copies := make([]string, len(paths))
	for i, path := range paths {
		dir, err := os.MkdirTemp(b.profile.scratch, "upload-")
		if err != nil {
			return nil, err
		}
		copies[i] = filepath.Join(dir, filepath.Base(path))
		if err := outfile.Copy(path, copies[i]); err != nil {
			return nil, fmt.Errorf("cannot hand %s to the browser: %w", path, err)
		}
	}
	return copies, nil
}
