package replay

import (
	"maps"

	"errand/internal/workflow"
)

// Outline lists the steps, with those values that are known before any has run.
func (p Plan) Outline(params workflow.Scope) []string { return p.outline(p.Steps, params, "") }

func (p Plan) outline(steps workflow.Steps, scope workflow.Scope, indent string) (lines []string) {
	for i := range steps {
		step, inner := &steps[i], indent+"    "
		filled, err := Fill(step, scope)
		if err != nil {
			filled = step
		}
		line := indent + "- " + filled.Summary()
		if step.If != nil {
			line += ", if " + workflow.Inline(step.If)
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
