package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"errand/internal/browser"
	"errand/internal/run"
	"errand/internal/run/sheet"
	"errand/internal/skills/session"
	"errand/internal/store"
	"errand/internal/workflow"
	"errand/internal/workflow/library"
	"errand/tool"
)

// jobPoll is the time between two looks at whether another run has done with the same rows.
const jobPoll = 500 * time.Millisecond

// rowsCheckpoint is all that the checkpoint of a run over rows holds, since each row has a record of its own.
// Its JSON is a stored format.
type rowsCheckpoint struct {
	Workflow string         `json:"workflow"`
	Params   map[string]any `json:"params,omitempty"`
	ForEach  *sheet.Order   `json:"for_each"`
}

// rowsPass is one run of a workflow over the rows of a file or a list.
type rowsPass struct {
	*Session
	plan   *library.Plan
	order  sheet.Order
	shared map[string]any
	// resumed is the run that this one goes on with, or zero, and verdict what the person says about it.
	resumed int64
	verdict run.Verdict
	// redelivered is true for a further try at a run of the queue, which nobody may have asked for.
	redelivered bool
	// isOnList is true if the page at hand is the list, as a client has searched or filtered it.
	isOnList bool

	sheet  *sheet.Sheet
	report *Report
	// listSites are where a list's rows were read.
	listSites []string
}

// ForEach runs a plan for each row of a file or a list that is not yet done. shared are the values for all rows.
func (s *Session) ForEach(ctx context.Context, plan *library.Plan, order sheet.Order, shared map[string]any) Report {
	return (&rowsPass{Session: s, plan: plan, order: order, shared: shared}).start(ctx)
}

// ContinueForEach is ForEach in the queue's run, which may have been tried before.
func (s *Session) ContinueForEach(ctx context.Context, plan *library.Plan, order sheet.Order, shared map[string]any, job store.Job, verdict run.Verdict) Report {
	p := &rowsPass{Session: s, plan: plan, order: order, shared: shared}
	if job.Checkpoint != "" {
		p.resumed, p.verdict, p.redelivered, p.order.Again = s.options.Run.ID, verdict, true, false
	}
	return p.start(ctx)
}

// resumeRows goes on with a run over rows, and reports whether the checkpoint is that of one.
func (s *Session) resumeRows(ctx context.Context, id int64, checkpoint string, verdict run.Verdict) (Report, bool) {
	var kept rowsCheckpoint
	if json.Unmarshal([]byte(checkpoint), &kept) != nil || kept.ForEach == nil {
		return Report{}, false
	}
	plan, err := s.Plan(ctx, kept.Workflow)
	if err != nil {
		return Failure(err), true
	}
	p := &rowsPass{Session: s, plan: plan, order: *kept.ForEach, shared: kept.Params, resumed: id, verdict: verdict}
	return p.start(ctx), true
}

// RowsDue returns the parameters of the rows that ForEach would run. It runs none, and opens a browser only for a list.
func (s *Session) RowsDue(ctx context.Context, plan *library.Plan, order sheet.Order, shared map[string]any) ([]map[string]any, error) {
	return (&rowsPass{Session: s, plan: plan, order: order, shared: shared}).due(ctx)
}

func (p *rowsPass) due(ctx context.Context) (rows []map[string]any, err error) {
	p.report = &Report{}
	if p.order.File != "" {
		err = p.read(ctx)
	} else {
		defer p.beginRun(true)()
		err = ErrorOf(p.record(ctx, "collect "+p.order.Source(), p.order.URL, func(*Report) error { return p.read(ctx) }))
	}
	if err == nil {
		_, err = p.recall(ctx)
	}
	if err != nil {
		return nil, err
	}
	for _, row := range p.sheet.Due(false) {
		if row.Err != nil {
			p.note("%s cannot be run: %v", row.Label, row.Err)
		} else {
			rows = append(rows, row.Params)
		}
	}
	return rows, nil
}

func (p *rowsPass) start(ctx context.Context) Report {
	defer p.beginRun(true)()
	title := fmt.Sprintf("workflow %s, for each row of %s", p.plan.Ref(), p.order.Source())
	if p.resumed != 0 {
		title += fmt.Sprint(", from run ", p.resumed)
	}
	return p.record(ctx, title, p.order.URL, func(report *Report) error {
		p.report, report.Workflow = report, p.plan.Ref()
		err := p.checkTrusted(p.plan)
		if err == nil {
			err = p.read(ctx)
		}
		if err == nil {
			err = p.takeJob(ctx)
		}
		if err == nil {
			err = p.catchUp(ctx)
		}
		if err != nil {
			return err
		}
		results := &resultsFile{store: p.engine.store, sheet: p.sheet, input: p.order.File, folder: p.output}
		return p.finish(ctx, results, p.runRows(ctx, results))
	})
}

// takeJob waits until no other run is at work on the same rows.
func (p *rowsPass) takeJob(ctx context.Context) error {
	for told := int64(0); ; {
		holder, err := p.run.TakeJob(ctx, p.sheet.Job)
		if err != nil || holder == p.run.ID {
			return err
		}
		if holder != told {
			told = holder
			p.note("Run %d is at work on these rows, so this one waits for its end.", holder)
		}
		if err := browser.Pause(ctx, jobPoll); err != nil {
			return err
		}
		if err := p.engine.store.Sweep(ctx); err != nil { // the other's process may have died
			return err
		}
	}
}

// recall gives the rows their earlier outcomes and says so. It returns the changes to store.
func (p *rowsPass) recall(ctx context.Context) ([]store.RowRecord, error) {
	records, err := p.engine.store.RowRecords(ctx, p.plan.Name)
	if err != nil {
		return nil, err
	}
	changes, err := p.sheet.Recall(records, p.resumed != 0)
	if err != nil {
		return nil, err
	}
	for _, text := range p.sheet.Notes {
		p.note("%s", text)
	}
	if before := p.sheet.Tally()[sheet.DoneBefore]; before > 0 {
		p.note("Left out, as done before: %d of %s. --again does them again.", before, session.Count(len(p.sheet.Rows), "row"))
	}
	return changes, nil
}

// catchUp brings the rows and their records up to date with each other and with the person's verdict.
func (p *rowsPass) catchUp(ctx context.Context) error {
	changes, err := p.recall(ctx)
	if err != nil {
		return err
	}
	if p.resumed != 0 && (!p.redelivered || p.verdict != run.Unsaid && p.sheet.InDoubt(p.resumed)) {
		settled, err := p.sheet.Settle(p.plan.Plan, p.resumed, p.verdict, p.resumption(p.resumed))
		if err != nil {
			return err
		}
		for _, row := range settled {
			changes = append(changes, p.sheet.Record(row))
		}
	}
	if p.resumed != 0 && !p.redelivered {
		if err := p.run.TakeOver(ctx, p.resumed); err != nil {
			return err
		}
	}
	if err := p.run.KeepRows(ctx, false, changes...); err != nil {
		return err
	}
	order := p.order
	order.Again = false // what it was to do again is now simply not done
	return p.run.Checkpoint(ctx, workflow.Inline(rowsCheckpoint{p.plan.Ref(), p.shared, &order}), false)
}

// summary counts the rows by their outcomes, and says which of the file's were left out.
func (p *rowsPass) summary() string {
	return strings.Join(append([]string{p.report.Rows.String()}, p.sheet.Omissions()...), "\n")
}

// finish completes the report. stopped, if not nil, is why the last rows were not tried.
func (p *rowsPass) finish(ctx context.Context, results *resultsFile, stopped error) error {
	unwritten := results.write(ctx, nil)
	if results.path != "" {
		p.report.Files = append(p.report.Files, results.path)
	}
	if p.report.Rows = p.sheet.Tally(); p.report.Answer == "" {
		p.report.Answer = p.summary()
	} else {
		p.note("%s", p.summary())
	}
	unfinished := p.sheet.Unfinished(p.run.ID, p.resumption(p.run.ID))
	if unfinished != "" && p.order.Again {
		unfinished += "\nLeave out --again for that."
	}
	switch {
	case unfinished == "" && unwritten != nil:
		return fmt.Errorf("the rows are done, but %w", unwritten)
	case unfinished == "":
		return stopped
	case stopped != nil:
		unfinished = fmt.Sprintf("%s\nThe run stopped early: %s", unfinished, strings.SplitN(stopped.Error(), "\n", 2)[0])
	}
	if p.options.Run != nil && p.sheet.InDoubt(p.run.ID) && p.report.Rows[sheet.Unknown] > 0 {
		stopped = errors.Join(stopped, tool.ErrNeedsHuman)
	}
	return errors.Join(resumable{unfinishedRows{unfinished, stopped}}, unwritten)
}

// unfinishedRows is the failure of a run that has left rows undone. Its cause, which may be nil, is what stopped it.
type unfinishedRows struct {
	message string
	cause   error
}

func (u unfinishedRows) Error() string { return u.message }
func (u unfinishedRows) Unwrap() error { return u.cause }
