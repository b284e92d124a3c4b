package browser

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// exposedMark is a file in a profile whose browser has had a secret. It outlasts a crash.
const exposedMark = "errand.exposed"

// records are where Chromium keeps addresses, pages and what was typed into them. Logins are elsewhere.
var records = []string{
	"History*", "Favicons*", "Top Sites*", "Shortcuts*", "Network Action Predictor*", "Web Data*",
	"Sessions*", "Session Storage", "Cache", "Code Cache", "Crash Reports",
	"segmentation_platform", "Segmentation Platform", "shared_proto_db", "Reporting and NEL*",
}

// MarkSecretUsed notes that a page has held a secret, so that the profile's history and cache are cleared later.
func (c *Context) MarkSecretUsed() error {
	p := c.browser.profile
	if p == nil || !p.named || c.options.Isolated {
		return nil
	}
	return os.WriteFile(filepath.Join(p.dir, exposedMark), nil, 0o600)
}

// clearRecords clears the records of a marked profile that no browser has open. What fails is tried again next time.
func (p *profile) clearRecords() {
	mark := filepath.Join(p.dir, exposedMark)
	if !p.named || !exists(mark) {
		return
	}
	var err error
	for _, pattern := range records {
		err = errors.Join(err, removeMatches(p.dir, pattern), removeMatches(p.dir, "Default/"+pattern))
	}
	if err == nil {
		_ = os.Remove(mark)
	}
}

func removeMatches(dir, pattern string) error {
	names, err := fs.Glob(os.DirFS(dir), pattern)
	for _, name := range names {
		err = errors.Join(err, os.RemoveAll(filepath.Join(dir, name)))
	}
	return err
}
