package browser

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"errand/internal/browser/cdp"
	"errand/internal/guard"
	"errand/internal/guard/request"
	"errand/internal/guard/site"
	"errand/internal/page/view"
	"errand/tool"
)

// maxHeld bounds the requests that wait while no action runs.
const maxHeld = 100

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
		held.settle(t.witness(held))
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
	case c.recording:
		passage = t.witness(held)
	case !held.Redirected && !t.inputs.byPerson:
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
