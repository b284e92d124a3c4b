package undo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"errand/internal/data/sense"
	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/internal/skills/rows"
)

// creation removes a row that the run made, with the site's own control for that.
type creation struct {
	// route leads to its list.
	route route
	removal
	// fields are what was entered to make it.
	fields []control
}

func newCreation(list route, shape *view.Shape, row trace.Row, fields []control) *creation {
	return &creation{list, removal{list.address, &rowRef{list: shape, before: row, after: row}, row.Texts, row.Marks}, fields}
}

func (c *creation) subject() subject { return subject{address: c.route.address, row: c.row} }

func (c *creation) String() string {
	return "Delete the new row " + c.row.after.String() + " on " + view.Inline(c.route.address, 100)
}

func (c *creation) takeBack(ctx context.Context, d *driver) error {
	if err := d.follow(ctx, c.route, asLeft, nil); err != nil {
		return err
	}
	title := d.Kit.Page().Title
	others, err := c.find(ctx, d)
	if err != nil {
		return err
	}
	button, err := c.deleteControl(ctx, d)
	if err == nil {
		err = c.delete(ctx, d, button)
	}
	if err != nil {
		return err
	}
	if err := c.readBack(ctx, d, others, title); err != nil {
		return fmt.Errorf("when it was read back, %w", err)
	}
	d.done = true
	return nil
}

// find brings the row onto the screen, if it is just as the run left it. It returns how many other rows it has seen.
func (c *creation) find(ctx context.Context, d *driver) (others int, err error) {
	made := c.row.after
	survey, seen, err := d.survey(ctx, c.row, nil)
	if err != nil {
		return 0, err
	}
	at, err := only(seen, made.Is)
	if err != nil {
		return 0, err
	}
	if !slices.Equal(seen[at].Choices, made.Choices) || seen[at].Starred != made.Starred {
		return 0, errors.New("it has changed since")
	}
	_, err = survey.GoTo(ctx, survey.Items[at])
	return len(seen) - 1, err
}

// deleteControl looks in the row, in the row's menu, on what opening the row brings up, and in what selecting it does.
func (c *creation) deleteControl(ctx context.Context, d *driver) (*view.Element, error) {
	_, found, err := d.rowControls(ctx, c.row, asLeft, func(e *view.Element) bool {
		page := d.Kit.Page()
		isData := trace.IsMadeOf(trace.Brief(e.Name()), enteredTexts(c.fields))
		return deletes(page, e) && c.isOfRecord(page, e) && !isData
	})
	if err != nil || len(found) == 1 {
		return cmp.Or(found...), err
	}
	if len(found) > 1 {
		return nil, errNoDelete
	}
	for _, way := range []func(context.Context, *driver) (*view.Element, error){c.inRowMenu, c.onOwnPage, c.forSelection} {
		button, err := way(ctx, d)
		if !errors.Is(err, errNoDelete) {
			return button, err
		}
	}
	return nil, errNoDelete
}

func (c *creation) inRowMenu(ctx context.Context, d *driver) (*view.Element, error) {
	_, menus, err := d.rowControls(ctx, c.row, asLeft, isMenu)
	if err != nil {
		return nil, err
	}
	button, err := c.deleteAmong(ctx, d, menus, true)
	return button, c.startOver(ctx, d, err, len(menus) == 1)
}

// startOver goes back to the row when a way has led to no control, and has changed the page.
func (c *creation) startOver(ctx context.Context, d *driver, err error, changed bool) error {
	if !errors.Is(err, errNoDelete) || !changed {
		return err
	}
	if err := d.follow(ctx, c.route, asLeft, nil); err != nil {
		return err
	}
	if _, err := c.find(ctx, d); err != nil {
		return err
	}
	return errNoDelete
}

func (c *creation) onOwnPage(ctx context.Context, d *driver) (*view.Element, error) {
	row, editors, err := d.rowControls(ctx, c.row, asLeft, func(e *view.Element) bool {
		return speaksOf("edit", e.Name()) && !isCommand(d.Kit.Page(), e)
	})
	if err != nil {
		return nil, err
	}
	opener := cmp.Or(editors...)
	for _, f := range row.Fields {
		entered := trace.IsMadeOf(trace.Brief(f.Text), enteredTexts(c.fields))
		if opener == nil && entered && !isCommand(d.Kit.Page(), row.TextAt(f)) {
			opener = row.TextAt(f)
		}
	}
	if opener == nil {
		return nil, errNoDelete
	}
	controls, err := c.revealed(ctx, d, opener)
	if err == nil {
		err = c.checkOwnPage(d, controls)
	}
	var button *view.Element
	if err == nil {
		button, err = c.deleteAmong(ctx, d, controls, true)
	}
	return button, c.startOver(ctx, d, err, true)
}

// checkOwnPage makes sure that what has opened is the new record, as it was entered. A link in its row may lead
// to another, such as its customer.
func (c *creation) checkOwnPage(d *driver, controls []*view.Element) error {
	for _, field := range c.fields {
		namesakes := slices.DeleteFunc(slices.Clone(controls), func(e *view.Element) bool {
			return e.Role != field.Control.Role || e.Name() != field.Control.Name
		})
		switch {
		case field.Lost != "":
		case len(namesakes) == 1 && !sameValue(namesakes[0].Held(), field.After):
			return fmt.Errorf("%s has changed since, to %s", field.label(), shown(field, namesakes[0].Held()))
		case len(namesakes) == 0 && field.Text && !sense.Holds(d.Kit.Page().Text(), field.After):
			return errNoDelete
		}
	}
	return nil
}

func (c *creation) forSelection(ctx context.Context, d *driver) (*view.Element, error) {
	_, boxes, err := d.rowControls(ctx, c.row, asLeft, func(e *view.Element) bool {
		return rows.IsTickBox(e) && (e.Name() == "" || slices.Contains(sense.Words(e.Name()), "select"))
	})
	if err != nil {
		return nil, err
	}
	if len(boxes) != 1 || len(d.Kit.Page().Selected()) > 0 {
		return nil, errNoDelete
	}
	if _, err := d.click(ctx, boxes[0]); err != nil {
		return nil, err
	}
	page := d.Kit.Page()
	if len(page.Selected()) != 1 {
		return nil, errNoDelete
	}
	list := page.ListLike(c.row.list)
	toolbar := slices.DeleteFunc(page.Controls(true), func(e *view.Element) bool {
		return list != nil && list.Holds(e) || !slices.Contains(sense.Words(e.Name()), "selected")
	})
	return c.deleteAmong(ctx, d, toolbar, false)
}

// readBack makes sure that the row is gone from a list that is still there, or that had no other rows.
func (c *creation) readBack(ctx context.Context, d *driver, others int, title string) error {
	if err := d.follow(ctx, c.route, asRestored, nil); err != nil {
		return err
	}
	_, seen, err := d.survey(ctx, c.row, nil)
	if err != nil {
		return err
	}
	made := c.row.after
	if slices.ContainsFunc(seen, func(row trace.Row) bool {
		return row.Is(made) || made.OwnTag && row.Tag == made.Tag && related(row.Among(seen), made)
	}) {
		return errors.New("the row was still there")
	}
	samePage := number.ReplaceAllString(d.Kit.Page().Title, "") == number.ReplaceAllString(title, "")
	if len(seen) == 0 && (others > 0 || !samePage) {
		return errors.New("the page did not show the list")
	}
	return nil
}
