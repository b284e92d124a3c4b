package browser

import (
	"context"
	"errors"
	"time"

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
	// isPersons is true if a person has opened it from afar.
	isPersons bool
}

// attendance says whether a person is at work in a context, and where.
type attendance int

const (
	unattended attendance = iota
	// atWindow leaves it to the browser to ask for files.
	atWindow
	// fromAfar is for a person who sees only a picture of the page, and so not the system's window.
	fromAfar
)

// interceptsChooser needs the context's lock.
func (c *Context) interceptsChooser() bool {
	return c.attendance == fromAfar || c.attendance == unattended && !c.recording
}

// attend changes who is at work. A chooser that the person has left open closes when they go.
func (c *Context) attend(now attendance) {
	if guarded(c, &c.attendance) == now {
		return
	}
	c.update(func() {
		c.attendance = now
		for _, t := range c.tabs {
			if t.chooser != nil && t.chooser.isPersons {
				t.chooser = nil
			}
		}
	})
	c.interceptChoosers()
}

func (c *Context) interceptChoosers() {
	tabs, _ := c.Tabs()
	for _, t := range tabs {
		for _, r := range t.live() {
			c.interceptChooser(r)
		}
	}
}

func (c *Context) interceptChooser(r *renderer) {
	c.mu.Lock()
	params := page.SetInterceptFileChooserDialogParams{Enabled: c.interceptsChooser()}
	c.mu.Unlock()
	cdp.Send(r.session, page.SetInterceptFileChooserDialog, params)
}

func (t *Tab) watchChooser(r *renderer) {
	c := t.context
	onEvent(c, r.session, page.FileChooserOpened, func(event *page.EventFileChooserOpened) {
		if event.BackendNodeID == 0 {
			c.announce("The page asked for files through a picker that errand cannot answer: try browser_drop.")
			return
		}
		t.chooser = &chooser{r, event.FrameID, event.BackendNodeID, event.Mode == "selectMultiple", c.attendance == fromAfar}
		if !t.chooser.isPersons {
			c.announce("A file chooser is open: answer it with browser_file_upload.")
		}
	})
	c.interceptChooser(r)
}

// Choosing reports whether the page has asked for files.
func (t *Tab) Choosing() bool { return guarded(t.context, &t.chooser) != nil }

// Upload answers the open file chooser with absolute paths. None cancels it.
func (t *Tab) Upload(ctx context.Context, paths []string) error {
	open, answer, err := t.takeChooser(paths)
	if err != nil || len(paths) == 0 {
		return err
	}
	return t.act(ctx, action{input: true, frames: []proto.FrameID{open.frame}, afterFrame: true, run: answer})
}

// uploadForPerson is Upload as a gesture. The page would tell a recording of copies, or for a field that is in no document of nothing.
func (t *Tab) uploadForPerson(ctx context.Context, paths []string) error {
	_, answer, err := t.takeChooser(paths)
	if err != nil || len(paths) == 0 {
		return err
	}
	t.context.hear(Gesture{Kind: "upload", Values: paths, Tab: t, When: time.Now()})
	return t.whileUnblocked(ctx, answer)
}

// takeChooser closes the open chooser, if it takes that many files, and returns the call that gives them to its field.
func (t *Tab) takeChooser(paths []string) (open *chooser, answer func(context.Context) error, err error) {
	if paths, err = t.context.browser.withinReach(paths); err != nil {
		return nil, nil, err
	}
	t.context.update(func() {
		if open = t.chooser; open != nil && (open.multiple || len(paths) <= 1) {
			t.chooser = nil
		}
	})
	switch {
	case open == nil:
		return nil, nil, ErrNoChooser
	case len(paths) > 1 && !open.multiple:
		return nil, nil, errors.New("this file chooser takes one file")
	}
	return open, func(ctx context.Context) error {
		err := cdp.Do(ctx, open.renderer.session, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: paths, BackendNodeID: open.input})
		if isRefusal(err) {
			return ErrNoChooser
		}
		return err
	}, nil
}
