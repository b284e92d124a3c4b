package learn_test

import (
	"testing"

	"errand/internal/page/trace"
	"errand/internal/workflow"
	"errand/internal/workflow/learn"
)

func TestAnEditKeepsTheRestOfAFieldsText(t *testing.T) {
	for _, c := range []struct{ before, after, value, want string }{
		{"Meet at noon.", "Meet at noon.\nBring boots.", "Bring boots.", `{"at":"end","text":"\n{{value}}"}`},
		{"safety", "safety,parts", "parts", `{"at":"end","text":",{{value}}"}`},
		{"The gate is shut in winter.", "Closed: The gate is shut in winter.", "Closed", `{"at":"start","text":"{{value}}: "}`},
		{"We meet at the mill on Monday at six.", "We meet at the mill on Friday at six.", "Friday", `{"replace":"Monday","text":"{{value}}"}`},
		{"早上八点在东门集合", "早上八点在西门集合", "西", `{"replace":"东","text":"{{value}}"}`},
		{"Mill lane", "Mill lane east", "Mill lane east", `{"text":"{{value}}"}`},
		{"An old text of several words", "A new note for Ann, in other terms", "Ann", `{"text":"A new note for {{value}}, in other terms"}`},
	} {
		call := click(control("textbox", "Text", ""), true)
		call.Tool, call.Args = "browser_type", map[string]any{"text": c.after}
		call.Trace.Changes = &trace.Changes{Uses: []trace.Use{{Kind: trace.Fill, Text: true, Before: c.before, After: c.after}}}
		result, err := learn.Learn(learn.Lesson{Name: "edit", Calls: []learn.Call{call}, Params: map[string]any{"value": c.value}})
		if err != nil {
			t.Errorf("%q to %q: %v", c.before, c.after, err)
		} else if got := workflow.Inline(result.Steps[1].Args); got != c.want {
			t.Errorf("%q to %q is learned as %s, want %s", c.before, c.after, got, c.want)
		}
	}
}
