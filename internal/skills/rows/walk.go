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
	// loadingPatience is how long more rows are awaited from a page that says it is loading them,
	// and turnPatience from one that says nothing after a click for more.
	loadingPatience = 15 * time.Second
	turnPatience    = 1500 * time.Millisecond
)

var errNoList = errors.New("no table or list was found there: name one, or a row of it, as target")

// walk goes through a list across next-page links, "load more", infinite scrolling and virtual rows.
type walk struct {
	*Skill
	shape *view.Shape
	list  *view.List // on the latest look; nil if that page has none

	mail        bool
	home        *browser.Tab
	start       string
	startsFirst bool // no page comes before the start
	pages       int
	maxPages    int // zero for all
	seen        map[uint64]bool
	// scrolls is false once a page has shown that scrolling brings no rows.
	scrolls bool
	// plainLinks is true once the link to the next page has been seen to load it like any address.
	plainLinks bool
	readsOnly  bool
	// cut says why the walk ended before the list may have.
	cut string
}

// startWalk finds the list at the target, or the page's main one, and goes to its top.
func (s *Skill) startWalk(ctx context.Context, target string, maxPages int) (*walk, error) {
	e, err := s.LocatePart(ctx, target, (*view.Page).DescribeList)
	if err != nil {
		return nil, err
	}
	list := s.Page().List(e)
	if list == nil {
		return nil, errNoList
	}
	w := &walk{Skill: s, shape: list.Shape, list: list, home: s.Tab(), start: s.Tab().URL(), pages: 1, maxPages: maxPages, scrolls: true, seen: map[uint64]bool{}}
	w.startsFirst = list.Pager(view.PreviousPage) == nil
	if err := s.Tab().Park(ctx); err != nil {
		return nil, err
	}
	if err := w.reveal(ctx, list.Whole(), browser.PaneStart); err != nil {
		return nil, err
	}
	w.mail = w.list != nil && mailbox.ListsMail(s.Page(), w.list)
	return w, nil
}

func (w *walk) refresh(ctx context.Context) error {
	page, err := w.Look(ctx)
	if err == nil {
		w.list = page.ListLike(w.shape)
	}
	return err
}

func (w *walk) reveal(ctx context.Context, e *view.Element, spot browser.Spot) error {
	if err := w.Tab().Reveal(ctx, e, spot); err != nil {
		return err
	}
	return w.refresh(ctx)
}

func (w *walk) rows() []*view.Row {
	if w.list == nil {
		return nil
	}
	return w.list.Rows
}

// signature is the same for screens with the same rows.
func (w *walk) signature() uint64 {
	sum := fnv.New64a()
	for _, row := range w.rows() {
		fmt.Fprint(sum, row.Key(), row.Tag())
	}
	return sum.Sum64()
}

// awaitRows reports whether other rows have come, and waits for them for as long as there is hope.
func (w *walk) awaitRows(ctx context.Context, before uint64, patience time.Duration) (bool, error) {
	for started := time.Now(); ; {
		arrived, waited := len(w.rows()) > 0 && w.signature() != before, time.Since(started)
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
func (w *walk) advance(ctx context.Context) (more, turned bool, err error) {
	if len(w.rows()) == 0 {
		return false, false, nil
	}
	before := w.signature()
	if w.seen[before] = true; len(w.seen) > maxScreens {
		return false, false, fmt.Errorf("the list goes on past %d pages or screens", maxScreens)
	}
	if w.scrolls {
		if more, err = w.scrollOn(ctx, before); more || err != nil || w.list == nil {
			return more, false, err
		}
	}
	extend, next := w.list.Pager(view.LoadMore), w.list.Pager(view.NextPage)
	if (extend != nil || next != nil) && w.pages == w.maxPages {
		w.cut = fmt.Sprintf("The list goes on after page %d.", w.pages)
		return false, false, nil
	}
	if extend != nil && next == nil {
		if err = w.press(ctx, extend); err == nil {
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
func (w *walk) scrollOn(ctx context.Context, before uint64) (more bool, err error) {
	for _, spot := range []browser.Spot{browser.ElementOnTop, browser.PaneEnd} {
		if rows := w.rows(); len(rows) > 0 {
			if err = w.reveal(ctx, rows[len(rows)-1].Element(), spot); err == nil {
				more, err = w.awaitRows(ctx, before, 0)
			}
		}
		if more || err != nil || w.list == nil || w.list.Pager(view.NextPage) != nil {
			break
		}
	}
	w.scrolls = more || len(w.seen) > w.pages
	return more, err
}

func (w *walk) press(ctx context.Context, control *view.Element) error {
	if err := w.act.Click(ctx, control); err != nil {
		return err
	}
	w.list = w.Page().ListLike(w.shape)
	return nil
}

func (w *walk) follow(ctx context.Context, address string) error {
	if err := w.Tab().Navigate(ctx, address); err != nil {
		return err
	}
	if !w.readsOnly {
		return w.refresh(ctx)
	}
	err := w.Glance(ctx)
	if err == nil {
		w.list = w.Page().ListLike(w.shape)
	}
	return err
}

func (w *walk) turn(ctx context.Context, next *view.Element, before uint64) (more bool, err error) {
	left, address := w.Page(), next.Link()
	if w.plainLinks && strings.HasPrefix(address, "http") && guard.Click(left.SettingOf(next)).Harmless() {
		err = w.follow(ctx, address)
	} else {
		err = w.press(ctx, next)
		w.plainLinks = err == nil && !w.Page().SameDocument(left) && w.Tab().URL() == address
	}
	if status := w.Tab().Status(); err == nil && (status >= http.StatusBadRequest || strings.HasPrefix(w.Tab().URL(), "chrome-error:")) {
		err = fmt.Errorf("it did not load (%d %s)", status, http.StatusText(status))
	} else if err == nil {
		err = w.Tab().CutShort()
	}
	if err == nil && !continues(left, w.Page()) {
		w.list, w.cut = nil, fmt.Sprintf("%s leads to another subject, which was left out.", next)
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
	case w.list == nil:
		w.cut = fmt.Sprintf("The page after the last has no such list: %s.", w.Page().Heading())
	}
	if more && w.scrolls {
		err = w.reveal(ctx, w.list.Whole(), browser.PaneStart)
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
func (w *walk) visit(ctx context.Context, use func(fresh []*view.Row) error) error {
	var previous map[string]int
	firstPage := map[string]int{}
	for page := 0; ; {
		var fresh []*view.Row
		screen := map[string]int{}
		for _, row := range w.rows() {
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

// rewind returns to the top of the list's first page.
func (w *walk) rewind(ctx context.Context) error {
	w.pages, w.seen = 1, map[uint64]bool{}
	if w.Tab().URL() != w.start {
		if err := w.Tab().Navigate(ctx, w.start); err != nil {
			return err
		}
	}
	err := w.refresh(ctx)
	// An application may keep the page's number to itself.
	for turns := 0; err == nil && w.list != nil && w.startsFirst && turns < maxScreens; turns++ {
		back, before := w.list.Pager(view.PreviousPage), w.signature()
		first := w.list.Pager(view.FirstPage)
		if back == nil {
			break
		}
		if first != nil {
			back = first
		}
		if err = w.press(ctx, back); err == nil {
			var moved bool
			if moved, err = w.awaitRows(ctx, before, turnPatience); !moved {
				break
			}
		}
	}
	if err != nil || w.list == nil {
		return err
	}
	return w.reveal(ctx, w.list.Whole(), browser.PaneStart)
}
