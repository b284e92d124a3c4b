package engine

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"errand/internal/guard/site"
	"errand/internal/plan/choice"
	"errand/internal/plan/chore"
	"errand/internal/plan/intent"
	"errand/internal/plan/recall"
	"errand/internal/workflow"
	"errand/internal/workflow/library"
	"errand/tool"
)

// maxRead is how many requests a model plans in the search for a workflow: the new one, and two that were taught.
const maxRead = 3

// knownWorkflow is a workflow that fits a request, with its values and the page to begin on.
type knownWorkflow struct {
	*library.Plan
	params map[string]any
	start  string
}

// fitter reports whether a request is a workflow's own, and with which values.
type fitter func(w *workflow.Workflow, request string) (params map[string]any, fits bool)

// firstPage is the page on which a task begins, or empty if that is no site's.
func (s *Session) firstPage(task Task) string {
	start := cmp.Or(task.URL, s.skills.URL())
	if site.Of(start) == "" {
		return ""
	}
	return start
}

// recall returns the one workflow that fits a task, or nil. A file that cannot be read is no reason not to do the task.
func (s *Session) recall(ctx context.Context, task Task, fit fitter) *knownWorkflow {
	start := s.firstPage(task)
	saved, _ := s.engine.Library.List(ctx)
	remembered, _ := s.engine.Library.Memories(ctx)
	var found *knownWorkflow
	for _, entry := range slices.Concat(saved, remembered) {
		// The first origin with a fit wins, and among remembered runs the latest.
		isOutranked := found != nil && (entry.Origin != found.Entries[0].Origin || entry.Origin == library.Remembered)
		if entry.Err != nil || start != "" && !entry.IsFor(start) || isOutranked {
			continue
		}
		params, fits := fit(entry.Workflow, task.Request)
		if !fits {
			continue
		}
		plan, err := s.Plan(ctx, entry.Ref)
		switch {
		case err != nil:
			s.note("%s fits, but cannot run: %v", entry.Ref, err)
		case plan.Request != entry.Request, plan.Foreign() && !plan.Approved:
		case found != nil:
			s.note("both %s and %s fit the request, so neither is used", found.Ref(), plan.Ref())
			return nil
		default:
			found = &knownWorkflow{plan, params, start}
		}
	}
	return found
}

// recallByPlan is recall for a request in other words than the taught ones.
func (s *Session) recallByPlan(ctx context.Context, task Task) *knownWorkflow {
	s.replaying = true
	defer func() { s.replaying = false }()
	type reading struct {
		meaning recall.Meaning
		err     error
	}
	readings := map[string]reading{}
	read := func(request string) (recall.Meaning, error) {
		r, isRead := readings[request]
		if !isRead && len(readings) == maxRead {
			return recall.Meaning{}, intent.ErrNoPlan
		}
		if !isRead {
			r.meaning, r.err = s.meaningOf(ctx, request, s.memoryFor(ctx, task))
			readings[request] = r
		}
		return r.meaning, r.err
	}
	return s.recall(ctx, task, func(w *workflow.Workflow, request string) (map[string]any, bool) {
		return recall.ByPlan(w, request, read)
	})
}

// memoryFor is what is kept of the site on which a task begins.
func (s *Session) memoryFor(ctx context.Context, task Task) *chore.Memory {
	return s.siteMemory(ctx, originOf(tool.CompleteURL(s.firstPage(task))))
}

// meaningOf labels and plans a request. One that the planner has done on the site needs no model.
func (s *Session) meaningOf(ctx context.Context, request string, memory *chore.Memory) (recall.Meaning, error) {
	var err error
	label, known := memory.Labels[request]
	if !known {
		label, err = intent.LabelOf(ctx, s.skills.Host, request)
	}
	if err != nil {
		return recall.Meaning{}, err
	}
	answers := map[string]choice.Answer{}
	maps.Copy(answers, memory.Answers)
	plan, err := intent.Compile(ctx, intent.NewAdviser(s.skills.Host, answers), request, label)
	return recall.Meaning{Label: label, Plan: plan}, err
}
