package engine

import (
	"context"
	"errors"

	"errand/internal/browser"
)

// Screen is a JPEG of the session's page. It may be called while the session is at work, as may Feed and Want.
func (s *Session) Screen(ctx context.Context) ([]byte, error) {
	if shown := s.shown.Load(); shown != nil {
		return shown.LiveScreenshot(ctx)
	}
	return nil, browser.ErrNoPage
}

// Feed passes on a person's gesture, while the page is handed over to them.
func (s *Session) Feed(ctx context.Context, in browser.Input) error {
	if shown := s.shown.Load(); shown != nil && s.handedOver.Load() {
		return shown.Feed(ctx, in)
	}
	return errors.New("errand has the page: take it over first")
}

// Want has the session hand the page over to the person before its next call.
func (s *Session) Want() { s.wanted.Store(!s.handedOver.Load()) }

// SignIn opens a page and hands it over, as a run of its own.
func (s *Session) SignIn(ctx context.Context, url string) Report {
	return s.record(ctx, "sign in at "+url, url, func(*Report) error {
		if err := s.openPage(ctx, url); err != nil {
			return err
		}
		return s.skills.Ask.Yield(ctx, "Sign in, and then say that you are done.")
	})
}
