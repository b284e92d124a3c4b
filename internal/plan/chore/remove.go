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
	"errand/internal/skills/rows"
	"errand/tool"
)

// remover brings up the button that deletes a record, or nil if the site does not delete in its way.
type remover func(ctx context.Context, v *sitemap.Visitor, s *source, row int) (*view.Element, error)

func (d *doer) remove(ctx context.Context, step intent.Step, c chosen) error {
	if err := d.checkUsed(step, nil, c.cells()); err != nil {
		return err
	}
	way, err := d.wayToRemove(ctx, c)
	if err != nil {
		return err
	}
	if err := d.announce(ctx, "Delete %s.", c.labels()); err != nil {
		return err
	}
	err = d.eachRow(ctx, c, func(row int) error {
		button, err := way(ctx, d.Main, c.source, row)
		if err != nil || button == nil {
			return errors.Join(err, errNoDelete)
		}
		d.outcome.Wrote = true
		_, err = commit(ctx, d.Main, button, "delete")
		return err
	})
	if err != nil {
		return err
	}
	if err := d.proveRemoved(ctx, c); err != nil {
		return err
	}
	d.tell("Deleted %s.", c.labels())
	return nil
}

var errNoDelete = errors.New("no way to delete it was found")

// wayToRemove has the scout try the ways in turn, as far as the button.
func (d *doer) wayToRemove(ctx context.Context, c chosen) (remover, error) {
	v, err := d.scout(ctx)
	if err != nil {
		return nil, err
	}
	ways := []remover{inRow, byTicking, onOwnPage, d.byOtherName}
	switch {
	case c.OfPages:
		ways = []remover{onOwnPage}
	case !v.IsScout:
		ways = []remover{inRow, d.byOtherName} // the others would leave the person's page changed
	}
	for _, way := range ways {
		button, err := way(ctx, v, c.source, c.Picked[0])
		if button != nil || ctx.Err() != nil || errors.Is(err, ground.ErrUnsure) {
			return way, err
		}
	}
	return nil, errNoDelete
}

// onlyDeleting returns the one control among some that deletes, or nil.
func onlyDeleting(page *view.Page, controls []*view.Element) *view.Element {
	controls = slices.DeleteFunc(controls, func(e *view.Element) bool {
		isCalledSo := commandOf(e) == "delete" && (e.Role != "link" || e.IsShort())
		return e.Disabled() || e.IsField() || !isCalledSo && guard.Click(page.SettingOf(e)) != tool.Delete
	})
	if len(controls) != 1 {
		return nil
	}
	return controls[0]
}

func inRow(ctx context.Context, v *sitemap.Visitor, s *source, row int) (*view.Element, error) {
	shown, err := s.seek(ctx, v, row)
	if err != nil {
		return nil, err
	}
	commands := slices.DeleteFunc(shown.Controls(), func(e *view.Element) bool { return e.Role == "link" && !e.IsIcon() && !sense.IsCommand(e.Name()) })
	return onlyDeleting(v.Page(), commands), nil
}

// byTicking takes a button that ticking the row has brought up, or has enabled.
func byTicking(ctx context.Context, v *sitemap.Visitor, s *source, row int) (*view.Element, error) {
	shown, err := s.seek(ctx, v, row)
	if err != nil {
		return nil, err
	}
	before := v.Page()
	controls := slices.DeleteFunc(shown.Controls(), func(e *view.Element) bool { return !rows.IsTickBox(e) })
	if len(controls) != 1 || len(before.Selected()) > 0 {
		return nil, nil
	}
	page, err := v.Click(ctx, controls[0])
	if err != nil {
		return nil, err
	}
	return onlyDeleting(page, slices.DeleteFunc(slices.Clone(page.Controls(true)), func(e *view.Element) bool {
		earlier := before.At(e.Address())
		return !e.IsNewSince(before) && (earlier == nil || !earlier.Disabled())
	})), nil
}

// onOwnPage looks on the record's page, in its menu, and in its form. A button in a row there is for a part of the record.
func onOwnPage(ctx context.Context, v *sitemap.Visitor, s *source, row int) (*view.Element, error) {
	record, err := s.open(ctx, v, row)
	if err != nil {
		return nil, err
	}
	own := func(page, before *view.Page) *view.Element {
		return onlyDeleting(page, slices.DeleteFunc(sitemap.Fresh(page, before), func(e *view.Element) bool {
			list, _ := page.ListAround(e)
			return list != nil && list.Shape.IsTable || guard.IsJudgedByRequest(page.SettingOf(e))
		}))
	}
	if button := own(record.page, record.before); button != nil {
		return button, nil
	}
	e, err := edit(ctx, v, record)
	if err != nil {
		return nil, err
	}
	return own(v.Page(), e.before), nil
}

// byOtherName asks whether a row's button deletes under a name of the site's own.
func (d *doer) byOtherName(ctx context.Context, v *sitemap.Visitor, s *source, row int) (*view.Element, error) {
	shown, err := s.seek(ctx, v, row)
	if err != nil {
		return nil, err
	}
	buttons := slices.DeleteFunc(shown.Controls(), func(e *view.Element) bool { return e.Role != "button" || e.Name() == "" || commandOf(e) != "" })
	for _, e := range buttons {
		question := ground.Question{
			Text: fmt.Sprintf("Which is closest in meaning to %q?", e.Name()), Least: ground.ToWrite,
			Options: []string{"open", "edit", "remove", "copy", "approve", "send"},
		}
		i, err := oracle{d}.Pick(ctx, question)
		if err != nil || question.Options[i] == "remove" {
			return e, err
		}
	}
	return nil, nil
}
