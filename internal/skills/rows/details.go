package rows

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"errand/internal/browser"
	"errand/internal/data/extract"
	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/internal/skills/session"
)

// harmlessLink is the address of the row's own page, unless opening it would have an effect.
func (w *Walk) harmlessLink(row *view.Row) string {
	if link := row.MainLink(); link != nil && guard.Click(w.Page().SettingOf(link)).Harmless() {
		return link.Link()
	}
	return ""
}

// errNoPage is the failure of a row whose page does not exist. That is a fact about the row, and the others go on.
var errNoPage = errors.New("it has no page")

// openDetail opens a row's own page and looks at it. It asks once more for one that has failed.
func (s *Skill) openDetail(ctx context.Context, tab *browser.Tab, address string) (page *view.Page, err error) {
	if !strings.HasPrefix(address, "http") {
		return nil, fmt.Errorf("%w: it has no link", errNoPage)
	}
	if page, err = s.tryDetail(ctx, tab, address); !errors.As(err, new(passing)) {
		return page, err
	}
	pause, _ := tab.Throttled(false)
	if err := browser.Pause(ctx, min(max(pause, retryPause), maxRetryPause)); err != nil {
		return nil, err
	}
	return s.tryDetail(ctx, tab, address)
}

func (s *Skill) tryDetail(ctx context.Context, tab *browser.Tab, address string) (*view.Page, error) {
	if err := tab.Navigate(ctx, address); err != nil {
		return nil, err
	}
	answered := fmt.Sprintf("%s answered %d %s", view.Inline(address, 200), tab.Status(), http.StatusText(tab.Status()))
	switch status := tab.Status(); {
	case status == http.StatusNotFound, status == http.StatusGone:
		return nil, fmt.Errorf("%w: %s", errNoPage, answered)
	case status >= http.StatusBadRequest:
		return nil, passing{errors.New(answered)}
	case tab.CutShort() != nil:
		return nil, passing{tab.CutShort()}
	}
	wasBusy := tab.Busy() // before the look, which may lack an answer that comes meanwhile
	page, err := tab.Look(ctx, s.Mask())
	for started := time.Now(); err == nil && (wasBusy || tab.Busy() || page.AwaitsContent()) && time.Since(started) < latePatience; {
		if err = browser.Pause(ctx, session.WaitPoll); err == nil {
			wasBusy = tab.Busy()
			page, err = tab.Look(ctx, s.Mask())
		}
	}
	if err == nil && guard.SignInCueOf(page) >= guard.CueForm && guard.OnlySignsIn(page) {
		return nil, session.NeedsPerson(view.Inline(address, 200) + " asks to sign in: run `errand login`, and collect again")
	}
	return page, err
}

// enrich adds to the rows what takes a visit to other pages, or a model.
func (s *Skill) enrich(ctx context.Context, rows *collected, args extractArgs) error {
	work := func(tab *browser.Tab) error {
		if args.Links == "final" {
			if err := s.followLinks(ctx, tab, rows); err != nil {
				return err
			}
		}
		if len(args.Fields) == 0 {
			return nil
		}
		return s.fillFields(ctx, tab, rows, args)
	}
	if args.Links == "final" || args.Detail {
		return s.InSpareTab(ctx, work)
	}
	return work(nil)
}

// followLinks replaces each link by where it ends up. One that cannot be opened stays as it is.
func (s *Skill) followLinks(ctx context.Context, tab *browser.Tab, t *collected) error {
	final := map[string]string{}
	for column, name := range t.Columns {
		for r := 0; r < len(t.Rows) && strings.HasSuffix(" "+name, " "+LinkColumn); r++ {
			address, row := t.Rows[r][column], t.Rows[r]
			if t.commands[address] || !strings.HasPrefix(address, "http") {
				continue
			}
			if final[address] == "" {
				err := tab.Navigate(ctx, address)
				if final[address] = address; session.EndsAll(ctx, err) {
					return err
				}
				if requests := tab.Requests(false); err == nil && tab.Status() != 0 {
					final[address] = tab.URL()
				} else if err != nil && len(requests) > 0 && requests[len(requests)-1].Kind == "Document" {
					final[address] = requests[len(requests)-1].URL // the last hop is known even if it is down
				}
				s.Progress(ctx, "%s followed", session.Count(len(final), "link"))
			}
			row[column] = final[address]
		}
	}
	return nil
}

// fillFields replaces the columns by the fields that were asked for. Each is taken from the row's
// column of that name, or from beside its label on the row's page, and only then by a model.
func (s *Skill) fillFields(ctx context.Context, tab *browser.Tab, rows *collected, args extractArgs) (stopped error) {
	names := slices.Sorted(maps.Keys(args.Fields))
	places := map[string]int{}
	for _, name := range names {
		if places[name] = extract.Find(rows.Columns, args.Fields[name]); places[name] < 0 {
			places[name] = extract.Find(rows.Columns, name)
		}
	}
	// The row's own columns keep their order, and the others, at -1, come after them.
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(uint(places[a]), uint(places[b])) })
	shaped, unfound := &extract.Table{Columns: slices.Clone(names)}, map[string]string{}
	maps.Copy(unfound, args.Fields)
	var unread error
	for r, row := range rows.Rows {
		values, wanted := map[string]string{}, map[string]string{}
		for _, name := range names {
			if places[name] >= 0 {
				values[name] = row[places[name]]
			} else {
				wanted[name] = args.Fields[name]
			}
		}
		var err error
		if len(wanted) > 0 && stopped == nil {
			err = s.findFields(ctx, tab, rows.pages[r], args.Detail, strings.Join(row, " | "), wanted, values)
		}
		var cells []extract.Cell
		for _, name := range names {
			if cells = append(cells, extract.Cell{Column: name, Text: values[name]}); values[name] != "" {
				delete(unfound, name)
			}
		}
		if session.EndsAll(ctx, err) && !errors.Is(err, session.ErrNoModel) {
			stopped = err
		} else if err != nil && !errors.Is(err, session.ErrNoModel) {
			cells = append(cells, extract.Cell{Column: "error", Text: err.Error()})
			if unread == nil && !errors.Is(err, errNoPage) {
				unread = fmt.Errorf("the fields of row %d could not be read: %w", r+1, err)
			}
		}
		shaped.Add(cells)
		s.Progress(ctx, "%d of %d rows filled in", r+1, len(rows.Rows))
	}
	stopped = cmp.Or(stopped, unread)
	if missing := slices.Sorted(maps.Keys(unfound)); stopped == nil && len(missing) > 0 && len(rows.Rows) > 0 {
		stopped = fmt.Errorf("nothing was found for %s: the rows have %s; give a column, a label on the page with detail, or set up a model",
			strings.Join(missing, ", "), strings.Join(rows.Columns, ", "))
	}
	rows.Table = shaped
	return stopped
}

func (s *Skill) findFields(ctx context.Context, tab *browser.Tab, address string, detail bool, text string, wanted, values map[string]string) error {
	if detail {
		page, err := s.openDetail(ctx, tab, address)
		if err != nil {
			return err
		}
		for name, label := range wanted {
			if values[name] = page.Labelled(label); values[name] == "" {
				values[name] = page.Labelled(name)
			}
			if values[name] != "" {
				delete(wanted, name)
			}
		}
		text += "\n" + page.Text()
	}
	if len(wanted) == 0 {
		return nil
	}
	found, err := s.PickOut(ctx, text, wanted)
	maps.Copy(values, found)
	return err
}
