package sitemap

import (
	"cmp"
	"context"
	"slices"
	"time"

	"errand/internal/data/terms"
	"errand/internal/page/view"
	"errand/internal/skills/session"
)

// The budget of one exploration.
const (
	MaxVisits = 30
	maxTime   = 60 * time.Second
	maxDepth  = 3
)

type explorer struct {
	*Visitor
	words terms.Set
	found Map
	leads []lead
	// tried has the addresses and the names of buttons that have been queued.
	tried map[string]bool
	// title is that of the first page.
	title string
	// shapes counts the visits by the build of their addresses, and barren those in each section that have found nothing.
	shapes, barren map[string]int
	// isClear is true while the open page has had no form brought up.
	isClear bool
	// see is shown each list while its page is open.
	see func(Place) error
}

// Explore maps a site from a page on. It goes first where the words of a task point, and shows each list to see.
func (v *Visitor) Explore(ctx context.Context, start string, words terms.Set, see func(Place) error) (Map, error) {
	x := &explorer{Visitor: v, words: words, see: see, tried: map[string]bool{start: true}, shapes: map[string]int{}, barren: map[string]int{}}
	x.leads = []lead{{route: Route{Address: start}}}
	deadline := time.Now().Add(maxTime)
	for visits := 0; len(x.leads) > 0 && visits < MaxVisits && time.Now().Before(deadline); visits++ {
		next, places := x.next(), len(x.found.Places)
		if x.promise(next) < leastPromise {
			break
		}
		if err := x.visit(ctx, next); err != nil && (visits == 0 || isFatal(ctx, err)) {
			return x.found, err
		}
		x.note(next, x.found.Places[places:])
	}
	return x.found, nil
}

// isFatal is false for the failure of one page, and for the refusal to leave the site that a redirect brings.
func isFatal(ctx context.Context, err error) bool {
	return ctx.Err() != nil || session.EndsAll(ctx, err) && !session.IsRefusal(err)
}

func (x *explorer) visit(ctx context.Context, l lead) error {
	page, err := x.reach(ctx, l)
	if err != nil || page == nil || IsSignIn(page) {
		return err
	}
	movedOn := len(l.route.Clicks) > 0 && x.Before() != nil && page.URL != x.Before().URL
	if movedOn && !l.adds {
		if x.tried[page.URL] {
			return nil
		}
		l.route = Route{Address: page.URL}
		x.StandsAt(l.route)
	}
	x.tried[page.URL] = true
	place := Describe(page, l.name, l.route)
	if x.title = cmp.Or(x.title, page.Title); page.Title == x.title && l.name != "" {
		place.Name = l.name // the title is the whole site's
	}
	if form := FormOn(page, x.Before()); form != nil && (l.adds || l.depth == 0) {
		place.Fields = form.Fields
	}
	isAsBefore := len(l.route.Clicks) > 0 && !l.adds && slices.ContainsFunc(x.found.Places, func(other Place) bool {
		return other.Route.Address == l.route.Address && slices.Equal(other.Columns, place.Columns)
	})
	if l.adds {
		place.Columns, place.Actions = nil, nil
	}
	if !isAsBefore && (place.Columns != nil || place.Fields != nil) {
		x.found.Add(place)
	}
	if !l.adds && l.depth < maxDepth {
		x.queue(page, l, place)
	}
	if isAsBefore || place.Columns == nil {
		return nil
	}
	return x.see(place)
}

// reach spares a load where the page that is open has the same navigation. The page is nil if a click shows nothing new.
func (x *explorer) reach(ctx context.Context, l lead) (*view.Page, error) {
	isClear := x.isClear
	x.isClear = !l.adds
	if !isClear || l.adds || len(l.route.Clicks) != 1 || x.Dialog() != nil {
		return x.Go(ctx, l.route)
	}
	before := x.Page()
	e := l.route.Clicks[0].on(before)
	if e == nil {
		return x.Go(ctx, l.route)
	}
	page, err := x.Click(ctx, e)
	switch {
	case err == nil && page.URL != before.URL:
		x.at, x.before = &Route{Address: page.URL}, before
		return page, nil
	case err == nil && slices.Equal(Describe(page, "", l.route).Columns, Describe(before, "", l.route).Columns):
		return nil, nil
	}
	return x.Go(ctx, l.route)
}
