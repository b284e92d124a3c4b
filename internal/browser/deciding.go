package browser

import (
	"context"
	"slices"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"errand/internal/browser/cdp"
)

const (
	// catchUpTimeout bounds the wait for a page to tell of the requests that it has begun.
	catchUpTimeout = 250 * time.Millisecond
	// noWait is as long as a decision takes that needs no person.
	noWait = 10 * time.Millisecond
)

// gaveUpError means that the page no longer wanted some requests by the time that they were allowed.
type gaveUpError struct {
	identities []string
	// sentNothing is true if no other write of the action has gone either.
	sentNothing bool
}

func (*gaveUpError) Error() string {
	return "the page gave up on its request while that waited for permission, so it was not sent: look at the page, and do it again"
}

// decide asks the guard about each held request, until it refuses one.
func (t *Tab) decide(ctx context.Context) error {
	c := t.context
	t.catchUp(ctx)
	var gaveUp []string
	for {
		c.mu.Lock()
		waiting, guard := slices.Clone(c.held), c.guard
		sentNothing := len(c.exchanges) == 0
		c.mu.Unlock()
		switch {
		case len(waiting) == 0 && gaveUp != nil:
			return &gaveUpError{gaveUp, sentNothing}
		case len(waiting) == 0:
			return nil
		}
		held, passage, asked := waiting[0], Passage{Verdict: Pass}, time.Now()
		if guard != nil {
			var err error
			if passage, err = guard.Ask(ctx, waiting); err != nil {
				return err
			}
		}
		if time.Since(asked) > noWait { // the page may have given it up meanwhile
			t.catchUp(ctx)
		}
		if !held.carryOut(ctx, passage) && passage.Verdict == Record {
			gaveUp = append(gaveUp, held.Identity())
		}
	}
}

// carryOut settles a request that has waited, and reports whether the page still wanted it.
func (h Held) carryOut(ctx context.Context, passage Passage) (wanted bool) {
	c := h.tab.context
	var answer *cdp.Pending
	wanted = true
	c.update(func() {
		i := slices.IndexFunc(c.held, func(other Held) bool { return other.Request == h.Request })
		if c.decided = time.Now(); i < 0 { // it has been sorted again
			return
		}
		if wanted = !c.held[i].abandoned; !wanted {
			passage.Verdict = Drop
		}
		c.held = slices.Delete(c.held, i, i+1)
		answer = h.settle(passage)
		h.tab.activity.resume(h.tab.mainFrame())
		if h.event != nil {
			h.tab.activity.resume(h.event.FrameID)
		}
	})
	if answer == nil || passage.Verdict != Record {
		return wanted
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second) // a page that shows a dialog releases its message later
	defer cancel()
	var released runtime.EvaluateResult
	err := answer.Wait(ctx, &released)
	if isRefusal(err) || err == nil && h.message != nil && string(released.Result.Value) == "false" {
		c.update(func() {
			c.exchanges = slices.DeleteFunc(c.exchanges, func(x *exchange) bool { return x.Request == h.Request })
		})
		return false
	}
	return true
}

// catchUp waits until the page has told which requests are its own and which it has aborted, and all are paused.
func (t *Tab) catchUp(ctx context.Context) {
	t.context.mu.Lock()
	waits := len(t.context.held) > 0 && !slices.ContainsFunc(t.context.held, Held.travels)
	t.context.mu.Unlock()
	if waits {
		ctx, cancel := context.WithTimeout(ctx, catchUpTimeout)
		defer cancel()
		_ = cdp.Do(ctx, t.top.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"}) // a page that is blocked has told all
		_ = t.context.await(ctx, t.inputs.announcedWait)
	}
}

// afterUnheld calls expire once a limit has passed in which no request was held. A page that waits for a
// person's answer does not hang. The caller holds mu.
func (c *Context) afterUnheld(limit time.Duration, expire func()) (stop func() bool) {
	var timer *time.Timer
	timer = time.AfterFunc(limit, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.actor != nil && (len(c.held) > 0 || time.Since(c.decided) < limit) {
			timer.Reset(limit)
		} else {
			expire()
		}
	})
	return timer.Stop
}

// HasUnsettled reports whether the page has set off writes since the last action ended: some that wait for
// a decision, or that have gone and not been taken.
func (c *Context) HasUnsettled() (waiting, sent bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.held) > 0, len(c.exchanges) > 0
}

// SettleWrites decides on those, and waits for their answers.
func (t *Tab) SettleWrites(ctx context.Context) error {
	t.context.update(t.activity.begin)
	return t.finish(ctx, action{})
}

// LoadAfresh reloads the page after a write of its was refused, whatever it says against being left.
func (t *Tab) LoadAfresh(ctx context.Context) error {
	t.context.update(func() { t.inputs.last = time.Time{} })
	if t.Dialog() != nil { // it may be the page's complaint
		if err := t.Answer(ctx, false, nil); err != nil {
			return err
		}
	}
	err := t.GoInHistory(ctx, 0)
	if dialog := t.Dialog(); dialog != nil && dialog.Kind == "beforeunload" {
		return t.Answer(ctx, true, nil)
	}
	return err
}

// dropHeld aborts all requests that wait, and returns once the browser has heard of that. It would send
// those that it still had when errand disconnects.
func (c *Context) dropHeld() {
	var dropped []Held
	c.update(func() {
		for _, held := range c.held {
			held.abort()
		}
		dropped, c.held = c.held, nil
	})
	if len(dropped) > 0 {
		ctx, cancel := context.WithTimeout(context.Background(), c.browser.options.ActionTimeout)
		defer cancel()
		_ = cdp.Do(ctx, c.browser.conn.Root(), cdpbrowser.GetVersion, proto.Empty{}) // one that has gone sends nothing
	}
}
