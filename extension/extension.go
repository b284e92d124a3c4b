// Package extension holds errand's Chrome extension, so that the program can unpack it.
package extension

import (
	"embed"
	"io/fs"
)

//go:embed all:static
var static embed.FS

// Files are those of the unpacked extension. The ones in built are compiled from script.
func Files() fs.FS {
	files, _ := fs.Sub(static, "static") // the name is valid
	return files
}
