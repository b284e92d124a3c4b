package act

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/guard/secret"
	"errand/internal/page/view"
	"errand/tool"
)

// errWholeSecret keeps a secret from being taken apart, after which no mask would know it.
var errWholeSecret = errors.New("a password or a secret is typed whole: replace all of the field's text")

// Type replaces the text of a field.
func (s *Skill) Type(ctx context.Context, e *view.Element, text string, slowly bool) error {
	e, err := s.WithWholeText(ctx, e)
	if err != nil {
		return err
	}
	if err := s.NoteTyping(ctx, e, text); err != nil {
		return err
	}
	defer s.NoteFill(ctx, e, text)()
	e, err = s.PermitTyping(ctx, e, text)
	if err != nil {
		return err
	}
	revealed, err := s.Reveal(ctx, e, text)
	if err != nil {
		return err
	}
	if e.IsCodeEditor() {
		return s.typeCode(ctx, e, revealed)
	}
	if revealed != text {
		return s.Tab().Type(ctx, e, revealed, browser.AtOnce)
	}
	pace := browser.NormalPace
	if slowly {
		pace = browser.Slowly
	}
	return s.put(ctx, e, text, pace)
}

func (s *Skill) typeCode(ctx context.Context, editor *view.Element, text string) error {
	if err := s.Tab().SetCode(ctx, editor, text); err != nil {
		return err
	}
	_, err := s.KnowText(ctx, editor, text)
	return err
}

// replaceInCode sets the whole text anew, since the part may not be drawn.
func (s *Skill) replaceInCode(ctx context.Context, editor *view.Element, part, text string) error {
	editor, err := s.WithWholeText(ctx, editor)
	switch {
	case err != nil:
		return err
	case s.HoldsSecret(editor) || secret.References.MatchString(editor.Held()):
		return errWholeSecret
	case !editor.HoldsPlainly():
		return fmt.Errorf("%s does not give its whole text: replace all of it", editor)
	}
	if times := strings.Count(editor.Held(), part); times != 1 {
		return fmt.Errorf("%q stands %d times in %s: give a part that stands there once", view.Inline(part, 80), times, editor)
	}
	return s.Type(ctx, editor, strings.Replace(editor.Held(), part, text, 1), false)
}

// PermitTyping comes before a field is given a text. It returns the field as it is afterwards.
func (s *Skill) PermitTyping(ctx context.Context, e *view.Element, text string) (*view.Element, error) {
	e, err := s.permit(ctx, s.ForReadOnly(tool.Interact, s.Gate.ReadOnly && !s.onlyLooks(e)), "type into", e)
	if err != nil {
		return nil, err
	}
	s.NoteEntry(e, text, true)
	if guard.FieldOf(e).Kind != guard.Search && (!e.IsMultiline() || guard.IsAddressField(e)) {
		s.Leaks.Mail.Wrote(" " + text)
	}
	return e, s.PermitText(ctx, e.Origin(), "into "+s.Page().Name(e)+" on "+s.Page().Heading(), text)
}

// onlyLooks is true for a field for searching or for signing in.
func (s *Skill) onlyLooks(e *view.Element) bool {
	form := guard.FormOf(s.Page())
	return guard.FieldOf(e).Kind == guard.Search || e == form.Account || e == form.Password || slices.Contains(form.Code, e)
}
