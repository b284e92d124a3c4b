package sheet

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"time"

	"errand/internal/data/sense"
	"errand/internal/page/trace"
	"errand/internal/run"
	"errand/internal/skills/session"
	"errand/internal/workflow"
)

// Outcome is what has come of a row. Its values are stored, and stand in files of results.
type Outcome string

// The outcomes.
const (
	NotReached Outcome = "not reached"
	Done       Outcome = "done"
	// Rejected means that the site refused the row, and Failed that it stopped for another reason before any effect.
	Rejected Outcome = "rejected"
	Failed   Outcome = "failed"
	// HalfDone means that it stopped after an effect, and Unknown that it stopped in one.
	HalfDone Outcome = "half done"
	Unknown  Outcome = "unknown"
	// Skipped means that the person has given it up.
	Skipped Outcome = "skipped"
)

// IsOver is true when nothing more is to be done for the row.
func (o Outcome) IsOver() bool { return o == Done || o == Skipped }

// isOpen is true when the site may have a part of the row.
func (o Outcome) isOpen() bool { return o == HalfDone || o == Unknown }

// Details are what is kept of a row beside its outcome. Its JSON is a stored format.
type Details struct {
	Label   string         `json:"label"`
	Source  string         `json:"source"`
	Reason  string         `json:"reason,omitempty"`
	Outputs map[string]any `json:"outputs,omitempty"`
	Files   []string       `json:"files,omitempty"`
	// State is how far it has got, without its parameters. It is nil if the row can simply be begun again.
	State *run.State `json:"state,omitempty"`
	// OnlyRead is true for a row that is done and has changed nothing, so that the next pass does it again.
	OnlyRead bool `json:"only_read,omitempty"`
}

// InDoubt is true while one of the row's steps may or may not have happened. That holds for a rejected row too if
// only the page's words say so, and not the server's answer.
func (d Details) InDoubt() bool { return d.State != nil && d.State.InDoubt() != "" }

// OutcomeOf is that of a row which has got to a state and ended with an error, or with nil.
func OutcomeOf(state *run.State, err error) Outcome {
	write, isWrite := errors.AsType[*session.WriteError](err)
	rejected := isWrite && write.Outcome == trace.Rejected || errors.Is(err, run.ErrNothingSent)
	switch {
	case err == nil:
		return Done
	case state.InDoubt() != "" && !rejected:
		return Unknown
	case state.Commits > 0:
		return HalfDone
	case rejected:
		return Rejected
	}
	return Failed
}

// reasonOf says why a row has failed, in the site's words if it has any.
func reasonOf(err error) string {
	if write, ok := errors.AsType[*session.WriteError](err); ok && write.Outcome == trace.Rejected {
		return write.Proof
	}
	if errors.Is(err, context.Canceled) {
		return "the run was interrupted"
	}
	return strings.ReplaceAll(err.Error(), "\n", "; ")
}

// errAtWork stands for the end of a row that has not got to its own.
var errAtWork = errors.New("errand was at work on this row")

// Reach notes how far a run has got with the row, in case it gets no further.
func (r *Row) Reach(id int64, state *run.State) { r.End(id, state, errAtWork) }

// End notes how a run has left the row. err is nil if it is done.
func (r *Row) End(id int64, state *run.State, err error) {
	r.Outcome, r.Reason, r.State = OutcomeOf(state, err), "", nil
	r.Run, r.Earlier, r.stated, r.changed = id, false, false, time.Now()
	if err == nil {
		return
	}
	if r.Reason = reasonOf(err); !state.Untouched() {
		r.State = new(*state)
		r.State.Rows = nil
	}
}

// The most rows in a row that may fail before the rest are left: for one reason, with an unknown outcome, and at all.
const (
	maxAlike   = 3
	maxUnknown = 2
	maxFailing = 10
)

// Streak follows the rows that have failed since the last that was done. Its zero value is ready.
type Streak struct {
	failing, alike, unknown int
	kind                    string
}

// Add takes in a row that has just ended, and reports whether the next are likely to fail too.
func (s *Streak) Add(row *Row) (hopeless bool) {
	if row.Outcome == Done {
		*s = Streak{}
		return false
	}
	if kind := row.kindOfFailure(); kind != s.kind {
		s.kind, s.alike = kind, 0
	}
	if row.Outcome == Unknown {
		s.unknown++
	}
	s.failing, s.alike = s.failing+1, s.alike+1
	return s.alike >= maxAlike || s.unknown >= maxUnknown || s.failing >= maxFailing
}

var numbers = regexp.MustCompile(`\d+`)

// kindOfFailure is the row's reason without its own values.
func (r *Row) kindOfFailure() string {
	reason := r.Reason
	for _, value := range r.Own {
		if found := sense.Index(reason, workflow.Text(value)); found != nil {
			reason = reason[:found[0]] + reason[found[1]:]
		}
	}
	return string(r.Outcome) + numbers.ReplaceAllString(reason, "")
}
