package session

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"errand/internal/browser"
	"errand/internal/guard/request"
	"errand/internal/guard/site"
	"errand/internal/page/view"
)

const (
	// ContentPatience is how long a page that shows that it is loading is waited for, and requestPatience a request
	// of a page that does not. After that the request is taken for a long poll.
	ContentPatience = 20 * time.Second
	requestPatience = 10 * time.Second
	// timerPatience is how long after it was opened or used a page may take to ask for its content.
	timerPatience = 6500 * time.Millisecond
)

// ErrStillLoading is the error of a page that does not stop showing that it is loading.
var ErrStillLoading = errors.New("the page was still loading")

// FetchError says that a page has asked for something and not got it. That may be its content, or a part that is
// always broken, which only the caller can tell.
type FetchError struct{ Failed []browser.Request }

func (e *FetchError) Error() string {
	first := e.Failed[0]
	what := "the page's request for " + view.Inline(first.URL, 200)
	if first.Status < http.StatusBadRequest {
		return fmt.Sprintf("%s failed (%s)", what, first.Failure)
	}
	return fmt.Sprintf("%s was answered %d %s", what, first.Status, http.StatusText(first.Status))
}

// AwaitContent waits for what the page loads late, and looks at it. It returns a *FetchError if the page's own site has
// failed one of its requests, and else ErrStillLoading if the page never finishes.
func (s *Session) AwaitContent(ctx context.Context) error {
	err := s.AwaitTimers(ctx, func() bool { return false })
	if err == nil {
		err = s.AwaitLoading(ctx, func() bool { return s.page.AwaitsContent() })
	}
	if err != nil && !errors.Is(err, ErrStillLoading) {
		return err
	}
	failed := slices.DeleteFunc(s.FailedFetches(0), func(r browser.Request) bool { return !s.IsSitesFault(r) })
	if len(failed) > 0 {
		return &FetchError{failed}
	}
	return err
}

// AwaitTimers waits for a page that may be about to load or draw more, whatever language it says so in, until that is over
// or enough is true of the latest look.
func (s *Session) AwaitTimers(ctx context.Context, enough func() bool) error {
	for !enough() {
		if !s.tab.IsYoung(timerPatience) || !s.tab.ExpectsMore(ctx) {
			return s.LookOnceDrawn(ctx) // the last timer may have run since the latest look
		}
		if err := browser.Pause(ctx, 5*WaitPoll); err != nil {
			return err
		}
		if err := s.LookOnceDrawn(ctx); err != nil {
			return err
		}
	}
	return nil
}

// AwaitLoading waits while the page has requests open, or showsLoading is true of the latest look.
// It looks again only if there was something to wait for, or an answer has come since that look.
func (s *Session) AwaitLoading(ctx context.Context, showsLoading func() bool) error {
	caughtUp := false // once is enough, since a page may ask all the time
	for started := time.Now(); ; {
		open, shown := s.openFetches(), showsLoading()
		switch waited := time.Since(started); {
		case !shown && len(open) == 0:
			if caughtUp || !s.hasUnseenAnswer() {
				return nil
			}
			if err := s.LookOnceDrawn(ctx); err != nil {
				return err
			}
			caughtUp = true
			continue
		case !shown && waited > requestPatience:
			s.longPolls = append(s.longPolls, open...)
			return nil
		case waited > ContentPatience:
			return fmt.Errorf("%w after %s", ErrStillLoading, ContentPatience)
		}
		caughtUp = false
		err := browser.Pause(ctx, 2*WaitPoll)
		if err == nil && (shown || !slices.Equal(open, s.openFetches())) {
			err = s.LookOnceDrawn(ctx)
		}
		if err != nil {
			return err
		}
	}
}

// LookOnceDrawn looks at the page once it has drawn what it has just received.
func (s *Session) LookOnceDrawn(ctx context.Context) error {
	if err := s.tab.AwaitDrawing(ctx); err != nil {
		return err
	}
	_, err := s.Look(ctx)
	return err
}

// openFetches lists the paths of the requests that may still bring content.
func (s *Session) openFetches() (paths []string) {
	for _, r := range s.tab.Fetches(0) {
		if r.IsOpen() && !slices.Contains(s.longPolls, r.Path()) && s.mayBringContent(r) {
			paths = append(paths, r.Path())
		}
	}
	return paths
}

// hasUnseenAnswer is true if content may have come since the latest look began.
func (s *Session) hasUnseenAnswer() bool {
	return slices.ContainsFunc(s.tab.Fetches(0), func(r browser.Request) bool { return r.EndedAfter(s.lookBegan) && s.mayBringContent(r) })
}

// mayBringContent is false for another site's frame, for a poll, and for what only counts visitors.
func (s *Session) mayBringContent(r browser.Request) bool {
	parsed, elsewhere := request.Parse(r.Method, r.URL, "", ""), site.Of(r.URL) != site.Of(s.URL())
	isForeignFrame := r.Kind == "Document" && elsewhere
	return !isForeignFrame && !parsed.Idles() && !parsed.Measures(elsewhere)
}

// FailedFetches lists the page's requests since a moment that were to bring content and have failed, unless a later
// try has made that good.
func (s *Session) FailedFetches(since browser.Mark) (failed []browser.Request) {
	fetches := s.tab.Fetches(since)
	for i, r := range fetches {
		madeGood := func(later browser.Request) bool { return later.URL == r.URL && later.Status != 0 && !later.HasFailed() }
		if r.HasFailed() && s.mayBringContent(r) && !slices.ContainsFunc(fetches[i+1:], madeGood) {
			failed = append(failed, r)
		}
	}
	return failed
}

// IsSitesFault is true for a failed request that the page's own site could not serve. Many pages ask as a matter of
// course for things that a visitor may not have, or that are not there.
func (s *Session) IsSitesFault(r browser.Request) bool {
	isRefusal := r.Status >= http.StatusBadRequest && r.Status < http.StatusInternalServerError
	isPassing := r.Status == http.StatusTooManyRequests || r.Status == http.StatusRequestTimeout
	return site.Of(r.URL) == site.Of(s.URL()) && (!isRefusal || isPassing)
}
