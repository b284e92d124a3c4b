// Package read has the tools that give a page as text, search it, or wait for it.
package read

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"errand/internal/browser"
	"errand/internal/data/sense"
	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/tool"
)

const (
	// maxWait bounds browser_wait_for, and defaultWait is how long it looks for a text.
	maxWait     = 30 * time.Second
	defaultWait = 10 * time.Second
)

// Skill gives the page as text.
type Skill struct {
	*session.Session
}

// ReadingTools show the page, search it and wait for it.
func (s *Skill) ReadingTools() []*tool.Tool {
	folds := func() []string {
		if s.Page() == nil {
			return nil
		}
		return s.Page().Folds()
	}
	return []*tool.Tool{
		session.Declare(s.Session, tool.Spec{
			Name: "browser_snapshot", Effect: tool.Read,
			Description: "Show a folded part of the page.\nWithout a target, the page as text, with a ref after each control.",
			Choices:     func() map[string][]string { return map[string][]string{"target": folds()} },
			Usable:      func() bool { return len(folds()) > 0 },
		}, s.snapshot),
		session.Declare(s.Session, tool.Spec{Name: "browser_find", Effect: tool.Read, Description: "Find text on this page.\nReturns each match with its row and refs."}, s.find),
		session.Declare(s.Session, tool.Spec{Name: "browser_wait_for", Effect: tool.Read, Description: "Wait for text to appear.\nOr for textGone to go, or for time seconds."}, s.waitFor),
	}
}

type snapshotArgs struct {
	Target string `json:"target,omitempty" tool:"alias=ref|selector,expected"`
	Budget *int   `json:"budget,omitempty" jsonschema:"Tokens; 0 for no limit" tool:"advanced"`
	Depth  int    `json:"depth,omitempty" tool:"advanced"`
	Boxes  bool   `json:"boxes,omitempty" tool:"advanced"`
	session.OutputArgs
}

func (s *Skill) snapshot(ctx context.Context, args snapshotArgs) (session.Reply, error) {
	e, err := s.LocateIfAny(ctx, args.Target)
	if err == nil {
		e, err = s.WithWholeText(ctx, e)
	}
	if err != nil {
		return session.Reply{}, err
	}
	options := view.Options{Target: e, Depth: args.Depth, Budget: *cmp.Or(args.Budget, new(s.BudgetFor(args.OutputArgs)))}
	if options.Budget < 0 || options.Budget > 0 && options.Budget < view.MinBudget {
		return session.Reply{}, fmt.Errorf("budget must be at least %d, or 0 for no limit", view.MinBudget)
	}
	if args.Boxes {
		width, err := s.Tab().ViewportWidth(ctx)
		if err != nil {
			return session.Reply{}, err
		}
		options.Annotate = func(e *view.Element) string {
			box := s.Page().Box(e, width)
			return fmt.Sprintf(" [box=%.0f,%.0f,%.0f,%.0f]", box.X, box.Y, box.W, box.H)
		}
	}
	text := s.Page().View(options)
	if args.Filename != "" {
		return s.Deliver(ctx, text, args.OutputArgs)
	}
	if e == nil {
		s.SetTold(s.Page())
	}
	return s.Readout(text), nil
}

type findArgs struct {
	Text       string `json:"text,omitempty" tool:"alias=query,expected"`
	Regex      string `json:"regex,omitempty" tool:"advanced"`
	MaxResults int    `json:"maxResults,omitempty" tool:"advanced"`
	session.OutputArgs
}

var slashed = regexp.MustCompile(`^/(.+)/([gimsu]*)$`)

func (args findArgs) pattern() (*regexp.Regexp, error) {
	switch parts := slashed.FindStringSubmatch(args.Regex); {
	case (strings.TrimSpace(args.Text) == "") == (args.Regex == ""):
		return nil, errors.New("give either text or regex")
	case args.Regex == "":
		return view.Phrase(args.Text), nil
	case parts != nil && strings.Contains(parts[2], "i"):
		return regexp.Compile("(?i)" + parts[1])
	case parts != nil:
		return regexp.Compile(parts[1])
	}
	return regexp.Compile(args.Regex)
}

func (s *Skill) find(ctx context.Context, args findArgs) (session.Reply, error) {
	pattern, err := args.pattern()
	if err != nil {
		return session.Reply{}, err
	}
	page, err := s.Look(ctx)
	if err != nil {
		return session.Reply{}, err
	}
	text, count := page.Find(pattern, args.MaxResults, s.BudgetFor(args.OutputArgs))
	if count == 0 {
		return session.Reply{Text: "No match on this page. Try fewer words, or the site's own search.", Unchanged: true}, nil
	}
	return s.Deliver(ctx, fmt.Sprintf("Found %d matches:\n%s", count, text), args.OutputArgs)
}

type waitArgs struct {
	Text     string  `json:"text,omitempty" tool:"expected"`
	TextGone string  `json:"textGone,omitempty" tool:"advanced"`
	Time     float64 `json:"time,omitempty" tool:"advanced,alias=seconds"`
}

func (s *Skill) waitFor(ctx context.Context, args waitArgs) (session.Reply, error) {
	limit := time.Duration(args.Time * float64(time.Second))
	watching := args.Text != "" || args.TextGone != ""
	if args.Time < 0 || args.Time > maxWait.Seconds() || limit == 0 && !watching {
		return session.Reply{}, fmt.Errorf("give text, textGone, or a time of at most %.0f seconds", maxWait.Seconds())
	}
	if !watching {
		if err := browser.Pause(ctx, limit); err != nil {
			return session.Reply{}, err
		}
		return s.Report(ctx, fmt.Sprintf("Waited %s.", limit))
	}
	limit = cmp.Or(limit, defaultWait)
	for deadline := time.Now().Add(limit); ; {
		started := time.Now()
		page, err := s.Look(ctx)
		if err != nil {
			return session.Reply{}, err
		}
		problem := ""
		if text := page.Text(); args.Text != "" && (!view.Phrase(args.Text).MatchString(text) || sense.Denies(text, args.Text)) {
			problem = fmt.Sprintf("%q did not appear", args.Text)
		} else if args.TextGone != "" && view.Phrase(args.TextGone).MatchString(text) {
			problem = fmt.Sprintf("%q did not go", args.TextGone)
		}
		if problem == "" {
			return s.Report(ctx, "The wait is over.")
		}
		if time.Now().After(deadline) {
			return session.Reply{}, fmt.Errorf("%s in %s: see what is there with browser_snapshot", problem, limit)
		}
		// Looking blocks the page, which must be left time to work.
		if err := browser.Pause(ctx, max(session.WaitPoll, time.Since(started))); err != nil {
			return session.Reply{}, err
		}
	}
}
