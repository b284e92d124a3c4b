// Package extension holds errand's Chrome extension, so that the program can unpack it.
package extension

import (
	"archive/zip"
	"embed"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

//go:embed all:static
var static embed.FS

// Files are those of the unpacked extension. The ones in built are compiled from script.
func Files() fs.FS {
	files, _ := fs.Sub(static, "static") // the name is valid
	return files
}

// runtime is an archive of what runs a model in the browser. It is empty without the build tag.
var runtime string

// Unpack writes the extension into a folder that has none of its files.
func Unpack(folder string) error {
	if err := os.CopyFS(folder, Files()); err != nil || runtime == "" {
		return err
	}
	archive, err := zip.NewReader(strings.NewReader(runtime), int64(len(runtime)))
	if err != nil {
		return err
	}
	return os.CopyFS(filepath.Join(folder, "runtime"), archive)
}
