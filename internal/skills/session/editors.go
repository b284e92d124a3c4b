package session

import (
	"context"

	"errand/internal/page/view"
)

// WithWholeText asks a code editor for all of its text, which it draws only in part, and returns the editor on a
// look that has that text. Any other element, or nil, is returned as it is.
func (s *Session) WithWholeText(ctx context.Context, e *view.Element) (*view.Element, error) {
	if e == nil || !e.IsCodeEditor() {
		return e, nil
	}
	text, err := s.tab.Code(ctx, e)
	if err != nil || text == "" && e.Value() != "" {
		return e, err
	}
	return s.KnowText(ctx, e, text)
}

// KnowText takes a look at the page on which a code editor has this whole text, and returns the editor on it.
func (s *Session) KnowText(ctx context.Context, editor *view.Element, text string) (*view.Element, error) {
	page, err := s.Look(ctx)
	if err != nil {
		return nil, err
	}
	now := page.At(editor.Address())
	if now == nil {
		return editor, nil
	}
	if mask := s.Mask(); mask != nil {
		text = mask(text)
	}
	page.KnowText(now, text)
	return now, nil
}
