// Package skills holds the browser tools, a file for each family. To add one, write a struct
// for its arguments and a method that runs it, and list the two in its family's function.
package skills

import (
	"context"
	"errors"
	"slices"
	"strings"

	"errand/internal/browser"
	"errand/internal/view"
	"errand/tool"
)

// DefaultBudget is the size of a view in tokens, unless Options sets another.
const DefaultBudget = 1500

// Options set up a session.
type Options struct {
	// Open makes the session's browser context, when a tool first needs it.
	Open func(context.Context) (*browser.Context, error)
	// Budget bounds each reply, in tokens. Zero means DefaultBudget.
	Budget int
	// OutputDir receives the files that tools write.
	OutputDir string
}

// Session is one user's browser context with what they have been told of it. It takes one
// call at a time.
type Session struct {
	options Options
	context *browser.Context

	tab      *browser.Tab // that the two pages are of
	page     *view.Page   // the latest look
	told     *view.Page   // what the last reply described
	screen   string       // the last default view that was given
	lastRead string       // the last result of a tool that only looks
}

// NewSession returns a session that has not opened the browser yet.
func NewSession(options Options) *Session {
	if options.Budget == 0 {
		options.Budget = DefaultBudget
	}
	return &Session{options: options}
}

// Tools returns all the tools, bound to the session.
func (s *Session) Tools() []*tool.Tool {
	return slices.Concat(s.pointerTools(), s.formTools(), s.readingTools(), s.navigationTools(), s.tabTools(), s.screenshotTools())
}

// Close gives up the browser context. The next call opens a new one.
func (s *Session) Close(ctx context.Context) {
	if s.context != nil {
		s.context.Close(ctx)
	}
	s.context, s.tab, s.page, s.told = nil, nil, nil, nil
}

// declare makes a tool whose errors are fit for a model: they name what is in the way, and
// the loss of the browser is fatal to the run.
func declare[A any](s *Session, spec tool.Spec, run func(context.Context, A) (tool.Result, error)) *tool.Tool {
	if usable := spec.Usable; spec.Name != dialogTool {
		spec.Usable = func() bool { return s.dialog() == nil && (usable == nil || usable()) }
	}
	return tool.New(spec, func(ctx context.Context, args A) (tool.Result, error) {
		result, err := run(ctx, args)
		return result, s.explain(ctx, err)
	})
}

func (s *Session) explain(ctx context.Context, err error) error {
	if errors.Is(err, browser.ErrGone) {
		s.Close(ctx)
		return tool.Fatal(err)
	}
	if covered, ok := errors.AsType[*browser.CoveredError](err); ok {
		if page, err := s.look(ctx); err == nil && page.At(covered.By) != nil {
			return errors.New(covered.Element.String() + " is covered by " + page.Name(page.At(covered.By)) + ": close it first, or wait for it to go")
		}
	}
	return err
}

func (s *Session) dialog() *browser.Dialog {
	if s.tab == nil {
		return nil
	}
	return s.tab.Dialog()
}

func (s *Session) open(ctx context.Context) (*browser.Context, error) {
	if s.context == nil {
		opened, err := s.options.Open(ctx)
		if err != nil {
			return nil, tool.Fatal(err)
		}
		s.context = opened
	}
	return s.context, nil
}

// current returns the tab that calls go to. A change of tab makes the next reply a whole view.
func (s *Session) current(ctx context.Context) (*browser.Tab, error) {
	opened, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	tab, err := opened.Current(ctx)
	if tab != s.tab {
		s.tab, s.page, s.told = tab, nil, nil
	}
	return tab, err
}

func (s *Session) look(ctx context.Context) (*view.Page, error) {
	tab, err := s.current(ctx)
	if err != nil {
		return nil, err
	}
	page, err := tab.Look(ctx)
	if err == nil {
		s.page = page
	}
	return page, err
}

// report is the reply to an action: what was done, and what has changed since the last reply.
func (s *Session) report(ctx context.Context, did string) (tool.Result, error) {
	return s.reply(ctx, did, func(page *view.Page, budget int) string { return page.Changes(s.told, budget) })
}

// reportScreen is the reply to an action that moves about in a page, which the lines that
// changed would not show.
func (s *Session) reportScreen(ctx context.Context, did string) (tool.Result, error) {
	return s.reply(ctx, did, func(page *view.Page, budget int) string {
		screen := page.View(view.Options{Budget: budget})
		if screen == s.screen {
			return page.Changes(s.told, budget)
		}
		s.screen = screen
		return screen
	})
}

func (s *Session) reply(ctx context.Context, did string, describe func(*view.Page, int) string) (tool.Result, error) {
	page, err := s.look(ctx)
	if errors.Is(err, browser.ErrTabClosed) { // the action closed it, a moment later
		page, err = s.look(ctx)
	}
	if errors.Is(err, tool.ErrFatal) || errors.Is(err, browser.ErrGone) || ctx.Err() != nil && err != nil {
		return tool.Result{}, err
	}
	news, files := s.context.News()
	lines := append([]string{did}, news...)
	var changes string
	if err != nil { // the action itself succeeded, and must not be tried again
		changes = "Now " + err.Error() + "."
	} else {
		changes = describe(page, max(view.MinBudget, s.options.Budget-replyAllowance))
		s.told = page
	}
	unchanged := changes == "" && len(news) == 0
	if unchanged {
		changes = "Nothing changed."
	}
	return tool.Result{Text: strings.TrimSpace(strings.Join(append(lines, changes), "\n")), Unchanged: unchanged, Files: files}, nil
}

// replyAllowance is the part of the budget that is kept for saying what was done.
const replyAllowance = 60

// Observe describes the current page afresh, for the start of a task.
func (s *Session) Observe(ctx context.Context) (string, error) {
	s.screen = ""
	result, err := s.reportScreen(ctx, "")
	return result.Text, s.explain(ctx, err)
}
