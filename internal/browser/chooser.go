package browser

import (
	"context"
	"errors"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"

	"errand/internal/browser/cdp"
)

// ErrNoChooser means that the page has not asked for files.
var ErrNoChooser = errors.New("no file chooser is open: first click the control that attaches a file")

// chooser is a page's request for files, which errand answers in place of the system's window.
type chooser struct {
	renderer *renderer
	frame    proto.FrameID
	input    proto.BackendNodeID
	multiple bool
}

func (t *Tab) watchChooser(r *renderer) {
	onEvent(t.context, r.session, page.FileChooserOpened, func(event *page.EventFileChooserOpened) {
		if event.BackendNodeID == 0 {
			t.context.announce("The page asked for files through a picker that errand cannot answer: try browser_drop.")
			return
		}
		t.chooser = &chooser{r, event.FrameID, event.BackendNodeID, event.Mode == "selectMultiple"}
		t.context.announce("A file chooser is open: answer it with browser_file_upload.")
	})
	cdp.Send(r.session, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true})
}

// Choosing reports whether the page has asked for files.
func (t *Tab) Choosing() bool { return guarded(t.context, &t.chooser) != nil }

// Upload answers the open file chooser with absolute paths. None cancels it.
func (t *Tab) Upload(ctx context.Context, paths []string) error {
	paths, err := t.context.browser.withinReach(paths)
	if err != nil {
		return err
	}
	var open *chooser
	t.context.update(func() {
		if open = t.chooser; open != nil && (open.multiple || len(paths) <= 1) {
			t.chooser = nil
		}
	})
	switch {
	case open == nil:
		return ErrNoChooser
	case len(paths) > 1 && !open.multiple:
		return errors.New("this file chooser takes one file")
	case len(paths) == 0:
		return nil
	}
	return t.act(ctx, action{input: true, frames: []proto.FrameID{open.frame}, afterFrame: true, run: func(ctx context.Context) error {
		err := cdp.Do(ctx, open.renderer.session, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: paths, BackendNodeID: open.input})
		if isRefusal(err) {
			return ErrNoChooser
		}
		return err
	}})
}
