package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/internal/skills/rows"
	"errand/internal/skills/session"
	"errand/internal/skills/target"
	"errand/internal/workflow"
)

const (
	// maxCandidates is the most controls that a model is asked to choose from.
	maxCandidates = 40
	noneOfThem    = "none of them"
)

// place is the latest look as the step sees it.
func (a *attempt) place() target.Place {
	if a.turn != nil {
		return a.turn.cursor.Place()
	}
	return a.runner.Kit.Place()
}

// remedies are what a person would try for a target that is not there, in order. Each reports whether it applied.
func (r *Runner) remedies(ctx context.Context, a *attempt, wanted target.Target) []func() bool {
	d := wanted.Description
	if d == nil {
		return nil
	}
	return []func() bool{
		func() bool { return a.before.IsModal() && !d.Dialog && r.dismiss(ctx, a, nil) },
		func() bool { return r.hover(ctx, a.before, *d) },
		func() bool { return r.seek(ctx, *d, wanted.Literal) },
		func() bool { return r.hover(ctx, a.before, *d) },
	}
}

// wanted returns the step's target. In a row it first points at that, so that a control which only shows then comes
// before one of the same name in the toolbar.
func (r *Runner) wanted(ctx context.Context, a *attempt) target.Target {
	if a.turn == nil {
		return target.Target{Description: a.filled.Target, Literal: workflow.IsTemplate(a.step.Target.Name)}
	}
	name := workflow.Text(a.filled.Args["target"])
	if page, err := r.Kit.See(ctx, false); err == nil && !page.IsModal() && a.place().Row != nil && !a.place().IsAtHand(name) {
		_, _ = r.run(ctx, rows.RowTool, map[string]any{"do": "hover"}) // the next look tells
	}
	return target.Target{Text: name}
}

// find looks for a step's target: as described, then by a looser match, then by one question to a
// model. On the way it does what a person would: wait, point at the row, close a dialog, turn the page.
func (r *Runner) find(ctx context.Context, a *attempt) (err error) {
	wanted := r.wanted(ctx, a)
	remedies := r.remedies(ctx, a, wanted)
	deadline := time.Now().Add(r.Patience)
	for looks := 0; ; looks++ {
		if a.before, err = r.Kit.See(ctx, looks > 0); err != nil {
			return err
		}
		a.element, a.fit, err = a.place().Find(ctx, wanted)
		if err == nil && a.fit == view.Exact {
			return nil
		}
		missing, settled, late := errors.Is(err, view.ErrMissing), !r.Kit.Busy(), time.Now().After(deadline)
		if missing && (settled || late) {
			tried, err := r.unblock(ctx, a)
			if err != nil {
				return err
			}
			if tried {
				deadline = time.Now().Add(r.Patience)
				continue
			}
		}
		switch {
		case !missing && (looks > 0 && settled || late):
			if err != nil {
				return err
			}
			return r.settleFor(a, "a looser match")
		case a.step.Optional && (settled || late):
			return err
		case missing && (settled || late) && len(remedies) > 0:
			for tried := false; !tried && len(remedies) > 0; remedies = remedies[1:] {
				tried = remedies[0]()
			}
		case late:
			return r.askModel(ctx, a, wanted.Literal, err)
		default:
			if err := browser.Pause(ctx, poll); err != nil {
				return err
			}
		}
	}
}

// settleFor takes an element that is not just as described, if the step can afford that.
func (r *Runner) settleFor(a *attempt, how string) error {
	now := a.before.Describe(a.element).Description
	if a.step.Target.Role == view.RoleRegion || a.step.Target.Role == view.RoleList {
		return nil
	}
	if r.Repair < ByMatch {
		return fmt.Errorf("%s %w; the closest is %s, and --repair is none", a.filled.Target, view.ErrMissing, now)
	}
	if a.step.HasEffect() && a.fit < view.Certain {
		return fmt.Errorf("%s %w; %s may be it, but a step that will %s is not guessed at", a.filled.Target, view.ErrMissing, now, a.step.Effect)
	}
	r.note("by %s, %s is now %s", how, a.filled.Target, now)
	old := *a.step.Target
	now.Row, now.RowContains, now.Column, now.NameContains = old.Row, old.RowContains, old.Column, old.NameContains
	now.Alone, now.After = old.Alone, cmp.Or(old.After, workflow.Literal(now.After))
	if now.Name, now.Near = workflow.Literal(now.Name), workflow.Literal(now.Near); old.Name == "" || workflow.IsTemplate(old.Name) {
		now.Name, now.Attributes, now.Beside, now.Strict, now.Nth, now.Of = old.Name, old.Attributes, old.Beside, old.Strict, old.Nth, old.Of
	}
	if now.Within = workflow.Literal(now.Within); workflow.IsTemplate(old.Within) {
		now.Within, now.Near = old.Within, ""
	}
	a.repaired = &now
	return nil
}

func (r *Runner) hover(ctx context.Context, page *view.Page, wanted view.Description) bool {
	over := page.Revealer(wanted)
	if over != nil {
		_, _ = r.run(ctx, "browser_hover", map[string]any{"target": page.Name(over)}) // the next look tells
	}
	return over != nil
}

func (r *Runner) seek(ctx context.Context, wanted view.Description, literal bool) bool {
	texts := slices.Concat(wanted.Row, wanted.RowContains)
	if len(texts) == 0 && literal {
		texts = []string{wanted.Name}
	}
	if len(texts) > 0 {
		_, _ = r.run(ctx, "browser_seek", map[string]any{"texts": texts, "whole": len(wanted.RowContains) == 0}) // the next look tells
	}
	return len(texts) > 0
}

// dismiss puts away the banner that lies at an address, or any if that is nil.
func (r *Runner) dismiss(ctx context.Context, a *attempt, cover *view.Address) bool {
	page, err := r.Kit.See(ctx, true)
	if err != nil || r.Repair < ByMatch {
		return false
	}
	for _, e := range page.Dismissers() {
		// The dialog that the target is in, or that the last step opened for it, is no obstacle.
		if guard.Click(page.SettingOf(e)).Harmless() && (cover == nil || page.Covers(e, *cover)) && (!a.step.Target.Dialog || !e.InDialog() || cover != nil && !page.SharesOverlay(e, a.element.Address())) {
			r.note("putting away a banner with %s", e)
			_, err := r.run(ctx, "browser_click", map[string]any{"target": page.Name(e)})
			return err == nil
		}
	}
	return false
}

// askModel is the one call to a model that a step may cost. Data is never guessed at, and nor is an effect.
func (r *Runner) askModel(ctx context.Context, a *attempt, literal bool, missing error) error {
	if r.Repair < ByModel || a.turn != nil || literal || a.step.Alters() || a.step.Secrets() != nil || a.step.Target.Name == "" {
		return missing
	}
	candidates := a.before.Candidates(*a.filled.Target)
	maps.DeleteFunc(candidates, func(_ string, e *view.Element) bool { return !guard.Click(a.before.SettingOf(e)).Harmless() })
	if len(candidates) == 0 || len(candidates) > maxCandidates {
		return missing
	}
	choices := append(slices.Sorted(maps.Keys(candidates)), noneOfThem)
	choice, err := r.Kit.Choose(ctx, "Which control is the same one under a new label?",
		fmt.Sprintf("The page %q had the %s. It may have been renamed or removed.", a.before.Title, a.filled.Target), choices)
	if errors.Is(err, session.ErrNoModel) {
		return fmt.Errorf("%w, and there is no model to ask", missing)
	}
	if err != nil || choice == noneOfThem {
		return errors.Join(missing, err)
	}
	a.element, a.fit = candidates[choice], view.Likely
	return r.settleFor(a, "the model's choice")
}
