package sitemap

import (
	"cmp"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/guard"
	"errand/internal/page/view"
)

// Describe is the place that a page is, without its form.
func Describe(page *view.Page, name string, route Route) Place {
	place := Place{Name: cmp.Or(name, currentEntry(page)), Route: route}
	if title := titleOf(page); !sense.Holds(place.Name, title) {
		place.Name = strings.Trim(place.Name+": "+title, ": ")
	}
	list := RecordsOn(page)
	if list == nil {
		return place
	}
	place.IsTable = list.Shape.IsTable
	for _, f := range list.Rows[0].Fields {
		if !f.IsControl {
			place.Columns = append(place.Columns, f.Name)
		}
	}
	for _, e := range list.Rows[0].Controls() {
		if e.Role == "button" && e.Name() != "" {
			place.Actions = append(place.Actions, e.Name())
		}
	}
	return place
}

// currentEntry is what the navigation calls the page that is open, or empty.
func currentEntry(page *view.Page) string {
	for _, e := range slices.Backward(page.Controls(true)) {
		if e.InNavigation() && e.IsCurrent() && e.IsShort() && !e.IsIcon() && !e.IsPageNumber() {
			return e.Caption()
		}
	}
	for _, link := range page.FoldedLinks() {
		if link.Address == page.URL {
			return link.Name
		}
	}
	return ""
}

// titleOf is a page's title without the name of its site.
func titleOf(page *view.Page) string {
	title := page.Title
	for _, mark := range []string{" - ", " | ", " – ", " — ", " · ", " ["} {
		title, _, _ = strings.Cut(title, mark)
	}
	if _, last, found := strings.Cut(title, " :: "); found {
		return last
	}
	return title
}

// RecordsOn returns a page's main list, unless that is only links or points of a text, or lays out a form. It may be nil.
func RecordsOn(page *view.Page) *view.List {
	list := page.ListOfAtLeast(1)
	if list == nil {
		return nil
	}
	isRecord := func(row *view.Row) bool {
		texts := slices.DeleteFunc(slices.Clone(row.Fields), func(f view.Field) bool { return f.IsControl || f.IsGroup || f.Text == "" })
		hasButton := slices.ContainsFunc(row.Controls(), func(e *view.Element) bool { return e.Role != "link" })
		return len(texts) > 1 || hasButton
	}
	laysOutForm := !slices.ContainsFunc(list.Rows, func(row *view.Row) bool {
		return !slices.ContainsFunc(row.Controls(), (*view.Element).IsEditable)
	})
	if laysOutForm || page.AsksForPassword() && !list.Shape.IsTable || !slices.ContainsFunc(list.Rows, isRecord) {
		return nil
	}
	return list
}

// IsApplication is true for a page that leads to others. One that does not is all there is to see.
func IsApplication(page *view.Page) bool {
	const least = 3
	ways := slices.DeleteFunc(slices.Clone(page.Controls(true)), func(e *view.Element) bool {
		return !LeadsOn(page, e) || addressOf(e) == "" && e.Role == "tab" && SearchOn(page) == nil
	})
	return len(ways)+len(page.FoldedLinks()) >= least
}

// OfPage is the map of a site that is only one page: its list, its form, and no way on.
func OfPage(page *view.Page, route Route) Map {
	place := Describe(page, "", route)
	if form := FormOn(page, nil); form != nil {
		place.Fields = form.Fields
	}
	return Map{Places: []Place{place}}
}

// IsSignIn is true for a page that has nothing but a form for signing in.
func IsSignIn(page *view.Page) bool { return page.AsksForPassword() && guard.OnlySignsIn(page) }
