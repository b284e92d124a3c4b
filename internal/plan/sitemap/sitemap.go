// Package sitemap finds out, with no model, what a site has: its places, their lists with their columns, and the forms
// that add to them. It only follows links and navigation, and must be given a browser that holds every write.
package sitemap

import (
	"fmt"
	"slices"
	"strings"

	"errand/internal/plan/ground"
)

// Map is what is known of a site. It has no records, which are read afresh for each task. Its JSON is a stored format.
type Map struct {
	Places []Place `json:"places,omitempty"`
}

// Place is a page with a list, or with a form for a new record.
type Place struct {
	// Name has the words that lead to it, and its heading.
	Name  string `json:"name"`
	Route Route  `json:"route"`
	// Columns are those of its list, and Actions the buttons in the list's rows.
	Columns []string `json:"columns,omitempty"`
	Actions []string `json:"actions,omitempty"`
	// IsTable is true if its list has a header.
	IsTable bool `json:"is_table,omitempty"`
	// Fields are those of its form.
	Fields []ground.Field `json:"fields,omitempty"`
}

// Route is an address, and what is done there to get to a place that has none of its own.
type Route struct {
	Address string `json:"address"`
	// Search is typed into the site's search first.
	Search string `json:"search,omitempty"`
	Clicks []Hop  `json:"clicks,omitempty"`
}

// Hop is a control on a route.
type Hop struct {
	Name string `json:"name"`
	Link string `json:"link,omitempty"`
}

// Then is the route with one more click.
func (r Route) Then(hop Hop) Route {
	r.Clicks = append(slices.Clone(r.Clicks), hop)
	return r
}

// Is reports whether two routes are the same.
func (r Route) Is(other Route) bool {
	return r.Address == other.Address && r.Search == other.Search && slices.Equal(r.Clicks, other.Clicks)
}

func (r Route) String() string {
	text := r.Address
	for _, hop := range r.Clicks {
		text += fmt.Sprintf(", then %q", hop.Name)
	}
	return text
}

// String has a line for each list and each form.
func (m Map) String() string {
	var lines []string
	for _, place := range m.Places {
		lines = append(lines, place.Name+": "+place.Route.String())
		if place.Columns != nil {
			lines = append(lines, "  list: "+strings.Join(place.Columns, ", "))
		}
		if place.Actions != nil {
			lines = append(lines, "  in each row: "+strings.Join(place.Actions, ", "))
		}
		var labels []string
		for _, field := range place.Fields {
			labels = append(labels, field.Label)
		}
		if labels != nil {
			lines = append(lines, "  form: "+strings.Join(labels, ", "))
		}
	}
	return strings.Join(lines, "\n")
}

// Add takes a place in, in the stead of any with its route.
func (m *Map) Add(place Place) {
	if i := slices.IndexFunc(m.Places, func(old Place) bool { return old.Route.Is(place.Route) }); i >= 0 {
		m.Places[i] = place
		return
	}
	m.Places = append(m.Places, place)
}
