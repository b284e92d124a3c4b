package browser

import (
	"fmt"
	"strings"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"errand/internal/browser/cdp"
	"errand/internal/page/view"
)

const (
	// settleTimeout bounds the wait for the requests, frames and timers that an action set off.
	settleTimeout = 3 * time.Second
	// parseTimeout bounds the wait for a page whose HTML has begun to arrive.
	parseTimeout = 10 * time.Second
	// embedTimeout bounds the wait for the frames in that HTML. It is short, since many are slow adverts.
	embedTimeout = time.Second
	// hintTimeout bounds the wait for what is announced but may never come: a navigation
	// that the page asked for, a new tab, the answer to a WebSocket message.
	hintTimeout = 500 * time.Millisecond
	// maxPolls bounds the polling requests that a tab remembers.
	maxPolls = 200
)

// stage is how far a frame has got with a new document.
type stage int

const (
	requested stage = iota
	fetching
	parsing
	parsed
)

type load struct {
	stage stage
	since time.Time
}

type awaitedRequest struct {
	url, source string
	frame       proto.FrameID
	loader      proto.LoaderID
}

// activity is the loading that the latest action has caused and that is not finished. Guarded by context.mu.
type activity struct {
	// acted is when the action began, and began when its waits did, which a new page puts later.
	acted, began time.Time
	acting       bool
	// busy is true while the action gives the page input, which a held request must not cut short.
	busy bool
	// patience is how long the action may take to send a write.
	patience time.Duration
	flashes  []Flash
	events   int // counts starts, so that settling can tell that nothing new began
	loading  map[proto.FrameID]load
	// requests are those that can change the page.
	requests map[network.RequestID]awaitedRequest
	// sources counts this action's requests by where they come from, and polls holds the
	// sources that make requests with no action.
	sources map[string]int
	polls   map[string]bool
	socket  time.Time // when a WebSocket message went that has had no answer
	popup   time.Time // when the page asked for a tab that has not come
	opened  *Tab
	status  int64 // of the main document
}

func newActivity() activity {
	w := activity{loading: map[proto.FrameID]load{}, polls: map[string]bool{}}
	w.begin()
	return w
}

func (w *activity) begin() {
	w.began, w.acting = time.Now(), true
	w.acted = w.began
	w.requests, w.sources = map[network.RequestID]awaitedRequest{}, map[string]int{}
	w.patience = 0
	w.socket, w.popup, w.opened, w.status = time.Time{}, time.Time{}, nil, 0
}

// end closes the action and names what it leaves unfinished.
func (w *activity) end(main proto.FrameID) (pending []string) {
	w.acting = false
	if w.loading[main].stage == parsing {
		pending = append(pending, "the rest of the page")
	}
	for _, r := range w.requests {
		if w.sources[r.source] > 1 {
			w.markPoll(r.source)
		} else if len(pending) < 3 {
			pending = append(pending, view.Inline(r.url, 80))
		}
	}
	return pending
}

func (w *activity) markPoll(source string) {
	if len(w.polls) < maxPolls {
		w.polls[source] = true
	}
}

func (w *activity) expectDocument(frame proto.FrameID) { w.reach(frame, requested) }

// resume gives a frame's request its time afresh, after it was held.
func (w *activity) resume(frame proto.FrameID) {
	w.began = time.Now()
	if l, loading := w.loading[frame]; loading {
		w.reach(frame, l.stage)
	}
}

func (w *activity) reach(frame proto.FrameID, s stage) {
	w.loading[frame] = load{s, time.Now()}
	w.events++
}

// remaining is how much longer to wait for what is loading.
func (w *activity) remaining(main proto.FrameID, navigationTimeout time.Duration) time.Duration {
	var wait time.Duration
	extend := func(since time.Time, limit time.Duration) { wait = max(wait, time.Until(since.Add(limit))) }
	for frame, l := range w.loading {
		switch {
		case l.stage == requested:
			extend(l.since, hintTimeout)
		case frame == main && l.stage == fetching:
			extend(l.since, navigationTimeout)
		case l.since.Before(w.began) && frame != main && l.since.After(w.acted):
			extend(w.began, embedTimeout)
		case l.since.Before(w.began):
		case frame == main && l.stage == parsing:
			extend(l.since, min(parseTimeout, navigationTimeout))
		default:
			extend(w.began, settleTimeout)
		}
	}
	if len(w.requests) > 0 {
		extend(w.began, settleTimeout)
	}
	if w.opened == nil {
		extend(w.popup, settleTimeout)
	}
	if w.socket.Before(w.began.Add(hintTimeout)) {
		extend(w.socket, hintTimeout)
	}
	return wait
}

func (t *Tab) watchActivity(r *renderer) {
	c, w := t.context, &t.activity
	onEvent(c, r.session, page.FrameRequestedNavigation, func(event *page.EventFrameRequestedNavigation) {
		if event.Disposition == page.ClientNavigationDispositionCurrentTab && w.loading[event.FrameID].stage != fetching {
			w.expectDocument(event.FrameID)
		}
	})
	onEvent(c, r.session, page.FrameStartedNavigating, func(event *page.EventFrameStartedNavigating) {
		if loadsDocument(event) {
			w.reach(event.FrameID, fetching)
		}
	})
	onEvent(c, r.session, page.FrameNavigated, func(event *page.EventFrameNavigated) {
		w.commit(event.Frame, event.Frame.ID == t.mainFrame())
		if event.Frame.ID == t.mainFrame() && event.Frame.URL != "about:blank" {
			t.inputs.arrive()
			t.loseExchanges("the page was left before the site had answered")
		}
		// A person's browser caches pages for going back. Such a page does not load, is stale, and was never checked.
		if event.Type == page.NavigationTypeBackForwardCacheRestore {
			delete(w.loading, event.Frame.ID)
			if w.acting {
				w.expectDocument(event.Frame.ID)
				cdp.Send(r.session, page.Reload, page.ReloadParams{})
			}
		}
	})
	onEvent(c, r.session, page.DomContentEventFired, func(*page.EventDomContentEventFired) {
		if w.loading[r.root].stage == parsing {
			w.reach(r.root, parsed)
			if r.parent == nil && w.acting {
				w.began = time.Now() // the page's own requests get their time from here
			}
		}
	})
	onEvent(c, r.session, page.NavigatedWithinDocument, func(event *page.EventNavigatedWithinDocument) {
		if w.loading[event.FrameID].stage == requested {
			delete(w.loading, event.FrameID)
		}
	})
	onEvent(c, r.session, page.FrameStoppedLoading, func(event *page.EventFrameStoppedLoading) {
		if w.loading[event.FrameID].stage != requested { // that would be the end of the document before
			delete(w.loading, event.FrameID)
		}
	})
	onEvent(c, r.session, page.FrameDetached, func(event *page.EventFrameDetached) {
		if event.Reason != "swap" {
			delete(w.loading, event.FrameID)
		}
	})
	onEvent(c, r.session, page.WindowOpen, func(*page.EventWindowOpen) { w.popup = time.Now() })
}

func loadsDocument(event *page.EventFrameStartedNavigating) bool {
	return !strings.Contains(strings.ToLower(string(event.NavigationType)), "samedocument")
}

// commit notes a frame's new document. The old one's requests will never report their end.
func (w *activity) commit(frame *proto.Frame, isMain bool) {
	w.reach(frame.ID, parsing)
	for id, r := range w.requests {
		if (isMain || r.frame == frame.ID) && r.loader != frame.LoaderID {
			delete(w.requests, id)
		}
	}
	if isMain {
		clear(w.polls)
	}
}

// start notes a request that can change the page. After a script a picture can, by the handler that it was given.
func (w *activity) start(event *network.EventRequestWillBeSent, scripted bool) {
	switch event.Type {
	case network.ResourceTypeXHR, network.ResourceTypeFetch, network.ResourceTypeScript, network.ResourceTypeStylesheet:
	default:
		if !scripted || event.Type != network.ResourceTypeImage {
			return
		}
	}
	if event.LoaderID == "" {
		return // a worker's script, whose end is reported to the worker
	}
	source := sourceOf(event)
	if !w.acting {
		w.markPoll(source)
	} else if !w.polls[source] {
		w.requests[event.RequestID] = awaitedRequest{event.Request.URL, source, event.FrameID, event.LoaderID}
		w.sources[source]++
		w.events++
	}
}

// sourceOf is the same for requests that the same code makes to the same path.
func sourceOf(event *network.EventRequestWillBeSent) string {
	path, _, _ := strings.Cut(event.Request.URL, "?")
	source := []byte(view.Inline(path, 200))
	if event.Initiator != nil && event.Initiator.Stack != nil {
		for _, call := range event.Initiator.Stack.CallFrames {
			source = fmt.Appendf(source, " %d:%d", call.LineNumber, call.ColumnNumber)
		}
	}
	return string(source)
}
