package target

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"errand/internal/data/extract"
	"errand/internal/page/view"
)

// IsFillable is true for a control that takes a value.
func IsFillable(e *view.Element) bool {
	return e.IsField() && e.Role != "file" || e.IsCheckable() || e.Role == "combobox"
}

// Fields returns the field with a label, or the choices of the group with that label. A
// label may be written without its colon, its star or its further words.
func Fields(page *view.Page, label string) ([]*view.Element, error) {
	fields := slices.DeleteFunc(page.Controls(true), func(e *view.Element) bool { return !IsFillable(e) })
	same := func(name string) bool { return extract.Find([]string{name}, label) == 0 }
	for _, fits := range []func(*view.Element) bool{
		func(e *view.Element) bool { return same(e.Name()) },
		func(e *view.Element) bool { return e.IsCheckable() && same(e.Group()) },
		func(e *view.Element) bool {
			return same(e.Attr("name")) || same(e.Attr("id")) || same(e.Attr("placeholder"))
		},
		func(e *view.Element) bool { return view.Phrase(label).MatchString(e.Name()) },
		func(e *view.Element) bool { return e.IsCheckable() && view.Phrase(label).MatchString(e.Group()) },
	} {
		found := slices.DeleteFunc(slices.Clone(fields), func(e *view.Element) bool { return !fits(e) })
		if len(found) > 1 && slices.ContainsFunc(found, func(e *view.Element) bool { return !e.IsCheckable() || e.Group() != found[0].Group() }) {
			return nil, fmt.Errorf("%q may mean any of %s", label, NamesOf(found))
		}
		if len(found) > 0 {
			return found, nil
		}
	}
	return nil, fmt.Errorf("no field is called %q: the page has %s", label, NamesOf(fields))
}

// NamesOf lists the names of elements for an error.
func NamesOf(elements []*view.Element) string {
	var names []string
	for _, e := range elements {
		names = append(names, fmt.Sprintf("%q", e.Name()))
	}
	return view.Inline(cmp.Or(strings.Join(names, ", "), "none"), 600)
}
