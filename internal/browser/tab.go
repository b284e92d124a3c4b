package browser

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"errand/internal/browser/cdp"
	"errand/internal/page/view"
)

var (
	// ErrTabClosed means that the tab closed during a call.
	ErrTabClosed = errors.New("the tab has closed: see browser_tabs for the others")
	// ErrCrashed means that the tab's renderer has died.
	ErrCrashed = errors.New("the tab has crashed: load a page again with browser_navigate")
	// ErrHung means that the page's own script keeps it from answering.
	ErrHung = errors.New("the page did not answer, and its running script was stopped: try again, or load it afresh with browser_navigate")
)

// Dialog is an open alert, confirm, prompt or leave-page warning. It is also the error of
// any call that it blocks.
type Dialog struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
	Default string `json:"default,omitempty"`
}

func (d *Dialog) Error() string {
	text := fmt.Sprintf("%s %q", d.Kind, view.Inline(d.Message, 300))
	if d.Kind == "beforeunload" {
		text = "the page asks whether to leave it"
	}
	return "a dialog is open (" + text + "): answer it with browser_handle_dialog"
}

// Tab is one page with its frames.
type Tab struct {
	context *Context
	id      target.ID
	top     *renderer
	refs    *view.Refs
	// frameRenderers says which renderer had each frame at the last capture.
	frameRenderers map[proto.FrameID]*renderer
	pointer        Point
	snapping       sync.WaitGroup
	// reading keeps a look apart from the gestures of a remote person, which come from another goroutine and use handles too.
	reading sync.Mutex
	// watched is true if a person could see the tab when the last action began.
	watched bool

	// Guarded by context.mu.
	opener    *Tab
	url       string
	visits    int         // of pages other than the blank one
	renderers []*renderer // top first; a parent comes before its children
	dialog    *Dialog
	activity  activity
	inputs    inputs
	chooser   *chooser
	toolCall  *toolCall
	console   recent[Message]
	traffic   recent[*Request]
	cancel    context.CancelCauseFunc // of the call in progress
	// ours is false for a tab that the person opened in their own browser.
	ours bool
	// scripted is true while a script of the caller's runs, and knownSites are the sites that its page had used before.
	scripted   bool
	knownSites []string
	refusal    error  // of the last navigation that was blocked
	server     string // the IP address that the page came from
}

// newTab runs on the connection's reader, while the tab is still held, if it could be.
func newTab(c *Context, session *cdp.Session, info *target.Info) *Tab {
	t := &Tab{context: c, id: info.TargetID, url: info.URL, refs: view.NewRefs(c.options.Refs), activity: newActivity()}
	onEvent(c, session, page.JavascriptDialogOpening, func(event *page.EventJavascriptDialogOpening) {
		t.dialog = &Dialog{Kind: string(event.Type), Message: event.Message, Default: event.DefaultPrompt}
		t.interrupt(t.dialog)
		if t.opener != nil && t.opener.activity.opened == t {
			t.opener.interrupt(t.dialog) // they may share a renderer, which the dialog blocks
		}
	})
	onEvent(c, session, page.JavascriptDialogClosed, func(*page.EventJavascriptDialogClosed) { t.dialog = nil })
	onEvent(c, session, shutOut, func(*proto.Empty) { t.dropUnreachable() })
	t.top = t.attach(session, nil, t.mainFrame())
	// One that was not held may have loaded a page since it was described, of which no event will tell.
	cdp.Ask(session, page.GetFrameTree, proto.Empty{}, func(result *page.GetFrameTreeResult) {
		if frame := result.FrameTree.Frame; frame.URL != "" && frame.URL != ":" { // either means no page yet
			c.update(func() { t.setURL(frame.URL + frame.URLFragment) })
		}
	})
	return t
}

// Context is the one that the tab is in.
func (t *Tab) Context() *Context { return t.context }

func (t *Tab) options() *Options { return &t.context.browser.options }

func (t *Tab) mainFrame() proto.FrameID { return proto.FrameID(t.id) }

// interrupt ends the call in progress, which the browser would never answer. The caller holds context.mu.
func (t *Tab) interrupt(cause error) {
	if t.cancel != nil {
		t.cancel(cause)
	}
}

// Dialog returns the open dialog, or nil.
func (t *Tab) Dialog() *Dialog { return guarded(t.context, &t.dialog) }

// URL is the address of the tab's page.
func (t *Tab) URL() string { return guarded(t.context, &t.url) }

// Busy reports whether requests that the last action made are still unanswered.
func (t *Tab) Busy() bool {
	t.context.mu.Lock()
	defer t.context.mu.Unlock()
	for _, request := range t.activity.requests {
		if !t.activity.polls[request.source] {
			return true
		}
	}
	return false
}

// HasMoved reports whether the tab has been on more than one page.
func (t *Tab) HasMoved() bool { return guarded(t.context, &t.visits) > 1 }

// setURL notes the tab's new address. The caller holds context.mu.
func (t *Tab) setURL(url string) {
	if url != t.url && url != "about:blank" {
		t.visits++
	}
	t.url = url
}

// Title is the title of the tab's page, which the browser knows even while the page is blocked.
func (t *Tab) Title(ctx context.Context) string {
	info, err := cdp.Call(ctx, t.context.browser.conn.Root(), target.GetTargetInfo, target.GetTargetInfoParams{TargetID: t.id})
	if err != nil {
		return ""
	}
	return info.TargetInfo.Title
}

// do runs calls to the page. A dialog, a crash or the tab's closing ends them at once, and
// so does the limit, with ErrHung.
func (t *Tab) do(ctx context.Context, limit time.Duration, calls func(context.Context) error) error {
	c := t.context
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	c.mu.Lock()
	defer c.afterUnheld(limit, func() { cancel(ErrHung) })()
	t.cancel = cancel
	switch {
	case t.dialog != nil:
		cancel(t.dialog)
	case t.top.crashed:
		cancel(ErrCrashed)
	case len(c.held) > 0 && c.actor != nil && !t.activity.busy:
		cancel(errHeld)
	}
	c.mu.Unlock()
	err := context.Cause(ctx)
	if err == nil && calls != nil {
		err = calls(ctx)
	}
	switch {
	case err == nil, c.browser.Gone():
		return c.explain(err)
	case t.top.session.Err() != nil:
		return ErrTabClosed
	case errors.Is(err, ErrHung):
		t.unblock()
	}
	return err
}

// Answer accepts or dismisses the open dialog, and waits for what the page does next.
func (t *Tab) Answer(ctx context.Context, accept bool, text *string) error {
	c := t.context
	var dialog *Dialog
	c.update(func() {
		dialog, t.dialog = t.dialog, nil
		t.activity.begin()
		t.inputs.begin(action{input: true})
	})
	if dialog == nil {
		return errors.New("no dialog is open")
	}
	if text == nil {
		text = &dialog.Default
	}
	return t.finish(ctx, action{input: true, afterFrame: true, run: func(ctx context.Context) error {
		return cdp.Do(ctx, t.top.session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: accept, PromptText: *text})
	}})
}
