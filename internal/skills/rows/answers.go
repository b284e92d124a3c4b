package rows

import (
	"context"
	"net/http"
	"regexp"
	"slices"
	"time"

	"errand/internal/browser"
	"errand/internal/data/extract"
	"errand/internal/data/pagedata"
	"errand/internal/page/view"
	"errand/internal/skills/session"
)

// answerWords stand in a claim that comes from the page's data.
const answerWords = "the total in its data"

// maxUnmatched bounds the records that are kept of arrays that have brought no row yet.
const maxUnmatched = 50_000

// answers is what a walk knows of the requests that its page makes.
type answers struct {
	// heard holds the numbers of those that have been read.
	heard map[int]bool
	// sources are the kinds of path that rows have come from, and origin the array that held them.
	sources []string
	origin  origin
	records map[origin][]pagedata.Record
	kept    int
	// total is the last that the origin has given.
	total view.Claim
	// missed are the requests for rows that have failed, and have not been made again.
	missed []browser.Request
}

// origin is an array in the answers from one kind of path.
type origin struct{ path, array string }

var digits = regexp.MustCompile(`\d+`)

// pathKind is the same for the requests for all pages of a list.
func pathKind(r browser.Request) string { return digits.ReplaceAllString(r.Path(), "") }

func (a *answers) hasSourceLike(r browser.Request) bool {
	return slices.Contains(a.sources, pathKind(r))
}

// forget drops the records, which another way through the list will bring again.
func (a *answers) forget() { a.records, a.kept, a.total, a.missed = nil, 0, view.Claim{}, nil }

// hearAnswers reads those that have come, and notes which of them has brought some rows.
func (w *Walk) hearAnswers(ctx context.Context, fresh []*view.Row) {
	a, isFirst := &w.answers, len(w.tally.gists) == len(fresh)
	if a.heard == nil {
		a.heard = map[int]bool{}
	}
	for _, r := range w.Tab().Fetches(0) {
		if a.heard[r.Number] || r.IsOpen() || r.WasStopped() && !r.HasFailed() {
			continue
		}
		a.heard[r.Number] = true
		a.missed = slices.DeleteFunc(a.missed, func(failed browser.Request) bool { return failed.URL == r.URL })
		if r.HasFailed() {
			if r.Status != http.StatusNotFound && !isFirst && w.mayBeForRows(r) {
				a.missed = append(a.missed, r)
			}
			continue
		}
		if r.HasJSON() {
			body, _ := w.Tab().Body(ctx, r, false) // without it, the screen is all there is
			for _, set := range pagedata.Read(body) {
				w.hearSet(origin{pathKind(r), set.Path}, set, fresh)
			}
		} else if !isFirst && len(fresh) > 0 && !a.hasSourceLike(r) {
			a.sources = append(a.sources, pathKind(r))
		}
	}
}

// missedRows returns an error if the page has gone on past rows that it did not get.
func (w *Walk) missedRows() error {
	if len(w.answers.missed) == 0 || w.tally.isComplete() || w.tally.limited {
		return nil
	}
	return passing{&session.FetchError{Failed: w.answers.missed}}
}

func (w *Walk) hearSet(from origin, set pagedata.Set, fresh []*view.Row) {
	a := &w.answers
	hasBroughtRows := (a.origin == (origin{}) || a.origin == from) && set.Shows(textsOf(fresh))
	if hasBroughtRows && a.origin != from {
		a.origin, a.sources = from, append(a.sources, from.path)
	}
	if a.origin != from && a.kept > maxUnmatched {
		return
	}
	if a.records == nil {
		a.records = map[origin][]pagedata.Record{}
	}
	a.records[from], a.kept = append(a.records[from], set.Records...), a.kept+len(set.Records)
	if a.origin != from {
		return
	}
	if !hasBroughtRows { // the page has asked ahead of what it draws
		w.tally.hasMore = w.tally.hasMore && set.More
		return
	}
	// A page that shows only some of what it has received may filter the list itself.
	showsAll := len(set.Records) <= len(fresh) || w.scrolls && len(w.seen) > w.pages
	claim := view.Claim{Count: set.Total, Words: answerWords, Sure: showsAll && set.Total > 0}
	w.tally.hearTotal(claim, a.total)
	a.total, w.tally.hasMore = claim, set.More && showsAll
}

func textsOf(rows []*view.Row) (texts [][]string) {
	for _, row := range rows {
		var cells []string
		for _, f := range row.Fields {
			cells = append(cells, f.Text)
		}
		texts = append(texts, cells)
	}
	return texts
}

// refine gives a table the exact values of the page's data, and returns the places of the columns that have changed.
func (w *Walk) refine(t *extract.Table) []int {
	a := &w.answers
	if a.origin != (origin{}) {
		return pagedata.Refine(t.Rows, a.records[a.origin], time.Now())
	}
	for _, records := range a.records { // rows of which every cell is shortened show no origin
		if len(records) != len(t.Rows) {
			continue
		}
		if places := pagedata.Refine(t.Rows, records, time.Now()); len(places) > 0 {
			return places
		}
	}
	return nil
}
