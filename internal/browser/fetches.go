package browser

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/chromedp/cdproto/network"
)

// Mark is a moment in a tab's requests. The zero value is before the first.
type Mark int

// Mark returns the present moment.
func (t *Tab) Mark() Mark { return Mark(guarded(t.context, &t.traffic.total)) }

// Fetches lists what the present page's scripts have asked for since a moment, with the documents of its frames.
func (t *Tab) Fetches(since Mark) (fetches []Request) {
	t.context.mu.Lock()
	defer t.context.mu.Unlock()
	for _, r := range t.traffic.list(false) {
		byScript := r.Kind == string(network.ResourceTypeXHR) || r.Kind == string(network.ResourceTypeFetch)
		forFrame := r.Kind == string(network.ResourceTypeDocument) && r.frame != t.mainFrame()
		if r.Number > int(since) && !r.redirected && (byScript || forFrame) {
			fetches = append(fetches, *r)
		}
	}
	return fetches
}

// IsOpen is true while more of the answer is to come. A stream of events, which has no end, is not waited for.
func (r Request) IsOpen() bool {
	// A script need not read the body of an error, and then the browser never reports its end.
	hasNoUse := r.Status >= http.StatusBadRequest || r.Status == http.StatusNoContent
	return r.ended.IsZero() && r.Failure == "" && !hasNoUse && r.mediaType != "text/event-stream"
}

// EndedAfter is true if its answer became complete after a time.
func (r Request) EndedAfter(then time.Time) bool { return r.ended.After(then) }

// WasStopped is true if the page has given up on it, or errand has kept it from leaving.
func (r Request) WasStopped() bool {
	return strings.Contains(r.Failure, "ERR_ABORTED") || strings.Contains(r.Failure, "ERR_BLOCKED_BY_CLIENT")
}

// HasFailed is true if the site or the network has failed it.
func (r Request) HasFailed() bool {
	return r.Status >= http.StatusBadRequest || r.Failure != "" && !r.WasStopped()
}

// HasJSON is true once an answer in JSON has come whole.
func (r Request) HasJSON() bool {
	return !r.ended.IsZero() && !r.HasFailed() && strings.HasSuffix(r.mediaType, "json")
}

// Path is the address without its query.
func (r Request) Path() string {
	path, _, _ := strings.Cut(r.URL, "?")
	return path
}

// AwaitDrawing waits for the page to do what it has just been set to, and to draw a frame. It is no action, so
// the requests that are open stay those of the last one.
func (t *Tab) AwaitDrawing(ctx context.Context) error {
	return t.awaitQuiet(ctx, nil, settleTimeout, true)
}

// IsYoung reports whether the tab was last opened or acted on within so long.
func (t *Tab) IsYoung(age time.Duration) bool {
	return time.Since(guarded(t.context, &t.activity.began)) < age
}

// ExpectsMore reports whether the page has a timer running that it set while it loaded or for the last action, or shows
// something that spins. Either may come before content, or mean nothing.
func (t *Tab) ExpectsMore(ctx context.Context) bool {
	var answer struct {
		Result struct {
			Value bool `json:"value"`
		} `json:"result"`
	}
	_ = t.do(ctx, t.callTimeout(), func(ctx context.Context) error { // a page that does not answer expects nothing
		return t.callWatchScript(nil, "expectsMore()")[0].Wait(ctx, &answer)
	})
	return answer.Result.Value
}
