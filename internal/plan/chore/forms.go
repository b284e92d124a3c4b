package chore

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/data/terms"
	"errand/internal/plan/choice"
	"errand/internal/plan/ground"
	"errand/internal/plan/intent"
	"errand/internal/plan/sitemap"
)

// formPlace finds the form for a new record. A map from another day that has none is made anew.
func (d *doer) formPlace(ctx context.Context, step intent.Step) (sitemap.Place, error) {
	for {
		if err := d.readAll(ctx); err != nil {
			return sitemap.Place{}, err
		}
		places := d.bestForms(ctx, step)
		if len(places) == 1 {
			return places[0], nil
		}
		if len(places) > 1 {
			return d.pickForm(ctx, step, places)
		}
		isNew, err := d.explore(ctx)
		if err != nil {
			return sitemap.Place{}, err
		}
		if !isNew {
			return d.startsOwnForm(ctx, step)
		}
	}
}

// startsOwnForm asks whether the form that belongs to the first page's list is meant, though the request calls its records
// by another name.
func (d *doer) startsOwnForm(ctx context.Context, step intent.Step) (sitemap.Place, error) {
	list, _, _ := strings.Cut(d.start.Address, "?")
	own := slices.DeleteFunc(slices.Clone(d.siteMap.Places), func(place sitemap.Place) bool {
		return place.Fields == nil || !strings.HasPrefix(place.Route.Address, strings.TrimSuffix(list, "/")+"/")
	})
	isElsewhere := slices.ContainsFunc(d.siteMap.Places, func(place sitemap.Place) bool { return isCalled(place.Name, step.Item) })
	if len(own) == 1 && !isElsewhere {
		text := fmt.Sprintf("\"%s\"\nWhich form is for that?", d.request)
		i, err := oracle{d}.Pick(ctx, ground.Question{Text: text, Options: []string{own[0].Name, choice.None}, Least: ground.ToJudge})
		if err != nil || i == 0 {
			return own[0], err
		}
	}
	return sitemap.Place{}, fmt.Errorf("no form for a new %s was found", step.Item)
}

func (d *doer) pickForm(ctx context.Context, step intent.Step, places []sitemap.Place) (sitemap.Place, error) {
	var names []string
	for _, place := range places {
		names = append(names, place.Name)
	}
	question := ground.Question{Text: fmt.Sprintf("Which adds a %s?", step.Item), Options: names, Least: ground.ToWrite}
	i, err := oracle{d}.Pick(ctx, question)
	return places[i], err
}

// bestForms lists those with the most evidence: the item's name, the names of its fields, and values that they offer.
func (d *doer) bestForms(ctx context.Context, step intent.Step) (best []sitemap.Place) {
	most := 0
	for _, place := range d.siteMap.Places {
		if place.Fields == nil {
			continue
		}
		score, list := 1, d.listFor(place)
		if isCalled(place.Name, step.Item) {
			score += 4
		}
		if list != nil && isCalled(list.Name, step.Item) {
			score += 2
		}
		placed := d.grounder(step).Placed(ctx, withKnownValues(place.Fields, list))
		if isNamed := score > 1; !isNamed && d.isApplication && 2*placed < len(step.Set) && !d.hasOnlyForm(place) {
			continue // it would make a record of another kind
		}
		score += 2 * placed
		isKnown := slices.ContainsFunc(best, func(other sitemap.Place) bool { return sameFields(other, place) })
		switch {
		case len(place.Fields) < len(step.Set), score < most, score == most && isKnown:
		case score > most:
			best, most = []sitemap.Place{place}, score
		default:
			best = append(best, place)
		}
	}
	return best
}

// hasOnlyForm is true for a site whose records are all of one kind, as a wiki's are.
func (d *doer) hasOnlyForm(place sitemap.Place) bool {
	isRival := func(other sitemap.Place) bool {
		return other.Fields != nil && !sameFields(other, place) || other.IsTable
	}
	return !slices.ContainsFunc(d.siteMap.Places, isRival)
}

func sameFields(a, b sitemap.Place) bool {
	return slices.EqualFunc(a.Fields, b.Fields, func(x, y ground.Field) bool { return x.Label == y.Label })
}

// listFor is the list that a form adds to, or nil.
func (d *doer) listFor(place sitemap.Place) (best *source) {
	most := 0
	for _, s := range d.site.lists {
		shared := sharedColumns(place, s.Columns)
		if s.place.Route.Is(place.Route) {
			shared++
		}
		if shared > most && 3*shared >= min(len(s.Columns), len(place.Fields)) {
			best, most = s, shared
		}
	}
	return best
}

// withKnownValues adds to each field what the list's column for it shows. The list may be nil.
func withKnownValues(fields []ground.Field, list *source) []ground.Field {
	fields = slices.Clone(fields)
	for i := range fields {
		f := &fields[i]
		switch {
		case list == nil:
		case list.OfPages && f.Kind == ground.Labels && f.Options == nil:
			f.Options = list.Values(ground.LabelsColumn)
		case !list.OfPages:
			list.inform(f)
		}
	}
	return fields
}

func (s *source) inform(f *ground.Field) {
	if f.Column = columnOf(f.Label, s.Columns); f.Column == "" {
		return
	}
	switch f.Known = s.Values(f.Column); {
	case f.Kind == ground.Choice && f.Options == nil:
		f.Options = f.Known
	case f.Kind != ground.Line:
	case slices.Contains(s.Related, f.Column) && !s.IsNumeric(f.Column):
		f.Options = f.Known
	case s.IsDated(f.Column):
		f.Kind = ground.Date
	case s.IsMeasure(f.Column) && !slices.ContainsFunc(f.Known, isCode) && !slices.Contains(sense.Concepts(f.Label), "phone"):
		f.Kind = ground.Number
	}
}

// isCode is true for figures that are no amount, such as a postcode's or a telephone's.
func isCode(figures string) bool {
	return len(figures) > 1 && strings.ContainsAny(figures[:1], "0+") && !strings.ContainsAny(figures, ".,")
}

// columnOf is the column that is called as a field is, or the only one that adds something to that, such as a unit.
func columnOf(label string, columns []string) string {
	if i := slices.IndexFunc(columns, func(column string) bool { return sense.Fold(column) == sense.Fold(label) }); i >= 0 {
		return columns[i]
	}
	alike := slices.DeleteFunc(slices.Clone(columns), func(column string) bool {
		name, _, _ := strings.Cut(column, " (")
		return !terms.Of(name).Equals(terms.Of(label))
	})
	if len(alike) != 1 {
		return ""
	}
	return alike[0]
}
