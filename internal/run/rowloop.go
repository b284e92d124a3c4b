package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/guard"
	"errand/internal/guard/site"
	"errand/internal/skills/rows"
	"errand/internal/skills/session"
	"errand/internal/workflow"
	"errand/tool"
)

// maxFailures is how many rows in a row may fail before the rest are left alone.
const maxFailures = 3

// rowLoop is one call to browser_each.
type rowLoop struct {
	runner *Runner
	// caller is the workflow's step that made the call. It is nil if a model or a client did, and nothing is kept then.
	caller *attempt
	steps  []rowStep
	list   *ListState
	walk   *rows.Walk
	// resumed is true if an earlier try chose the rows.
	resumed bool
	// call is the context of the call itself, in whose name the gate is asked. granted is what it has allowed for all rows.
	call    context.Context
	granted map[guard.Grant]bool
	// sending holds the numbers of the steps that have sent a write for some row, and so must for each.
	sending map[int]bool
}

// newRowLoop returns a loop that has its list already if the calling step had begun before.
func (x *Executor) newRowLoop(ctx context.Context, steps []rowStep) *rowLoop {
	l := &rowLoop{runner: &Runner{Executor: x}, caller: attemptOf(ctx), steps: steps, call: ctx, granted: map[guard.Grant]bool{}, sending: map[int]bool{}}
	if l.caller != nil {
		l.caller.loops = true
		l.runner = l.caller.runner
		l.list = l.runner.State.listAt(l.caller.key)
		l.resumed = l.list != nil
	}
	return l
}

func (l *rowLoop) choose(ctx context.Context, rule rows.Rule) (choice rows.Choice, err error) {
	l.walk, choice, err = l.runner.Kit.Rows.Choose(ctx, rule)
	if err != nil || len(choice.Items) == 0 {
		return choice, err
	}
	for _, step := range l.steps { // an unknown column fails before any row is begun
		if _, err := workflow.Fill(step.step(), workflow.RowScope(choice.Columns, choice.Items[0].Cells)); err != nil {
			return choice, err
		}
	}
	l.list = &ListState{Steps: len(l.steps), ListKind: l.walk.ListKind, Columns: choice.Columns, Summary: choice.Summary}
	for _, item := range choice.Items {
		l.list.Rows = append(l.list.Rows, &RowState{Item: item})
	}
	return choice, nil
}

// run does each waiting row at most once.
func (l *rowLoop) run(ctx context.Context) error {
	kit := l.runner.Kit
	defer func() {
		if kit.Context() != nil {
			kit.Context().News() // of pages that have been left
		}
		kit.LoseTrack()
	}()
	if l.caller != nil {
		l.list.Step, l.runner.State.List = l.caller.key, l.list
	}
	if l.resumed {
		if err := l.resume(ctx); err != nil || l.list.count(waiting) == 0 {
			return cmp.Or(err, l.runner.keep(false))
		}
	}
	if err := l.permitKnownEffects(); err != nil {
		return err
	}
	// Steps move rows from page to page, so the list is walked again for as long as that finds any.
	passes, cue := 0, l.runner.signInCue(ctx)
	for found := true; found && l.list.count(waiting) > 0; passes++ {
		var err error
		if found, err = l.pass(ctx); err != nil {
			return err
		}
		if err := l.walk.Rewind(ctx); err != nil {
			return err
		}
	}
	if l.list.count(waiting) > 0 && l.runner.signInCue(ctx) > cue { // the rows have not gone, but are kept from a visitor
		return errors.Join(errAskedToSignIn, l.runner.keep(false))
	}
	for _, row := range l.list.with(waiting) {
		row.end(l.missing(row, passes > 1))
	}
	return l.runner.keep(false)
}

// resume decides which of an earlier try's rows are still to do, and finds their list.
func (l *rowLoop) resume(ctx context.Context) (err error) {
	if l.list.Steps != len(l.steps) {
		return errors.New("the steps for each row have been added to or shortened since they began, so it is not known which are done")
	}
	for _, row := range l.list.Rows {
		rest := l.steps[row.Reached.Next:]
		switch {
		case row.Outcome == done, row.Outcome == skipped:
		case row.Doubt != nil:
			row.end(failed, cmp.Or(row.Reason, "it was cut off"))
		case row.Reached.Next > 0 && !slices.ContainsFunc(rest, func(s rowStep) bool { return !verbs[s.Do].idle }):
			row.end(done, "")
		case row.Reached.Away:
			row.end(l.halfDone(row))
		default:
			row.end(waiting, "")
		}
	}
	if l.list.count(waiting) > 0 {
		l.walk, err = l.runner.Kit.Rows.Reopen(ctx, l.list.ListKind)
	}
	return err
}

func (l *rowLoop) halfDone(row *RowState) (rowOutcome, string) {
	return failed, fmt.Sprintf("it is half done, and errand cannot get back to where it was: %s by hand, and resume with --skip-row",
		describeSteps(l.steps[row.Reached.Next:]))
}

// missing is the outcome of a row that no pass has found. After a break, that counts as gone only if this is known to be
// the same list, since others were found in it, and if the row would have been recognised with some of its texts changed.
func (l *rowLoop) missing(row *RowState, othersFound bool) (rowOutcome, string) {
	switch {
	case row.Reached.Next > 0:
		return l.halfDone(row)
	case l.walk.HasChanged(row.Item):
		return failed, "its text has changed since it was chosen, so it was left alone"
	case l.resumed && (!othersFound || len(row.Marks) == 0):
		return failed, "it could not be found again"
	}
	return skipped, "it is no longer in the list"
}

// pass goes through the list once, and reports whether it found any row.
func (l *rowLoop) pass(ctx context.Context) (found bool, err error) {
	if err := l.walk.BeginPass(ctx); err != nil {
		return false, err
	}
	left, failures := l.list.with(waiting), 0
	var items []*rows.Item
	for _, row := range left {
		items = append(items, row.Item)
	}
	for len(left) > 0 {
		i, err := l.walk.Seek(ctx, items)
		if i < 0 {
			return found, err
		}
		l.runner.Kit.Progress(ctx, "row %d of %d", len(l.list.Rows)-len(left)+1, len(l.list.Rows))
		row := left[i]
		found, left, items = true, slices.Delete(left, i, i+1), slices.Delete(items, i, i+1)
		if err := l.work(ctx, row); err != nil {
			return found, err
		}
		if err := l.walk.Return(ctx, len(left) == 0); err != nil {
			return found, err
		}
		if failures++; row.Outcome != failed {
			failures = 0
		}
		if failures == maxFailures && len(left) > 0 {
			return found, fmt.Errorf("%d rows failed one after another, so the rest were left alone", failures)
		}
	}
	return found, nil
}

// work does a row's steps and records its outcome. It returns only an error that the next row would meet too.
func (l *rowLoop) work(ctx context.Context, row *RowState) error {
	needless, err := newRowTurn(l, row).run(ctx)
	switch {
	case errors.Is(err, tool.ErrDeclined), errors.Is(err, tool.ErrNeedsHuman): // it is still waiting
	case err != nil:
		row.end(failed, l.runner.Kit.Explain(ctx, err).Error())
	case needless != "":
		row.Doubt = nil
		row.end(skipped, needless)
	default:
		row.Doubt = nil
		row.end(done, "")
		l.runner.State.Commits++
	}
	if session.EndsAll(ctx, err) || l.runner.hasLostSession(ctx, err) {
		return errors.Join(err, l.runner.keep(false))
	}
	return l.runner.keep(false)
}

// permitKnownEffects asks before the first row about what the steps are sure to do.
func (l *rowLoop) permitKnownEffects() error {
	for _, step := range l.steps {
		v := verbs[step.Do]
		if effect := l.runner.Kit.ForReadOnly(cmp.Or(v.effect, tool.Interact), v.marks); !effect.Harmless() {
			if err := l.permit(tool.Intent{Effect: effect, URL: l.runner.Kit.URL()}); err != nil {
				return err
			}
		}
	}
	return nil
}

// permit asks once about an effect for all the rows that are left. Paying, and what has a caution, is asked about each time.
func (l *rowLoop) permit(intent tool.Intent) error {
	grant := guard.Grant{Effect: intent.Effect, Site: site.Of(intent.URL)}
	if !guard.Grantable(intent.Effect) || intent.Caution != "" {
		return l.runner.Kit.Consent(l.call, intent)
	}
	if l.granted[grant] {
		return nil
	}
	left := l.list.with(waiting)
	lines := []string{fmt.Sprintf("%s, on each of %s of %s:", describeSteps(l.steps), session.Count(len(left), "row"), l.walk.Heading())}
	for _, row := range left[:min(len(left), session.MaxListed)] {
		lines = append(lines, "  "+row.Label)
	}
	if more := len(left) - session.MaxListed; more > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more, which dry_run lists", more))
	}
	if intent.Summary = strings.Join(lines, "\n"); intent.Request == "" {
		intent.Details = nil // a request's say what the first row would send
	}
	err := l.runner.Kit.Consent(l.call, intent)
	l.granted[grant] = err == nil
	return err
}
