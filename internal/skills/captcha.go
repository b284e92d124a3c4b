package skills

import (
	"context"
	"fmt"

	"errand/internal/guard"
	"errand/internal/guard/site"
	"errand/internal/page/view"
)

func (s *askSkill) awaitCaptcha(ctx context.Context) error {
	need := fmt.Sprintf("%s shows a CAPTCHA, which errand does not solve: do it in the browser.", site.Of(s.URL()))
	_, err := s.handOver(ctx, guard.HandOver, need, func(page *view.Page) bool { return guard.Captcha(page) == nil })
	if err == nil {
		s.passed = s.page
		_, err = s.look(ctx)
	}
	return err
}

// yieldToCaptcha leaves to the person an element that is part of a CAPTCHA, and waits for one that stands before a form is sent.
func (s *askSkill) yieldToCaptcha(ctx context.Context, e *view.Element, commits bool) (*view.Element, error) {
	own := guard.IsCaptcha(e)
	if !own && (!commits && !s.page.SettingOf(e).Submits || s.page.SameDocument(s.passed)) {
		return e, nil
	}
	captcha := guard.Captcha(s.page)
	if own && captcha == nil {
		return nil, errHandedOver
	}
	if !own && (captcha == nil || e.FormAction() == "" || captcha.FormAction() != e.FormAction()) {
		return e, nil
	}
	s.page.Name(e)
	if err := s.awaitCaptcha(ctx); err != nil {
		return nil, err
	}
	if e, err := s.page.Resolve(e.Ref()); err == nil && !own {
		return e, nil
	}
	return nil, errHandedOver
}

// HasPassed reports whether the person has done the CAPTCHA of a page.
func (s *askSkill) HasPassed(page *view.Page) bool { return page.SameDocument(s.passed) }
