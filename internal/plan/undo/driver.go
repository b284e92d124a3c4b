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
	"errand/internal/skills/rows"
	"errand/internal/skills/session"
	"errand/internal/workflow"
	"errand/tool"
)

// driver makes the calls that take back one change.
type driver struct {
	*run.Executor
	// wrote is true once the site has taken a write, or may have. unseen is true if the last call that was meant to
	// change it has sent none, and done once the change has been read back.
	wrote, unseen, done bool
	// surveyed is the list that has been gone through since the page was loaded, or nil.
	surveyed *rows.Survey
}

// call makes a call through the registry, and so through the gate and into the journal.
func (d *driver) call(ctx context.Context, name string, args map[string]any) (session.Reply, error) {
	result, err := d.Registry.Run(ctx, tool.Call{Name: name, Args: json.RawMessage(workflow.Inline(args))})
	reply := session.ReplyOf(result)
	d.wrote = d.wrote || mayHaveWritten(reply)
	return reply, err
}

func mayHaveWritten(reply session.Reply) bool {
	return reply.Trace != nil && slices.ContainsFunc(reply.Trace.Writes, func(w trace.Write) bool {
		return w.Happened() || isUnknown(w)
	})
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

func (d *driver) press(ctx context.Context, key string) (session.Reply, error) {
	return d.call(ctx, "browser_press_key", map[string]any{"key": key})
}

// nothingDone are the errors after which a call has not changed the site, unless it shows a write that did.
var nothingDone = []error{tool.ErrDeclined, tool.ErrNeedsHuman, browser.ErrUntouched, view.ErrStale, mail.ErrNoControl}

// write makes a call that is meant to change the site. A site may do that with no request that errand takes for a write.
func (d *driver) write(call func() (session.Reply, error)) (session.Reply, error) {
	reply, err := call()
	sawWrites := reply.Trace != nil && len(reply.Trace.Writes) > 0
	d.unseen = !sawWrites && !slices.ContainsFunc(nothingDone, func(kind error) bool { return errors.Is(err, kind) })
	if mayHaveWritten(reply) && !session.IsRefusal(err) {
		return reply, nil // whatever the page has made of it, reading back tells
	}
	return reply, err
}

// state says how far the change has been taken back, when that has ended with err.
func (d *driver) state(err error) trace.Undo {
	return trace.Undo{Done: d.done, Partly: d.done && err != nil, InDoubt: !d.done && (d.wrote || d.unseen)}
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
	_, err := d.write(func() (session.Reply, error) {
		return d.call(ctx, session.DialogTool, map[string]any{"accept": true})
	})
	return err
}

// rewind goes back to a list's first page, since a site may open the list next time where it was left.
func (d *driver) rewind(ctx context.Context) {
	if d.surveyed == nil || d.Kit.Dialog() != nil || ctx.Err() != nil {
		return
	}
	if list := d.surveyed.List(); list != nil && list.Pager(view.PreviousPage) != nil {
		_ = d.surveyed.Rewind(ctx) // the change has its outcome already
	}
}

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
	return d.Kit.LeavePage(ctx, d.call)
}

func (d *driver) signIn(ctx context.Context, address string) error {
	wrote := d.wrote
	_, err := d.call(ctx, "browser_login", map[string]any{})
	d.wrote = wrote // signing in is no part of the change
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
	if r.writes() {
		return errors.New("merely getting there would change the site")
	}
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
	for _, text := range []*string{&target.Name, &target.Near, &target.Within} {
		*text = workflow.Literal(*text)
	}
	step := workflow.Step{
		Tool: "browser_click", Target: &target, Args: map[string]any{"doubleClick": click.double}, Optional: click.Dismisses,
	}
	flow := &workflow.Workflow{Steps: workflow.Steps{step}, Sites: []string{site.Of(d.Kit.URL())}}
	withoutModel := *d.Executor
	withoutModel.Repair = min(d.Repair, run.ByMatch)
	once := run.State{Rows: []map[string]any{{}}}
	runner := &run.Runner{Executor: &withoutModel, Plan: workflow.Plan{Workflow: flow}, State: once}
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
