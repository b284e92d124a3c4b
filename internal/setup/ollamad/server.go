// Package ollamad finds the Ollama server to use, and runs one as a child when it must.
package ollamad

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/envconfig"
)

// probeTimeout bounds the question whether a server on this machine is up.
const probeTimeout = 2 * time.Second

// ErrNotInstalled means that there is no Ollama to use or to start.
var ErrNotInstalled = errors.New("no model server is installed: run `errand setup`, or name one with --model-url")

// Server is an Ollama server.
type Server struct {
	URL    string
	Client *api.Client

	stop func() // nil unless errand runs it
}

// Close stops the server if errand started it.
func (s *Server) Close() {
	if s.stop != nil {
		s.stop()
	}
}

// At returns the server at an address, which it does not contact.
func At(address string) (*Server, error) {
	base, err := url.Parse(address)
	if err != nil || base.Host == "" {
		return nil, fmt.Errorf("%q is not the address of an Ollama server, such as http://127.0.0.1:11434", address)
	}
	base.Path = strings.TrimSuffix(strings.TrimSuffix(base.Path, "/"), "/v1")
	return &Server{URL: base.String(), Client: api.NewClient(base, http.DefaultClient)}, nil
}

// Prefix is the folder in which errand's private Ollama is installed.
func Prefix(home string) string { return filepath.Join(home, "runtime") }

// Program returns the path of the person's Ollama, or else of errand's private one.
func Program(home string) (path string, private bool, err error) {
	if path, err := exec.LookPath("ollama"); err == nil {
		return path, false, nil
	}
	folder := "bin"
	if runtime.GOOS == "windows" {
		folder = filepath.Join("Library", "bin")
	}
	if path, err := exec.LookPath(filepath.Join(Prefix(home), folder, "ollama")); err == nil {
		return path, true, nil
	}
	return "", false, ErrNotInstalled
}

// Connect returns the first of: the server at address, the one at OLLAMA_HOST, the person's
// own installation, and errand's private one. It starts either of the last two if need be.
// No port is tried but the one that the person's Ollama is set to use.
func Connect(ctx context.Context, home, address string) (*Server, error) {
	if address != "" {
		return At(address)
	}
	if os.Getenv("OLLAMA_HOST") != "" {
		return At(envconfig.ConnectableHost().String()) // the variable is often 0.0.0.0, which only a server can use
	}
	program, private, err := Program(home)
	if err != nil {
		return nil, err
	}
	if private {
		return Start(ctx, program, filepath.Join(home, "ollama"))
	}
	if theirs, err := At(envconfig.Host().String()); err == nil && theirs.answers(ctx) {
		return theirs, nil
	}
	return Start(ctx, program, "")
}

func (s *Server) answers(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	return s.Client.Heartbeat(ctx) == nil
}
