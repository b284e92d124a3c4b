package skills

import (
	"context"
	"fmt"

	"errand/internal/browser"
	"errand/internal/view"
)

// screenStep is how much of a screen lies between two pictures. The rest is on both, so that no row is only under a fixed header.
const screenStep = 0.8

// photograph saves pictures of a list that has been walked and rewound: one of each page, or of each screen
// where a pane or the scrolling holds rows back. It is a walk of its own, so that its scrolling can cost no row.
func (w *walk) photograph(ctx context.Context) (files []string, err error) {
	for more := true; more && err == nil && w.list != nil; {
		whole := !w.scrolls && w.list.Pager(view.LoadMore) == nil && !w.list.InPane()
		var shot browser.Shot
		var path string
		if len(files) == maxCaptures {
			return files, fmt.Errorf("the list needs more than %d pictures", maxCaptures)
		} else if shot, err = w.tab.Screenshot(ctx, browser.ShotOptions{FullPage: whole}); err != nil {
			return files, err
		} else if path, err = w.save(ctx, fmt.Sprintf("list-%04d.png", len(files)+1), "png", shot.Data); err != nil {
			return files, err
		}
		files = append(files, path)
		w.progress("%s saved", count(len(files), "picture"))
		if more = false; !whole {
			if more, err = w.tab.Scroll(ctx, w.list.Whole(), 0, screenStep); err == nil {
				err = w.refresh(ctx)
			}
		}
		var turned bool
		if !more && err == nil {
			more, turned, err = w.advance(ctx)
		}
		if turned && err == nil {
			err = w.reveal(ctx, w.list.Whole(), browser.PaneStart)
		}
	}
	if err != nil {
		return files, err
	}
	return files, w.rewind(ctx)
}
