package browser

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"errand/internal/browser/cdp"
	"errand/internal/page/view"
)

// action is something done to a page.
type action struct {
	// frames are those beside the top one whose timers count.
	frames []proto.FrameID
	// afterFrame waits for a frame to be drawn too, which is when a page hears that it has scrolled.
	afterFrame bool
	// prepare, if set, waits for the moment to act.
	prepare func(context.Context) error
	// run, if set, acts. It may take extra time beyond the tab's callTimeout.
	run   func(context.Context) error
	extra time.Duration
	// resumes is true when run can be called again, to wait on for what a held request interrupted.
	resumes bool
}

// ErrUntouched is matched by the error of an action that gave the page no input.
var ErrUntouched = errors.New("nothing was done")

type untouchedError struct{ error }

func (u untouchedError) Unwrap() []error { return []error{u.error, ErrUntouched} }

// act does an action and waits for the work that it sets off.
func (t *Tab) act(ctx context.Context, a action) error {
	defer t.release()
	options := t.options()
	if err := Pause(ctx, options.SlowMo); err != nil {
		return err
	}
	defer t.hideOwnBox(ctx)()
	t.context.update(t.activity.begin)
	t.callWatchScript(a.frames, "begin()")
	if err := t.do(ctx, options.ActionTimeout+t.callTimeout(), a.prepare); err != nil {
		t.context.update(func() { t.activity.acting = false })
		return untouchedError{err}
	}
	t.context.update(func() { t.activity.began = time.Now() })
	return t.finish(ctx, a)
}

// finish is the second half of act. An action that opens a dialog or closes its tab has succeeded.
func (t *Tab) finish(ctx context.Context, a action) error {
	c := t.context
	c.update(func() { c.actor, t.refusal = t, nil })
	err := t.runAndSettle(ctx, a)
	var opened *Tab
	c.update(func() {
		if opened = t.activity.opened; t.refusal != nil && err == nil {
			c.announce("The page was not opened: %v.", t.refusal)
		}
		if pending := t.activity.end(t.mainFrame()); len(pending) > 0 && err == nil {
			c.announce("Still loading: %s.", strings.Join(pending, ", "))
		}
		if status := int(t.activity.status); status >= http.StatusBadRequest {
			c.announce("The site answered %d %s.", status, http.StatusText(status))
		}
		for _, d := range c.downloads {
			c.announce("Still downloading %q.", view.Inline(d.name, 100))
		}
	})
	if errors.As(err, new(*Dialog)) || errors.Is(err, ErrTabClosed) {
		err = nil
	}
	if err == nil && opened != nil && opened.top.session.Err() == nil {
		c.Select(opened) // as a person's browser does
		return opened.finish(ctx, action{})
	}
	return err
}

// runAndSettle runs an action and settles, with a pause for each request that the guard must decide on.
func (t *Tab) runAndSettle(ctx context.Context, a action) error {
	c := t.context
	for ran := false; ; {
		var err error
		if !ran {
			err = t.do(ctx, a.extra+t.callTimeout(), a.run)
			ran = !a.resumes || !errors.Is(err, errHeld)
		}
		if err == nil {
			err = t.settle(ctx, a.frames, a.afterFrame)
		}
		c.mu.Lock()
		over := len(c.held) == 0
		if over {
			c.actor = nil
		}
		c.mu.Unlock()
		if over {
			return err
		}
		if refusal := t.decide(ctx); refusal != nil {
			c.update(func() {
				for _, held := range c.held {
					held.abort()
				}
				c.actor, c.held = nil, nil
			})
			return refusal
		}
	}
}

// settle returns once a whole round has passed in which the page started nothing new.
func (t *Tab) settle(ctx context.Context, frames []proto.FrameID, afterFrame bool) error {
	c, w := t.context, &t.activity
	limit := c.browser.options.NavigationTimeout
	giveUp := time.Now().Add(limit + parseTimeout) // a page may redirect for ever
	for time.Now().Before(giveUp) {
		var events int
		var unanswered bool
		var left time.Duration
		err := t.do(ctx, time.Until(giveUp)+time.Second, func(ctx context.Context) error {
			return c.await(ctx, func() time.Duration {
				events, left = w.events, time.Until(w.began.Add(settleTimeout))
				unanswered = w.loading[t.mainFrame()].stage == fetching
				return min(max(w.remaining(t.mainFrame(), limit), c.downloadWait(w.began)), time.Until(giveUp))
			})
		})
		if err != nil {
			return err
		}
		if unanswered {
			return t.abandonNavigation()
		}
		if left <= 0 {
			return nil
		}
		if err := t.awaitQuiet(ctx, frames, left, afterFrame); err != nil {
			return err
		}
		afterFrame = false
		c.mu.Lock()
		calm := w.events == events && w.remaining(t.mainFrame(), limit) <= 0 && c.downloadWait(w.began) <= 0
		c.mu.Unlock()
		if calm {
			break
		}
	}
	return nil
}

// downloadWait is how much longer to wait for downloads asked for or begun since then. The caller holds mu.
func (c *Context) downloadWait(since time.Time) (wait time.Duration) {
	if c.downloadAsked.After(since) && c.downloadBegun.Before(since) {
		wait = time.Until(since.Add(settleTimeout))
	}
	for _, d := range c.downloads {
		if d.started.After(since) {
			wait = max(wait, time.Until(d.started.Add(settleTimeout)))
		}
	}
	return wait
}

// abandonNavigation stops a navigation that has had no answer: until then the tab takes no command.
func (t *Tab) abandonNavigation() error {
	cdp.Send(t.top.session, page.StopLoading, proto.Empty{})
	t.context.update(func() { delete(t.activity.loading, t.mainFrame()) })
	return fmt.Errorf("the site did not answer in %s: check that it is up, or raise --timeout-navigation", t.options().NavigationTimeout)
}

// awaitQuiet waits for the page's own timers. A navigation ends the wait, since it holds
// back the answer for as long as the site takes.
func (t *Tab) awaitQuiet(ctx context.Context, frames []proto.FrameID, limit time.Duration, afterFrame bool) error {
	return t.do(ctx, limit+t.callTimeout(), func(ctx context.Context) error {
		waiting, stop := context.WithCancel(ctx)
		defer stop()
		defer cdp.On(t.top.session, page.FrameStartedNavigating, func(event *page.EventFrameStartedNavigating) {
			if loadsDocument(event) {
				stop()
			}
		})()
		t.context.mu.Lock()
		if t.activity.loading[t.mainFrame()].stage == fetching {
			stop()
		}
		t.context.mu.Unlock()
		for _, call := range t.callWatchScript(frames, fmt.Sprintf("quiet(%d, %t)", limit.Milliseconds(), afterFrame)) {
			var answer runtime.EvaluateResult
			// A frame that has gone is quiet.
			if call.Wait(waiting, &answer) == nil && answer.Result != nil && string(answer.Result.Value) == "true" {
				t.context.update(func() { t.context.downloadAsked = time.Now() })
			}
		}
		return context.Cause(ctx)
	})
}

// callWatchScript calls a method of watch.ts in the top frame and in the others given.
func (t *Tab) callWatchScript(frames []proto.FrameID, call string) []*cdp.Pending {
	params := runtime.EvaluateParams{Expression: "window.__errandWatch?." + call, AwaitPromise: new(true), Silent: new(true), ReturnByValue: new(true)}
	calls := []*cdp.Pending{cdp.Send(t.top.session, runtime.Evaluate, params)}
	for _, frame := range frames {
		r := t.rendererOf(frame)
		t.context.mu.Lock()
		params.ContextID = r.main[frame]
		t.context.mu.Unlock()
		if frame != t.mainFrame() && params.ContextID != 0 {
			calls = append(calls, cdp.Send(r.session, runtime.Evaluate, params))
		}
	}
	return calls
}

// Pause waits, unless the context ends first.
func Pause(ctx context.Context, duration time.Duration) error {
	if duration <= 0 {
		return nil
	}
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
