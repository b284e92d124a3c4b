package service

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const (
	startTimeout = time.Minute
	startPoll    = 25 * time.Millisecond
)

// LogPath is where a service that no terminal has writes.
func LogPath(home string) string { return filepath.Join(home, "service.log") }

// Start runs `errand serve` with further arguments, so that it outlasts this process, and returns when it is ready.
func Start(ctx context.Context, home string, args ...string) (Address, error) {
	self, err := os.Executable()
	if err = errors.Join(err, os.MkdirAll(home, 0o700)); err != nil {
		return Address{}, err
	}
	log, err := os.OpenFile(LogPath(home), os.O_CREATE|os.O_WRONLY|os.O_TRUNC|os.O_APPEND, 0o600)
	if err != nil {
		return Address{}, err
	}
	defer log.Close()
	cmd := exec.Command(self, append([]string{"serve"}, args...)...)
	// Tools may use the files of the working folder, which should not be wherever the first command happened to be.
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = home, append(os.Environ(), "ERRAND_HOME="+home), log, log, detached()
	if err := cmd.Start(); err != nil {
		return Address{}, err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for deadline := time.After(startTimeout); ; {
		if address, ok := Find(home); ok {
			return address, nil
		}
		select {
		case <-ended:
			if !Running(home) { // or else another command has just started one
				said, _ := os.ReadFile(LogPath(home))
				return Address{}, fmt.Errorf("the service did not start: %s", strings.TrimPrefix(strings.TrimSpace(string(said)), "errand: "))
			}
		case <-deadline:
			return Address{}, fmt.Errorf("the service is not ready after %s: see %s", startTimeout, LogPath(home))
		case <-ctx.Done():
			return Address{}, context.Cause(ctx)
		case <-time.After(startPoll):
		}
	}
}
