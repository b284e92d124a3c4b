package browser

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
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
	var missing sandbox
	for _, candidate := range candidates(runtime.GOOS, os.Getenv) {
		path, err := exec.LookPath(candidate)
		if err != nil {
			continue
		}
		confined, installed := sandboxOf(path)
		if installed {
			return path, nil
		}
		missing = confined
	}
	if missing.confines() {
		return "", fmt.Errorf("%w, only a script that starts a snap: run `sudo snap install %s`, or where snaps cannot run, "+
			"as in a container, install Chrome or Edge from its maker's package", ErrNotInstalled, missing.name)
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
		paths = append(paths, "/snap/bin/chromium") // a service's PATH may lack its folder
		for _, id := range []string{"com.google.Chrome", "org.chromium.Chromium", "com.microsoft.Edge"} {
			for _, root := range []string{filepath.Join(env("HOME"), ".local", "share"), "/var/lib"} {
				paths = append(paths, filepath.Join(root, "flatpak", "exports", "bin", id))
			}
		}
	}
	return paths
}
