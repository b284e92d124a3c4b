// Package trace describes what a call did to a page.
package trace

import (
	"slices"

	"errand/internal/page/view"
	"errand/tool"
)

// Trace is what a call did, in terms that outlast the page. Workflows are learned from it, and the
// journal keeps it, so its JSON is a stored format.
type Trace struct {
	// Targets are the elements that the call's arguments named, in order.
	Targets []view.Observation `json:"targets,omitempty"`
	From    string             `json:"from,omitempty"`
	To      string             `json:"to,omitempty"`
	Title   string             `json:"title,omitempty"`
	Changed bool               `json:"changed,omitempty"`
	// Unseen is true for a recorded gesture whose outcome could not be looked at before the next. It may have changed the page.
	Unseen bool `json:"unseen,omitempty"`
	// Loaded is true when the call led to another document, and Redirected when the site chose which.
	Loaded     bool `json:"loaded,omitempty"`
	Redirected bool `json:"redirected,omitempty"`
	// Opened is true when it brought up further fields or a dialog.
	Opened bool `json:"opened,omitempty"`
	// Remarks are the page's new messages, and Alerts those of them that tell of an error.
	Remarks []string `json:"remarks,omitempty"`
	Alerts  []string `json:"alerts,omitempty"`
	// Writes are what it sent to the site, or would have.
	Writes []Write `json:"writes,omitempty"`
	// Changes is what undoing the call would need. It is nil for a call that only reads, and in release 0.1.0.
	Changes *Changes `json:"changes,omitempty"`
	// Failures counts the rows that could not be done.
	Failures int      `json:"failures,omitempty"`
	Files    []string `json:"files,omitempty"`
	// EarlierFiles are the downloads that had ended since the call before, and Downloading is true if one was under way
	// at its end. Printed is true for a recorded gesture that brought up the dialog for printing.
	EarlierFiles []string `json:"earlier_files,omitempty"`
	Downloading  bool     `json:"downloading,omitempty"`
	Printed      bool     `json:"printed,omitempty"`
	// Run is the run that the call was done as, if it was a task or a workflow. Workflow names that.
	// Effects are that workflow's, or else all that the call was allowed.
	Run      int64         `json:"run,omitempty"`
	Workflow string        `json:"workflow,omitempty"`
	Effects  []tool.Effect `json:"effects,omitempty"`
}

// Compare fills in how a page differs from the one before the call, which may be nil.
func (t *Trace) Compare(before, after *view.Page) {
	t.Title, t.Loaded = after.Title, !after.SameDocument(before)
	if t.Changed = t.Loaded || after.Differs(before); !t.Changed || before == nil {
		return
	}
	t.Remarks, t.Opened = after.Remarks(before), after.AsksMore(before)
	old := before.Alerts()
	t.Alerts = slices.DeleteFunc(after.Alerts(), func(alert string) bool { return slices.Contains(old, alert) })
}
