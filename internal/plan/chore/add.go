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
	if err := d.readAll(ctx); err != nil {
		return err
	}
	if change, isRemark := d.asRemark(step); isRemark {
		d.onlyAdds = true
		defer func() { d.onlyAdds = false }()
		return d.alter(ctx, change)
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
	if err := d.checkUsed(step, entries, place.Name); err != nil {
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
	if step.Action == intent.Draft || d.label.Reach == guard.NoSaving {
		return d.leaveUnsaved(entries)
	}
	if err := d.save(ctx, form); err != nil {
		return err
	}
	defer d.site.outdate()
	if err := d.proveAdded(ctx, list, entries); err != nil {
		return err
	}
	d.tell("Added the %s: %s.", step.Item, describe(entries))
	return nil
}

// asRemark turns a new comment into a change to the record that it is about, unless the site has a form of that name.
func (d *doer) asRemark(step intent.Step) (change intent.Step, isRemark bool) {
	hasForm := slices.ContainsFunc(d.siteMap.Places, func(place sitemap.Place) bool {
		return place.Fields != nil && (isCalled(place.Name, step.Item) || d.hasOnlyForm(place))
	})
	hasTitle := slices.ContainsFunc(step.Set, func(value intent.Value) bool { return sense.Shares(value.Field(), "title name") })
	isOwnRecord := hasTitle && terms.Of(step.Item).Equals(terms.Of("note"))
	if hasForm || isOwnRecord || !sense.Shares(step.Item, "comment reply") || len(step.Set) < 2 {
		return step, false
	}
	text := step.Set[len(step.Set)-1]
	if i := slices.IndexFunc(step.Set, func(value intent.Value) bool { return sense.Shares(value.Field(), "comment text content body") }); i >= 0 {
		text = step.Set[i]
	}
	change = intent.Step{Action: intent.Change, Set: []intent.Value{{"comment", text.Text()}}}
	for _, value := range step.Set {
		if value != text {
			change.Item, change.Match = cmp.Or(change.Item, value.Field()), append(change.Match, value.Text())
		}
	}
	return change, true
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
	if d.label.Reach != guard.NoSaving || !intent.SpeaksOfSaving(d.request) {
		return fmt.Errorf("%w whether it is to be saved", ground.ErrUnsure)
	}
	return nil
}

// checkUsed refuses to write while the request has a quotation, a figure, a name or an address that has no place in the
// plan and is not in the records.
func (d *doer) checkUsed(step intent.Step, entries []ground.Entry, records string) error {
	used := records + " " + describe(entries)
	for _, entry := range entries {
		used += " " + ground.Day(entry.Text)
	}
	for _, other := range d.plan.Steps {
		used += " " + other.Item + " " + strings.Join(other.Phrases(), " ")
	}
	used += " " + strings.Join(ground.Figures(used), " ")
	isUsed := func(value string) bool { return terms.Of(value).Within(terms.Of(used)) }
	for _, value := range ground.Figures(cmp.Or(d.Correction, d.request)) {
		if len(terms.Of(value)) > 0 && !isUsed(value) && !slices.ContainsFunc(d.site.aliases(value), isUsed) {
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
