// Package browser drives Chromium: it launches or attaches to one, keeps its tabs and
// frames, sends trusted input and waits for what that sets off.
//
// A Browser holds Contexts, each with its own cookies, and a Context holds Tabs. A Browser
// is safe for concurrent use. A Context and its Tabs take one caller at a time.
package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	goruntime "runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"errand/internal/browser/cdp"
	"errand/internal/guard/site"
	"errand/internal/system/child"
)

// The defaults of Options.
const (
	DefaultActionTimeout     = 5 * time.Second
	DefaultNavigationTimeout = 30 * time.Second
)

// inExtension lets the linker leave out of the extension's WebAssembly all other ways to a browser.
const inExtension = goruntime.GOOS == "js"

// ErrGone means that the browser was closed or has crashed.
var ErrGone = errors.New("the browser has closed or crashed")

// Options say which browser to use and how. The zero value launches the first one found,
// with a window and a profile that is thrown away.
type Options struct {
	// Endpoint attaches to a running browser instead of launching one.
	Endpoint string
	// Relay, if set, reaches the person's own browser by way of the extension instead.
	Relay          func() (cdp.Transport, error)
	ExecutablePath string
	// ProfileDir keeps cookies and logins between launches. A profile that errand did not make is only read:
	// the browser gets a copy of its logins.
	ProfileDir string
	Headless   bool
	Proxy      string
	UserAgent  string
	// Origins limits where the browser makes requests.
	Origins site.Origins
	// NamedProfile is true if ProfileDir is among the profiles in errand's home, whose history errand may clear.
	NamedProfile bool
	// NoKeyring keeps the profile's cookies readable without the system's keyring.
	NoKeyring bool
	// Notice, if set, tells the person what they would not expect of the profile.
	Notice func(text string)
	// Lingers keeps the browser, and the logins that last for its session, when the profile's last tab closes.
	Lingers bool
	// ActionTimeout bounds the wait for an element to be usable. Zero means DefaultActionTimeout.
	ActionTimeout time.Duration
	// NavigationTimeout bounds the wait for a site's answer. Zero means DefaultNavigationTimeout.
	NavigationTimeout time.Duration
	// SlowMo is a pause before each action, for a person who is watching.
	SlowMo time.Duration
}

// Attaches is true if the browser is not one that errand launches.
func (o Options) Attaches() bool { return o.Endpoint != "" || o.Relay != nil }

// Browser is a running Chromium.
type Browser struct {
	// Version is the product's name and version.
	Version string

	options    Options
	userAgent  string
	conn       *cdp.Conn
	process    *child.Process // nil when attached
	profile    *profile       // nil when attached
	sockets    *socketProxy   // nil unless origins are limited
	downloaded sync.Map       // of paths
	dismissal  atomic.Pointer[error]

	mu       sync.Mutex
	contexts map[proto.BrowserContextID]*Context // the profile's own is under the empty id
	scripts  int                                 // that are running
}

// Open launches the browser or attaches to it.
func Open(ctx context.Context, options Options) (*Browser, error) {
	options.ActionTimeout = cmp.Or(options.ActionTimeout, DefaultActionTimeout)
	options.NavigationTimeout = cmp.Or(options.NavigationTimeout, DefaultNavigationTimeout)
	b := &Browser{options: options, contexts: map[proto.BrowserContextID]*Context{}}
	limited, cancel := context.WithTimeoutCause(ctx, startTimeout, fmt.Errorf("no answer in %s", startTimeout))
	defer cancel()
	err := b.connect(limited)
	if err == nil {
		return b, nil
	}
	b.Close()
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case errors.Is(err, ErrCookiesLocked) && b.process != nil && b.profile.sandbox.kind == snap:
		return nil, fmt.Errorf("%w. A snap gets the keyring only after `sudo snap connect %s:password-manager-service`",
			err, b.profile.sandbox.name)
	case errors.Is(err, errTooOld), errors.Is(err, ErrCookiesLocked):
		return nil, err
	case b.process != nil:
		return nil, failedStart(b.process, options, b.profile.sandbox)
	case options.Endpoint != "":
		return nil, fmt.Errorf("cannot attach to %s (%w): start the browser with --remote-debugging-port, or leave out --cdp-endpoint", options.Endpoint, err)
	}
	return nil, err
}

func (b *Browser) connect(ctx context.Context) (err error) {
	if !inExtension && b.options.Origins.Limited() {
		if b.sockets, err = startSocketProxy(b.options); err != nil {
			return err
		}
	}
	var transport cdp.Transport
	switch {
	case inExtension || b.options.Relay != nil:
		transport, err = b.options.Relay()
	case b.options.Endpoint != "":
		transport, err = cdp.Dial(ctx, b.options.Endpoint)
	default:
		transport, err = b.launch(ctx)
	}
	if err != nil {
		return err
	}
	b.conn = cdp.NewConn(transport)
	cdp.On(b.conn.Root(), inspector.Detached, func(event *inspector.EventDetached) {
		b.dismissal.Store(new(error(dismissedError(event.Reason))))
	})
	version, err := cdp.Call(ctx, b.conn.Root(), cdpbrowser.GetVersion, proto.Empty{})
	b.Version, b.userAgent = version.Product, version.UserAgent
	if err != nil {
		return err
	}
	if err := checkVersion(b.Version); err != nil {
		return err
	}
	if !inExtension && b.profile != nil {
		if err := b.prepareProfile(ctx); err != nil {
			return err
		}
	}
	cdp.On(b.conn.Root(), target.AttachedToTarget, b.attached)
	return b.watchRequests(ctx)
}

// prepareProfile has a browser that errand has launched read its cookies, and keep those of the session.
func (b *Browser) prepareProfile(ctx context.Context) error {
	p, root := b.profile, b.conn.Root()
	if err := p.cookies.load(ctx, root); err != nil {
		return err
	}
	lingers := b.options.Lingers && b.options.ProfileDir != ""
	if !lingers && !p.forgetsSession {
		return nil
	}
	// With this one open, no other tab is the last.
	err := cdp.Do(ctx, root, target.CreateTarget, target.CreateTargetParams{URL: idleTab, Background: new(true)})
	if err != nil || !p.forgetsSession {
		return err
	}
	holds, err := chooseToContinueSession(ctx, b.conn)
	p.forgetsSession = !holds
	return err
}

// watchTabs has the browser hand over its tabs, and hold each new one until it is set up.
func (b *Browser) watchTabs(ctx context.Context) error {
	return cdp.Do(ctx, b.conn.Root(), target.SetAutoAttach, autoAttach("page", sharedWorker, serviceWorker))
}

func autoAttach(kinds ...string) target.SetAutoAttachParams {
	params := target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true)}
	for _, kind := range kinds {
		params.Filter = append(params.Filter, target.Filter{{Type: kind}}...)
	}
	return params
}

// detach lets a paused target run without errand.
func detach(parent, held *cdp.Session, id target.SessionID) {
	cdp.Send(held, runtime.RunIfWaitingForDebugger, proto.Empty{})
	cdp.Send(parent, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: id})
}

func (b *Browser) attached(event *target.EventAttachedToTarget) {
	session := b.conn.Session(string(event.SessionID))
	b.mu.Lock()
	owner := cmp.Or(b.contexts[event.TargetInfo.BrowserContextID], b.contexts[""])
	b.mu.Unlock()
	if kind := event.TargetInfo.Type; kind == sharedWorker || kind == serviceWorker {
		if owner == nil || !owner.adoptWorker(session, event) {
			detach(b.conn.Root(), session, event.SessionID)
		}
		return
	}
	if owner != nil && event.TargetInfo.Subtype == "" && !isBrowserUI(event.TargetInfo.URL) && (event.WaitingForDebugger || !b.options.Origins.Never.Has(event.TargetInfo.URL)) {
		owner.adopt(session, event.TargetInfo)
		return
	}
	detach(b.conn.Root(), session, event.SessionID)
}

// idleTab is the address of the tab that keeps a lingering browser open. No context has it.
const idleTab = "about:blank#errand"

func isBrowserUI(url string) bool {
	return url == idleTab || strings.HasPrefix(url, "devtools:") || strings.HasPrefix(url, "chrome-extension:") ||
		strings.Contains(url, ".top-chrome/")
}

func (b *Browser) allContexts() []*Context {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Collect(maps.Values(b.contexts))
}

// ProfileTaken is true while the profile's own context is in use.
func (b *Browser) ProfileTaken() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.contexts[""] != nil
}

// Gone reports whether the browser has closed or crashed.
func (b *Browser) Gone() bool { return b.conn.Root().Err() != nil }

// dismissedError is ErrGone for a browser that still runs, but whose owner has disconnected errand.
type dismissedError string

func (d dismissedError) Error() string { return "errand has stopped, since " + string(d) }
func (dismissedError) Unwrap() error   { return ErrGone }

// whyGone is ErrGone, with the reason if one was given.
func (b *Browser) whyGone() error { return *cmp.Or(b.dismissal.Load(), &ErrGone) }

// Close ends a launched browser and waits for it. An attached one is left running.
func (b *Browser) Close() {
	for _, c := range b.allContexts() {
		c.dropHeld()
	}
	if b.process != nil {
		grace := time.Duration(0)
		if b.profile.kept() || b.Gone() { // let it save, or say why it ended
			cdp.Send(b.conn.Root(), cdpbrowser.Close, proto.Empty{})
			grace = exitGrace
		}
		b.process.Stop(grace)
	}
	if b.sockets != nil {
		_ = b.sockets.listener.Close()
	}
	if b.conn != nil {
		_ = b.conn.Close()
	}
	if !inExtension && b.profile != nil {
		b.profile.close()
	}
}
