package act

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"errand/internal/guard/secret"
	"errand/internal/page/view"
	"errand/internal/skills/session"
)

// separators part an addition from what a field holds. An empty field needs none.
const separators = " \t\r\n,;，；、"

// add types a text at the end of a field's own, or at its start, and makes sure that the field has kept its own.
func (s *Skill) add(ctx context.Context, e *view.Element, text string, atStart bool) error {
	e, err := s.WithWholeText(ctx, e)
	if err != nil {
		return err
	}
	held := e.Held()
	whole := held + text
	if atStart {
		whole = text + held
	}
	switch {
	case e.IsPassword() || s.HoldsSecret(e) || !session.IsLiteral(ctx) && secret.References.MatchString(text):
		return cmp.Or(s.NoteTyping(ctx, e, text), errWholeSecret)
	case !e.IsEditable():
		return fmt.Errorf("%s does not take text", e)
	case strings.TrimSpace(held) == "":
		return s.Type(ctx, e, strings.Trim(text, separators), false)
	case e.IsCodeEditor() && e.HoldsPlainly():
		return s.Type(ctx, e, whole, false)
	}
	s.NoteFill(ctx, e, whole)()
	if e, err = s.PermitTyping(ctx, e, text); err != nil {
		return err
	}
	if err := s.Tab().Add(ctx, e, text, atStart); err != nil {
		return err
	}
	page, err := s.Look(ctx)
	if err != nil {
		return err
	}
	packed := func(text string) string { return strings.Join(strings.Fields(text), "") }
	if now := page.At(e.Address()); now != nil && packed(now.Held()) != packed(whole) {
		return fmt.Errorf("%s holds %q, and not its earlier text with the addition", e, view.Inline(now.Held(), 200))
	}
	return nil
}
