// Package rows walks through tables and lists, collects their rows, and finds a chosen row again.
package rows

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/page/mailbox"
	"errand/internal/page/view"
	"errand/internal/skills/session"
)

const (
	// maxScreens bounds the pages and the scrolls of one walk.
	maxScreens = 10_000
	// wheelScreens is how far one turn of the wheel goes, and maxIdleTurns how many may bring no rows.
	wheelScreens = 0.8
	maxIdleTurns = 10
	// loadingPatience is how long more rows are awaited from a page that says it is loading them,
	// and turnPatience from one that says nothing after a click for more.
	loadingPatience = 15 * time.Second
	turnPatience    = 1500 * time.Millisecond
)

var errNoList = errors.New("no table or list was found there: name one, or a row of it, as target")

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
	// list was found on the look listPage.
	list     *view.List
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
	// cut says why the walk ended before the list may have.
	cut string
}

// startWalk finds the list at the target, or the page's main one, and goes to its top.
func (s *Skill) startWalk(ctx context.Context, target string, maxPages int) (*Walk, error) {
	e, err := s.LocatePart(ctx, target, (*view.Page).DescribeList)
	if err != nil {
		return nil, err
	}
	list := s.Page().List(e)
	if list == nil {
		return nil, errNoList
	}
	w := s.newWalk(ListKind{Shape: list.Shape, StartsFirst: list.Pager(view.PreviousPage) == nil, MaxPages: maxPages})
	if err := w.toTop(ctx, list); err != nil {
		return nil, err
	}
	w.Mail = w.List() != nil && mailbox.ListsMail(s.Page(), w.List())
	return w, nil
}

func (s *Skill) newWalk(kind ListKind) *Walk {
	return &Walk{Skill: s, ListKind: kind, home: s.Tab(), start: s.URL(), pages: 1, scrolls: true, seen: map[uint64]bool{}}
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
		w.list, w.listPage = page.ListLike(w.Shape), page
	}
	return w.list
}

func (w *Walk) refresh(ctx context.Context) error {
	_, err := w.Look(ctx)
	return err
}

func (w *Walk) reveal(ctx context.Context, e *view.Element, spot browser.Spot) error {
	if err := w.Tab().Reveal(ctx, e, spot); err != nil {
		return err
	}
	return w.refresh(ctx)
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
		fmt.Fprint(sum, row.Key(), row.Tag())
	}
	return sum.Sum64()
}

// awaitRows reports whether other rows have come, and waits for them for as long as there is hope.
func (w *Walk) awaitRows(ctx context.Context, before uint64, patience time.Duration) (bool, error) {
	for started := time.Now(); ; {
		arrived, waited := len(w.Rows()) > 0 && w.signature() != before, time.Since(started)
		if arrived {
			return true, nil
		}
		if busy := w.Tab().Busy() || w.Page().IsLoading(); !busy && waited >= patience {
			return false, nil
		}
		if waited > loadingPatience {
			w.cut = "The page was still loading, so there may be more rows."
			return false, nil
		}
		if err := errors.Join(browser.Pause(ctx, session.WaitPoll), w.refresh(ctx)); err != nil {
			return false, err
		}
	}
}

// advance brings further rows onto the screen. more is false at the end of the list.
func (w *Walk) advance(ctx context.Context) (more, turned bool, err error) {
	if len(w.Rows()) == 0 {
		return false, false, nil
	}
	before := w.signature()
	if w.seen[before] = true; len(w.seen) > maxScreens {
		return false, false, fmt.Errorf("the list goes on past %d pages or screens", maxScreens)
	}
	if w.scrolls {
		if more, err = w.scrollOn(ctx, before); more || err != nil || w.List() == nil {
			return more, false, err
		}
	}
	extend, next := w.List().Pager(view.LoadMore), w.List().Pager(view.NextPage)
	if (extend != nil || next != nil) && w.pages == w.MaxPages {
		w.cut = fmt.Sprintf("The list goes on after page %d.", w.pages)
		return false, false, nil
	}
	if extend != nil && next == nil {
		if err = w.act.Click(ctx, extend); err == nil {
			more, err = w.awaitRows(ctx, before, turnPatience)
		}
		w.pages++
		return more, false, err
	}
	if next == nil {
		return false, false, nil
	}
	more, err = w.turn(ctx, next, before)
	return more, more, err
}

// scrollOn puts the last row on top, which never skips a row of a virtual list. If that brings
// none, an endless list may still wait for the very end of its pane.
func (w *Walk) scrollOn(ctx context.Context, before uint64) (more bool, err error) {
	for _, spot := range []browser.Spot{browser.ElementOnTop, browser.PaneEnd} {
		if rows := w.Rows(); len(rows) > 0 {
			if err = w.reveal(ctx, rows[len(rows)-1].Element(), spot); err == nil {
				more, err = w.awaitRows(ctx, before, 0)
			}
		}
		if more || err != nil || w.List() == nil || w.List().Pager(view.NextPage) != nil {
			break
		}
	}
	if !more && err == nil && w.List() != nil && w.List().ScrollsByScript() {
		more, err = w.wheel(ctx, before)
	}
	w.scrolls = more || len(w.seen) > w.pages
	return more, err
}

// wheel turns the wheel over a list that has no scroll bar, until it has other rows or does not move.
func (w *Walk) wheel(ctx context.Context, before uint64) (more bool, err error) {
	for turns := 0; turns < maxIdleTurns && !more && w.List() != nil; turns++ {
		moved, err := w.Tab().Scroll(ctx, w.List().Whole(), 0, wheelScreens)
		if err = errors.Join(err, w.refresh(ctx)); err != nil {
			return false, err
		}
		if more, err = w.awaitRows(ctx, before, 0); err != nil || !moved {
			return more, err
		}
	}
	return more, nil
}

// toStart goes to the top of the list's panes.
func (w *Walk) toStart(ctx context.Context, list *view.List) error {
	if list.ScrollsByScript() {
		if _, err := w.Tab().Scroll(ctx, list.Whole(), 0, -maxScreens); err != nil {
			return err
		}
	}
	return w.reveal(ctx, list.Whole(), browser.PaneStart)
}

func (w *Walk) follow(ctx context.Context, address string) error {
	if err := w.Tab().Navigate(ctx, address); err != nil {
		return err
	}
	if w.readsOnly {
		return w.Glance(ctx)
	}
	return w.refresh(ctx)
}

func (w *Walk) turn(ctx context.Context, next *view.Element, before uint64) (more bool, err error) {
	left, address := w.Page(), next.Link()
	if w.plainLinks && strings.HasPrefix(address, "http") && guard.Click(left.SettingOf(next)).Harmless() {
		err = w.follow(ctx, address)
	} else {
		err = w.act.Click(ctx, next)
		w.plainLinks = err == nil && !w.Page().SameDocument(left) && w.Tab().URL() == address
	}
	if status := w.Tab().Status(); err == nil && (status >= http.StatusBadRequest || strings.HasPrefix(w.Tab().URL(), "chrome-error:")) {
		err = fmt.Errorf("it did not load (%d %s)", status, http.StatusText(status))
	} else if err == nil {
		err = w.Tab().CutShort()
	}
	if err == nil && !continues(left, w.Page()) {
		w.list, w.listPage = nil, w.Page()
		w.cut = fmt.Sprintf("%s leads to another subject, which was left out.", next)
		return false, nil
	}
	if err == nil {
		more, err = w.awaitRows(ctx, before, turnPatience)
	}
	switch w.pages++; {
	case err != nil:
		return false, fmt.Errorf("page %d of the list: %w", w.pages, err)
	case more && w.seen[w.signature()]:
		return false, fmt.Errorf("the pager loops: page %d is one that came before", w.pages)
	case w.List() == nil:
		w.cut = fmt.Sprintf("The page after the last has no such list: %s.", w.Page().Heading())
	}
	if more && w.scrolls {
		err = w.reveal(ctx, w.List().Whole(), browser.PaneStart)
	}
	return more, err
}

var letters = regexp.MustCompile(`\pL+`)

// continues is false where "next" is the next chapter, whose address and title both have other words.
func continues(before, after *view.Page) bool {
	extends := func(a, b string) bool {
		kept := letters.FindAllString(b, -1)
		return !slices.ContainsFunc(letters.FindAllString(a, -1), func(word string) bool { return !slices.Contains(kept, word) })
	}
	path, _, _ := strings.Cut(before.URL, "?")
	return extends(path, after.URL) || extends(before.Title, after.Title)
}

// visit calls use with the rows of each screen that were not on the one before. A row that a
// later page repeats, with the same id or link, is passed over.
func (w *Walk) visit(ctx context.Context, use func(fresh []*view.Row) error) error {
	var previous map[string]int
	firstPage := map[string]int{}
	for page := 0; ; {
		var fresh []*view.Row
		screen := map[string]int{}
		for _, row := range w.Rows() {
			key := row.Key() + row.Tag()
			if _, known := firstPage[key]; !known && row.Tag() != "" {
				firstPage[key] = page
			}
			if screen[key+row.Position()]++; screen[key+row.Position()] > previous[key+row.Position()] && (row.Tag() == "" || firstPage[key] == page) {
				fresh = append(fresh, row)
			}
		}
		if err := use(fresh); err != nil {
			return err
		}
		more, turned, err := w.advance(ctx)
		if !more || err != nil {
			return err
		}
		if previous = screen; turned {
			previous, page = nil, page+1
		}
	}
}

// Rewind returns to the top of the list's first page.
func (w *Walk) Rewind(ctx context.Context) error {
	w.pages, w.seen = 1, map[uint64]bool{}
	if w.Tab().URL() != w.start {
		if err := w.Tab().Navigate(ctx, w.start); err != nil {
			return err
		}
	}
	err := w.refresh(ctx)
	// An application may keep the page's number to itself.
	for turns := 0; err == nil && w.List() != nil && w.StartsFirst && turns < maxScreens; turns++ {
		back, before := w.List().Pager(view.PreviousPage), w.signature()
		first := w.List().Pager(view.FirstPage)
		if back == nil {
			break
		}
		if first != nil {
			back = first
		}
		if err = w.act.Click(ctx, back); err == nil {
			var moved bool
			if moved, err = w.awaitRows(ctx, before, turnPatience); !moved {
				break
			}
		}
	}
	if err != nil || w.List() == nil {
		return err
	}
	return w.toStart(ctx, w.List())
}
