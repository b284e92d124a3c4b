// Package console holds the service's web pages. Those in static/built are compiled from script.
package console

import (
	"embed"
	"io/fs"
)

//go:embed static
var static embed.FS

// Files are all that the console loads.
func Files() fs.FS {
	files, _ := fs.Sub(static, "static") // the name is valid
	return files
}
