package jobs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/riverqueue/river"

	"errand/agent"
	"errand/internal/data/extract"
	"errand/internal/engine"
	"errand/internal/engine/watch"
	"errand/internal/guard"
	"errand/internal/run"
	"errand/internal/store"
	"errand/internal/workflow"
	"errand/internal/workflow/library"
)

const (
	// forever is how long a question waits for an answer.
	forever = 10 * 365 * 24 * time.Hour
	// maxTries is how often a run is begun before errand assumes that the run itself causes the interruptions.
	maxTries = 25
)

// outcome is the result of one try at a run.
type outcome struct {
	engine.Report
	// rows is what it collected, and finding what a watch found.
	rows    *extract.Table
	finding *watch.Finding
	// again is true if it is to go back into the queue.
	again bool
}

// work does one delivery of a run.
func (w *Worker) work(ctx context.Context, a *activity) error {
	job, o, err := load(ctx, w.Store, a.run)
	switch {
	case isOver(job, err):
		return nil
	case err != nil:
		return err
	case job.Status == store.Running: // a try whose end was not written, or one whose process is not yet known to be dead
		if w.Session(a.run) == nil {
			err = w.Store.Requeue(ctx, a.run)
		}
		return cmp.Or(err, river.JobSnooze(tick))
	case job.Unwanted:
		return w.drop(ctx, a.run, job, o)
	}
	if err := w.awaitSite(ctx, o); err != nil {
		return err
	}
	e, release, unready := w.Engines.Get(ctx)
	journal, lock := w.Store, &runLock{held: &w.held, run: a.run}
	if unready == nil {
		defer release()
		journal, lock.needs = e.Store(), o.needs(ctx, e)
	}
	defer lock.release()
	if err := lock.acquire(ctx); err != nil {
		return err
	}
	run, err := journal.Claim(ctx, a.run, job.Tries)
	if run == nil {
		return cmp.Or(err, river.JobSnooze(0))
	}
	var result outcome
	if unready != nil {
		result.Report = engine.Failure(unready)
	} else {
		result = w.try(ctx, a, e, run, job, o, lock)
	}
	if cutOff := ctx.Err() != nil && !errors.Is(context.Cause(ctx), errCancelled); result.again || cutOff && result.Status != agent.Done {
		return cmp.Or(w.Store.Requeue(ctx, a.run), river.JobSnooze(0))
	}
	job.Task = run.Hide(job.Task)
	if err := w.finish(ctx, run, job, o, result); err != nil {
		return err
	}
	if o.Row == nil {
		w.Log(strings.TrimSpace(fmt.Sprintf("Run %d %s: %s\n%s", a.run, result.Status, job.Task, result.Error)))
	}
	return nil
}

func (w *Worker) try(ctx context.Context, a *activity, e *engine.Engine, run *store.Run, job store.Job, o storedJob, lock *runLock) outcome {
	session := e.NewSession(engine.SessionOptions{
		Door: job.Door, Run: run, Bounds: o.Bounds, OwnContext: o.isSideBySide(), Illustrated: o.Row == nil, Wait: forever,
		Ask: func(asking context.Context, q guard.Question) (guard.Reply, error) { // the answer comes by way of the store
			lock.release()
			w.logError(w.notifyOfQuestion(asking, run.ID, job, o, q))
			<-asking.Done()
			return guard.Reply{}, lock.acquire(ctx)
		},
	})
	show := func(session *engine.Session) {
		w.mu.Lock()
		defer w.mu.Unlock()
		a.session = session
	}
	show(session)
	defer session.Close(context.WithoutCancel(ctx))
	defer show(nil)
	result := w.perform(ctx, e, session, job, o)
	if o.ForEach == nil { // whose results stand for the list that it has collected
		result.rows = session.Collected()
	}
	if o.Row != nil {
		w.backOffIfThrottled(ctx, session, run.ID, job, o, &result)
	} else if o.Watch == nil && o.ForEach == nil {
		w.logError(session.KeepCollected(ctx, &result.Report))
	}
	w.logError(e.Library.Exchange(context.WithoutCancel(ctx)))
	return result
}

func (w *Worker) perform(ctx context.Context, e *engine.Engine, session *engine.Session, job store.Job, o storedJob) outcome {
	fail := func(err error) outcome { return outcome{Report: engine.Failure(err)} }
	verdict := run.Unsaid
	if job.Tries == o.VerdictAfter {
		verdict = o.Verdict
	}
	if job.Tries-o.VerdictAfter >= maxTries {
		return fail(fmt.Errorf("it was begun %d times and never got to its end", maxTries))
	}
	var plan *library.Plan
	err := e.Library.Exchange(ctx)
	if err == nil && o.Workflow != "" {
		plan, err = session.Plan(ctx, o.Workflow)
	}
	// Only a workflow's record says just what is done. A task, or a watch that had an effect, is not begun again unasked.
	unknown := o.Task != "" && job.Began || o.Watch != nil && engine.Committed(job)
	switch {
	case err != nil:
		return fail(err)
	case unknown && verdict == run.Happened:
		return outcome{Report: engine.Report{Status: agent.Done, Files: []string{}}}
	case unknown && verdict == run.Unsaid:
		return fail(engine.ErrInterrupted)
	case o.SignIn:
		return outcome{Report: session.SignIn(ctx, o.URL)}
	case o.Record && job.Tries > 0:
		return fail(errors.New("the recording was cut off: teach the chore again"))
	case o.Record:
		return outcome{Report: session.RecordRemotely(ctx, o.URL)}
	case o.Undo != nil:
		return outcome{Report: session.UndoSeen(ctx, o.Undo.Run, o.Undo.Changes)}
	case o.Pick != 0:
		return outcome{Report: session.PickTarget(ctx, plan, o.Pick, o.Params)}
	case o.Rehearse:
		return outcome{Report: session.Rehearse(ctx, plan, []map[string]any{o.Params})}
	case o.Watch != nil:
		seen, err := w.Store.Seen(ctx, job.Schedule)
		if err != nil {
			return fail(err)
		}
		report, finding := session.Watch(ctx, engine.Watching{Name: job.Schedule, Spec: *o.Watch, Seen: seen, First: plan, Params: o.Params})
		return outcome{Report: report, finding: &finding}
	case o.ForEach != nil:
		return outcome{Report: session.ContinueForEach(ctx, plan, *o.ForEach, o.Params, job, verdict)}
	case plan != nil:
		return outcome{Report: session.Continue(ctx, plan, o.Params, job, verdict)}
	}
	return outcome{Report: session.Run(ctx, engine.Task{Request: o.Task, URL: o.URL, Fresh: o.Fresh, Save: o.Save})}
}

// finish ends a run, with all that follows from that, in one transaction.
func (q *Queue) finish(ctx context.Context, run *store.Run, job store.Job, o storedJob, result outcome) error {
	ctx, result.Run = context.WithoutCancel(ctx), run.ID
	return q.Store.Atomically(ctx, func(tx *store.Store) error {
		var news news
		var err error
		if job.Schedule != "" && result.Status == agent.Done {
			if news, err = storeSeen(ctx, tx, job.Schedule, result); err != nil {
				return err
			}
		}
		result.Changed, result.Differences = news.changed, news.differences
		err = tx.End(ctx, run, store.Ending{Status: string(result.Status), Answer: result.Answer, Error: result.Error, Report: workflow.Inline(result.Report)})
		switch {
		case err != nil:
			return err
		case o.Row != nil:
			return q.finishRow(ctx, tx, *o.Row, result)
		case job.Schedule != "":
			return q.finishScheduled(ctx, tx, job, o, result, news)
		}
		return nil
	})
}
