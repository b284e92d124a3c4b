package act

import (
	"context"
	"fmt"
	"slices"
	"time"

	"errand/internal/guard"
	"errand/internal/guard/site"
	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/tool"
)

// permit puts an action on an element to the gate. The page may change while a person
// thinks, so it returns the element as it is after the answer, if it still means the same.
func (s *Skill) permit(ctx context.Context, effect tool.Effect, action string, e *view.Element) (*view.Element, error) {
	e, err := s.approach(ctx, e, !effect.Harmless())
	if err != nil {
		return nil, err
	}
	setting := s.Page().SettingOf(e)
	if effect.Harmless() {
		s.BeginInput(ctx, action, setting, "")
		return e, nil
	}
	intent := tool.Intent{Effect: effect, Summary: session.DescribeInput(action, setting, effect), URL: e.Origin()}
	intent.Details, intent.Caution = s.DescribeEffect(effect, setting)
	asked := time.Now()
	if err := s.Consent(ctx, intent); err != nil {
		return nil, err
	}
	if time.Since(asked) < session.JustNow {
		s.BeginInput(ctx, action, setting, effect)
		return e, nil
	}
	if e, err = s.Resolve(ctx, e.Choice()); err != nil {
		return nil, err
	}
	if now, _ := s.DescribeEffect(effect, s.Page().SettingOf(e)); !slices.Equal(lasting(now), lasting(intent.Details)) {
		return nil, fmt.Errorf("what %s would do has changed since it was allowed, so %w", e, view.ErrStale)
	}
	s.BeginInput(ctx, action, s.Page().SettingOf(e), effect)
	return e, nil
}

// lasting leaves out what may count down while a question is open.
func lasting(details []tool.Detail) []tool.Detail {
	return slices.DeleteFunc(slices.Clone(details), func(d tool.Detail) bool { return d.Label == session.DialogLabel })
}

// PermitClick is permit for the pressing of a control.
func (s *Skill) PermitClick(ctx context.Context, e *view.Element) (*view.Element, error) {
	s.NotePress(ctx, e)
	setting := s.Page().SettingOf(e)
	effect := unlessJudgedByRequest(guard.Click(setting), setting)
	return s.permit(ctx, s.ForReadOnly(effect, s.Gate.ReadOnly && guard.Alters(setting)), "click", e)
}

// unlessJudgedByRequest puts off the question about a form's button, if its request will say more than its label.
func unlessJudgedByRequest(effect tool.Effect, button view.Setting) tool.Effect {
	if effect == tool.Send && guard.IsJudgedByRequest(button) {
		return tool.Interact
	}
	return effect
}

// approach comes before any use of an element. It returns the element as it is afterwards.
func (s *Skill) approach(ctx context.Context, e *view.Element, commits bool) (*view.Element, error) {
	s.Leaks.Mail.Watch(s.Page())
	s.Leaks.Mail.Pressing(s.Page(), e)
	if guard.SignsOut(e) {
		session.CallOf(ctx).SignedOutOf = site.Of(s.URL())
	}
	return s.ask.YieldToCaptcha(ctx, e, commits)
}
