package chore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/data/extract"
	"errand/internal/data/sense"
	"errand/internal/data/terms"
	"errand/internal/guard"
	"errand/internal/plan/ground"
	"errand/internal/plan/intent"
	"errand/internal/plan/sitemap"
)

// add makes a record, or for a draft only fills in its form.
func (d *doer) add(ctx context.Context, step intent.Step) error {
	step, err := d.withFound(ctx, step)
	if err != nil {
		return err
	}
	place, err := d.formPlace(ctx, step)
	if err != nil {
		return err
	}
	list := d.listFor(place)
	if list != nil && d.complete(ctx, list) != nil {
		list = nil // it cannot prove anything
	}
	entries, err := d.grounder(step).Assign(ctx, withKnownValues(place.Fields, list))
	if err != nil {
		return err
	}
	if err := d.checkUsed(step, entries, ""); err != nil {
		return err
	}
	if err := d.checkNew(ctx, list, entries); err != nil {
		return err
	}
	if err := d.announce(ctx, "Fill in “%s”: %s.", place.Name, describe(entries)); err != nil {
		return err
	}
	if _, err := d.Main.Go(ctx, place.Route); err != nil {
		return err
	}
	d.outcome.Wrote = true
	form := editor{d.Main, d.Main.Before()}
	if err := form.fill(ctx, entries); err != nil {
		return err
	}
	if step.Action == intent.Draft {
		return d.leaveUnsaved(entries)
	}
	if err := form.save(ctx); err != nil {
		return err
	}
	defer d.site.outdate()
	if err := d.proveAdded(ctx, list, entries); err != nil {
		return err
	}
	d.tell("Added the %s: %s.", step.Item, describe(entries))
	return nil
}

// checkNew asks before a record is added under a name that one has already. The request may mean to change that one.
func (d *doer) checkNew(ctx context.Context, list *source, entries []ground.Entry) error {
	for _, entry := range entries {
		if list == nil || !d.isApplication || entry.Field.Kind == ground.Choice || !list.NamesRows(list.columnFor(entry)) {
			continue
		}
		_, isNumber := ground.Amount(entry.Text)
		row := slices.IndexFunc(list.All(), func(row int) bool { return sameValue(list.Cell(row, list.columnFor(entry)), entry.Text) })
		if row < 0 || isNumber || extract.IsDate(entry.Text) {
			continue
		}
		text := fmt.Sprintf("There is “%s” already. Is another to be added?", list.Label(row))
		i, err := oracle{d}.Pick(ctx, ground.Question{Text: text, Options: []string{"yes", "no"}, Least: ground.OnlyPerson})
		if err == nil && i != 0 {
			return errors.New("it is there already")
		}
		return err
	}
	return nil
}

func (d *doer) leaveUnsaved(entries []ground.Entry) error {
	d.outcome.Proved = false
	d.tell("Filled in, and not saved: %s.", describe(entries))
	if d.label.Reach != guard.NoSaving {
		return fmt.Errorf("%w whether it is to be saved", ground.ErrUnsure)
	}
	return nil
}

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
		if isNew, err := d.explore(ctx); !isNew || err != nil {
			return sitemap.Place{}, errors.Join(err, fmt.Errorf("no form for a new %s was found", step.Item))
		}
	}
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
	for _, place := range d.Memory.Map.Places {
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
		if isNamed := score > 1; !isNamed && d.isApplication && 2*placed < len(step.Set) {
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

// withKnownValues gives a field whose options show only when it is opened those that the list's rows have. The list may be nil.
func withKnownValues(fields []ground.Field, list *source) []ground.Field {
	fields = slices.Clone(fields)
	for i, f := range fields {
		switch {
		case list == nil || f.Options != nil:
		case f.Kind == ground.Labels && list.OfPages:
			fields[i].Options = list.Values(ground.LabelsColumn)
		case f.Kind == ground.Choice:
			if j := slices.IndexFunc(list.Columns, func(column string) bool { return strings.EqualFold(column, f.Label) }); j >= 0 {
				fields[i].Options = list.Values(list.Columns[j])
			}
		}
	}
	return fields
}

// checkUsed refuses to write while the request has a quotation, a figure or an address that has no place in the plan and
// is not in the records.
func (d *doer) checkUsed(step intent.Step, entries []ground.Entry, records string) error {
	used := records + " " + describe(entries)
	for _, other := range d.plan.Steps {
		used += " " + strings.Join(other.Phrases(), " ")
	}
	for _, value := range sense.Values(cmp.Or(d.Correction, d.request)) {
		if !terms.Of(value).Within(terms.Of(used)) && len(terms.Of(value)) > 0 {
			return fmt.Errorf("%w what “%s” has to do with the %s", ground.ErrUnsure, value, step.Item)
		}
	}
	return nil
}

// announce shows the person what is about to be done, and gives way to a correction.
func (d *doer) announce(ctx context.Context, format string, args ...any) error {
	d.Note(fmt.Sprintf(format, args...))
	if d.Corrected(ctx) {
		return ErrCorrected
	}
	return nil
}

func describe(entries []ground.Entry) string {
	var parts []string
	for _, entry := range entries {
		parts = append(parts, entry.String())
	}
	return strings.Join(parts, ", ")
}
