package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"

	"errand/internal/browser/cdp"
)

// Route changes the requests whose address matches its pattern. It blocks them, answers them
// itself if it has a Status, or else lets them go on with other headers.
type Route struct {
	// Pattern matches a whole address. In it ** is any text, and * any text without a slash.
	Pattern string
	Block   bool
	Status  int
	Body    string
	// Headers are those of the answer, or are added to the request.
	Headers       map[string]string
	RemoveHeaders []string

	matcher *regexp.Regexp
}

// Routes lists the context's routes. The last that matches a request takes it.
func (c *Context) Routes() []Route {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.routes)
}

// SetRoutes replaces the routes of all the context's tabs, present and future.
func (c *Context) SetRoutes(ctx context.Context, routes []Route) error {
	glob := strings.NewReplacer(`\*\*`, `.*`, `\*`, `[^/]*`)
	for i := range routes {
		var err error
		if routes[i].matcher, err = regexp.Compile("^" + glob.Replace(regexp.QuoteMeta(routes[i].Pattern)) + "$"); err != nil {
			return err
		}
	}
	return c.applyToRenderers(ctx, func() { c.routes = routes }, func(r *renderer) []*cdp.Pending {
		return []*cdp.Pending{intercept(r, len(routes) > 0)}
	})
}

// applyToRenderers changes a setting, sends it to each renderer that is there already, and waits for them.
func (c *Context) applyToRenderers(ctx context.Context, change func(), send func(*renderer) []*cdp.Pending) error {
	var sent []*cdp.Pending
	c.update(func() {
		change()
		for _, t := range c.tabs {
			for _, r := range t.renderers {
				if calls := send(r); t.dialog == nil && !r.crashed { // a blocked page gets them later
					sent = append(sent, calls...)
				}
			}
		}
	})
	ctx, cancel := context.WithTimeoutCause(ctx, c.browser.options.ActionTimeout, ErrHung)
	defer cancel()
	for _, call := range sent {
		if err := call.Wait(ctx, nil); err != nil && !errors.Is(err, cdp.ErrDetached) {
			return c.explain(err)
		}
	}
	return nil
}

func intercept(r *renderer, on bool) *cdp.Pending {
	if on {
		return cdp.Send(r.session, fetch.Enable, fetch.EnableParams{})
	}
	return cdp.Send(r.session, fetch.Disable, proto.Empty{})
}

func (t *Tab) watchRoutes(r *renderer) {
	cdp.On(r.session, fetch.RequestPaused, func(event *fetch.EventRequestPaused) {
		for _, route := range slices.Backward(t.context.Routes()) {
			if route.matcher.MatchString(event.Request.URL) {
				route.take(r.session, event)
				return
			}
		}
		proceed(r.session, event)
	})
}

func (route Route) take(session *cdp.Session, event *fetch.EventRequestPaused) {
	var headers []*fetch.HeaderEntry
	replaced := slices.Clone(route.RemoveHeaders)
	for name, value := range route.Headers {
		headers, replaced = append(headers, &fetch.HeaderEntry{Name: name, Value: value}), append(replaced, name)
	}
	switch {
	case route.Block:
		block(session, event)
	case route.Status != 0:
		cdp.Send(session, fetch.FulfillRequest, fetch.FulfillRequestParams{
			RequestID: event.RequestID, ResponseCode: int64(route.Status), ResponsePhrase: cmp.Or(http.StatusText(route.Status), "Mocked"),
			ResponseHeaders: headers, Body: append([]byte{}, route.Body...),
		})
	default:
		for name, value := range event.Request.Headers {
			if !slices.ContainsFunc(replaced, func(other string) bool { return strings.EqualFold(name, other) }) {
				headers = append(headers, &fetch.HeaderEntry{Name: name, Value: fmt.Sprint(value)})
			}
		}
		cdp.Send(session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: event.RequestID, Headers: headers})
	}
}

func block(session *cdp.Session, event *fetch.EventRequestPaused) {
	cdp.Send(session, fetch.FailRequest, fetch.FailRequestParams{RequestID: event.RequestID, ErrorReason: "BlockedByClient"})
}
