package undo

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"errand/internal/page/trace"
	"errand/internal/page/view"
)

var errOtherRecord = errors.New("the rest of the page has changed too much to be sure that it is the same record")

// checkRecord makes sure that an address shows the same record as it did. The first text of a form is mostly the
// record's name, so that must be the same, and so must half of all its texts.
func (e *edit) checkRecord(ctx context.Context, d *driver, field control) error {
	element, err := d.find(ctx, field, asLeft, e.fields)
	if err != nil {
		return err
	}
	if e.form == nil {
		return e.checkHeading(cmp.Or(field.Control.Within, field.Control.Near), element)
	}
	present := d.Kit.Page().FormFields(element)
	same, different := 0, 0
	for _, old := range e.form.Fields {
		if !old.Text || old.Value == "" || old.Emptied {
			continue
		}
		edited := slices.IndexFunc(e.fields, func(field control) bool { return field.Control.Name == old.Name })
		if edited >= 0 {
			old.Value = trace.Brief(e.fields[edited].After)
		}
		stands := slices.ContainsFunc(present, func(now *view.Element) bool {
			return now.Name() == old.Name && sameValue(trace.Brief(now.Held()), old.Value)
		})
		switch {
		case stands:
			same++
		case same+different == 0 && edited < 0:
			return errOtherRecord
		default:
			different++
		}
	}
	switch {
	case different > same:
		return errOtherRecord
	case same == 0:
		return e.checkHeading(e.form.Heading, append(present, element)...)
	}
	return nil
}

// checkHeading is checkRecord for a page with no texts in its fields. One of the elements must stand under the same heading.
func (e *edit) checkHeading(heading string, elements ...*view.Element) error {
	for _, element := range elements {
		if now := element.Section(); now == heading || now == renamed(heading, e.fields) {
			return nil
		}
	}
	return errOtherRecord
}
