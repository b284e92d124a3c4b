package chore

import (
	"context"
	"fmt"
	"slices"

	"errand/internal/data/sense"
	"errand/internal/page/view"
	"errand/internal/plan/sitemap"
)

// choose gives a field the record with a name, from the list that its button brings up.
func (e editor) choose(ctx context.Context, button *view.Element, name string) error {
	before := e.Page()
	if _, err := e.Click(ctx, button); err != nil {
		return err
	}
	offers := e.awaitOffers(ctx, before, name)
	fresh := sitemap.Fresh(e.Page(), before)
	if i := slices.IndexFunc(fresh, (*view.Element).IsSearch); i >= 0 && len(offers) == 0 {
		if _, _, err := e.Use(ctx, "browser_type", fresh[i], map[string]any{"text": name}); err != nil {
			return err
		}
		offers = e.awaitOffers(ctx, before, name)
	}
	if len(offers) != 1 {
		return fmt.Errorf("the list behind %q has %d entries called “%s”", button.Name(), len(offers), name)
	}
	page, _, err := e.Use(ctx, "browser_click", offers[0], map[string]any{})
	if err != nil || page == nil {
		return err
	}
	confirming := slices.DeleteFunc(sitemap.Fresh(page, before), func(c *view.Element) bool {
		return c.Role != "button" || !c.InDialog() || !sense.Shares(c.Name(), "confirm selection") && commandOf(c) != "save"
	})
	if len(confirming) == 1 {
		if page, _, err = e.Use(ctx, "browser_click", confirming[0], map[string]any{}); err != nil || page == nil {
			return err
		}
	}
	isChosen := func() bool {
		return e.Page().Mentions(name, "") && !slices.ContainsFunc(sitemap.Fresh(e.Page(), before), (*view.Element).InDialog)
	}
	if !e.holdsSoon(ctx, isChosen) {
		return fmt.Errorf("the form does not show “%s” after it was chosen", name)
	}
	return nil
}

// holdsSoon gives a dialog a second to load or to fade, unless something holds at once.
func (e editor) holdsSoon(ctx context.Context, holds func() bool) bool {
	if holds() {
		return true
	}
	_, _, err := e.Do(ctx, "browser_wait_for", map[string]any{"time": 1})
	return err == nil && holds()
}

func (e editor) awaitOffers(ctx context.Context, before *view.Page, name string) (offers []*view.Element) {
	e.holdsSoon(ctx, func() bool {
		offers = offersOf(e.Page(), before, name)
		return len(offers) > 0
	})
	return offers
}

// offersOf lists what has come up that is called by just a name: controls, or else the cells of a list.
func offersOf(page, before *view.Page, name string) []*view.Element {
	isIt := func(text string) bool { return sense.Fold(text) == sense.Fold(name) }
	offers := slices.DeleteFunc(sitemap.Fresh(page, before), func(e *view.Element) bool { return e.IsField() || !isIt(e.Name()) })
	list := page.ListShowing(isIt)
	if len(offers) > 0 || list == nil {
		return offers
	}
	for _, row := range list.Rows {
		if i := slices.IndexFunc(row.Fields, func(f view.Field) bool { return isIt(f.Text) }); i >= 0 && row.Element().InDialog() {
			offers = append(offers, row.TextAt(row.Fields[i]))
		}
	}
	return offers
}
