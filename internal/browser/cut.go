package browser

import (
	"fmt"
	"slices"
	"strings"

	"errand/internal/page/view"
)

// CutShort returns an error if the tab's page broke off on its way. The browser shows such a page as
// if it were whole, with half of a number, or a form without its last fields.
func (t *Tab) CutShort() error {
	t.context.mu.Lock()
	defer t.context.mu.Unlock()
	for _, request := range slices.Backward(t.traffic.entries) {
		// An aborted one is a download, a reply with no content, or a page that has stopped its own loading.
		if request.Kind != "Document" || request.frame != t.mainFrame() || request.Status == 0 || !strings.HasPrefix(t.url, request.URL) || request.Failure == "net::ERR_ABORTED" {
			continue
		}
		if request.Failure != "" {
			return fmt.Errorf("%s was cut short (%s), so a part of the page is missing", view.Inline(t.url, 200), request.Failure)
		}
		break
	}
	return nil
}
