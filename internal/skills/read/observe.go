package read

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"errand/internal/browser"
	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/tool"
)

// shownChanges is how many of the first changes a reply lists, and how many of the last.
const shownChanges = 5

// maxObserving bounds browser_observe, and restTime is how long a page must keep still to count as done.
const (
	maxObserving = 10 * time.Minute
	restTime     = time.Second
)

// ObserveTools has browser_observe.
func (s *Skill) ObserveTools() []*tool.Tool {
	return []*tool.Tool{
		session.Declare(s.Session, tool.Spec{
			Name: "browser_observe", Family: "chores", Effect: tool.Read,
			Description: "Watch the page for up to seconds, until a text appears or else until it has changed and come to rest, and list the changes.",
		}, s.observe),
	}
}

type observeArgs struct {
	Seconds float64 `json:"seconds,omitempty" jsonschema:"Default 30" tool:"alias=time|timeout"`
	Until   string  `json:"until,omitempty" tool:"alias=text"`
}

func (s *Skill) observe(ctx context.Context, args observeArgs) (session.Reply, error) {
	if args.Seconds < 0 || args.Seconds > maxObserving.Seconds() {
		return session.Reply{}, fmt.Errorf("seconds can be at most %.0f", maxObserving.Seconds())
	}
	limit, started := cmp.Or(time.Duration(args.Seconds*float64(time.Second)), maxWait), time.Now()
	last, err := s.Look(ctx)
	if err != nil {
		return session.Reply{}, err
	}
	first, ending, changed := cmp.Or(s.Told(), last), "", time.Time{}
	var timeline []string
	for ending == "" {
		switch {
		case args.Until != "" && view.Phrase(args.Until).MatchString(last.Text()):
			ending = fmt.Sprintf("%q is there", args.Until)
		case args.Until == "" && !changed.IsZero() && time.Since(changed) > restTime && !last.IsLoading():
			ending = "The page has come to rest"
		case time.Since(started) > limit && args.Until != "":
			ending = fmt.Sprintf("%q has NOT appeared", args.Until)
		case time.Since(started) > limit:
			ending = "The time is up"
		default:
			s.Progress(ctx, "watching for %.0f s", time.Since(started).Seconds())
			if err = browser.Pause(ctx, 4*session.WaitPoll); err == nil {
				_, err = s.Look(ctx)
			}
			if err != nil {
				return session.Reply{}, err
			}
			if change := s.Page().Changes(last, view.MinBudget); change != "" {
				changed, timeline = time.Now(), append(timeline, fmt.Sprintf("At %.1f s: %s", time.Since(started).Seconds(), view.Inline(change, 120)))
			}
			last = s.Page()
		}
	}
	if extra := len(timeline) - 2*shownChanges; extra > 0 {
		timeline = slices.Replace(timeline, shownChanges, shownChanges+extra, fmt.Sprintf("… %d more changes", extra))
	}
	s.SetTold(first)
	return s.Report(ctx, strings.Join(append(timeline, fmt.Sprintf("%s after %.1f s.", ending, time.Since(started).Seconds())), "\n"))
}
