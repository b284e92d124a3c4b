package server

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"os"
	"slices"

	"errand/internal/browser"
	"errand/internal/engine"
	"errand/internal/plan/pilot"
	"errand/internal/setup"
	"errand/internal/setup/ollamad"
)

// readiness says what the service has to work with.
type readiness struct {
	Browser bool `json:"browser"`
	Model   bool `json:"model" jsonschema:"One is named or installed; only a trial shows that it answers"`
	// Offers are the models that this machine can run, the best first.
	Offers []offer `json:"offers"`
}

type offer struct {
	Title     string  `json:"title"`
	Gigabytes float64 `json:"gigabytes" jsonschema:"The most that is downloaded"`
}

type modelChoice struct {
	Title string `json:"title,omitempty" jsonschema:"That of an offer; by default each is tried in turn"`
}

type modelNames struct {
	Models []string `json:"models"`
}

func (s *Server) setupRoutes() []route {
	return []route{
		get("GET /api/setup", "Say whether there is a browser and a model, and which models can be installed", s.readiness),
		get("GET /api/setup/models", "List the models that Ollama has", s.installedModels),
		act("POST /api/setup/browser", "Begin to install a browser with the system's package manager", func(*http.Request, int64, nothing) error {
			return s.installer.start("browser", s.installBrowser)
		}),
		act("POST /api/setup/model", "Begin to install a model, with Ollama if need be, and make it the service's", s.installModel),
		get("GET /api/setup/installation", "Say how far the latest installation has got", s.showInstallation),
		act("DELETE /api/setup/installation", "Stop it; a later one goes on from what was downloaded", func(*http.Request, int64, nothing) error {
			s.installer.stop()
			return nil
		}),
	}
}

func (s *Server) showInstallation(*http.Request) (installation, error) {
	return s.installer.state(), nil
}

func (s *Server) readiness(r *http.Request) (readiness, error) {
	options := s.Engines.Options()
	_, missing := browser.Find(options.Browser.ExecutablePath)
	ready := readiness{
		Browser: missing == nil || options.Browser.Attaches(),
		Model:   engine.HasModel(r.Context(), options.Home, options.Model),
	}
	candidates, err := setup.FittingHere(r.Context())
	for _, candidate := range candidates {
		ready.Offers = append(ready.Offers, offer{candidate.Title, candidate.Download})
	}
	return ready, err
}

// programs installs without a question, since the request is the person's yes.
func (s *Server) programs() setup.Installer {
	return setup.Installer{Home: s.Engines.Options().Home, Output: &s.installer, Dialogue: setup.Dialogue{
		Confirm: func(context.Context, string) (bool, error) { return true, nil },
		Say:     func(text string) { fmt.Fprintln(&s.installer, text) },
	}}
}

func (s *Server) installBrowser(ctx context.Context) error {
	if path, err := browser.Find(""); err == nil {
		return fmt.Errorf("there is a browser already: %s", path)
	}
	return s.programs().Browser(ctx)
}

// ollamaAddress is empty for errand's own Ollama. The address of another kind of server is not Ollama's.
func (s *Server) ollamaAddress() string {
	chosen := s.Engines.Options().Model
	if kind, _ := pilot.SplitModel(chosen.Name); kind != "ollama" {
		return ""
	}
	return chosen.URL
}

func (s *Server) installedModels(r *http.Request) (modelNames, error) {
	server, err := ollamad.Connect(r.Context(), s.Engines.Options().Home, s.ollamaAddress())
	if err != nil {
		return modelNames{}, conflict(err)
	}
	defer server.Close()
	names, err := engine.ChatModels(r.Context(), server)
	return modelNames{names}, withStatus(http.StatusBadGateway, err)
}

func (s *Server) installModel(r *http.Request, _ int64, choice modelChoice) error {
	candidates, err := setup.FittingHere(r.Context())
	if err != nil {
		return err
	}
	candidates = slices.DeleteFunc(candidates, func(c setup.Candidate) bool { return choice.Title != "" && c.Title != choice.Title })
	if len(candidates) == 0 {
		return badRequest(fmt.Errorf("%q is not among the models that this machine can run", choice.Title))
	}
	programs, address := s.programs(), s.ollamaAddress()
	return s.installer.start("model", func(ctx context.Context) error {
		_, _, missing := ollamad.Program(programs.Home)
		if missing != nil && cmp.Or(address, os.Getenv("OLLAMA_HOST")) == "" {
			s.installer.progress("installing Ollama, which runs the model", 0, 0)
			if err := programs.Ollama(ctx); err != nil {
				return err
			}
		}
		server, err := ollamad.Connect(ctx, programs.Home, address)
		if err != nil {
			return err
		}
		defer server.Close()
		name, err := setup.NewPuller(programs.Home, server, s.installer.progress).PullDefault(ctx, candidates, "", programs.Dialogue)
		if err != nil {
			return err
		}
		_, err = s.setModel(ModelSettings{Model: "ollama:" + name, URL: address})
		return err
	})
}
