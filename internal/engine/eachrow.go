package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"errand/internal/guard/site"
	"errand/internal/page/view"
	"errand/internal/run"
	"errand/internal/run/sheet"
	"errand/internal/skills/session"
	"errand/internal/store"
	"errand/internal/workflow"
	"errand/tool"
)

var errHopeless = errors.New("several rows in a row have failed, so the next would probably fail too")

// runRows runs the rows that are due, and returns what has kept it from trying them all.
func (p *rowsPass) runRows(ctx context.Context, results *resultsFile) error {
	due := p.sheet.Due(p.resumed != 0)
	if p.report.Verified = true; len(due) == 0 {
		return nil
	}
	if err := p.openOwnTab(ctx); err != nil {
		return err
	}
	defer p.enterList()()
	var streak sheet.Streak
	repairs, start := map[*workflow.Step]view.Description{}, ""
	isClean := p.URL() == ""
	if p.plan.Steps[0].Tool != "browser_navigate" && p.plan.Steps[0].Workflow == "" { // it works on the page at hand
		start, isClean = p.URL(), true
	}
	for i, row := range due {
		if !isClean {
			if err := p.leavePage(ctx, start); err != nil {
				return fmt.Errorf("the page of an earlier row cannot be left: %w", err)
			}
		}
		p.note("%s, %d of %d", row.Label, i+1, len(due))
		results.update(ctx, row)
		// A row that fails again says nothing about the others, and must not stand in their way for ever.
		hasFailedBefore := row.Outcome != sheet.NotReached
		outcome, failure := p.runRow(ctx, row)
		if err := p.run.KeepRows(ctx, false, p.sheet.Record(row)); err != nil {
			return err
		}
		if isClean = failure == nil; isClean {
			maps.Copy(repairs, outcome.Repairs)
		} else {
			p.note("%s: %s: %s", row.Label, row.Outcome, row.Reason)
		}
		switch isRowsOwn := outcome.Steps > 0 || row.Err != nil; {
		case session.EndsAll(ctx, failure), errors.Is(failure, store.ErrUnwritable), errors.Is(failure, store.ErrLost):
			return failure
		case row.Err != nil, hasFailedBefore && failure != nil:
		case failure != nil && !isRowsOwn:
			return failure
		case streak.Add(row) && i+1 < len(due):
			return errHopeless
		}
	}
	p.keepRepairs(ctx, p.plan, repairs)
	return nil
}

// enterList bounds the session for rows that come from a page, until leave is called. Their values are not the
// person's word, so a recipient or a site that only a row names is asked about.
func (p *rowsPass) enterList() (leave func()) {
	if p.order.File != "" {
		return func() {}
	}
	words := workflow.Inline(p.shared)
	if p.inTool {
		words = ""
	}
	leave = p.scope.Enter(words, true)
	p.scope.Name(slices.Concat(p.listSites, p.plan.SitesFor(p.shared))...)
	return leave
}

// runRow runs one row from where it has got to, and notes in it what has come of that.
func (p *rowsPass) runRow(ctx context.Context, row *sheet.Row) (run.Outcome, error) {
	state, err := startOf(p.plan), row.Err
	if row.State != nil {
		state = *row.State
		err = errors.Join(err, state.Resume(p.plan.Plan, run.Unsaid))
	}
	if err != nil {
		row.End(p.run.ID, &state, err)
		return run.Outcome{}, err
	}
	state.Rows = []map[string]any{row.Params}
	runner := p.runner(p.plan.Plan, state)
	runner.Foreign, runner.Recorder = p.plan.Foreign(), rowRecorder{runRecorder{p.Session, ctx, p.plan}, p.sheet, row}
	if p.order.File == "" {
		runner.Delegated = true
		for _, from := range p.listSites {
			p.skills.Leaks.Hear(site.Of(from), strings.Join(row.Cells, "\n"))
		}
	}
	var part Report
	outcome, err := p.play(ctx, runner, &part)
	row.End(p.run.ID, &runner.State, err)
	row.Reason, row.Files = p.passwords.Hide(row.Reason), append(row.Files, outcome.Files...)
	p.report.Steps, p.report.Files = p.report.Steps+part.Steps, append(p.report.Files, part.Files...)
	if err == nil {
		hasEffect := slices.ContainsFunc(p.plan.Effects, func(e tool.Effect) bool { return !e.Harmless() && e != tool.File })
		row.OnlyRead = runner.State.Commits == 0 && !hasEffect && len(p.order.Key) == 0
		_ = json.Unmarshal([]byte(p.passwords.Hide(workflow.Inline(outcome.Outputs[0]))), &row.Outputs) // masking keeps it JSON
		p.addToReport(part)
	}
	return outcome, err
}

// addToReport takes in the report of a row that is done.
func (p *rowsPass) addToReport(part Report) {
	p.report.Verified = p.report.Verified && part.Verified
	p.report.Answer = strings.Trim(p.report.Answer+"\n"+part.Answer, "\n")
	outputs, hasOutputs := part.Outputs.(map[string]any)
	if earlier, _ := p.report.Outputs.([]map[string]any); hasOutputs {
		p.report.Outputs = append(earlier, outputs)
	}
	if hasOutputs && len(p.sheet.Rows) == 1 && p.order.File != "" {
		p.report.Outputs = outputs
	}
}

// leavePage gets away from what a failed row has left, such as a filled form, an open panel or a question.
// Then it opens the address start, unless that is empty.
func (p *rowsPass) leavePage(ctx context.Context, start string) error {
	err := p.skills.LeavePage(ctx, p.call)
	if err == nil && start != "" {
		_, err = p.call(ctx, "browser_navigate", map[string]any{"url": start})
	}
	return err
}

// rowRecorder keeps a row's checkpoints in its record.
type rowRecorder struct {
	runRecorder
	sheet *sheet.Sheet
	row   *sheet.Row
}

func (r rowRecorder) Checkpoint(state *run.State, durable bool) error {
	r.row.Reach(r.run.ID, state)
	return r.run.KeepRows(r.ctx, durable, r.sheet.Record(r.row))
}
