// Package jobs runs tasks unattended: it keeps the queue, the schedules and the batches, and
// works them. River delivers the jobs. What has been done is decided in the store, by a claim on each
// run, so a job that is delivered twice does no harm.
package jobs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/engine"
	"errand/internal/engine/watch"
	"errand/internal/guard"
	"errand/internal/guard/secret"
	"errand/internal/guard/site"
	"errand/internal/run"
	"errand/internal/run/sheet"
	"errand/internal/store"
	"errand/internal/workflow"
	"errand/internal/workflow/library"
	"errand/tool"
)

// maxTask is the longest task, in bytes.
const maxTask = 20_000

// Job is something to do: a task, a workflow, a watch, a sign-in, a recording or an undo. Its JSON is a stored format.
type Job struct {
	Task  string `json:"task,omitempty" jsonschema:"A task in plain words"`
	URL   string `json:"url,omitempty" jsonschema:"Where the task starts"`
	Fresh bool   `json:"fresh,omitempty" jsonschema:"Have the model do it anew, whatever is known"`
	Save  string `json:"save,omitempty" jsonschema:"Keep the run as a workflow with this name"`

	Workflow string         `json:"workflow,omitempty" jsonschema:"A workflow to run; with watch, before it"`
	Params   map[string]any `json:"params,omitempty"`
	ForEach  *sheet.Order   `json:"for_each,omitempty" jsonschema:"Run the workflow for each row of a list; params are then for all rows"`

	Watch  *watch.Spec `json:"watch,omitempty" jsonschema:"Only in a schedule"`
	SignIn bool        `json:"sign_in,omitempty" jsonschema:"Open url and hand the page to the person"`
	Record bool        `json:"record,omitempty" jsonschema:"The same, and record what they do, so that the run can be saved as a workflow"`

	Rehearse bool `json:"rehearse,omitempty" jsonschema:"Run the workflow as far as its first write, and send nothing"`
	Pick     int  `json:"pick,omitempty" jsonschema:"With rehearse, the number of a step whose target the person is to point at anew"`

	Undo *Undo `json:"undo,omitempty" jsonschema:"Take back what a run has changed"`

	engine.Bounds
}

// Undo names a run, and the changes that the person has seen in the plan for undoing it. Its JSON is a stored format.
type Undo struct {
	Run     int64    `json:"run"`
	Changes []string `json:"changes" jsonschema:"Their ids"`
}

// storedJob is a Job as the queue stores it, with where it came from.
type storedJob struct {
	Job
	Notify  *Notify     `json:"notify,omitempty"`
	Row     *rowPlace   `json:"row,omitempty"`
	Verdict run.Verdict `json:"verdict,omitempty"`
	// VerdictAfter is the number of the try that Verdict applies to.
	VerdictAfter int `json:"verdict_after,omitempty"`
}

// isSideBySide is true for a row that runs beside others, with a copy of the profile's cookies.
func (o storedJob) isSideBySide() bool { return o.Row != nil && !o.Row.InTurn }

// BadInput is a mistake in what was asked for, and not a failure.
type BadInput struct{ error }

func (b BadInput) Unwrap() error { return b.error }

func badInput(format string, args ...any) error { return BadInput{fmt.Errorf(format, args...)} }

// Title says what it does.
func (j Job) Title() string {
	switch {
	case j.Watch != nil:
		return "watch " + j.Watch.URL
	case j.SignIn:
		return "sign in at " + j.URL
	case j.Record:
		return "workflow recording at " + j.URL
	case j.Undo != nil:
		return fmt.Sprint("undo run ", j.Undo.Run)
	case j.Pick > 0:
		return fmt.Sprintf("workflow %s, picking for step %d", j.Workflow, j.Pick)
	case j.Rehearse:
		return "workflow " + j.Workflow + ", rehearsed"
	case j.ForEach != nil:
		return fmt.Sprintf("workflow %s, for each row of %s", j.Workflow, j.ForEach.Source())
	case j.Workflow != "":
		return "workflow " + j.Workflow
	}
	return j.Task
}

// Check refuses a job that cannot be done, and completes its addresses and the name of its workflow.
func (j *Job) Check(ctx context.Context, e *engine.Engine) error {
	j.Task, j.URL = strings.TrimSpace(j.Task), tool.CompleteURL(j.URL)
	switch browses := j.Workflow != "" || j.Watch != nil; {
	case !exactlyOne(j.Task != "", browses, j.SignIn, j.Record, j.Undo != nil):
		return badInput("say what to do: either a task or a workflow")
	case len(j.Task) > maxTask:
		return badInput("a task has at most %d bytes", maxTask)
	case (j.URL != "" || j.SignIn || j.Record) && site.Of(j.URL) == "":
		return badInput("%q is not a web address", j.URL)
	case j.Save != "" && workflow.CheckName(j.Save) != nil:
		return BadInput{workflow.CheckName(j.Save)}
	case len(j.Params) > 0 && j.Workflow == "":
		return badInput("parameters are for a workflow")
	case j.ForEach != nil && (j.Workflow == "" || j.Watch != nil):
		return badInput("only a workflow can be run for each row")
	case j.Rehearse && (j.Workflow == "" || j.Watch != nil || j.ForEach != nil), j.Pick != 0 && !j.Rehearse:
		return badInput("only a single run of a workflow can be rehearsed, and a target is picked in a rehearsal")
	case j.URL != "" && browses:
		return badInput("a workflow opens its own pages: give an address as one of its parameters")
	}
	if j.Watch != nil {
		j.Watch.URL = tool.CompleteURL(j.Watch.URL)
		if err := j.Watch.Validate(); err != nil {
			return BadInput{err}
		}
	}
	plan, err := j.plan(ctx, e)
	if plan != nil && j.ForEach != nil {
		err = j.checkRows(ctx, e, plan)
	} else if plan != nil {
		_, err = plan.Bind(j.Params) // they are kept as given, so that "today" is the day of each run
	}
	if err == nil && j.Pick != 0 {
		err = checkPick(plan, j.Pick)
	}
	if err != nil {
		return BadInput{err}
	}
	return nil
}

func exactlyOne(conditions ...bool) bool {
	return len(slices.DeleteFunc(conditions, func(holds bool) bool { return !holds })) == 1
}

func checkPick(plan *library.Plan, number int) error {
	if err := plan.Entries[0].CheckOwn(); err != nil {
		return err
	}
	_, err := plan.StepWithTarget(number)
	return err
}

// needsPerson is true for a job that makes sense only while somebody is there.
func (j Job) needsPerson() bool { return j.SignIn || j.Record || j.Pick != 0 || j.Undo != nil }

// checkRows is Check for the job's rows.
func (j *Job) checkRows(ctx context.Context, e *engine.Engine, plan *library.Plan) error {
	order := j.ForEach
	if err := order.Check(); err != nil {
		return err
	}
	if order.File+order.Results != "" && e.Store().Shared() {
		return errors.New("other machines cannot reach your files: use `errand batch run` for a file's rows, and leave out --results")
	}
	if order.Workflow != "" {
		list := Job{Workflow: order.Workflow, Params: order.Params}
		if err := list.Check(ctx, e); err != nil {
			return err
		}
		order.Workflow = list.Workflow
	}
	return order.CheckRows(plan.Workflow, j.Params)
}

// plan checks the job's effects and finds its workflow, which is nil if it has none.
func (j *Job) plan(ctx context.Context, e *engine.Engine) (plan *library.Plan, err error) {
	j.Allow, err = guard.ParseAllow(library.EffectNames(j.Allow))
	if err != nil || j.Workflow == "" {
		return nil, err
	}
	plan, err = e.NewSession(engine.SessionOptions{}).Plan(ctx, j.Workflow)
	if err != nil {
		return nil, err
	}
	if plan.Entries[0].Origin == library.Loose && e.Store().Shared() {
		return nil, errors.New("other machines cannot read that file: copy it into the workflows folder of errand's home, and give its name")
	}
	j.Workflow = plan.Ref()
	return plan, nil
}

// start is the address that it names, if any.
func (j Job) start() string {
	if j.Watch != nil {
		return j.Watch.URL
	}
	if j.ForEach != nil {
		return j.ForEach.URL
	}
	return j.URL
}

func (o storedJob) stored(door, schedule string) store.Order {
	title := o.Title()
	if o.Row != nil {
		title = fmt.Sprintf("%s, row %d of batch %d", title, o.Row.Number, o.Row.Batch)
	}
	return store.Order{Door: cmp.Or(door, "serve"), Task: secret.HideLogins(title), URL: secret.HideLogins(o.start()), Schedule: schedule, Job: workflow.Inline(o)}
}
