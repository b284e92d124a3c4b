package browser

import (
	"slices"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"errand/internal/browser/cdp"
	"errand/internal/guard/site"
)

// The types of the workers that belong to a site, and to no page.
const (
	sharedWorker  = "shared_worker"
	serviceWorker = "service_worker"
)

// adoptWorker gives such a worker to one of errand's tabs on its site, and reports whether there is one.
func (c *Context) adoptWorker(session *cdp.Session, info *target.Info) bool {
	c.mu.Lock()
	tabs := slices.DeleteFunc(append([]*Tab{c.current}, c.tabs...), func(t *Tab) bool {
		return t == nil || !t.ours || site.Of(t.url) == "" || site.Of(t.url) != site.Of(info.URL)
	})
	c.mu.Unlock()
	if len(tabs) > 0 {
		tabs[0].attachWorker(session)
	}
	return len(tabs) > 0
}

// attachWorker sets up a worker that the browser is holding, so that its writes are seen as its page's are.
func (t *Tab) attachWorker(session *cdp.Session) {
	cdp.On(session, target.AttachedToTarget, func(event *target.EventAttachedToTarget) {
		t.attachWorker(t.context.browser.conn.Session(string(event.SessionID)))
	})
	cdp.Send(session, runtime.Enable, proto.Empty{})
	cdp.Send(session, network.Enable, network.EnableParams{MaxPostDataSize: new(int64(1))})
	t.watchSockets(session)
	t.watchExchanges(session)
	cdp.Send(session, target.SetAutoAttach, autoAttach("worker"))
	// A worker has no WebSocket until it runs. No socket can open before this script has had its turn.
	cdp.Ask(session, runtime.RunIfWaitingForDebugger, proto.Empty{}, func(*proto.Empty) {
		cdp.Send(session, runtime.Evaluate, runtime.EvaluateParams{Expression: socketsScript, Silent: new(true)})
	})
}
