package browser

import (
	"context"
	"errors"
	"slices"
	"sync"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"errand/internal/browser/cdp"
	"errand/internal/page/view"
)

// ErrNoPage means that the context has no tab that can be shown.
var ErrNoPage = errors.New("no page is open")

// Remote is a context as a person sees it from elsewhere, and uses it while it is handed over to them.
// It is safe for concurrent use, also while the context is at work.
type Remote struct {
	// feeding keeps the person's gestures in their order. It guards picker and swallowed.
	feeding sync.Mutex
	// picker is the control whose choices the person has been given, and swallowed is true while the button that opened it is down.
	picker    *picker
	swallowed bool

	mu         sync.Mutex
	context    *Context
	handedOver bool
	// known are the tabs that were open at the last look, and front is the one that the person has come to, if any.
	known   []*Tab
	front   *Tab
	pointed *Pointed
}

// Pointed is an element that the person has pointed at.
type Pointed struct {
	Tab *Tab
	At  view.Address
}

// Window is what a browser would show around the page.
type Window struct {
	Tabs []TabLabel `json:"tabs"`
	// Dialog is that of the tab in front, which has no picture meanwhile.
	Dialog *Dialog `json:"dialog,omitempty"`
	// Chooser is there while that tab asks for files.
	Chooser *FileChooser `json:"chooser,omitempty"`
}

// FileChooser is a page's request for files.
type FileChooser struct {
	Multiple bool `json:"multiple"`
}

// TabLabel names a tab.
type TabLabel struct {
	Title   string `json:"title"`
	URL     string `json:"url"`
	InFront bool   `json:"in_front,omitempty"`
}

// Show has it show a context from now on, which may be nil.
func (r *Remote) Show(c *Context) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.context, r.known, r.front = c, nil, nil
}

// Context is the one that is shown, or nil.
func (r *Remote) Context() *Context {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.context
}

// HandOver lets the person's gestures through until takeBack is called.
func (r *Remote) HandOver() (takeBack func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.handedOver, r.pointed = true, nil
	if r.context != nil {
		r.known, _ = r.context.Tabs()
		r.context.attend(atWindow)
	}
	return func() {
		r.feeding.Lock()
		defer r.feeding.Unlock()
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.front != nil {
			if _, current := r.context.Tabs(); current != nil {
				bringToFront(current)
			}
		}
		if r.context != nil {
			r.context.attend(unattended)
		}
		r.handedOver, r.front, r.picker = false, nil, nil
	}
}

// IsHandedOver is true while the person has the page.
func (r *Remote) IsHandedOver() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.handedOver
}

// Pointed is what the person last pointed at while they had the page, or nil.
func (r *Remote) Pointed() *Pointed {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.pointed
}

func bringToFront(t *Tab) { cdp.Send(t.top.session, page.BringToFront, proto.Empty{}) }

// tabs returns them all, and the one to show. While the person has the page, a tab that opens comes to the front as in
// any browser, and gives way to its opener when it closes. The context's current tab stays what it is.
func (r *Remote) tabs() (all []*Tab, shown *Tab) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.context == nil {
		return nil, nil
	}
	all, current := r.context.Tabs()
	if !r.handedOver {
		return all, current
	}
	front := r.front
	for _, t := range all {
		if !slices.Contains(r.known, t) {
			front = t
		}
	}
	for front != nil && !slices.Contains(all, front) {
		front = guarded(r.context, &front.opener)
	}
	shown = current
	if front != nil {
		shown = front
	}
	if front != r.front && shown != nil {
		bringToFront(shown)
	}
	r.known, r.front = all, front
	return all, shown
}

// Picture is a JPEG of the shown tab's viewport, with no secret masked.
func (r *Remote) Picture(ctx context.Context) ([]byte, error) {
	_, t := r.tabs()
	if t == nil || !t.Responds() || t.CheckAllowed() != nil {
		return nil, ErrNoPage
	}
	return t.requestJPEG()(ctx)
}

// Window describes the tabs.
func (r *Remote) Window(ctx context.Context) Window {
	all, shown := r.tabs()
	window := Window{Tabs: []TabLabel{}}
	for _, t := range all {
		window.Tabs = append(window.Tabs, TabLabel{t.Title(ctx), t.URL(), t == shown})
	}
	if shown == nil {
		return window
	}
	window.Dialog = shown.Dialog()
	if open := guarded(shown.context, &shown.chooser); open != nil {
		window.Chooser = &FileChooser{open.multiple}
	}
	return window
}
