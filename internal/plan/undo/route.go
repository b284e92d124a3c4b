package undo

import (
	"fmt"
	"maps"
	"net/url"
	"slices"

	"errand/internal/data/sense"
	"errand/internal/page/trace"
	"errand/internal/page/view"
)

// control is one that the run used.
type control struct {
	trace.Use
	// row is nil for a control that is known by its description alone.
	row *rowRef
	// double is true if it took a double click.
	double bool
	// writes is true for a click of a route that has sent a write, so that the route cannot be taken again.
	writes bool
}

func controlOf(call Call, use trace.Use) control {
	c := control{Use: use, double: call.Args["doubleClick"] == true}
	if use.In != nil && use.In.Row < len(call.Trace.Changes.Rows) {
		c.row = refOf(call.Trace.Changes.Rows[use.In.Row])
	}
	return c
}

// label is the control's name in quotes, or else its column or its role.
func (c control) label() string {
	switch {
	case c.Control.Name != "":
		return quote(c.Control.Name)
	case c.row != nil && c.In.Cell != "":
		return quote(c.In.Cell)
	}
	return "the " + c.Control.Role
}

func quote(text string) string { return fmt.Sprintf("%q", view.Inline(text, 60)) }

// route is the way to a page or a form: an address, and then clicks that change nothing on the site.
type route struct {
	address string
	clicks  []control
}

// row is the last that the route opens, or nil.
func (r route) row() *rowRef {
	for _, click := range slices.Backward(r.clicks) {
		if click.row != nil {
			return click.row
		}
	}
	return nil
}

// writes is true for a route that cannot be taken without changing the site.
func (r route) writes() bool {
	return slices.ContainsFunc(r.clicks, func(click control) bool { return click.writes })
}

// then returns the route with one more click. Whatever lay between it and an earlier one of its kind was a detour.
func (r route) then(click control) route {
	if click.row != nil {
		r = r.toList(click.row.list)
	}
	same := func(earlier control) bool {
		return earlier.row == nil && click.row == nil && earlier.Control.String() == click.Control.String() &&
			!speaksOf("next", click.Control.Name)
	}
	if at := slices.IndexFunc(r.clicks, same); at >= 0 {
		r.clicks = r.clicks[:at]
	}
	r.clicks = append(slices.Clip(r.clicks), click)
	return r
}

// toList returns the part of the route before it opens a row of the list.
func (r route) toList(list *view.Shape) route {
	opens := func(click control) bool { return click.row != nil && click.row.list.SameKind(list) }
	if at := slices.IndexFunc(r.clicks, opens); at >= 0 {
		r.clicks = r.clicks[:at]
	}
	return r
}

// beforeForm returns the part of the route before it last brought up a form or a dialog.
func (r route) beforeForm() route {
	for at, click := range slices.Backward(r.clicks) {
		if click.Opens {
			r.clicks = r.clicks[:at]
			break
		}
	}
	return r
}

// isSameAs is true for routes with the same clicks. The rows that they open must follow one from the other.
func (r route) isSameAs(later route) bool {
	return r.address == later.address && slices.EqualFunc(r.clicks, later.clicks, func(a, b control) bool {
		return a.isSameAs(b) || a.row != nil && b.row != nil && a.row.after.Is(b.row.before) && a.In.Cell == b.In.Cell
	})
}

// isSameAs is true for a later use of the same control.
func (c control) isSameAs(later control) bool {
	sameName := c.Control.Name == later.Control.Name || c.Renamed != "" && c.Renamed == later.Control.Name
	if !sameName || c.Control.Role != later.Control.Role || (c.row == nil) != (later.row == nil) {
		return false
	}
	if c.row == nil {
		return c.Control.Within == later.Control.Within && c.Control.Nth == later.Control.Nth &&
			maps.Equal(c.Control.Attributes, later.Control.Attributes)
	}
	return c.row.after.Is(later.row.before) && c.In.Nth == later.In.Nth
}

// namesRecord is true for an address that says which record it shows, given the row that led to it.
func namesRecord(address string, row *rowRef) bool {
	parsed, err := url.Parse(address)
	isItsLink := row.before.OwnTag && row.before.Tag == address
	return err == nil && (isItsLink || sense.HasDigit(parsed.RequestURI()+parsed.Fragment))
}

// String names where the route leads.
func (r route) String() string {
	if row := r.row(); row != nil {
		return "of the row " + row.after.String() + " on " + view.Inline(r.address, 100)
	}
	return "on " + view.Inline(r.address, 100)
}
