package server

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"errand/internal/engine"
	"errand/internal/guard/site"
	"errand/internal/plan/pilot"
	"errand/tool"
)

// ModelSettings choose the service's model. An empty one is the default.
type ModelSettings struct {
	Model   string `json:"model" jsonschema:"ollama:NAME or openai:NAME"`
	URL     string `json:"url"`
	Context int    `json:"context"`
	// Key is never given out, and stays only as long as the address does.
	Key    string `json:"key,omitempty" jsonschema:"Only written; without it the old one stays, unless url changes"`
	HasKey bool   `json:"has_key,omitempty"`
}

type document map[string]any

func (s *Server) serviceRoutes() []route {
	return []route{
		stream("GET /api/events", "Follow the lists runs, approvals, schedules, workflows, batches, files and installation: each is sent at the start, and whenever it changes", s.events, "topics"),
		get("GET /api/openapi.json", "Get this description", func(*http.Request) (document, error) { return OpenAPI() }),
		get("GET /api/settings/model", "Get the model's settings", func(*http.Request) (ModelSettings, error) { return s.modelSettings(), nil }),
		call("PUT /api/settings/model", "Change them, from the moment when no run is at work", func(_ *http.Request, m ModelSettings) (ModelSettings, error) {
			return s.setModel(m)
		}),
		get("POST /api/settings/model/trial", "Put a request to the model, to see that it answers", s.tryModel),
		get("POST /api/stop", "Stop the service; the runs that this cuts off go on at its next start", func(*http.Request) (nothing, error) {
			s.Stop()
			return nothing{}, nil
		}),
	}
}

func (s *Server) modelSettings() ModelSettings {
	m := s.Engines.Options().Model
	return ModelSettings{Model: m.Name, URL: m.URL, Context: m.Context, HasKey: m.Key != ""}
}

func (s *Server) tryModel(r *http.Request) (engine.ModelTrial, error) {
	options := s.Engines.Options()
	trial, err := engine.TryModel(r.Context(), options.Home, options.Model)
	if err != nil {
		return trial, refusal{http.StatusBadGateway, errors.New(engine.Explain(err))}
	}
	return trial, nil
}

func (s *Server) setModel(m ModelSettings) (ModelSettings, error) {
	m.Model, m.URL = strings.TrimSpace(m.Model), tool.CompleteURL(strings.TrimSpace(m.URL))
	switch kind, name := pilot.SplitModel(m.Model); {
	case m.URL != "" && site.Of(m.URL) == "":
		return m, badRequest(fmt.Errorf("%q is not a web address", m.URL))
	case kind == "openai" && (name == "" || m.URL == ""):
		return m, badRequest(errors.New("an openai: model needs its name and its server's address"))
	case kind == "browser" && name == "":
		return m, badRequest(errors.New("a browser: model needs its name, as the extension's settings show it"))
	case m.Context < 0:
		return m, badRequest(errors.New("the context cannot be negative"))
	}
	old := s.Engines.Options().Model
	m.HasKey = m.Key == "" && m.URL == old.URL
	if err := s.SaveModel(m); err != nil {
		return m, err
	}
	s.Engines.Change(func(o *engine.Options) {
		if o.Model.Name, o.Model.URL, o.Model.Context = m.Model, m.URL, m.Context; !m.HasKey {
			o.Model.Key = m.Key
		}
	})
	return s.modelSettings(), nil
}
