package sitemap

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/internal/skills"
	"errand/internal/skills/session"
)

// Visitor goes about a site. All that it does is a call through the registry.
type Visitor struct {
	*skills.Kit
	Call session.Caller
	// IsScout is true in a browser of its own that holds every write. There a page may be left whatever it says.
	IsScout bool

	// at is the route that has led to the page, or nil once anything else has been done there.
	at *Route
	// before is the page on which that route's last click was made, or nil.
	before *view.Page
	// unsearched is the page from which the latest searches have begun.
	unsearched *view.Page
}

// ErrLost is matched by the error for a route that no longer leads anywhere.
var ErrLost = errors.New("the site has changed")

// StandsAt tells the visitor that the open page is that of a route.
func (v *Visitor) StandsAt(route Route) { v.at, v.before = &route, nil }

// Forget makes the next Go load its page afresh.
func (v *Visitor) Forget() { v.at = nil }

// Before is the page from which the last click of the route has led on. It may be nil.
func (v *Visitor) Before() *view.Page { return v.before }

// Do makes a call, and returns the page after it. That is nil while a native dialog is open.
func (v *Visitor) Do(ctx context.Context, name string, args map[string]any) (*view.Page, session.Reply, error) {
	v.at = nil
	reply, err := v.Call(ctx, name, args)
	if err != nil || v.Dialog() != nil {
		return nil, reply, err
	}
	page, err := v.See(ctx, false)
	return page, reply, err
}

// Use is Do on an element of the latest look. If a banner covers that, it puts the banner away first.
func (v *Visitor) Use(ctx context.Context, name string, e *view.Element, args map[string]any) (*view.Page, session.Reply, error) {
	args["target"] = v.Page().Name(e)
	page, reply, err := v.Do(ctx, name, args)
	covered, isCovered := errors.AsType[*browser.CoveredError](err)
	if !isCovered {
		return page, reply, err
	}
	for _, closer := range v.Page().Dismissers() {
		if v.Page().Covers(closer, covered.By) && guard.Click(v.Page().SettingOf(closer)).Harmless() {
			if _, _, err := v.Do(ctx, "browser_click", map[string]any{"target": v.Page().Name(closer)}); err != nil {
				return nil, reply, err
			}
			return v.Do(ctx, name, args)
		}
	}
	return nil, reply, err
}

// Click follows a control that is only to lead somewhere.
func (v *Visitor) Click(ctx context.Context, e *view.Element) (*view.Page, error) {
	var err error
	if address := addressOf(e); address != "" && !hasCommandIn(address) && !guard.Click(v.Page().SettingOf(e)).Harmless() {
		_, _, err = v.Do(ctx, "browser_navigate", map[string]any{"url": address}) // a record's title may read like a command
	} else {
		_, _, err = v.Use(ctx, "browser_click", e, map[string]any{})
	}
	if err != nil {
		return nil, err
	}
	return v.arrive(ctx)
}

// arrive waits for what the page loads late.
func (v *Visitor) arrive(ctx context.Context) (*view.Page, error) {
	if dialog := v.Dialog(); dialog != nil {
		return nil, session.OpenQuestionError(dialog.Message)
	}
	page, err := v.See(ctx, false)
	if err != nil || !page.AwaitsContent() && len(page.Controls(true)) > 0 {
		return page, err
	}
	if err := v.AwaitContent(ctx); session.EndsAll(ctx, err) {
		return nil, err
	}
	return v.Page(), nil
}

// Go follows a route, unless it has just done so.
func (v *Visitor) Go(ctx context.Context, route Route) (*view.Page, error) {
	if v.at != nil && v.at.Is(route) {
		return v.See(ctx, false)
	}
	var page *view.Page
	var err error
	if v.at != nil && v.at.Address == route.Address && v.at.Clicks == nil && (v.at.Search == "" || route.Search != "") {
		page, err = v.See(ctx, false)
	} else {
		page, err = v.open(ctx, route.Address)
	}
	if v.before = nil; err == nil && route.Search != "" {
		page, err = v.search(ctx, page, route.Search)
	}
	for _, hop := range route.Clicks {
		if err != nil {
			break
		}
		e := hop.on(page)
		if e == nil {
			return nil, fmt.Errorf("%w: there is no %q on %s", ErrLost, hop.Name, page.Heading())
		}
		v.before = page
		page, err = v.Click(ctx, e)
	}
	if err == nil {
		v.at = &route
	}
	return page, err
}

func (v *Visitor) open(ctx context.Context, address string) (*view.Page, error) {
	document := func(address string) string { before, _, _ := strings.Cut(address, "#"); return before }
	loadsNothing := strings.Contains(address, "#") && document(address) == document(v.URL())
	if v.IsScout && v.URL() != "" && (loadsNothing || v.Dialog() != nil) {
		if err := v.LeavePage(ctx, v.Call); err != nil {
			return nil, err
		}
	}
	_, _, err := v.Do(ctx, "browser_navigate", map[string]any{"url": address})
	if dialog := v.Dialog(); v.IsScout && dialog != nil {
		_, _, err = v.Do(ctx, session.DialogTool, map[string]any{"accept": dialog.Kind == "beforeunload"})
	}
	if err != nil {
		return nil, err
	}
	if err := v.Arrived(); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrLost, err)
	}
	return v.arrive(ctx)
}

// on finds the hop's control, or is nil.
func (h Hop) on(page *view.Page) *view.Element {
	controls := page.Controls(true)
	i := slices.IndexFunc(controls, func(e *view.Element) bool { return hopOf(e) == h })
	if i < 0 {
		return nil
	}
	return controls[i]
}

func hopOf(e *view.Element) Hop { return Hop{Name: e.Name(), Link: addressOf(e)} }

// addressOf is empty for a link that leads nowhere by itself.
func addressOf(e *view.Element) string {
	if e.Attr("href") == "#" || !strings.HasPrefix(e.Link(), "http") {
		return ""
	}
	return e.Link()
}

// Fresh lists a page's controls that an earlier page did not have. That page may be nil.
func Fresh(page, before *view.Page) []*view.Element {
	controls := page.Controls(true)
	switch {
	case before == nil:
		return slices.Clone(controls)
	case page.SameDocument(before):
		return slices.DeleteFunc(slices.Clone(controls), func(e *view.Element) bool { return !e.IsNewSince(before) })
	}
	old := map[Hop]bool{}
	for _, e := range before.Controls(true) {
		old[hopOf(e)] = true
	}
	return slices.DeleteFunc(slices.Clone(controls), func(e *view.Element) bool {
		return old[hopOf(e)] && (addressOf(e) != "" || e.InNavigation())
	})
}
