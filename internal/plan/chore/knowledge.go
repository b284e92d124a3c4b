package chore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/data/terms"
	"errand/internal/page/mailbox"
	"errand/internal/page/view"
	"errand/internal/plan/ground"
	"errand/internal/plan/intent"
	"errand/internal/plan/sitemap"
	"errand/internal/skills/rows"
	"errand/internal/skills/session"
)

// source is the records of one list, or the pages that a search has found.
type source struct {
	ground.Table
	place sitemap.Place
	// kind and items find a list's rows again.
	kind  rows.ListKind
	items []*rows.Item
	// pages are in the order of the rows.
	pages []sitemap.Document
	// partial says why there may be further rows, or is nil.
	partial error
}

// knowledge is what one chore has read of its site.
type knowledge struct {
	lists []*source
	// hasAll is true once the lists of the whole map have been read, and isExplored once that map is today's.
	hasAll, isExplored bool
	pages              map[string]sitemap.Document
}

// maxPages is how far a list is read, and fewPages how far while it is not known to be the one.
const (
	maxPages = 100
	fewPages = 3
)

// scout is the person's own browser where there is no other, or nothing to explore.
func (d *doer) scout(ctx context.Context) (*sitemap.Visitor, error) {
	if d.Scout == nil || !d.isApplication {
		return d.Main, nil
	}
	return d.Scout(ctx)
}

// read returns the rows of a place as they are now, or nil if it has none.
func (d *doer) read(ctx context.Context, place sitemap.Place, pages int) (*source, error) {
	v, err := d.scout(ctx)
	if err != nil {
		return nil, err
	}
	page, err := v.Go(ctx, place.Route)
	if err != nil {
		return nil, err
	}
	list := sitemap.RecordsOn(page)
	if list == nil {
		return nil, nil
	}
	s := &source{place: place, kind: rows.ListKind{Shape: list.Shape, Mail: mailbox.ListsMail(page, list)}}
	walk, choice, err := v.Rows.Choose(ctx, rows.Rule{Unbounded: true, MaxPages: pages})
	if err != nil && !session.EndsAll(ctx, err) {
		s.partial = err
		walk, choice, err = v.Rows.Choose(ctx, rows.Rule{Unbounded: true, MaxPages: 1})
	}
	if err != nil {
		return nil, err
	}
	if s.partial == nil && !walk.IsWhole() {
		s.partial = errors.New("the list is too long to be read to its end")
	}
	s.IsMail = s.kind.Mail
	s.Name, s.Columns, s.items = place.Name, choice.Columns, choice.Items
	for _, item := range choice.Items {
		s.Rows = append(s.Rows, append(item.Cells, make([]string, len(s.Columns)-len(item.Cells))...))
	}
	return s, nil
}

// complete reads the rest of a list that has been read only in part.
func (d *doer) complete(ctx context.Context, s *source) error {
	if s.partial != nil && !s.OfPages {
		whole, err := d.read(ctx, s.place, maxPages)
		if whole == nil {
			return cmp.Or(err, s.partial)
		}
		if !whole.includes(s) { // the site may have kept a filter that the scout has tried since
			return fmt.Errorf("%s has changed while it was being read", s.heading())
		}
		whole.Offered, whole.Related = s.Offered, s.Related
		*s = *whole
	}
	if s.partial != nil {
		return fmt.Errorf("%s may have further rows: %w", s.heading(), s.partial)
	}
	return nil
}

// startList returns the list of the page where the chore has started, or nil.
func (d *doer) startList(ctx context.Context) (*source, error) {
	if len(d.site.lists) == 0 && !d.site.hasAll {
		v, err := d.scout(ctx)
		if err != nil {
			return nil, err
		}
		page, err := v.Go(ctx, d.start)
		if err != nil {
			return nil, err
		}
		if err := d.addList(ctx, sitemap.Describe(page, "", d.start)); err != nil {
			return nil, err
		}
	}
	if len(d.site.lists) == 0 || !d.site.lists[0].place.Route.Is(d.start) {
		return nil, nil
	}
	return d.site.lists[0], nil
}

func (d *doer) addList(ctx context.Context, place sitemap.Place) error {
	isRead := slices.ContainsFunc(d.site.lists, func(s *source) bool { return s.place.Route.Is(place.Route) })
	if place.Columns == nil || isRead {
		return nil
	}
	s, err := d.read(ctx, place, fewPages)
	if s != nil && len(s.Rows) > 0 {
		d.site.lists = append(d.site.lists, s)
	}
	if ctx.Err() != nil {
		return err
	}
	return nil // a list that cannot be read is as none
}

// explore maps the site anew, and reports whether it has.
func (d *doer) explore(ctx context.Context) (bool, error) {
	v, err := d.scout(ctx)
	if err != nil || d.site.isExplored {
		return false, err
	}
	d.site.isExplored, d.site.hasAll = true, false
	if !v.IsScout {
		return true, d.mapStart(ctx)
	}
	d.Note("looking around the site, with every write held")
	words := d.request
	for _, step := range d.plan.Steps {
		if words += " " + step.Item; step.Action == intent.Add || step.Action == intent.Draft {
			words += " new add create"
		}
	}
	d.siteMap, err = v.Explore(ctx, d.start.Address, terms.Of(words), func(place sitemap.Place) error {
		return d.addList(ctx, place)
	})
	if err == nil {
		d.Memory.Map = d.siteMap
	}
	return true, err
}

// mapStart takes the first page for the whole site.
func (d *doer) mapStart(ctx context.Context) error {
	page, err := d.Main.Go(ctx, d.start)
	if err == nil {
		d.siteMap = sitemap.OfPage(page, d.start)
	}
	return err
}

// readAll reads the lists of the map, which it makes if there is none.
func (d *doer) readAll(ctx context.Context) error {
	if _, err := d.startList(ctx); err != nil {
		return err
	}
	if len(d.siteMap.Places) == 0 || !d.isApplication {
		if _, err := d.explore(ctx); err != nil {
			return err
		}
	}
	if d.site.hasAll {
		return nil
	}
	for _, place := range d.siteMap.Places {
		if err := d.addList(ctx, place); err != nil {
			return err
		}
	}
	d.site.hasAll = true
	for _, s := range d.site.lists {
		d.relate(s)
	}
	return nil
}

// relate notes what the rest of the site says of a list's columns.
func (d *doer) relate(s *source) {
	s.Offered, s.Related = map[string][]string{}, nil
	form := d.formFor(s)
	for _, column := range s.Columns {
		for _, field := range form.Fields {
			if columnOf(field.Label, s.Columns) == column && field.Options != nil {
				s.Offered[column] = field.Options
			}
		}
		for _, other := range d.site.lists {
			if other != s && other.isKindOf(s) && other.SortsRows(column) {
				s.Offered[column] = slices.Concat(s.Offered[column], other.Values(column))
			}
		}
		values := s.Values(column)
		namesOne := func(value string) bool { return d.site.others(s, value) != nil }
		if len(values) > 1 && 5*len(values) < 4*len(s.Rows) && !slices.ContainsFunc(values, func(value string) bool { return !namesOne(value) }) {
			s.Related = append(s.Related, column)
		}
	}
}

// formFor is the place whose form has the most of a list's columns. It is empty if none has any.
func (d *doer) formFor(s *source) (best sitemap.Place) {
	most := 0
	for _, place := range d.siteMap.Places {
		if shared := sharedColumns(place, s.Columns); shared > most {
			best, most = place, shared
		}
	}
	return best
}

func sharedColumns(place sitemap.Place, columns []string) (count int) {
	for _, field := range place.Fields {
		if columnOf(field.Label, columns) != "" {
			count++
		}
	}
	return count
}

// aliases are the other texts of the one record that has a name.
func (k *knowledge) aliases(name string) []string {
	if sense.HasDigit(name) {
		return nil
	}
	return k.others(nil, name)
}

// others returns what else identifies the only row with a text, in a list of another kind than some list.
func (k *knowledge) others(besides *source, text string) []string {
	for _, s := range k.lists {
		if besides != nil && slices.Equal(s.Columns, besides.Columns) {
			continue
		}
		having := slices.DeleteFunc(slices.Clone(s.Rows), func(row []string) bool {
			return !slices.ContainsFunc(row, func(cell string) bool { return strings.EqualFold(cell, text) })
		})
		if len(having) != 1 {
			continue
		}
		texts := []string{}
		for i, cell := range having[0] {
			isOwn := !slices.ContainsFunc(s.Rows, func(row []string) bool { return row[i] == cell && &row[0] != &having[0][0] })
			isName := cell != "" && !strings.EqualFold(cell, text) && isOwn && len(s.Values(s.Columns[i]))*3 >= len(s.Rows)*2
			if isName {
				texts = append(texts, cell)
			}
		}
		return texts
	}
	return nil
}

// outdate forgets the rows that have been read, after a write.
func (k *knowledge) outdate() { *k = knowledge{isExplored: k.isExplored} }

// heading names a source for the person.
func (s *source) heading() string { return "“" + view.Inline(s.Name, 80) + "”" }
