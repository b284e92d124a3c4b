package workflow

import (
	"fmt"
	"maps"
	"slices"
)

// Value is a text of a step that a person may want to change.
type Value struct {
	Place string `json:"place" jsonschema:"Where it stands in the step, such as args.text or target.row.0"`
	Text  string `json:"text" jsonschema:"A template"`
}

// Values lists the texts among a step's arguments, and those by which its target is found.
func (s *Step) Values() []Value {
	values := []Value{}
	add := func(place string, value any) {
		if text, isText := value.(string); isText {
			values = append(values, Value{place, text})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Args)) {
		add("args."+name, s.Args[name])
		items, _ := s.Args[name].([]any)
		for i, item := range items {
			add(fmt.Sprintf("args.%s.%d", name, i), item)
		}
	}
	if s.Target == nil {
		return values
	}
	for i, text := range s.Target.Row {
		add(fmt.Sprint("target.row.", i), text)
	}
	for i, text := range s.Target.RowContains {
		add(fmt.Sprint("target.row_contains.", i), text)
	}
	if s.Target.NameContains != "" {
		add("target.name_contains", s.Target.NameContains)
	}
	if s.Target.Name != "" {
		add("target.name", s.Target.Name)
	}
	return values
}

// StepAt returns the step with a number. Steps are counted from one, in the order of All.
func (w *Workflow) StepAt(number int) (*Step, error) {
	steps := slices.Collect(w.Steps.All())
	if number < 1 || number > len(steps) {
		return nil, fmt.Errorf("%s has no step %d", w.Name, number)
	}
	return steps[number-1], nil
}

// StepWithTarget is StepAt for one that acts on something.
func (w *Workflow) StepWithTarget(number int) (*Step, error) {
	step, err := w.StepAt(number)
	if err == nil && step.Target == nil {
		return nil, fmt.Errorf("step %d has no target", number)
	}
	return step, err
}
