package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"errand/agent"
	"errand/internal/engine/toolserver"
	"errand/internal/page/view"
	"errand/internal/run"
	"errand/internal/workflow"
	"errand/internal/workflow/library"
	"errand/tool"
)

// harmlessFailure is that of a replay after which the chore can be begun again.
type harmlessFailure struct{ error }

func (h harmlessFailure) Unwrap() error { return h.error }

// resumable is the failure of a replay that must not be begun again. It says how to go on.
type resumable struct{ error }

func (r resumable) Unwrap() error { return r.error }

var browserTools = sync.OnceValue(func() *tool.Registry {
	registry := &tool.Registry{}
	registry.Add(run.ListTools()...)
	return registry
})

// BrowserTool looks up one of the browser's tools, which is enough to check a workflow that is only shown. It opens nothing.
func BrowserTool(name string) *tool.Tool { return browserTools().Lookup(name) }

// Plan finds a workflow and checks it.
func (s *Session) Plan(ctx context.Context, ref string) (*library.Plan, error) {
	for _, change := range s.engine.Library.Refresh(ctx, ref) {
		s.note("%s", change)
	}
	entry, err := s.engine.Library.Find(ctx, ref)
	if err != nil {
		return nil, err
	}
	return s.PlanOf(ctx, entry)
}

// PlanOf checks a workflow against the session's tools.
func (s *Session) PlanOf(ctx context.Context, entry library.Entry) (*library.Plan, error) {
	return s.engine.Library.Plan(ctx, entry, func(name string) *tool.Tool {
		if strings.HasPrefix(name, toolserver.Prefix) {
			s.joinServers(ctx)
		}
		return s.Registry.Lookup(name)
	})
}

func startOf(plan *library.Plan, rows ...map[string]any) run.State {
	return run.State{Workflow: plan.Ref(), Shape: plan.Shape(), Rows: rows}
}

// RunWorkflow runs a plan once for each set of parameters.
func (s *Session) RunWorkflow(ctx context.Context, plan *library.Plan, rows []map[string]any) Report {
	defer s.beginRun(true)()
	return s.record(ctx, "workflow "+plan.Ref(), "", func(report *Report) error {
		return s.replay(ctx, plan, startOf(plan, rows...), report)
	})
}

// Resume goes on with a workflow's run that failed.
func (s *Session) Resume(ctx context.Context, id int64, verdict run.Verdict) Report {
	var state run.State
	var plan *library.Plan
	stored, err := s.engine.store.Checkpoint(ctx, id)
	if report, isOverRows := s.resumeRows(ctx, id, stored, verdict); isOverRows {
		return report
	}
	if err == nil {
		err = json.Unmarshal([]byte(stored), &state)
	}
	if err == nil {
		plan, err = s.Plan(ctx, state.Workflow)
	}
	if err == nil {
		err = state.Resume(plan.Plan, verdict)
	}
	if err != nil {
		return Failure(err)
	}
	defer s.beginRun(true)()
	return s.record(ctx, fmt.Sprintf("workflow %s, from run %d", plan.Ref(), id), "", func(report *Report) error {
		if err := s.run.TakeOver(ctx, id); err != nil {
			return err
		}
		return s.replay(ctx, plan, state, report)
	})
}

// replay runs a plan in the present run.
func (s *Session) replay(ctx context.Context, plan *library.Plan, state run.State, report *Report) error {
	report.Workflow = plan.Ref()
	if err := s.checkTrusted(plan); err != nil {
		return err
	}
	if err := s.openOwnTab(ctx); err != nil {
		return err
	}
	runner := s.runner(plan.Plan, state)
	runner.Foreign = plan.Foreign()
	runner.Recorder = runRecorder{s, ctx, plan}
	outcome, err := s.play(ctx, runner, report)
	if err == nil {
		s.keepRepairs(ctx, plan, outcome.Repairs)
		return nil // until the run has ended, its checkpoint is what keeps it from being done again
	}
	untouched := runner.State.Untouched() && !run.IsRefusal(err) && ctx.Err() == nil && len(state.Rows) == 1
	switch {
	case untouched && s.engine.options.Repair == run.ByAgent && outcome.Failed != nil && !outcome.Failed.Alters() && outcome.Failed.Assert == nil && !s.inTool:
		return s.handOver(ctx, plan, state.Rows[0], outcome, report)
	case untouched:
		return harmlessFailure{err}
	case runner.State.InDoubt() != "":
		return resumable{fmt.Errorf("%w. The step %s %s, so it is not tried again: look on the site, then run `%s` with --happened or --did-not-happen",
			err, runner.State.InDoubt(), run.ErrDoubt.Error(), s.resumption(report.Run))}
	case runner.State.Commits > 0 || len(state.Rows) > 1:
		return resumable{fmt.Errorf("%w. `%s` goes on, and repeats nothing that is done", err, s.resumption(report.Run))}
	}
	return err
}

// checkTrusted refuses a stranger's plan that would type a secret, until the person has approved it.
func (s *Session) checkTrusted(plan *library.Plan) error {
	if secrets := plan.Secrets(); plan.Foreign() && !plan.Approved && secrets != nil {
		return fmt.Errorf("someone else wrote %s, which types the secret %s, so it %w: see `errand workflow approve %[1]s`", plan.Ref(), secrets[0], tool.ErrNeedsHuman)
	}
	return nil
}

// openOwnTab keeps a workflow out of the person's tabs, in a browser that is theirs.
func (s *Session) openOwnTab(ctx context.Context) error {
	if s.skills.URL() == "" && s.isGuest() {
		return s.openPage(ctx, "about:blank")
	}
	return nil
}

// keepRepairs saves the new targets of steps that have worked, and says so.
func (s *Session) keepRepairs(ctx context.Context, plan *library.Plan, repairs map[*workflow.Step]view.Description) {
	told, unsaved := s.engine.Library.Repair(ctx, plan, repairs, fmt.Sprint("repaired in run ", s.run.ID))
	if unsaved != nil {
		told = append(told, "the repair is not kept: "+unsaved.Error())
	}
	for _, text := range told {
		s.note("%s", strings.TrimSpace(text))
	}
}

func (s *Session) runner(plan workflow.Plan, state run.State) *run.Runner {
	return &run.Runner{Executor: s.executor, Plan: plan, State: state, Delegated: s.inTool}
}

// runRecorder keeps a workflow's checkpoints in the session's present run, and shows its steps.
type runRecorder struct {
	*Session
	ctx  context.Context
	plan *library.Plan
}

// Checkpoint writes even when the run has been interrupted, since that is when it is needed.
func (r runRecorder) Checkpoint(state *run.State, durable bool) error {
	return r.run.Checkpoint(context.WithoutCancel(r.ctx), workflow.Inline(state), durable)
}

func (r runRecorder) StepDone(step agent.Step) { r.emit(agent.Event{Step: &step}) }

func (r runRecorder) Allowed(effect tool.Effect) error {
	r.plan.Undeclared = append(r.plan.Undeclared, effect)
	r.note("%s may %s from now on, though it does not declare that", r.plan.Ref(), effect)
	return r.engine.Library.Approve(r.ctx, r.plan, true)
}

// play runs a runner, and puts in the report what came of it.
func (s *Session) play(ctx context.Context, runner *run.Runner, report *Report) (run.Outcome, error) {
	s.replaying = true
	outcome, err := runner.Run(ctx)
	s.replaying = false
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	report.Steps, report.Files, report.Verified = report.Steps+outcome.Steps, append(report.Files, outcome.Files...), !outcome.Judged && !runner.State.Unverified
	var answers []string
	for _, outputs := range outcome.Outputs {
		if answer, given := outputs["answer"]; given {
			answers = append(answers, workflow.Text(answer))
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(outputs)) {
			answers = append(answers, name+": "+workflow.Text(outputs[name]))
		}
	}
	if report.Answer = strings.Join(answers, "\n"); len(runner.Outputs) > 0 && len(outcome.Outputs) > 0 {
		if report.Outputs = outcome.Outputs; len(runner.State.Rows) == 1 {
			report.Outputs = outcome.Outputs[0]
		}
	}
	return outcome, err
}

// handOver has the agent do the rest of a workflow. Its effects are asked for as any agent's are.
func (s *Session) handOver(ctx context.Context, plan *library.Plan, given map[string]any, outcome run.Outcome, report *Report) error {
	params, err := plan.Bind(given)
	goal, unfilled := workflow.Scope(params).Text(cmp.Or(plan.Request, plan.Description))
	err = errors.Join(err, s.run.Checkpoint(ctx, "", false))
	if err != nil {
		return err
	}
	if unfilled != nil || plan.Request == "" {
		goal = fmt.Sprintf("%s: %s, with %s.", plan.Name, plan.Description, workflow.Inline(params))
	}
	s.note("the model does the rest")
	s.Clear()
	defer s.pilot.Bound(goal, plan.SitesFor(params)...)()
	s.fresh, report.Verified = true, false
	return s.delegate(ctx, fmt.Sprintf("%s\nThese steps are done: %s.\nThis one did not work, so find another way and finish the task: %s",
		goal, strings.Join(outcome.Done[max(0, len(outcome.Done)-stepsTold):], "; "), outcome.Failed.Summary()), nil, report)
}

// stepsTold is how many of the finished steps the agent hears of.
const stepsTold = 6

// unresumable keeps no checkpoint. A list is read anew by each run, and to resume a rehearsal would be a real run.
type unresumable struct{ runRecorder }

func (unresumable) Checkpoint(*run.State, bool) error { return nil }
