package ask

import (
	"context"
	"fmt"

	"errand/internal/guard"
	"errand/internal/guard/site"
	"errand/internal/page/view"
	"errand/internal/skills/session"
)

// AwaitCaptcha waits until the person has done the page's CAPTCHA.
func (s *Skill) AwaitCaptcha(ctx context.Context) error {
	need := fmt.Sprintf("%s shows a CAPTCHA, which errand does not solve: do it in the browser.", site.Of(s.URL()))
	_, err := s.HandOver(ctx, guard.HandOver, need, func(page *view.Page) bool { return guard.Captcha(page) == nil })
	if err == nil {
		s.passed = s.Page()
		_, err = s.Look(ctx)
	}
	return err
}

// YieldToCaptcha leaves to the person an element that is part of a CAPTCHA, and waits for one that stands before a form is sent.
func (s *Skill) YieldToCaptcha(ctx context.Context, e *view.Element, commits bool) (*view.Element, error) {
	own := guard.IsCaptcha(e)
	if !own && (!commits && !s.Page().SettingOf(e).Submits || s.Page().SameDocument(s.passed)) {
		return e, nil
	}
	captcha := guard.Captcha(s.Page())
	if own && captcha == nil {
		return nil, session.ErrHandedOver
	}
	if !own && (captcha == nil || e.FormAction() == "" || captcha.FormAction() != e.FormAction()) {
		return e, nil
	}
	s.Page().Name(e)
	if err := s.AwaitCaptcha(ctx); err != nil {
		return nil, err
	}
	if e, err := s.Page().Resolve(e.Ref()); err == nil && !own {
		return e, nil
	}
	return nil, session.ErrHandedOver
}

// HasPassed reports whether the person has done the CAPTCHA of a page.
func (s *Skill) HasPassed(page *view.Page) bool { return page.SameDocument(s.passed) }
