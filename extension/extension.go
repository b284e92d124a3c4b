// Package extension holds errand's Chrome extension, so that the program can unpack it.
package extension

import (
	"embed"
	"errors"
	"io/fs"
	"os"
)

//go:embed all:static
var static embed.FS

// Files are those of the unpacked extension. The ones in built are compiled from script.
func Files() fs.FS {
	files, _ := fs.Sub(static, "static") // the name is valid
	return files
}

// runtime holds the folder of that name, with what runs a model in the browser. It is empty without the build tag.
var runtime embed.FS

// Unpack writes the extension into a folder that has none of its files.
func Unpack(folder string) error {
	return errors.Join(os.CopyFS(folder, Files()), os.CopyFS(folder, runtime))
}
