package browser

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"errand/internal/browser/cdp"
	"errand/internal/guard"
	"errand/internal/guard/proof"
	"errand/tool"
)

const (
	// replyTimeout bounds the wait for the reply to a message on a socket. Many get none.
	replyTimeout = 1500 * time.Millisecond
	// maxAnswer bounds the body of an answer that is read, in bytes, and maxShortAnswer one that is not JSON.
	maxAnswer      = 1 << 20
	maxShortAnswer = 4000
)

// exchange is a write that has left the browser.
type exchange struct {
	proof.Exchange
	tab      *Tab
	paused   fetch.RequestID
	id       network.RequestID
	deadline time.Time
	// firstSent is how long after its release the browser told of sending it.
	firstSent time.Duration
	// answers counts those that have come, which is more than one after a demand for a password or a redirect.
	answers int
	// checked is true once its first answer has been examined for a second sending.
	checked bool
}

// record keeps a write that is let go. The caller holds mu.
func (c *Context) record(held Held, effect tool.Effect) {
	t := held.tab
	x := &exchange{Exchange: proof.Exchange{Outgoing: held.Outgoing, Effect: effect, Released: time.Now()}, tab: t, deadline: time.Now().Add(replyTimeout)}
	if held.event != nil {
		x.paused, x.id = held.event.RequestID, held.event.NetworkID
		x.deadline = time.Now().Add(t.options().NavigationTimeout)
	}
	c.exchanges = append(c.exchanges, x)
	t.activity.events++
	if _, untilSent := c.guard.Patience(); untilSent && t.activity.patience > 0 {
		t.activity.patience = 0
		go t.callWatchScript(t.inputs.frames, "hurry()")
	}
}

func (x *exchange) isOpen() bool { return !x.Answered && x.Failure == "" }

// answerWait is how much longer to wait for the answers to writes. The caller holds mu.
func (c *Context) answerWait() (wait time.Duration) {
	for _, x := range c.exchanges {
		if x.isOpen() {
			wait = max(wait, time.Until(x.deadline))
		}
	}
	return wait
}

// TakeExchanges returns, once, the writes that have gone. It first waits for their answers, as an action that a
// dialog has cut short has not.
func (c *Context) TakeExchanges(ctx context.Context) (taken []proof.Exchange) {
	_ = c.await(ctx, c.answerWait) // those that are left have no answer
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, x := range c.exchanges {
		taken = append(taken, x.Exchange)
	}
	c.exchanges = nil
	return taken
}

// followRedirect reports whether a request is a write going on to another address, as after a 307. The caller holds mu.
func (c *Context) followRedirect(event *fetch.EventRequestPaused) bool {
	i := slices.IndexFunc(c.exchanges, func(x *exchange) bool { return x.isOpen() && x.paused != "" && x.paused == event.RedirectedRequestID })
	if i >= 0 {
		c.exchanges[i].paused = event.RequestID
	}
	return i >= 0
}

// hearAnswer reads the answer to a write before the page gets it, since the page may leave at once and take the body with it.
func (b *Browser) hearAnswer(event *fetch.EventRequestPaused) {
	root := b.conn.Root()
	for _, c := range b.allContexts() {
		c.mu.Lock()
		exchanges := slices.Clone(c.exchanges)
		i := slices.IndexFunc(exchanges, func(x *exchange) bool { return x.paused == event.RequestID })
		c.mu.Unlock()
		if i < 0 {
			continue
		}
		go func() {
			var body fetch.GetResponseBodyResult
			if isWorthReading(event) {
				body, _ = cdp.Call(context.Background(), root, fetch.GetResponseBody, fetch.GetResponseBodyParams{RequestID: event.RequestID}) // it may have none
			}
			c.update(func() { exchanges[i].take(event, body.Body) })
			proceed(root, event)
		}()
		return
	}
	proceed(root, event)
}

func answerHeader(event *fetch.EventRequestPaused, name string) string {
	for _, entry := range event.ResponseHeaders {
		if strings.EqualFold(entry.Name, name) {
			return entry.Value
		}
	}
	return ""
}

// isWorthReading is false for a page, a file or a stream, which would be held up.
func isWorthReading(event *fetch.EventRequestPaused) bool {
	kind, _, _ := strings.Cut(answerHeader(event, "Content-Type"), ";")
	size, unknown := strconv.Atoi(answerHeader(event, "Content-Length"))
	switch {
	case event.ResponseStatusCode == 0, answerHeader(event, "Location") != "", answerHeader(event, "Content-Disposition") != "":
		return false
	case strings.HasSuffix(kind, "/json"), strings.HasSuffix(kind, "+json"):
		return size <= maxAnswer
	case event.ResourceType == network.ResourceTypeDocument:
		return false
	}
	return unknown == nil && size <= maxShortAnswer || event.ResponseStatusCode >= http.StatusBadRequest || kind == "text/html"
}

func (x *exchange) take(event *fetch.EventRequestPaused, body []byte) {
	status := int(event.ResponseStatusCode)
	switch status {
	case 0:
		x.Failure = "the connection failed (" + string(event.ResponseErrorReason) + ")"
	case http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
	default:
		x.Answered, x.Status, x.Failure = true, status, ""
		x.Location, x.Reply = answerHeader(event, "Location"), string(body[:min(len(body), maxAnswer)])
	}
	x.tab.activity.events++
	x.tab.activity.began = time.Now() // what the page does with the answer gets its time from here
}

// loseExchanges ends the tab's open writes that do not outlive their page. The caller holds context.mu.
func (t *Tab) loseExchanges(why string) {
	for _, x := range t.context.exchanges {
		if x.tab == t && x.isOpen() && x.Carrier != guard.ByBeacon {
			x.Failure = why
		}
	}
}

// aboutRequest is the part of an event that names its request, and the answer that it has if any.
type aboutRequest struct {
	RequestID        network.RequestID `json:"requestId"`
	ErrorText        string            `json:"errorText"`
	Response         *delivery         `json:"response"`
	RedirectResponse *delivery         `json:"redirectResponse"`
}

// watchExchanges hears what interception does not show: that a page has aborted a write, or the browser has sent it twice.
func (t *Tab) watchExchanges(session *cdp.Session) {
	c := t.context
	on := func(method string, change func(*exchange, *aboutRequest)) {
		onEventIf(c, session, proto.Event[aboutRequest]{Method: method}, func() bool { return len(c.exchanges) > 0 }, func(event *aboutRequest) {
			if i := slices.IndexFunc(c.exchanges, func(x *exchange) bool { return x.id == event.RequestID }); i >= 0 {
				change(c.exchanges[i], event)
			}
		})
	}
	on(network.RequestWillBeSentExtraInfo.Method, func(x *exchange, _ *aboutRequest) {
		x.firstSent = cmp.Or(x.firstSent, time.Since(x.Released))
	})
	on(network.ResponseReceivedExtraInfo.Method, func(x *exchange, _ *aboutRequest) { x.answers++ })
	on(network.ResponseReceived.Method, func(x *exchange, event *aboutRequest) { x.checkResent(event.Response) })
	on(network.RequestWillBeSent.Method, func(x *exchange, event *aboutRequest) { x.checkResent(event.RedirectResponse) })
	onEventIf(c, session, network.LoadingFailed, func() bool { return len(c.held) > 0 }, func(event *network.EventLoadingFailed) {
		for i, held := range c.held {
			c.held[i].abandoned = held.abandoned || held.event != nil && held.event.NetworkID == event.RequestID
		}
	})
	on(network.LoadingFailed.Method, func(x *exchange, event *aboutRequest) {
		switch {
		case !x.isOpen():
		case strings.Contains(event.ErrorText, "BLOCKED_BY_CLIENT"): // by a route or another extension, so it never left
			c.exchanges = slices.DeleteFunc(c.exchanges, func(other *exchange) bool { return other == x })
		default:
			x.Failure = "it was broken off before the site had answered"
		}
	})
}

// onEventIf is onEvent for an event that is common and seldom matters. It is read only if wanted says so, which holds mu.
func onEventIf[E any](c *Context, s *cdp.Session, event proto.Event[E], wanted func() bool, change func(*E)) {
	cdp.OnIf(s, event, func() bool {
		c.mu.Lock()
		defer c.mu.Unlock()
		return wanted()
	}, func(e *E) { c.update(func() { change(e) }) })
}
