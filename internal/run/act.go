package run

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"errand/internal/browser"
	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/internal/skills/pictures"
	"errand/internal/skills/session"
	"errand/internal/skills/target"
	"errand/internal/workflow"
	"errand/tool"
)

const (
	// maxObstacles is how many banners are put away, or redrawn targets found again, for one step.
	maxObstacles = 3
	// poll is the pause between two looks at a page that is waited for.
	poll = 60 * time.Millisecond
)

// attempt is one try at a step.
type attempt struct {
	runner  *Runner
	tracker tracker
	// frame has no workflow in the steps of a browser_each that a model or a client has called.
	frame        *frame
	step, filled *workflow.Step
	// key is the step's place in a workflow. A step for a list's row has a turn instead.
	key  string
	turn *rowTurn
	// once is true for a step that must not be repeated, even if the gate sees no effect in it.
	once bool
	// sends is true for a step that is known to send a write.
	sends bool

	before   *view.Page // nil if there was none
	element  *view.Element
	fit      view.Fit
	repaired *view.Description
	reply    session.Reply
	// begun is true once something may have been done that must not be repeated.
	begun bool
	// refused is true when the gate has stopped the call, and permitted when it has let it through.
	refused, permitted bool
	// loops is true when the call does steps of its own on rows.
	loops     bool
	unblocked bool
}

func (a *attempt) begin() error {
	if a.begun {
		return nil
	}
	a.begun = true
	return a.tracker.begin(a)
}

// perform does a step that holds no others, and checks it.
func (r *Runner) perform(ctx context.Context, a *attempt) (result any, err error) {
	a.filled, err = workflow.Fill(a.step, a.frame.scope)
	if err == nil {
		err = rehearsalOf(ctx).reach(a)
	}
	switch {
	case err != nil:
		return nil, err
	case a.step.Assert != nil:
		return true, r.await(ctx, a.frame, a, a.step.Assert, r.Patience)
	case a.step.NeedsModel():
		result, err = r.judge(ctx, a)
	default:
		result, err = r.act(ctx, a)
	}
	if err != nil {
		return nil, err
	}
	if a.step.Save != "" {
		a.frame.scope[a.step.Save] = result
	}
	return result, r.verify(ctx, a)
}

func (r *Runner) run(ctx context.Context, name string, args map[string]any) (tool.Result, error) {
	result, err := r.Registry.Run(ctx, tool.Call{Name: name, Args: json.RawMessage(workflow.Inline(args))})
	r.outcome.Files = append(r.outcome.Files, result.Files...)
	return result, err
}

// act makes a step's call.
func (r *Runner) act(ctx context.Context, a *attempt) (any, error) {
	ctx = context.WithValue(ctx, attemptKey{}, a)
	if a.step.Secrets() == nil {
		ctx = session.Literally(ctx)
	}
	if a.sends = a.sends || a.step.Sends(); a.sends {
		ctx = session.ExpectingWrite(ctx)
	}
	for obstacles := 0; ; obstacles++ {
		args, err := r.aim(ctx, a)
		if err == nil {
			r.tellOfTarget(a)
			err = rehearsalOf(ctx).admit(a)
		}
		if err != nil {
			return nil, err
		}
		hurried := ctx
		if a.step.Target != nil && a.element != nil && obstacles < maxObstacles && len(a.before.Dismissers()) > 0 {
			hurried = browser.WithoutWaitingForCover(ctx)
		}
		if a.once || a.step.Alters() && !a.step.HasEffect() && a.element.Role != "link" {
			if err := a.begin(); err != nil {
				return nil, err
			}
		}
		a.refused, a.permitted = false, false
		result, err := r.run(hurried, a.step.Tool, args)
		a.reply = session.ReplyOf(result)
		if err == nil {
			err = a.checkSent()
		}
		if err == nil || a.expectsRejection(err) {
			r.tellOfTarget(a)
			return r.resultOf(ctx, a, result)
		}
		covered, isCovered := errors.AsType[*browser.CoveredError](err)
		if a.loops || !a.didNothing(err) {
			return nil, err
		}
		if a.begun {
			a.begun = false
			if err := a.tracker.withdraw(); err != nil {
				return nil, err
			}
		}
		if obstacles == maxObstacles || (!isCovered || a.turn != nil) && !errors.Is(err, view.ErrStale) {
			return nil, err
		}
		if _, err := r.Kit.See(ctx, true); err != nil {
			return nil, err
		}
		if isCovered && !r.dismiss(ctx, a, &covered.By) {
			if obstacles = maxObstacles - 1; hurried == ctx { // it may go by itself, unless that has been waited for
				return nil, covered
			}
		}
	}
}

func (r *Runner) tellOfTarget(a *attempt) {
	if r.Recorder != nil && a.step.Target != nil && a.element != nil {
		r.Recorder.Aimed(a.step, a.element)
	}
}

// didNothing is true for a failure after which the step is known not to have had its effect.
func (a *attempt) didNothing(err error) bool {
	if slices.ContainsFunc(a.writes(), func(w trace.Write) bool { return w.Happened() || w.Outcome == trace.Unknown }) {
		return false
	}
	if rejection, ok := errors.AsType[*session.WriteError](err); ok {
		return rejection.Harmless
	}
	withheld := slices.ContainsFunc(a.writes(), func(w trace.Write) bool { return w.Outcome == trace.Withheld })
	return a.refused || withheld || errors.Is(err, browser.ErrUntouched) || errors.Is(err, view.ErrStale)
}

// aim returns the call's arguments, with a ref for each target.
func (r *Runner) aim(ctx context.Context, a *attempt) (map[string]any, error) {
	args := maps.Clone(a.filled.Args)
	named := a.turn != nil && args["target"] != nil
	if a.step.Target == nil && !named || r.State.listAt(a.key) != nil { // a list that has been begun is known by its shape
		if r.Kit.URL() != "" {
			a.before, _ = r.Kit.See(ctx, false) // an open dialog hides it, and the call may be the answer
		}
		return args, nil
	}
	if err := r.find(ctx, a); err != nil {
		return nil, err
	}
	first, second := workflow.TargetArguments(a.step.Tool)
	args[first] = a.before.Name(a.element)
	if a.step.To != nil {
		end, fit, err := a.place().Find(ctx, target.Target{Description: a.filled.To, Literal: workflow.IsTemplate(a.step.To.Name)})
		if err != nil {
			return nil, err
		}
		args[second], a.fit = a.before.Name(end), min(a.fit, fit)
	}
	return args, nil
}

func (r *Runner) resultOf(ctx context.Context, a *attempt, result tool.Result) (any, error) {
	result, err := r.awaitFile(ctx, a, result)
	if err != nil {
		return nil, err
	}
	if a.step.Tool == eachTool && a.reply.Trace.Failures > 0 {
		return nil, errors.New("some rows could not be done. " + a.reply.Text)
	}
	r.outcome.Judged = r.outcome.Judged || a.step.Tool == pictures.LookTool
	if a.step.Save == "" {
		return nil, nil
	}
	saved := map[string]any{"text": result.Text}
	var files []any
	for _, file := range result.Files {
		files = append(files, file)
		saved["file"], saved["files"] = file, files
	}
	if table := a.reply.Table; table != nil {
		rows := []any{}
		for _, cells := range table.Rows {
			row := map[string]any{}
			for i, column := range table.Columns {
				row[column] = cells[i]
			}
			rows = append(rows, row)
		}
		saved["rows"] = rows
	}
	if a.frame.Uses(a.step.Save + ".page") {
		page, err := r.Kit.See(ctx, false)
		if err != nil {
			return nil, err
		}
		saved["page"] = strings.Join(page.Lines(), "\n")
	}
	return saved, nil
}
