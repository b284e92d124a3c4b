package watch

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"errand/internal/page/view"
)

// grid is a table as entries.
type grid struct {
	columns []string
	rows    []*entry
}

func gridOf(look Sight) grid {
	g := grid{columns: look.Table.Columns}
	for i, cells := range look.Table.Rows {
		g.rows = append(g.rows, &entry{Cells: cells, Times: look.CellTimes[i], Since: look.At.Unix()})
	}
	return g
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
			if e.Cells[to] = row.Cells[from]; row.Times[from] == nil {
				continue
			}
			if e.Times == nil {
				e.Times = map[int][]view.ExactTime{}
			}
			e.Times[to] = row.Times[from]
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

// upgradeTo prepares the rows that version 0.1.0 has kept for comparing with a grid of the same columns. That version
// read only the screen, so it completes the texts that were cut off, and returns the columns that are now read in
// another way, such as dates in full.
func (g grid) upgradeTo(now grid) (reread []int) {
	sameRows := false
	for column := range g.columns {
		var texts []string
		for text := range now.values(column) {
			texts = append(texts, text)
		}
		slices.Sort(texts)
		for _, row := range g.rows {
			start := strings.TrimSuffix(strings.TrimSuffix(row.Cells[column], "…"), "...")
			at, _ := slices.BinarySearch(texts, strings.TrimSpace(start))
			isCutOff := start != row.Cells[column] && !slices.Contains(texts, row.Cells[column])
			if isCutOff && at < len(texts) && strings.HasPrefix(texts[at], strings.TrimSpace(start)) {
				row.Cells[column] = texts[at]
			}
		}
		values, shared := len(g.values(column)), g.sharedValues(column, now, column)
		if values == 0 && len(g.rows) > 1 && len(texts) > 1 || values > 1 && 2*shared < values {
			reread = append(reread, column)
		}
		sameRows = sameRows || g.tellsRowsApart(column) && 2*shared > values
	}
	if !sameRows {
		return nil
	}
	return reread
}
