package engine

import (
	"context"
	"errors"
	"strings"

	"errand/internal/extract"
	"errand/tool"
)

// Collect opens a page and makes one call that collects rows, as a run of its own with no agent.
// It returns the rows even with an error, if there are any. say hears the call's summary.
func (s *Session) Collect(ctx context.Context, url string, call tool.Call, say func(string)) (*extract.Table, error) {
	var err error
	report := s.record(ctx, "collect "+url, url, func(report *Report) error {
		if err = s.openPage(ctx, url); err == nil {
			err = s.skills.Arrived()
		}
		if err == nil {
			var result tool.Result
			if result, err = s.Registry.Run(ctx, call); err == nil {
				report.Answer, _, _ = strings.Cut(result.Text, "\n")
				say(report.Answer)
			}
		}
		return err
	})
	if err == nil && report.Error != "" {
		err = errors.New(report.Error)
	}
	rows, _ := s.skills.Data("")
	return rows, err
}
