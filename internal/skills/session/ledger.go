package session

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/tool"
)

// Ledger gathers the proof of one run's writes, whoever makes its calls.
type Ledger struct {
	Writes []trace.Write

	outer *Ledger
	// unsent is true while something was allowed or known to send, and nothing has gone since.
	unsent, unverified bool
	// failures are the writes that have not been made good.
	failures []*WriteError
}

// OpenLedger begins a run's ledger. One that is opened inside another adds to that too.
func (s *Session) OpenLedger() (ledger *Ledger, end func()) {
	ledger = &Ledger{outer: s.ledger}
	s.ledger, s.question = ledger, ""
	return ledger, func() { s.ledger = ledger.outer }
}

// add takes in a call. The ledger may be nil.
func (l *Ledger) add(call *Call, failure *WriteError) {
	if l == nil {
		return
	}
	l.outer.add(call, failure)
	for _, write := range call.Trace.Writes {
		l.unverified = l.unverified || write.Outcome == trace.Unverified || write.Outcome == trace.Unknown && failure == nil
		if l.Writes = append(l.Writes, write); write.Happened() {
			l.failures = slices.DeleteFunc(l.failures, func(e *WriteError) bool { return e.Outcome == trace.Rejected && isSame(e.Write, write) })
		}
	}
	if failure != nil {
		l.failures = append(l.failures, failure)
	}
	if call.writes.intended || len(call.Trace.Writes) > 0 {
		l.unsent = !slices.ContainsFunc(call.Trace.Writes, func(w trace.Write) bool { return w.Outcome != trace.Withheld })
	}
}

// NoteReadBack marks the writes that the site has accepted as verified, once their records have been read afresh.
func (s *Session) NoteReadBack() {
	for l := s.ledger; l != nil; l = l.outer {
		for i, write := range l.Writes {
			if write.Outcome == trace.Unverified {
				l.Writes[i].Outcome, l.Writes[i].Proof = trace.Verified, "the site accepted it, and the record was read back"
			}
		}
		l.unverified = l.unverified && slices.ContainsFunc(l.Writes, func(w trace.Write) bool { return w.Outcome == trace.Unknown })
	}
}

func isSame(a, b trace.Write) bool { return a.Method == b.Method && a.URL == b.URL }

// Failure is that of the first write which was rejected and not made good, or whose outcome is unknown. It may be nil.
func (l *Ledger) Failure() error {
	if len(l.failures) == 0 {
		return nil
	}
	return l.failures[0]
}

// Verified is true when all that was to be sent has been, and is verified.
func (l *Ledger) Verified() bool { return !l.unsent && len(l.failures) == 0 && !l.HasUnverified() }

// HasUnverified reports whether any write that may have happened is not verified.
func (l *Ledger) HasUnverified() bool { return l.unverified }

// OpenQuestionError is what a page still asks.
type OpenQuestionError string

func (q OpenQuestionError) Error() string {
	return fmt.Sprintf("the page still asks %q, and no step has answered", view.Inline(string(q), 200))
}

// OpenQuestion returns an error if the page still waits for an answer to what the run has done. A run that ends
// there has not done it.
func (s *Session) OpenQuestion() error {
	switch dialog := s.Dialog(); {
	case dialog != nil && dialog.Kind != "alert":
		return OpenQuestionError(s.Hide(dialog.Message))
	case s.question != "" && s.page != nil && shows(s.page, s.question):
		return OpenQuestionError(s.question)
	}
	return nil
}

// shows reports whether a page has the start of a text. The rest may count down.
func shows(page *view.Page, text string) bool {
	packed := func(text string) string { return strings.Join(strings.Fields(text), "") }
	start := []rune(packed(text))
	return strings.Contains(packed(page.Prose()), string(start[:min(len(start), 30)]))
}

// Conclude comes at the end of a run that has not failed. It settles what the page has set off late, and returns an
// error if that fails, or if the page still asks something.
func (s *Session) Conclude(ctx context.Context, registry *tool.Registry) error {
	if s.HasLateWrites() {
		if _, err := registry.Run(ctx, tool.Call{Name: trace.SettleTool}); err != nil {
			return err
		}
	}
	return s.OpenQuestion()
}
