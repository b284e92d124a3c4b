package engine

import (
	"context"
	"fmt"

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

// arrive opens a page that is to be read with no model, which would take an error or a form for signing in for its content.
func (s *Session) arrive(ctx context.Context, url, remedy string) error {
	err := s.openPage(ctx, url)
	if err == nil {
		err = s.skills.Arrived()
	}
	if err == nil && s.skills.SignIn.SentToSignIn(url) {
		err = session.NeedsPerson(fmt.Sprintf("%s asks to sign in: do that with `errand login` or in the console, or give %s", url, remedy))
	}
	return err
}
