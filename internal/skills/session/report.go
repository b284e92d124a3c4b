package session

import (
	"context"
	"errors"
	"slices"
	"strings"

	"errand/internal/browser"
	"errand/internal/guard/site"
	"errand/internal/page/view"
)

// told is what the reader of the replies knows already.
type told struct {
	page   *view.Page // that the last reply described
	screen string     // the last default view
	text   string     // the last result of a tool that only looks
}

// Told is the page that the last reply described, or nil.
func (s *Session) Told() *view.Page { return s.told.page }

// SetTold makes the next reply say what has changed since a page.
func (s *Session) SetTold(page *view.Page) { s.told.page = page }

// ForgetScreen makes the next ReportScreen give the whole screen, even if it is the same as the last.
func (s *Session) ForgetScreen() { s.told.screen = "" }

// Report is the reply to an action: what was done, and what has changed since the last reply.
func (s *Session) Report(ctx context.Context, did string) (Reply, error) {
	return s.reply(ctx, did, func(page *view.Page, budget int) string { return page.Changes(s.told.page, budget) })
}

// ReportBeside is Report for an action with a result of its own, whose length comes off the budget.
func (s *Session) ReportBeside(ctx context.Context, result string) (Reply, error) {
	return s.reply(ctx, result, func(page *view.Page, budget int) string {
		return page.Changes(s.told.page, max(view.MinBudget, budget-view.Tokens(result)))
	})
}

// ReportScreen is the reply to an action that moves about in a page, which the lines that
// changed would not show.
func (s *Session) ReportScreen(ctx context.Context, did string) (Reply, error) {
	return s.reply(ctx, did, func(page *view.Page, budget int) string {
		screen := page.View(view.Options{Budget: budget})
		if screen == s.told.screen {
			return page.Changes(s.told.page, budget)
		}
		known := strings.Split(s.told.screen, "\n")
		if s.told.screen = screen; !page.SameDocument(s.told.page) {
			return screen
		}
		// Bars and sidebars stay where they are, and have been read.
		return strings.Join(slices.DeleteFunc(strings.Split(screen, "\n"), func(line string) bool { return len(line) > 8 && slices.Contains(known, line) }), "\n")
	})
}

func (s *Session) reply(ctx context.Context, did string, describe func(*view.Page, int) string) (Reply, error) {
	page, err := s.Look(ctx)
	if errors.Is(err, browser.ErrTabClosed) { // the action closed it, a moment later
		page, err = s.Look(ctx)
	}
	if IsRefusal(err) || errors.Is(err, browser.ErrGone) || ctx.Err() != nil && err != nil {
		return Reply{}, err
	}
	reply := Reply{Text: did}
	reply.Details, reply.Files = s.context.News()
	s.savePrints(ctx, &reply)
	if err != nil { // the action itself succeeded, and must not be tried again
		reply.Details = append(reply.Details, "Now "+err.Error()+".")
		return reply, nil //nolint:nilerr // the reply tells of it
	}
	reply.NewPage = !page.SameDocument(s.told.page)
	reply.Changes = describe(page, max(view.MinBudget, s.Budget-ReplyAllowance))
	reply.Unchanged = reply.Changes == "" && len(reply.Details) == 0
	s.told.page = page
	if cut := s.tab.CutShort(); cut != nil && reply.NewPage {
		reply.Details = append(reply.Details, cut.Error()+".")
	}
	if reply.Unchanged {
		reply.Details = append(reply.Details, nothingChanged)
		return reply, nil
	}
	reply.Details = append(reply.Details, reply.Changes)
	return reply, nil
}

const nothingChanged = "Nothing changed."

// ReplyAllowance is the part of the budget that is kept for saying what was done.
const ReplyAllowance = 60

// LoseTrack makes the next reply a whole view.
func (s *Session) LoseTrack() { s.told.page, s.told.screen = nil, "" }

// Selected is a text that the person has selected on the page at an address, as a model may have it. It is the page's, and not theirs.
func (s *Session) Selected(address, text string) string {
	text = view.Clip(s.Hide(strings.TrimSpace(text)), s.Budget, "left out")
	s.Leaks.Hear(site.Of(address), text)
	return text
}

// Readout is the result of a tool that only looks. Being told the same again is no progress.
func (s *Session) Readout(text string) Reply {
	unchanged := text == s.told.text
	s.told.text = text
	return Reply{Text: text, Unchanged: unchanged}
}
