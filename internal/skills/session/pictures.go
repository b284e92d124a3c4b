package session

import (
	"context"
	"slices"
	"time"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/page/view"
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
	shot, err := s.tab.Screenshot(ctx, browser.ShotOptions{Format: format, Covered: s.confidentialFields()})
	if err != nil {
		return nil
	}
	return shot.Data
}

// confidentialFields are those for a password or a one-time code. A password such as "sunshine" is not masked
// wherever a page has it, and a code may be spread over several boxes, so a picture covers the fields themselves.
func (s *Session) confidentialFields() []*view.Element {
	if s.page == nil {
		return nil
	}
	fields := slices.DeleteFunc(s.page.Fields(), func(e *view.Element) bool { return !isConfidential(e) })
	if boxes := guard.SignInFormOf(s.page).Code; len(boxes) > 1 {
		fields = append(fields, boxes...)
	}
	return fields
}

func isConfidential(e *view.Element) bool {
	return guard.TakesPassword(e) || e.Attr("autocomplete") == "one-time-code"
}

func (s *Session) hasFilledConfidentialField() bool {
	return s.page != nil && slices.ContainsFunc(s.page.Fields(), func(e *view.Element) bool {
		return e.Value() != "" && isConfidential(e)
	})
}

// Snap begins a JPEG of the current tab for the record. It waits only where a secret may have to be masked: if the
// browser has had one, or if one is stored and the page has not just been looked at. With recheck, no earlier look
// counts. The channel gives the picture or is closed with none. It is nil if there can be none.
func (s *Session) Snap(ctx context.Context, recheck bool) <-chan []byte {
	if s.tab == nil || !s.tab.Responds() || s.tab.CheckAllowed() != nil || s.tab.URL() == "about:blank" {
		return nil
	}
	mayShowStored := s.Secrets != nil && (recheck || time.Since(s.looked) >= JustNow)
	if !s.secrets.exposed && !mayShowStored && !s.hasFilledConfidentialField() {
		return s.tab.Snap()
	}
	picture := make(chan []byte, 1)
	picture <- s.Picture(ctx, "jpeg")
	return picture
}
