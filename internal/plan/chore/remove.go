package chore

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"errand/internal/data/terms"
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

// onlyDeleting returns the one control among some that deletes a row, or nil. One that names another thing, as
// "Remove picture" does, is for a part of the record.
func (s *source) onlyDeleting(page *view.Page, row int, controls []*view.Element) *view.Element {
	own := terms.Of(concepts(strings.Join([]string{wholeRecord, s.Name, s.Label(row), page.Title, page.URL}, " ")))
	controls = slices.DeleteFunc(controls, func(e *view.Element) bool {
		isCalledSo := commandOf(e) == "delete" && (e.Role != "link" || e.IsShort())
		setting := page.SettingOf(e)
		mayBePicture := e.IsIcon() && (!setting.InForm || setting.Submits || setting.Row != "") // its name may be only that of its icon
		isForPart := isCalledSo && len(terms.Of(concepts(e.Name())).Without(own)) > 0 && !mayBePicture
		return e.Disabled() || e.IsField() || isForPart || !isCalledSo && guard.Click(setting) != tool.Delete
	})
	slices.SortStableFunc(controls, func(a, b *view.Element) int { return strings.Compare(a.Link(), b.Link()) })
	controls = slices.CompactFunc(controls, func(a, b *view.Element) bool { return a.Link() == b.Link() && strings.HasPrefix(a.Link(), "http") })
	if len(controls) != 1 {
		return nil
	}
	return controls[0]
}

// wholeRecord has the words with which any site speaks of deleting a whole record.
const wholeRecord = "delete record row object permanently trash bin can alt 记录 行"

var menuIcon = regexp.MustCompile(`(?i)ellipsis|dots|kebab|\bmore\b|actions|更多|操作`)

// inMenu opens the first menu among some controls, and returns its button that deletes. That may be nil.
func (s *source) inMenu(ctx context.Context, v *sitemap.Visitor, row int, controls []*view.Element) (*view.Element, error) {
	before := v.Page()
	i := slices.IndexFunc(controls, func(e *view.Element) bool {
		return !e.IsField() && !e.InNavigation() && menuIcon.MatchString(e.Name()) && e.IsShort() && guard.Click(before.SettingOf(e)).Harmless()
	})
	if i < 0 {
		return nil, nil
	}
	page, err := v.Click(ctx, controls[i])
	if err != nil {
		return nil, err
	}
	return s.onlyDeleting(page, row, sitemap.Fresh(page, before)), nil
}

func inRow(ctx context.Context, v *sitemap.Visitor, s *source, row int) (*view.Element, error) {
	shown, err := s.seek(ctx, v, row)
	if err != nil {
		return nil, err
	}
	commands := slices.DeleteFunc(shown.Controls(), func(e *view.Element) bool { return e.Role == "link" && !isRowCommand(e) })
	if button := s.onlyDeleting(v.Page(), row, commands); button != nil {
		return button, nil
	}
	return s.inMenu(ctx, v, row, shown.Controls())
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
	return s.onlyDeleting(page, row, slices.DeleteFunc(slices.Clone(page.Controls(true)), func(e *view.Element) bool {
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
		return s.onlyDeleting(page, row, slices.DeleteFunc(sitemap.Fresh(page, before), func(e *view.Element) bool {
			list, _ := page.ListAround(e)
			return list != nil && list.Shape.IsTable || guard.IsJudgedByRequest(page.SettingOf(e))
		}))
	}
	if button := own(record.page, record.before); button != nil {
		return button, nil
	}
	button, err := s.inMenu(ctx, v, row, sitemap.Fresh(record.page, record.before))
	if button != nil || err != nil {
		return button, err
	}
	if v.Page() != record.page { // a menu may cover the rest
		if record, err = s.open(ctx, v, row); err != nil {
			return nil, err
		}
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
