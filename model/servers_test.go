package model_test

import (
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"errand/internal/rig"
	"errand/internal/system/child"
	"errand/model"
	"errand/model/ollama"
	"errand/model/openai"
)

// server is a kind of server, with the ways in which it rightly differs from the others.
type server struct {
	start   func(t *testing.T) (url string)
	connect func(url, name string) (model.Backend, error)

	isBlind, takesTools, tellsNoOdds, takesAnyName bool
	// mayReorder is for a route on which errand cannot keep the order of a schema's keys.
	mayReorder bool
	// followsOrders is for a stand-in, whose model makes calls.
	followsOrders bool
}

// The Ollama is the first on the PATH. To try another version, put that first.
var servers = map[string]server{
	"Ollama":                           {start: startOllama, connect: asOllama, isBlind: true},
	"Ollama with the file's template":  {start: startOllamaWithFile, connect: asOllama, isBlind: true},
	"Ollama's compatible route":        {start: startOllamaWithFile, connect: asOpenAI, mayReorder: true},
	"llama-server":                     {start: startLlamaServer, connect: asOpenAI, takesTools: true, takesAnyName: true},
	"a stand-in for DeepSeek":          deepSeek.server(),
	"a stand-in for Gemini":            gemini.server(),
	"a stand-in for OpenAI":            openAI.server(),
	"a stand-in for Anthropic's route": anthropic.server(),
}

func asOllama(url, name string) (model.Backend, error) {
	return ollama.New(ollama.Options{URL: url, Model: name, Context: 512})
}

func asOpenAI(url, name string) (model.Backend, error) {
	return openai.New(openai.Options{URL: url, Model: name})
}

func startOllama(t *testing.T) string { return rig.Ollama(t).URL }

// From 0.30, Ollama runs a file's own template by another route than one of its own.
func startOllamaWithFile(t *testing.T) string {
	started := rig.EmptyOllama(t)
	rig.Install(t, started, rig.Tiny, rig.TinyChatModel(), "")
	return started.URL
}

func startLlamaServer(t *testing.T) string {
	program, err := exec.LookPath("llama-server")
	if err != nil {
		t.Skip("llama-server is not on the PATH")
	}
	file := filepath.Join(t.TempDir(), "tiny.gguf")
	if err := os.WriteFile(file, rig.TinyChatModel(), 0o600); err != nil {
		t.Fatal(err)
	}
	address, _ := url.Parse(rig.DeadURL())
	process, err := child.Start(exec.Command(program, "--offline", "--model", file, "--port", address.Port(), "--threads", "1"), "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { process.Stop(0) })
	rig.Eventually(t, "llama-server to start", func() bool {
		response, err := http.Get(address.String() + "/health")
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	})
	return address.String()
}
