package service

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"errand/internal/data/outfile"
)

// Entry is the file by which a system starts the service when the person logs in.
type Entry struct {
	Path    string
	Content []byte
	// Link, if not empty, is a link to it that the system needs too.
	Link string
	// Then says how to start it at once.
	Then string
}

// Launch is what an entry starts.
type Launch struct {
	Program, Home string
	// SearchPath is where it finds the browser and Ollama.
	SearchPath string
}

// EntryFor returns the entry for a system, as runtime.GOOS names it, and a person's own folder.
func EntryFor(system, userFolder string, l Launch) (Entry, error) {
	if strings.ContainsAny(l.Program+l.Home+l.SearchPath, "\r\n") {
		return Entry{}, errors.New("a path with a line break cannot go into a start-up entry")
	}
	switch system {
	case "linux":
		return systemd(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(userFolder, ".config")), l), nil
	case "darwin":
		return launchd(userFolder, l), nil
	case "windows":
		return startupFolder(cmp.Or(os.Getenv("APPDATA"), filepath.Join(userFolder, "AppData", "Roaming")), l), nil
	}
	return Entry{}, fmt.Errorf("errand knows no start-up entry for %s: have it run `errand serve`", system)
}

func systemd(config string, l Launch) Entry {
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%").Replace
	folder := filepath.Join(config, "systemd", "user")
	return Entry{
		Path: filepath.Join(folder, "errand.service"), Link: filepath.Join(folder, "default.target.wants", "errand.service"),
		Then: "systemctl --user daemon-reload && systemctl --user start errand\nTo keep it running while you are logged out: loginctl enable-linger",
		Content: fmt.Appendf(nil, `[Unit]
Description=errand: schedules, watches and the console

[Service]
ExecStart="%s" serve --headless
Environment="ERRAND_HOME=%s" "PATH=%s"
WorkingDirectory=%s
Restart=on-failure
RestartSec=10
# errand closes its browser itself, which saves the logins.
KillMode=mixed

[Install]
WantedBy=default.target
`, quote(l.Program), quote(l.Home), quote(l.SearchPath), strings.ReplaceAll(l.Home, "%", "%%")),
	}
}

func launchd(userFolder string, l Launch) Entry {
	path := filepath.Join(userFolder, "Library", "LaunchAgents", "errand.serve.plist")
	return Entry{Path: path, Then: "launchctl bootstrap gui/$(id -u) ~/Library/LaunchAgents/errand.serve.plist", Content: fmt.Appendf(nil, `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>errand.serve</string>
  <key>ProgramArguments</key><array><string>%s</string><string>serve</string><string>--headless</string></array>
  <key>EnvironmentVariables</key><dict><key>ERRAND_HOME</key><string>%[2]s</string><key>PATH</key><string>%s</string></dict>
  <key>WorkingDirectory</key><string>%[2]s</string>
  <key>StandardErrorPath</key><string>%[4]s</string>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
</dict>
</plist>
`, html.EscapeString(l.Program), html.EscapeString(l.Home), html.EscapeString(l.SearchPath), html.EscapeString(LogPath(l.Home)))}
}

// startupFolder is a batch file. `service start` leaves no window open.
func startupFolder(appData string, l Launch) Entry {
	quote := strings.NewReplacer("%", "%%").Replace
	return Entry{
		Path: filepath.Join(appData, "Microsoft", "Windows", "Start Menu", "Programs", "Startup", "errand.cmd"), Then: "errand service start",
		Content: fmt.Appendf(nil, "@echo off\r\nchcp 65001 >nul\r\nset \"ERRAND_HOME=%s\"\r\n\"%s\" service start\r\n", quote(l.Home), quote(l.Program)),
	}
}

// Install writes the entry.
func (e Entry) Install() error {
	if err := outfile.Write(e.Path, e.Content); err != nil || e.Link == "" {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(e.Link), 0o700); err != nil {
		return err
	}
	if err := os.Symlink(e.Path, e.Link); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// Uninstall removes it.
func (e Entry) Uninstall() error {
	_ = os.Remove(e.Link) // most have none
	return os.Remove(e.Path)
}
