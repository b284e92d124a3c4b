package browser

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"

	"errand/internal/browser/cdp"
	"errand/internal/data/outfile"
	"errand/internal/page/view"
)

type download struct {
	name    string
	started time.Time
}

func (c *Context) watchDownloads(ctx context.Context) error {
	if c.options.DownloadDir == "" && c.browser.options.Relay == nil {
		return nil
	}
	params := cdpbrowser.SetDownloadBehaviorParams{Behavior: "default", EventsEnabled: new(true)}
	if !c.guest { // each is then saved under its GUID
		params.Behavior, params.BrowserContextID, params.DownloadPath = "allowAndName", c.id, c.arrivalDir()
	}
	root := c.browser.conn.Root()
	err := cdp.Do(ctx, root, cdpbrowser.SetDownloadBehavior, params)
	c.stops = append(c.stops,
		onEvent(c, root, cdpbrowser.DownloadWillBegin, func(event *cdpbrowser.EventDownloadWillBegin) {
			// Every context gets the events of all downloads.
			if slices.ContainsFunc(c.tabs, func(t *Tab) bool { return t.hasFrame(event.FrameID) }) {
				c.downloadBegun = time.Now()
				c.downloads[event.GUID] = &download{name: filepath.Base(event.SuggestedFilename), started: time.Now()}
			}
		}),
		cdp.On(root, cdpbrowser.DownloadProgress, func(event *cdpbrowser.EventDownloadProgress) {
			if event.State != "inProgress" {
				c.update(func() { c.finishDownload(event) })
			}
		}))
	return err
}

func (c *Context) finishDownload(event *cdpbrowser.EventDownloadProgress) {
	d := c.downloads[event.GUID]
	if d == nil {
		return
	}
	delete(c.downloads, event.GUID)
	path, err := event.FilePath, error(nil)
	if event.State != "completed" {
		err = errors.New("it was cut off")
	} else if !c.guest {
		if path, err = Reserve(filepath.Join(c.options.DownloadDir, d.name)); err == nil {
			err = errors.Join(outfile.Move(filepath.Join(c.arrivalDir(), event.GUID), path), os.Chmod(path, 0o600))
		}
	}
	if err != nil {
		c.announce("The download of %q failed: %v.", view.Inline(d.name, 100), err)
		return
	}
	if path == "" { // the extension is not told
		c.announce("Downloaded %q into the browser's own folder.", view.Inline(d.name, 100))
		return
	}
	c.saved = append(c.saved, path)
	c.browser.downloaded.Store(path, true)
	c.finished.add(fmt.Sprintf("%s (%.0f bytes)", path, event.ReceivedBytes))
	c.announce("Downloaded %s (%.0f bytes).", path, event.ReceivedBytes)
}

// Downloads lists the context's downloads: the path of each that is complete, and then those under way.
func (c *Context) Downloads() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	lines := c.finished.list(true)
	for _, d := range c.downloads {
		lines = append(lines, fmt.Sprintf("%q is still downloading", view.Inline(d.name, 100)))
	}
	return lines
}

// Downloaded reports whether a file is one that the browser has saved.
func (c *Context) Downloaded(path string) (found bool) {
	c.browser.downloaded.Range(func(saved, _ any) bool {
		found = outfile.Same(saved.(string), path)
		return !found
	})
	return found
}

// Reserve creates an empty file at the path or, if that is taken, at the path with a number
// added, so that nothing is overwritten. It returns where.
func Reserve(path string) (string, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	extension := filepath.Ext(path)
	for number, candidate := 2, path; ; number++ {
		file, err := os.OpenFile(candidate, os.O_CREATE|os.O_EXCL, 0o600)
		if err == nil {
			return candidate, file.Close()
		}
		if !errors.Is(err, fs.ErrExist) {
			return "", err
		}
		candidate = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(path, extension), number, extension)
	}
}

// UntoldFiles lists the downloads that have ended since the last News.
func (c *Context) UntoldFiles() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.saved)
}

// FilesToCome reports whether a download or a print waits to be told of, and whether a download is under way.
func (c *Context) FilesToCome() (ready, underWay bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.saved)+len(c.prints) > 0, len(c.downloads) > 0
}
