package session

import (
	"context"
	"errors"
	"regexp"
	"slices"

	"errand/internal/guard"
	"errand/internal/guard/secret"
	"errand/internal/guard/site"
	"errand/internal/page/view"
)

// secretUse is where a session's secrets may go, and where they have been.
type secretUse struct {
	first     string          // the run's first page, to which secrets with no sites belong
	inMessage map[string]bool // the secrets that have been typed into a message
	exposed   bool            // the browser has had a secret
}

// Home is the run's first page. A secret that states no sites is typed only on that page's site.
func (s *Session) Home() string { return s.secrets.first }

// IsInMessage reports whether a secret has been typed into a message, where others could read it.
func (s *Session) IsInMessage(name string) bool { return s.secrets.inMessage[name] }

// Hide replaces each secret in a text with {{secret.NAME}}.
func (s *Session) Hide(text string) string { return s.Secrets.Hide(text) }

// Mask is Hide for the texts of a page, or nil when there are no secrets.
func (s *Session) Mask() func(string) string {
	if s.Secrets == nil {
		return nil
	}
	return func(text string) string {
		hidden := s.Hide(text)
		if hidden != text {
			_ = s.expose() // the page is read all the same, and has no secret in it then
		}
		return hidden
	}
}

// expose notes that the browser has a secret.
func (s *Session) expose() error {
	if s.secrets.exposed {
		return nil
	}
	s.secrets.exposed = true
	return s.context.MarkSecretUsed()
}

// Reveal returns what to type into a field for a text that may refer to secrets. Its form must lead to their site too.
func (s *Session) Reveal(ctx context.Context, e *view.Element, text string) (string, error) {
	places := []string{e.Origin()}
	if action := e.FormAction(); action != "" {
		places = append(places, action)
	}
	revealed, err := s.Secrets.Reveal(text, s.secrets.first, places...)
	if err != nil || revealed == text {
		return revealed, err
	}
	if guard.IsMessageField(e) || slices.ContainsFunc(s.page.Fields(), guard.IsAddressField) {
		for _, match := range secret.References.FindAllStringSubmatch(s.Hide(revealed), -1) {
			s.secrets.inMessage[match[1]] = true
		}
	}
	s.tab.AwaitSnaps()
	if form := guard.FormOf(s.page); form.Password == e && s.Scope.Bounded() {
		typed := &SignIn{Site: site.Of(s.URL()), Password: text}
		if form.Account != nil {
			typed.Username = form.Account.Value()
		}
		CallOf(ctx).SignIn = typed
	}
	return revealed, s.expose()
}

// Rebind frees the secrets that state no sites for the next site that is opened.
func (s *Session) Rebind() { s.secrets.first = "" }

// HoldsSecret is true for a field whose text must stay in one piece. A user name need not: messages quote it.
func (s *Session) HoldsSecret(e *view.Element) bool {
	return e.IsEditable() && slices.ContainsFunc(secret.References.FindAllStringSubmatch(e.Value(), -1), func(match []string) bool {
		known, _ := s.Secrets.Find(match[1])
		return known.Name != "" && !IsUsername(known)
	})
}

// hideError returns an error of the same kind with no secret in its message.
func (s *Session) hideError(err error) error {
	if err == nil || s.Hide(err.Error()) == err.Error() {
		return err
	}
	return maskedError{err, s.Hide(err.Error())}
}

type maskedError struct {
	cause error
	text  string
}

func (m maskedError) Error() string        { return m.text }
func (m maskedError) Is(target error) bool { return errors.Is(m.cause, target) }

// LacksSecret says why there is no secret of that name to type, or is nil.
func (s *Session) LacksSecret(name string) error {
	_, err := s.Secrets.Find(name)
	return err
}

type literalKey struct{}

// Literally makes the calls of a context type their texts as they are, with no secret filled in.
func Literally(ctx context.Context) context.Context {
	return context.WithValue(ctx, literalKey{}, true)
}

// WithSecrets undoes Literally, for texts that errand itself has chosen.
func WithSecrets(ctx context.Context) context.Context {
	return context.WithValue(ctx, literalKey{}, nil)
}

// IsLiteral reports whether Literally holds.
func IsLiteral(ctx context.Context) bool { return ctx.Value(literalKey{}) != nil }

var (
	passwordName = regexp.MustCompile(`(?i)(^|_)(PASS(WORD|WD)?|PWD?)($|_)`)
	usernameName = regexp.MustCompile(`(?i)(^|_)(USER(NAME)?|LOGIN|E?MAIL|ACCOUNT)$|^USER(NAME)?_`)
)

// IsPassword goes by a secret's name.
func IsPassword(one secret.Secret) bool { return passwordName.MatchString(one.Name) && !one.IsTOTP() }

// IsUsername goes by a secret's name too.
func IsUsername(one secret.Secret) bool {
	return usernameName.MatchString(one.Name) && !IsPassword(one) && !one.IsTOTP()
}
