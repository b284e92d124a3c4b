package session

import (
	"context"
	"time"

	"errand/internal/browser"
)

// pictureTimeout bounds a screenshot that no one asked for, which must not hold up the report of a failure.
const pictureTimeout = 5 * time.Second

// Picture returns a picture of the current tab, or nil. It does not open a browser for that.
func (s *Session) Picture(ctx context.Context, format string) []byte {
	if s.tab == nil || !s.tab.Responds() || s.tab.CheckAllowed() != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), pictureTimeout)
	defer cancel()
	shot, err := s.tab.Screenshot(ctx, browser.ShotOptions{Format: format})
	if err != nil {
		return nil
	}
	return shot.Data
}

// Snap begins a JPEG of the current tab for the record. It waits only where a secret may have to be
// veiled: if the browser has had one, or if the page has not just been looked at. The channel
// gives the picture or is closed with none. It is nil if there can be none.
func (s *Session) Snap(ctx context.Context, failed bool) <-chan []byte {
	switch {
	case s.tab == nil, !s.tab.Responds(), s.tab.CheckAllowed() != nil, s.tab.URL() == "about:blank":
		return nil
	case !s.secrets.exposed && (s.Secrets == nil || !failed && time.Since(s.looked) < JustNow):
		return s.tab.Snap()
	}
	picture := make(chan []byte, 1)
	picture <- s.Picture(ctx, "jpeg")
	return picture
}
