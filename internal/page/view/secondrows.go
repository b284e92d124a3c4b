package view

import (
	"slices"
	"strings"
)

// markSecondRows finds the records that have two rows of cells.
func (s *Shape) markSecondRows(items []item, roles []rowRole) {
	var firsts, seconds []item
	var places []int
	for i := 0; i < len(roles); i++ {
		if roles[i] != dataRow {
			continue
		}
		if i++; i == len(roles) || roles[i] != dataRow {
			return
		}
		firsts, seconds, places = append(firsts, items[i-1]), append(seconds, items[i]), append(places, i)
	}
	if places == nil || !areWider(firsts, seconds) && !s.takeTurns(firsts, seconds) {
		return
	}
	for _, at := range places {
		roles[at] = secondRow
	}
}

// areWider is true if each second row has a wide cell where the first has several, and that is not just "n/a" each time.
func areWider(firsts, seconds []item) bool {
	texts := map[string]bool{}
	for i, second := range seconds {
		if second.ownCells() >= firsts[i].ownCells() {
			return false
		}
		texts[cellText(second.cells[len(second.cells)-1])] = true
	}
	return len(texts) > 1 || len(seconds) > 2 || seconds[0].isTiedTo(firsts[0])
}

// takeTurns is true if a column has two names of its own, one above the other, and its values are of two kinds by turns.
func (s *Shape) takeTurns(firsts, seconds []item) bool {
	for column, header := range s.headers {
		upper, _, isStacked := strings.Cut(header, stackedNames)
		sharesUpper := func(other string) bool { return other != header && strings.HasPrefix(other, upper+stackedNames) }
		if !isStacked || slices.ContainsFunc(s.headers, sharesUpper) {
			continue
		}
		if differ(string(kindOfColumn(firsts, column)), string(kindOfColumn(seconds, column))) {
			return true
		}
	}
	return false
}

func (r record) hasTwoRowsOfCells() bool { return r.later != nil && !r.later[0].isAcross() }

// laterFields are the texts of the rows that go on with a record. taken are the names of the table's columns.
func (r record) laterFields(s *Shape, taken []string) (fields []Field) {
	taken = slices.Clip(taken)
	for _, it := range r.later {
		for column, cell := range it.cells {
			isRepeated := column > 0 && cell == it.cells[column-1] || slices.Contains(r.cells, cell)
			if cell == nil || isRepeated || it.isAcross() && cell.textSize == 0 {
				continue
			}
			name := "details"
			if _, lower, isStacked := strings.Cut(s.header(column), stackedNames); isStacked && !it.isAcross() {
				name = lower
			}
			taken = append(taken, distinct(name, taken))
			fields = append(fields, Field{Name: taken[len(taken)-1], Text: cellValue(cell), node: cell})
		}
	}
	return fields
}
