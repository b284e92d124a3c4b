package engine

import (
	"context"
	"sync/atomic"

	"errand/internal/browser"
)

// audience is a person who follows a session from elsewhere. A rehearsal has that of the session that it is for.
type audience struct {
	browser.Remote
	// wanted is true once they have asked for the page.
	wanted atomic.Bool
}

// Remote is the session's browser as that person sees it. It may be used while the session is at work, as may Want.
func (s *Session) Remote() *browser.Remote { return &s.audience.Remote }

// Want has the session hand the page over to the person before its next call.
func (s *Session) Want() { s.audience.wanted.Store(!s.audience.IsHandedOver()) }

// SignIn opens a page and hands it over, as a run of its own.
func (s *Session) SignIn(ctx context.Context, url string) Report {
	return s.record(ctx, "sign in at "+url, url, func(*Report) error {
		if err := s.openPage(ctx, url); err != nil {
			return err
		}
		return s.skills.Ask.Yield(ctx, "Sign in, and then say that you are done.")
	})
}
