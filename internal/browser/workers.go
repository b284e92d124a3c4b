package browser

import (
	"slices"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/debugger"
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
func (c *Context) adoptWorker(session *cdp.Session, event *target.EventAttachedToTarget) bool {
	c.mu.Lock()
	tabs := slices.DeleteFunc(append([]*Tab{c.current}, c.tabs...), func(t *Tab) bool {
		return t == nil || !t.ours || site.Of(t.url) == "" || site.Of(t.url) != site.Of(event.TargetInfo.URL)
	})
	c.mu.Unlock()
	if len(tabs) > 0 {
		tabs[0].attachWorker(session, event.WaitingForDebugger)
	}
	return len(tabs) > 0
}

// attachWorker sets up a worker, so that its writes are seen as its page's are.
func (t *Tab) attachWorker(session *cdp.Session, held bool) {
	cdp.On(session, target.AttachedToTarget, func(event *target.EventAttachedToTarget) {
		t.attachWorker(t.context.browser.conn.Session(string(event.SessionID)), event.WaitingForDebugger)
	})
	cdp.Send(session, runtime.Enable, proto.Empty{})
	cdp.Send(session, network.Enable, network.EnableParams{MaxPostDataSize: new(int64(1))})
	t.watchSockets(session)
	t.watchExchanges(session)
	cdp.Send(session, target.SetAutoAttach, autoAttach("worker"))
	install := func() {
		cdp.Send(session, runtime.Evaluate, runtime.EvaluateParams{Expression: socketsScript, Silent: new(true)})
	}
	if !held {
		install()
		return
	}
	// A worker that is held has no WebSocket yet, so it is stopped once more, before its script's first line.
	cdp.On(session, proto.Event[proto.Empty]{Method: debugger.Paused.Method}, func(*proto.Empty) {
		install()
		cdp.Send(session, debugger.Disable, proto.Empty{})
	})
	cdp.Send(session, debugger.Enable, debugger.EnableParams{})
	cdp.Send(session, debugger.SetInstrumentationBreakpoint, debugger.SetInstrumentationBreakpointParams{Instrumentation: "beforeScriptExecution"})
	cdp.Send(session, runtime.RunIfWaitingForDebugger, proto.Empty{})
}
