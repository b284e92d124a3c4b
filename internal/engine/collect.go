package engine

import (
	"context"

	"errand/internal/data/extract"
	"errand/internal/skills/session"
	"errand/tool"
)

// Collect opens a page and makes one call that collects rows, as a run of its own with no agent.
// It returns the rows even with an error, if there are any. say hears the call's summary.
func (s *Session) Collect(ctx context.Context, url string, call tool.Call, say func(string)) (*extract.Table, error) {
	var err error
	report := s.record(ctx, "collect "+url, url, func(report *Report) error {
		leave := s.pilot.Bound(url, url)
		err = s.arrive(session.DrivenBy(ctx, session.Agent), tool.CompleteURL(url), "it a password with `errand secret set`")
		if leave(); err == nil {
			var result tool.Result
			if result, err = s.Registry.Run(ctx, call); err == nil {
				report.Answer = session.ReplyOf(result).Text
				say(report.Answer)
			}
		}
		return err
	})
	if err == nil && report.Error != "" || err != nil && s.hasSecret(err) {
		err = ErrorOf(report)
	}
	return s.Collected(), err
}
