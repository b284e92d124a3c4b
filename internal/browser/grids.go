package browser

import (
	"context"

	"errand/internal/page/view"
)

// Widen makes a grid that draws only the columns in sight as wide as all of them, until narrow is called.
func (t *Tab) Widen(ctx context.Context, grid *view.Element) (narrow func(context.Context), err error) {
	frame := grid.Whole().Frame
	narrow = func(ctx context.Context) {
		_ = t.withHandles(ctx, func(ctx context.Context) error { // a page that has gone needs no mending
			document, err := t.document(ctx, t.rendererOf(frame), frame)
			if err != nil {
				return err
			}
			return document.call(ctx, aimScript, "narrow", nil)
		})
	}
	return narrow, t.act(ctx, action{frames: framesOf(grid), afterFrame: true, run: func(ctx context.Context) error {
		return nameElement(grid, t.callAt(ctx, grid.Whole(), aimScript, "widen", nil))
	}})
}

// Extent counts the elements in a list, which is far quicker than a look. It is zero if the list has left the page.
func (t *Tab) Extent(ctx context.Context, list *view.Element) (count int, err error) {
	err = t.withHandles(ctx, func(ctx context.Context) error { return t.callAt(ctx, list.Whole(), aimScript, "extent", &count) })
	return count, err
}
