package signin

import (
	"context"
	"regexp"
	"strings"

	"errand/internal/guard"
	"errand/internal/guard/secret"
	"errand/internal/guard/site"
	"errand/internal/skills/session"
	"errand/tool"
)

// AwaitSignIn has the person sign in, if a task has been sent from its address to a form that neither it nor
// a secret can fill. A model would make up what to type there. The advice names any other ways.
func (s *Skill) AwaitSignIn(ctx context.Context, address, request, advice string) error {
	if !s.SentToSignIn(address) || !guard.OnlySignsIn(s.Page()) || guard.SpeaksOfSigningIn(request) || s.complete(credentials{}).Password != "" {
		return nil
	}
	return s.LeaveToPerson(ctx, advice)
}

var mentionsCode = regexp.MustCompile(`(?i)\b(code|otp)\b|验证码`)

// isBlocked is true for a form that only a stored secret or a person gets past.
func (s *Skill) isBlocked(w guard.SignInForm) bool {
	if w.Account != nil || w.Password != nil {
		return false
	}
	return w.Captcha != nil && !s.ask.HasPassed(s.Page()) || w.Code != nil
}

// Remedy names the tool that would get past the page as last seen, or is empty.
func (s *Skill) Remedy() string {
	if s.Page() != nil {
		if w := guard.PromptOf(s.Page()); s.isBlocked(w) || s.hasExpired(w) {
			return Tool
		}
	}
	return ""
}

// AfterCall notes what a call has done to a login, and attends to a page that bars the way.
func (s *Skill) AfterCall(ctx context.Context, spec tool.Spec, reply session.Reply, err error) (session.Reply, error) {
	call := session.CallOf(ctx)
	s.lastHadEffect = call.HadEffect
	if spec.Name == Tool {
		return reply, err
	}
	if spec.Effect != tool.Read && call.Trace.From != s.Hide(s.URL()) || call.Opens != "" {
		s.opened = call.Opens
	}
	if typed := call.SignIn; typed != nil {
		s.accounts[typed.Site] = &account{credentials: credentials{Username: typed.Username, Password: typed.Password}}
	}
	if call.SignedOutOf != "" {
		s.accounts[call.SignedOutOf] = &account{left: true}
	}
	if err != nil || spec.Effect == tool.Read {
		return reply, err
	}
	return s.attend(ctx, reply)
}

// attend follows an action, and deals with a sign-in form or a CAPTCHA that it has run into.
func (s *Skill) attend(ctx context.Context, result session.Reply) (session.Reply, error) {
	if s.Page() == nil || s.Page() != s.Told() {
		return result, nil
	}
	w, driver := guard.SignInFormOf(s.Page()), session.DriverOf(ctx)
	if account := s.accounts[site.Of(s.URL())]; account != nil && !account.inside && w.Code == nil {
		account.inside = guard.SignInCueOf(s.Page()) < guard.CueForm
	}
	switch blocked := s.isBlocked(w); {
	case driver == session.Workflow, !blocked && !s.hasExpired(w), blocked && w.Code != nil && driver == session.Agent && mentionsCode.MatchString(s.Scope.Words()):
		return result, nil
	case blocked && driver != session.Agent:
		result.Details = append(result.Details, "This takes the person, or a stored TOTP key: "+Tool+" sees to it.")
		return result, nil
	}
	did := result.Text
	if did != "" {
		did += " "
	}
	passed, err := s.getPast(ctx, did, credentials{})
	passed.Files = append(result.Files, passed.Files...)
	if err != nil && !session.IsRefusal(err) && ctx.Err() == nil { // the action itself has been done
		return s.Report(ctx, did+"Then "+err.Error()+".")
	}
	return passed, err
}

// SentToSignIn reports whether the way to an address has ended on a form for signing in: elsewhere, or in the place of its content.
func (s *Skill) SentToSignIn(address string) bool {
	if s.Page() == nil || guard.SignInFormOf(s.Page()).Password == nil {
		return false
	}
	return strings.TrimSuffix(s.URL(), "/") != strings.TrimSuffix(address, "/") || guard.OnlySignsIn(s.Page()) && !guard.IsSignInAddress(address)
}

// HasSignedIn reports whether errand has signed in to the current site.
func (s *Skill) HasSignedIn() bool {
	account := s.accounts[site.Of(s.URL())]
	return account != nil && account.inside
}

// SignInAgain is for a tool that meets an ended session in the middle of its work, which it then begins anew.
// It reports whether it could try.
func (s *Skill) SignInAgain(ctx context.Context) (tried bool, err error) {
	form, isNew := guard.SignInFormOf(s.Page()), s.accounts[site.Of(s.URL())] == nil
	hasOwnPassword := isNew && s.stored(secret.Secret.IsPassword, true) != "" && s.canSignIn(form)
	if !hasOwnPassword && !s.hasExpired(form) {
		return false, nil
	}
	_, err = s.getPast(context.WithValue(ctx, stayKey{}, true), "", credentials{})
	return true, err
}
