package ollamad

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"errand/internal/system/child"
)

const (
	// startTimeout allows for the search for graphics cards that Ollama makes first.
	startTimeout = 90 * time.Second
	startPoll    = 50 * time.Millisecond
	// restartPause keeps a server that crashes at once from using a core.
	restartPause = 250 * time.Millisecond
)

// PromptCache is how many MiB of earlier prompts a server may keep. From 0.30 Ollama would keep 8192, which is more
// than a laptop has to spare. This much still holds the opening that a plan's questions share.
const PromptCache = "512"

// Start runs Ollama on a free port of this machine, and again on the same port whenever it
// ends, until Close. With a dir, its models and its key are kept there and not in the person's.
func Start(ctx context.Context, program, dir string) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	address := listener.Addr().String()
	_ = listener.Close()
	// Of two values the later counts, so the person's own size of the cache is kept.
	env := append([]string{"LLAMA_ARG_CACHE_RAM=" + PromptCache}, os.Environ()...)
	env = append(env, "OLLAMA_HOST="+address, "OLLAMA_NO_CLOUD=1")
	if dir != "" {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return nil, err
		}
		env = append(env, "HOME="+dir, "USERPROFILE="+dir, "OLLAMA_MODELS="+filepath.Join(dir, "models"))
	}
	launch := func() (*child.Process, error) {
		cmd := exec.Command(program, "serve")
		cmd.Env = env
		return child.Start(cmd, "")
	}
	server, err := At("http://" + address)
	if err != nil {
		return nil, err
	}
	process, err := launch()
	if err != nil {
		return nil, fmt.Errorf("cannot start Ollama: %w", err)
	}
	if err := server.awaitStart(ctx, process); err != nil {
		process.Stop(0)
		return nil, err
	}
	supervising, cancel := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		supervise(supervising, process, launch)
	}()
	server.stop = func() {
		cancel()
		<-stopped
	}
	return server, nil
}

func (s *Server) awaitStart(ctx context.Context, process *child.Process) error {
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, fmt.Errorf("no answer from Ollama within %s of its start: run `errand doctor`", startTimeout))
	defer cancel()
	for !s.answers(ctx) {
		select {
		case <-process.Done():
			return fmt.Errorf("cannot start Ollama (%s): run `errand setup`", process.Describe())
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(startPoll):
		}
	}
	return nil
}

func supervise(ctx context.Context, process *child.Process, launch func() (*child.Process, error)) {
	for {
		select {
		case <-ctx.Done():
			process.Stop(0)
			return
		case <-process.Done():
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(restartPause):
		}
		if next, err := launch(); err == nil {
			process = next
		}
	}
}
