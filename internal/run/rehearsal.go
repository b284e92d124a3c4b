package run

import (
	"context"
	"slices"

	"errand/internal/data/sense"
	"errand/internal/guard"
	"errand/internal/skills/mail"
	"errand/internal/workflow"
	"errand/tool"
)

// Rehearsal follows one run that must change nothing. The gate of its session holds every request that may write.
// A link or a script can write without such a request, so it also ends the run before any step that may do that.
type Rehearsal struct {
	// JustTaught is true right after the lesson. Its files are then allowed again, and no model is waited for.
	JustTaught bool
	// Until, if set, is a step before which it ends.
	Until *workflow.Step

	// Last is the step that it got to, and Summary says what that does with its values.
	Last    *workflow.Step
	Summary string
	// AlreadySet is true if a field held its value before it was given that.
	AlreadySet bool

	// order has the plan's steps and those of its callees, and signsIn those that belong to a sign-in.
	order   []*workflow.Step
	signsIn map[*workflow.Step]bool
}

type rehearsalKey struct{}

// Of returns the context in which to run the plan.
func (h *Rehearsal) Of(ctx context.Context, plan workflow.Plan) context.Context {
	h.signsIn = map[*workflow.Step]bool{}
	h.list(plan, plan.Steps)
	return context.WithValue(ctx, rehearsalKey{}, h)
}

func (h *Rehearsal) list(plan workflow.Plan, steps workflow.Steps) {
	for step := range steps.All() {
		h.order = append(h.order, step)
		if callee := plan.Callees[step]; callee != nil {
			h.list(plan, callee.Steps)
		}
		inner := slices.Collect(step.Steps.All())
		if step.Each == "" && slices.ContainsFunc(inner, typesSecret) && !slices.ContainsFunc(inner, (*workflow.Step).HasEffect) {
			for _, part := range inner {
				h.signsIn[part] = true
			}
		}
	}
}

func typesSecret(step *workflow.Step) bool { return step.Secrets() != nil }

// rehearsalOf is nil in a real run. The methods below then do nothing.
func rehearsalOf(ctx context.Context) *Rehearsal {
	h, _ := ctx.Value(rehearsalKey{}).(*Rehearsal)
	return h
}

// reach comes before a step's target is looked for.
func (h *Rehearsal) reach(a *attempt) error {
	if h == nil {
		return nil
	}
	a.runner.Kit.Gate.HoldsReads.Store(false)
	h.Last, h.Summary = a.step, a.filled.Summary()
	asksModel := a.step.Write != "" || a.step.Classify != ""
	actsOnRows := a.step.Tool == eachTool || a.step.Tool == mail.CommandTool
	savesFile := a.step.Args["filename"] != nil
	if asksModel && h.JustTaught || actsOnRows || savesFile || a.step == h.Until {
		return guard.ErrRehearsal
	}
	return nil
}

// admit comes once the target is found.
func (h *Rehearsal) admit(a *attempt) error {
	if h == nil || h.signsIn[a.step] {
		return nil
	}
	if expect := a.step.Expect; expect != nil && expect.Value != nil && a.element != nil {
		value, _ := a.frame.scope.Text(*expect.Value) // the step's own check reports a fault
		h.AlreadySet = h.AlreadySet || sense.Fold(value) == sense.Fold(a.element.Held())
	}
	a.runner.Kit.Gate.HoldsReads.Store(a.step.HasEffect() && presses(a.step) && !a.step.Sends())
	if h.mayWriteUnseen(a) {
		return guard.ErrRehearsal
	}
	return nil
}

// mayWriteUnseen is true for a step that may change something by a request that looks like a read.
func (h *Rehearsal) mayWriteUnseen(a *attempt) bool {
	later := h.order[slices.Index(h.order, a.step)+1:]
	isLink := a.element != nil && a.element.Link() != ""
	switch step := a.step; {
	case step.Sends(), step.HasEffect(), !presses(step):
		return false
	case slices.ContainsFunc(later, (*workflow.Step).Sends), slices.ContainsFunc(later, (*workflow.Step).HasEffect):
		opensForm := later[0].Expect != nil && later[0].Expect.Value != nil && (step.Target == nil || step.Target.Row == nil)
		return isLink && step.Alters() && !opensForm
	case a.element != nil && guard.FieldOf(a.element).Kind == guard.Search, a.element != nil && a.element.IsPassword():
		return false
	}
	// Nothing says where this chore changes anything, if it does.
	return !isLink || a.step.Alters() || !slices.ContainsFunc(later, presses)
}

func presses(step *workflow.Step) bool {
	pressing := []string{"browser_click", "browser_press_key", "browser_handle_dialog", "browser_submit_form", "browser_drag"}
	return slices.Contains(pressing, step.Tool) || step.Args["submit"] == true
}

// vouch lets an admitted step use its control, whatever the label says. Its request is held all the same.
func (h *Rehearsal) vouch(ctx context.Context, intent tool.Intent) context.Context {
	isByLabel := slices.Contains([]tool.Effect{tool.Send, tool.Delete, tool.Pay, tool.Credentials}, intent.Effect)
	if h == nil || h.Last == nil {
		return ctx
	}
	if isByLabel && (presses(h.Last) || h.Last.Target != nil) || intent.Effect == tool.File && h.JustTaught && h.Last.Args["paths"] != nil {
		return guard.Answered(ctx, "the rehearsal")
	}
	return ctx
}
