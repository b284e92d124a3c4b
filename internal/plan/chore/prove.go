package chore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/page/trace"
	"errand/internal/plan/ground"
)

// errNotShown is for a write that the site has taken, and that reading back does not find.
var errNotShown = errors.New("the site does not show the change when it is read again, so look there")

// sameValue allows for what a site does to a value when it stores it: it writes 17.80 as 17.8.
func sameValue(a, b string) bool {
	first, isNumber := ground.Amount(a)
	second, bothAre := ground.Amount(b)
	isSameAs := func(read func(string) string) bool { return read(a) != "" && read(a) == read(b) }
	return isNumber && bothAre && first == second || sense.Fold(a) == sense.Fold(b) || isSameAs(ground.Day) || isSameAs(ground.Truth)
}

// readAgain reads a list on a page that has been loaded afresh. It may have lost all its rows.
func (d *doer) readAgain(ctx context.Context, s *source) (*source, error) {
	if err := d.settle(ctx); err != nil {
		return nil, err
	}
	now, err := d.read(ctx, s.place, maxPages)
	if now == nil {
		now = &source{place: s.place}
	}
	now.Related = s.Related
	return now, errors.Join(err, now.partial)
}

// settle lets the last write leave, and has the scout load its next page afresh.
func (d *doer) settle(ctx context.Context) error {
	if d.Main.HasLateWrites() {
		if _, _, err := d.Main.Do(ctx, trace.SettleTool, map[string]any{}); err != nil {
			return err
		}
	}
	v, err := d.scout(ctx)
	if err == nil && !v.IsScout {
		v.StandsAt(d.start) // to load the person's page again may lose what it shows
		d.outcome.Proved = false
		return nil
	}
	if err == nil {
		v.Forget()
	}
	return err
}

// proveAdded finds a new row with the values. Where no list shows the record, what the site has answered must do.
func (d *doer) proveAdded(ctx context.Context, list *source, entries []ground.Entry) error {
	if list == nil {
		d.outcome.Proved = d.outcome.Proved && showsAll(d.Main.Page().Content(), entries)
		return nil
	}
	now, err := d.readAgain(ctx, list)
	if err != nil {
		return err
	}
	old := list.identities()
	fresh := slices.DeleteFunc(now.All(), func(row int) bool { old[now.identity(row)]--; return old[now.identity(row)] >= 0 })
	isIt := func(row int) bool {
		return slices.ContainsFunc(entries, func(e ground.Entry) bool { return showsAll(now.Rows[row], []ground.Entry{e}) }) &&
			!slices.ContainsFunc(entries, func(e ground.Entry) bool { return now.contradicts(row, e) })
	}
	if slices.ContainsFunc(fresh, isIt) {
		return nil
	}
	if d.outcome.Proved = false; showsAll(d.Main.Page().Lines(), entries[:1]) && len(d.Main.Page().Alerts()) == 0 {
		return nil // the list may show only some of the records
	}
	return errNotShown
}

func (s *source) identities() map[string]int {
	counts := map[string]int{}
	for row := range s.Rows {
		counts[s.identity(row)]++
	}
	return counts
}

// contradicts is true if a row has a column for a field, and another value in it.
func (s *source) contradicts(row int, entry ground.Entry) bool {
	column := s.columnFor(entry)
	cell := s.Cell(row, column)
	if column == "" || entry.Field.Kind == ground.Toggle && ground.Truth(cell) == "" {
		return false
	}
	isPart := cell != "" && (sense.Holds(entry.Text, strings.TrimRight(cell, ".…")) || sense.Holds(cell, entry.Text))
	return !sameValue(cell, entry.Text) && !isPart
}

func showsAll(texts []string, entries []ground.Entry) bool {
	return !slices.ContainsFunc(entries, func(entry ground.Entry) bool {
		words := func(text string) string { return " " + strings.Join(sense.Words(text), " ") + " " }
		shows := func(text string) bool {
			showsWithoutMarkup := entry.Replaces != "" && strings.Contains(words(text), words(entry.Text))
			return sameValue(text, entry.Text) || sense.Holds(text, entry.Text) || showsWithoutMarkup
		}
		return entry.Field.Kind != ground.Toggle && !slices.ContainsFunc(texts, shows)
	})
}

// proveChanged reads each record back: in its row where that shows the fields, and else on its own page.
func (d *doer) proveChanged(ctx context.Context, c chosen, entries []ground.Entry) error {
	if c.OfPages {
		return d.provePages(ctx, c, entries)
	}
	now, err := d.readAgain(ctx, c.source)
	if err != nil {
		return err
	}
	for _, row := range c.Picked {
		at := c.successor(row, now, entries)
		switch {
		case at < 0: // the list may show only the records that are still to be dealt with
			d.outcome.Proved = false
		case entries[0].Field.Kind == ground.Command:
			if now.identity(at) == c.identity(row) {
				d.outcome.Proved = false
			}
		case now.has(at, entries):
		case slices.ContainsFunc(entries, func(e ground.Entry) bool { return now.contradicts(at, e) }):
			return fmt.Errorf("%s: %w", c.Label(row), errNotShown)
		default:
			if err := d.proveOnPage(ctx, now, at, entries); err != nil {
				return err
			}
		}
	}
	return nil
}

// successor finds a row in a later reading of its list, by the cells that were not to change, or else by one that only it
// had. It is -1 if there is none.
func (s *source) successor(row int, now *source, entries []ground.Entry) int {
	var kept, own []string
	for _, column := range s.Columns {
		cell := s.Cell(row, column)
		if slices.ContainsFunc(entries, func(e ground.Entry) bool { return s.columnFor(e) == column }) || ground.IsAge(cell) {
			continue
		}
		kept = append(kept, column)
		if cell != "" && !slices.ContainsFunc(s.All(), func(other int) bool { return other != row && s.Cell(other, column) == cell }) {
			own = append(own, column)
		}
	}
	alike := slices.DeleteFunc(now.All(), func(other int) bool {
		return slices.ContainsFunc(kept, func(column string) bool { return now.Cell(other, column) != s.Cell(row, column) })
	})
	if len(alike) == 1 {
		return alike[0]
	}
	return slices.IndexFunc(now.All(), func(other int) bool {
		return slices.ContainsFunc(own, func(column string) bool { return now.Cell(other, column) == s.Cell(row, column) })
	})
}

func (d *doer) proveOnPage(ctx context.Context, s *source, row int, entries []ground.Entry) error {
	v, err := d.scout(ctx)
	if err != nil {
		return err
	}
	if !v.IsScout {
		d.outcome.Proved = false
		return nil
	}
	record, err := s.open(ctx, v, row)
	if err != nil {
		d.outcome.Proved = false
		return ctx.Err()
	}
	if !showsAll(strings.Split(record.text(), "\n"), entries) {
		return fmt.Errorf("%s: %w", s.Label(row), errNotShown)
	}
	d.outcome.Proved = d.outcome.Proved && !slices.ContainsFunc(entries, func(e ground.Entry) bool { return e.Field.Kind == ground.Toggle })
	return nil
}

func (d *doer) provePages(ctx context.Context, c chosen, entries []ground.Entry) error {
	if err := d.settle(ctx); err != nil {
		return err
	}
	if entries[0].Field.Kind == ground.Command {
		d.outcome.Proved = false
		return nil
	}
	for _, row := range c.Picked {
		if err := d.proveOnPage(ctx, c.source, row, entries); err != nil {
			return err
		}
	}
	return nil
}

// proveRemoved finds that the rows have gone.
func (d *doer) proveRemoved(ctx context.Context, c chosen) error {
	if c.OfPages {
		return d.provePagesRemoved(ctx, c)
	}
	now, err := d.readAgain(ctx, c.source)
	if err != nil {
		return err
	}
	left := now.identities()
	for _, row := range c.Picked {
		if left[c.identity(row)] > 0 {
			return fmt.Errorf("%s: %w", c.Label(row), errNotShown)
		}
	}
	if len(now.Rows) != len(c.Rows)-len(c.Picked) {
		d.outcome.Proved = false
	}
	return nil
}

func (d *doer) provePagesRemoved(ctx context.Context, c chosen) error {
	if err := d.settle(ctx); err != nil {
		return err
	}
	v, err := d.scout(ctx)
	if err != nil {
		return err
	}
	for _, row := range c.Picked {
		route := c.pages[row].Route
		found, err := v.Results(ctx, route.Address, route.Search)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(found, route.Is) {
			return fmt.Errorf("%s: %w", c.Label(row), errNotShown)
		}
	}
	return nil
}
