package undo

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"errand/internal/browser"
	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/internal/skills/rows"
	"errand/internal/skills/session"
)

// survey reads a row's list on the present page. It stops at a row that enough is true for.
func (d *driver) survey(ctx context.Context, ref *rowRef, enough func(trace.Row) bool) (*rows.Survey, []trace.Row, error) {
	var seen []trace.Row
	survey, err := d.Kit.Rows.Survey(ctx, rows.ListKind{Shape: ref.list, Mail: ref.after.Mail}, func(row *view.Row) bool {
		seen = append(seen, trace.RowOf(row, ref.after.Mail))
		return enough != nil && enough(seen[len(seen)-1])
	})
	d.surveyed = survey
	return survey, seen, err
}

// seek brings a row onto the screen. Unless it has a tag of its own, the whole list is searched for look-alikes.
func (d *driver) seek(ctx context.Context, ref *rowRef, when moment) (*rows.Cursor, error) {
	wanted := ref.at(when)
	survey, seen, err := d.survey(ctx, ref, func(row trace.Row) bool { return wanted.OwnTag && row.Is(wanted) })
	if err != nil {
		return nil, err
	}
	at, err := ref.pick(seen, when)
	if err != nil {
		return nil, err
	}
	return survey.GoTo(ctx, survey.Items[at])
}

// onScreen returns a row of the latest look.
func (d *driver) onScreen(ref *rowRef, when moment) (*view.Row, error) {
	list := d.Kit.Page().ListLike(ref.list)
	at, err := ref.pick(trace.RowsOf(list, ref.after.Mail), when)
	if err != nil {
		return nil, err
	}
	return list.Rows[at], nil
}

// rowControls returns the controls of a row that fit. It points at the row if that is needed to show any.
func (d *driver) rowControls(
	ctx context.Context, ref *rowRef, when moment, fits func(*view.Element) bool,
) (*view.Row, []*view.Element, error) {
	for pointed := false; ; pointed = true {
		row, err := d.onScreen(ref, when)
		if err != nil {
			return nil, nil, err
		}
		found := slices.DeleteFunc(row.Controls(), func(e *view.Element) bool { return !fits(e) })
		if len(found) > 0 || pointed {
			return row, found, nil
		}
		if _, err := d.use(ctx, "browser_hover", row.Element(), map[string]any{}); session.EndsAll(ctx, err) {
			return nil, nil, err
		}
	}
}

// inRow finds a control in its row. Its name may hold the value of one of the fields.
func (d *driver) inRow(ctx context.Context, c control, when moment, fields []control) (*view.Element, error) {
	if d.surveyed == nil || !d.surveyed.Shape.SameKind(c.row.list) {
		if _, err := d.seek(ctx, c.row, when); err != nil {
			return nil, err
		}
	}
	names := []string{c.Control.Name, renamed(c.Control.Name, fields)}
	if c.Renamed != "" {
		names = append(names, c.Renamed)
	}
	row, found, err := d.rowControls(ctx, c.row, when, func(e *view.Element) bool {
		return e.Role == c.Control.Role && slices.Contains(names, e.Name())
	})
	if err != nil {
		return nil, err
	}
	if len(found) > 0 && len(found) == max(1, c.In.Of) {
		return found[c.In.Nth], nil
	}
	if c.Kind == trace.Press && c.Before == "" && (c.Control.Role == view.RoleText || c.Control.Role == "clickable") {
		if text := plainText(d.Kit.Page(), row, c.In.Cell); text != nil {
			return text, nil
		}
	}
	return nil, fmt.Errorf("its row no longer has %s", c.label())
}

// plainText returns a text of a row that is no command, and so at most opens the row. It prefers the named cell.
func plainText(page *view.Page, row *view.Row, cell string) *view.Element {
	fields := slices.DeleteFunc(slices.Clone(row.Fields), func(f view.Field) bool {
		return f.Text == "" || isCommand(page, row.TextAt(f))
	})
	if len(fields) == 0 {
		return nil
	}
	return row.TextAt(fields[max(0, slices.IndexFunc(fields, func(f view.Field) bool { return f.Name == cell }))])
}

// standsAmong is true if an element has the same two closest controls as before. That is all that tells a list which is
// called by its value from another with that value.
func standsAmong(page *view.Page, e *view.Element, beside []string) bool {
	now := page.Describe(e).Beside
	return slices.Equal(now[:min(2, len(now))], beside[:min(2, len(beside))])
}

// find returns a control of the page that a route has led to, and waits for it while the page may still bring it.
func (d *driver) find(ctx context.Context, c control, when moment, fields []control) (*view.Element, error) {
	if c.row != nil {
		return d.inRow(ctx, c, when, fields)
	}
	edited := c.Control
	edited.Near, edited.Within = renamed(edited.Near, fields), renamed(edited.Within, fields)
	if c.Renamed != "" {
		edited.Name = c.Renamed
		edited.Beside = slices.DeleteFunc(slices.Clone(edited.Beside), func(name string) bool { return name == c.Renamed })
	}
	for deadline, fresh := time.Now().Add(d.Patience), false; ; fresh = true {
		page, err := d.Kit.See(ctx, fresh)
		if err != nil {
			return nil, err
		}
		for _, description := range []view.Description{c.Control, edited} {
			e, fit, err := page.Match(description, true)
			if fit >= view.Certain && c.Drawn && !standsAmong(page, e, c.Control.Beside) {
				continue
			}
			if fit >= view.Certain || errors.Is(err, view.ErrAmbiguous) {
				return e, err
			}
		}
		if time.Now().After(deadline) {
			return nil, fmt.Errorf("%s is no longer there", c.label())
		}
		if err := browser.Pause(ctx, session.WaitPoll); err != nil {
			return nil, err
		}
	}
}
