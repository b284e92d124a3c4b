package rows

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/internal/skills/session"
)

// NoListError says that a page has no list, or not the one that was named.
type NoListError string

func (e NoListError) Error() string { return string(e) }

const errNoList = NoListError("no table or list was found there: name one, or a row of it, as target")

// Which says what list of a page is meant. Its zero value means the main one.
type Which struct {
	// Target is the list or a row of it, and List its name, a column that only it has, or its number.
	Target, List string
	// NoGuess refuses a page that has several main lists.
	NoGuess bool
}

// findList returns the list, once the page has had its time to draw it.
func (s *Skill) findList(ctx context.Context, which Which) (*view.List, error) {
	if which.Target != "" && which.List != "" {
		return nil, errors.New("give target or list, not both")
	}
	if err := s.awaitAnyList(ctx); err != nil {
		return nil, err
	}
	e, err := s.LocatePart(ctx, which.Target, (*view.Page).DescribeList)
	switch {
	case err != nil:
		return nil, err
	case which.List != "":
		return pickList(s.Page(), which.List)
	case e == nil && which.NoGuess && s.Page().RivalLists() != nil:
		return nil, fmt.Errorf("the page has several lists: choose one with list (--list), by its name or number.\n%s", describeLists(s.Page()))
	}
	list := s.Page().List(e)
	if failed := s.FailedFetches(0); list == nil && slices.ContainsFunc(failed, s.IsSitesFault) {
		return nil, fmt.Errorf("no table or list was found, and %w", &session.FetchError{Failed: failed})
	}
	if list == nil && guard.SignInCueOf(s.Page()) >= guard.CueForm {
		return nil, NoListError("no table or list was found, and the page asks to sign in: do that with `errand login`")
	}
	if list == nil {
		return nil, errNoList
	}
	return list, nil
}

// awaitAnyList waits for the page's requests, and for its timers and its signs of loading unless it has records.
// A list of single texts may be only a part of the page's frame, with the real one still to come.
func (s *Skill) awaitAnyList(ctx context.Context) error {
	if _, err := s.Look(ctx); err != nil {
		return err
	}
	isOver := func() bool {
		list := s.Page().ListOfAtLeast(1)
		return list != nil && (list.Shape.IsTable || len(list.Rows[0].Fields) > 1) || slices.ContainsFunc(s.FailedFetches(0), s.IsSitesFault)
	}
	if err := s.AwaitTimers(ctx, isOver); err != nil {
		return err
	}
	err := s.AwaitLoading(ctx, func() bool { return !isOver() && s.Page().AwaitsContent() })
	if errors.Is(err, session.ErrStillLoading) && s.Page().ListOfAtLeast(1) != nil {
		return nil // the walk tells whether that sign is the list's
	}
	return err
}

// inPageOrder lists a page's lists from the top down, so that their numbers do not change with their lengths.
// One that is made of others comes after them.
func inPageOrder(page *view.Page) []*view.List {
	lists := page.Lists()
	slices.SortStableFunc(lists, (*view.List).ComparePlace)
	joined := slices.DeleteFunc(slices.Clone(lists), func(list *view.List) bool { return !list.IsJoined() })
	return append(slices.DeleteFunc(lists, (*view.List).IsJoined), joined...)
}

func pickList(page *view.Page, wanted string) (*view.List, error) {
	lists := inPageOrder(page)
	number, _ := strconv.Atoi(wanted)
	tests := []func(i int) bool{
		func(i int) bool { return sense.Fold(lists[i].Name()) == sense.Fold(wanted) },
		func(i int) bool { return i+1 == number },
		func(i int) bool { return number == 0 && sense.Holds(lists[i].Name(), wanted) },
		func(i int) bool {
			return slices.ContainsFunc(lists[i].Shape.Columns(), func(column string) bool { return sense.Fold(column) == sense.Fold(wanted) })
		},
	}
	for _, fits := range tests {
		var found []*view.List
		for i, list := range lists {
			if fits(i) {
				found = append(found, list)
			}
		}
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			return nil, fmt.Errorf("%q fits %d lists: give its number.\n%s", wanted, len(found), describeLists(page))
		}
	}
	if len(lists) == 0 {
		return nil, errNoList
	}
	return nil, NoListError(fmt.Sprintf("the page has no list %q. It has:\n%s", wanted, describeLists(page)))
}

// maxDescribed bounds the lists that a message names.
const maxDescribed = 12

func describeLists(page *view.Page) string {
	var lines []string
	for i, list := range inPageOrder(page) {
		about := strings.Join(list.Shape.Columns(), ", ")
		if about == "" && len(list.Rows) > 0 {
			about = list.Rows[0].Text()
		}
		if list.IsJoined() {
			about = "the groups together, with " + about
		}
		if i < maxDescribed {
			lines = append(lines, fmt.Sprintf("%d. %s, %s: %s", i+1, nameOf(list), session.Count(len(list.Rows), "row"), view.Inline(about, 80)))
		}
	}
	return strings.Join(lines, "\n")
}

// nameOf is such as `the table "Orders"`.
func nameOf(list *view.List) string {
	kind := "the list"
	if list.Shape.IsTable {
		kind = "the table"
	}
	if list.Name() == "" {
		return kind
	}
	return fmt.Sprintf("%s %q", kind, list.Name())
}
