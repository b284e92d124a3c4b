package spelled

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/data/terms"
	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/internal/plan/choice"
	"errand/internal/plan/ground"
)

// maxOptions is the most controls that a model is given to choose from.
const maxOptions = 12

// locate returns the control for a step, or nil if there is no single one.
func (f *Follower) locate(ctx context.Context, step Step) *view.Element {
	if f.see(ctx) == nil {
		return nil
	}
	if len(named(f.candidates(step), step)) == 0 {
		if f.reveal(ctx, step.On); f.see(ctx) == nil {
			return nil
		}
	}
	controls := f.candidates(step)
	found := named(controls, step)
	if len(found) == 0 {
		found = f.resembling(controls, step)
	}
	if ofKind := keep(found, func(e *view.Element) bool { return sense.Holds(f.Request, e.Role) }); len(ofKind) > 0 {
		found = ofKind
	}
	switch len(found) {
	case 0:
		return f.pick(ctx, controls, step)
	case 1:
		return found[0]
	}
	return nil
}

func keep(controls []*view.Element, fits func(*view.Element) bool) []*view.Element {
	return slices.DeleteFunc(slices.Clone(controls), func(e *view.Element) bool { return !fits(e) })
}

// candidates leaves out the controls of other rows than the one that was found.
func (f *Follower) candidates(step Step) []*view.Element {
	page := f.Browser.Page()
	return keep(page.Controls(true), func(e *view.Element) bool {
		takesText := e.IsEditable() || e.IsSelect() || isPicker(e)
		if e.Disabled() || step.Do == Type && !takesText {
			return false
		}
		row := ""
		if f.found != "" && !sense.Holds(e.Name(), f.found) {
			row = page.SettingOf(e).Row
		}
		return row == "" || sense.Holds(row, f.found)
	})
}

// isPicker is true for a control whose value is chosen by typing it, such as a slider or a date.
func isPicker(e *view.Element) bool { return e.IsDial() || e.IsField() && e.OpensOnClick() }

func labelOf(e *view.Element) string {
	if e.IsField() {
		return cmp.Or(e.Name(), e.LooseLabel())
	}
	return e.Name()
}

// optionOf is the option of a list that is a text, or empty.
func optionOf(e *view.Element, text string) string {
	i := slices.IndexFunc(e.Options(), func(option string) bool { return sense.Fold(option) == sense.Fold(text) })
	if i < 0 {
		return ""
	}
	return e.Options()[i]
}

// named lists the controls that are called just as a step says, or that it counts.
func named(controls []*view.Element, step Step) []*view.Element {
	trim := func(text string) string { return strings.TrimRight(sense.Fold(text), " :：*") }
	for _, fits := range []func(*view.Element) bool{
		func(e *view.Element) bool { return labelOf(e) == step.On },
		func(e *view.Element) bool { return trim(labelOf(e)) == trim(step.On) },
		func(e *view.Element) bool { return step.Do == Click && e.IsSelect() && optionOf(e, step.On) != "" },
	} {
		if found := keep(controls, fits); len(found) > 0 && step.On != "" {
			return found
		}
	}
	kind, nth := step.position()
	ofKind := keep(controls, func(e *view.Element) bool { return e.Role == kind })
	if nth == 0 || nth > len(ofKind) {
		return nil
	}
	return ofKind[nth-1 : nth]
}

// resembling lists those whose names have the step's words, or else the only field that could take its value.
func (f *Follower) resembling(controls []*view.Element, step Step) []*view.Element {
	if _, nth := step.position(); nth > 0 {
		return nil
	}
	said := terms.Set(sense.Concepts(step.On))
	found := keep(controls, func(e *view.Element) bool {
		own := terms.Set(sense.Concepts(labelOf(e)))
		isOnlyLabel := e.IsField() || e.IsIcon() // "Save as new" is another button than "Save"
		return own.Equals(said) || isOnlyLabel && (said.Within(own) || own.Within(said)) || own.Equals(said.Without(sense.Concepts(e.Role)))
	})
	if len(found) == 0 {
		found = keep(controls, func(e *view.Element) bool { return e.Role == step.On || f.standsUnder(e, step.On) })
	}
	switch {
	case len(found) > 0:
		return found
	case step.Do == Type && len(controls) == 1 && !f.hasUsed(controls[0]):
		return controls
	case step.Do == Click && sense.HasDigit(step.On):
		return keep(controls, isPicker)
	}
	return nil
}

// standsUnder is true for a control that is the value of a label with one of some words, as in "Fax: 0123".
func (f *Follower) standsUnder(e *view.Element, words string) bool {
	return !e.IsField() && e.Name() != "" && slices.ContainsFunc(strings.Fields(words), func(word string) bool {
		return f.Browser.Page().Labelled(word) == e.Name()
	})
}

func (f *Follower) hasUsed(e *view.Element) bool {
	return slices.ContainsFunc(f.used, func(earlier *view.Element) bool { return earlier.ID() == e.ID() })
}

// pick asks the model which control is meant. A name in quotation marks is the page's own, and one that does more than
// fill in or show something is never guessed.
func (f *Follower) pick(ctx context.Context, controls []*view.Element, step Step) *view.Element {
	controls = keep(controls, func(e *view.Element) bool { return !f.hasUsed(e) && labelOf(e) != "" })
	isQuoted := slices.Contains(sense.Quoted(f.Request), step.On)
	if _, nth := step.position(); f.Adviser == nil || isQuoted || nth > 0 || len(controls) == 0 || len(controls) > maxOptions {
		return nil
	}
	var options []string
	for _, e := range controls {
		options = append(options, strings.ReplaceAll(view.Inline(labelOf(e), 60), "|", "/"))
	}
	i, sure, err := f.Adviser.Pick(ctx, fmt.Sprintf("Which is closest in meaning to %q?", step.On), append(options, choice.None))
	if err != nil || i == len(options) || sure < ground.ToGuess || slices.Index(options[i+1:], options[i]) >= 0 {
		return nil
	}
	if step.Do != Type && !guard.Click(f.Browser.Page().SettingOf(controls[i])).Harmless() {
		return nil
	}
	return controls[i]
}
