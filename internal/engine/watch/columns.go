package watch

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// grid is a table as entries.
type grid struct {
	columns []string
	rows    []*entry
}

func gridOf(look Sight) grid {
	g := grid{columns: look.Table.Columns}
	for row, values := range look.Table.Rows {
		e := &entry{Cells: slices.Clone(values), Since: look.At.Unix()}
		for column, value := range values {
			if shown, differs := look.Shown[[2]int{row, column}]; differs {
				e.Cells[column] = shown.Text
				e.Times = with(e.Times, column, shown.Times, shown.Times != nil)
				e.Values = with(e.Values, column, value, value != shown.Text)
			}
		}
		g.rows = append(g.rows, e)
	}
	return g
}

// with adds a cell's value to a map, which may be nil, if it has one.
func with[V any](values map[int]V, cell int, value V, has bool) map[int]V {
	if !has {
		return values
	}
	if values == nil {
		values = map[int]V{}
	}
	values[cell] = value
	return values
}

// placesOf gives for each column of a later grid its place in this one, or -1. A column is known by its name, or else
// by its values: a name may hold a count or a mark for sorting, or come from a class that each release of a site
// renames.
func (g grid) placesOf(later grid) []int {
	places := slices.Repeat([]int{-1}, len(later.columns))
	for _, isSame := range []func(here, there int) bool{
		func(here, there int) bool { return g.columns[here] == later.columns[there] },
		func(here, there int) bool { return 2*g.sharedValues(here, later, there) > len(g.values(here)) },
		func(here, there int) bool { return letters(g.columns[here]) == letters(later.columns[there]) },
	} {
		for there := range later.columns {
			for here := 0; here < len(g.columns) && places[there] < 0; here++ {
				if !slices.Contains(places, here) && isSame(here, there) {
					places[there] = here
				}
			}
		}
	}
	return places
}

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// values has the texts of a column, but for the empty one.
func (g grid) values(column int) map[string]bool {
	values := map[string]bool{}
	for _, row := range g.rows {
		values[row.Cells[column]] = true
	}
	delete(values, "")
	return values
}

func (g grid) sharedValues(column int, other grid, otherColumn int) (shared int) {
	others := other.values(otherColumn)
	for value := range g.values(column) {
		if others[value] {
			shared++
		}
	}
	return shared
}

// isSameList is true if a later grid has most of this one's columns, or this one has all of its.
func (g grid) isSameList(later grid) bool {
	shared := len(slices.DeleteFunc(g.placesOf(later), func(place int) bool { return place < 0 }))
	return 2*shared > len(g.columns) || shared > 0 && shared == len(later.columns)
}

// withColumnsOf adds, as empty ones, the columns that only another grid has.
func (g grid) withColumnsOf(other grid) grid {
	places := other.placesOf(g)
	columns := slices.Clone(g.columns)
	for place, name := range other.columns {
		if !slices.Contains(places, place) {
			columns = append(columns, name)
		}
	}
	return g.arrangedAs(grid{columns: columns})
}

// arrangedAs returns a copy with the columns of another grid.
func (g grid) arrangedAs(other grid) grid {
	places, arranged := g.placesOf(other), grid{columns: other.columns}
	for _, row := range g.rows {
		e := &entry{Cells: make([]string, len(places)), Since: row.Since, Varied: row.Varied}
		for to, from := range places {
			if from < 0 {
				continue
			}
			value, hasValue := row.Values[from]
			e.Cells[to], e.Values = row.Cells[from], with(e.Values, to, value, hasValue)
			e.Times = with(e.Times, to, row.Times[from], row.Times[from] != nil)
		}
		arranged.rows = append(arranged.rows, e)
	}
	return arranged
}

var rowNumberName = vocabulary.Regexp(`^<rowNumber>?$`)

// countsRows is true for a column that has only each row's position, under a name that claims no more.
func (g grid) countsRows(column int) bool {
	for i, row := range g.rows {
		if strings.TrimSuffix(row.Cells[column], ".") != strconv.Itoa(i+1) {
			return false
		}
	}
	return len(g.columns) > 1 && rowNumberName.MatchString(letters(g.columns[column]))
}

// tellsRowsApart is true for a column in which each row has a text of its own.
func (g grid) tellsRowsApart(column int) bool { return len(g.values(column)) == len(g.rows) }

// readOtherwise lists the columns of what version 0.1.0 has kept that are now read in another way. A later grid with
// the same columns has mostly the same rows, and in those columns mostly other texts.
func (g grid) readOtherwise(now grid) (columns []int) {
	hasSameRows := false
	for column := range g.columns {
		values, shared := len(g.values(column)), g.sharedValues(column, now, column)
		if values > 1 && 2*shared < values {
			columns = append(columns, column)
		}
		hasSameRows = hasSameRows || g.tellsRowsApart(column) && 2*shared > values
	}
	if !hasSameRows {
		return nil
	}
	return columns
}
