package act

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"errand/internal/data/sense"
	"errand/internal/guard"
	"errand/internal/guard/secret"
	"errand/internal/guard/site"
	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/tool"
)

// maxDetails is how many fields a question shows.
const maxDetails = 12

// permit puts an action on an element to the gate. The page may change while a person
// thinks, so it returns the element as it is after the answer, if it still means the same.
func (s *Skill) permit(ctx context.Context, effect tool.Effect, action string, e *view.Element) (*view.Element, error) {
	e, err := s.approach(ctx, e, !effect.Harmless())
	if err != nil || effect.Harmless() {
		return e, err
	}
	setting := s.Page().SettingOf(e)
	intent := tool.Intent{Effect: effect, Summary: action + " " + s.Page().Name(e), URL: e.Origin()}
	if setting.Row != "" && setting.Row != e.Name() && (effect != tool.Send || !setting.InForm) {
		intent.Summary += fmt.Sprintf(" in the row %q", view.Inline(setting.Row, 100))
	}
	intent.Summary += " on " + s.Page().Heading()
	intent.Details, intent.Caution = s.describe(effect, setting)
	asked := time.Now()
	if err := s.Consent(ctx, intent); err != nil {
		return nil, err
	}
	if time.Since(asked) < session.JustNow {
		return e, nil
	}
	if e, err = s.Resolve(ctx, e.Choice()); err != nil {
		return nil, err
	}
	if now, _ := s.describe(effect, s.Page().SettingOf(e)); !slices.Equal(lasting(now), lasting(intent.Details)) {
		return nil, fmt.Errorf("what %s would do has changed since it was allowed, so %w", e, view.ErrStale)
	}
	return e, nil
}

// The labels of details that are not fields.
const (
	toLabel       = "To"
	selectedLabel = "Selected"
	dialogLabel   = "The page asks"
)

// lasting leaves out what may count down while a question is open.
func lasting(details []tool.Detail) []tool.Detail {
	return slices.DeleteFunc(slices.Clone(details), func(d tool.Detail) bool { return d.Label == dialogLabel })
}

// PermitClick is permit for the pressing of a control.
func (s *Skill) PermitClick(ctx context.Context, e *view.Element) (*view.Element, error) {
	s.NotePress(ctx, e)
	setting := s.Page().SettingOf(e)
	return s.permit(ctx, s.ForReadOnly(guard.Click(setting), s.Gate.ReadOnly && guard.Alters(setting)), "click", e)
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

// describe lists what an effect will be done to, and says why it needs a person if it does.
func (s *Skill) describe(effect tool.Effect, setting view.Setting) (details []tool.Detail, caution string) {
	add := func(label, text string) {
		if text != "" && len(details) < maxDetails {
			details = append(details, tool.Detail{Label: view.Inline(cmp.Or(label, "Text"), 60), Text: text})
		}
	}
	add(dialogLabel, setting.Dialog)
	switch effect {
	case tool.Delete:
		selected := s.Page().Selected()
		if more := len(selected) - session.MaxListed; more > 0 {
			selected = append(selected[:session.MaxListed], fmt.Sprintf("and %d more", more))
		}
		add(selectedLabel, strings.Join(selected, "\n"))
		return details, ""
	case tool.File:
		return nil, ""
	}
	button := setting.Control
	if button.IsField() {
		button = setting.Submit
	}
	recipients := guard.Recipients(s.Page(), button)
	var addresses []string
	for _, r := range recipients {
		addresses = append(addresses, r.Address)
	}
	add(toLabel, strings.Join(addresses, ", "))
	fields := setting.Fields
	if !setting.InForm { // its fields are anywhere, or in a frame
		fields = slices.DeleteFunc(s.Page().Fields(), func(e *view.Element) bool { return !e.IsShown() })
	}
	for _, e := range fields {
		if value := e.Value(); e.IsCheckable() && e.Checked() {
			add(e.Name(), "checked")
		} else if !e.IsCheckable() && guard.FieldOf(e).Kind != guard.Search && !slices.Contains(addresses, strings.ToLower(value)) {
			if shown := view.Inline(value, session.MaxDetail); shown != value {
				value = fmt.Sprintf("%s (%d bytes in all)", shown, len(value))
			}
			add(e.Name(), value)
		}
	}
	return details, s.leak(setting.Control, fields, recipients)
}

// leak says why a form needs a person's own yes, or is empty.
func (s *Skill) leak(control *view.Element, fields []*view.Element, recipients []guard.Recipient) string {
	scope := s.Scope
	var texts []string
	for _, e := range fields {
		texts = append(texts, e.Value())
		for _, match := range secret.References.FindAllStringSubmatch(e.Value(), -1) {
			if s.IsInMessage(match[1]) && !sense.Holds(scope.Words(), match[1]) {
				return fmt.Sprintf("the secret %s stands in %s for others to read", match[1], e)
			}
		}
	}
	if caution := s.Leaks.RecipientCaution(s.Leaks.Mail.Strangers(s.Page(), recipients, scope), texts); caution != "" {
		return caution
	}
	if action := control.FormAction(); action != "" && site.Of(action) != site.Of(control.Origin()) {
		return s.Leaks.Caution(action, texts...)
	}
	return ""
}
