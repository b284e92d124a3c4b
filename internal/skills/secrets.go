package skills

import (
	"context"
	"errors"
	"slices"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/guard/secret"
	"errand/internal/page/view"
)

func (s *Session) hide(text string) string { return s.options.Secrets.Hide(text) }

// mask is hide for the texts of a page, or nil when there are no secrets.
func (s *Session) mask() func(string) string {
	if s.options.Secrets == nil {
		return nil
	}
	return func(text string) string {
		hidden := s.hide(text)
		if hidden != text {
			_ = s.expose() // the page is read all the same, and has no secret in it then
		}
		return hidden
	}
}

// expose notes that the browser has a secret.
func (s *Session) expose() error {
	if s.exposed {
		return nil
	}
	s.exposed = true
	return s.context.Expose()
}

// reveal returns what to type into a field for a text that may refer to secrets. Its form must lead to their site too.
func (s *Session) reveal(e *view.Element, text string) (string, error) {
	places := []string{e.Origin()}
	if action := e.FormAction(); action != "" {
		places = append(places, action)
	}
	revealed, err := s.options.Secrets.Reveal(text, s.first, places...)
	if err != nil || revealed == text {
		return revealed, err
	}
	if guard.IsMessageField(e) || slices.ContainsFunc(s.page.Fields(), guard.IsAddressField) {
		for _, match := range secret.References.FindAllStringSubmatch(s.hide(revealed), -1) {
			s.inMessage[match[1]] = true
		}
	}
	s.tab.AwaitSnaps()
	s.noteSignIn(e, text)
	return revealed, s.expose()
}

// Rebind frees the secrets that state no sites for the next site that is opened.
func (s *Session) Rebind() { s.first = "" }

// errWholeSecret keeps a secret from being taken apart, after which no mask would know it.
var errWholeSecret = errors.New("a password or a secret is typed whole: replace all of the field's text")

// holdsSecret is true for a field whose text must stay in one piece. A user name need not: messages quote it.
func (s *Session) holdsSecret(e *view.Element) bool {
	return e.IsEditable() && slices.ContainsFunc(secret.References.FindAllStringSubmatch(e.Value(), -1), func(match []string) bool {
		known, _ := s.options.Secrets.Find(match[1])
		return known.Name != "" && !isUsername(known)
	})
}

// enter replaces the text of a field.
func (s *Session) enter(ctx context.Context, e *view.Element, text string, slowly bool) error {
	e, err := s.permitTyping(ctx, e, text)
	revealed, pace := text, browser.Briskly
	if err == nil && ctx.Value(literalKey{}) == nil {
		revealed, err = s.reveal(e, text)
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

// hideError returns an error of the same kind with no secret in its message.
func (s *Session) hideError(err error) error {
	if err == nil || s.hide(err.Error()) == err.Error() {
		return err
	}
	return maskedError{err, s.hide(err.Error())}
}

type maskedError struct {
	cause error
	text  string
}

func (m maskedError) Error() string        { return m.text }
func (m maskedError) Is(target error) bool { return errors.Is(m.cause, target) }
