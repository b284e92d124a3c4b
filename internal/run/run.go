// Package run is the executor. A workflow's steps, a spreadsheet's rows and the rows of browser_each are all done
// here: it finds each step's target, makes the call through the registry, checks what that did, and keeps a
// checkpoint from which a run that stopped can go on without repeating an effect.
package run

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"time"

	"errand/agent"
	"errand/internal/page/view"
	"errand/internal/skills"
	"errand/internal/skills/session"
	"errand/internal/workflow"
	"errand/tool"
)

// Repair is how far a run may go when a target is not as described. Each takes in those before it.
type Repair int

// The ways. The zero value is the default.
const (
	Exactly Repair = iota - 2
	ByMatch
	ByModel
	ByAgent
)

// Repairs are the values of --repair.
var Repairs = map[string]Repair{"none": Exactly, "match": ByMatch, "model": ByModel, "agent": ByAgent}

const (
	// maxItems bounds a loop.
	maxItems = 5000
	// retryPause parts two tries at a step.
	retryPause = time.Second
)

// Executor does steps in one session.
type Executor struct {
	Kit *skills.Kit
	// Registry has the executor's Tools, and a Gate of this package.
	Registry *tool.Registry
	Repair   Repair
	// Patience is how long a target or a postcondition is waited for.
	Patience time.Duration
}

// Recorder hears how a run goes.
type Recorder interface {
	// Checkpoint stores the state. With durable it must outlast a power cut.
	Checkpoint(state *State, durable bool) error
	// StepDone is told of each of the workflow's own steps, whether or not it worked.
	StepDone(agent.Step)
	// Allowed is told that the person has said yes to an effect which the approved workflow does not declare.
	Allowed(tool.Effect) error
	// Aimed is told of the element that a step's target has led to, before the step and again after it.
	Aimed(*workflow.Step, *view.Element)
}

// Runner runs one plan, once.
type Runner struct {
	*Executor
	workflow.Plan
	// Foreign is true when someone else wrote the plan, and Delegated when a model gave its parameters.
	Foreign, Delegated bool
	// State says which rows to run, and how far they have got.
	State State
	// Recorder may be nil.
	Recorder Recorder

	outcome Outcome
	ledger  *session.Ledger // nil in a browser_each that a model or a client has called
	pending map[string]any  // the results of the steps since the last that State has
	// lastCommit names the row's latest step that must not be done twice, with the state from before it.
	lastCommit *Doubt
	// lastExpected are the words that the latest check has looked for.
	lastExpected string
	signing      signing
	foothold     foothold
}

// Outcome is what a run did, whether or not it failed.
type Outcome struct {
	Steps int
	Files []string
	// Outputs has an entry for each row that was finished.
	Outputs []map[string]any
	// Judged is true when a model wrote a result, or stood in for want of one.
	Judged bool
	// Repairs are the new targets of the steps that were found by a looser match, and then worked.
	Repairs map[*workflow.Step]view.Description
	// Done says what the steps of the last row did, and Failed is the one that it ended at, filled in.
	Done   []string
	Failed *workflow.Step
}

// frame is one workflow at work.
type frame struct {
	*workflow.Workflow
	scope workflow.Scope
	sites []string
}

func newFrame(w *workflow.Workflow, params map[string]any) *frame {
	f := &frame{Workflow: w, scope: workflow.Scope{}, sites: w.SitesFor(params)}
	for step := range w.Steps.All() {
		if step.Save != "" {
			f.scope[step.Save] = nil // it may be passed over
		}
	}
	maps.Copy(f.scope, params)
	return f
}

// Run does the steps for each row that is left.
func (r *Runner) Run(ctx context.Context) (Outcome, error) {
	ctx = session.DrivenBy(ctx, session.Workflow)
	ledger, end := r.Kit.OpenLedger()
	defer end()
	r.ledger = ledger
	r.outcome.Repairs = map[*workflow.Step]view.Description{}
	err := r.checkSecrets(r.Workflow, r.Steps)
	for ; err == nil && r.State.Row < len(r.State.Rows); r.State.nextRow() {
		if err = r.row(ctx); err != nil {
			if len(r.State.Rows) > 1 {
				err = fmt.Errorf("row %d of %d: %w", r.State.Row+1, len(r.State.Rows), err)
			}
			break
		}
	}
	return r.outcome, err
}

func (r *Runner) row(ctx context.Context) error {
	params, err := r.Bind(r.State.Rows[r.State.Row])
	if err != nil {
		return err
	}
	if len(r.State.Rows) > 1 {
		r.note("row %d of %d", r.State.Row+1, len(r.State.Rows))
	}
	f := newFrame(r.Workflow, params)
	defer r.enter(params)()
	r.name(f)
	r.pending, r.outcome.Done, r.lastCommit = map[string]any{}, nil, nil
	var outputs map[string]any
	if err = r.keep(false); err == nil {
		outputs, err = r.playSignedIn(ctx, f)
	}
	if err == nil {
		err = r.conclude(ctx, f)
	}
	if err == nil {
		r.outcome.Outputs = append(r.outcome.Outputs, outputs)
	}
	return err
}

// checkSecrets refuses a run that is sure to stop halfway.
func (r *Runner) checkSecrets(w *workflow.Workflow, steps workflow.Steps) error {
	for i := range steps {
		step := &steps[i]
		if step.If != nil || step.Optional || step.SignIn {
			continue
		}
		for _, name := range step.Secrets() {
			if err := r.Kit.LacksSecret(name); err != nil {
				return &workflow.Error{File: w.File, Line: step.Line, Err: err}
			}
		}
		if callee := r.Callees[step]; callee != nil {
			if err := r.checkSecrets(callee, callee.Steps); err != nil {
				return err
			}
		} else if err := r.checkSecrets(w, step.Steps); err != nil {
			return err
		}
	}
	return nil
}

func (r *Runner) play(ctx context.Context, f *frame, path string) (map[string]any, error) {
	if err := r.steps(ctx, f, f.Steps, path); err != nil {
		return nil, err
	}
	outputs := map[string]any{}
	for name, template := range f.Outputs {
		r.showPage(ctx, f)
		value, err := f.scope.Value(template)
		if err != nil {
			return nil, &workflow.Error{File: f.File, Err: fmt.Errorf("the output %s: %w", name, err)}
		}
		if result, ok := value.(map[string]any); ok && result["text"] != nil {
			value = result["text"]
		}
		outputs[name] = value
	}
	return outputs, nil
}

// showPage gives templates the page, if any may want it.
func (r *Runner) showPage(ctx context.Context, f *frame) {
	if !f.Uses("page") {
		return
	}
	f.scope["page"] = map[string]any{"url": r.Kit.URL(), "title": "", "text": ""}
	if page, err := r.Kit.See(ctx, false); err == nil {
		f.scope["page"] = map[string]any{"url": page.URL, "title": page.Title, "text": strings.Join(page.Lines(), "\n")}
	}
}

func (r *Runner) note(format string, args ...any) {
	r.Kit.Host.Progress(fmt.Sprintf(format, args...))
}
