package relay

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"errand/extension"
	"errand/internal/data/outfile"
)

// hostName is what the extension asks the browser for.
const hostName = "errand"

// ID is the extension's. A browser makes it from the manifest's key, which so keeps it the same in every folder.
func ID() string {
	var manifest struct{ Key []byte }
	data, _ := fs.ReadFile(extension.Files(), "manifest.json") // it is embedded
	_ = json.Unmarshal(data, &manifest)
	sum := sha256.Sum256(manifest.Key)
	var id []byte
	for _, b := range sum[:16] {
		id = append(id, 'a'+b>>4, 'a'+b&15)
	}
	return string(id)
}

// Folder is where a home has the unpacked extension.
func Folder(home string) string { return filepath.Join(home, "extension") }

// Install unpacks the extension, and has browsers start a program for it: the one with the user data
// folder, or if that is empty the person's Chrome, Chromium and Edge.
func Install(home, program, userData string) error {
	launcher, script := launcherOf(home, program)
	if err := os.RemoveAll(Folder(home)); err != nil {
		return err
	}
	if err := errors.Join(outfile.Write(launcher, []byte(script)), os.Chmod(launcher, 0o700), extension.Unpack(Folder(home))); err != nil {
		return err
	}
	manifest, _ := json.Marshal(map[string]any{ // it is plain data
		"name": hostName, "description": "errand", "path": launcher, "type": "stdio", "allowed_origins": []string{"chrome-extension://" + ID() + "/"},
	})
	return register(home, userData, manifest)
}

// Uninstall undoes that.
func Uninstall(home, userData string) error {
	launcher, _ := launcherOf(home, "")
	return errors.Join(register(home, userData, nil), os.RemoveAll(launcher), os.RemoveAll(Folder(home)))
}
