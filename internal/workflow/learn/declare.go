package learn

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/internal/workflow"
)

// entering returns the first move that enters a text whole, or nil.
func (l *learner) entering(text string) *move {
	for _, m := range l.moves {
		found := m.target != nil && m.target.Checkable && m.text("value") == text
		m.eachEntry(func(entry, _ string) string {
			found = found || sense.Fold(entry) == sense.Fold(text)
			return entry
		})
		if found {
			return m
		}
	}
	return nil
}

// fieldOf is what a move has put a value into, or nil. For a file that is the control that has asked for it.
func (l *learner) fieldOf(m *move) *view.Observation {
	if m == nil {
		return nil
	}
	if i := slices.Index(l.moves, m); i > 0 && m.is("file_upload") && l.moves[i-1].is("click") {
		return l.moves[i-1].target
	}
	return m.target
}

// respell gives a date, a yes or a no that the teacher named the spelling in which it was entered.
func (l *learner) respell(p *param) {
	if l.entering(p.text) != nil || p.list != "" {
		return
	}
	if truth, known := workflow.Truth(p.text); known && !sense.HasDigit(p.text) && l.entering(strconv.FormatBool(truth)) != nil {
		p.text = strconv.FormatBool(truth)
		return
	}
	for layout, spelled := range workflow.Spellings(p.text) {
		if l.entering(spelled) != nil {
			p.text, p.layout = spelled, layout
			return
		}
	}
}

// writes is true for a move that changes something on the site, if only a star.
func (m *move) writes() bool {
	presses := m.is("click") && m.target != nil && sense.Alters(m.target.Name)
	return presses || !m.harmless() || m.is("each", "mail") || slices.ContainsFunc(m.Trace.Writes, trace.Write.Happened)
}

// writeParams declares those that the steps use. In a workflow that writes, a taught value is a default only
// if the teacher chose that: to forget a parameter must not send the lesson's message again.
func (l *learner) writeParams(w *workflow.Workflow) error {
	w.Params = map[string]workflow.Param{}
	writes := len(w.Effects) > 0 || slices.ContainsFunc(l.moves, (*move).writes)
	for _, p := range l.params {
		if p.uses == 0 && p.given {
			return fmt.Errorf("no step has the value of %s, %q: give each parameter as it was typed, chosen or shown in a row",
				p.name, view.Inline(p.text, 80))
		}
		if p.uses == 0 {
			continue
		}
		name, declared := cmp.Or(p.list, p.name), l.declare(p, w)
		switch {
		case p.hidden:
			declared.Example = nil
		case !writes, slices.Contains(l.Defaults, name):
			declared.Default = declared.Example
		}
		w.Params[name] = declared
	}
	for _, name := range l.Defaults {
		param := w.Params[name]
		if param.Default == nil {
			return fmt.Errorf("%s is no parameter that can have a default", name)
		}
		w.Params[name] = param.WithDefault(param.Default)
	}
	return nil
}

// declare gives a parameter the type and the label of the field that it went into.
func (l *learner) declare(p *param, w *workflow.Workflow) workflow.Param {
	declared, m := workflow.Param{Example: p.text}, l.entering(p.text)
	field := cmp.Or(l.fieldOf(m), &view.Observation{})
	if label := view.Inline(field.Name, 80); !strings.EqualFold(label, p.name) && !sense.Holds(label, p.text) {
		declared.Description = label
	}
	layout := cmp.Or(p.layout, workflow.LayoutOf(p.text))
	if p.layout != "" {
		declared.Example = l.Params[p.name]
	}
	_, isNumber := l.Params[p.name].(float64)
	_, isTruth := l.Params[p.name].(bool)
	switch {
	case p.hidden:
	case p.list != "":
		before, _ := w.Params[p.list].Example.([]any)
		declared.Type, declared.Example = "list", append(before, p.text)
	case isTruth, field.Checkable:
		declared.Type, declared.Example = "boolean", p.text == "true"
	case m != nil && m.is("file_upload", "drop"):
		declared.Type = "file"
	case field.Input.Kind == view.ChoiceInput && !isNumber:
		declared.Type, declared.Choices = l.choicesAt(m, p)
	case layout != "":
		declared.Type = map[bool]workflow.Type{false: "date", true: "datetime"}[strings.Contains(layout, ":")]
		spellDate(w.Steps, p, layout, field.Input.Kind == view.DateInput)
	case isNumber:
		declared.Type, declared.Example = "number", l.Params[p.name]
	case field.Input.Kind == view.NumberInput && takes("number", p.text):
		declared.Type = "number"
	case field.Input.Kind == view.LinesInput:
		declared.Type = "text"
	}
	return declared
}

func takes(kind workflow.Type, text string) bool {
	_, err := workflow.Param{Type: kind}.Check(text)
	return err == nil
}

// choicesAt leaves a value that the list did not have to the form, unless something is changed before that is reached.
func (l *learner) choicesAt(m *move, p *param) (workflow.Type, []string) {
	options := m.target.Input.Options
	if !slices.ContainsFunc(options, func(option string) bool { return sense.Fold(option) == sense.Fold(p.text) }) {
		return "choice", nil
	}
	if slices.ContainsFunc(l.moves[:slices.Index(l.moves, m)], func(earlier *move) bool { return !earlier.harmless() }) {
		return "", options
	}
	return "choice", options
}

// spellDate has the steps write a date as it was taught, since it is bound as 2030-12-31. A date field takes it so.
func spellDate(steps workflow.Steps, p *param, layout string, inDateField bool) {
	if layout == "YYYY-MM-DD" {
		return
	}
	spelled := fmt.Sprintf("{{formatDate(%s, '%s')}}", workflow.Reference(p.name), layout)
	for i, step := range steps {
		spellDate(step.Steps, p, layout, inDateField)
		fills := step.Expect != nil && step.Expect.Value != nil
		if step.Steps == nil && (!fills || !inDateField) {
			steps[i] = steps[i:i+1].Replacing(p.slot(), spelled)[0]
		}
	}
}
