package rows

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"errand/internal/browser"
	"errand/internal/data/extract"
	"errand/internal/data/sense"
	"errand/internal/guard"
	"errand/internal/guard/site"
	"errand/internal/page/view"
	"errand/internal/skills/session"
)

const (
	// maxPasses bounds the ways through a list that fails or changes while it is read.
	maxPasses = 3
	// retryPause comes before a failed page is asked for again, unless the site names a time of at most maxRetryPause.
	retryPause    = time.Second
	maxRetryPause = time.Minute
)

// reader gathers the rows of a list.
type reader interface {
	// begin comes before each way through it.
	begin()
	use(fresh []*view.Row) error
	// merge fills in, from the earlier ways through it, the rows that the last has missed. It reports whether that
	// makes so many, and changes nothing if not.
	merge(total int) bool
}

// readWhole shows a reader every row of the list, or returns an error that says why it could not. It begins again after
// a failure that may pass, after signing in, and when the list has changed under it. Unless there is an error, the
// walk is back at the top.
func (w *Walk) readWhole(ctx context.Context, r reader) (*tally, error) {
	var earlier *tally
	for pass := 1; ; pass++ {
		r.begin()
		err := w.goThrough(ctx, r.use)
		seen := w.tally
		if err == nil {
			err = w.lookBack(ctx, seen)
		}
		switch {
		case err == nil:
			if err = w.judge(seen, earlier, r); !errors.Is(err, errChanging) || pass == maxPasses {
				return seen, err
			}
			earlier = seen
		case pass == maxPasses:
			return seen, w.lastWord(ctx, err)
		default:
			if err = w.beginAgain(ctx, seen, err); err != nil {
				return seen, err
			}
		}
	}
}

// lookBack returns to the first page, and notes whether that still has the rows that it had.
func (w *Walk) lookBack(ctx context.Context, seen *tally) error {
	seen.pages = w.pages
	if w.pages == 1 && !w.scrolls && w.List() != nil {
		return nil
	}
	if err := w.Rewind(ctx); err != nil || seen.page == 0 || w.List() == nil {
		return err
	}
	now := gistsOf(w.Rows())
	shared := min(len(now), len(seen.firstScreen))
	seen.startChanged = !slices.Equal(now[:shared], seen.firstScreen[:shared])
	return nil
}

var errChanging = errors.New("the list kept changing between its pages, so that some rows came twice or not at all")

// judge returns nil for a way through the list that has seen all of it.
func (w *Walk) judge(seen, earlier *tally, r reader) error {
	isSteady := !seen.totalChanged && !seen.startChanged
	switch {
	case seen.limited, isSteady && seen.moved == 0:
		return seen.shortfall()
	case isSteady && seen.expected() > 0 && len(seen.kept) == 0 && seen.expected() == len(seen.gists):
		return nil
	case earlier == nil && len(seen.kept) > 0 && seen.repeatsAreOneRow():
		w.dropsRepeats = true
	case earlier == nil:
	case seen.displaced > 0 && seen.isLike(earlier) && len(seen.gists) == len(earlier.gists):
		return cmp.Or(seen.shortfall(), errors.New("the site shows some rows on two pages, so others may be on none: sort the list by a column that differs in every row"))
	case seen.isLike(earlier) && (!seen.totalChanged || seen.shortfall() == nil):
		return seen.shortfall()
	case seen.total.Sure && !seen.totalChanged && seen.total.Count == earlier.total.Count && r.merge(seen.expected()):
		return nil
	}
	w.answers.forget()
	return errChanging
}

// repeatsAreOneRow is true if rows that have come twice cannot be others that look the same: the total leaves no room
// for them, or they begin with a code such as OR-412 that no other row has.
func (t *tally) repeatsAreOneRow() bool {
	if t.expected() == len(t.gists)-len(t.kept) {
		return true
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(t.gists)))
	return len(distinct) == len(t.gists)-len(t.kept) && !slices.ContainsFunc(t.kept, func(gist string) bool {
		return !sense.HasDigit(gist) || extract.IsDate(gist) || strings.ContainsAny(gist, ".,:$€£¥ ")
	})
}

// beginAgain brings back the start of the list after a failure. It returns the failure if that is of no use.
func (w *Walk) beginAgain(ctx context.Context, seen *tally, failure error) error {
	switch pause, _ := w.Tab().Throttled(true); {
	case errors.Is(failure, errSignedOut):
	case !errors.As(failure, new(passing)) || pause > maxRetryPause || session.EndsAll(ctx, failure):
		return failure
	default:
		w.Host.Progress(fmt.Sprintf("trying again: %v", failure))
		if err := browser.Pause(ctx, max(pause, retryPause)); err != nil {
			return err
		}
		if err := w.openAgain(ctx); err != nil {
			return failure
		}
	}
	if w.List() == nil && guard.SignInCueOf(w.Page()) >= guard.CueForm || errors.Is(failure, errSignedOut) {
		if err := w.signInAgain(ctx, failure); err != nil {
			return err
		}
	}
	w.answers.forget()
	w.scrolls = true // a scroll that has failed shows nothing
	if w.Rewind(ctx) != nil || w.List() == nil || !seen.mayBeginWith(gistsOf(w.Rows())) {
		return failure
	}
	return nil
}

// mayBeginWith is false for a first screen that has little in common with the tally's, as when loading the page again
// has lost a filter.
func (t *tally) mayBeginWith(gists []string) bool {
	shared, shown := 0, map[string]bool{}
	for _, gist := range gists {
		shown[gist] = true
	}
	for _, gist := range t.firstScreen {
		if shown[gist] {
			shared++
		}
	}
	isPrefix := shared == len(t.firstScreen) && slices.Equal(gists[:min(shared, len(gists))], t.firstScreen)
	return isPrefix || 4*shared >= 3*max(len(t.firstScreen), len(gists))
}

// openAgain loads the list's first address afresh.
func (w *Walk) openAgain(ctx context.Context) (err error) {
	here, _, _ := strings.Cut(w.URL(), "#")
	start, _, _ := strings.Cut(w.start, "#")
	if w.URL() != w.start || !w.Tab().Revisitable(false) {
		err = w.Tab().Navigate(ctx, w.start)
	}
	if err == nil && (here == start && w.Tab().Revisitable(false) && w.Page().SameDocument(w.listPage)) {
		err = w.Tab().GoInHistory(ctx, 0)
	}
	w.tally, w.pager.hasTurned = newTally(), false
	return cmp.Or(err, w.awaitList(ctx))
}

// signInAgain leaves that to a workflow's runner, which knows the way back to its step.
func (w *Walk) signInAgain(ctx context.Context, failure error) error {
	if session.DriverOf(ctx) == session.Workflow {
		return failure
	}
	tried, err := w.signIn.SignInAgain(ctx)
	if !tried {
		return w.lastWord(ctx, errors.Join(failure, errSignedOut))
	}
	if err != nil {
		return err
	}
	return w.Tab().Navigate(ctx, w.start)
}

// lastWord adds to a failure what a person can do about it.
func (w *Walk) lastWord(ctx context.Context, failure error) error {
	refused, isFetch := errors.AsType[*session.FetchError](failure)
	isSignedOut := errors.Is(failure, errSignedOut) || isFetch && refused.Failed[0].Status == http.StatusUnauthorized
	if !isSignedOut || session.DriverOf(ctx) == session.Workflow {
		return failure
	}
	first, _, _ := strings.Cut(failure.Error(), "\n")
	return session.NeedsPerson(fmt.Sprintf("%s: sign in with `errand login %s`, or store a password with `errand secret set`", first, site.Of(w.start)))
}
