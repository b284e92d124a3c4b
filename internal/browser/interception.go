package browser

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"errand/internal/browser/cdp"
	"errand/internal/guard/site"
	"errand/internal/page/view"
)

// RequestGuard decides on a context's requests. Only Ask may wait or call the browser: the others run
// on the connection's reader.
type RequestGuard interface {
	// Holds reports whether a web address is within the task's sites. Lets reports whether a tab
	// may go to any other without a question, since there is no action to ask in.
	Holds(address string) bool
	Lets(address string) bool
	// Opens says why a file: address may not be loaded, or is nil.
	Opens(address string) error
	// Ask decides on a request of an action, on that action's goroutine. The page may be blocked meanwhile.
	Ask(context.Context, Held) error
}

// Held is a request that waits for a decision.
type Held struct {
	URL, Method, Body string
	// Leaves is true when it goes outside the task's sites, and Redirected when a site sent it there.
	Leaves, Redirected bool
	// Scripted is true when a script of the caller's may have made it.
	Scripted bool

	event *fetch.EventRequestPaused
	tab   *Tab
}

// Writes is true for a request that may change something on its site.
func (h Held) Writes() bool {
	return !slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, h.Method)
}

// errHeld interrupts an action, which goes on once its requests are decided.
var errHeld = errors.New("a request waits for a decision")

// SetRequestGuard sets the guard of the context's requests, or with nil removes it.
func (c *Context) SetRequestGuard(guard RequestGuard) { c.update(func() { c.guard = guard }) }

// watchRequests checks requests on the browser's own session, which sees those of every tab,
// frame and worker, and each hop of a redirect. It does not see WebSockets: see socketProxy.
func (b *Browser) watchRequests(ctx context.Context) error {
	cdp.On(b.conn.Root(), fetch.RequestPaused, b.checkRequest)
	cdp.On(b.conn.Root(), fetch.AuthRequired, b.answerChallenge)
	return b.intercept(0).Wait(ctx, nil)
}

// intercept changes the count of running scripts. Every request is stopped only while one runs or
// origins are limited, since each stop costs a round trip.
func (b *Browser) intercept(moreScripts int) *cdp.Pending {
	b.mu.Lock()
	defer b.mu.Unlock()
	patterns := []*fetch.RequestPattern{{URLPattern: "file:*"}, {URLPattern: "http*"}}
	if b.scripts += moreScripts; b.scripts == 0 && !b.options.Origins.Limited() {
		patterns[1].ResourceType = network.ResourceTypeDocument
		for _, glob := range site.Candidates() {
			patterns = append(patterns, &fetch.RequestPattern{URLPattern: glob})
		}
	}
	return cdp.Send(b.conn.Root(), fetch.Enable, fetch.EnableParams{Patterns: patterns, HandleAuthRequests: new(true)})
}

func (b *Browser) checkRequest(event *fetch.EventRequestPaused) {
	root, address := b.conn.Root(), event.Request.URL
	isFile := strings.HasPrefix(address, "file:")
	var refusal error
	if strings.HasPrefix(address, "http") {
		refusal = b.options.Origins.Check(address)
	}
	for _, c := range b.allContexts() {
		c.mu.Lock()
		i := slices.IndexFunc(c.tabs, func(t *Tab) bool { return t.mainFrame() == event.FrameID || t.hasFrame(event.FrameID) })
		if i < 0 {
			c.mu.Unlock()
			continue
		}
		t := c.tabs[i]
		hasGuard := c.guard != nil && (t.ours || t == c.current)
		c.mu.Unlock()
		if hasGuard && isFile {
			c.update(func() { refusal = c.guard.Opens(address) })
		} else if hasGuard && refusal == nil && t.hold(event) {
			return
		}
		isFile = false // one of a tab is for its guard to decide
		if refusal != nil && event.FrameID == t.mainFrame() && event.ResourceType == network.ResourceTypeDocument {
			c.update(func() { t.refusal = refusal })
		}
		break
	}
	if refusal != nil || isFile && b.process != nil {
		block(root, event)
	} else {
		proceed(root, event)
	}
}

func proceed(session *cdp.Session, event *fetch.EventRequestPaused) {
	cdp.Send(session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: event.RequestID})
}

// abort stops a request and leaves its page as it is, where block would put an error page in its place.
func (h Held) abort() {
	c := h.tab.context
	cdp.Send(c.browser.conn.Root(), fetch.FailRequest, fetch.FailRequestParams{RequestID: h.event.RequestID, ErrorReason: "Aborted"})
	if h.event.ResourceType == network.ResourceTypeDocument {
		if delete(h.tab.activity.loading, h.event.FrameID); h.tab.top.documents == 0 && h.tab != c.current {
			go c.CloseTab(context.Background(), h.tab) //nolint:errcheck // a popup that was to show it is only left empty
		}
	}
}

// hold reports whether the request is now held for a decision, or was aborted.
func (t *Tab) hold(event *fetch.EventRequestPaused) (taken bool) {
	c := t.context
	c.update(func() {
		held := Held{URL: event.Request.URL, Method: event.Request.Method, Redirected: event.RedirectedRequestID != "", Scripted: t.scripted, event: event, tab: t}
		for _, entry := range event.Request.PostDataEntries {
			held.Body += string(entry.Bytes)
		}
		travels := event.FrameID == t.mainFrame() && event.ResourceType == network.ResourceTypeDocument
		if c.guard == nil || !travels && !held.Scripted {
			return
		}
		held.Leaves = !c.guard.Holds(held.URL) && (travels || !slices.Contains(t.knownSites, site.Of(held.URL)))
		switch {
		case c.actor != nil && (held.Leaves || held.Scripted && held.Writes() && !held.Redirected):
			taken, c.held = true, append(c.held, held)
			c.actor.interrupt(errHeld)
		case held.Leaves && !c.guard.Lets(held.URL):
			taken = true
			held.abort()
			c.announce("The page was kept from going to %s, which is not a site of the task.", view.Inline(site.Of(held.URL), 100))
		}
	})
	return taken
}

// decide asks the guard about each held request. After a refusal it stops the rest.
func (t *Tab) decide(ctx context.Context) (refusal error) {
	c := t.context
	for {
		c.mu.Lock()
		waiting, guard := slices.Clone(c.held), c.guard
		c.mu.Unlock()
		if len(waiting) == 0 {
			return refusal
		}
		held := waiting[0]
		if refusal == nil {
			refusal = guard.Ask(ctx, held)
		}
		c.update(func() {
			if c.held = c.held[1:]; refusal != nil {
				held.abort()
				return
			}
			proceed(c.browser.conn.Root(), held.event)
			held.tab.activity.resume(held.event.FrameID)
		})
	}
}

// CheckAllowed says why the tab's page is not for errand to read or use, or is nil.
func (t *Tab) CheckAllowed() error {
	t.context.mu.Lock()
	address, server := t.url, t.server
	t.context.mu.Unlock()
	switch scheme, _, _ := strings.Cut(address, ":"); scheme {
	case "http", "https":
		if site.IsRefusedIP(server) {
			return fmt.Errorf("%s leads to a link-local or metadata address, which errand does not read", site.Of(address))
		}
		return t.options().Origins.Check(address)
	case "", "about", "data", "blob", "file", "chrome-error":
		return nil
	}
	return fmt.Errorf("%s is one of the browser's own pages, which errand does not use: open a web address", view.Inline(address, 80))
}
