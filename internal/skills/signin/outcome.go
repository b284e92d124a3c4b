package signin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/guard"
	"errand/internal/guard/secret"
	"errand/internal/guard/site"
	"errand/internal/page/view"
)

// maxErrorPage is the most text, in bytes, on a page that only says what went wrong.
const maxErrorPage = 400

var (
	// ErrNoForm means that there was nothing to sign in with.
	ErrNoForm = errors.New("the page has no form for a password: open that first, unless it is signed in already")
	// ErrNotTaken is matched by the error for a name, a password or a code that the site has refused.
	ErrNotTaken = errors.New("it did not take")
)

type stayKey struct{}

// Staying has a sign-in end wherever the site leads, for a caller that finds its own way back.
func Staying(ctx context.Context) context.Context { return context.WithValue(ctx, stayKey{}, true) }

// stillAsked is the form on a page that has come after a password. Some sites show theirs to a signed-in visitor too.
func stillAsked(page *view.Page) guard.SignInForm {
	form := guard.PromptOf(page)
	if form.Password != nil && guard.OffersSignOut(page) && len(page.Alerts()) == 0 {
		return guard.SignInForm{}
	}
	return form
}

// Refusal returns an error if the page that has come after a password shows that the site did not take it.
func (s *Skill) Refusal() error {
	const what = "the name or the password"
	page := s.Page()
	if stillAsked(page).Password != nil {
		return s.rejection(what)
	}
	if page.TextSize() > maxErrorPage || guard.OffersSignOut(page) || guard.PromptOf(page).Code != nil {
		return nil
	}
	complaint := slices.IndexFunc(page.Lines(), func(line string) bool {
		return guard.SpeaksOfSigningIn(line) && sense.Refuses(line)
	})
	if complaint >= 0 {
		return fmt.Errorf("%w %s: %s", ErrNotTaken, what, view.Inline(page.Lines()[complaint], 200))
	}
	if s.Arrived() != nil && !s.Revisitable(false) { // the error is the answer to the form itself
		return s.rejection(what)
	}
	return nil
}

func (s *Skill) rejection(what string) error {
	said := strings.Join(append([]string{what}, s.Page().Alerts()...), ": ")
	return fmt.Errorf("%w %s", ErrNotTaken, strings.TrimRight(said, "."))
}

// HasPassword reports whether a password is at hand that errand types on the current site unasked: one that states
// the site, or one that it has signed in with before.
func (s *Skill) HasPassword() bool {
	if last := s.accounts[site.Of(s.URL())]; last != nil && last.Password != "" {
		return true
	}
	return s.stored(secret.Secret.IsPassword, true) != ""
}

// HasLeft reports whether the current site has been signed out of on purpose.
func (s *Skill) HasLeft() bool {
	last := s.accounts[site.Of(s.URL())]
	return last != nil && last.left
}

// WhatToStore names the commands that store what a sign-in on the current page lacks. It is empty if nothing is lacking.
// hasName is true if the caller knows the user name.
func (s *Skill) WhatToStore(hasName bool) string {
	password := secret.NameFor(s.URL())
	var commands []string
	account := guard.PromptOf(s.Page()).Account
	needsName := !s.HasPassword() || account != nil && account.Value() == ""
	if needsName && !hasName && s.complete(credentials{}).Username == "" {
		commands = append(commands, secret.HowToStore(strings.TrimPrefix(password, "PASSWORD_")+"_USER", s.URL()))
	}
	if !s.HasPassword() {
		commands = append(commands, secret.HowToStore(password, s.URL()))
	}
	if commands == nil {
		return ""
	}
	return "`" + strings.Join(commands, "` and `") + "`"
}

// LeaveToPerson has the person sign in, and waits until the page has stopped asking. The advice names any other ways.
func (s *Skill) LeaveToPerson(ctx context.Context, advice string) error {
	need := fmt.Sprintf("%s asks to sign in: do it in the browser%s.", site.Of(s.URL()), advice)
	_, err := s.ask.HandOver(ctx, guard.HandOver, need, func(page *view.Page) bool {
		w := guard.PromptOf(page)
		return w.Code == nil && w.Captcha == nil && guard.SignInCueOf(page) == guard.NoCue
	})
	if err == nil {
		_, err = s.Look(ctx)
	}
	return err
}
