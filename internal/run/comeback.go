package run

import (
	"context"
	"errors"
	"slices"

	"errand/internal/guard"
	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/internal/workflow"
)

const navigateTool = "browser_navigate"

// foothold is a place in a row's steps that the run can go back to once it has signed in again. Its address brings
// back all that the steps before it have left on the page, so it may lie before the state's own resume point.
type foothold struct {
	done map[string]any
	// url is empty before the first step.
	url  string
	page *view.Page
	// told is how many steps the outcome listed there.
	told int
	// left is true once a step has been done since, and entered once that has typed or chosen something.
	left, entered bool
	// barredBy is a step since then that must not be done twice, or is empty.
	barredBy string
}

// holds reports whether the run can go back to it.
func (h *foothold) holds() bool { return h.barredBy == "" && (h.url != "" || !h.left) }

// takeFoothold makes the state's resume point the place to go back to.
func (r *Runner) takeFoothold() {
	r.foothold = foothold{done: r.State.Done, url: r.State.URL, page: r.Kit.Page(), told: len(r.outcome.Done)}
}

// moveOn follows a step that has worked. It advances the state, and the foothold if nothing would be lost there.
// Neither moves to a form for signing in, since that is not the page that the step wanted.
func (r *Runner) moveOn(ctx context.Context, a *attempt) error {
	if a.step.Tool == "" || r.signing.aside {
		return r.advance(ctx, a)
	}
	before, commits := r.State.URL, r.State.Commits
	diverted := r.isDiverted(ctx, a)
	if diverted && !a.loops && !a.wrote() && a.step.Tool != navigateTool {
		if a.begun && a.permitted {
			return errors.New("it has led to a form for signing in, and no write was seen")
		}
		if r.foothold.left = true; a.begun {
			return r.withdraw()
		}
		return nil
	}
	if err := r.advance(ctx, a); err != nil {
		return err
	}
	if diverted && len(r.pending) == 0 {
		if r.State.URL = before; a.step.Tool == navigateTool {
			r.State.URL = workflow.Text(a.filled.Args["url"])
		}
		if err := r.keep(false); err != nil {
			return err
		}
	}
	r.moveFoothold(a, r.State.Commits > commits, diverted)
	return nil
}

func (r *Runner) moveFoothold(a *attempt, committed, diverted bool) {
	h, page := &r.foothold, r.Kit.Page()
	reopens := len(r.pending) == 0 && (diverted && !committed || !diverted && r.State.URL == r.Kit.URL())
	loaded := page != nil && !page.SameDocument(a.before) || a.step.Tool == navigateTool
	// A press that sends has taken what was entered. Any other change leaves that in the page alone.
	settled := loaded || a.loops || a.wrote() && (!a.enters() || !h.left)
	switch {
	case committed && reopens && settled:
		r.takeFoothold()
	case committed:
		h.barredBy = a.filled.Summary()
	case reopens && (loaded || !h.entered && h.barredBy == ""):
		r.takeFoothold()
	default:
		h.left, h.entered = true, h.entered || a.enters()
	}
}

// wrote is true if the site has taken a write of the attempt's.
func (a *attempt) wrote() bool { return slices.ContainsFunc(a.writes(), trace.Write.Happened) }

// enters is true for a step that gives a field a value, and does not send its form.
func (a *attempt) enters() bool {
	return a.element != nil && (a.element.IsField() || a.element.Role == "option") && a.step.Args["submit"] != true
}

// isDiverted is true if a step has led to a page that asks to sign in. A form that stands beside the content of every
// page does not count.
func (r *Runner) isDiverted(ctx context.Context, a *attempt) bool {
	page, err := r.Kit.See(ctx, false)
	if err != nil || page.SameDocument(a.before) && page.URL == a.before.URL {
		return false
	}
	form := guard.PromptOf(page)
	if form.Password == nil && form.Account == nil || r.Kit.SignIn.HasLeft() {
		return false
	}
	return a.before == nil || guard.OnlySignsIn(page) || guard.SignInCueOf(a.before) < guard.CueForm
}

// comeBack opens the page that an earlier run had got to.
func (r *Runner) comeBack(ctx context.Context) error {
	defer r.takeFoothold()
	if r.State.URL == "" || r.State.URL == r.Kit.URL() {
		return nil
	}
	return r.open(ctx, r.State.URL)
}

// goBack returns to the foothold, so that the steps since are done again. With afresh, the page is loaded anew
// even if it is still there, since it may hold a part of what those steps have entered.
func (r *Runner) goBack(ctx context.Context, afresh bool) error {
	h := r.foothold
	r.State.Done, r.State.URL, r.pending = h.done, h.url, map[string]any{}
	r.outcome.Done, r.outcome.Failed = r.outcome.Done[:h.told], nil
	if err := r.keep(false); err != nil || h.url == "" {
		return err
	}
	defer r.takeFoothold()
	if page := r.Kit.Page(); afresh && page != nil && page.SameDocument(h.page) {
		// An address that differs only after its # would load nothing.
		if err := r.open(ctx, "about:blank"); err != nil {
			return err
		}
	}
	if r.Kit.URL() == h.url && r.Kit.Revisitable(false) && r.Kit.Arrived() == nil {
		return nil
	}
	return r.open(ctx, h.url)
}

// open goes to an address, whatever the page says against being left.
func (r *Runner) open(ctx context.Context, address string) error {
	_, err := r.run(ctx, navigateTool, map[string]any{"url": address})
	if dialog := r.Kit.Dialog(); dialog != nil && dialog.Kind == "beforeunload" {
		_, err = r.run(ctx, session.DialogTool, map[string]any{"accept": true})
	}
	return err
}
