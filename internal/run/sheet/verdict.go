package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/run"
	"errand/internal/workflow"
)

// questioned lists the rows that a verdict on a run is for: the first that it left in doubt, unless the page has
// rejected all of those, in which case they are answered for together.
func (s *Sheet) questioned(id int64) []*Row {
	rows := s.those(func(row *Row) bool { return row.InDoubt() && row.Run <= id })
	if i := slices.IndexFunc(rows, func(row *Row) bool { return row.Outcome != Rejected }); i >= 0 {
		return rows[i : i+1]
	}
	return rows
}

// InDoubt reports whether a run has left a row that waits for a verdict.
func (s *Sheet) InDoubt(id int64) bool { return len(s.questioned(id)) > 0 }

// Settle applies the person's verdict on a run, and returns the rows that it has changed. resume is the command
// that gives one.
func (s *Sheet) Settle(plan workflow.Plan, id int64, verdict run.Verdict, resume string) ([]*Row, error) {
	rows := s.questioned(id)
	switch {
	case verdict == run.Unsaid && len(rows) > 0:
		return nil, errors.New(question(rows, resume))
	case verdict == run.Unsaid:
		return nil, nil
	case verdict == run.SkipRow && (len(rows) == 0 || rows[0].Outcome == Rejected):
		rows = s.those(func(row *Row) bool { return !row.IsOver() && row.Outcome != NotReached && row.Run <= id })
	case len(rows) == 0:
		return nil, errors.New("no step of that run is in doubt: resume it with no verdict")
	case verdict == run.Happened:
		rows = rows[:1]
	}
	for _, row := range rows {
		state := cmp.Or(row.State, &run.State{})
		if verdict == run.DidNotHappen && state.Commits == 0 && state.List == nil {
			state.Shape = plan.Shape() // it is begun anew, so the workflow may have changed
		}
		if err := state.Resume(plan, verdict); err != nil {
			return nil, fmt.Errorf("%s: %w", row.Label, err)
		}
		if verdict == run.Happened {
			state.Commits++
		}
		if state.Row > 0 { // the whole row is given up, and not just one of a list that it goes through
			row.Outcome, row.State, row.stated = Skipped, nil, false
			continue
		}
		row.End(row.Run, state, errors.New(row.Reason))
	}
	return rows, nil
}

// question asks for a verdict on some rows.
func question(rows []*Row, resume string) string {
	if row := rows[0]; row.Outcome != Rejected {
		return fmt.Sprintf("In %s, the step %s %s, so it is not tried again: look on the site, then run `%s` with --happened or --did-not-happen",
			row.Label, row.State.InDoubt(), run.ErrDoubt, resume)
	}
	return fmt.Sprintf("Only the page, and not the server's answer, says that nothing was done for %s. "+
		"To try that again unchanged, look on the site, then run `%s --did-not-happen`", labels(rows), resume)
}

// Tally counts rows by their outcomes. Those that earlier runs have done are counted apart, under DoneBefore.
type Tally map[Outcome]int

// DoneBefore is an entry of a Tally.
const DoneBefore Outcome = "done before"

// Tally counts the sheet's rows.
func (s *Sheet) Tally() Tally {
	tally := Tally{}
	for _, row := range s.Rows {
		if row.Outcome == Done && row.Earlier {
			tally[DoneBefore]++
		} else {
			tally[row.Outcome]++
		}
	}
	return tally
}

func (t Tally) String() string {
	var parts []string
	for _, outcome := range []Outcome{Done, DoneBefore, Rejected, Failed, HalfDone, Unknown, Skipped, NotReached} {
		if t[outcome] > 0 {
			parts = append(parts, fmt.Sprint(t[outcome], " ", outcome))
		}
	}
	return "Rows: " + cmp.Or(strings.Join(parts, ", "), "none") + "."
}

// Unfinished is empty when all rows are over. Otherwise it names those that are not, each with its reason, and says
// how to go on from a run, which the command resume does.
func (s *Sheet) Unfinished(id int64, resume string) string {
	left := s.those(func(row *Row) bool { return !row.IsOver() })
	if len(left) == 0 {
		return ""
	}
	lines := []string{fmt.Sprintf("not done: %d of the %d rows of %s.", len(left), len(s.Rows), s.order.Source())}
	failed := s.those(func(row *Row) bool { return !row.IsOver() && row.Outcome != NotReached })
	for _, row := range failed[:min(len(failed), maxNamed)] {
		lines = append(lines, fmt.Sprintf("%s: %s: %s", row.Label, row.Outcome, row.Reason))
	}
	if len(failed) > maxNamed {
		lines = append(lines, fmt.Sprintf("The results have %d more.", len(failed)-maxNamed))
	}
	halfDone := s.those(func(row *Row) bool { return row.Outcome == HalfDone && !row.stated })
	if rows := s.questioned(id); len(rows) > 0 {
		lines = append(lines, question(rows, resume)+".")
	} else if len(halfDone) > 0 {
		lines = append(lines, fmt.Sprintf("`%s` goes on with %s from where that stopped.", resume, labels(halfDone)))
	}
	if rows := s.those(func(row *Row) bool { return row.stated && row.isOpen() }); len(rows) > 0 {
		lines = append(lines, fmt.Sprintf("Look on the site for %s. Then write done as its outcome, or empty that cell to begin it anew.", labels(rows)))
	}
	if slices.ContainsFunc(left, func(row *Row) bool { return !row.isOpen() }) {
		lines = append(lines, "Mend what is wrong and run it again: that repeats nothing that is done.",
			fmt.Sprintf("`errand workflow resume %d --skip-row` gives up what has failed.", id))
	}
	return strings.Join(lines, "\n")
}
