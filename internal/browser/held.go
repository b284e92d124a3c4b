package browser

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"

	"errand/internal/browser/cdp"
	"errand/internal/guard"
	"errand/internal/guard/request"
	"errand/internal/guard/site"
	"errand/internal/page/view"
	"errand/tool"
)

const (
	// maxHeld bounds the requests that wait while no action runs.
	maxHeld = 100
	// catchUpTimeout bounds the wait for a page to tell of the requests that it has begun.
	catchUpTimeout = 250 * time.Millisecond
	// noWait is as long as a decision takes that needs no person.
	noWait = 10 * time.Millisecond
)

// Verdict is what becomes of a request.
type Verdict int

// The verdicts. Withhold drops it and says so. Record lets it pass, and keeps it for TakeExchanges.
const (
	Wait Verdict = iota
	Pass
	Drop
	Withhold
	Record
)

// Passage is a verdict, with the effect of a request that is recorded.
type Passage struct {
	Verdict Verdict
	Effect  tool.Effect
}

// Held is a request that waits for a decision.
type Held struct {
	guard.Outgoing
	// Leaves is true when it goes outside the task's sites, and Redirected when a site sent it there.
	Leaves, Redirected bool
	// Scripted is true when a script of the caller's may have made it.
	Scripted bool

	tab   *Tab
	since time.Time
	// abandoned is true once its page has aborted it.
	abandoned bool
	// Either it is paused in the browser, or it is a message that sockets.ts keeps.
	event   *fetch.EventRequestPaused
	message *socketMessage
}

// errHeld interrupts an action, which goes on once its requests are decided.
var errHeld = errors.New("a request waits for a decision")

// gaveUpError means that the page no longer wanted some requests by the time that they were allowed.
type gaveUpError struct {
	identities []string
	// sentNothing is true if no other write of the action has gone either.
	sentNothing bool
}

func (*gaveUpError) Error() string {
	return "the page gave up on its request while that waited for permission, so it was not sent: look at the page, and do it again"
}

// heldOf describes a paused request. The caller holds context.mu.
func (t *Tab) heldOf(event *fetch.EventRequestPaused) Held {
	var body []byte
	for _, entry := range event.Request.PostDataEntries {
		body = append(body, entry.Bytes...)
	}
	held := Held{Redirected: event.RedirectedRequestID != "", Scripted: t.scripted, event: event, tab: t, since: time.Now()}
	held.Request = request.Parse(event.Request.Method, event.Request.URL, header(event.Request.Headers, "Content-Type"), string(body))
	held.Page, held.Parting = t.url, t.inputs.leaving && event.ResourceType != network.ResourceTypeDocument
	switch event.ResourceType {
	case network.ResourceTypeDocument:
		held.Carrier = guard.ByNavigation
	case network.ResourceTypePing:
		held.Carrier = guard.ByBeacon
	}
	if !request.IsSafe(held.Method) {
		t.inputs.pause(event.NetworkID)
	}
	origin := site.Of(header(event.Request.Headers, "Origin"))
	foreign := event.FrameID != t.mainFrame() && origin != "" && origin != site.Of(t.url)
	held.Source = t.inputs.sourceOf(held.Request, event.FrameID, foreign)
	return held
}

// travels is true for a request that takes the tab to another page.
func (h Held) travels() bool { return h.event != nil && h.tab.isOwnDocument(h.event) }

// sort lets a request go, drops it, or makes it wait for an action to ask. The caller holds context.mu.
func (t *Tab) sort(held Held) {
	c := t.context
	if !t.isGuarded() {
		held.settle(Passage{Verdict: Pass})
		return
	}
	if held.travels() || held.Scripted {
		held.Leaves = !c.guard.Holds(held.URL) && (held.travels() || !slices.Contains(t.knownSites, site.Of(held.URL)))
	}
	passage := Passage{Verdict: Pass}
	switch {
	case c.actor != nil && (held.Leaves || held.Scripted && !request.IsSafe(held.Method) && !held.Redirected):
		passage.Verdict = Wait
	case held.Leaves && !c.guard.Lets(held.URL):
		passage.Verdict = Drop
		c.announce("The page was kept from going to %s, which is not a site of the task.", view.Inline(site.Of(held.URL), 100))
	case !held.Redirected && !t.inputs.byPerson && !c.recording:
		passage = c.guard.Sort(held.Outgoing)
	}
	switch {
	case passage.Verdict != Wait:
		held.settle(passage)
	case c.actor == nil && (held.travels() || len(c.held) >= maxHeld): // a tab whose next page waits takes no command
		held.settle(Passage{Verdict: Withhold})
	default:
		c.held = append(c.held, held)
		held.message.keep()
		if c.actor != nil && (!c.actor.activity.busy || held.travels()) {
			c.actor.interrupt(errHeld)
		}
	}
}

// sortAgain sorts those of the tab's waiting requests that change picks. The caller holds context.mu.
func (t *Tab) sortAgain(change func(*Held) bool) {
	c := t.context
	waiting := c.held
	c.held = nil
	for _, held := range waiting {
		if held.tab == t && change(&held) {
			t.sort(held)
		} else {
			c.held = append(c.held, held)
		}
	}
}

// settle carries out a verdict other than Wait. It returns the browser's answer to letting the request go, or nil.
// The caller holds context.mu.
func (h Held) settle(passage Passage) *cdp.Pending {
	t, c := h.tab, h.tab.context
	if repeats := t.inputs.repeats; passage.Verdict == Record && repeats != nil {
		if slices.Contains(repeats, h.Identity()) {
			t.inputs.repeats = nil
		} else {
			passage.Verdict = Drop // a toggle that is pressed again may send the opposite of what was allowed
		}
	}
	followed := h.event != nil && c.followRedirect(h.event)
	switch {
	case passage.Verdict == Withhold:
		c.announce("The page was kept from sending %s %s.", h.Method, view.Inline(h.Address(), 100))
		fallthrough
	case passage.Verdict == Drop:
		h.abort()
		return nil
	case passage.Verdict == Record:
		c.record(h, passage.Effect)
	case h.travels() && c.actor != nil && (len(c.held) > 0 || c.answerWait() > 0 || t.inputs.announcedWait() > 0) && !h.Redirected:
		go h.proceedAfterWrites()
		return nil
	}
	if h.message != nil {
		t.activity.socket = time.Now()
		return h.message.release(true)
	}
	t.inputs.leaving = t.inputs.leaving || h.travels()
	params := fetch.ContinueRequestParams{RequestID: h.event.RequestID}
	if passage.Verdict == Record || followed {
		params.InterceptResponse = new(true)
	}
	return cdp.Send(c.browser.conn.Root(), fetch.ContinueRequest, params)
}

// proceedAfterWrites lets a tab leave its page once that page's writes are answered. Leaving would cancel them.
func (h Held) proceedAfterWrites() {
	c := h.tab.context
	_ = c.await(context.Background(), func() time.Duration { // it fails only if the browser has gone
		if c.actor != nil && len(c.held) > 0 {
			return time.Minute
		}
		return max(c.answerWait(), h.tab.inputs.announcedWait())
	})
	c.update(func() {
		h.tab.activity.resume(h.event.FrameID)
		h.tab.inputs.leaving = true
	})
	proceed(c.browser.conn.Root(), h.event)
}

// abort stops a request and leaves its page as it is, where block would put an error page in its place.
func (h Held) abort() {
	if h.message != nil {
		h.message.release(false)
		return
	}
	c := h.tab.context
	cdp.Send(c.browser.conn.Root(), fetch.FailRequest, fetch.FailRequestParams{RequestID: h.event.RequestID, ErrorReason: "Aborted"})
	if h.Carrier == guard.ByNavigation {
		if delete(h.tab.activity.loading, h.event.FrameID); h.tab.top.documents == 0 && h.tab != c.current {
			go c.CloseTab(context.Background(), h.tab) //nolint:errcheck // a popup that was to show it is only left empty
		}
	}
}

// dropHeld aborts all that wait. The caller holds mu.
func (c *Context) dropHeld() {
	for _, held := range c.held {
		held.abort()
	}
	c.held = nil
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
