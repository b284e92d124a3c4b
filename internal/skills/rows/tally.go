package rows

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"errand/internal/page/view"
	"errand/internal/skills/session"
)

// tally is the evidence that one way through a list has gathered: which rows it has seen, and what the page has
// said of their number.
type tally struct {
	startsFirst, dropsRepeats bool
	// gists has a text for each row that was admitted, and firstScreen for those on the first.
	gists, firstScreen []string
	// page counts the turns, and sizes the rows of each page.
	page  int
	sizes []int
	// before counts the rows of all pages but the present one.
	before int
	// screen counts the rows of the last screen by what they say, and places holds where each row was first seen.
	screen map[string]int
	places map[string]place
	// keepsRows is true while the page has grown and still shows all its rows.
	keepsRows bool
	// moved counts the rows that have come again in another place, as when a list is sorted anew between its pages.
	moved int
	// kept has the gists of those repeats that were admitted, since they may be other rows that only look the same.
	kept []string
	// displaced counts those that were passed over, and are neither pinned nor the last of the page before. Each has
	// taken the place of a row that may be on no page.
	displaced int

	// skipped is how many rows come before the first that was seen. It is below zero if that is not known.
	skipped  int
	hasHeard bool
	// latest is what the last screen said, and total the best claim for the list's length.
	latest view.Standing
	total  view.Claim
	// hasMore is true if the latest answer with rows said that there are more.
	hasMore bool
	// totalChanged is true if the list has grown or shrunk on the way, and pagesCount once a page's number has gone up.
	totalChanged, pagesCount bool
	// startChanged is true if the first page had other rows afterwards.
	startChanged bool
	// pages counts the turns and the times that more rows were asked for, once the end is reached.
	pages int
	// limited is true if the walk has stopped at the most pages that it may read.
	limited bool
}

type place struct{ page, index int }

func newTally() *tally { return &tally{sizes: []int{0}, places: map[string]place{}} }

// gistOf is a row's first text. Unlike all of them, that is the same when a price or a token in the row has changed.
func gistOf(row *view.Row, number int) string {
	gist, _, _ := strings.Cut(withoutNumber(row.Key(), number), "\x00")
	return gist
}

func gistsOf(rows []*view.Row) (gists []string) {
	for i, row := range rows {
		gists = append(gists, gistOf(row, i+1))
	}
	return gists
}

// withoutNumber takes from a row's key a first text that only gives its place in the list.
func withoutNumber(key string, number int) string {
	if first, rest, _ := strings.Cut(key, "\x00"); strings.Trim(first, "#.") == strconv.Itoa(number) && rest != "" {
		return rest
	}
	return key
}

// admit returns the rows of a screen that were not on the one before. A row that a later page repeats, with the
// same id or link, is passed over.
func (t *tally) admit(rows []*view.Row) (fresh []*view.Row) {
	screen := map[string]int{}
	for _, row := range rows {
		drawn := row.Key() + row.Tag() + row.Position()
		if screen[drawn]++; screen[drawn] > t.screen[drawn] && t.admitNew(row) {
			fresh = append(fresh, row)
		}
	}
	t.keepsRows = t.screen != nil && len(rows) == t.sizes[t.page]
	if t.screen = screen; t.firstScreen == nil {
		t.firstScreen = gistsOf(rows)
	}
	return fresh
}

func (t *tally) admitNew(row *view.Row) bool {
	number, here := t.before+t.sizes[t.page]+1, place{t.page, t.sizes[t.page]}
	t.sizes[t.page]++
	identity := withoutNumber(row.Key(), number) + row.Tag()
	first, isKnown := t.places[identity]
	if !isKnown {
		t.places[identity] = here
	}
	if isKnown && first.page != here.page {
		isPinned := first.index == here.index
		isOverlap := here.index == 0 && first == place{t.page - 1, t.sizes[t.page-1] - 1}
		if !isPinned || row.Tag() == "" {
			t.moved++
		}
		if !isPinned && !isOverlap && (row.Tag() != "" || t.dropsRepeats) {
			t.displaced++
		}
		if row.Tag() != "" || t.dropsRepeats {
			return false
		}
		t.kept = append(t.kept, gistOf(row, number))
	}
	t.gists = append(t.gists, gistOf(row, number))
	return true
}

// turn comes before the rows of another page.
func (t *tally) turn() {
	t.before += t.sizes[t.page]
	t.page, t.sizes, t.screen, t.hasMore = t.page+1, append(t.sizes, 0), nil, false
}

// hear notes what a screen says.
func (t *tally) hear(s view.Standing) {
	if !t.hasHeard && !t.startsFirst {
		t.skipped = s.From - 1
	}
	t.pagesCount = t.pagesCount || t.latest.Page > 0 && s.Page == t.latest.Page+1
	// A number that stays while pages turn, or rows are added, is not about one of them.
	hasStayed := s.Rows.Count == t.latest.Rows.Count && s.Rows.Count > 0 && t.page > 0
	s.Rows.Sure = s.Rows.Sure || hasStayed && s.Rows.Count == len(t.gists)+t.skipped
	t.hearTotal(s.Rows, t.latest.Rows)
	t.latest, t.hasHeard = s, true
}

// hearTotal takes a claim, which follows an earlier one from the same place.
func (t *tally) hearTotal(claim, earlier view.Claim) {
	if claim.Sure && earlier.Sure && claim.Count != earlier.Count && t.page > 0 {
		t.totalChanged = true
	}
	if claim.Count > 0 {
		t.total = claim.Stronger(t.total)
	}
}

// expected is how many rows the walk should see, or zero if that is not known.
func (t *tally) expected() int {
	if t.skipped < 0 {
		return 0
	}
	return max(0, t.total.Count-t.skipped)
}

// isComplete is true once as many rows have been seen as the page says there are, and nothing says otherwise.
func (t *tally) isComplete() bool {
	return t.total.Sure && t.expected() == len(t.gists) && t.page+t.sizes[0] > 0 && !t.saysMore() && t.isCertain()
}

// isCertain is false while the total may be only the number of the rows that are shown.
func (t *tally) isCertain() bool {
	return t.latest.To > 0 || t.expected() > t.sizes[0] || t.total.Count > len(t.firstScreen) || t.total.Words == answerWords
}

// isOnLastPage is true if the page says so.
func (t *tally) isOnLastPage() bool {
	s := t.latest
	return s.To > 0 && s.Rows.Sure && s.To == s.Rows.Count && !t.saysMore() && t.page > 0
}

// saysMore is true if anything on the page hints that rows are missing.
func (t *tally) saysMore() bool {
	return t.expected() > len(t.gists)+t.moved || t.latest.Page < t.latest.Pages.Count || t.hasMore
}

// lastPageIsShort is true if the latest page has fewer rows than the one before it, as only a last page does.
func (t *tally) lastPageIsShort() bool { return t.page > 0 && t.sizes[t.page] < t.sizes[t.page-1] }

var errMoreInAnswer = errors.New("the site's last answer says that more rows follow, and errand found no way to them")

// shortfall is the error of a walk that has seen less than the page says there is.
func (t *tally) shortfall() error {
	s, rows := t.latest, len(t.gists)
	switch {
	case t.limited:
		return nil
	case t.expected() > rows && (t.total.Sure || t.moved > 0):
		return fmt.Errorf("errand found %d of the %s that the page has by its own word (%q)", rows, session.Count(t.expected(), "row"), t.total.Words)
	case s.To > 0 && s.Rows.Sure && s.To < s.Rows.Count && t.skipped < 0:
		return fmt.Errorf("errand found no way on from %q", s.Rows.Words)
	case s.Page < s.Pages.Count && (s.Pages.Sure || t.pagesCount) && (!t.total.Sure || t.expected() != rows):
		return fmt.Errorf("errand found no way on from page %d of %d", s.Page, s.Pages.Count)
	case t.hasMore && (!t.total.Sure || t.expected() != rows):
		return errMoreInAnswer
	}
	return nil
}

// isLike is true if the list is as an earlier way through it found it, but for rows that have come in at its top.
func (t *tally) isLike(earlier *tally) bool {
	added := len(t.gists) - len(earlier.gists)
	return added >= 0 && slices.Equal(t.gists[added:], earlier.gists)
}

func (t *tally) pageCount() int { return max(t.pages, t.page+1) }
