package rows

import (
	"context"
	"fmt"

	"errand/internal/browser"
	"errand/internal/page/view"
	"errand/internal/skills/session"
)

// maxPictures bounds those of one list.
const maxPictures = 1000

// screenStep is how much of a screen lies between two pictures. The rest is on both, so that no row is only under a fixed header.
const screenStep = 0.8

// photograph saves pictures of a list that has been walked and rewound: one of each page, or of each screen
// where a pane or the scrolling holds rows back. It is a walk of its own, so that its scrolling can cost no row.
func (w *Walk) photograph(ctx context.Context) (files []string, err error) {
	for more, turned := true, true; more && err == nil && w.List() != nil; {
		if turned {
			err = w.reveal(ctx, w.List().Whole(), browser.PaneStart)
		}
		if err == nil && w.List() != nil {
			files, err = w.photographPage(ctx, files)
		}
		if err == nil {
			w.tally.admit(w.Rows())
			more, turned, err = w.advance(ctx)
		}
	}
	if err != nil {
		return files, err
	}
	return files, w.Rewind(ctx)
}

// photographPage adds the pictures from where the page is scrolled to, down to its end.
func (w *Walk) photographPage(ctx context.Context, files []string) ([]string, error) {
	whole := !w.scrolls && w.around().Control(view.LoadMore) == nil && !w.pager.extends && !w.List().InPane()
	for len(files) < maxPictures {
		shot, err := w.Tab().Screenshot(ctx, browser.ShotOptions{FullPage: whole})
		if err != nil {
			return files, err
		}
		if whole && shot.Cut {
			whole = false
			continue
		}
		path, err := w.Save(ctx, fmt.Sprintf("list-%04d.png", len(files)+1), "png", shot.Data)
		if err != nil {
			return files, err
		}
		files = append(files, path)
		if w.Progress(ctx, "%s saved", session.Count(len(files), "picture")); whole {
			return files, nil
		}
		moved, err := w.Tab().Scroll(ctx, w.List().Whole(), 0, screenStep)
		if err == nil {
			err = w.refresh(ctx)
		}
		if err != nil || !moved || w.List() == nil {
			return files, err
		}
	}
	return files, fmt.Errorf("the list needs more than %d pictures", maxPictures)
}
