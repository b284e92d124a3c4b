package browser

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"errand/internal/browser/cdp"
	"errand/internal/guard"
	"errand/internal/guard/request"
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
	// Sort says what is to become of a request, as far as that needs no question.
	Sort(guard.Outgoing) Passage
	// Ask decides on the first of the requests that wait, on an action's goroutine. The page may be blocked meanwhile.
	Ask(ctx context.Context, waiting []Held) (Passage, error)
	// Patience is how long the input at hand may take to send what it is expected to. With untilSent, the first write ends that.
	Patience() (wait time.Duration, untilSent bool)
}

// SetRequestGuard sets the guard of the context's requests, or with nil removes it.
func (c *Context) SetRequestGuard(guard RequestGuard) { c.update(func() { c.guard = guard }) }

// carriers are the types of request that can have a body. Chromium counts a fetch as XHR here.
var carriers = []network.ResourceType{network.ResourceTypeDocument, network.ResourceTypeXHR, network.ResourceTypePing, network.ResourceTypeOther}

// watchRequests checks requests on the browser's own session, which sees those of every tab,
// frame and worker, and each hop of a redirect. It does not see WebSockets: see socketProxy and sockets.ts.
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
		patterns = patterns[:1]
		for _, kind := range carriers {
			patterns = append(patterns, &fetch.RequestPattern{URLPattern: "http*", ResourceType: kind})
		}
		for _, glob := range site.Candidates() {
			patterns = append(patterns, &fetch.RequestPattern{URLPattern: glob})
		}
	}
	return cdp.Send(b.conn.Root(), fetch.Enable, fetch.EnableParams{Patterns: patterns, HandleAuthRequests: new(true)})
}

func (b *Browser) checkRequest(event *fetch.EventRequestPaused) {
	if event.ResponseStatusCode != 0 || event.ResponseErrorReason != "" {
		b.hearAnswer(event)
		return
	}
	root, address := b.conn.Root(), event.Request.URL
	isFile := strings.HasPrefix(address, "file:")
	var refusal error
	if strings.HasPrefix(address, "http") {
		refusal = b.options.Origins.Check(address)
	}
	t := b.tabOf(event)
	if t != nil {
		t.context.update(func() {
			if t.isGuarded() && isFile {
				refusal = t.context.guard.Opens(address)
			}
			if refusal != nil && t.isOwnDocument(event) {
				t.refusal = refusal
			}
		})
	}
	switch {
	case refusal != nil, t == nil && b.process != nil && (isFile || !request.IsSafe(event.Request.Method)): // no guard can decide on it
		block(root, event)
	case t == nil, isFile:
		proceed(root, event)
	default:
		t.context.update(func() { t.sort(t.heldOf(event)) })
	}
}

// tabOf returns the tab that a request belongs to, or nil. That of a shared or a service worker
// belongs to no frame, and counts as that of a tab on its site, if it can be the one that is acting.
func (b *Browser) tabOf(event *fetch.EventRequestPaused) (sameSite *Tab) {
	origin := site.Of(header(event.Request.Headers, "Origin"))
	for _, c := range b.allContexts() {
		c.mu.Lock()
		i := slices.IndexFunc(c.tabs, func(t *Tab) bool { return t.mainFrame() == event.FrameID || t.hasFrame(event.FrameID) })
		tabs, current := c.tabs, c.current
		fits := current != nil && origin != "" && site.Of(current.url) == origin
		if fits && (sameSite == nil || c.actor != nil) {
			sameSite = current
		}
		if i >= 0 {
			defer c.mu.Unlock()
			return tabs[i]
		}
		c.mu.Unlock()
	}
	return sameSite
}

func header(headers map[string]any, name string) string {
	for key, value := range headers {
		if strings.EqualFold(key, name) {
			return fmt.Sprint(value)
		}
	}
	return ""
}

// isGuarded is false for a tab of the person's own that errand has not turned to. The caller holds context.mu.
func (t *Tab) isGuarded() bool { return t.context.guard != nil && (t.ours || t == t.context.current) }

func (t *Tab) isOwnDocument(event *fetch.EventRequestPaused) bool {
	return event.FrameID == t.mainFrame() && event.ResourceType == network.ResourceTypeDocument
}

func proceed(session *cdp.Session, event *fetch.EventRequestPaused) {
	cdp.Send(session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: event.RequestID})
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
