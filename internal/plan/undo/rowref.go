package undo

import (
	"errors"
	"slices"

	"errand/internal/page/trace"
	"errand/internal/page/view"
)

// moment says which of a row's two descriptions should fit the page.
type moment int

const (
	asLeft moment = iota // by the run
	asRestored
)

var (
	errRowMissing = errors.New("its row is no longer in the list, or has changed since")
	errRowTwins   = errors.New("its row cannot be told from another that reads the same")
)

// rowRef is a row of a list before a change and after it.
type rowRef struct {
	list          *view.Shape
	before, after trace.Row
	// gone is true if the list no longer showed it afterwards.
	gone bool
}

func refOf(change trace.RowChange) *rowRef {
	return &rowRef{change.List, change.Before, change.After, change.Gone}
}

func (r *rowRef) at(when moment) trace.Row {
	if when == asRestored {
		return r.before
	}
	return r.after
}

// hasTwins is true when nothing told the row from another at the time.
func (r *rowRef) hasTwins() bool { return !r.after.OwnTag && r.before.Twins+r.after.Twins > 0 }

// mayBe is false for rows that are known to be different ones.
func (r *rowRef) mayBe(other *rowRef) bool {
	for _, mine := range []trace.Row{r.before, r.after} {
		if related(mine, other.before) || related(mine, other.after) {
			return true
		}
	}
	return false
}

// related is true for what may be one row at two moments. A message keeps its texts, and may not keep its tag.
func related(a, b trace.Row) bool {
	switch {
	case a.Mail:
		return a.ReadsAs(b)
	case a.OwnTag && b.OwnTag:
		return a.Tag == b.Tag
	}
	return a.ReadsAs(b) || slices.ContainsFunc(a.Marks, func(mark string) bool { return slices.Contains(b.Marks, mark) })
}

// pick returns the index of the row among those of a list. It takes the row with the same texts. Failing that, it takes
// the one that has what the change left untouched and set the row apart, since a list may show the time of the last edit.
func (r *rowRef) pick(rows []trace.Row, when moment) (int, error) {
	if at, err := only(rows, r.at(when).Is); !errors.Is(err, errRowMissing) || r.after.Mail {
		return at, err
	}
	steady := slices.DeleteFunc(slices.Clone(r.before.Texts), func(text string) bool {
		return !slices.Contains(r.after.Texts, text)
	})
	return only(rows, func(row trace.Row) bool {
		has := func(text string) bool { return slices.Contains(row.Texts, text) }
		if r.after.OwnTag { // a tag may be only a position, so it is not enough
			return row.Tag == r.after.Tag && slices.ContainsFunc(r.at(when).Marks, has)
		}
		lacks := func(text string) bool { return !has(text) }
		isMark := func(text string) bool { return slices.Contains(r.before.Marks, text) }
		return row.Tag == r.after.Tag && slices.ContainsFunc(steady, isMark) && !slices.ContainsFunc(steady, lacks)
	})
}

// only returns the index of the one row that fits.
func only(rows []trace.Row, fits func(trace.Row) bool) (int, error) {
	at := slices.IndexFunc(rows, fits)
	switch {
	case at < 0:
		return -1, errRowMissing
	case slices.ContainsFunc(rows[at+1:], fits):
		return -1, errRowTwins
	}
	return at, nil
}

// showing returns the row with one value in the place of another, if just one of its texts is that value.
func showing(row trace.Row, old, now string) trace.Row {
	at := slices.Index(row.Texts, trace.Brief(old))
	if at < 0 || slices.Contains(row.Texts[at+1:], row.Texts[at]) {
		return row
	}
	if now != "" && slices.Contains(row.Marks, row.Texts[at]) {
		row.Marks = append(slices.Clip(row.Marks), trace.Brief(now))
	}
	row.Texts = slices.Clone(row.Texts)
	row.Texts[at] = trace.Brief(now)
	row.Texts = slices.DeleteFunc(row.Texts, func(text string) bool { return text == "" })
	return row
}
