package sitemap

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/data/terms"
	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/internal/skills/session"
)

// SearchOn returns the page's field for searching its site, or nil.
func SearchOn(page *view.Page) *view.Element {
	controls := page.Controls(true)
	i := slices.IndexFunc(controls, func(e *view.Element) bool {
		return e.IsSearch() || e.IsEditable() && guard.CauseOf(page.SettingOf(e)).Searches
	})
	if i < 0 {
		return nil
	}
	return controls[i]
}

// search presses Enter only in a form. Elsewhere results come as one types, and Enter may open the first.
func (v *Visitor) search(ctx context.Context, page *view.Page, text string) (*view.Page, error) {
	field := SearchOn(page)
	if field == nil {
		return nil, fmt.Errorf("%w: %s has no search", ErrLost, page.Heading())
	}
	args := map[string]any{"text": text, "submit": page.SettingOf(field).InForm}
	if _, _, err := v.Use(session.Literally(ctx), "browser_type", field, args); err != nil {
		return nil, err
	}
	return v.arrive(ctx)
}

// Document is a record that is a page of its own.
type Document struct {
	Route Route
	Title string
	// Labels are the short links and chips under its title.
	Labels []string
	Text   string
	// Place has columns if the page has a table.
	Place Place
}

// Results lists the routes to what the site's search finds for a word.
func (v *Visitor) Results(ctx context.Context, start, word string) (routes []Route, err error) {
	if v.at == nil || v.at.Search == "" || v.at.Clicks != nil || v.unsearched == nil {
		if v.unsearched, err = v.Go(ctx, Route{Address: start}); err != nil {
			return nil, err
		}
	}
	before := v.unsearched
	if SearchOn(before) == nil {
		return nil, nil
	}
	search := Route{Address: start, Search: word}
	page, err := v.Go(ctx, search)
	if err != nil {
		return nil, err
	}
	for _, e := range Fresh(page, before) {
		if !isResult(page, e) {
			continue
		}
		route := search.Then(hopOf(e))
		if !slices.ContainsFunc(routes, route.Is) {
			routes = append(routes, route)
		}
	}
	return routes, nil
}

// isResult is false for the site's own links, and for those that offer to search otherwise or to make a page.
func isResult(page *view.Page, e *view.Element) bool {
	address := addressOf(e)
	if e.Role != "link" || address == "" || !staysHere(page, e) || !guard.Click(page.SettingOf(e)).Harmless() && e.IsIcon() {
		return false
	}
	isOwn := sense.IsCommand(e.Name()) || e.InNavigation() && !strings.Contains(address, "#")
	return !isOwn && !e.IsIcon() && !strings.ContainsAny(e.Name()[:1], "@:")
}

// Read opens a document.
func (v *Visitor) Read(ctx context.Context, route Route) (Document, error) {
	page, err := v.Go(ctx, route)
	if err != nil {
		return Document{}, err
	}
	title := route.Clicks[len(route.Clicks)-1].Name
	document := Document{Route: route, Title: title, Text: TextOf(page, v.Before()), Place: Describe(page, title, route)}
	if list := RecordsOn(page); list == nil || !list.Shape.IsTable {
		document.Place = Place{}
	}
	lines := strings.Split(document.Text, "\n")
	for _, e := range Fresh(page, v.Before()) {
		if name := e.Name(); isChip(e, lines) && name != title && !slices.Contains(document.Labels, name) {
			document.Labels = append(document.Labels, name)
		}
	}
	return document, nil
}

// isChip is true for a short control on a line that has nothing but such.
func isChip(e *view.Element, lines []string) bool {
	const mostWords = 12
	if e.IsField() || e.IsIcon() || !e.IsShort() || e.InNavigation() || len(terms.Of(e.Name())) == 0 {
		return false
	}
	return slices.ContainsFunc(lines, func(line string) bool {
		return sense.Holds(line, e.Name()) && len(sense.Words(line)) <= mostWords && !strings.ContainsAny(line, ".:。：")
	})
}

// TextOf is what a page says that an earlier one did not, with what its fields hold. That page may be nil.
func TextOf(page, before *view.Page) string {
	alerts := strings.Join(page.Alerts(), "\n")
	lines := slices.DeleteFunc(strings.Split(page.NewText(before, nil), "\n"), func(line string) bool {
		return len(sense.Words(line)) > 3 && strings.Contains(alerts, line) // a passing message is no part of the record
	})
	if form := FormOn(page, before); form != nil {
		for _, field := range form.Fields {
			if field.Holds != "" && field.Holds[0] != '-' {
				lines = append(lines, field.Label+": "+field.Holds)
			}
		}
	}
	return strings.Join(lines, "\n")
}
