package undo

import (
	"context"
	"errors"
	"slices"

	"errand/internal/data/sense"
	"errand/internal/guard"
	"errand/internal/page/mailbox"
	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/tool"
)

// removal finds and presses the site's own control for deleting one record.
type removal struct {
	// address is that of its list or its page.
	address string
	// row is nil for a record that is known only by its page.
	row *rowRef
	// texts are the record's own, and marks those of them that no other has.
	texts, marks []string
}

var errNoDelete = errors.New("errand finds no control that deletes just this record")

// isCommand is true for an element that does something when it is clicked, beyond opening or leading somewhere.
func isCommand(page *view.Page, e *view.Element) bool {
	setting := page.SettingOf(e)
	holdsValue := setting.Control.IsField() || setting.Control.IsToggle()
	return holdsValue || guard.Alters(setting) || !guard.Click(setting).Harmless()
}

// deletes is true for a control that deletes, unless its label says that it deletes more than one thing.
func deletes(page *view.Page, e *view.Element) bool {
	if e.Disabled() || e.IsField() || !e.IsShort() && !e.IsIcon() || speaksOf("all", e.Name()) {
		return false
	}
	return guard.ControlOf(page.SettingOf(e)).Effect() == tool.Delete
}

// isOfRecord is false for a control such as "Remove photo", whose label names something that is not the record.
func (r *removal) isOfRecord(page *view.Page, e *view.Element) bool {
	known := []string{"delete", "row", "record"}
	for _, text := range append([]string{page.Title, afterHost(r.address), e.Section()}, r.texts...) {
		known = append(known, sense.Concepts(text)...)
	}
	isForeign := func(concept string) bool { return !slices.Contains(known, concept) }
	return !slices.ContainsFunc(sense.Concepts(e.Name()), isForeign)
}

// revealed clicks an element, and returns the controls outside any row of the list that were not there before.
func (r *removal) revealed(ctx context.Context, d *driver, e *view.Element) ([]*view.Element, error) {
	before := d.Kit.Page()
	if _, err := d.click(ctx, e); err != nil {
		return nil, err
	}
	return r.newControls(d, before), nil
}

func (r *removal) newControls(d *driver, before *view.Page) []*view.Element {
	page := d.Kit.Page()
	var list *view.List
	var own *view.Row
	if r.row != nil {
		list = page.ListLike(r.row.list)
		own, _ = d.onScreen(r.row, asLeft) // it may be gone, or on another page
	}
	old := slices.DeleteFunc(before.Controls(true), (*view.Element).Disabled)
	return slices.DeleteFunc(page.Controls(true), func(e *view.Element) bool {
		inOtherRow := list != nil && list.Holds(e) && (own == nil || !slices.Contains(own.Controls(), e))
		return inOtherRow || slices.ContainsFunc(old, func(known *view.Element) bool {
			if page.SameDocument(before) {
				return known.ID() == e.ID() && known.Name() == e.Name()
			}
			return known.Name() == e.Name() && known.Link() != "" && known.Link() == e.Link()
		})
	})
}

// deleteAmong returns the one control that deletes the record. With none, it looks in their one menu for more.
func (r *removal) deleteAmong(
	ctx context.Context, d *driver, controls []*view.Element, opensMenu bool,
) (*view.Element, error) {
	page := d.Kit.Page()
	found := slices.DeleteFunc(slices.Clone(controls), func(e *view.Element) bool {
		if !deletes(page, e) || !r.isOfRecord(page, e) {
			return true
		}
		// A row of the record's own page is one of its comments or files.
		list, _ := page.ListAround(e)
		inOtherList := list != nil && (r.row == nil || !list.Shape.SameKind(r.row.list))
		return inOtherList && page.Describe(e).Record && !page.SettingOf(e).InMenu()
	})
	menus := slices.DeleteFunc(slices.Clone(controls), func(e *view.Element) bool { return !isMenu(e) })
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1, len(menus) != 1, !opensMenu:
		return nil, errNoDelete
	}
	entries, err := r.revealed(ctx, d, menus[0])
	if err != nil {
		return nil, err
	}
	return r.deleteAmong(ctx, d, entries, false)
}

func isMenu(e *view.Element) bool {
	popup := e.Attr("aria-haspopup")
	return e.Role != "combobox" && (popup == "menu" || popup == "true") || mailbox.More.MatchString(e.Name()) ||
		slices.Contains([]string{"⋮", "⋯", "…", "..."}, e.Name())
}

// delete presses the control, and says yes if the site asks again.
func (r *removal) delete(ctx context.Context, d *driver, button *view.Element) error {
	before := d.Kit.Page()
	reply, err := d.write(func() (session.Reply, error) { return d.click(ctx, button) })
	if err != nil {
		return err
	}
	if d.Kit.Dialog() != nil {
		return d.confirm(ctx)
	}
	// Once the row is deleted, a further Delete is that of another.
	if mayHaveWritten(reply) {
		return nil
	}
	page := d.Kit.Page()
	namesRow := slices.ContainsFunc(r.marks, func(mark string) bool { return sense.Holds(page.Text(), mark) })
	answers := slices.DeleteFunc(r.newControls(d, before), func(e *view.Element) bool {
		inDialog := e.InDialog() && (page.SameDocument(before) || namesRow)
		asks := mailbox.Confirm.MatchString(e.Name()) || deletes(page, e)
		return !asks || e.IsField() || !inDialog && (!namesRow || reply.Trace.Redirected)
	})
	if len(answers) != 1 {
		return nil // reading back tells
	}
	_, err = d.write(func() (session.Reply, error) { return d.click(ctx, answers[0]) })
	return err
}
