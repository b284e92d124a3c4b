package browser

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
)

// ErrNotInstalled means that no browser was found.
var ErrNotInstalled = errors.New("no browser found")

// Find returns the path of the browser to launch: the configured one if there is one, else
// the first Chrome, Chromium or Edge that is installed.
func Find(configured string) (string, error) {
	if configured != "" {
		path, err := exec.LookPath(configured)
		if err != nil {
			return "", fmt.Errorf("%w at %s: correct --executable-path, or leave it out and run `errand setup`", ErrNotInstalled, configured)
		}
		return path, nil
	}
	for _, candidate := range candidates(runtime.GOOS, os.Getenv) {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%w: run `errand setup` to install one, or name Chrome, Chromium or Edge with --executable-path", ErrNotInstalled)
}

func candidates(system string, env func(string) string) []string {
	var paths []string
	switch system {
	case "darwin":
		for _, app := range []string{"Google Chrome", "Chromium", "Microsoft Edge"} {
			for _, root := range []string{"/", env("HOME")} {
				paths = append(paths, filepath.Join(root, "Applications", app+".app", "Contents", "MacOS", app))
			}
		}
	case "windows":
		for _, program := range []string{`Google\Chrome\Application\chrome.exe`, `Chromium\Application\chrome.exe`, `Microsoft\Edge\Application\msedge.exe`} {
			for _, root := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				if folder := env(root); folder != "" {
					paths = append(paths, folder+`\`+program)
				}
			}
		}
	default:
		paths = []string{"google-chrome-stable", "google-chrome", "chromium", "chromium-browser", "microsoft-edge-stable", "microsoft-edge"}
	}
	return paths
}

// HasDisplay is false where a window could not be shown.
func HasDisplay() bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}

// OldestVersion is the first Chromium that has all of the protocol that errand uses. An older one would not
// always refuse: it leaves out events, such as the start of a navigation. The extension's manifest has the same number.
const OldestVersion = 142

var (
	errTooOld = errors.New("the browser is too old")
	// chromiumVersion matches the products that are numbered as Chromium is.
	chromiumVersion = regexp.MustCompile(`(?:Chrome|Edg)/(\d+)`)
)

func checkVersion(product string) error {
	match := chromiumVersion.FindStringSubmatch(product)
	if match == nil {
		return nil
	}
	if major, _ := strconv.Atoi(match[1]); major < OldestVersion {
		return fmt.Errorf("%w: it is %s, and errand needs version %d or later: update it, or name another with --executable-path", errTooOld, product, OldestVersion)
	}
	return nil
}
