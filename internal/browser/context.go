package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"errand/internal/browser/cdp"
	"errand/internal/page/view"
)

// Size is a viewport's size in CSS pixels.
type Size struct{ Width, Height int }

// headlessViewport is used where there is no window to take a size from.
var headlessViewport = Size{1280, 720}

// ContextOptions set up a context.
type ContextOptions struct {
	// Isolated gives the context cookies and storage of its own, which end with it.
	// Otherwise it is the profile's, of which a browser has one.
	Isolated bool
	// Viewport is the window's size when zero.
	Viewport Size
	// State is loaded into the context, if not nil.
	State *StorageState
	// DownloadDir receives downloads.
	DownloadDir string
	// Refs numbers the refs of the context's tabs. Nil gives it a counter of its own.
	Refs *view.Counter
}

// Context is a set of tabs that share cookies and storage.
type Context struct {
	browser *Browser
	id      proto.BrowserContextID
	// guest is true for the profile of somebody else's browser, whose tabs and downloads stay theirs.
	guest   bool
	options ContextOptions
	stops   []func()
	secrets func(string) [][2]int // nil if there are none

	// mu guards what events change, here and in the tabs. It is never held across a call
	// to the browser, because the events' handlers take it.
	mu                           sync.Mutex
	changed                      chan struct{} // closed and replaced at each change
	tabs                         []*Tab
	current                      *Tab
	news                         []string
	downloads                    map[string]*download
	downloadAsked, downloadBegun time.Time // the latest
	saved                        []string
	prints                       []Print
	finished                     recent[string] // a line for each download
	emulation                    Emulation
	routes                       []Route
	recording                    bool
	attendance                   attendance
	gestures                     []Gesture
	guard                        RequestGuard
	auth                         authentication
	actor                        *Tab // in which an action is running
	held                         []Held
	decided                      time.Time // when a request that was held last got its answer
	exchanges                    []*exchange
}

// NewContext makes a context, which has no tabs unless the browser is somebody else's.
func (b *Browser) NewContext(ctx context.Context, options ContextOptions) (*Context, error) {
	root := b.conn.Root()
	if options.Refs == nil {
		options.Refs = &view.Counter{}
	}
	if options.Viewport == (Size{}) && b.options.Headless && b.process != nil {
		options.Viewport = headlessViewport
	}
	c := &Context{browser: b, options: options, changed: make(chan struct{}), downloads: map[string]*download{}}
	c.emulation = c.InitialEmulation()
	if options.Isolated {
		params := target.CreateBrowserContextParams{DisposeOnDetach: new(true)}
		if b.sockets != nil {
			params.ProxyServer, params.ProxyBypassList = b.sockets.settings()
		}
		created, err := cdp.Call(ctx, root, target.CreateBrowserContext, params)
		if err != nil {
			return nil, c.explain(err)
		}
		c.id = created.BrowserContextID
	}
	c.guest = b.process == nil && !options.Isolated
	b.mu.Lock()
	taken := b.contexts[c.id] != nil
	if !taken {
		b.contexts[c.id] = c
	}
	b.mu.Unlock()
	if taken {
		return nil, errors.New("the profile's own context is in use: make an isolated one")
	}
	err := errors.Join(b.watchTabs(ctx), c.watchDownloads(ctx))
	if err == nil && options.State != nil {
		err = c.load(ctx, options.State)
	}
	if err != nil {
		c.Close(ctx)
		return nil, c.explain(err)
	}
	return c, nil
}

// Close gives up the context. An isolated one loses its tabs and cookies.
func (c *Context) Close(ctx context.Context) {
	for _, stop := range c.stops {
		stop()
	}
	c.dropHeld()
	tabs, _ := c.Tabs()
	// These fail only if the browser has gone, and the context with it.
	switch root := c.browser.conn.Root(); {
	case c.guest: // turning it off lets go of the tabs
		_ = cdp.Do(ctx, root, target.SetAutoAttach, target.SetAutoAttachParams{Flatten: new(true)})
	case c.id != "":
		_ = cdp.Do(ctx, root, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: c.id})
	default: // the profile's own ends only with the browser
		for _, t := range tabs {
			_ = cdp.Do(ctx, root, target.CloseTarget, target.CloseTargetParams{TargetID: t.id})
		}
	}
	c.browser.mu.Lock()
	defer c.browser.mu.Unlock()
	delete(c.browser.contexts, c.id)
}

// explain replaces the errors of a lost connection with ErrGone.
func (c *Context) explain(err error) error {
	if err != nil && c.browser.Gone() {
		return c.browser.whyGone()
	}
	return err
}

// update changes the state that mu guards, and wakes those who wait for a change.
func (c *Context) update(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
	close(c.changed)
	c.changed = make(chan struct{})
}

// guarded reads a field that c.mu guards.
func guarded[T any](c *Context, field *T) T {
	c.mu.Lock()
	defer c.mu.Unlock()
	return *field
}

// onEvent is cdp.On for a handler that changes the state that c.mu guards.
func onEvent[E any](c *Context, s *cdp.Session, event proto.Event[E], change func(*E)) (stop func()) {
	return cdp.On(s, event, func(e *E) { c.update(func() { change(e) }) })
}

// await calls check, holding mu, after each change and whenever the time that it last
// returned has passed, until it returns no time to wait.
func (c *Context) await(ctx context.Context, check func() time.Duration) error {
	for {
		c.mu.Lock()
		wait, changed := check(), c.changed
		c.mu.Unlock()
		if wait <= 0 {
			return nil
		}
		select {
		case <-changed:
		case <-time.After(wait):
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-c.browser.conn.Root().Done():
			return c.browser.whyGone()
		}
	}
}

// maxNews bounds what a page can queue up between two replies.
const maxNews = 10

// announce adds a line for the next reply. The caller holds mu.
func (c *Context) announce(format string, args ...any) {
	if len(c.news) < maxNews {
		c.news = append(c.news, fmt.Sprintf(format, args...))
	}
}

// News returns, once, what has happened outside the page: tabs that opened and closed, and
// downloads, with the paths of their files.
func (c *Context) News() (lines, files []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	lines, files, c.news, c.saved = c.news, c.saved, nil, nil
	return lines, files
}

func (c *Context) adopt(session *cdp.Session, info *target.Info) {
	t := newTab(c, session, info)
	c.update(func() {
		c.tabs, t.ours = append(c.tabs, t), !c.guest || c.actor != nil
		t.inputs.byPerson = !t.ours
		if i := slices.IndexFunc(c.tabs, func(other *Tab) bool { return other.id == info.OpenerID }); i >= 0 {
			t.opener = c.tabs[i]
			t.opener.activity.opened = t
			t.inputs.inherit(&t.opener.inputs)
			t.activity.expectDocument(t.mainFrame())
			c.announce("A new tab opened: tab %d.", len(c.tabs)-1)
		}
	})
	go func() {
		<-session.Done()
		c.update(func() { c.forget(t) })
	}()
}

// forget drops a tab that has closed. The caller holds mu.
func (c *Context) forget(t *Tab) {
	i := slices.Index(c.tabs, t)
	if i < 0 {
		return
	}
	t.interrupt(ErrTabClosed)
	c.held = slices.DeleteFunc(c.held, func(h Held) bool { return h.tab == t && c.actor == nil })
	t.loseExchanges("its tab has closed")
	c.tabs = slices.Delete(c.tabs, i, i+1)
	if t == c.current || t.opener != nil {
		c.announce("Tab %d closed.", i)
	}
	if t == c.current {
		c.current = nil
		if slices.Contains(c.tabs, t.opener) {
			c.current = t.opener
		} else if len(c.tabs) > 0 {
			c.current = c.tabs[min(i, len(c.tabs)-1)]
		}
	}
}

// Tabs lists the tabs in the order of their opening, and gives the current one, if any.
func (c *Context) Tabs() (tabs []*Tab, current *Tab) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, t := range slices.Clone(c.tabs) {
		if t.top.session.Err() != nil {
			c.forget(t)
		}
	}
	if c.current == nil && len(c.tabs) > 0 {
		c.current = c.tabs[0]
	}
	return slices.Clone(c.tabs), c.current
}

// Current returns the tab that actions go to. It opens one if there is none.
func (c *Context) Current(ctx context.Context) (*Tab, error) {
	if _, current := c.Tabs(); current != nil {
		return current, nil
	}
	return c.NewTab(ctx)
}

// NewTab opens a blank tab and makes it the current one.
func (c *Context) NewTab(ctx context.Context) (*Tab, error) {
	params := target.CreateTargetParams{URL: "about:blank", BrowserContextID: c.id}
	created, err := cdp.Call(ctx, c.browser.conn.Root(), target.CreateTarget, params)
	if err != nil {
		return nil, c.explain(err)
	}
	var t *Tab
	deadline := time.Now().Add(startTimeout)
	err = c.await(ctx, func() time.Duration {
		if i := slices.IndexFunc(c.tabs, func(t *Tab) bool { return t.id == created.TargetID }); i >= 0 {
			t, c.current = c.tabs[i], c.tabs[i]
			return 0
		}
		return time.Until(deadline)
	})
	if err == nil && t == nil {
		err = errors.New("the browser did not open a tab")
	}
	if err == nil {
		err = t.do(ctx, startTimeout, func(ctx context.Context) error { return t.top.ready.Wait(ctx, nil) })
	}
	return t, err
}

// Select makes the tab the current one, and brings it to the front.
func (c *Context) Select(t *Tab) {
	c.update(func() { c.current = t })
	cdp.Send(t.top.session, page.BringToFront, proto.Empty{})
}

// CloseTab closes the tab without asking its page.
func (c *Context) CloseTab(ctx context.Context, t *Tab) error {
	if err := cdp.Do(ctx, c.browser.conn.Root(), target.CloseTarget, target.CloseTargetParams{TargetID: t.id}); err != nil {
		return c.explain(err)
	}
	c.update(func() { c.forget(t) })
	return nil
}
