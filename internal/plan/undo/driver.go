package undo

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/guard/site"
	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/internal/run"
	"errand/internal/skills/mail"
	"errand/internal/skills/session"
	"errand/internal/workflow"
	"errand/tool"
)

// driver makes the calls that take back one change.
type driver struct {
	*run.Executor
	state trace.Undo
	// surveyed is the list that has been gone through since the page was loaded, or nil.
	surveyed *view.Shape
}

// call makes a call through the registry, and so through the gate and into the journal.
func (d *driver) call(ctx context.Context, name string, args map[string]any) (session.Reply, error) {
	result, err := d.Registry.Run(ctx, tool.Call{Name: name, Args: json.RawMessage(workflow.Inline(args))})
	return session.ReplyOf(result), err
}

// use makes a call on an element of the latest look. If a banner covers that, it puts the banner away first.
func (d *driver) use(ctx context.Context, name string, e *view.Element, args map[string]any) (session.Reply, error) {
	args["target"] = d.Kit.Page().Name(e)
	reply, err := d.call(ctx, name, args)
	covered, isCovered := errors.AsType[*browser.CoveredError](err)
	if !isCovered {
		return reply, err
	}
	page := d.Kit.Page()
	for _, closer := range page.Dismissers() {
		if !page.Covers(closer, covered.By) || !guard.Click(page.SettingOf(closer)).Harmless() {
			continue
		}
		if _, err := d.call(ctx, "browser_click", map[string]any{"target": page.Name(closer)}); err != nil {
			return reply, err
		}
		return d.call(ctx, name, args)
	}
	return reply, err
}

func (d *driver) click(ctx context.Context, e *view.Element) (session.Reply, error) {
	return d.use(ctx, "browser_click", e, map[string]any{})
}

// write makes a call that may change the site. From then on the change is in doubt, unless it is certain that
// the site took nothing.
func (d *driver) write(call func() (session.Reply, error)) (session.Reply, error) {
	before := d.state.InDoubt
	d.state.InDoubt = true
	reply, err := call()
	var writes []trace.Write
	if reply.Trace != nil {
		writes = reply.Trace.Writes
	}
	mayHaveHappened := slices.ContainsFunc(writes, func(w trace.Write) bool { return w.Happened() || w.Outcome == trace.Unknown })
	refused := errors.Is(err, tool.ErrDeclined) || errors.Is(err, tool.ErrNeedsHuman)
	untouched := errors.Is(err, browser.ErrUntouched) || errors.Is(err, view.ErrStale) || errors.Is(err, mail.ErrNoControl)
	if !mayHaveHappened && (refused || untouched || len(writes) > 0 || err == nil && reply.Trace.Opened) {
		d.state.InDoubt = before
	}
	return reply, err
}

// confirm says yes to the question with which the browser has answered a write, if it has.
func (d *driver) confirm(ctx context.Context) error {
	dialog := d.Kit.Dialog()
	if dialog == nil {
		return nil
	}
	if dialog.Kind == "prompt" {
		return fmt.Errorf("the site asks %s, which errand cannot answer", quote(dialog.Message))
	}
	d.state.InDoubt = d.state.InDoubt || dialog.Kind == "alert"
	_, err := d.write(func() (session.Reply, error) { return d.call(ctx, session.DialogTool, map[string]any{"accept": true}) })
	return err
}

// done notes that a change has been read back.
func (d *driver) done() { d.state = trace.Undo{Done: true} }

// open loads an address afresh, so that the page shows what the site has, and nothing that was only entered.
func (d *driver) open(ctx context.Context, address string) error {
	d.surveyed = nil
	if err := d.leave(ctx); err != nil {
		return err
	}
	if _, err := d.call(session.Starting(ctx), "browser_navigate", map[string]any{"url": address}); err != nil {
		return err
	}
	if d.Kit.SignIn.SentToSignIn(address) {
		if err := d.signIn(ctx, address); err != nil {
			return err
		}
	}
	return d.Kit.Arrived()
}

// leave goes to an empty page, since an address that differs only after its # would load nothing.
func (d *driver) leave(ctx context.Context) error {
	if d.Kit.URL() == "" {
		return nil
	}
	if d.Kit.Dialog() != nil {
		if _, err := d.call(ctx, session.DialogTool, map[string]any{"accept": false}); err != nil {
			return err
		}
	}
	_, err := d.call(ctx, "browser_navigate", map[string]any{"url": "about:blank"})
	if dialog := d.Kit.Dialog(); dialog != nil && dialog.Kind == "beforeunload" {
		_, err = d.call(ctx, session.DialogTool, map[string]any{"accept": true})
	}
	return err
}

func (d *driver) signIn(ctx context.Context, address string) error {
	_, err := d.call(ctx, "browser_login", map[string]any{})
	if err == nil {
		_, err = d.call(session.Starting(ctx), "browser_navigate", map[string]any{"url": address})
	}
	if session.EndsAll(ctx, err) {
		return err
	}
	if err != nil || d.Kit.SignIn.SentToSignIn(address) {
		return session.NeedsPerson(site.Of(address) + " asks to sign in: do that with `errand login`, and undo the run again")
	}
	return nil
}

// follow goes along a route.
func (d *driver) follow(ctx context.Context, r route, when moment, fields []control) error {
	if err := d.open(ctx, r.address); err != nil {
		return err
	}
	for _, click := range r.clicks {
		if click.row == nil {
			if err := d.replay(ctx, click); err != nil {
				return err
			}
			continue
		}
		e, err := d.inRow(ctx, click, when, fields)
		if err != nil {
			return err
		}
		if _, err := d.use(ctx, "browser_click", e, map[string]any{"doubleClick": click.double}); err != nil {
			return err
		}
	}
	return nil
}

// replay does a click of a route as a workflow's step that declares no effect, so that it can have none.
func (d *driver) replay(ctx context.Context, click control) error {
	target := click.Control
	target.Name, target.Near, target.Within = workflow.Literal(target.Name), workflow.Literal(target.Near), workflow.Literal(target.Within)
	step := workflow.Step{Tool: "browser_click", Target: &target, Args: map[string]any{"doubleClick": click.double}, Optional: click.Dismisses}
	flow := &workflow.Workflow{Steps: workflow.Steps{step}, Sites: []string{site.Of(d.Kit.URL())}}
	withoutModel := *d.Executor
	withoutModel.Repair = min(d.Repair, run.ByMatch)
	runner := &run.Runner{Executor: &withoutModel, Plan: workflow.Plan{Workflow: flow}, State: run.State{Rows: []map[string]any{{}}}}
	_, err := runner.Run(ctx)
	if inStep, ok := errors.AsType[*workflow.Error](err); ok {
		return fmt.Errorf("on the way there, %w", inStep.Err)
	}
	return err
}

// renamed is a text with the new values of fields in the place of their old ones.
func renamed(text string, fields []control) string {
	for _, field := range fields {
		if field.Text && field.Before != "" {
			text = strings.Replace(text, field.Before, field.After, 1)
		}
	}
	return text
}
