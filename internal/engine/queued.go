package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"errand/agent"
	"errand/internal/data/extract"
	"errand/internal/data/outfile"
	"errand/internal/run"
	"errand/internal/run/sheet"
	"errand/internal/skills/session"
	"errand/internal/store"
	"errand/internal/workflow/library"
)

// ErrInterrupted is for a run of the queue that was cut off where nothing says what it had done.
var ErrInterrupted = session.NeedsPerson("it was cut off after it had begun, and what it had done is not known: look on the site before it is run again")

// Committed reports whether a run's checkpoint has a step that must not be done twice, or may have.
func Committed(job store.Job) bool {
	var state run.State
	return job.Checkpoint != "" && (json.Unmarshal([]byte(job.Checkpoint), &state) != nil || !state.Untouched())
}

// RowOutcome is what has come of a batch's row, whose run has ended with a report.
func RowOutcome(job store.Job, report Report) sheet.Outcome {
	var state run.State
	err := ErrorOf(report)
	unreadable := job.Checkpoint != "" && json.Unmarshal([]byte(job.Checkpoint), &state) != nil
	if err != nil && (unreadable || errors.Is(err, ErrInterrupted)) {
		return sheet.Unknown
	}
	return sheet.OutcomeOf(&state, err)
}

// Continue runs a plan in the queue's run, from where an earlier try left it. No step with an effect is
// done twice: one that is in doubt needs the person's verdict.
func (s *Session) Continue(ctx context.Context, plan *library.Plan, params map[string]any, job store.Job, verdict run.Verdict) Report {
	defer s.beginRun(true)()
	return s.record(ctx, "", "", func(report *Report) error {
		state := startOf(plan, params)
		switch untold := job.Began && job.Checkpoint == ""; { // the model took over, or the person resumed it as another run
		case untold && verdict == run.Happened:
			return nil
		case untold && verdict == run.Unsaid:
			return ErrInterrupted
		case Committed(job):
			if err := json.Unmarshal([]byte(job.Checkpoint), &state); err != nil {
				return err
			}
			if state.InDoubt() == "" {
				verdict = run.Unsaid
			} else if verdict == run.Unsaid {
				return session.NeedsPerson(fmt.Sprintf("%s %s: look on the site, then run `%s` with --happened or --did-not-happen", state.InDoubt(), run.ErrDoubt, s.resumption(report.Run)))
			}
			if err := state.Resume(plan.Plan, verdict); err != nil {
				return err
			}
		}
		return s.replay(ctx, plan, state, report)
	})
}

// resumption is the command that goes on with a run.
func (s *Session) resumption(run int64) string {
	if queued := s.options.Run; queued != nil && queued.ID == run {
		return fmt.Sprint("errand runs retry ", run)
	}
	return fmt.Sprint("errand workflow resume ", run)
}

// Throttled reports whether the site has told the session to slow down, and for how long if it said.
// What it told a page's script counts only for a run that failed.
func (s *Session) Throttled(report Report) (time.Duration, bool) {
	if shown := s.audience.Context(); shown != nil {
		if _, tab := shown.Tabs(); tab != nil {
			return tab.Throttled(report.Status != agent.Done)
		}
	}
	return 0, false
}

// Collected is the session's latest data set, or nil.
func (s *Session) Collected() *extract.Table {
	rows, _ := s.skills.Rows.Data("")
	return rows
}

// KeepCollected saves that among the files of the queue's run, unless it has saved a table itself.
func (s *Session) KeepCollected(ctx context.Context, report *Report) error {
	rows := s.Collected()
	if rows == nil || slices.ContainsFunc(report.Files, func(path string) bool { return extract.CheckFormat(path) == nil }) {
		return nil
	}
	name := "rows.csv"
	if s.skills.Rows.IsPartial("") {
		name = outfile.Partial(name)
	}
	data, err := rows.Encode(name)
	if err == nil {
		err = s.save(report, name, data)
	}
	if err != nil {
		return err
	}
	return s.options.Run.AddFiles(ctx, report.Files)
}

func (s *Session) save(report *Report, name string, data []byte) error {
	path := filepath.Join(s.output, name)
	err := outfile.Write(path, data)
	if err == nil {
		report.Files = append(report.Files, path)
	}
	return err
}
