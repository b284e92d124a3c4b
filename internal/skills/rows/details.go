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

func openWeb(ctx context.Context, tab *browser.Tab, address string) error {
	if !strings.HasPrefix(address, "http") {
		return errors.New("it has no link to a page")
	}
	if err := tab.Navigate(ctx, address); err != nil {
		return err
	}
	if status := tab.Status(); status >= http.StatusBadRequest {
		return fmt.Errorf("%s answered %d %s", view.Inline(address, 200), status, http.StatusText(status))
	}
	return tab.CutShort()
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
		}
		shaped.Add(cells)
		s.Progress(ctx, "%d of %d rows filled in", r+1, len(rows.Rows))
	}
	if missing := slices.Sorted(maps.Keys(unfound)); stopped == nil && len(missing) > 0 && len(rows.Rows) > 0 {
		stopped = fmt.Errorf("nothing was found for %s: the rows have %s; give a column, a label on the page with detail, or set up a model",
			strings.Join(missing, ", "), strings.Join(rows.Columns, ", "))
	}
	rows.Table = shaped
	return stopped
}

func (s *Skill) findFields(ctx context.Context, tab *browser.Tab, address string, detail bool, text string, wanted, values map[string]string) error {
	if detail {
		if err := openWeb(ctx, tab, address); err != nil {
			return err
		}
		page, err := tab.Look(ctx, s.Mask())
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
