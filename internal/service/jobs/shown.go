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

// restoreHidden puts back each value of the whole job that has come back as it was shown.
func (j *Job) restoreHidden(shown, whole Job) {
	if j.Task == shown.Task {
		j.Task = whole.Task
	}
	if j.URL == shown.URL {
		j.URL = whole.URL
	}
	if j.Watch != nil && shown.Watch != nil && j.Watch.URL == shown.Watch.URL {
		j.Watch.URL = whole.Watch.URL
	}
	if workflow.Inline(j.ForEach) == workflow.Inline(shown.ForEach) {
		j.ForEach = whole.ForEach
	}
	for name, value := range j.Params {
		if was, known := shown.Params[name]; known && workflow.Text(value) == workflow.Text(was) {
			j.Params[name] = whole.Params[name]
		}
	}
}
