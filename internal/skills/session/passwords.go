package session

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"errand/internal/data/sense"
	"errand/internal/guard"
	"errand/internal/guard/secret"
	"errand/internal/page/view"
)

// Redactor is a Host that keeps records of its calls.
type Redactor interface {
	// Redact masks a password in what has been recorded so far. It is called before the browser gets the password.
	Redact(context.Context, Discovery) error
}

// Discovery is a password that nobody declared, or one key of it.
type Discovery struct {
	secret.Password
	// IsNew is true the first time that the session has all of it.
	IsNew bool
	// InCall masks it in the arguments of the call in progress.
	InCall func(arguments string) string
}

// NoteTyping comes before a text is typed into a field. What goes into a password field is masked from then on.
func (s *Session) NoteTyping(ctx context.Context, e *view.Element, text string) error {
	if guard.TakesPassword(e) {
		s.tab.AwaitSnaps() // which mask nothing
		return s.NotePassword(ctx, e, text)
	}
	call := &CallOf(ctx).secrets
	call.typed = append(call.typed, text)
	if recorded := s.Passwords.Hide(text); recorded != text {
		notice := fmt.Sprintf("Masked: the text for %s has a secret's value, so it is recorded as %q.", e, view.Inline(recorded, 200))
		call.notices = append(call.notices, notice)
	}
	return nil
}

// NotePassword has a text masked that was given as the password for a field, or with nil for the current page.
func (s *Session) NotePassword(ctx context.Context, e *view.Element, text string) error {
	if named, _ := s.Secrets.Find(text); named.Name != "" || secret.References.MatchString(text) {
		return nil
	}
	return s.learn(ctx, s.passwordFor(e, text))
}

func (s *Session) passwordFor(e *view.Element, text string) secret.Password {
	p := secret.Password{Value: text, Address: s.URL(), OnPage: guard.NamesPassword(text)}
	if e == nil {
		return p
	}
	p.Address, p.Label, p.Parameter = e.Origin(), e.Name(), e.Attr("name")
	isHeldElsewhere := slices.ContainsFunc(s.page.Fields(), func(other *view.Element) bool {
		return !guard.TakesPassword(other) && other.Value() == text
	})
	p.OnPage = p.OnPage || isHeldElsewhere || sense.Holds(s.page.Heading()+"\n"+s.page.Text(), text)
	return p
}

// learn masks a password in what is to come, and in what has been recorded.
func (s *Session) learn(ctx context.Context, p secret.Password) error {
	if strings.TrimSpace(p.Value) == "" {
		return nil
	}
	if hidden := s.Secrets.Hide(p.Value); secret.References.FindString(hidden) == hidden { // it is a stored one
		return s.expose()
	}
	p.Task = s.Scope.Words()
	p, isNew := s.Passwords.Learn(p)
	for _, c := range s.contexts {
		s.protect(c.Context)
	}
	otherFields := 0
	for _, text := range CallOf(ctx).secrets.typed {
		if text == p.Value {
			otherFields++
		}
	}
	inCall := func(arguments string) string { return p.HideInCall(arguments, otherFields) }
	if err := s.redact(ctx, Discovery{p, isNew, inCall}); err != nil {
		return err
	}
	return s.expose()
}

func (s *Session) redact(ctx context.Context, found Discovery) error {
	if host, records := s.Host.(Redactor); records {
		return host.Redact(ctx, found)
	}
	return nil
}

// NoteKey comes before a key is pressed in a field. In a password field the call is recorded without its key, and
// the keys together are masked as one password once something else is done. key is what pressed types.
func (s *Session) NoteKey(ctx context.Context, e *view.Element, pressed, key string) error {
	isCharacter := utf8.RuneCountInString(key) == 1
	if !guard.TakesPassword(e) || !isCharacter && key != "Backspace" {
		return nil
	}
	s.tab.AwaitSnaps()
	if s.secrets.keyedField != e.ID() {
		if err := s.endKeys(ctx); err != nil {
			return err
		}
	}
	keyed := &s.secrets.keyed
	if keyed.Name == "" {
		s.secrets.keyedField = e.ID()
		*keyed = secret.Password{Name: s.Passwords.NameOf("", e.Origin())}
	}
	_, last := utf8.DecodeLastRuneInString(keyed.Value)
	text := keyed.Value[:len(keyed.Value)-last]
	if isCharacter {
		text = keyed.Value + key
	}
	name := keyed.Name
	*keyed = s.passwordFor(e, text)
	keyed.Name = name

	CallOf(ctx).secrets.isPasswordKey = true
	s.NoteTarget(ctx, (*view.Page).Describe, e)
	one := secret.Password{Name: name, Value: pressed}
	return s.redact(ctx, Discovery{Password: one, InCall: func(arguments string) string { return one.HideInCall(arguments, 0) }})
}

// endKeys learns the password that has been typed key by key, if there is one.
func (s *Session) endKeys(ctx context.Context) error {
	keyed := s.secrets.keyed
	s.secrets.keyed = secret.Password{}
	return s.learn(ctx, keyed)
}
