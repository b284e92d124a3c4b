package jobs

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// pageOutProgram gives back the memory that holds the program's own file. That is two thirds of a service
// at rest, which needs little of it, and the system reads the rest again when it is wanted.
func pageOutProgram() {
	self, _ := os.Executable()
	regions, _ := os.ReadFile("/proc/self/maps")
	for line := range strings.Lines(string(regions)) {
		var from, to uintptr
		var access string
		if _, err := fmt.Sscanf(line, "%x-%x %s", &from, &to, &access); err == nil && !strings.Contains(access, "w") && strings.HasSuffix(line, " "+self+"\n") {
			_, _, _ = unix.Syscall(unix.SYS_MADVISE, from, to-from, unix.MADV_PAGEOUT) // it is only advice
		}
	}
}
