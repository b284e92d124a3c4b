package server

import (
	"net/http"

	"errand/internal/engine"
	"errand/internal/workflow/library"
)

type workflowList struct {
	Workflows []library.Listing `json:"workflows"`
}

type workflowDetail struct {
	library.Listing
	Source string `json:"source"`
	// Outline says its steps in words, and Secrets names those that it may type.
	Outline   []string           `json:"outline"`
	Secrets   []string           `json:"secrets"`
	Revisions []library.Revision `json:"revisions"`
}

type approval struct {
	Approved bool `json:"approved"`
}

type reversion struct {
	Revision int `json:"revision,omitempty" jsonschema:"By default the last that differs"`
}

func (s *Server) workflowRoutes() []route {
	return []route{
		get("GET /api/workflows", "List the workflows", s.listWorkflows),
		get("GET /api/workflows/{name}", "Get a workflow with its steps and its revisions", s.showWorkflow),
		act("POST /api/workflows/{name}/approval", "Let a workflow have its effects unasked until it changes, or withdraw that", func(r *http.Request, _ int64, a approval) error {
			return s.Engines.Use(r.Context(), func(e *engine.Engine) error {
				plan, err := e.NewSession(engine.SessionOptions{}).Plan(r.Context(), r.PathValue("name"))
				if err != nil {
					return badRequest(err)
				}
				return e.Library.Approve(r.Context(), plan, a.Approved)
			})
		}),
		act("POST /api/workflows/{name}/revert", "Go back to a revision", func(r *http.Request, _ int64, to reversion) error {
			_, err := s.Engines.Library.Revert(r.Context(), r.PathValue("name"), to.Revision)
			return badRequest(err)
		}),
	}
}

func (s *Server) listWorkflows(r *http.Request) (workflowList, error) {
	entries, err := s.Engines.Library.List(r.Context())
	return workflowList{s.Engines.Library.Listings(r.Context(), entries, engine.BrowserTool)}, err
}

func (s *Server) showWorkflow(r *http.Request) (d workflowDetail, err error) {
	shelf := s.Engines.Library
	entry, err := shelf.Find(r.Context(), r.PathValue("name"))
	if err != nil {
		return d, badRequest(err)
	}
	d.Listing, d.Source = shelf.Listings(r.Context(), []library.Entry{entry}, engine.BrowserTool)[0], string(entry.Source)
	if plan, err := shelf.Plan(r.Context(), entry, engine.BrowserTool); err == nil { // or else the listing says why not
		d.Outline, d.Secrets = plan.Outline(nil), plan.Secrets()
	}
	d.Revisions, err = shelf.History(r.Context(), entry.Ref)
	return d, err
}
