package run

import (
	"fmt"
	"slices"
	"strings"

	"errand/internal/data/extract"
	"errand/internal/skills/rows"
)

// ListState is how far browser_each has got with its rows. It is part of a checkpoint, so its JSON is a stored format.
type ListState struct {
	// Step is the place of the workflow's step, and Steps counts those for each row.
	Step  string `json:"step"`
	Steps int    `json:"steps"`
	rows.ListKind
	Columns []string    `json:"columns"`
	Summary string      `json:"summary"`
	Rows    []*RowState `json:"rows"`
}

// RowState is a chosen row with what has been done to it.
type RowState struct {
	*rows.Item
	Outcome rowOutcome `json:"outcome,omitempty"`
	Reason  string     `json:"reason,omitempty"`
	// Reached is how far the row's steps have surely got, and Doubt how far they may have.
	Reached rowProgress  `json:"reached,omitzero"`
	Doubt   *rowProgress `json:"doubt,omitempty"`
}

// rowProgress is a point in a row's steps.
type rowProgress struct {
	// Next is the number of steps that must not be done again.
	Next int `json:"next"`
	// Away is true if the steps after those need a page, a form or a dialog that a later run will not have.
	Away bool `json:"away,omitempty"`
	// Summary names the steps in doubt.
	Summary string `json:"summary,omitempty"`
}

type rowOutcome string

const (
	waiting rowOutcome = ""
	done    rowOutcome = "done"
	skipped rowOutcome = "skipped"
	failed  rowOutcome = "failed"
)

func (r *RowState) end(outcome rowOutcome, reason string) { r.Outcome, r.Reason = outcome, reason }

// with lists the rows that have an outcome.
func (l *ListState) with(outcome rowOutcome) []*RowState {
	return slices.DeleteFunc(slices.Clone(l.Rows), func(r *RowState) bool { return r.Outcome != outcome })
}

func (l *ListState) count(outcome rowOutcome) int { return len(l.with(outcome)) }

// inDoubt is the first row whose outcome is not known, or nil. The list may be nil.
func (l *ListState) inDoubt() *RowState {
	if l != nil {
		if i := slices.IndexFunc(l.Rows, func(r *RowState) bool { return r.Doubt != nil }); i >= 0 {
			return l.Rows[i]
		}
	}
	return nil
}

// settle applies the person's verdict to that row.
func (r *RowState) settle(verdict Verdict) {
	switch verdict {
	case Happened:
		r.Reached = rowProgress{Next: r.Doubt.Next, Away: r.Doubt.Away}
	case SkipRow:
		r.end(skipped, "the person has skipped it")
	}
	r.Doubt = nil
}

// skip passes over the row in doubt, or else those that failed, and reports whether there were any. The list may be nil.
func (l *ListState) skip() bool {
	if l == nil {
		return false
	}
	passed := l.with(failed)
	if row := l.inDoubt(); row != nil {
		passed = []*RowState{row}
	}
	for _, row := range passed {
		row.settle(SkipRow)
	}
	return len(passed) > 0
}

// table has a row's cells as they were before its steps, with its outcome and what it read.
func (l *ListState) table() *extract.Table {
	t := &extract.Table{}
	for _, r := range l.Rows {
		outcome := strings.TrimSuffix(string(r.Outcome)+": "+r.Reason, ": ")
		if r.Outcome == waiting {
			outcome = "skipped: not reached"
		}
		cells := append(rows.Telling(r.Named(l.Columns)), extract.Cell{Column: "outcome", Text: outcome})
		if r.Content != "" {
			cells = append(cells, extract.Cell{Column: "content", Text: r.Content})
		}
		t.Add(cells)
	}
	return t
}

func (l *ListState) tally() string {
	failures := l.with(failed)
	text := fmt.Sprintf("%d done, %d skipped, %d failed.", l.count(done), l.count(skipped)+l.count(waiting), len(failures))
	for _, r := range failures[:min(len(failures), maxFailures)] {
		text += fmt.Sprintf("\n%s: %s", r.Label, r.Reason)
	}
	return text
}

// isBegun is true once any row has had an effect, in this run or an earlier one. The list may be nil.
func (l *ListState) isBegun() bool {
	return l != nil && slices.ContainsFunc(l.Rows, func(r *RowState) bool { return r.Outcome == done || r.Reached.Next > 0 })
}
