//go:build unix

package child

import (
	"os"
	"os/exec"
	"syscall"
)

// The shell leaves a watcher in the new process group and then becomes the program. The
// watcher reads a pipe that only errand holds, so it wakes even after kill -9. A
// parent-death signal would do less: it exists on Linux alone and misses grandchildren.
const watchScript = `exec 9<&0 </dev/null
(
  trap '' TERM
  read -r _ <&9
  kill -TERM 0
  sleep 1
  [ -z "$0" ] || rm -rf -- "$0"
  kill -KILL 0
) >/dev/null 2>&1 3<&- 4>&- &
exec "$@" 9<&-`

type processGroup struct {
	held  *os.File
	group int
}

func startInGroup(cmd *exec.Cmd, scratch string) (processGroup, error) {
	watched, held, err := os.Pipe()
	if err != nil {
		return processGroup{}, err
	}
	defer watched.Close()
	cmd.Args = append([]string{"sh", "-c", watchScript, scratch, cmd.Path}, cmd.Args[1:]...)
	cmd.Path = "/bin/sh"
	cmd.Stdin = watched
	// A group of its own also keeps the terminal's Ctrl-C away, so errand ends it in order.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		_ = held.Close()
		return processGroup{}, err
	}
	return processGroup{held: held, group: cmd.Process.Pid}, nil
}

// kill kills what is left of the group. The watcher is in it, so the id cannot have been reused.
func (t processGroup) kill() {
	_ = syscall.Kill(-t.group, syscall.SIGKILL)
	_ = t.held.Close()
}

func interrupt(process *os.Process) { _ = process.Signal(os.Interrupt) }
