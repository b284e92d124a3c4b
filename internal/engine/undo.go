package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/agent"
	"errand/internal/page/trace"
	"errand/internal/plan/undo"
	"errand/internal/skills"
	"errand/internal/store"
	"errand/tool"
)

// UndoDoor is the door of a session that undoes runs. The journal finds earlier undos by it.
const UndoDoor = "undo"

// PlanUndo works out from the journal what undoing a run would do. It opens no browser.
func (e *Engine) PlanUndo(ctx context.Context, id int64) (*undo.Plan, error) {
	run, _, err := e.store.ShowFrom(ctx, id, 1<<30)
	if err != nil {
		return nil, fmt.Errorf("%w: see `errand runs list`", err)
	}
	// A client's calls are one run for as long as it stays connected.
	if !run.Ended() && !strings.HasPrefix(run.Task, "calls over ") {
		return nil, fmt.Errorf("run %d has not ended: wait for it, or stop it with `errand runs cancel %[1]d`", id)
	}
	calls, err := e.callsToUndo(ctx, id)
	if err != nil {
		return nil, err
	}
	attempts, err := e.undoAttempts(ctx, id)
	if err != nil {
		return nil, err
	}
	return undo.NewPlan(calls, attempts), nil
}

// callsToUndo reads a run's calls, with those of the runs inside it in their places.
func (e *Engine) callsToUndo(ctx context.Context, id int64) (calls []undo.Call, err error) {
	_, entries, err := e.store.Show(ctx, id)
	if err != nil {
		return nil, err
	}
	for i, entry := range entries {
		if entry.Kind != store.KindTool {
			continue
		}
		call := undo.Call{ID: fmt.Sprintf("%d.%d", id, i+1), Row: entry.Row, Failed: entry.Error != ""}
		if entry.Trace != "" && json.Unmarshal([]byte(entry.Trace), &call.Trace) != nil {
			return nil, fmt.Errorf("the journal of run %d is damaged at %s", id, entry.Name)
		}
		if call.Trace.Run != 0 {
			inner, err := e.callsToUndo(ctx, call.Trace.Run)
			if err != nil {
				return nil, err
			}
			calls = append(calls, inner...)
			continue
		}
		_ = json.Unmarshal([]byte(entry.Input), &call.Args) // a call with bad arguments has done nothing
		call.Tool, call.Args = skills.Current(entry.Name, call.Args)
		known := BrowserTool(call.Tool)
		call.Unfinished = !entry.Finished && (known == nil || known.Effect != tool.Read)
		if strings.HasPrefix(entry.Decision, "allowed") {
			call.Effect = tool.Effect(entry.Effect)
		}
		calls = append(calls, call)
	}
	return calls, nil
}

// undoAttempts reads which changes the undos since a run have acted on.
func (e *Engine) undoAttempts(ctx context.Context, since int64) (map[string]undo.Attempt, error) {
	runs, err := e.store.RunsThrough(ctx, UndoDoor, since)
	if err != nil {
		return nil, err
	}
	attempts := map[string]undo.Attempt{}
	for _, run := range runs {
		_, entries, err := e.store.Show(ctx, run.ID)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			var args undo.Args
			if entry.Name != undo.Tool || json.Unmarshal([]byte(entry.Input), &args) != nil {
				continue
			}
			if state := undoStateOf(entry); state != (trace.Undo{}) {
				attempts[args.Change] = undo.Attempt{Run: run.ID, Undo: state}
			}
		}
	}
	return attempts, nil
}

// undoStateOf takes an attempt that was cut off, and so left no word of its end, for one in doubt.
func undoStateOf(entry store.Entry) trace.Undo {
	var t trace.Trace
	if json.Unmarshal([]byte(entry.Trace), &t) != nil || t.Changes == nil || t.Changes.Undo == nil {
		return trace.Undo{InDoubt: true}
	}
	return *t.Changes.Undo
}

// Undo takes back what a run changed, as a run of its own. plan is the one that the person has seen.
func (s *Session) Undo(ctx context.Context, id int64, plan *undo.Plan) Report {
	defer s.beginRun(true)()
	report := s.record(ctx, fmt.Sprint("undo run ", id), "", func(report *Report) error {
		if err := s.checkOnlyUndo(ctx, id, plan); err != nil {
			return err
		}
		defer s.pilot.Bound("", plan.Addresses()...)()
		if len(plan.Changes) > 0 && s.skills.URL() == "" && s.isGuest() {
			if err := s.openPage(ctx, "about:blank"); err != nil {
				return err
			}
		}
		outcome, err := plan.Run(ctx, s.executor)
		report.Answer, report.Steps = outcome.String(), len(outcome.Results)
		return err
	})
	// Each change has been read back from a fresh page, whatever the page showed when it was written.
	report.Verified = report.Status == agent.Done
	return report
}

// UndoSeen is Undo for a person who has seen a plan elsewhere, and has agreed to its changes.
func (s *Session) UndoSeen(ctx context.Context, id int64, changes []string) Report {
	plan, err := s.engine.PlanUndo(ctx, id)
	if err != nil {
		return Failure(err)
	}
	if !slices.EqualFunc(plan.Changes, changes, func(change undo.Change, seen string) bool { return change.ID == seen }) {
		return Failure(errPlanOutdated)
	}
	return s.Undo(ctx, id, plan)
}

var errPlanOutdated = errors.New("the journal has changed since the plan was made: undo the run again")

// checkOnlyUndo keeps two undos from acting on the same change: no earlier one may be running, or have acted since the
// plan was made.
func (s *Session) checkOnlyUndo(ctx context.Context, id int64, plan *undo.Plan) error {
	others, err := s.engine.store.RunsThrough(ctx, UndoDoor, id)
	if err != nil {
		return err
	}
	for _, other := range others {
		if other.ID < s.run.ID && !other.Ended() {
			return fmt.Errorf("run %d is an undo that has not ended: wait for it", other.ID)
		}
	}
	now, err := s.engine.PlanUndo(ctx, id)
	if err != nil {
		return err
	}
	if !slices.EqualFunc(now.Changes, plan.Changes, func(a, b undo.Change) bool { return a.ID == b.ID }) {
		return errPlanOutdated
	}
	return nil
}
