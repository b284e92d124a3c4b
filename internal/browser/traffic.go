package browser

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"errand/internal/browser/cdp"
	"errand/internal/guard/site"
	"errand/internal/page/view"
)

// maxKeptURL bounds a recorded address, in bytes: one of data: can be a whole picture.
const maxKeptURL = 2000

// Request is one request of a tab and what has come of it.
type Request struct {
	// Number counts the tab's requests from one.
	Number      int
	Method, URL string
	// Kind is the protocol's type of resource, such as Document, Fetch or Image.
	Kind string
	// Status is zero while there is no response. Failure is empty unless it failed.
	Status                          int
	Failure                         string
	RequestHeaders, ResponseHeaders map[string]any

	id       network.RequestID
	frame    proto.FrameID
	renderer *renderer
	// mediaType is that of the answer.
	mediaType string
	// redirected is true once its id has gone on to the next hop.
	redirected bool
	// ended is when errand heard that it was complete. overNetwork is false for one that a cache has answered,
	// and keepsAlive is true if its protocol leaves the connection open.
	ended                   time.Time
	overNetwork, keepsAlive bool
}

// Requests lists the tab's requests since its last navigation, or all.
func (t *Tab) Requests(all bool) []Request {
	t.context.mu.Lock()
	defer t.context.mu.Unlock()
	var requests []Request
	for _, request := range t.traffic.list(all) {
		requests = append(requests, *request)
	}
	return requests
}

// pageRequests lists the requests for the top frame's documents, the latest first, and gives the tab's address.
func (t *Tab) pageRequests() (requests []Request, address string) {
	t.context.mu.Lock()
	defer t.context.mu.Unlock()
	for _, request := range slices.Backward(t.traffic.entries) {
		if request.Kind == "Document" && request.frame == t.mainFrame() {
			requests = append(requests, *request)
		}
	}
	return requests, t.url
}

// Status is the HTTP status of the tab's page, or zero if it has none.
func (t *Tab) Status() int {
	requests, address := t.pageRequests()
	for _, request := range requests {
		if request.Status != 0 && strings.HasPrefix(address, request.URL) {
			return request.Status
		}
	}
	return 0
}

// CutShort returns an error if the tab's page broke off while it loaded. The browser shows such a page as
// if it were whole, with half of a number, or a form without its last fields.
func (t *Tab) CutShort() error {
	requests, address := t.pageRequests()
	i := slices.IndexFunc(requests, func(r Request) bool {
		// An aborted one is a download, a reply with no content, or a page that has stopped its own loading.
		return r.Status != 0 && strings.HasPrefix(address, r.URL) && r.Failure != "net::ERR_ABORTED"
	})
	if i < 0 || requests[i].Failure == "" {
		return nil
	}
	return fmt.Errorf("%s was cut short (%s), so a part of the page is missing", view.Inline(address, 200), requests[i].Failure)
}

// Revisitable reports whether the tab's page was fetched with GET and, with redirected, whether the
// site also sent the tab there, as it does after a form so that loading the page again does nothing.
func (t *Tab) Revisitable(redirected bool) bool {
	requests, _ := t.pageRequests()
	if len(requests) > 0 && requests[0].Method != http.MethodGet {
		return false
	}
	return !redirected || len(requests) > 1 && requests[0].id == requests[1].id
}

// RequestedURL is the address that the tab's last navigation asked for, before any redirect. It is empty if that sent a form.
func (t *Tab) RequestedURL() string {
	requests, _ := t.pageRequests()
	var first Request
	for _, hop := range requests {
		if hop.id == requests[0].id {
			first = hop
		}
	}
	if first.Method != http.MethodGet {
		return ""
	}
	return first.URL
}

// Body returns what a request sent, or what it received.
func (t *Tab) Body(ctx context.Context, request Request, sent bool) (body []byte, err error) {
	if request.redirected && !sent {
		return nil, errors.New("the browser keeps no body of a redirect: ask for the request that followed it")
	}
	err = t.do(ctx, t.callTimeout(), func(ctx context.Context) error {
		if sent {
			result, err := cdp.Call(ctx, request.renderer.session, network.GetRequestPostData, network.GetRequestPostDataParams{RequestID: request.id})
			body = result.PostData
			return err
		}
		result, err := cdp.Call(ctx, request.renderer.session, network.GetResponseBody, network.GetResponseBodyParams{RequestID: request.id})
		body = result.Body
		return err
	})
	if isRefusal(err) {
		return nil, errors.New("the browser does not have that body: there was none, it was too large to keep, or its page has gone")
	}
	return body, err
}

// Throttled reports whether the site has told the tab to slow down, and for how long if it said. That
// is in its answer to a page, or with background also to a page's script.
func (t *Tab) Throttled(background bool) (pause time.Duration, told bool) {
	for _, request := range t.Requests(true) {
		isPage := request.Kind == "Document" && request.frame == t.mainFrame()
		isData := (request.Kind == "XHR" || request.Kind == "Fetch") && site.Of(request.URL) == site.Of(t.URL())
		if !isPage && (!background || !isData) {
			continue
		}
		var after string
		for name, value := range request.ResponseHeaders {
			if strings.EqualFold(name, "Retry-After") {
				after, _ = value.(string)
			}
		}
		if request.Status != http.StatusTooManyRequests && (request.Status != http.StatusServiceUnavailable || after == "") {
			continue
		}
		told = true
		if seconds, err := strconv.ParseUint(after, 10, 31); err == nil {
			pause = max(pause, time.Duration(seconds)*time.Second)
		}
		if date, err := http.ParseTime(after); err == nil {
			pause = max(pause, time.Until(date))
		}
	}
	return pause, told
}

// sinceRequest counts the latest requests, back to the one for a document. The caller holds context.mu.
func (t *Tab) sinceRequest(loader proto.LoaderID) int {
	if i := slices.IndexFunc(t.traffic.entries, func(r *Request) bool { return string(r.id) == string(loader) }); i >= 0 {
		return len(t.traffic.entries) - i
	}
	return 0
}

// lastRequest is the latest hop of a request, or a dummy if it is not recorded. The caller holds context.mu.
func (t *Tab) lastRequest(id network.RequestID) *Request {
	for _, request := range slices.Backward(t.traffic.entries) {
		if request.id == id {
			return request
		}
	}
	return &Request{}
}

func (t *Tab) watchTraffic(r *renderer) {
	c := t.context
	onEvent(c, r.session, network.RequestWillBeSent, func(event *network.EventRequestWillBeSent) {
		if redirect := event.RedirectResponse; redirect != nil {
			hop := t.lastRequest(event.RequestID)
			hop.Status, hop.ResponseHeaders, hop.redirected = int(redirect.Status), redirect.Headers, true
			hop.ended = time.Now()
		}
		sent := event.Request
		t.traffic.add(&Request{
			Number: t.traffic.total + 1, Method: sent.Method, URL: strings.Clone(sent.URL[:min(len(sent.URL), maxKeptURL)]), Kind: string(event.Type),
			RequestHeaders: sent.Headers, id: event.RequestID, frame: event.FrameID, renderer: r,
		})
		t.activity.start(event, t.scripted)
		t.inputs.announce(event)
	})
	onEvent(c, r.session, network.ResponseReceived, func(event *network.EventResponseReceived) {
		request, response := t.lastRequest(event.RequestID), event.Response
		request.Status, request.ResponseHeaders = int(response.Status), response.Headers
		request.mediaType = response.MimeType
		request.overNetwork = response.ConnectionID != 0 && !response.FromDiskCache
		request.keepsAlive = response.Protocol == "http/1.1"
		if event.Type == network.ResourceTypeDocument && event.FrameID == t.mainFrame() {
			t.activity.status, t.server = response.Status, response.RemoteIPAddress
		}
		if response.MimeType == "text/event-stream" {
			delete(t.activity.requests, event.RequestID)
		}
	})
	onEvent(c, r.session, network.LoadingFinished, func(event *network.EventLoadingFinished) {
		request := t.lastRequest(event.RequestID)
		request.renderer, request.ended = r, time.Now() // a frame's document ends in its own process
		delete(t.activity.requests, event.RequestID)
	})
	onEvent(c, r.session, network.LoadingFailed, func(event *network.EventLoadingFailed) {
		t.lastRequest(event.RequestID).Failure = event.ErrorText
		delete(t.activity.requests, event.RequestID)
	})
}
