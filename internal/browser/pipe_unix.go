//go:build !windows

package browser

import (
	"os"
	"os/exec"
)

// passPipes gives the browser its ends of the debugging pipe, as descriptors 3 and 4.
func passPipes(cmd *exec.Cmd, reads, writes *os.File) error {
	cmd.ExtraFiles = []*os.File{reads, writes}
	return nil
}
