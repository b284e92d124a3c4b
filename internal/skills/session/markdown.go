package session

import (
	"strings"

	"errand/internal/data/extract"
	"errand/internal/page/view"
)

// Markdown is the text of an element, or with nil the page's main text under its title.
func Markdown(page *view.Page, e *view.Element, links bool) (string, error) {
	text, err := extract.Markdown(page.Markup(e, links), e == nil)
	if e == nil && page.Title != "" && text != "" && !strings.HasPrefix(text, "#") {
		text = "# " + page.Title + "\n\n" + text
	}
	return text, err
}
