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
	server, weights := EmptyOllama(t), TinyModel()
	digest := fmt.Sprintf("sha256:%x", sha256.Sum256(weights))
	err := server.Client.CreateBlob(t.Context(), digest, bytes.NewReader(weights))
	if err == nil {
		request := &api.CreateRequest{Model: Tiny, Files: map[string]string{"tiny.gguf": digest}, Template: "{{ range .Messages }}{{ .Role }}: {{ .Content }}\n{{ end }}assistant:"}
		err = server.Client.Create(t.Context(), request, func(api.ProgressResponse) error { return nil })
	}
	if err != nil {
		t.Fatal(err)
	}
	return server
}
