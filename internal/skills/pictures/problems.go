package pictures

import (
	"context"
	"embed"
	"fmt"
	"net/http"
	"strings"

	"errand/internal/browser"
	"errand/internal/data/picture"
	"errand/internal/data/words"
	"errand/internal/page/view"
	"errand/internal/skills/session"
)

//go:embed words
var wordFiles embed.FS

// errorWords matches the title or the first line of a page that has only an error to tell.
var errorWords = words.Load(wordFiles).Regexp(
	`(?im)^(?:# )?(?:oops\W+|error\W+|http )?(?:[45]\d\d\b\W*(?:$|<after-status>)|<error>).*`)

// maxErrorPage is the most text, in bytes, of a page that is judged by its words.
const maxErrorPage = 1500

// ErrorSaid returns the line with which a short page tells of an error, or nothing.
func ErrorSaid(page *view.Page) string {
	if text := page.Text(); len(text) < maxErrorPage {
		return errorWords.FindString(page.Title + "\n" + text)
	}
	return ""
}

// Problems lists what is wrong with a page as a whole.
func Problems(ctx context.Context, tab *browser.Tab, page *view.Page) (problems []string, err error) {
	text := page.Text()
	status, said := tab.Status(), ErrorSaid(page)
	switch {
	case status >= http.StatusBadRequest:
		problems = append(problems, fmt.Sprintf("an error page (%d %s)", status, http.StatusText(status)))
	case strings.HasPrefix(page.URL, "chrome-error:"):
		problems = append(problems, "an error page (it did not load)")
	case tab.CutShort() != nil:
		problems = append(problems, "a page that was cut short")
	case said != "":
		problems = append(problems, fmt.Sprintf("an error page (%q)", view.Inline(said, 80)))
	}
	if len(text) < maxErrorPage/10 {
		shot, err := tab.Screenshot(ctx, browser.ShotOptions{})
		if err != nil {
			return nil, err
		}
		if seen, err := picture.Decode(shot.Data); err == nil && picture.IsBlank(seen) {
			problems = append(problems, "blank")
		}
	}
	broken, err := tab.BrokenImages(ctx)
	if len(broken) > 0 {
		problems = append(problems, fmt.Sprintf("%s (%s)", session.Count(len(broken), "broken image"), view.Inline(strings.Join(broken, ", "), 300)))
	}
	return problems, err
}

func (s *Skill) checkPage(ctx context.Context, _ struct{}) (session.Reply, error) {
	page, err := s.Look(ctx)
	if err != nil {
		return session.Reply{}, err
	}
	problems, err := Problems(ctx, s.Tab(), page)
	if len(problems) == 0 {
		return s.Readout("No problem was found."), err
	}
	return s.Readout("Problems: " + strings.Join(problems, "; ") + "."), err
}
