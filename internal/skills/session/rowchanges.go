package session

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/page/mailbox"
	"errand/internal/page/trace"
	"errand/internal/page/view"
)

const (
	// maxWatched bounds the rows that one call follows.
	maxWatched = 200
	// maxNews is the most rows that a list may gain at once for any of them to be taken for a form's doing.
	maxNews = 5
	// maxSeenLists is how many lists a session remembers, and maxSeenRows how long each may be.
	maxSeenLists = 8
	maxSeenRows  = 1000
)

// watchedRow is a row that a call may change.
type watchedRow struct {
	trace.RowChange
	// page is the latest that it was looked for on. screen has all the rows that it was last seen among.
	page     *view.Page
	screen   []trace.Row
	controls []*view.Element
}

// watch follows a row from now on, and returns its index.
func (log *changeLog) watch(page *view.Page, list *view.List, row *view.Row) int {
	log.catchUp(page)
	mail := mailbox.ListsMail(page, list)
	screen := trace.RowsOf(list, mail)
	now := trace.RowOf(row, mail).Among(screen)
	if at := slices.IndexFunc(log.rows, func(known *watchedRow) bool { return known.After.Is(now) }); at >= 0 {
		return at
	}
	change := trace.RowChange{List: list.Shape, Before: now, After: now}
	log.rows = append(log.rows, &watchedRow{RowChange: change, page: page, screen: screen, controls: row.Controls()})
	return len(log.rows) - 1
}

// watchSelected follows the rows that a toolbar's command would apply to.
func (log *changeLog) watchSelected(page *view.Page) {
	if len(page.Selected()) == 0 {
		return
	}
	list := listWithSelection(page)
	if list == nil {
		return
	}
	for _, row := range list.Rows {
		if row.Has("checked") && len(log.rows) < maxWatched {
			log.watch(page, list, row)
		}
	}
}

// listWithSelection is the page's main list if that has a selected row, or else the list of the first ticked box.
func listWithSelection(page *view.Page) *view.List {
	isSelected := func(row *view.Row) bool { return row.Has("checked") }
	if list := page.List(nil); list != nil && slices.ContainsFunc(list.Rows, isSelected) {
		return list
	}
	for _, e := range page.Controls(true) {
		if !e.Checked() {
			continue
		}
		if list, _ := page.ListAround(e); list != nil {
			return list
		}
	}
	return nil
}

func (w *watchedRow) catchUp(page *view.Page) {
	if w.page == page {
		return
	}
	list := page.ListLike(w.List)
	screen := trace.RowsOf(list, w.Before.Mail)
	at := w.After.Successor(w.screen, screen)
	w.page, w.controls = page, nil
	w.Gone, w.Left = at < 0 && list != nil, list == nil
	if at >= 0 {
		w.After, w.screen, w.controls = screen[at].Among(screen), screen, list.Rows[at].Controls()
	}
}

// seenList is the main list of a page that has been left or covered.
type seenList struct {
	address string
	shape   *view.Shape
	rows    []trace.Row
	whole   bool
}

// rememberList keeps a page's list if the present page no longer shows it.
func (s *Session) rememberList(page *view.Page) {
	if page == nil || page == s.page || s.page.SameDocument(page) && s.page.URL == page.URL && !s.page.AsksMore(page) {
		return
	}
	list := page.List(nil)
	if list == nil || len(list.Rows) > maxSeenRows {
		return
	}
	lists := s.recent.lists
	lists = lists[max(0, len(lists)+1-maxSeenLists):]
	s.recent.lists = append(lists, seenList{page.URL, list.Shape, trace.RowsOf(list, false), isWhole(list)})
}

// rowsSeenEarlier returns the rows that a list had before a form on another page, or over it, was submitted.
func (s *Session) rowsSeenEarlier(formPage *view.Page, list *view.List) (rows []trace.Row, seen bool) {
	if samePath(formPage.URL, s.page.URL) {
		if earlier := formPage.ListLike(list.Shape); earlier != nil {
			return trace.RowsOf(earlier, false), true
		}
	}
	for _, earlier := range slices.Backward(s.recent.lists) {
		if samePath(earlier.address, s.page.URL) && list.Whole().Address() == wholeOf(s.page.ListLike(earlier.shape)) {
			return earlier.rows, true
		}
	}
	// A list that has no rows is not recognised as one.
	return nil, formPage.URL == s.page.URL && len(list.Rows) == 1
}

func wholeOf(list *view.List) view.Address {
	if list == nil {
		return view.Address{}
	}
	return list.Whole().Address()
}

func samePath(a, b string) bool {
	a, _, _ = strings.Cut(a, "?")
	b, _, _ = strings.Cut(b, "?")
	return a == b
}

// newsOf is nil unless the present page has a list with a few new rows, one of which shows a text of the form.
func (s *Session) newsOf(formPage *view.Page, form *trace.Form) *trace.News {
	var values []string
	for _, field := range form.Fields {
		if field.Text && field.Value != "" {
			values = append(values, field.Value)
		}
	}
	list := s.page.ListShowing(func(text string) bool { return trace.IsMadeOf(trace.Brief(text), values) })
	if list == nil {
		return nil
	}
	before, seen := s.rowsSeenEarlier(formPage, list)
	after := trace.RowsOf(list, false)
	news := &trace.News{List: list.Shape, Unseen: !seen, Whole: isWhole(list)}
	for _, row := range before {
		if trace.CompareTags(row.Tag, news.LastTag) > 0 {
			news.LastTag = row.Tag
		}
	}
	for _, row := range after {
		if at := slices.IndexFunc(before, row.Is); at >= 0 {
			before = slices.Delete(slices.Clone(before), at, at+1)
			continue
		}
		if seen || row.Shows(values...) {
			news.Rows = append(news.Rows, row.Among(after))
		}
	}
	if len(news.Rows) == 0 || len(news.Rows) > maxNews || len(before) > maxNews {
		return nil
	}
	for _, row := range before {
		news.Lost = append(news.Lost, row.Tag)
	}
	return news
}

// isWhole is true for a list with no other pages.
func isWhole(list *view.List) bool {
	return list.Pager(view.NextPage) == nil && list.Pager(view.PreviousPage) == nil && list.Pager(view.LoadMore) == nil
}

var digits = regexp.MustCompile(`\d+`)

// landingOf is nil unless a form has led to another address, where one of its texts is in the heading or the title.
func (s *Session) landingOf(formPage *view.Page, form *trace.Form) *trace.Landing {
	if formPage.URL == s.page.URL {
		return nil
	}
	heading := s.page.MainHeading() + "\n" + s.page.Title
	named := slices.IndexFunc(form.Fields, func(field trace.Field) bool {
		return field.Text && field.Value != "" && sense.Holds(heading, field.Value)
	})
	sums := trace.SumsOf(s.page)
	if named < 0 || len(sums) > maxSeenRows {
		return nil
	}
	leadsHere := func(row trace.Row) bool { return row.Tag != "" && strings.HasPrefix(s.page.URL, row.Tag) }
	leadsToSuch := func(row trace.Row) bool {
		pattern := digits.ReplaceAllString(row.Tag, "0")
		return row.Tag != "" && strings.HasPrefix(digits.ReplaceAllString(s.page.URL, "0"), pattern)
	}
	unlisted := slices.ContainsFunc(s.recent.lists, func(list seenList) bool {
		return list.whole && !strings.Contains(list.address, "?") &&
			slices.ContainsFunc(list.rows, leadsToSuch) && !slices.ContainsFunc(list.rows, leadsHere)
	})
	return &trace.Landing{Name: form.Fields[named].Value, Sums: sums, Unlisted: unlisted}
}

// chosenFor is what has been chosen in the one dropdown list beside a button, or empty.
func chosenFor(button *use) string {
	fields := button.page.SettingOf(button.element).Fields
	lists := slices.DeleteFunc(fields, func(e *view.Element) bool { return !e.IsSelect() })
	if len(lists) != 1 {
		return ""
	}
	return lists[0].Held()
}

// moveOf is nil unless a use names a folder of the page before or after it.
func moveOf(u *use, after *view.Page) *trace.Move {
	name := u.element.Name()
	switch {
	case u.Kind == trace.Enter, u.Text, u.Toggle:
		return nil
	case u.Kind == trace.Fill:
		name = u.After
	case mailbox.Move.MatchString(name):
		name = chosenFor(u)
	case !u.element.IsIcon():
		name = u.element.Caption()
	}
	move := &trace.Move{}
	for _, page := range []*view.Page{u.page, after} {
		if folder := mailbox.Folder(page, mailbox.Destination(name)); folder != nil && move.From == "" {
			move.To, move.From = cmp.Or(move.To, folder.Caption()), mailbox.OpenFolder(page, folder)
		}
	}
	if move.To == "" {
		return nil
	}
	return move
}
