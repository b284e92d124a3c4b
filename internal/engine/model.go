package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"errand/internal/browser/relay"
	"errand/internal/engine/inbrowser"
	"errand/internal/plan/pilot"
	"errand/internal/setup"
	"errand/internal/setup/ollamad"
	"errand/model"
	"errand/model/ollama"
	"errand/model/openai"
)

// ModelOptions choose the model.
type ModelOptions struct {
	// Name is ollama:NAME, openai:NAME or browser:NAME; a bare name is Ollama's. Empty means the best installed one.
	Name string
	URL  string
	Key  string
	// Context is the size in tokens. Zero means the backend's default.
	Context int
	// Silence is how long the server may say nothing. Zero means model.DefaultSilence.
	Silence time.Duration
	// Backend, if not nil, is used in place of all of the above.
	Backend model.Backend
}

// lazyModel connects on first use, and tries again on the next if that fails.
type lazyModel struct {
	home    string
	options ModelOptions

	mu      sync.Mutex
	name    string
	backend model.Backend
	servers *ollamaServers
}

// ollamaServers lets the models at one address share a server.
type ollamaServers struct {
	mu    sync.Mutex
	known map[string]*ollamad.Server
}

func (o *ollamaServers) connect(ctx context.Context, home, address string) (*ollamad.Server, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.known[address] == nil {
		server, err := ollamad.Connect(ctx, home, address)
		if err != nil {
			return nil, err
		}
		o.known[address] = server
	}
	return o.known[address], nil
}

func (o *ollamaServers) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, server := range o.known {
		server.Close()
	}
	clear(o.known)
}

func (m *lazyModel) get(ctx context.Context) (name string, backend model.Backend, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.options.Backend != nil {
		return cmp.Or(m.options.Name, "custom"), m.options.Backend, nil
	}
	if m.backend == nil {
		kind, name := pilot.SplitModel(m.options.Name)
		switch kind {
		case "openai":
			backend, err = m.connectOpenAI(name)
			name += remoteSuffix(m.options.URL)
		case "browser":
			backend = inbrowser.Backend{Name: name, Dial: relay.Dialer(m.home)}
		default:
			name, backend, err = m.connectOllama(ctx, name)
		}
		if err != nil {
			return "", nil, err
		}
		m.name, m.backend = kind+":"+name, backend
	}
	return m.name, m.backend, nil
}

func (m *lazyModel) connectOpenAI(name string) (model.Backend, error) {
	// There is no default address: pages go to no server that the person did not name.
	if name == "" || m.options.URL == "" {
		return nil, errors.New("an openai: model needs its name and its server: add --model-url, such as http://127.0.0.1:8080/v1")
	}
	key := m.options.Key
	if key == "" && strings.HasPrefix(m.options.URL+"/", "https://api.openai.com/") {
		key = os.Getenv("OPENAI_API_KEY")
	}
	return openai.New(openai.Options{URL: m.options.URL, Model: name, Key: key, Context: m.options.Context})
}

func (m *lazyModel) connectOllama(ctx context.Context, name string) (_ string, _ model.Backend, err error) {
	server, err := m.servers.connect(ctx, m.home, m.options.URL)
	if err != nil {
		return "", nil, err
	}
	if name == "" {
		if name, err = DefaultModel(ctx, server); err != nil {
			return "", nil, err
		}
	}
	backend, err := ollama.New(ollama.Options{URL: server.URL, Model: name, Context: m.options.Context})
	return name + remoteSuffix(server.URL), backend, err
}

// ErrNoModel means that the server has no model that errand could use.
var ErrNoModel = errors.New("no model is installed: run `errand setup`")

// DefaultModel is the server's best model of set-up's catalogue, or else its newest that can
// chat and runs on that server.
func DefaultModel(ctx context.Context, server *ollamad.Server) (string, error) {
	names, err := ChatModels(ctx, server)
	if len(names) == 0 {
		return "", cmp.Or(err, ErrNoModel)
	}
	return cmp.Or(setup.Preferred(names), names[0]), nil
}

// ChatModels lists the models that can chat and run on the server itself, the newest first.
func ChatModels(ctx context.Context, server *ollamad.Server) ([]string, error) {
	list, err := server.Client.List(ctx)
	if err != nil {
		return nil, fmt.Errorf("%w: Ollama at %s: %w", model.ErrUnavailable, server.URL, err)
	}
	names := []string{}
	for _, installed := range list.Models {
		if installed.RemoteHost == "" && !strings.Contains(installed.Name, "embed") && !strings.Contains(installed.Details.Family, "bert") {
			names = append(names, installed.Name)
		}
	}
	return names, nil
}

// ModelTrial is what a model has shown by answering a real request.
type ModelTrial struct {
	Model   string  `json:"model"`
	Context int     `json:"context"`
	Seconds float64 `json:"seconds"`
}

func newModel(home string, options ModelOptions) *lazyModel {
	return &lazyModel{home: home, options: options, servers: &ollamaServers{known: map[string]*ollamad.Server{}}}
}

// TryModel puts a request to a model, apart from any engine, which may still be at work with another.
func TryModel(ctx context.Context, home string, options ModelOptions) (ModelTrial, error) {
	m := newModel(home, options)
	defer m.servers.close()
	name, backend, err := m.get(ctx)
	if err != nil {
		return ModelTrial{}, err
	}
	started := time.Now()
	backend = model.Patient{Backend: backend, Silence: options.Silence, Attempts: 1}
	info, err := backend.Load(ctx)
	if err != nil {
		return ModelTrial{}, err
	}
	request := model.Request{Messages: []model.Message{{Role: model.User, Content: `Reply with {"ready": true}.`}}, MaxTokens: 200}
	if !info.NativeCalls {
		request.Schema = json.RawMessage(`{"type":"object","properties":{"ready":{"type":"boolean"}},"required":["ready"],"additionalProperties":false}`)
	}
	reply, err := backend.Chat(ctx, request, nil)
	if err != nil {
		return ModelTrial{}, err
	}
	if request.Schema != nil && !json.Valid([]byte(reply.Content)) {
		return ModelTrial{}, fmt.Errorf("%s answered, but its server did not hold it to a schema: update the server, or use --calls native", name)
	}
	return ModelTrial{name, info.Context, time.Since(started).Seconds()}, nil
}

// HasModel is true if a model is named or installed. Whether it answers is for TryModel to say.
func HasModel(ctx context.Context, home string, options ModelOptions) bool {
	if options.Name != "" {
		return true
	}
	m := newModel(home, options)
	defer m.servers.close()
	_, _, err := m.get(ctx)
	return err == nil
}
