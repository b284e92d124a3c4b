package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"errand/internal/engine"
	"errand/internal/service/jobs"
	"errand/internal/workflow"
	"errand/internal/workflow/library"
)

// consent is part of each request that may replace a workflow or break what uses one.
type consent struct {
	Confirmed bool `json:"confirmed,omitempty" jsonschema:"Go ahead with what a 409 has warned of"`
}

// warning refuses such a request until it is confirmed.
type warning struct {
	Replaces string       `json:"replaces,omitempty" jsonschema:"A workflow that has the name already"`
	Breaks   []jobs.Break `json:"breaks,omitempty"`
}

func (w warning) Error() string {
	var parts []string
	if w.Replaces != "" {
		parts = append(parts, "this would replace the workflow "+w.Replaces)
	}
	for _, b := range w.Breaks {
		parts = append(parts, fmt.Sprintf("this would break the %s %s (%s)", b.Kind, b.Name, b.Why))
	}
	return strings.Join(parts, "; ") + ": send it again with confirmed"
}

type workflowText struct {
	Source string `json:"source" jsonschema:"YAML or JSON"`
	Base   string `json:"base,omitempty" jsonschema:"That of the text which it was made from; without it, the name should be free"`
	consent
}

type stepEdit struct {
	workflow.Edit
	Base string `json:"base" jsonschema:"That of the text whose steps were counted"`
	consent
}

type newName struct {
	Name string `json:"name"`
	consent
}

type reversion struct {
	Revision int `json:"revision,omitempty" jsonschema:"By default the last that differs"`
	consent
}

// fault is what is wrong with a text. It is empty for a sound one.
type fault struct {
	Error string `json:"error,omitempty"`
	Line  int    `json:"line,omitempty"`
}

type savedRun struct {
	Notes []string `json:"notes" jsonschema:"What was learned, and how its rehearsal went"`
}

func (s *Server) editingRoutes() []route {
	return []route{
		call("POST /api/runs/{id}/save", "Make a workflow of a run that is done", s.saveRun),
		call("POST /api/workflows/{name}/check", "Say what is wrong with a text, and save nothing", s.checkText),
		act("PUT /api/workflows/{name}", "Save a text as a workflow", editing(s, s.putText)),
		act("POST /api/workflows/{name}/edits", "Change, remove or move a step", editing(s, s.editStep)),
		act("POST /api/workflows/{name}/copy", "Copy a workflow", editing(s, s.copyWorkflow)),
		act("POST /api/workflows/{name}/rename", "Rename a workflow; its schedules and its approval follow", editing(s, s.renameWorkflow)),
		act("POST /api/workflows/{name}/revert", "Go back to a revision", editing(s, s.revert)),
		act("DELETE /api/workflows/{name}", "Remove a workflow; its revisions stay", editing(s, s.removeWorkflow)),
	}
}

// editing does one change of the workflows at a time, so that each is made to the text that it was checked against.
func editing[In any](s *Server, change func(ctx context.Context, name string, in In) error) func(*http.Request, int64, In) error {
	return func(r *http.Request, _ int64, in In) error {
		s.editingTurn.Lock()
		defer s.editingTurn.Unlock()
		err := change(r.Context(), r.PathValue("name"), in)
		if errors.Is(err, library.ErrChanged) {
			return conflict(err)
		}
		if err != nil {
			return badRequest(err)
		}
		return s.Engines.Library.Exchange(r.Context())
	}
}

// warningOf says what it would do to give a name another workflow, or none.
func (s *Server) warningOf(ctx context.Context, name string, next *workflow.Workflow) (warning, error) {
	present, err := s.Engines.Library.Text(name)
	if present == nil {
		return warning{}, err
	}
	replacement := jobs.Replacement{Ref: name, Next: next}
	if plan, err := s.planOf(ctx, name); err == nil {
		replacement.WasApproved = plan.Approved && workflow.Inline(plan.Workflow) != workflow.Inline(next)
	}
	breaks, err := s.Breaks(ctx, s.Engines.Library, replacement)
	return warning{name, breaks}, err
}

// unless is the warning as an error, if there is anything to warn of that has not been confirmed.
func (w warning) unless(c consent) error {
	if c.Confirmed || w.Replaces == "" && len(w.Breaks) == 0 {
		return nil
	}
	return w
}

// checkChange is for a change of the workflow that the person has before them, and checkNew for one that is to have a name.
func (s *Server) checkChange(ctx context.Context, name string, next *workflow.Workflow, c consent) error {
	w, err := s.warningOf(ctx, name, next)
	return errors.Join(err, warning{Breaks: w.Breaks}.unless(c))
}

func (s *Server) checkNew(ctx context.Context, next *workflow.Workflow, c consent) error {
	w, err := s.warningOf(ctx, next.Name, next)
	return errors.Join(err, w.unless(c))
}

func (s *Server) planOf(ctx context.Context, name string) (*library.Plan, error) {
	entry, err := s.Engines.Library.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	return s.Engines.Library.Plan(ctx, entry, engine.BrowserTool)
}

func (s *Server) findOwn(ctx context.Context, name string) (library.Entry, error) {
	entry, err := s.Engines.Library.Find(ctx, name)
	if err != nil {
		return entry, err
	}
	return entry, entry.CheckOwn()
}

func (s *Server) saveRun(r *http.Request, as newName) (savedRun, error) {
	check := func(learned *workflow.Workflow) error { return s.checkNew(r.Context(), learned, as.consent) }
	return jobs.WithEngine(r.Context(), s.Engines, func(e *engine.Engine) (savedRun, error) {
		told, err := e.SaveRun(r.Context(), idOf(r), engine.Saving{Name: as.Name, Check: check})
		return savedRun{strings.Split(told, "\n")}, badRequest(err)
	})
}

// parse checks a text as a run would, and gives it the name.
func (s *Server) parse(ctx context.Context, name, source string) (*workflow.Workflow, error) {
	w, err := workflow.Parse(name, []byte(source))
	if err != nil {
		return nil, err
	}
	err = s.Engines.Use(ctx, func(e *engine.Engine) error {
		_, err := e.NewSession(engine.SessionOptions{}).PlanOf(ctx, library.Entry{Workflow: w, Ref: name, Origin: library.Own})
		return err
	})
	if err != nil {
		return nil, err
	}
	return w.Renamed(name)
}

func (s *Server) checkText(r *http.Request, text workflowText) (fault, error) {
	_, err := s.parse(r.Context(), r.PathValue("name"), text.Source)
	if at, ok := errors.AsType[*workflow.Error](err); ok {
		return fault{at.Err.Error(), at.Line}, nil
	}
	return fault{Error: engine.Explain(err)}, nil
}

func (s *Server) putText(ctx context.Context, name string, text workflowText) error {
	next, err := s.parse(ctx, name, text.Source)
	if err != nil {
		return err
	}
	present, err := s.Engines.Library.Text(name)
	why := "edited"
	switch {
	case err != nil:
	case text.Base == "":
		why, err = "imported", s.checkNew(ctx, next, text.consent)
	case text.Base != baseOf(present):
		err = library.ErrChanged
	default:
		err = s.checkChange(ctx, name, next, text.consent)
	}
	if err != nil {
		return err
	}
	_, err = s.Engines.Library.Save(ctx, next, why)
	return err
}

func (s *Server) editStep(ctx context.Context, name string, edit stepEdit) error {
	entry, err := s.findOwn(ctx, name)
	if err != nil {
		return err
	}
	if edit.Base != baseOf(entry.Source) {
		return library.ErrChanged
	}
	next, err := entry.Edited(edit.Edit)
	if at, ok := errors.AsType[*workflow.Error](err); ok {
		return at.Err // its line is of a text that was never saved
	}
	if err != nil {
		return err
	}
	if err := s.checkChange(ctx, entry.Ref, next, edit.consent); err != nil {
		return err
	}
	_, err = s.Engines.Library.Save(ctx, next, fmt.Sprint("edited step ", edit.Step))
	return err
}

func (s *Server) copyWorkflow(ctx context.Context, name string, as newName) error {
	entry, err := s.Engines.Library.Find(ctx, name)
	if err != nil {
		return err
	}
	if entry.Origin == library.Loose {
		return errors.New("a file is imported by its text")
	}
	copied, err := entry.Renamed(as.Name)
	if err != nil {
		return err
	}
	if err := s.checkNew(ctx, copied, as.consent); err != nil {
		return err
	}
	if _, err := s.Engines.Library.Save(ctx, copied, "copied from "+entry.Ref); err != nil {
		return err
	}
	return s.Engines.Library.CopyPictures(ctx, entry.Ref, as.Name)
}

func (s *Server) renameWorkflow(ctx context.Context, name string, as newName) error {
	entry, err := s.findOwn(ctx, name)
	if err != nil {
		return err
	}
	if strings.EqualFold(as.Name, entry.Ref) { // on many disks that is the same file
		return errors.New("the new name must differ by more than its capitals")
	}
	renamed, err := entry.Renamed(as.Name)
	if err != nil {
		return err
	}
	atNew, err := s.warningOf(ctx, as.Name, renamed)
	if err != nil {
		return err
	}
	atOld, err := s.warningOf(ctx, entry.Ref, nil)
	atNew.Breaks = append(atNew.Breaks, slices.DeleteFunc(atOld.Breaks, func(b jobs.Break) bool { return b.Kind == "schedule" })...)
	if err := errors.Join(err, atNew.unless(as.consent)); err != nil {
		return err
	}
	if err := s.Engines.Library.Rename(ctx, entry, renamed, engine.BrowserTool); err != nil {
		return err
	}
	return s.Redirect(ctx, entry.Ref, as.Name)
}

func (s *Server) revert(ctx context.Context, name string, to reversion) error {
	history, err := s.Engines.Library.History(ctx, name)
	if err != nil {
		return err
	}
	if to.Revision > 0 && to.Revision <= len(history) && workflow.CheckName(name) == nil {
		next, _ := history[to.Revision-1].Workflow() // one that cannot be read is as good as none
		if err := s.checkChange(ctx, name, next, to.consent); err != nil {
			return err
		}
	}
	_, err = s.Engines.Library.Revert(ctx, name, to.Revision)
	return err
}

func (s *Server) removeWorkflow(ctx context.Context, name string, c consent) error {
	if err := s.checkChange(ctx, name, nil, c); err != nil {
		return err
	}
	return s.Engines.Library.Remove(ctx, name)
}
