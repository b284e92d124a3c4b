// Package spelled carries out a request that spells out what to click and type. The model lists the steps, with no page
// in sight, and code takes them for as long as the page leaves no doubt. The agent's loop does the rest.
package spelled

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/plan/choice"
	"errand/internal/plan/intent"
	"errand/model"
)

// Verb is what a step does.
type Verb string

// The verbs that code knows. For Read the model must see the page, and any other verb only names a tool.
const (
	Click  Verb = "click"
	Untick Verb = "untick"
	Type   Verb = "type"
	Find   Verb = "find"
	Read   Verb = "read"
	Hover  Verb = "hover"
	Scroll Verb = "scroll"
	Tab    Verb = "tab"
)

// toolsFor has the tools that are offered to a small model once its plan has their verb.
var toolsFor = map[Verb][]string{
	"visit":      {"browser_navigate"},
	"back":       {"browser_navigate_back"},
	"screenshot": {"browser_take_screenshot"},
	"wait":       {"browser_wait_for"},
	Hover:        {"browser_hover"},
	"key":        {"browser_press_key"},
	Scroll:       {"browser_scroll"},
	Tab:          {"browser_tabs", "browser_arrange_tab"},
	"each":       {"browser_each", "browser_navigate_back"},
	"collect":    {"browser_extract", "browser_data"},
	"compare":    {"browser_compare", "browser_extract"},
	"digest":     {"browser_mail_report"},
	"invitation": {"browser_invitation"},
	"ocr":        {"browser_ocr"},
	"bookmark":   {"browser_bookmarks"},
	"history":    {"browser_history", "browser_download_history"},
	"notify":     {"browser_notify"},
	"script":     {"browser_evaluate"},
	"clipboard":  {"browser_clipboard"},
}

// Step is one part of a plan. Its keys are in alphabetical order, since some servers sort those of a schema.
type Step struct {
	Do Verb `json:"do"`
	// On names a control, or for Find a row. A name such as "checkbox 2" counts the controls of a kind.
	On   string `json:"on,omitempty"`
	Text string `json:"text,omitempty"`
}

// Plan is the steps of a request, in its own words.
type Plan []Step

// Count is the number of steps with a verb.
func (p Plan) Count(verb Verb) int {
	return len(slices.DeleteFunc(slices.Clone(p), func(s Step) bool { return s.Do != verb }))
}

// EndsInClick is true for a plan that is not done by filling in.
func (p Plan) EndsInClick() bool { return len(p) > 0 && p[len(p)-1].Do == Click }

// IsOptional is true for a tool that a small model is offered only when there is a reason. A model that has lost its
// way would spend its steps on it.
func IsOptional(tool string) bool {
	for _, tools := range toolsFor {
		if slices.Contains(tools, tool) {
			return true
		}
	}
	return tool == "browser_find" // the view already singles out what bears on the task
}

// Needs reports whether a step is done with a tool, or the request has the word for such a step.
func (p Plan) Needs(tool, request string) bool {
	for verb, tools := range toolsFor {
		isSaid := sense.Shares(string(verb), request)
		if slices.Contains(tools, tool) && (p.Count(verb) > 0 || isSaid) {
			return true
		}
	}
	return false
}

//go:embed examples.txt
var examples string

const (
	maxSteps = 12
	// planTokens is room for a plan, besides the texts that it copies.
	planTokens = 200
)

// Compile has the model list a request's steps. The plan is empty if it has not.
func Compile(ctx context.Context, adviser *choice.Adviser, request string) Plan {
	bounds := model.Request{Messages: intent.ReadExamples(examples), Schema: schema(), MaxTokens: planTokens + len(request)/2}
	answer, err := adviser.Say(ctx, "Steps: "+request, bounds)
	var reply struct{ Steps []Step }
	if err != nil || json.NewDecoder(strings.NewReader(answer.Text)).Decode(&reply) != nil {
		return nil // the loop meets a model's failure too, and tells of it
	}
	var plan Plan
	for _, step := range reply.Steps {
		plan = append(plan, step.asRequested(request)...)
	}
	return plan
}

// asRequested spells a step's words as the request does, and makes a click for each part of a path such as "File > Print".
func (s Step) asRequested(request string) (steps []Step) {
	if !slices.Contains(sense.Quoted(request), s.Text) && !strings.Contains(request, s.Text) {
		s.Text = intent.Spelled(s.Text, request)
	}
	switch {
	case s.Do == Click && slices.Contains(sense.Quoted(request), s.Text):
		s.On, s.Text = s.Text, "" // it has written the kind of control, and then the name
	case (s.Do == Click || s.Do == Find) && s.Text != "" && s.Text != s.On:
		s.Do = Type
	}
	if s.Do != Click || slices.Contains(sense.Quoted(request), s.On) {
		return []Step{s}
	}
	for part := range strings.FieldsFuncSeq(s.On, func(r rune) bool { return r == '>' || r == '→' }) {
		steps = append(steps, Step{Do: Click, On: strings.TrimSpace(part)})
	}
	if steps == nil {
		return []Step{s}
	}
	return steps
}

func schema() []byte {
	verbs := []Verb{Click, Untick, Type, Find, Read}
	for verb := range toolsFor {
		verbs = append(verbs, verb)
	}
	slices.Sort(verbs)
	listed, _ := json.Marshal(verbs) // texts always encode
	return fmt.Appendf(nil, `{"type":"object","additionalProperties":false,"required":["steps"],"properties":{"steps":`+
		`{"type":"array","minItems":1,"maxItems":%d,"items":{"type":"object","additionalProperties":false,"required":["do"],`+
		`"properties":{"do":{"type":"string","enum":%s},"on":{"type":"string"},"text":{"type":"string"}}}}}}`, maxSteps, listed)
}
