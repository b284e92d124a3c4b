// Package intent has a model say what a request means. It sees the request alone, so no page can change the answer.
package intent

import (
	"fmt"
	"slices"
	"strings"
)

// Plan is what a request asks for, in its own words.
type Plan struct {
	Steps []Step `json:"steps"`
}

// Action is what a step does.
type Action string

// The actions. Other is for a request that is not about a site's records, and is done step by step.
const (
	Ask    Action = "ask"
	List   Action = "list"
	Count  Action = "count"
	Total  Action = "total"
	Add    Action = "add"
	Draft  Action = "draft"
	Change Action = "change"
	Delete Action = "delete"
	Other  Action = "other"
)

// Writes is true for an action that changes a site or fills in one of its forms.
func (a Action) Writes() bool { return a == Add || a == Draft || a == Change || a == Delete }

// Step is one part of a plan. Its keys are in alphabetical order, since some servers sort those of a schema.
type Step struct {
	Action Action `json:"action"`
	// Item is the kind of record.
	Item string `json:"item,omitempty"`
	// Match are the phrases that pick the records, and Omit those that leave some out.
	Match []string `json:"match,omitempty"`
	Omit  []string `json:"omit,omitempty"`
	Set   []Value  `json:"set,omitempty"`
}

// Value is a field's name and its new text.
type Value [2]string

// Sought stands for a text that an earlier step has to find.
const Sought = "?"

// Field is what the model calls the field.
func (v Value) Field() string { return v[0] }

// Text is the new value.
func (v Value) Text() string { return v[1] }

// Seeks is true for a step with a value that an earlier one has to find.
func (s Step) Seeks() bool {
	return slices.ContainsFunc(s.Set, func(value Value) bool { return value.Text() == Sought })
}

// Phrases are all the words of the request that the step uses.
func (s Step) Phrases() []string {
	phrases := slices.Concat(s.Match, s.Omit)
	for _, value := range s.Set {
		phrases = append(phrases, value.Text())
	}
	return phrases
}

// Has reports whether the action of any step fits.
func (p Plan) Has(fits func(Action) bool) bool {
	return slices.ContainsFunc(p.Steps, func(s Step) bool { return fits(s.Action) })
}

// IsOther is true for a plan with a part that is not about records.
func (p Plan) IsOther() bool { return p.Has(func(a Action) bool { return a == Other }) }

var verbs = map[Action]string{
	Ask: "read about", List: "list each", Count: "count each", Total: "add up each", Add: "add one", Draft: "fill in one",
	Change: "change each", Delete: "delete each", Other: "go step by step",
}

// String is the step in plain words.
func (s Step) String() string {
	text := strings.TrimSpace(verbs[s.Action] + " " + s.Item)
	if len(s.Match) > 0 {
		text += " with " + Quote(s.Match, " and ")
	}
	if len(s.Omit) > 0 {
		text += ", but not " + Quote(s.Omit, " or ")
	}
	separator := ": "
	for _, value := range s.Set {
		text, separator = text+fmt.Sprintf("%s%s “%s”", separator, value.Field(), value.Text()), ", "
	}
	if s.Action == Draft {
		text += ", without saving"
	}
	return text
}

// String is the plan in plain words.
func (p Plan) String() string {
	var steps []string
	for _, step := range p.Steps {
		steps = append(steps, step.String())
	}
	return strings.Join(steps, "; then ")
}

// Quote puts each phrase in quotation marks, and joins them.
func Quote(phrases []string, joint string) string {
	return "“" + strings.Join(phrases, "”"+joint+"“") + "”"
}
