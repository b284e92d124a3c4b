package browser

import (
	"context"
	"errors"
	"strings"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"errand/internal/browser/cdp"
)

// host is what a context needs from outside its tabs. Whose browser it is decides what
// errand may do there; everything inside a tab is the same for all.
type host interface {
	// openTab opens a blank tab, which then reaches the context through adopt.
	openTab(ctx context.Context) (target.ID, error)
	closeTab(ctx context.Context, id target.ID) error
	// watchDownloads starts the events for downloads. If it returns true, each is saved in
	// dir under its GUID; otherwise the browser decides where.
	watchDownloads(ctx context.Context, dir string) (bool, error)
	// release gives up the context and what errand made in it.
	release(ctx context.Context, tabs []*Tab) error
}

// targets opens and closes tabs through the browser's own session.
type targets struct {
	root *cdp.Session
	id   proto.BrowserContextID
}

func (t targets) openTab(ctx context.Context) (target.ID, error) {
	created, err := cdp.Call(ctx, t.root, target.CreateTarget, target.CreateTargetParams{URL: "about:blank", BrowserContextID: t.id})
	return created.TargetID, err
}

func (t targets) closeTab(ctx context.Context, id target.ID) error {
	return cdp.Do(ctx, t.root, target.CloseTarget, target.CloseTargetParams{TargetID: id})
}

// owned is a context that errand made, or the profile of a browser that it launched.
type owned struct{ targets }

func (o owned) watchDownloads(ctx context.Context, dir string) (bool, error) {
	return true, cdp.Do(ctx, o.root, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior: "allowAndName", BrowserContextID: o.id, DownloadPath: dir, EventsEnabled: new(true),
	})
}

func (o owned) release(ctx context.Context, tabs []*Tab) (err error) {
	if o.id == "" { // the profile's own ends only with the browser
		for _, t := range tabs {
			err = errors.Join(err, o.closeTab(ctx, t.id))
		}
		return err
	}
	return cdp.Do(ctx, o.root, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: o.id})
}

// guest is the profile of somebody else's browser, whose tabs and downloads stay theirs.
type guest struct{ targets }

func (g guest) watchDownloads(ctx context.Context, _ string) (bool, error) {
	return false, cdp.Do(ctx, g.root, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{Behavior: "default", EventsEnabled: new(true)})
}

func (g guest) release(ctx context.Context, _ []*Tab) error {
	return cdp.Do(ctx, g.root, target.SetAutoAttach, target.SetAutoAttachParams{Flatten: new(true)}) // turned off, which lets go of the tabs
}

// idleTab is the address of the tab that keeps a lingering browser open. No context has it.
const idleTab = "about:blank#errand"

func isBrowserUI(url string) bool {
	return url == idleTab || strings.HasPrefix(url, "devtools:") || strings.HasPrefix(url, "chrome-extension:") || strings.Contains(url, ".top-chrome/")
}
