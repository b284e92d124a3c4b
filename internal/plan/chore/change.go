package chore

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"errand/internal/data/sense"
	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/internal/plan/ground"
	"errand/internal/plan/intent"
	"errand/internal/plan/sitemap"
	"errand/tool"
)

// approach goes to a record until it finds a button that will do, in its row or on its page, or else has its form.
func (s *source) approach(
	ctx context.Context, v *sitemap.Visitor, row int, pick func(buttons []ground.Field) []ground.Entry,
) (button *view.Element, e editor, err error) {
	among := func(controls []*view.Element) *view.Element {
		if entries := pick(commandsIn(v.Page(), controls)); entries != nil {
			return called(controls, entries[0].Field.Label)
		}
		return nil
	}
	var record opened
	if s.OfPages {
		record, err = s.open(ctx, v, row)
	} else {
		var shown *view.Row
		if shown, err = s.seek(ctx, v, row); err != nil {
			return nil, e, err
		}
		if button = among(shown.Controls()); button != nil {
			return button, e, nil
		}
		record, err = s.openForEditing(ctx, v, shown)
	}
	if err != nil {
		return nil, e, err
	}
	if button = among(sitemap.Fresh(record.page, record.before)); button != nil {
		return button, e, nil
	}
	if e, err = edit(ctx, v, record); err == nil && e.form() == nil {
		err = fmt.Errorf("no way to change %s was found", s.Label(row))
	}
	return nil, e, err
}

// rehearse has the scout open the first record, and places the step's values in its form.
func (d *doer) rehearse(ctx context.Context, step intent.Step, c chosen) ([]ground.Entry, error) {
	v, err := d.scout(ctx)
	if err != nil {
		return nil, err
	}
	g := d.grounder(step)
	entries, err := c.assign(ctx, v, g)
	if err == nil || !g.SetsState() || !v.IsScout || ctx.Err() != nil || errors.Is(err, tool.ErrDeclined) {
		return entries, err
	}
	button, _, _ := c.approach(ctx, v, c.Picked[0], func(buttons []ground.Field) []ground.Entry { // else the first failure is told
		return g.PickCommand(ctx, slices.DeleteFunc(buttons, func(f ground.Field) bool { return !isStateCommand(f.Label) }))
	})
	if button == nil {
		return nil, err
	}
	return commandFor(button), nil
}

// isStateCommand is true for a button that may put a record in another state, and does no more.
func isStateCommand(label string) bool {
	others := []string{"add", "copy", "send", "share", "buy", "save", "submit", "edit", "search", "export", "import", "reply", "forward"}
	return len(sense.Words(label)) <= 3 && !slices.ContainsFunc(sense.Commands(label), func(c string) bool { return slices.Contains(others, c) })
}

func commandFor(button *view.Element) []ground.Entry {
	return []ground.Entry{{Field: ground.Field{Label: button.Name(), Kind: ground.Command}}}
}

// assign finds the button that is called as the step's value is, or else places the values in the first record's form.
func (c chosen) assign(ctx context.Context, v *sitemap.Visitor, g *ground.Grounder) ([]ground.Entry, error) {
	first := c.Picked[0]
	button, e, err := c.approach(ctx, v, first, func(buttons []ground.Field) []ground.Entry { return g.AsCommands(&c.Table, buttons) })
	if err != nil {
		return nil, err
	}
	if button != nil {
		return commandFor(button), nil
	}
	fields := withKnownValues(e.form().Fields, c.source)
	for i, f := range fields {
		differs := func(row int) bool { return c.Cell(row, f.Column) != c.Cell(first, f.Column) }
		if slices.ContainsFunc(c.Picked, differs) && f.Kind == ground.Choice {
			fields[i].Holds = "" // the first record does not stand for all
		}
	}
	return g.Assign(ctx, fields)
}

// fillRow enters the values in the person's browser. The editor is empty if a button has done all.
func (d *doer) fillRow(ctx context.Context, s *source, row int, entries []ground.Entry) (editor, error) {
	isCommand := entries[0].Field.Kind == ground.Command
	button, e, err := s.approach(ctx, d.Main, row, func([]ground.Field) []ground.Entry {
		if isCommand {
			return entries
		}
		return nil
	})
	switch {
	case err != nil:
		return e, err
	case isCommand:
		return editor{}, d.press(ctx, button)
	}
	d.outcome.Wrote = true
	return e, e.fill(ctx, entries)
}

func (d *doer) changeRow(ctx context.Context, s *source, row int, entries []ground.Entry) error {
	e, err := d.fillRow(ctx, s, row, entries)
	if err != nil || e.Visitor == nil {
		return err
	}
	return d.save(ctx, e)
}

// changeUnsaved leaves one record's form open with the new values.
func (d *doer) changeUnsaved(ctx context.Context, c chosen, entries []ground.Entry) error {
	if len(c.Picked) > 1 || entries[0].Field.Kind == ground.Command {
		return fmt.Errorf("%w how to change %s without saving", ground.ErrUnsure, c.labels())
	}
	if _, err := d.fillRow(ctx, c.source, c.Picked[0], entries); err != nil {
		return err
	}
	return d.leaveUnsaved(entries)
}

// openForEditing takes the row's own Edit if it has one.
func (s *source) openForEditing(ctx context.Context, v *sitemap.Visitor, shown *view.Row) (opened, error) {
	controls, before := shown.Controls(), v.Page()
	i := slices.IndexFunc(controls, func(e *view.Element) bool { return commandOf(e) == "edit" && isRowCommand(e) })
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
		hasText := slices.ContainsFunc(setting.Fields, func(field *view.Element) bool { return field.IsEditable() && field.Value() != "" })
		setsState := !hasText && commandOf(e) != "" && isStateCommand(e.Name()) // as Close does under an empty comment
		endsForm := setting.Submits && len(setting.Fields) > 0 && setting.Row == "" && !setsState
		if isButton && !endsForm && !e.Disabled() && guard.Click(setting) != tool.Delete && e.Name() != "" {
			commands = append(commands, ground.Field{Label: e.Name(), Kind: ground.Command})
		}
	}
	return commands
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
