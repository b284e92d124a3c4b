package watch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"errand/internal/data/extract"
	"errand/internal/page/view"
)

// expectation is what a look is held against: the baseline, or else the first look of the check. Its zero value is
// for that first look.
type expectation struct {
	outline  *outline
	table    grid
	listName string
}

func (c *check) expectation() expectation {
	if c.old.exists || len(c.looks) == 0 {
		return expectation{c.old.Outline, grid{c.old.Columns, c.old.Entries}, c.old.ListName}
	}
	first := c.looks[0]
	expected := expectation{outline: first.Page.outline(), listName: first.ListName}
	if first.Table != nil {
		expected.table = gridOf(first)
	}
	return expected
}

// isMetBy is true for a look that has found the expected list. Lists with the same columns differ in their names.
func (e expectation) isMetBy(look Sight) bool {
	if look.Table == nil || e.table.columns == nil {
		return look.Table != nil
	}
	now := gridOf(look)
	if !e.table.isSameList(now) {
		return false
	}
	if e.listName == "" || letters(e.listName) == letters(look.ListName) || look.Page == nil {
		return true
	}
	// A list that has only been renamed has left its old name nowhere on the page.
	for _, line := range look.Page.Lines {
		if letters(line.Text) == letters(e.listName) {
			return false
		}
	}
	return true
}

// admit fails for a look that has not found what is watched. It gives an empty table to one whose list has no rows left.
func (c *check) admit(look Sight) (Sight, error) {
	expected := c.expectation()
	hasRows := expected.isMetBy(look) && len(look.Table.Rows) > 0
	if err := cmp.Or(c.checkPage(expected.outline, look.Page, hasRows), look.Unread); err != nil || c.Kind != Table {
		return look, err
	}
	switch {
	case look.Rivals != nil && expected.table.columns == nil && !c.old.Accepting:
		return look, fmt.Errorf("the page has several lists (%s): add the watch again with --list and a name, or a number from the top down",
			strings.Join(look.Rivals, ", "))
	case hasRows:
		return look, nil
	}
	return expected.emptied(look)
}

// checkPage fails for a page that is not as an earlier one was. Rows that have been proved whole need no more proof.
func (c *check) checkPage(earlier *outline, page *Page, hasRows bool) error {
	switch {
	case page == nil:
		return nil
	case earlier != nil && hasRows:
		return earlier.barrier(page)
	case earlier != nil:
		return cmp.Or(earlier.barrier(page), earlier.newFault(page), earlier.replacement(page))
	case hasRows || c.old.Accepting:
		return nil
	}
	return page.firstFault()
}

// emptied judges a look that has found no rows of the expected list.
func (e expectation) emptied(look Sight) (Sight, error) {
	knowsPage := look.Page != nil && e.outline != nil && e.outline.Name != 0
	switch {
	case e.isMetBy(look) && (len(e.table.rows) == 0 || !knowsPage):
		return look, nil
	case e.table.columns == nil:
		return look, look.NoTable
	}
	var t turnover
	if knowsPage {
		t = e.outline.turnover(look.Page, isWatched)
		if left, isSure := e.rowsLeft(look, t); isSure {
			return look.withRows(grid{e.table.columns, left}, e.listName), nil
		}
	}
	if look.Table == nil || e.isMetBy(look) {
		return look, t.mismatch("the list was not found, and the page does not show that it is empty")
	}
	describe := func(name string, columns []string) string {
		return strings.TrimSpace(name + " (" + view.Inline(strings.Join(columns, ", "), 120) + ")")
	}
	return look, Mismatch{fmt.Sprintf("another list has come in the place of the one that is watched: %s, and not %s",
		describe(look.ListName, look.Table.Columns), describe(e.listName, e.table.columns))}
}

// rowsLeft tells from the rest of the page whether the list has lost all its rows, or all but one: a single item is
// not taken for a list. If the look has found another list, that must have been there all along.
func (e expectation) rowsLeft(look Sight, t turnover) (left []*entry, isSure bool) {
	message := t.message()
	isNew := func(cell string) bool { return len(cell) > 2 && strings.Contains(message, cell) }
	if look.Table != nil && len(look.Table.Rows) > 0 && slices.ContainsFunc(look.Table.Rows[0], isNew) {
		return nil, false
	}
	text := strings.Join(Sight{Lines: look.Page.Lines}.texts(), "\n")
	isMissing := func(cell string) bool { return !strings.Contains(text, cell) && !strings.Contains(cell, "://") }
	for _, row := range e.table.rows {
		if slices.ContainsFunc(row.Cells[:min(1, len(row.Cells))], isNew) {
			return nil, false // it is still there, and has changed
		}
		if !e.isMetBy(look) && !slices.ContainsFunc(row.Cells, isMissing) {
			left = append(left, row)
		}
	}
	if len(left) > 0 || len(e.table.rows) == 0 {
		return left, len(left) <= 1 && t.came == nil
	}
	return nil, t.gone > 0 && t.isEmptiedList()
}

func (s Sight) withRows(g grid, listName string) Sight {
	s.Table, s.ListName, s.Shown = &extract.Table{Columns: g.columns}, listName, map[[2]int]view.Shown{}
	for row, e := range g.rows {
		s.Table.Rows = append(s.Table.Rows, e.Cells)
		for column, times := range e.Times {
			s.Shown[[2]int{row, column}] = view.Shown{Text: e.Cells[column], Times: times}
		}
	}
	return s
}
