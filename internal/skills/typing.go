package skills

import (
	"context"
	"errors"
	"slices"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/tool"
)

// errWholeSecret keeps a secret from being taken apart, after which no mask would know it.
var errWholeSecret = errors.New("a password or a secret is typed whole: replace all of the field's text")

// enter replaces the text of a field.
func (s *actSkill) enter(ctx context.Context, e *view.Element, text string, slowly bool) error {
	e, err := s.permitTyping(ctx, e, text)
	revealed, pace := text, browser.Briskly
	if err == nil && !IsLiteral(ctx) {
		revealed, err = s.reveal(ctx, e, text)
	}
	if err != nil {
		return err
	}
	if revealed != text {
		return s.tab.Type(ctx, e, revealed, browser.AtOnce)
	}
	if slowly {
		pace = browser.Slowly
	}
	return s.put(ctx, e, text, pace)
}

// permitTyping comes before a field is given a text. It returns the field as it is afterwards.
func (s *actSkill) permitTyping(ctx context.Context, e *view.Element, text string) (*view.Element, error) {
	e, err := s.permit(ctx, s.raise(tool.Interact, s.Gate.ReadOnly && !s.onlyLooks(e)), "type into", e)
	if err != nil {
		return nil, err
	}
	if guard.FieldOf(e).Kind != guard.Search && (!e.IsMultiline() || guard.IsAddressField(e)) {
		s.Leaks.Mail.Wrote(" " + text)
	}
	return e, s.tell(ctx, e.Origin(), "into "+s.page.Name(e)+" on "+s.page.Heading(), text)
}

// onlyLooks is true for a field for searching or for signing in.
func (s *actSkill) onlyLooks(e *view.Element) bool {
	form := guard.FormOf(s.page)
	return guard.FieldOf(e).Kind == guard.Search || e == form.Account || e == form.Password || slices.Contains(form.Code, e)
}
