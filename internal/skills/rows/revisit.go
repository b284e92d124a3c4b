package rows

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"errand/internal/guard"
)

// maxBack bounds the pages that a row's steps may lead away from the list.
const maxBack = 5

// Reopen starts a walk on the list that an earlier run chose its rows from, which must be on the page.
func (s *Skill) Reopen(ctx context.Context, kind ListKind) (*Walk, error) {
	page, err := s.Look(ctx)
	if err != nil {
		return nil, err
	}
	w := s.newWalk(kind)
	if w.List() == nil {
		return nil, fmt.Errorf("the list that the rows were chosen from is not on %s", page.Heading())
	}
	err = w.toTop(ctx, w.List())
	w.first = s.Page()
	return w, err
}

// Heading names the list's page.
func (w *Walk) Heading() string { return w.first.Heading() }

// BeginPass comes before each way through the list with Seek.
func (w *Walk) BeginPass(ctx context.Context) error {
	w.passed = map[string]bool{}
	return w.refresh(ctx) // a question may have taken long
}

// Seek goes on through the list until one of some rows is on the screen, and returns its index, or -1 at the list's end.
func (w *Walk) Seek(ctx context.Context, wanted []*Item) (int, error) {
	clear(w.seen)
	for {
		screen := indexRows(w.Rows())
		if i := slices.IndexFunc(wanted, func(it *Item) bool { return len(it.among(screen)) > 0 }); i >= 0 {
			return i, nil
		}
		for _, row := range w.Rows() {
			for _, text := range (Identity{Key: row.Key(), Tag: row.Tag()}).texts() {
				w.passed[text] = true
			}
		}
		if more, _, err := w.advance(ctx); !more || err != nil {
			return -1, err
		}
	}
}

// HasChanged is true for a row that the last pass did not find, although it saw a text that only this row had.
func (w *Walk) HasChanged(it *Item) bool {
	return slices.ContainsFunc(it.Marks, func(mark string) bool { return w.passed[mark] })
}

// Return goes back to the list from wherever a row's steps have led. With isLast, a list that has become empty will do.
func (w *Walk) Return(ctx context.Context, isLast bool) error {
	tab, err := w.CurrentTab(ctx)
	if err == nil && tab != w.home {
		w.Select(w.home)
		err = tab.Context().CloseTab(ctx, tab)
	}
	for back := 0; err == nil; back++ {
		if dialog := w.home.Dialog(); dialog != nil {
			asks := dialog.Kind == "confirm" || dialog.Kind == "prompt"
			err = w.home.Answer(ctx, !asks && guard.Dialog(dialog.Kind, dialog.Message).Harmless(), nil)
		}
		err = errors.Join(err, w.refresh(ctx))
		atStart := w.home.URL() == w.start
		if err != nil || w.List() != nil || atStart && isLast {
			break
		}
		if back == maxBack || atStart || w.home.GoInHistory(ctx, -1) != nil {
			return w.reload(ctx)
		}
	}
	return err
}

func (w *Walk) reload(ctx context.Context) (err error) {
	if w.home.URL() == w.start { // going there again would only jump to its anchor
		err = w.home.GoInHistory(ctx, 0)
	} else {
		err = w.home.Navigate(ctx, w.start)
	}
	if err != nil {
		return err
	}
	return w.Rewind(ctx)
}
