package jobs

import (
	"encoding/json"

	"errand/internal/guard/secret"
	"errand/internal/workflow"
)

// Shown is the job as a door may show it, with no password in its addresses. One that the store has sealed may have
// a password in any of its words. Then maskedTask, which is that of one of its runs, stands in for its task, and the
// values of its parameters are left out.
func (j Job) Shown(sealed bool, maskedTask string) Job {
	var shown Job
	whole := workflow.Inline(j)
	hidden := secret.HideLogins(whole)
	_ = json.Unmarshal([]byte(hidden), &shown) // a reference needs no escapes, so it is as valid as before
	if !sealed {
		return shown
	}
	if shown.Task != "" && maskedTask != "" {
		shown.Task = maskedTask
	}
	for name := range shown.Params {
		shown.Params[name] = "(not shown)"
	}
	if shown.ForEach != nil {
		shown.ForEach.Params = nil
	}
	return shown
}
