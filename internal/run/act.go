package run

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"strings"
	"time"

	"errand/internal/browser"
	"errand/internal/page/view"
	"errand/internal/skills/session"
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
	runner       *Runner
	frame        *frame
	step, filled *workflow.Step
	key          string

	before   *view.Page // nil if there was none
	element  *view.Element
	fit      view.Fit
	repaired *view.Description
	files    []string
	// begun is true once something may have been done that must not be repeated.
	begun bool
	// refused is true when the gate has stopped the call, and permitted when it has let it through.
	refused, permitted bool
	unblocked          bool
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
	for obstacles := 0; ; obstacles++ {
		args, err := r.aim(ctx, a)
		if err != nil {
			return nil, err
		}
		hurried := ctx
		if a.element != nil && obstacles < maxObstacles && len(a.before.Dismissers()) > 0 {
			hurried = browser.Impatiently(ctx)
		}
		if a.step.Alters() && !a.step.HasEffect() && a.element.Role != "link" {
			if err := a.begin(); err != nil {
				return nil, err
			}
		}
		a.refused, a.permitted = false, false
		result, err := r.run(hurried, a.step.Tool, args)
		if a.files = result.Files; err == nil {
			return r.resultOf(ctx, a, result)
		}
		covered, isCovered := errors.AsType[*browser.CoveredError](err)
		if a.step.Tool == "browser_each" || !a.refused && !errors.Is(err, browser.ErrUntouched) && !errors.Is(err, view.ErrStale) {
			return nil, err
		}
		if a.begun {
			a.begun, r.State.Doubt = false, nil
			if err := r.keep(false); err != nil {
				return nil, err
			}
		}
		if obstacles == maxObstacles || !isCovered && !errors.Is(err, view.ErrStale) {
			return nil, err
		}
		if _, err := r.Session.See(ctx, true); err != nil {
			return nil, err
		}
		if isCovered && !r.dismiss(ctx, a, &covered.By) {
			if obstacles = maxObstacles - 1; hurried == ctx { // it may go by itself, unless that has been waited for
				return nil, covered
			}
		}
	}
}

// aim returns the call's arguments, with a ref for each target.
func (r *Runner) aim(ctx context.Context, a *attempt) (args map[string]any, err error) {
	args = maps.Clone(a.filled.Args)
	if a.step.Target == nil {
		if r.Session.URL() != "" {
			a.before, _ = r.Session.See(ctx, false) // an open dialog hides it, and the call may be the answer
		}
		return args, nil
	}
	target, to := workflow.TargetArguments(a.step.Tool)
	if err := r.find(ctx, a); err != nil {
		return nil, err
	}
	args[target] = a.before.Name(a.element)
	if a.step.To != nil {
		end, fit, err := a.before.Match(*a.filled.To, workflow.IsTemplate(a.step.To.Name))
		if err != nil {
			return nil, err
		}
		args[to], a.fit = a.before.Name(end), min(a.fit, fit)
	}
	return args, nil
}

func (r *Runner) resultOf(ctx context.Context, a *attempt, result tool.Result) (any, error) {
	if a.step.Tool == "browser_each" && session.ReplyOf(result).Trace.Failures > 0 {
		return nil, errors.New("some rows could not be done. " + session.ReplyOf(result).Text)
	}
	if a.step.Save == "" {
		return nil, nil
	}
	saved := map[string]any{"text": result.Text}
	for _, file := range result.Files {
		saved["file"] = file
	}
	if table := session.ReplyOf(result).Table; table != nil {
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
		page, err := r.Session.See(ctx, false)
		if err != nil {
			return nil, err
		}
		saved["page"] = strings.Join(page.Lines(), "\n")
	}
	return saved, nil
}
