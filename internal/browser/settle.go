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
	// input is true for a click, a key or the like, as opposed to going somewhere or only pointing.
	input bool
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

// act does an action and waits for the work that it sets off. If the page gives up on a request while the
// person decides, the action is done again under their yes.
func (t *Tab) act(ctx context.Context, a action) error {
	err := t.actOnce(ctx, a)
	if gaveUp, ok := errors.AsType[*gaveUpError](err); ok && gaveUp.sentNothing && a.input && !a.resumes {
		t.context.update(func() { t.inputs.repeats = gaveUp.identities })
		if err = t.actOnce(ctx, a); guarded(t.context, &t.inputs.repeats) != nil || errors.Is(err, ErrUntouched) {
			err = gaveUp
		}
		t.context.update(func() { t.inputs.repeats = nil })
	}
	return err
}

func (t *Tab) actOnce(ctx context.Context, a action) error {
	defer t.release()
	c, options := t.context, t.options()
	if err := Pause(ctx, options.SlowMo); err != nil {
		return err
	}
	defer t.hideOwnBox(ctx)()
	var patience time.Duration
	c.update(func() {
		t.activity.begin()
		if a.input && c.guard != nil {
			patience, _ = c.guard.Patience()
		}
		t.activity.patience = patience
	})
	t.callWatchScript(a.frames, fmt.Sprintf("begin(%d)", patience.Milliseconds()))
	if err := t.do(ctx, options.ActionTimeout+t.callTimeout(), a.prepare); err != nil {
		c.update(func() { t.activity.acting = false })
		return untouchedError{err}
	}
	c.update(func() {
		t.activity.began = time.Now()
		t.inputs.begin(a)
	})
	return t.finish(ctx, a)
}

// finish is the second half of act. An action that opens a dialog or closes its tab has succeeded.
func (t *Tab) finish(ctx context.Context, a action) error {
	c := t.context
	c.update(func() { c.actor, t.refusal = t, nil })
	err := t.runAndSettle(ctx, a)
	var opened *Tab
	c.update(func() {
		t.inputs.end()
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
		var err, refusal error
		switch {
		case ran:
		case a.resumes:
			err = t.do(ctx, a.extra+t.callTimeout(), a.run)
			ran = !errors.Is(err, errHeld)
		default:
			err, refusal = t.runWhole(ctx, a)
			ran = true
		}
		if err == nil && refusal == nil {
			err = t.settle(ctx, a.frames, a.afterFrame)
		}
		c.mu.Lock()
		over := len(c.held) == 0 && refusal == nil
		if over {
			c.actor = nil
		}
		c.mu.Unlock()
		if over {
			return err
		}
		if refusal == nil {
			refusal = t.decide(ctx)
		}
		if refusal != nil {
			c.update(func() { c.actor = nil })
			c.dropHeld()
			return refusal
		}
	}
}

// blockedAfter is how long input may go on while a request is held, before the page is taken to wait for that request.
const blockedAfter = 400 * time.Millisecond

// runWhole gives the page all of an action's input, so that a field which saves each key is not left half filled.
// If a request blocks the page meanwhile, that is decided first.
func (t *Tab) runWhole(ctx context.Context, a action) (err, refusal error) {
	c := t.context
	c.update(func() { t.activity.busy = true })
	defer c.update(func() { t.activity.busy = false })
	ended := make(chan error)
	go func() { ended <- t.do(ctx, a.extra+t.callTimeout(), a.run) }()
	for {
		select {
		case err = <-ended:
			return err, refusal
		case <-time.After(blockedAfter):
		}
		if refusal == nil {
			refusal = t.decide(ctx)
		}
		if refusal != nil {
			c.dropHeld()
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
				events, left = w.events, time.Until(w.began.Add(settleTimeout+w.patience))
				unanswered = w.loading[t.mainFrame()].stage == fetching
				return min(t.remaining(), time.Until(giveUp))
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
		calm := w.events == events && t.remaining() <= 0
		c.mu.Unlock()
		if calm {
			break
		}
	}
	return nil
}

// remaining is how much longer to wait for all that the action has set off. The caller holds context.mu.
func (t *Tab) remaining() time.Duration {
	c, w := t.context, &t.activity
	return max(w.remaining(t.mainFrame(), t.options().NavigationTimeout), c.downloadWait(w.began), c.answerWait(), t.inputs.announcedWait())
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
			var answer struct {
				Result struct {
					Value struct {
						Downloads bool    `json:"downloads"`
						Flashes   []Flash `json:"flashes"`
					} `json:"value"`
				} `json:"result"`
			}
			if call.Wait(waiting, &answer) != nil { // a frame that has gone is quiet
				continue
			}
			t.context.update(func() {
				t.activity.flashes = append(t.activity.flashes, answer.Result.Value.Flashes...)
				if answer.Result.Value.Downloads {
					t.context.downloadAsked = time.Now()
				}
			})
		}
		return context.Cause(ctx)
	})
}

// Flash is a message that came up during an action, and has gone again. Its fields are those of a view.Message.
type Flash struct {
	Text      string `json:"text"`
	Announced bool   `json:"announced"`
	Marked    bool   `json:"marked"`
}

// Flashes returns, once, those of the actions so far.
func (t *Tab) Flashes() (flashes []Flash) {
	t.context.update(func() { flashes, t.activity.flashes = t.activity.flashes, nil })
	return flashes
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
