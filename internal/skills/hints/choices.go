package hints

import (
	"slices"

	"errand/internal/data/extract"
	"errand/internal/data/sense"
	"errand/internal/page/view"
)

// offer is a tool's Choices: the shown elements that fit it.
func (s *Skill) offer(fits func(*view.Element) bool) map[string][]string {
	choices := []string{}
	for _, e := range s.shown() {
		if fits(e) && !e.Disabled() {
			choices = append(choices, e.Choice())
		}
	}
	return map[string][]string{"target": choices}
}

func (s *Skill) shown() []*view.Element {
	if s.Page() == nil {
		return nil
	}
	return s.Page().Shown()
}

// Fillable lists the fields that a small model may type into.
func (s *Skill) Fillable() map[string][]string {
	// A small model would type into the same field again and again.
	return s.offer(func(e *view.Element) bool { return (e.IsEditable() || e.IsDial()) && e.Ref() != s.last.typed })
}

// maxOffered is the most options that a schema lists. With more, the model writes its own.
const maxOffered = 200

// Choosable lists the dropdown lists that it may choose in, with their options.
func (s *Skill) Choosable() map[string][]string {
	choices := s.offer((*view.Element).IsSelect)
	var options []string
	for _, e := range s.shown() {
		if e.IsSelect() {
			options = append(options, e.Options()...)
		}
	}
	if slices.Sort(options); len(options) <= maxOffered {
		choices["values"] = slices.Compact(options)
	}
	return choices
}

// Clickable lists the controls that a small model may click or point at.
func (s *Skill) Clickable() map[string][]string {
	return s.offer(func(e *view.Element) bool {
		opens := e.OpensOnClick() && !slices.ContainsFunc(sense.Terms(s.task), extract.IsDate) // else typing does it all
		return !e.IsSelect() && !e.IsDial() && (!e.IsEditable() || opens || s.onlyClicks()) && !s.isPremature(e) &&
			!e.LeadsHere() && e.Ref() != s.last.toggled // a small model would undo it at once
	})
}

// onlyClicks is true for a plan in which a click on a field may be an end in itself.
func (s *Skill) onlyClicks() bool { return s.form.isToBeSubmitted && s.form.fields == 0 }

// isRefusedByBrowser is true for the button of a form with an empty field that it requires. Pressing it would do nothing.
func (s *Skill) isRefusedByBrowser(e *view.Element) bool {
	return s.Guiding() && !e.HasAttr("formnovalidate") && slices.ContainsFunc(s.shown(), func(field *view.Element) bool {
		return field.IsEditable() && field.HasAttr("required") && field.Value() == "" && s.Page().SettingOf(field).Submit == e
	})
}
