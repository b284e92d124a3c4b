package run

import (
	"context"
	"fmt"
	"slices"

	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/internal/skills/rows"
	"errand/internal/skills/session"
	"errand/internal/workflow"
)

// rowTurn is the steps of one row at work. It is their tracker.
type rowTurn struct {
	*rowLoop
	row    *RowState
	cursor *rows.Cursor
	// at is the number of the step at hand, and earlier the row's doubt from before it.
	at      int
	earlier *rowProgress
}

func newRowTurn(l *rowLoop, row *RowState) *rowTurn {
	cursor := &rows.Cursor{Walk: l.walk, Item: row.Item, Columns: l.list.Columns}
	for _, other := range l.list.Rows {
		if other.Outcome != waiting && other.IsTwin(row.Identity) {
			cursor.Handled++
		}
	}
	return &rowTurn{rowLoop: l, row: row, cursor: cursor}
}

// run does the steps that the row has not had. If all found their work done already, it says so in needless.
func (t *rowTurn) run(ctx context.Context) (needless string, err error) {
	ctx, err = t.cursor.Enter(session.DrivenBy(ctx, session.Workflow))
	if err != nil {
		return "", err
	}
	f := &frame{scope: workflow.RowScope(t.list.Columns, t.row.Cells)}
	if t.caller != nil {
		f.Workflow = t.caller.frame.Workflow
	}
	worked := t.row.Reached.Next > 0
	for t.at = t.row.Reached.Next; t.at < len(t.steps); t.at++ {
		step := t.steps[t.at]
		a := &attempt{runner: t.runner, frame: f, step: step.step(), fit: view.Exact, tracker: t, turn: t, once: verbs[step.Do].once}
		t.earlier, a.sends = t.row.Doubt, t.sending[t.at]
		if _, err := t.runner.perform(ctx, a); err != nil {
			return "", fmt.Errorf("%s: %w", step.Do, err)
		}
		if a.reply.Needless {
			needless = a.reply.Text
			continue
		}
		worked = true
		pressesCommand := step.Do == "click" && a.permitted && !a.element.IsField()
		t.sending[t.at] = pressesCommand && slices.ContainsFunc(a.writes(), trace.Write.Happened)
		if err := t.advance(ctx, a); err != nil {
			return "", err
		}
	}
	if _, err := t.runner.Kit.See(ctx, false); err != nil { // a dialog that is still open has not been agreed to
		return "", err
	}
	if err := t.runner.Kit.OpenQuestion(); err != nil || worked {
		return "", err
	}
	return needless, nil
}

// begin puts in doubt all the steps since the last that is known to have had its effect.
func (t *rowTurn) begin(*attempt) error {
	t.row.Doubt = &rowProgress{
		Next:    t.at + 1,
		Away:    t.earlier != nil || t.cursor.Row() == nil,
		Summary: fmt.Sprintf("%s, for the row %q,", describeSteps(t.steps[t.row.Reached.Next:t.at+1]), t.row.Label),
	}
	return t.runner.keep(true)
}

func (t *rowTurn) withdraw() error {
	t.row.Doubt = t.earlier
	return t.runner.keep(false)
}

// advance counts a step as done for good, unless it has only led to the place where the next one acts.
func (t *rowTurn) advance(ctx context.Context, a *attempt) error {
	if !a.begun || t.at+1 == len(t.steps) { // the row's end is recorded anyway
		return nil
	}
	kit := t.runner.Kit
	page, err := kit.See(ctx, false)
	asksMore := err == nil && page.AsksMore(a.before)
	switch {
	case asksMore && !a.permitted: // it has only brought up a form
		return t.withdraw()
	case asksMore, err != nil, !a.permitted && !page.SameDocument(a.before) && !kit.Revisitable(true):
		t.row.Doubt.Away = true // the site asks again, or a link was followed: it is too early to say
	default:
		t.row.Reached, t.row.Doubt = rowProgress{Next: t.at + 1, Away: t.cursor.Row() == nil}, nil
		t.runner.State.Commits++
	}
	return t.runner.keep(false)
}
