package rows

import (
	"context"
	"errors"

	"errand/internal/browser"
	"errand/internal/page/view"
)

const (
	// wheelScreens is how far one turn of the wheel goes, and maxIdleTurns how many may bring no rows.
	wheelScreens = 0.8
	maxIdleTurns = 10
)

func (w *Walk) reveal(ctx context.Context, e *view.Element, spot browser.Spot) error {
	if err := w.Tab().Reveal(ctx, e, spot); err != nil {
		return err
	}
	return w.refresh(ctx)
}

// scrollOn puts the last row on top, which never skips a row of a virtual list. If that brings
// none, an endless list may still wait for the very end of its pane.
func (w *Walk) scrollOn(ctx context.Context, before uint64) (more bool, err error) {
	for _, spot := range []browser.Spot{browser.ElementOnTop, browser.PaneEnd} {
		if rows := w.Rows(); len(rows) > 0 {
			if err = w.reveal(ctx, rows[len(rows)-1].Element(), spot); err == nil {
				more, err = w.awaitRows(ctx, before, 0)
			}
		}
		if more || err != nil || w.List() == nil || w.around().Control(view.NextPage) != nil {
			break
		}
	}
	if !more && err == nil && w.List() != nil && w.List().ScrollsByScript() {
		more, err = w.wheel(ctx, before)
	}
	w.scrolls = more || len(w.seen) > w.pages
	return more, err
}

// wheel turns the wheel over a list that has no scroll bar, until it has other rows or does not move.
func (w *Walk) wheel(ctx context.Context, before uint64) (more bool, err error) {
	for turns := 0; turns < maxIdleTurns && !more && w.List() != nil; turns++ {
		moved, err := w.Tab().Scroll(ctx, w.List().Whole(), 0, wheelScreens)
		if err = errors.Join(err, w.refresh(ctx)); err != nil {
			return false, err
		}
		if more, err = w.awaitRows(ctx, before, 0); err != nil || !moved {
			return more, err
		}
	}
	return more, nil
}

// toStart goes to the top of the list's panes.
func (w *Walk) toStart(ctx context.Context, list *view.List) error {
	if list.ScrollsByScript() {
		if _, err := w.Tab().Scroll(ctx, list.Whole(), 0, -maxScreens); err != nil {
			return err
		}
	}
	return w.reveal(ctx, list.Whole(), browser.PaneStart)
}
