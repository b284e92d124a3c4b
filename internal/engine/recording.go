package engine

import (
	"context"
	"encoding/json"

	"errand/internal/skills"
	"errand/internal/store"
	"errand/internal/workflow"
	"errand/tool"
)

// Record opens a page and journals what the person does there, until they close the window or
// ctx ends. ready is called once they can begin. The run can then be saved like any other.
func (s *Session) Record(ctx context.Context, url string, ready func()) Report {
	return s.record(ctx, "workflow recording at "+url, url, func(report *Report) error {
		open := func() error {
			_, err := s.Registry.Run(skills.Starting(ctx), tool.Call{Name: "browser_navigate", Args: json.RawMessage(workflow.Inline(map[string]string{"url": url}))})
			if err == nil {
				ready()
			}
			return err
		}
		return s.skills.Record(ctx, open, func(d skills.Deed) error {
			report.Steps++
			s.note("%s", d)
			end, err := s.run.Begin(ctx, tool.Call{Name: d.Tool, Args: json.RawMessage(workflow.Inline(d.Args))})
			if err != nil {
				return err
			}
			return end(tool.Outcome{Result: tool.Result{Text: d.Output}, Err: d.Err, Effect: d.Effect, Decision: "allowed by the person, who did it"}, store.Evidence{Trace: workflow.Inline(d.Trace)})
		})
	})
}
