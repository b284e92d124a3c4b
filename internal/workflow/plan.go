package workflow

import (
	"fmt"
	"maps"

	"errand/tool"
)

// Plan is a workflow with all those that it calls, checked.
type Plan struct {
	*Workflow
	// Callees holds the workflow that each step of that kind runs.
	Callees map[*Step]*Workflow
	// Approved is true when the person has granted its effects.
	Approved bool
	// Undeclared are the effects that only its requests have shown, and that the person has added to that approval.
	Undeclared []tool.Effect
}

// Shape is the same for versions of a plan whose steps have the same places.
func (p Plan) Shape() (kinds []string) {
	var add func(Steps)
	add = func(steps Steps) {
		for step := range steps.All() {
			if kinds = append(kinds, fmt.Sprint(step.Tool, step.Workflow, len(step.Steps), len(step.OnError))); p.Callees[step] != nil {
				add(p.Callees[step].Steps)
			}
		}
	}
	add(p.Steps)
	return kinds
}

// Outline lists the steps, with those values that are known before any has run.
func (p Plan) Outline(params Scope) []string { return p.outline(p.Steps, params, "") }

func (p Plan) outline(steps Steps, scope Scope, indent string) (lines []string) {
	for i := range steps {
		step, inner := &steps[i], indent+"    "
		filled, err := Fill(step, scope)
		if err != nil {
			filled = step
		}
		line := indent + "- " + filled.Summary()
		if step.If != nil {
			line += ", if " + Inline(step.If)
		}
		lines = append(lines, line)
		if callee := p.Callees[step]; callee != nil {
			params := maps.Clone(filled.Args)
			if bound, failed := callee.Bind(params); err == nil && failed == nil {
				params = bound
			}
			lines = append(lines, p.outline(callee.Steps, params, inner)...)
		}
		if lines = append(lines, p.outline(step.Steps, scope, inner)...); step.OnError != nil {
			lines = append(append(lines, indent+"  if that fails:"), p.outline(step.OnError, scope, inner)...)
		}
	}
	return lines
}
