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
	effect := guard.Click(setting)
	if s.waitsForRequest(effect, setting) {
		return s.permitOnSuspicion(ctx, effect, "click", e)
	}
	return s.permit(ctx, s.ForReadOnly(effect, s.Gate.ReadOnly && guard.Alters(setting)), "click", e)
}

// waitsForRequest is true if the question about a control's effect can wait. Under --read-only, none that alters anything is used.
func (s *Skill) waitsForRequest(effect tool.Effect, control view.Setting) bool {
	isGuess := (effect == tool.Send || effect == tool.Delete) && guard.IsJudgedByRequest(control)
	return isGuess && (!s.Gate.ReadOnly || effect == tool.Send && !guard.Alters(control))
}

// permitOnSuspicion puts off the question about an effect until the action's request is there to judge.
func (s *Skill) permitOnSuspicion(ctx context.Context, effect tool.Effect, action string, e *view.Element) (*view.Element, error) {
	e, err := s.permit(ctx, tool.Interact, action, e)
	s.Judge.Amend(func(cause *guard.Cause) { cause.Suspected = effect })
	return e, err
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
