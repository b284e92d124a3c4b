package hints

import (
	"fmt"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/internal/skills/target"
)

// form is how far the agent has got with filling in. A small model's commonest faults are to submit too early, and never to.
type form struct {
	// entered are the fields that have been given a value.
	entered []view.NodeID
	// open is the last of them, until its form is submitted.
	open *view.Element
	// pointed holds the refs of the menus that pointing has opened. A click would choose them.
	pointed []string
	// fields is how many the task's plan fills in, and isToBeSubmitted is true if that ends in a click.
	fields          int
	isToBeSubmitted bool
}

func (f *form) enter(e *view.Element) {
	if f.open = e; !slices.Contains(f.entered, e.ID()) {
		f.entered = append(f.entered, e.ID())
	}
}

// Expect notes how many fields the task's plan types into, and whether it then clicks.
func (s *Skill) Expect(fields int, isToBeSubmitted bool) {
	s.form.fields, s.form.isToBeSubmitted = fields, isToBeSubmitted
}

// submitting are the commands that hand a form in.
var submitting = []string{"submit", "send", "save", "login", "search", "register", "publish", "book"}

func isSubmit(e *view.Element) bool {
	commands := sense.Commands(e.Name())
	if e.IsIcon() && !e.IsField() && e.Attr("type") != "submit" { // a lens more often opens a search than begins one
		return slices.Contains(commands, "send")
	}
	submits := slices.ContainsFunc(commands, func(command string) bool { return slices.Contains(submitting, command) })
	return !target.IsFillable(e) && sense.IsCommand(e.Name()) && submits
}

func isEmpty(e *view.Element) bool { return e.IsEditable() && e.Value() == "" }

// hasFieldsLeft is true while the plan has more to type, and the page an empty field for it.
func (s *Skill) hasFieldsLeft() bool {
	return len(s.form.entered) < s.form.fields && slices.ContainsFunc(s.shown(), func(e *view.Element) bool { return isEmpty(e) && !e.IsSearch() })
}

// Typed notes that a field has been typed into. To give it what it had counts only if no other is empty.
func (s *Skill) Typed(e *view.Element, text string) {
	if text != e.Value() || !slices.ContainsFunc(s.shown(), isEmpty) {
		s.form.enter(e)
	}
}

// Verbatim is the exact text of the field that the agent is copying from, of which a view shows the words alone.
func (s *Skill) Verbatim(text string) string {
	for _, e := range s.shown() {
		if s.Guiding() && text != "" && e.Value() == text && e.Lines() != nil && !s.HoldsSecret(e) {
			return strings.Join(e.Lines(), "\n")
		}
	}
	return text
}

// isPremature is true for a control that the agent should leave alone at this moment.
func (s *Skill) isPremature(e *view.Element) bool {
	steps := func(dial *view.Element) bool { return dial.IsDial() && slices.Contains(dial.Steppers(), e) }
	switch {
	case isSubmit(e) && s.hasFieldsLeft(), s.isRefusedByBrowser(e), slices.Contains(s.form.pointed, e.Ref()):
		return true
	case sense.IsCommand(e.Name()) && slices.Contains(sense.Commands(e.Name()), "delete"):
		return s.Gate.Reach() != guard.AnyChange
	}
	return sense.HasDigit(s.task) && e.IsIcon() && slices.ContainsFunc(s.shown(), steps) // typing the number does it all
}

// unpressed is the button that would hand in what has been entered, or nil.
func (s *Skill) unpressed() *view.Element {
	if s.form.open == nil || s.Page() == nil {
		return nil
	}
	field := s.Page().At(s.form.open.Address())
	if field == nil || field.ID() != s.form.open.ID() || !s.Page().Shows(field) {
		return nil
	}
	if setting := s.Page().SettingOf(field); setting.Submit != nil && (setting.InForm || field.IsEditable() && !setting.Submit.IsIcon()) {
		return setting.Submit
	}
	buttons := slices.DeleteFunc(s.shown(), func(e *view.Element) bool { return !isSubmit(e) || e.Disabled() })
	if len(buttons) == 1 && s.Guiding() && !s.Page().SettingOf(buttons[0]).InForm {
		return buttons[0]
	}
	return nil
}

// Doubt says what speaks against a task being done, or is empty.
func (s *Skill) Doubt() string {
	if button := s.unpressed(); button != nil && s.Gate.Reach() != guard.NoSaving {
		return fmt.Sprintf("the form is only filled in: %s has not been clicked", s.Page().Name(button))
	}
	return ""
}

// Unfinished is true while a form that the plan hands in has not been.
func (s *Skill) Unfinished() bool { return s.form.isToBeSubmitted && s.Doubt() != "" }

// NotYet ends the account of a step that has left a form open.
func (s *Skill) NotYet() string {
	if s.unpressed() != nil {
		return "; the form is not submitted yet."
	}
	return "."
}
