package skills

import (
	"context"
	"errors"
	"slices"
	"strings"

	"errand/internal/browser"
	"errand/internal/guard/site"
	"errand/internal/page/view"
)

// report is the reply to an action: what was done, and what has changed since the last reply.
func (s *Session) report(ctx context.Context, did string) (Reply, error) {
	return s.reply(ctx, did, func(page *view.Page, budget int) string { return page.Changes(s.told, budget) })
}

// reportScreen is the reply to an action that moves about in a page, which the lines that
// changed would not show.
func (s *Session) reportScreen(ctx context.Context, did string) (Reply, error) {
	return s.reply(ctx, did, func(page *view.Page, budget int) string {
		screen := page.View(view.Options{Budget: budget})
		if screen == s.screen {
			return page.Changes(s.told, budget)
		}
		known := strings.Split(s.screen, "\n")
		if s.screen = screen; !page.SameDocument(s.told) {
			return screen
		}
		// Bars and sidebars stay where they are, and have been read.
		return strings.Join(slices.DeleteFunc(strings.Split(screen, "\n"), func(line string) bool { return len(line) > 8 && slices.Contains(known, line) }), "\n")
	})
}

func (s *Session) reply(ctx context.Context, did string, describe func(*view.Page, int) string) (Reply, error) {
	page, err := s.look(ctx)
	if errors.Is(err, browser.ErrTabClosed) { // the action closed it, a moment later
		page, err = s.look(ctx)
	}
	if isRefusal(err) || errors.Is(err, browser.ErrGone) || ctx.Err() != nil && err != nil {
		return Reply{}, err
	}
	reply := Reply{Text: did}
	reply.Details, reply.Files = s.context.News()
	if err != nil { // the action itself succeeded, and must not be tried again
		reply.Details = append(reply.Details, "Now "+err.Error()+".")
		return reply, nil
	}
	reply.NewPage = !page.SameDocument(s.told)
	reply.Changes = describe(page, max(view.MinBudget, s.options.Budget-replyAllowance))
	reply.Unchanged = reply.Changes == "" && len(reply.Details) == 0
	s.told = page
	if cut := s.tab.CutShort(); cut != nil && reply.NewPage {
		reply.Details = append(reply.Details, cut.Error()+".")
	}
	if reply.Unchanged {
		reply.Details = append(reply.Details, "Nothing changed.")
		return reply, nil
	}
	changes := reply.Changes
	if reply.NewPage || !s.guided && len(changes) > newScreen {
		changes = s.withGuide(page, changes)
	}
	if changes != "" {
		changes += s.advice(page)
	}
	reply.Details = append(reply.Details, changes)
	return reply, nil
}

// newScreen is the size in bytes from which a change may be another screen of an application.
const newScreen = 500

// replyAllowance is the part of the budget that is kept for saying what was done.
const replyAllowance = 60

// loseTrack makes the next reply a whole view.
func (s *Session) loseTrack() { s.told, s.screen = nil, "" }

// Forget is for a reader who has seen none of the replies so far.
func (s *Session) Forget() {
	s.loseTrack()
	s.justTyped, s.justToggled, s.guided = "", "", false
}

// Observe describes the current page afresh, for the start of a task. From then on, views are fitted to that task.
func (s *Session) Observe(ctx context.Context, task string) (string, error) {
	s.Forget()
	s.plan.task, s.plan.told = task, ""
	result, err := s.reportScreen(ctx, "")
	s.taint.Hear(site.Of(s.URL()), result.String())
	return result.String(), s.explain(ctx, err)
}

// Selected is a text that the person has selected on the page at an address, as a model may have it. It is the page's, and not theirs.
func (s *Session) Selected(address, text string) string {
	text = view.Clip(s.hide(strings.TrimSpace(text)), s.options.Budget, "left out")
	s.taint.Hear(site.Of(address), text)
	return text
}

// read is the result of a tool that only looks. Being told the same again is no progress.
func (s *Session) read(text string) Reply {
	unchanged := text == s.lastRead
	s.lastRead = text
	return Reply{Text: text, Unchanged: unchanged}
}
