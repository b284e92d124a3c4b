package engine

import (
	"context"
	"errors"
	"fmt"

	"errand/internal/skills/session"
	"errand/internal/skills/signin"
	"errand/tool"
)

// arrive opens a page that is to be read with no model, which would take an error, a form for signing in, or the place
// where a site has sent it instead, for its content.
func (s *Session) arrive(ctx context.Context, url, remedy string) error {
	if err := s.reach(ctx, url); err != nil {
		return err
	}
	if s.skills.SignIn.SentToSignIn(url) {
		return session.NeedsPerson(fmt.Sprintf("%s asks to sign in: do that with `errand login` or in the console, or give %s", url, remedy))
	}
	return s.skills.CheckNotAstray(ctx, url)
}

// reach opens a page, signs in if that is asked for and errand can, and opens the page again if that has led elsewhere.
func (s *Session) reach(ctx context.Context, url string) error {
	if err := s.openPage(ctx, url); err != nil {
		return err
	}
	if err := s.skills.Arrived(); err != nil {
		return err
	}
	// An application may find that it is signed out only when a slow request is answered.
	if err := s.skills.AwaitLoading(ctx, func() bool { return false }); err != nil {
		return err
	}
	if s.skills.SignIn.Remedy() != "" && s.skills.SignIn.SentToSignIn(url) {
		if _, err := s.Registry.Run(ctx, tool.Call{Name: signin.Tool, Args: []byte("{}")}); err != nil {
			return err
		}
	}
	if s.skills.IsAt(url) || !s.skills.SignIn.HasSignedIn() {
		return nil
	}
	if err := s.skills.Tab().Navigate(ctx, url); err != nil {
		return err
	}
	_, err := s.skills.Look(ctx)
	return errors.Join(err, s.skills.Arrived())
}

// isUnloaded is true for the errors of session.AwaitContent.
func isUnloaded(err error) bool {
	return errors.Is(err, session.ErrStillLoading) || errors.As(err, new(*session.FetchError))
}
