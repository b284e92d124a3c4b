package engine

import (
	"cmp"
	"context"
	"strings"

	"errand/agent"
	"errand/internal/extract"
	"errand/tool"
)

// Collect opens a page and makes one call that collects rows, as a run of its own with no agent.
// It returns the rows even with an error, if there are any. say hears the call's summary.
func (s *Session) Collect(ctx context.Context, url string, call tool.Call, say func(string)) (*extract.Table, error) {
	run, err := s.engine.store.StartRun(ctx, s.options.Door, "collect "+url, url)
	if err != nil {
		return nil, err
	}
	s.run = run
	defer func() { s.run = nil }()
	var summary string
	if err = s.openPage(ctx, url); err == nil {
		err = s.skills.Arrived()
	}
	if err == nil {
		var result tool.Result
		if result, err = s.Registry.Run(ctx, call); err == nil {
			summary, _, _ = strings.Cut(result.Text, "\n")
			say(summary)
		}
	}
	if err != nil {
		s.keepPicture(ctx)
	}
	rows, _ := s.skills.Data("")
	return rows, cmp.Or(err, run.Finish(ctx, string(agent.StatusOf(err)), summary, Explain(err)))
}
