package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"errand/agent"
	"errand/internal/guard/site"
	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/internal/workflow/library"
	"errand/tool"
)

// WorkflowPrefix begins the name of each workflow's tool.
const WorkflowPrefix = "workflow_"

// The most workflows that are offered at once to the agent, and to a client.
const (
	agentWorkflows  = 4
	clientWorkflows = 20
)

// workflowTools are the workflows that a session has as tools. It is safe for concurrent use.
type workflowTools struct {
	mu      sync.Mutex
	entries []library.Entry
	tools   []*tool.Tool
}

// offers reports whether a tool is among the first for the site of an address. With no site, all are.
func (w *workflowTools) offers(name, address string, most int) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	for i, t := range w.tools {
		if most > 0 && (site.Of(address) == "" || w.entries[i].IsFor(address)) {
			if most--; t.Name == name {
				return true
			}
		}
	}
	return false
}

// ListsWorkflow reports whether a client at an address is told of a workflow's tool. It is safe for concurrent use.
func (s *Session) ListsWorkflow(name, address string) bool {
	return s.flows.offers(name, address, clientWorkflows)
}

// WorkflowTools makes the registry's workflows those of the library as it is now, and says what
// that took. It is safe for concurrent use.
func (s *Session) WorkflowTools(ctx context.Context) (added []*tool.Tool, removed []string) {
	entries, _ := s.engine.Library.List(ctx) // `errand workflow list` tells what is wrong
	w := &s.flows
	w.mu.Lock()
	defer w.mu.Unlock()
	old, oldTools := w.entries, w.tools
	w.entries, w.tools = nil, nil
	names := toolNames(entries)
	for _, entry := range entries {
		if entry.Err != nil || entry.Origin == library.Loose {
			continue
		}
		if entry.Origin == library.Shared { // its description is a stranger's words to a model
			if plan, err := s.engine.Library.Plan(ctx, entry, s.Registry.Lookup); err != nil || !plan.Approved {
				continue
			}
		}
		isUnchanged := func(e library.Entry) bool { return e.Ref == entry.Ref && string(e.Source) == string(entry.Source) }
		if i := slices.IndexFunc(old, isUnchanged); i >= 0 && oldTools[i].Name == names[entry.Ref] {
			w.entries, w.tools = append(w.entries, entry), append(w.tools, oldTools[i])
			continue
		}
		if t, err := s.toolOf(entry, names[entry.Ref]); err == nil {
			w.entries, w.tools, added = append(w.entries, entry), append(w.tools, t), append(added, t)
		}
	}
	for _, t := range oldTools {
		if !slices.ContainsFunc(w.tools, func(kept *tool.Tool) bool { return kept.Name == t.Name }) {
			removed = append(removed, t.Name)
		}
	}
	s.Registry.Remove(removed...)
	s.Registry.Add(added...)
	return added, removed
}

func (s *Session) toolOf(entry library.Entry, name string) (*tool.Tool, error) {
	description := fmt.Sprintf("Do the saved chore %s on %s: %s", entry.Ref, strings.Join(entry.Sites, ", "), view.Inline(cmp.Or(entry.Description, entry.Request), 300))
	if len(entry.Effects) > 0 {
		description += fmt.Sprintf(" (it may %s)", joinEffects(entry.Effects))
	}
	return tool.FromSchema(tool.Spec{Name: name, Description: description}, entry.ParamSchema(), func(ctx context.Context, params map[string]any) (tool.Result, error) {
		plan, err := s.Plan(ctx, entry.Ref)
		if err != nil {
			return tool.Result{}, err
		}
		from := s.skills.URL()
		s.inTool = true
		report := s.RunWorkflow(ctx, plan, []map[string]any{params})
		s.inTool = false
		s.skills.Forget()
		did := &trace.Trace{Run: report.Run, Workflow: entry.Ref, Effects: plan.Effects, From: from, To: s.skills.URL(), Changed: true}
		reply := session.Reply{Trace: did}
		// Only the message goes on: a cause such as tool.ErrFatal would end the caller's task too.
		switch report.Status {
		case agent.Done:
		case agent.NeedsHuman:
			return reply.Result(), fmt.Errorf("%s %w: %s", entry.Ref, tool.ErrNeedsHuman, report.Error)
		default:
			return reply.Result(), errors.New(report.Error)
		}
		reply.Text = fmt.Sprintf("%s is done, in %d steps; the page is now %s.", entry.Ref, report.Steps, s.skills.URL())
		reply.Details, reply.Files = []string{report.Answer}, report.Files
		for _, file := range report.Files {
			reply.Details = append(reply.Details, "Saved "+file)
		}
		return reply.Result(), nil
	})
}
