package run

import (
	"fmt"
	"strings"

	"errand/internal/page/view"
	"errand/internal/skills/mail"
	"errand/internal/skills/rows"
	"errand/internal/skills/session"
	"errand/internal/workflow"
	"errand/tool"
)

// maxRowSteps bounds the steps for a row.
const maxRowSteps = 30

// rowStep is a step as browser_each takes it. It is shorthand for a workflow's step.
type rowStep struct {
	Do     string `json:"do" tool:"alone,alias=tool|action,enum=click|type|choose|press|hover|wait|accept|back|open|read|select|mark_read|mark_unread|star|unstar|delete|archive|move|reply|draft_reply"`
	Target string `json:"target,omitempty" jsonschema:"A control's name, a column or a CSS selector: in the row, else on the page"`
	Text   string `json:"text,omitempty" jsonschema:"Text, option, key or folder; {{column}} is the row's value" tool:"alias=value|key|folder"`
}

// verb is what is known of a kind of rowStep before it is tried.
type verb struct {
	tool                   string
	needsTarget, needsText bool
	// effect is empty where the gate can tell only from the control. A step that marks changes a message, and asks nobody.
	effect tool.Effect
	marks  bool
	// once is true for a step that may do harm if it is done twice, and removes for one that takes the row away.
	once, removes bool
	// idle is true for a step that need not be made up for if it was left out.
	idle bool
}

var verbs = map[string]verb{
	"click":  {tool: "browser_click", needsTarget: true, once: true},
	"type":   {tool: "browser_type", needsTarget: true},
	"choose": {tool: "browser_select_option", needsTarget: true, needsText: true},
	"press":  {tool: "browser_press_key", needsText: true, once: true},
	"accept": {tool: session.DialogTool, once: true},
	"wait":   {tool: "browser_wait_for", needsText: true, idle: true},

	"hover":  {tool: rows.RowTool, idle: true},
	"back":   {tool: rows.RowTool, idle: true},
	"open":   {tool: rows.RowTool},
	"read":   {tool: rows.RowTool},
	"select": {tool: rows.RowTool},

	"mark_read":   {tool: mail.CommandTool, marks: true},
	"mark_unread": {tool: mail.CommandTool, marks: true},
	"star":        {tool: mail.CommandTool, marks: true},
	"unstar":      {tool: mail.CommandTool, marks: true},
	"archive":     {tool: mail.CommandTool, marks: true, once: true, removes: true},
	"move":        {tool: mail.CommandTool, needsText: true, marks: true, once: true, removes: true},
	"delete":      {tool: mail.CommandTool, effect: tool.Delete, once: true, removes: true},
	"reply":       {tool: mail.CommandTool, needsText: true, effect: tool.Send, once: true},
	"draft_reply": {tool: mail.CommandTool, needsText: true, effect: tool.Send, once: true},
}

// step writes the shorthand out.
func (s rowStep) step() *workflow.Step {
	step := &workflow.Step{Tool: verbs[s.Do].tool, Args: map[string]any{}}
	switch {
	case s.Do == "hover" && s.Target != "":
		step.Tool = "browser_hover"
	case step.Tool == rows.RowTool:
		step.Args["do"] = s.Do
	case step.Tool == mail.CommandTool:
		step.Args["do"], step.Args["text"] = s.Do, s.Text
	case s.Do == "type", s.Do == "wait":
		step.Args["text"] = s.Text
	case s.Do == "choose":
		step.Args["values"] = []any{s.Text}
	case s.Do == "press":
		step.Args["key"] = s.Text
	case s.Do == "accept":
		step.Args["accept"] = true
	}
	if s.Target != "" && (verbs[s.Do].needsTarget || s.Do == "hover" || s.Do == "read") {
		step.Args["target"] = s.Target
	}
	return step
}

func checkRowSteps(steps []rowStep, dryRun bool) error {
	if len(steps) == 0 && !dryRun || len(steps) > maxRowSteps {
		return fmt.Errorf(`give from 1 to %d steps, such as [{"do": "click", "target": "Approve"}], or dry_run`, maxRowSteps)
	}
	for i := range steps {
		s := &steps[i]
		if s.Do == "move" && s.Text == "" {
			s.Text, s.Target = s.Target, ""
		}
		_, isRef := view.ParseRef(s.Target)
		switch v := verbs[s.Do]; {
		case v.removes && i+1 < len(steps):
			return fmt.Errorf("step %d (%s) takes the row away, so it must be the last: give only the steps that the task asks for", i+1, s.Do)
		case v.needsTarget && s.Target == "":
			return fmt.Errorf("step %d (%s) needs a target", i+1, s.Do)
		case v.needsText && s.Text == "":
			return fmt.Errorf("step %d (%s) needs a text", i+1, s.Do)
		case isRef:
			return fmt.Errorf("step %d: a ref stands for one row's control: give its name as target", i+1)
		}
	}
	return nil
}

func describeSteps(steps []rowStep) string {
	var parts []string
	for _, s := range steps {
		part := strings.ReplaceAll(s.Do, "_", " ")
		for _, argument := range []string{s.Target, s.Text} {
			if argument != "" {
				part += fmt.Sprintf(" %q", view.Inline(argument, 300))
			}
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", then ")
}
