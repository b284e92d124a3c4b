package skills

import (
	"context"
	"strings"

	"errand/internal/browser"
	"errand/internal/guard"
)

// LinesOf is the visible text of a target, or of the page if that is empty.
func (s *Session) LinesOf(ctx context.Context, target string) ([]string, error) {
	e, err := s.locateIfAny(ctx, target)
	if err != nil {
		return nil, err
	}
	return strings.Split(s.hide(strings.Join(s.page.TextLines(e), "\n")), "\n"), nil
}

// PictureOf is a PNG of a target, or of the whole page if that is empty.
func (s *Session) PictureOf(ctx context.Context, target string) ([]byte, error) {
	e, err := s.locateIfAny(ctx, target)
	if err != nil {
		return nil, err
	}
	shot, err := s.tab.Screenshot(ctx, browser.ShotOptions{Element: e, FullPage: e == nil})
	return shot.Data, err
}

// SentToSignIn reports whether the way to an address has ended on a form for signing in: elsewhere, or in the place of its content.
func (s *Session) SentToSignIn(address string) bool {
	if s.page == nil || guard.WallOf(s.page).Password == nil {
		return false
	}
	return strings.TrimSuffix(s.URL(), "/") != strings.TrimSuffix(address, "/") || guard.OnlySignsIn(s.page) && !namesSignIn(address)
}

func namesSignIn(address string) bool {
	_, rest, _ := strings.Cut(address, "//")
	return loginAddress.MatchString(rest)
}
