package chore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/internal/plan/ground"
	"errand/internal/plan/intent"
	"errand/internal/plan/sitemap"
	"errand/internal/skills/session"
	"errand/tool"
)

// mostNamed is how many rows are named before they are changed.
const mostNamed = 10

// alter changes or deletes records.
func (d *doer) alter(ctx context.Context, step intent.Step) error {
	step, err := d.withFound(ctx, step)
	if err != nil {
		return err
	}
	c, err := d.find(ctx, step)
	if err != nil {
		return err
	}
	if len(c.Picked) == 0 {
		return d.absent(step, c.source, &ground.NoMatchError{Phrases: c.Reasons, Certain: true})
	}
	defer d.site.outdate()
	if c.kind.Mail {
		return d.alterMail(ctx, step, c)
	}
	d.outcome.Repeatable = d.outcome.Repeatable && c.IsPlain && len(c.Picked) == 1
	if step.Action == intent.Delete {
		return d.remove(ctx, step, c)
	}
	return d.change(ctx, step, c)
}

// labels names the chosen rows, and says how many they are of how many.
func (c chosen) labels() string {
	var labels []string
	for _, row := range c.Picked[:min(len(c.Picked), mostNamed)] {
		labels = append(labels, view.Inline(c.Label(row), 100))
	}
	if more := len(c.Picked) - mostNamed; more > 0 {
		labels = append(labels, fmt.Sprintf("and %d more", more))
	}
	if c.OfPages {
		return session.Count(len(c.Picked), "page") + ": " + strings.Join(labels, "; ")
	}
	return fmt.Sprintf("%d of %d in %s: %s", len(c.Picked), len(c.Rows), c.heading(), strings.Join(labels, "; "))
}

// cells is all the text of the chosen rows.
func (c chosen) cells() (text string) {
	for _, row := range c.Picked {
		text += strings.Join(c.Rows[row], " ") + "\n"
	}
	return text
}

// eachRow does some work on the chosen rows, and says how far it has got if it fails.
func (d *doer) eachRow(ctx context.Context, c chosen, work func(row int) error) error {
	for i, row := range c.Picked {
		err := work(row)
		if err == nil && i+1 < len(c.Picked) && d.Corrected(ctx) {
			i, err = i+1, ErrCorrected
		}
		if err == nil {
			continue
		}
		if i > 0 {
			c.Picked = c.Picked[:i]
			d.tell("Done for only %s.", c.labels())
		}
		return fmt.Errorf("%s: %w", view.Inline(c.Label(row), 100), err)
	}
	return nil
}

func (d *doer) change(ctx context.Context, step intent.Step, c chosen) error {
	entries, err := d.rehearse(ctx, step, c)
	if err != nil {
		return err
	}
	if err := d.checkUsed(step, entries, c.cells()); err != nil {
		return err
	}
	c.Picked = slices.DeleteFunc(c.Picked, func(row int) bool { return c.has(row, entries) })
	if len(c.Picked) == 0 {
		d.outcome.Proved, d.outcome.Repeatable = false, false
		d.tell("There was nothing to change: it has %s already.", describe(entries))
		return nil
	}
	if err := d.announce(ctx, "Change %s. Each gets %s.", c.labels(), describe(entries)); err != nil {
		return err
	}
	if err := d.eachRow(ctx, c, func(row int) error { return d.changeRow(ctx, c.source, row, entries) }); err != nil {
		return err
	}
	if err := d.proveChanged(ctx, c, entries); err != nil {
		return err
	}
	d.tell("Changed %s. The change: %s.", c.labels(), describe(entries))
	return nil
}

// has reports whether a row shows all of some values.
func (s *source) has(row int, entries []ground.Entry) bool {
	return !slices.ContainsFunc(entries, func(entry ground.Entry) bool {
		if s.OfPages {
			return entry.Field.Kind != ground.Labels || !slices.Contains(s.pages[row].Labels, entry.Text)
		}
		column := s.columnFor(entry)
		return column == "" || !sameValue(s.Cell(row, column), entry.Text)
	})
}

// columnFor is the column that shows a field, or empty.
func (s *source) columnFor(entry ground.Entry) string {
	i := slices.IndexFunc(s.Columns, func(column string) bool { return sense.Fold(column) == sense.Fold(entry.Field.Label) })
	if i < 0 || s.OfPages || entry.Replaces != "" || entry.Field.Kind == ground.Command {
		return ""
	}
	return s.Columns[i]
}

// rehearse has the scout open the first record, and places the step's values in its form.
func (d *doer) rehearse(ctx context.Context, step intent.Step, c chosen) ([]ground.Entry, error) {
	v, err := d.scout(ctx)
	if err != nil {
		return nil, err
	}
	g, first := d.grounder(step), c.Picked[0]
	var record opened
	if c.OfPages {
		record, err = c.open(ctx, v, first)
	} else {
		var shown *view.Row
		if shown, err = c.seek(ctx, v, first); err != nil {
			return nil, err
		}
		if entries := g.AsCommands(commandsIn(v.Page(), shown.Controls())); entries != nil {
			return entries, nil
		}
		record, err = c.openForEditing(ctx, v, shown)
	}
	if err != nil {
		return nil, err
	}
	if entries := g.AsCommands(commandsIn(record.page, sitemap.Fresh(record.page, record.before))); entries != nil {
		return entries, nil
	}
	e, err := edit(ctx, v, record)
	if err != nil {
		return nil, err
	}
	if e.form() == nil {
		return nil, fmt.Errorf("no way to change %s was found", c.Label(first))
	}
	return g.Assign(ctx, withKnownValues(e.form().Fields, c.source))
}

// openForEditing takes the row's own Edit if it has one.
func (s *source) openForEditing(ctx context.Context, v *sitemap.Visitor, shown *view.Row) (opened, error) {
	controls, before := shown.Controls(), v.Page()
	i := slices.IndexFunc(controls, func(e *view.Element) bool { return commandOf(e) == "edit" && sense.IsCommand(e.Name()) })
	if i < 0 {
		return s.openShown(ctx, v, shown)
	}
	page, err := v.Click(ctx, controls[i])
	return opened{page, before}, err
}

// commandsIn lists the buttons among some controls that may change a record, and do not delete it.
func commandsIn(page *view.Page, controls []*view.Element) (commands []ground.Field) {
	for _, e := range controls {
		setting := page.SettingOf(e)
		isButton := e.Role == "button" && !e.Discloses() || e.Role == "link" && guard.Alters(setting)
		endsForm := setting.Submits && len(setting.Fields) > 0 && setting.Row == ""
		if isButton && !endsForm && !e.Disabled() && guard.Click(setting) != tool.Delete && e.Name() != "" {
			commands = append(commands, ground.Field{Label: e.Name(), Kind: ground.Command})
		}
	}
	return commands
}

func (d *doer) changeRow(ctx context.Context, s *source, row int, entries []ground.Entry) error {
	v := d.Main
	isCommand := entries[0].Field.Kind == ground.Command
	var record opened
	var err error
	if s.OfPages {
		record, err = s.open(ctx, v, row)
	} else {
		var shown *view.Row
		if shown, err = s.seek(ctx, v, row); err != nil {
			return err
		}
		if button := called(shown.Controls(), entries[0].Field.Label); isCommand && button != nil {
			return d.press(ctx, button)
		}
		record, err = s.openForEditing(ctx, v, shown)
	}
	if err != nil {
		return err
	}
	if isCommand {
		return d.press(ctx, called(sitemap.Fresh(record.page, record.before), entries[0].Field.Label))
	}
	d.outcome.Wrote = true
	e, err := edit(ctx, v, record)
	if err == nil {
		err = e.fill(ctx, entries)
	}
	if err != nil {
		return err
	}
	return e.save(ctx)
}

// called returns the only control with a name, or nil.
func called(controls []*view.Element, name string) *view.Element {
	controls = slices.DeleteFunc(controls, func(e *view.Element) bool { return e.Name() != name })
	if len(controls) != 1 {
		return nil
	}
	return controls[0]
}

// press gives a command, whose button may be nil.
func (d *doer) press(ctx context.Context, button *view.Element) error {
	if button == nil {
		return errors.New("it does not have the button")
	}
	d.outcome.Wrote = true
	before := d.Main.Page()
	sent, err := commit(ctx, d.Main, button, commandOf(button))
	if err == nil && !sent && !d.Main.Page().Differs(before) {
		return fmt.Errorf("%q has done nothing", button.Name())
	}
	return err
}
