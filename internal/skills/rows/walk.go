// Package rows walks through tables and lists, collects their rows, and finds a chosen row again.
package rows

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"time"

	"errand/internal/browser"
	"errand/internal/page/mailbox"
	"errand/internal/page/view"
	"errand/internal/skills/session"
)

const (
	// maxScreens bounds the pages and the scrolls of one walk.
	maxScreens = 10_000
	// turnPatience is how long more rows are awaited from a page that says nothing after a click for more, and
	// latePatience from one that has no rows yet, or fewer than it says.
	turnPatience = 1500 * time.Millisecond
	latePatience = 4 * time.Second
)

// ListKind is what a walk knows of its list from the first page. A checkpoint keeps it, so its JSON is a stored format.
type ListKind struct {
	Shape *view.Shape `json:"shape"`
	Mail  bool        `json:"mail,omitempty"`
	// StartsFirst is true when no page comes before the one that the walk starts on.
	StartsFirst bool `json:"starts_first,omitempty"`
	// MaxPages is zero for all.
	MaxPages int `json:"max_pages,omitempty"`
}

// Walk goes through a list across next-page links, "load more", infinite scrolling and virtual rows.
type Walk struct {
	*Skill
	ListKind
	// list and paging were found on the look listPage.
	list     *view.List
	paging   *view.Paging
	listPage *view.Page
	// first is the page before any row's steps, by which a row's own text is known.
	first *view.Page
	// passed holds the texts of the rows that Seek has gone past.
	passed map[string]bool

	home  *browser.Tab
	start string
	pages int
	seen  map[uint64]bool
	// scrolls is false once a page has shown that scrolling brings no rows.
	scrolls bool
	// plainLinks is true once the link to the next page has been seen to load it like any address.
	plainLinks bool
	readsOnly  bool
	// pager is what tries have shown of the list's controls, and answers what its page has received.
	pager   learnedPager
	answers answers
	// tally is the evidence of the way through the list that is being made.
	tally *tally
	// dropsRepeats is true once a row that comes on several pages is known to be one row.
	dropsRepeats bool
	// remark says what was left out on purpose.
	remark string
}

// startWalk finds the list, and goes to its top.
func (s *Skill) startWalk(ctx context.Context, which Which, maxPages int) (*Walk, error) {
	list, err := s.findList(ctx, which)
	if err != nil {
		return nil, err
	}
	w := s.newWalk(ListKind{Shape: list.Shape, MaxPages: maxPages})
	w.setList(list)
	standing := w.around().Standing()
	w.StartsFirst = w.wayBack() == nil && standing.From <= 1 && (standing.Page <= 1 || !standing.Pages.Sure && w.around().Numbered(1) == nil)
	if err := w.toTop(ctx, list); err != nil {
		return nil, err
	}
	if w.List() == nil { // a grid may have drawn other columns since it was found
		if list, err = s.findList(ctx, which); err != nil {
			return nil, err
		}
		w.Shape = list.Shape
		w.setList(list)
	}
	w.Mail = w.List() != nil && mailbox.ListsMail(s.Page(), w.List())
	return w, nil
}

func (s *Skill) newWalk(kind ListKind) *Walk {
	return &Walk{
		Skill: s, ListKind: kind, home: s.Tab(), start: s.URL(), pages: 1, scrolls: true, seen: map[uint64]bool{}, tally: newTally(),
	}
}

func (w *Walk) toTop(ctx context.Context, list *view.List) error {
	if err := w.Tab().Park(ctx); err != nil {
		return err
	}
	return w.toStart(ctx, list)
}

// List is the list on the latest look, or nil if that page has none.
func (w *Walk) List() *view.List {
	if page := w.Page(); page != w.listPage && page != nil {
		w.setList(page.ListLike(w.Shape))
	}
	return w.list
}

func (w *Walk) setList(list *view.List) { w.list, w.paging, w.listPage = list, nil, w.Page() }

// around is what stands around the list, which must be on the page.
func (w *Walk) around() *view.Paging {
	if list := w.List(); w.paging == nil {
		w.paging = list.Paging()
	}
	return w.paging
}

func (w *Walk) refresh(ctx context.Context) error {
	_, err := w.Look(ctx)
	return err
}

// Rows are those on the screen.
func (w *Walk) Rows() []*view.Row {
	if w.List() == nil {
		return nil
	}
	return w.List().Rows
}

// signature is the same for screens with the same rows.
func (w *Walk) signature() uint64 {
	sum := fnv.New64a()
	for _, row := range w.Rows() {
		fmt.Fprint(sum, row.Key(), row.Tag(), row.Position())
	}
	return sum.Sum64()
}

// hasOtherRows is true for a screen with rows that are not those of a signature.
func (w *Walk) hasOtherRows(before uint64) bool { return len(w.Rows()) > 0 && w.signature() != before }

// awaitsRows is true while the page shows that rows are on their way.
func (w *Walk) awaitsRows() bool {
	if w.List() == nil {
		return w.Page().AwaitsContent()
	}
	return w.List().AwaitsRows()
}

// awaitRows reports whether other rows have come, and waits for them for as long as there is hope.
func (w *Walk) awaitRows(ctx context.Context, before uint64, patience time.Duration) (bool, error) {
	for started := time.Now(); ; {
		err := w.AwaitLoading(ctx, func() bool { return !w.hasOtherRows(before) && w.awaitsRows() && w.failedFetch() == nil })
		if err != nil || w.hasOtherRows(before) || time.Since(started) >= patience || w.failedFetch() != nil {
			return err == nil && w.hasOtherRows(before), err
		}
		if err := errors.Join(browser.Pause(ctx, session.WaitPoll), w.refresh(ctx)); err != nil {
			return false, err
		}
	}
}

// awaitLateRows is awaitRows for a list that seems to have ended. It also waits for the page's timers.
func (w *Walk) awaitLateRows(ctx context.Context, before uint64, patience time.Duration) (bool, error) {
	if more, err := w.awaitRows(ctx, before, patience); more || err != nil || w.tally.isComplete() {
		return more, err
	}
	err := w.AwaitTimers(ctx, func() bool { return w.hasOtherRows(before) || w.failedFetch() != nil })
	if err != nil {
		return false, err
	}
	return w.awaitRows(ctx, before, 0)
}

// advance brings further rows onto the screen. more is false at the end of the list, and turned is true if they have
// taken the place of a whole page.
func (w *Walk) advance(ctx context.Context) (more, turned bool, err error) {
	before := w.signature()
	if w.seen[before] = true; len(w.seen) > maxScreens {
		return false, false, fmt.Errorf("the list goes on past %d pages or screens", maxScreens)
	}
	if more, err = w.hurry(ctx, before); more || err != nil {
		return more, false, err
	}
	if more, err = w.restOfPage(ctx, before); more || err != nil || len(w.Rows()) == 0 {
		return more, false, err
	}
	w.tally.hear(w.around().Standing())
	if w.tally.isOnLastPage() {
		return false, false, nil
	}
	if w.readsOnly && w.tally.total.Count != len(w.tally.gists) && (w.knownWay() == nil || w.tally.lastPageIsShort()) {
		if more, err = w.awaitLateRows(ctx, before, 0); more || err != nil || w.List() == nil {
			return more, false, err
		}
	}
	way := w.knownWay()
	if w.pages == w.MaxPages && (way != nil || w.tally.saysMore()) {
		w.stopAtLimit()
		return false, false, nil
	}
	if way != nil {
		return w.take(ctx, way)
	}
	if more, turned, err = w.tryLeads(ctx); more || err != nil || w.tally.limited || w.List() == nil {
		return more, turned, err
	}
	if w.tally.saysMore() {
		more, err = w.awaitRows(ctx, before, latePatience)
	}
	return more, false, err
}

// restOfPage brings the rows that come by scrolling, or by themselves.
func (w *Walk) restOfPage(ctx context.Context, before uint64) (more bool, err error) {
	switch {
	case len(w.Rows()) == 0:
	case w.scrolls:
		more, err = w.scrollOn(ctx, before)
	default:
		more, err = w.awaitRows(ctx, before, 0)
	}
	if errors.Is(err, session.ErrStillLoading) && w.tally.isComplete() {
		return false, nil
	}
	if more || err != nil || w.tally.isComplete() {
		return more, err
	}
	if w.List() == nil && len(w.tally.gists) > 0 {
		return false, w.whyGone()
	}
	return false, w.failedFetch()
}

// IsWhole is false for a walk that MaxPages has stopped before the list's end.
func (w *Walk) IsWhole() bool { return !w.tally.limited }

func (w *Walk) stopAtLimit() {
	w.tally.limited, w.remark = true, fmt.Sprintf("The list goes on after page %d.", w.pages)
}

// visit calls use with the rows of each screen that were not on the one before. It returns an error if the page
// says that the list has more than that.
func (w *Walk) visit(ctx context.Context, use func(fresh []*view.Row) error) error {
	if err := w.goThrough(ctx, use); err != nil {
		return err
	}
	return w.tally.shortfall()
}

func (w *Walk) goThrough(ctx context.Context, use func(fresh []*view.Row) error) error {
	w.tally = newTally()
	w.tally.startsFirst, w.tally.dropsRepeats = w.StartsFirst, w.dropsRepeats
	for {
		fresh := w.tally.admit(w.Rows())
		if len(fresh) > 0 {
			w.tally.hear(w.around().Standing())
			w.hearAnswers(ctx, fresh)
		}
		if err := use(fresh); err != nil {
			return err
		}
		more, turned, err := w.advance(ctx)
		if !more || err != nil {
			w.hearAnswers(ctx, nil)
			return cmp.Or(err, w.missedRows())
		}
		if turned {
			w.tally.turn()
		}
	}
}

// Rewind returns to the top of the list's first page.
func (w *Walk) Rewind(ctx context.Context) error {
	hasTurned := w.pager.hasTurned
	w.pages, w.seen, w.tally, w.pager.hasTurned = 1, map[uint64]bool{}, newTally(), false
	var err error
	switch {
	case w.Tab().URL() != w.start:
		err = w.Tab().Navigate(ctx, w.start)
	case hasTurned && w.StartsFirst && w.List() != nil && w.wayBack() == nil:
		err = w.turnBackByNumber(ctx)
	}
	if err == nil {
		err = w.awaitList(ctx)
	}
	if err == nil && w.StartsFirst {
		err = w.turnBack(ctx)
	}
	if err != nil || w.List() == nil {
		return err
	}
	return w.toStart(ctx, w.List())
}

// awaitList looks at a page that has just been opened, once it has its rows or has shown that it gets none.
func (w *Walk) awaitList(ctx context.Context) error {
	if err := w.refresh(ctx); err != nil {
		return err
	}
	return w.AwaitLoading(ctx, func() bool { return len(w.Rows()) == 0 && w.awaitsRows() && w.failedFetch() == nil })
}
