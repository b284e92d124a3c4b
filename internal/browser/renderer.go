package browser

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"errand/internal/browser/cdp"
)

var (
	//go:embed script/built/watch.js
	watchScript string
	//go:embed script/built/flashes.js
	flashesScript string
	//go:embed script/built/popups.js
	popupsScript string
)

// renderer is the session of one process's part of a tab: the top frame or a frame of
// another site, with the frames of the same site inside it.
type renderer struct {
	session *cdp.Session
	parent  *renderer
	root    proto.FrameID
	// ready is answered once the set-up has reached the renderer. A navigation before that crashes it.
	ready *cdp.Pending

	// Guarded by context.mu.
	documents int // counts the root's navigations, any of which may change the process
	main      map[proto.FrameID]runtime.ExecutionContextID
	isolated  map[proto.FrameID]runtime.ExecutionContextID
	crashed   bool

	declarations declarations
}

// attach sets up a session that the browser is holding, and lets it run. It is called on
// the connection's reader, so it only sends.
func (t *Tab) attach(session *cdp.Session, parent *renderer, root proto.FrameID) *renderer {
	c := t.context
	r := &renderer{session: session, parent: parent, root: root}
	r.forgetWorlds()
	c.update(func() {
		t.renderers = append(slices.DeleteFunc(t.renderers, func(old *renderer) bool { return old.session.Err() != nil }), r)
	})
	cdp.On(session, target.AttachedToTarget, func(event *target.EventAttachedToTarget) {
		switch held := c.browser.conn.Session(string(event.SessionID)); event.TargetInfo.Type {
		case "iframe":
			t.attach(held, r, proto.FrameID(event.TargetInfo.TargetID))
		case "worker":
			t.attachWorker(held, event.WaitingForDebugger)
		default:
			detach(session, held, event.SessionID)
		}
	})
	onEvent(c, session, inspector.TargetCrashed, func(*inspector.EventTargetCrashed) {
		r.crashed = true
		if parent == nil {
			t.interrupt(ErrCrashed)
		}
	})
	t.watchWorlds(r)
	t.watchActivity(r)
	t.watchConsole(r)
	t.watchExchanges(session) // before the traffic has the next hop of a redirect
	t.watchTraffic(r)
	t.watchRoutes(r)
	t.watchPageTools(r)

	cdp.Send(session, page.Enable, page.EnableParams{})
	cdp.Send(session, runtime.Enable, proto.Empty{})
	cdp.Send(session, network.Enable, network.EnableParams{MaxPostDataSize: new(int64(1))}) // Body asks for one that is wanted, and zero means no limit
	t.watchInputs(session)
	t.watchSockets(session)
	t.watchPrints(session)
	scripts := watchScript + flashesScript + socketsScript + documentsScript
	if t.options().Relay != nil {
		scripts += popupsScript
		// The extension cannot pause what a service worker sends, so the page's requests must not go through one.
		cdp.Send(session, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})
	}
	cdp.Send(session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: scripts, RunImmediately: new(true)})
	r.ready = cdp.Send(session, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	c.mu.Lock()
	c.emulation.apply(r, Emulation{})
	if len(c.routes) > 0 {
		intercept(r, true)
	}
	recording := c.recording
	c.mu.Unlock()
	if recording {
		t.record(r)
	}
	t.watchChooser(r)
	cdp.Send(session, target.SetAutoAttach, autoAttach("iframe", "worker", "worklet")) // a page holds its workers too, asked or not
	cdp.Send(session, runtime.RunIfWaitingForDebugger, proto.Empty{})
	return r
}

func (r *renderer) forgetWorlds() {
	r.main, r.isolated = map[proto.FrameID]runtime.ExecutionContextID{}, map[proto.FrameID]runtime.ExecutionContextID{}
}

func (t *Tab) watchWorlds(r *renderer) {
	c := t.context
	onEvent(c, r.session, runtime.ExecutionContextCreated, func(event *runtime.EventExecutionContextCreated) {
		var about struct {
			IsDefault bool
			FrameID   proto.FrameID
		}
		if json.Unmarshal(event.Context.AuxData, &about) == nil && about.IsDefault {

			r.main[about.FrameID] = event.Context.ID
			delete(r.isolated, about.FrameID)
		}
	})
	onEvent(c, r.session, runtime.ExecutionContextsCleared, func(*runtime.EventExecutionContextsCleared) { r.forgetWorlds() })
	onEvent(c, r.session, page.FrameDetached, func(event *page.EventFrameDetached) {
		delete(r.main, event.FrameID)
		delete(r.isolated, event.FrameID)
	})
	onEvent(c, r.session, page.FrameNavigated, func(event *page.EventFrameNavigated) {
		delete(r.isolated, event.Frame.ID)
		if event.Frame.ID == r.root {
			r.documents++
			r.crashed = false
		}
		if event.Frame.ID == t.mainFrame() {
			t.setURL(event.Frame.URL + event.Frame.URLFragment)
			t.chooser, t.scripted = nil, false
			t.console.beginPage(0)
			t.traffic.beginPage(t.sinceRequest(event.Frame.LoaderID))
		}
	})
	onEvent(c, r.session, page.NavigatedWithinDocument, func(event *page.EventNavigatedWithinDocument) {
		if event.FrameID == t.mainFrame() {
			t.setURL(event.URL)
		}
	})
}

// scope names the renderer's present process, for view.Capture. The caller holds context.mu.
func (r *renderer) scope() string { return fmt.Sprint(r.root, "/", r.documents) }

// hasFrame reports whether the frame is one of the tab's. The caller holds context.mu.
func (t *Tab) hasFrame(frame proto.FrameID) bool {
	_, loading := t.activity.loading[frame]
	return loading || slices.ContainsFunc(t.renderers, func(r *renderer) bool { return r.root == frame || r.main[frame] != 0 })
}

// live lists the renderers that can answer.
func (t *Tab) live() []*renderer {
	t.context.mu.Lock()
	defer t.context.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(t.renderers), func(r *renderer) bool { return r.session.Err() != nil || r.crashed })
}

// unblock stops whatever keeps the page from answering: a script, or a navigation that
// holds back every command until it commits. It leaves alone what a person has begun in a recording.
func (t *Tab) unblock() {
	t.context.mu.Lock()
	isTheirs := t.context.recording && t.context.actor == nil
	t.context.mu.Unlock()
	if isTheirs {
		return
	}
	cdp.Send(t.top.session, page.StopLoading, proto.Empty{})
	for _, r := range t.live() {
		cdp.Send(r.session, runtime.TerminateExecution, proto.Empty{})
	}
}

// isolatedWorld returns errand's own JavaScript world in a frame, which shares only the DOM with the page.
func (t *Tab) isolatedWorld(ctx context.Context, r *renderer, frame proto.FrameID) (runtime.ExecutionContextID, error) {
	c := t.context
	c.mu.Lock()
	id, documents := r.isolated[frame], r.main[frame]
	c.mu.Unlock()
	if id != 0 {
		return id, nil
	}
	world, err := cdp.Call(ctx, r.session, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: frame, WorldName: "errand"})
	c.mu.Lock()
	defer c.mu.Unlock()
	if err == nil && r.main[frame] == documents {
		r.isolated[frame] = world.ExecutionContextID
	}
	return world.ExecutionContextID, err
}
