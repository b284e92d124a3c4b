package rows

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"errand/internal/browser"
	"errand/internal/data/sense"
	"errand/internal/guard"
	"errand/internal/guard/request"
	"errand/internal/guard/site"
	"errand/internal/page/view"
	"errand/internal/skills/pictures"
	"errand/internal/skills/session"
)

// errSignedOut is the end of a session in the middle of a list.
var errSignedOut = errors.New("the site asks to sign in")

// passing is a failure that another try may not meet.
type passing struct{ error }

func (p passing) Unwrap() error { return p.error }

// scene is a screen of the list, as it was before a step.
type scene struct {
	page       *view.Page
	keys       []string
	standing   view.Standing
	complaints []view.Message
	mark       browser.Mark
}

func (w *Walk) scene() scene {
	s := scene{page: w.Page(), standing: w.around().Standing(), complaints: w.around().Complaints(), mark: w.Tab().Mark()}
	for _, row := range w.Rows() {
		s.keys = append(s.keys, row.Key())
	}
	return s
}

// isStartOf is true if a screen has the scene's rows, and more after them.
func (s scene) isStartOf(rows []*view.Row) bool {
	sameKey := func(key string, row *view.Row) bool { return key == row.Key() }
	return len(rows) > len(s.keys) && slices.EqualFunc(s.keys, rows[:len(s.keys)], sameKey)
}

func (w *Walk) asksToSignIn(left scene) bool {
	return guard.SignInCueOf(w.Page()) >= guard.CueForm && (len(w.Rows()) == 0 || guard.SignInCueOf(left.page) < guard.CueForm)
}

// statusError is a page that did not load.
type statusError int

func (e statusError) Error() string {
	if e == 0 {
		return "it did not load"
	}
	return fmt.Sprintf("it did not load (%d %s)", int(e), http.StatusText(int(e)))
}

func (w *Walk) failedPage() error {
	if status := w.Tab().Status(); status >= http.StatusBadRequest || strings.HasPrefix(w.Tab().URL(), "chrome-error:") {
		return passing{statusError(status)}
	}
	if err := w.Tab().CutShort(); err != nil {
		return passing{err}
	}
	return nil
}

// explainStop says why a step has brought no rows. It returns nil if that is because the list has ended.
func (w *Walk) explainStop(left scene, err error) error {
	if w.tally.isComplete() && !session.IsRefusal(err) && !errors.Is(err, browser.ErrGone) {
		return nil
	}
	failed := w.FailedFetches(left.mark)
	isAbsent := errors.Is(err, statusError(http.StatusNotFound)) || len(failed) == 1 && failed[0].Status == http.StatusNotFound
	switch {
	case w.asksToSignIn(left):
		err = errSignedOut
	case isAbsent && w.tally.lastPageIsShort():
		return nil
	case err != nil:
	case len(failed) > 0 && (len(w.Rows()) == 0 || slices.ContainsFunc(failed, w.mayBeForRows)):
		err = passing{&session.FetchError{Failed: failed}}
	default:
		if said := w.complaint(left.complaints); said != "" {
			err = passing{fmt.Errorf("the page says %q", said)}
		} else if len(w.Rows()) == 0 && !w.tally.lastPageIsShort() {
			err = w.whyEmpty(left)
		}
	}
	if err != nil {
		return fmt.Errorf("page %d of the list: %w", w.pages+1, err)
	}
	return nil
}

// whyEmpty returns nil for a page that lies past the list's end: it is like the others, but for having no rows and
// perhaps saying so. Any other words in their place may tell of an error.
func (w *Walk) whyEmpty(left scene) error {
	page := w.Page()
	isSamePlace := keepsWords(left.page.Title, page.Title) && (w.URL() == left.page.URL || guard.MayBeOtherPage(left.page.URL, w.URL()) || w.List() != nil)
	if !isSamePlace || pictures.ErrorSaid(page) != "" || guard.PromptOf(page).Captcha != nil {
		return w.whyGone()
	}
	news := slices.DeleteFunc(page.NewMessages(left.page), func(m view.Message) bool { return left.hadLike(m.Text) })
	for _, line := range page.Lines() { // a table may have it in the place of its rows
		if sense.Refuses(line) && !view.SaysEmpty(line) && !slices.Contains(left.page.Lines(), line) {
			news = []view.Message{{Text: line}}
		}
	}
	switch {
	case slices.ContainsFunc(news, func(m view.Message) bool { return view.SaysEmpty(m.Text) }):
		return nil
	case len(news) > 0:
		longest := slices.MaxFunc(news, func(a, b view.Message) int { return len(a.Text) - len(b.Text) })
		return passing{fmt.Errorf("it has no rows, and says %q", view.Inline(longest.Text, 100))}
	case w.List() == nil:
		return w.whyGone()
	}
	return nil
}

// hadLike is true for a text that the scene had with other numbers.
func (s scene) hadLike(text string) bool {
	return strings.Contains(digits.ReplaceAllString(s.page.Prose(), ""), digits.ReplaceAllString(text, ""))
}

// whyGone explains a page that no longer has the list.
func (w *Walk) whyGone() error {
	if guard.SignInCueOf(w.Page()) >= guard.CueForm {
		return errSignedOut
	}
	if said := pictures.ErrorSaid(w.Page()); said != "" {
		return passing{fmt.Errorf("the page says %q", view.Inline(said, 100))}
	}
	return passing{fmt.Errorf("%s does not have the list's rows", w.Page().Heading())}
}

// complaint is an error that the page shows by the list and did not before, or is empty.
func (w *Walk) complaint(known []view.Message) string {
	var messages []view.Message
	if w.List() == nil {
		messages = w.Page().NewMessages(nil)
	} else {
		messages = w.around().Complaints()
	}
	for _, message := range messages {
		isKnown := slices.ContainsFunc(known, func(old view.Message) bool { return old.Text == message.Text })
		if !isKnown && (message.Marked || message.Red && sense.Complains(message.Text) || message.Announced && sense.Refuses(message.Text)) {
			return view.Inline(message.Text, 100)
		}
	}
	return ""
}

// failedFetch returns an error if a request has failed that may have been for rows.
func (w *Walk) failedFetch() error {
	failed := w.FailedFetches(0)
	if len(failed) == 0 {
		return nil
	}
	isEmpty := len(w.Rows()) == 0
	showsTrouble := isEmpty || w.awaitsRows() || len(w.around().Complaints()) > 0
	failed = slices.DeleteFunc(failed, func(r browser.Request) bool {
		isBarred := isEmpty && (r.Status == http.StatusUnauthorized || r.Status == http.StatusForbidden)
		isServersFault := w.IsSitesFault(r) || isEmpty && r.Status >= http.StatusInternalServerError
		return !w.mayBeForRows(r) && !isBarred && (!showsTrouble || !isServersFault)
	})
	if len(failed) == 0 {
		return nil
	}
	return passing{&session.FetchError{Failed: failed}}
}

// mayBeForRows is true for a request like one that has brought rows, one for a page of something, and one named as the list is.
func (w *Walk) mayBeForRows(r browser.Request) bool {
	if w.answers.hasSourceLike(r) {
		return r.Status != http.StatusNotFound || !w.tally.lastPageIsShort()
	}
	if w.answers.origin != (origin{}) {
		return false
	}
	isOtherPart := func(other browser.Request) bool {
		return !other.HasFailed() && other.URL != r.URL && digits.ReplaceAllString(other.URL, "") == digits.ReplaceAllString(r.URL, "")
	}
	if w.IsSitesFault(r) && slices.ContainsFunc(w.Tab().Fetches(0), isOtherPart) {
		return true
	}
	parsed := request.Parse(r.Method, r.URL, "", "")
	if site.Of(r.URL) != site.Of(w.URL()) || r.Status == http.StatusNotFound {
		return parsed.PlacesRows() && !w.tally.lastPageIsShort()
	}
	name := w.Page().Title
	if w.List() != nil {
		name = w.List().Name()
	}
	_, path, _ := strings.Cut(strings.TrimPrefix(r.Path(), "http"), "//")
	_, path, _ = strings.Cut(path, "/")
	return parsed.PlacesRows() || w.IsSitesFault(r) && sense.Shares(name, strings.NewReplacer("/", " ", "_", " ").Replace(path))
}
