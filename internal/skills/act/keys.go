package act

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"unicode/utf8"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/internal/skills/session"
)

// maxKeyed bounds, in bytes, the text typed key by key that is checked as one.
const maxKeyed = 200

type pressArgs struct {
	Key string `json:"key"`
}

func (s *Skill) pressKey(ctx context.Context, args pressArgs) (session.Reply, error) {
	scrolls, err := s.Press(ctx, args.Key)
	if err != nil {
		return session.Reply{}, err
	}
	if scrolls {
		return s.ReportScreen(ctx, "Pressed "+args.Key+".")
	}
	return s.Report(ctx, "Pressed "+args.Key+".")
}

// Press presses a key on the focused element, and reports whether it is one that scrolls.
func (s *Skill) Press(ctx context.Context, key string) (scrolls bool, err error) {
	chord, err := browser.ParseChord(key)
	if err != nil {
		return false, err
	}
	if _, err := s.Look(ctx); err != nil {
		return false, err
	}
	focus, err := s.Tab().Focused(ctx)
	if err != nil {
		return false, err
	}
	e := s.Page().At(focus)
	if e == nil {
		e = s.Page().Root()
	}
	if err := s.NoteKey(ctx, e, key, chord.Key()); err != nil {
		return false, err
	}
	s.NoteKeyUse(ctx, e, chord.Key())
	before := s.Page()
	if err := s.permitKey(ctx, guard.Chord{Key: chord.Key(), Held: chord.Held()}, view.Inline(key, 40), e); err != nil {
		return false, err
	}
	if s.Page() != before {
		if now, err := s.Tab().Focused(ctx); err != nil || now != focus {
			return false, fmt.Errorf("the focus has left %s: click it and press the key again", e)
		}
	}
	scrolls = slices.Contains([]string{"PageDown", "PageUp", "Home", "End"}, chord.Key()) && !e.IsEditable()
	return scrolls, s.Tab().Press(ctx, chord, focus.Frame)
}

func (s *Skill) permitKey(ctx context.Context, chord guard.Chord, name string, e *view.Element) error {
	setting := s.Page().SettingOf(e)
	effect, control := guard.Key(chord, setting)
	permit := s.permit
	if chord.Key == "Enter" && len(chord.Held) == 0 && s.waitsForRequest(effect, s.Page().SettingOf(cmp.Or(control, e))) {
		permit = s.permitOnSuspicion
	}
	letter := utf8.RuneCountInString(chord.Key) == 1
	edits, presses := letter || chord.Key == "Backspace" || chord.Key == "Delete", !e.IsEditable() && (chord.Key == "Enter" || chord.Key == " ")
	switch {
	case chord.Key == "Tab" || chord.Key == "Escape": // these only move on
		s.Leaks.Mail.Watch(s.Page())
		s.BeginInput(ctx, "press "+name+" in", setting, "")
		return nil
	case s.HoldsSecret(e) && (edits || chord.Key == "Enter" && e.IsMultiline() && effect.Harmless()):
		return errWholeSecret
	case !s.Gate.ReadOnly:
	case presses:
		effect = s.ForReadOnly(effect, guard.Alters(setting))
	case edits:
		effect = s.ForReadOnly(effect, !s.onlyLooks(e))
	}
	action := "press " + name + " in"
	if text := e.Value(); control != nil && !e.IsField() {
		action, e = "press "+name+" for", control
	} else if text != "" {
		action = fmt.Sprintf("press %s after %q in", name, view.Inline(text, 200))
	}
	e, err := permit(ctx, effect, action, e)
	if err == nil && chord.Key == "Enter" {
		s.Judge.Amend(func(cause *guard.Cause) { cause.Submits = cause.Submits || cause.Edits })
	}
	if err != nil || !letter {
		return err
	}
	s.Leaks.Mail.Wrote(chord.Key)
	s.keyed = s.keyed[max(0, len(s.keyed)-maxKeyed):] + chord.Key
	s.NoteEntry(e, e.Value()+chord.Key, true)
	if s.Leaks.Caution(e.Origin(), s.keyed) == "" {
		return nil
	}
	if err = s.PermitText(ctx, e.Origin(), "key by key on "+s.Page().Heading(), s.keyed); err == nil {
		s.keyed = ""
	}
	return err
}
