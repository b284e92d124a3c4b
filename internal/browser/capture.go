package browser

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/domdebugger"
	"github.com/chromedp/cdproto/domsnapshot"
	"github.com/chromedp/cdproto/runtime"

	"errand/internal/browser/cdp"
	"errand/internal/page/view"
)

const (
	// lookTimeout allows for the largest page on a slow machine.
	lookTimeout = 60 * time.Second
	// frameTimeout bounds the wait for a frame of another site, so that a stuck advert
	// does not hide the page.
	frameTimeout = 3 * time.Second
	// lookAttempts covers a page that redirects while it is being read.
	lookAttempts = 3
	// MaxElements is the largest document that errand reads.
	MaxElements = 300_000
)

// Look reads the page as it is now. Each of its texts goes through censor first, if that is not nil.
func (t *Tab) Look(ctx context.Context, censor func(string) string) (*view.Page, error) {
	return t.look(ctx, censor, true)
}

// Glance is Look for a page that will not be acted on. It is quicker, and misses the controls that
// are known by their listeners alone.
func (t *Tab) Glance(ctx context.Context, censor func(string) string) (*view.Page, error) {
	return t.look(ctx, censor, false)
}

func (t *Tab) look(ctx context.Context, censor func(string) string, listeners bool) (*view.Page, error) {
	t.reading.Lock()
	capture, err := t.captureAll(ctx, listeners)
	t.reading.Unlock()
	if err != nil {
		return nil, err
	}
	if censor != nil {
		capture.Censor(censor)
	}
	return view.Read(capture, t.refs), nil
}

// Capture takes the snapshots that Look reduces.
func (t *Tab) Capture(ctx context.Context) (*view.Capture, error) { return t.captureAll(ctx, true) }

func (t *Tab) captureAll(ctx context.Context, listeners bool) (capture *view.Capture, err error) {
	for range lookAttempts {
		var document handle
		// A quick call goes first, so that a page that is stuck or too large is not waited for.
		err = t.do(ctx, t.callTimeout(), func(ctx context.Context) (err error) {
			document, err = t.readable(ctx, t.top)
			return err
		})
		if err == nil {
			err = t.do(ctx, lookTimeout, func(ctx context.Context) (err error) {
				t.frameRenderers = map[proto.FrameID]*renderer{}
				capture, err = t.capture(ctx, document, listeners)
				return err
			})
		}
		if !isRefusal(err) && err != errGone { //nolint:errorlint // it is never wrapped here
			break
		}
	}
	return capture, err
}

// callTimeout is how long a page may take to answer a simple call.
func (t *Tab) callTimeout() time.Duration { return 2 * t.options().ActionTimeout }

// readable returns the renderer's document, unless that is too large.
//
// The handle is in the page's own world, because listeners are asked for through it. Through an
// isolated one the answer is the same, but a later page then crashes the renderer.
func (t *Tab) readable(ctx context.Context, r *renderer) (handle, error) {
	world, err := t.isolatedWorld(ctx, r, r.root)
	if err != nil {
		return handle{}, err
	}
	counting := cdp.Send(r.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "document.getElementsByTagName('*').length", ContextID: world, ReturnByValue: new(true)})
	document, err := cdp.Call(ctx, r.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "document"})
	var counted runtime.EvaluateResult
	if err = cmp.Or(err, counting.Wait(ctx, &counted)); err != nil {
		return handle{}, err
	}
	if size, _ := strconv.Atoi(string(counted.Result.Value)); size > MaxElements {
		return handle{}, fmt.Errorf("the page has %d elements, and errand reads at most %d: open a smaller part of the site", size, MaxElements)
	}
	return handle{r, r.root, document.Result.ObjectID}, nil
}

func (t *Tab) capture(ctx context.Context, document handle, withListeners bool) (*view.Capture, error) {
	r := document.renderer
	snapshot := cdp.Send(r.session, domsnapshot.CaptureSnapshot, domsnapshot.CaptureSnapshotParams{ComputedStyles: view.Styles})
	// The snapshot's own mark for clickable nodes misses the pointer's other events.
	depth := int64(1)
	if withListeners {
		depth = -1
	}
	listening := cdp.Send(r.session, domdebugger.GetEventListeners, domdebugger.GetEventListenersParams{ObjectID: document.object, Depth: &depth, Pierce: new(true)})
	// It is in no group: with one, the browser would make a handle for every listener too.
	cdp.Send(r.session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: document.object})
	capture := &view.Capture{Listeners: map[proto.BackendNodeID]view.Listens{}, Frames: map[proto.BackendNodeID]*view.Capture{}}
	var listeners struct {
		Listeners []struct {
			Type string              `json:"type"`
			Node proto.BackendNodeID `json:"backendNodeId"`
		} `json:"listeners"`
	}
	var taken snapshotReply
	if err := snapshot.Wait(ctx, &taken); err != nil {
		return nil, err
	}
	capture.Snapshot = taken.result()
	t.context.mu.Lock()
	capture.Scope = r.scope()
	t.context.mu.Unlock()
	if err := listening.Wait(ctx, &listeners); err != nil {
		return nil, err
	}
	if len(capture.Snapshot.Documents) == 0 {
		return nil, errGone
	}
	for _, listener := range listeners.Listeners {
		if kind := view.ListensFor(listener.Type); kind != 0 {
			capture.Listeners[listener.Node] |= kind
		}
	}
	for _, inner := range capture.Snapshot.Documents {
		t.frameRenderers[proto.FrameID(capture.Snapshot.Strings[inner.FrameID])] = r
	}
	for _, child := range t.live() {
		if child.parent == r {
			t.captureFrame(ctx, child, capture)
		}
	}
	return capture, context.Cause(ctx)
}

// captureFrame adds a frame of another site to its parent's capture, if it can be read.
func (t *Tab) captureFrame(ctx context.Context, r *renderer, parent *view.Capture) {
	quick, cancel := context.WithTimeout(ctx, frameTimeout)
	defer cancel()
	owner, err := cdp.Call(quick, r.parent.session, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: r.root})
	if err != nil {
		return
	}
	document, err := t.readable(quick, r)
	if err != nil {
		return
	}
	if capture, err := t.capture(ctx, document, true); err == nil {
		parent.Frames[owner.BackendNodeID] = capture
	}
}

// snapshotReply decodes a snapshot, and spares the work on its two largest parts.
type snapshotReply struct {
	Documents []struct {
		domsnapshot.DocumentSnapshot
		Layout struct {
			domsnapshot.LayoutTreeSnapshot
			Styles sharedStyles `json:"styles"`
		} `json:"layout"`
		TextBoxes struct{} `json:"textBoxes"` // of no use to a view
	} `json:"documents"`
	Strings []string `json:"strings"`
}

func (r *snapshotReply) result() *domsnapshot.CaptureSnapshotResult {
	result := &domsnapshot.CaptureSnapshotResult{Strings: r.Strings}
	for i := range r.Documents {
		d := &r.Documents[i]
		d.Layout.LayoutTreeSnapshot.Styles = d.Layout.Styles
		d.DocumentSnapshot.Layout = &d.Layout.LayoutTreeSnapshot
		result.Documents = append(result.Documents, &d.DocumentSnapshot)
	}
	return result
}

// sharedStyles are those of each box. A page has few that differ, so each is decoded and kept once.
type sharedStyles []domsnapshot.ArrayOfStrings

func (s *sharedStyles) UnmarshalJSONFrom(decoder *jsonv2.Decoder) error {
	known := map[string]domsnapshot.ArrayOfStrings{}
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() != ']' {
		var written jsonv2.Value
		if written, err = decoder.ReadValue(); err != nil {
			break
		}
		styles, seen := known[string(written)]
		if !seen {
			err = jsonv2.Unmarshal(written, &styles)
			known[string(written)] = styles
		}
		*s = append(*s, styles)
	}
	if err == nil {
		_, err = decoder.ReadToken()
	}
	return err
}
