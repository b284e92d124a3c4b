package server

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"strconv"

	"errand/internal/engine"
	"errand/internal/workflow"
	"errand/internal/workflow/library"
)

type workflowList struct {
	Workflows []workflowListing `json:"workflows"`
}

type workflowListing struct {
	library.Listing
	Asks []string `json:"asks,omitempty" jsonschema:"The effects that a run would ask about, given all that is allowed now"`
}

type workflowDetail struct {
	workflowListing
	Source string `json:"source"`
	Base   string `json:"base" jsonschema:"Names this text of it, for a change to refer to"`
	// Outline says its steps in words, and Secrets names those that it may type.
	Outline   []string           `json:"outline"`
	Steps     []numberedStep     `json:"steps"`
	Secrets   []string           `json:"secrets"`
	Revisions []library.Revision `json:"revisions"`
}

// numberedStep is a step without those inside it, which follow it with a greater depth.
type numberedStep struct {
	Number  int              `json:"number"`
	Depth   int              `json:"depth"`
	Instead bool             `json:"instead,omitempty" jsonschema:"It is done if the step that holds it fails"`
	First   bool             `json:"first,omitempty"`
	Last    bool             `json:"last,omitempty"`
	Step    any              `json:"step" jsonschema:"As in the workflow's own schema"`
	Values  []workflow.Value `json:"values"`
	Picture bool             `json:"picture,omitempty"`
}

type approval struct {
	Approved bool `json:"approved"`
}

func (s *Server) workflowRoutes() []route {
	return []route{
		get("GET /api/workflows", "List the workflows", s.listWorkflows),
		get("GET /api/workflows/{name}", "Get a workflow with its steps and its revisions", s.showWorkflow),
		download("GET /api/workflows/{name}/pictures/{step}", "Get a JPEG of a step's target, as a run has found it", s.targetPicture),
		act("POST /api/workflows/{name}/approval", "Let a workflow have its effects unasked until it changes, or withdraw that", func(r *http.Request, _ int64, a approval) error {
			return s.Engines.Use(r.Context(), func(e *engine.Engine) error {
				plan, err := e.NewSession(engine.SessionOptions{}).Plan(r.Context(), r.PathValue("name"))
				if err != nil {
					return badRequest(err)
				}
				return e.Library.Approve(r.Context(), plan, a.Approved)
			})
		}),
	}
}

func (s *Server) listings(r *http.Request, entries ...library.Entry) ([]workflowListing, error) {
	asking, err := engine.NewAsking(s.Store, s.Engines.Options())
	if err != nil {
		return nil, err
	}
	listings := []workflowListing{}
	for _, one := range s.Engines.Library.Listings(r.Context(), entries, engine.BrowserTool) {
		listings = append(listings, workflowListing{one, asking.About(one)})
	}
	return listings, nil
}

func (s *Server) listWorkflows(r *http.Request) (workflowList, error) {
	entries, err := s.Engines.Library.List(r.Context())
	if err != nil {
		return workflowList{}, err
	}
	listings, err := s.listings(r, entries...)
	return workflowList{listings}, err
}

func baseOf(source []byte) string { return fmt.Sprintf("%.12x", sha256.Sum256(source)) }

// showWorkflow gives the text of an own workflow that cannot be read too, so that it can be put right.
func (s *Server) showWorkflow(r *http.Request) (d workflowDetail, err error) {
	shelf := s.Engines.Library
	entry, err := shelf.Find(r.Context(), r.PathValue("name"))
	var source []byte
	switch {
	case err == nil:
		source = entry.Source
	case entry.Origin == library.Own:
		source, err = shelf.Text(entry.Ref)
	}
	if err != nil {
		return d, badRequest(err)
	}
	listings, err := s.listings(r, entry)
	if err != nil {
		return d, err
	}
	d = workflowDetail{workflowListing: listings[0], Source: string(source), Base: baseOf(source)}
	if entry.Err == nil {
		d.Steps = s.numbered(r, entry.Ref, entry.Steps, numberedStep{}, nil)
		if plan, err := shelf.Plan(r.Context(), entry, engine.BrowserTool); err == nil { // or else the listing says why not
			d.Outline, d.Secrets = plan.Outline(nil), plan.Secrets()
		}
	}
	d.Revisions, err = shelf.History(r.Context(), entry.Ref)
	return d, err
}

// numbered adds steps to a list in the order of Steps.All. Each has the depth of like.
func (s *Server) numbered(r *http.Request, ref string, steps workflow.Steps, like numberedStep, list []numberedStep) []numberedStep {
	for i, step := range steps {
		one, alone := like, step
		alone.Steps, alone.OnError = nil, nil
		one.Number, one.Step, one.Values = len(list)+1, alone, step.Values()
		one.First, one.Last = i == 0, i == len(steps)-1
		if step.Target != nil {
			picture, _ := s.Engines.Library.Picture(r.Context(), ref, step.Target) // it is shown without one
			one.Picture = len(picture) > 0
		}
		list = s.numbered(r, ref, step.Steps, numberedStep{Depth: like.Depth + 1}, append(list, one))
		list = s.numbered(r, ref, step.OnError, numberedStep{Depth: like.Depth + 1, Instead: true}, list)
	}
	return list
}

func (s *Server) targetPicture(r *http.Request) (string, []byte, error) {
	entry, err := s.Engines.Library.Find(r.Context(), r.PathValue("name"))
	if err != nil {
		return "", nil, badRequest(err)
	}
	number, _ := strconv.Atoi(r.PathValue("step")) // zero is no step's
	step, err := entry.StepWithTarget(number)
	if err != nil {
		return "", nil, badRequest(err)
	}
	picture, err := s.Engines.Library.Picture(r.Context(), entry.Ref, step.Target)
	if err == nil && len(picture) == 0 {
		err = fmt.Errorf("no run has come to step %d yet: %w", number, fs.ErrNotExist)
	}
	return "target.jpg", picture, err
}
