package skills

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"errand/internal/view"
	"errand/tool"
)

const (
	// maxWait bounds browser_wait_for, and defaultWait is how long it looks for a text.
	maxWait     = 30 * time.Second
	defaultWait = 10 * time.Second
	// waitPoll is the least pause between two looks while waiting.
	waitPoll = 50 * time.Millisecond
)

func (s *Session) readingTools() []*tool.Tool {
	folds := func() []string {
		if s.page == nil {
			return nil
		}
		return s.page.Folds()
	}
	return []*tool.Tool{
		declare(s, tool.Spec{
			Name: "browser_snapshot", Effect: tool.Read,
			Description: "Show a folded part of the page.\nWithout a target, the page as text, with a ref after each control.",
			Choices:     func() map[string][]string { return map[string][]string{"target": folds()} },
			Usable:      func() bool { return len(folds()) > 0 },
		}, s.snapshot),
		declare(s, tool.Spec{Name: "browser_find", Effect: tool.Read, Description: "Find text on this page.\nReturns each match with its row and refs."}, s.find),
		declare(s, tool.Spec{Name: "browser_wait_for", Effect: tool.Read, Description: "Wait for text to appear.\nOr for textGone to go, or for time seconds. Actions already wait for what they cause."}, s.waitFor),
	}
}

type snapshotArgs struct {
	Target string `json:"target,omitempty" tool:"alias=ref|selector"`
	Budget *int   `json:"budget,omitempty" jsonschema:"Tokens; 0 for no limit" tool:"advanced"`
}

func (s *Session) snapshot(ctx context.Context, args snapshotArgs) (tool.Result, error) {
	e, err := s.locateIfAny(ctx, args.Target)
	if err != nil {
		return tool.Result{}, err
	}
	options := view.Options{Target: e, Budget: *cmp.Or(args.Budget, &s.options.Budget)}
	if options.Budget < 0 || options.Budget > 0 && options.Budget < view.MinBudget {
		return tool.Result{}, fmt.Errorf("budget must be at least %d, or 0 for no limit", view.MinBudget)
	}
	text := s.page.View(options)
	if e == nil {
		s.told = s.page
	}
	return s.read(text), nil
}

// read is the result of a tool that only looks. Being told the same again is no progress.
func (s *Session) read(text string) tool.Result {
	unchanged := text == s.lastRead
	s.lastRead = text
	return tool.Result{Text: text, Unchanged: unchanged}
}

type findArgs struct {
	Text string `json:"text" tool:"alias=query"`
}

func (s *Session) find(ctx context.Context, args findArgs) (tool.Result, error) {
	if view.Inline(args.Text, 2) == "" {
		return tool.Result{}, errors.New("give the text to find")
	}
	page, err := s.look(ctx)
	if err != nil {
		return tool.Result{}, err
	}
	text, count := page.Find(view.Phrase(args.Text), 0, s.options.Budget)
	if count == 0 {
		return tool.Result{Text: "No match on this page. Try fewer words, or the site's own search.", Unchanged: true}, nil
	}
	return s.read(fmt.Sprintf("Found %d matches:\n%s", count, text)), nil
}

type waitArgs struct {
	Text     string  `json:"text,omitempty"`
	TextGone string  `json:"textGone,omitempty" tool:"advanced"`
	Time     float64 `json:"time,omitempty" tool:"advanced,alias=seconds"`
}

func (s *Session) waitFor(ctx context.Context, args waitArgs) (tool.Result, error) {
	limit := time.Duration(args.Time * float64(time.Second))
	watching := args.Text != "" || args.TextGone != ""
	if args.Time < 0 || args.Time > maxWait.Seconds() || limit == 0 && !watching {
		return tool.Result{}, fmt.Errorf("give text, textGone, or a time of at most %.0f seconds", maxWait.Seconds())
	}
	if !watching {
		if err := sleep(ctx, limit); err != nil {
			return tool.Result{}, err
		}
		return s.report(ctx, fmt.Sprintf("Waited %s.", limit))
	}
	limit = cmp.Or(limit, defaultWait)
	for deadline := time.Now().Add(limit); ; {
		started := time.Now()
		page, err := s.look(ctx)
		if err != nil {
			return tool.Result{}, err
		}
		problem := ""
		if text := page.Text(); args.Text != "" && !view.Phrase(args.Text).MatchString(text) {
			problem = fmt.Sprintf("%q did not appear", args.Text)
		} else if args.TextGone != "" && view.Phrase(args.TextGone).MatchString(text) {
			problem = fmt.Sprintf("%q did not go", args.TextGone)
		}
		if problem == "" {
			return s.report(ctx, "The wait is over.")
		} else if time.Now().After(deadline) {
			return tool.Result{}, fmt.Errorf("%s in %s: see what is there with browser_snapshot", problem, limit)
		}
		// Looking blocks the page, which must be left time to work.
		if err := sleep(ctx, max(waitPoll, time.Since(started))); err != nil {
			return tool.Result{}, err
		}
	}
}

func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
