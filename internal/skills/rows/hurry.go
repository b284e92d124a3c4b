package rows

import (
	"context"
	"errors"
	"fmt"

	"errand/internal/browser"
	"errand/internal/skills/session"
)

const (
	// hurryFrom is the length from which a list that keeps all its rows is not looked at after every step.
	hurryFrom = 300
	// growth is how many times as long it may then become between two looks.
	growth = 4
)

// hurry makes a growing list several times as long, by its button or by scrolling, and only then looks at it. A look
// takes as long as the list is, so one after each step would make ten times the rows take a hundred times as long.
func (w *Walk) hurry(ctx context.Context, before uint64) (more bool, err error) {
	if w.pager.isWary || w.MaxPages > 0 || len(w.Rows()) < hurryFrom || !w.tally.keepsRows || session.CallOf(ctx).HadEffect {
		return false, nil
	}
	left, whole, button := w.scene(), w.List().Whole(), w.knownWay()
	if button != nil && !button.extends {
		return false, nil
	}
	start, err := w.Tab().Extent(ctx, whole)
	for size := start; err == nil && size < growth*start; {
		if button != nil {
			err = w.pressOnce(ctx, button)
		} else {
			err = w.Tab().Reveal(ctx, whole, browser.PaneEnd)
		}
		grown, _ := w.Tab().Extent(ctx, whole) // a list that has been drawn anew has none
		if w.hearAnswers(ctx, nil); err != nil || grown <= size || len(w.answers.missed) > 0 {
			break
		}
		if size = grown; button != nil {
			w.pages++
		}
	}
	if session.EndsAll(ctx, err) {
		return false, err
	}
	if err := w.refresh(ctx); err != nil {
		return false, err
	}
	if more, err = w.awaitRows(ctx, before, 0); more && !left.isStartOf(w.Rows()) {
		w.pager.isWary = true
		return false, passing{errors.New("the list has dropped rows while it grew")}
	}
	if err != nil {
		return false, fmt.Errorf("after %s: %w", session.Count(len(left.keys), "row"), err)
	}
	return more, nil
}
