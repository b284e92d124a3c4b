package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"errand/internal/browser"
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

	masked  sync.Map    // the references that have been put in the place of values
	dotted  atomic.Bool // a picture or a script has had dots in the place of one
	notices []string    // of data that masking has changed

	// keyed is the password that is being typed key by key, so far.
	keyed      secret.Password
	keyedField view.NodeID
}

// callSecrets is what one call has done that bears on secrets.
type callSecrets struct {
	typed         []string // into fields that are not for passwords
	isPasswordKey bool
	notices       []string // of files and typed texts in which a secret was masked
}

// Home is the run's first page. A secret that states no sites is typed only on that page's site.
func (s *Session) Home() string { return s.secrets.first }

// IsInMessage reports whether a secret has been typed into a message, where others could read it.
func (s *Session) IsInMessage(name string) bool { return s.secrets.inMessage[name] }

// Hide replaces each secret in a text with {{secret.NAME}}.
func (s *Session) Hide(text string) string {
	hidden := s.Secrets.Hide(s.Passwords.OnPages().Hide(text))
	if hidden != text {
		s.NoteMasked(hidden)
	}
	return hidden
}

// NoteMasked notes that the references in a text stand in the place of values.
func (s *Session) NoteMasked(text string) {
	for _, reference := range secret.References.FindAllString(text, -1) {
		s.secrets.masked.Store(reference, true)
	}
}

func (s *Session) hasSecrets() bool { return s.Secrets != nil || s.Passwords.OnPages() != nil }

// Mask is Hide for the texts of a page, or nil when there are no secrets.
func (s *Session) Mask() func(string) string {
	if !s.hasSecrets() {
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

// adoptContext has a new context keep the session's secrets, and sign in with them.
func (s *Session) adoptContext(c *browser.Context) {
	c.SetAuthenticator(&httpLogins{session: s})
	s.protect(c)
}

// protect keeps the secrets out of a context's pictures and scripts.
func (s *Session) protect(c *browser.Context) {
	if !s.hasSecrets() {
		return
	}
	c.KeepSecret(func(text string) [][2]int {
		spans := s.Passwords.Spans(text)
		if spans != nil {
			s.secrets.dotted.Store(true)
		}
		return spans
	})
}

// expose notes that the browser has a secret.
func (s *Session) expose() error {
	if s.secrets.exposed || s.context == nil {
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
	revealed, err := s.reveal(ctx, text, guard.TakesPassword(e), places...)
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

// CheckPassword says why a text could not be typed as the password on a field's page, or is nil.
func (s *Session) CheckPassword(ctx context.Context, e *view.Element, text string) error {
	_, err := s.reveal(ctx, text, true, e.Origin())
	return err
}

// reveal fills in the references of a text that goes to some places, the first of which is the page.
func (s *Session) reveal(ctx context.Context, text string, asPassword bool, places ...string) (string, error) {
	match := secret.References.FindStringSubmatch(text)
	if match != nil && match[0] == text && asPassword && secret.IsNameFor(match[1], places[0]) {
		// Also in a literal text: the parameters of a resumed workflow have their passwords so.
		return s.revealPassword(ctx, match[1], places)
	}
	if !IsLiteral(ctx) {
		return s.Secrets.Reveal(text, s.secrets.first, places...)
	}
	if masked := s.maskedIn(text); len(masked) > 0 || match != nil && secret.IsNameFor(match[1], places[0]) {
		return "", fmt.Errorf("the text has %s where errand masked a secret's value, so it is not typed: enter it yourself", match[0])
	}
	return text, nil
}

// revealPassword returns the password for a name that errand has given. A workflow gets only a stored one, as on any other day.
func (s *Session) revealPassword(ctx context.Context, name string, places []string) (string, error) {
	vault := s.Secrets
	if stored, _ := vault.Find(name); stored.Name == "" {
		known, found := s.Passwords.Find(name)
		if !found || DriverOf(ctx) == Workflow {
			return "", fmt.Errorf("there is no secret %s, and errand keeps no password unasked: store it with `%s`",
				name, secret.HowToStore(name, places[0]))
		}
		vault = secret.NewVault(secret.Secret{Name: name, Value: known.Value, Sites: site.Of(known.Address)})
	}
	return vault.Reveal(secret.Reference(name), s.secrets.first, places...)
}

// Rebind frees the secrets that state no sites for the next site that is opened.
func (s *Session) Rebind() { s.secrets.first = "" }

// HoldsSecret is true for a field whose text must stay in one piece.
func (s *Session) HoldsSecret(e *view.Element) bool {
	return e.IsEditable() && slices.ContainsFunc(secret.References.FindAllStringSubmatch(e.Value(), -1), func(match []string) bool {
		stored, _ := s.Secrets.Find(match[1])
		_, typed := s.Passwords.Find(match[1])
		return stored.Name != "" || typed
	})
}

// hideError returns an error of the same kind with no secret in its message.
func (s *Session) hideError(err error) error {
	if err == nil {
		return nil
	}
	if hidden := s.Passwords.Hide(err.Error()); hidden != err.Error() {
		return maskedError{err, hidden}
	}
	return err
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
