package relay

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows/registry"

	"errand/internal/data/outfile"
)

// launcherOf is a batch file, since a browser gives its host no arguments of ours.
func launcherOf(home, program string) (path, script string) {
	quote := strings.NewReplacer("%", "%%").Replace
	return filepath.Join(home, "extension-host.cmd"), fmt.Sprintf("@echo off\r\nchcp 65001 >nul <nul\r\nset \"ERRAND_HOME=%s\"\r\n\"%s\" extension host\r\n", quote(home), quote(program))
}

// register tells the browsers of the host, or with no manifest has them forget it. It holds for every user data folder.
func register(home, _ string, manifest []byte) (err error) {
	path := filepath.Join(home, "extension-host.json")
	for _, browser := range []string{`Google\Chrome`, `Chromium`, `Microsoft\Edge`} {
		name := `Software\` + browser + `\NativeMessagingHosts\` + hostName
		if manifest == nil {
			_ = registry.DeleteKey(registry.CURRENT_USER, name) // it may not be there
			continue
		}
		key, _, failed := registry.CreateKey(registry.CURRENT_USER, name, registry.SET_VALUE)
		if failed == nil {
			failed = errors.Join(key.SetStringValue("", path), key.Close())
		}
		err = errors.Join(err, failed)
	}
	if manifest == nil {
		return os.RemoveAll(path)
	}
	return errors.Join(err, outfile.Write(path, manifest))
}
