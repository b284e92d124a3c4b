package rig

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os/exec"
	"testing"

	"github.com/ollama/ollama/api"

	"errand/internal/setup/ollamad"
)

// Tiny is the name under which Ollama installs TinyModel.
const Tiny = "tiny"

// OllamaProgram is the path of the installed Ollama.
func OllamaProgram(t testing.TB) string {
	t.Helper()
	program, err := exec.LookPath("ollama")
	if err != nil {
		t.Fatalf("%v (`make test` installs one)", err)
	}
	return program
}

// EmptyOllama runs a server with no models, on a port and in a folder of its own, until the test ends.
func EmptyOllama(t testing.TB) *ollamad.Server {
	t.Helper()
	server, err := ollamad.Start(t.Context(), OllamaProgram(t), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	return server
}

// Ollama is EmptyOllama with the model Tiny.
func Ollama(t testing.TB) *ollamad.Server {
	t.Helper()
	server := EmptyOllama(t)
	Install(t, server, Tiny, TinyModel(), "{{ range .Messages }}{{ .Role }}: {{ .Content }}\n{{ end }}assistant:")
	return server
}

// Install gives a server a GGUF file as a model, with a template in Ollama's own language or with none.
func Install(t testing.TB, server *ollamad.Server, name string, weights []byte, template string) {
	t.Helper()
	digest := fmt.Sprintf("sha256:%x", sha256.Sum256(weights))
	err := server.Client.CreateBlob(t.Context(), digest, bytes.NewReader(weights))
	if err == nil {
		request := &api.CreateRequest{Model: name, Files: map[string]string{"tiny.gguf": digest}, Template: template}
		request.Parameters = map[string]any{"num_thread": 1} // two would wait for each other on a busy machine
		err = server.Client.Create(t.Context(), request, func(api.ProgressResponse) error { return nil })
	}
	if err != nil {
		t.Fatal(err)
	}
}
