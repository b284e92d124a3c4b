package skills

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"errand/internal/guard"
	"errand/internal/guard/site"
	"errand/internal/page/view"
)

// AwaitSignIn has the person sign in, if a task has been sent from its address to a form that neither it nor
// a secret can fill. A model would make up what to type there. The advice names any other ways.
func (s *Session) AwaitSignIn(ctx context.Context, address, request, advice string) error {
	if !s.SentToSignIn(address) || !guard.OnlySignsIn(s.page) || guard.SpeaksOfSigningIn(request) || s.complete(credentials{}).Password != "" {
		return nil
	}
	need := fmt.Sprintf("%s asks to sign in: do it in the browser%s.", site.Of(s.URL()), advice)
	_, err := s.handOver(ctx, guard.HandOver, need, func(page *view.Page) bool {
		w := guard.WallOf(page)
		return w.Password == nil && w.Account == nil && w.Code == nil && w.Captcha == nil
	})
	if err == nil {
		_, err = s.look(ctx)
	}
	return err
}

var mentionsCode = regexp.MustCompile(`(?i)\b(code|otp)\b|验证码`)

// isBlocked is true for a wall that only a stored secret or a person gets past.
func (s *Session) isBlocked(w guard.Wall) bool {
	if w.Account != nil || w.Password != nil {
		return false
	}
	return w.Captcha != nil && !s.page.SameDocument(s.passed) || w.Code != nil
}

// Remedy names the tool that would get past the page as last seen, or is empty.
func (s *Session) Remedy() string {
	if s.page != nil {
		if w := guard.WallOf(s.page); s.isBlocked(w) || s.hasExpired(w) {
			return loginTool
		}
	}
	return ""
}

// attend follows an action, and deals with a wall that it has run into.
func (s *Session) attend(ctx context.Context, result Reply) (Reply, error) {
	if s.page == nil || s.page != s.told {
		return result, nil
	}
	w, driver := guard.WallOf(s.page), ctx.Value(driverKey{})
	if account := s.accounts[site.Of(s.URL())]; account != nil && w.Password == nil && w.Account == nil && w.Code == nil {
		account.inside = true
	}
	switch blocked := s.isBlocked(w); {
	case driver == Workflow, !blocked && !s.hasExpired(w), blocked && w.Code != nil && driver == Agent && mentionsCode.MatchString(s.options.Scope.Words()):
		return result, nil
	case blocked && driver != Agent:
		result.Details = append(result.Details, "This takes the person, or a stored TOTP key: "+loginTool+" sees to it.")
		return result, nil
	}
	did := result.Text
	if did != "" {
		did += " "
	}
	passed, err := s.getPast(ctx, did, credentials{})
	passed.Files = append(result.Files, passed.Files...)
	if err != nil && !isRefusal(err) && ctx.Err() == nil { // the action itself has been done
		return s.report(ctx, did+"Then "+err.Error()+".")
	}
	return passed, err
}

// SentToSignIn reports whether the way to an address has ended on a form for signing in: elsewhere, or in the place of its content.
func (s *Session) SentToSignIn(address string) bool {
	if s.page == nil || guard.WallOf(s.page).Password == nil {
		return false
	}
	return strings.TrimSuffix(s.URL(), "/") != strings.TrimSuffix(address, "/") || guard.OnlySignsIn(s.page) && !namesSignIn(address)
}

func namesSignIn(address string) bool {
	_, rest, _ := strings.Cut(address, "//")
	return loginAddress.MatchString(rest)
}
