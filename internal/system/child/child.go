// Package child runs programs that cannot outlive errand, however it ends, and that take
// their own children with them.
package child

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"
)

const (
	// tailSize bounds the output kept to explain a failure.
	tailSize = 4 << 10
	// outputDelay bounds the wait for output from grandchildren that hold the pipe open.
	outputDelay = 200 * time.Millisecond
)

// Process is a running program.
type Process struct {
	cmd          *exec.Cmd
	processGroup processGroup
	done         chan struct{}
	output       tail
}

// Start runs cmd and collects its output. The folder scratch, if named, comes from Scratch and is removed
// after it. On Linux the program's temporary files go too, however it ends. It inherits none of the
// secrets in the environment.
func Start(cmd *exec.Cmd, scratch string) (*Process, error) {
	if _, err := exec.LookPath(cmd.Path); err != nil {
		return nil, err
	}
	if ownTemp && scratch == "" {
		scratch, _ = Scratch() // the program may need none
	}
	if ownTemp && scratch != "" {
		cmd.Env = append(cmd.Environ(), "TMPDIR="+scratch)
	}
	p := &Process{cmd: cmd, done: make(chan struct{})}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &p.output, &p.output, outputDelay
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "ERRAND_SECRET_") })
	var err error
	if p.processGroup, err = startInGroup(cmd, scratch); err != nil {
		_ = os.RemoveAll(scratch)
		return nil, err
	}
	go func() {
		_ = cmd.Wait() // Describe reports how it ended
		p.processGroup.kill()
		_ = os.RemoveAll(scratch)
		close(p.done)
	}()
	return p, nil
}

// PID is the program's process id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Done closes once the program and its children have ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Interrupt asks the program to save its state and end.
func (p *Process) Interrupt() { interrupt(p.cmd.Process) }

// Stop gives the program the time of grace to end by itself, then kills it, and waits.
func (p *Process) Stop(grace time.Duration) {
	select {
	case <-p.done:
	case <-time.After(grace):
		_ = p.cmd.Process.Kill()
		<-p.done
	}
}

// ExitCode may be called once Done has closed. It is -1 after a signal.
func (p *Process) ExitCode() int { return p.cmd.ProcessState.ExitCode() }

// Describe says how the program ended, with its last lines. Call it once Done has closed.
func (p *Process) Describe() string {
	lines := strings.Split(strings.TrimSpace(string(p.output)), "\n")
	last := strings.Join(lines[max(0, len(lines)-3):], "; ")
	if last == "" {
		return p.cmd.ProcessState.String()
	}
	return fmt.Sprintf("%s: %s", p.cmd.ProcessState, last)
}

// Said reports whether the end of the program's output has a text. Call it once Done has closed.
func (p *Process) Said(text string) bool { return strings.Contains(string(p.output), text) }

// tail keeps the end of the output. One goroutine writes it, which has ended when Done closes.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	*t = append(*t, data...)
	*t = (*t)[max(0, len(*t)-tailSize):]
	return len(data), nil
}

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
