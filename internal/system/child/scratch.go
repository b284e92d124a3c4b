package child

import (
	"os"
	"runtime"
)

const (
	// ownTemp is true where programs take their folder for temporary files from TMPDIR, and a killed one leaves them there.
	ownTemp = runtime.GOOS == "linux"
	// maxTemp is the longest TMPDIR below which the path of a browser's socket stays within the system's 107 bytes.
	maxTemp = 107 - len("/errand-1234567890/com.google.chrome.for.testing.XXXXXX/SingletonSocket")
)

// Scratch makes a folder for Start.
func Scratch() (string, error) {
	if ownTemp && len(os.TempDir()) > maxTemp {
		if scratch, err := os.MkdirTemp("/tmp", "errand-"); err == nil {
			return scratch, nil
		}
	}
	return os.MkdirTemp("", "errand-")
}
