//go:build !windows

package relay

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"errand/internal/data/outfile"
)

// launcherOf is a script, since a browser gives its host neither arguments of ours nor the shell's environment.
func launcherOf(home, program string) (path, script string) {
	quote := strings.NewReplacer("'", `'\''`).Replace
	return filepath.Join(home, "extension-host"), fmt.Sprintf("#!/bin/sh\nERRAND_HOME='%s' PATH='%s' exec '%s' extension host\n", quote(home), quote(os.Getenv("PATH")), quote(program))
}

// register tells the browsers of the host, or with no manifest has them forget it.
func register(_, userData string, manifest []byte) (err error) {
	folders := []string{userData}
	if userData == "" {
		config, err := os.UserConfigDir()
		if err != nil {
			return err
		}
		if folders = []string{"google-chrome", "chromium", "microsoft-edge"}; runtime.GOOS == "darwin" {
			folders = []string{"Google/Chrome", "Chromium", "Microsoft Edge"}
		}
		for i := range folders {
			folders[i] = filepath.Join(config, folders[i])
		}
	}
	for _, folder := range folders {
		if path := filepath.Join(folder, "NativeMessagingHosts", hostName+".json"); manifest == nil {
			err = errors.Join(err, os.RemoveAll(path))
		} else {
			err = errors.Join(err, outfile.Write(path, manifest))
		}
	}
	return err
}
