package watch

import (
	"cmp"
	"fmt"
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
	hadRows, knowsPage := len(e.table.rows) > 0, look.Page != nil && e.outline != nil && e.outline.Name != 0
	switch {
	case e.isMetBy(look) && (!hadRows || !knowsPage):
		return look, nil
	case e.table.columns == nil:
		return look, look.NoTable
	case knowsPage && e.outline.showsEmptyList(look, hadRows):
		look.Table, look.ListName, look.Shown = &extract.Table{Columns: e.table.columns}, e.listName, nil
		return look, nil
	case look.Table == nil || e.isMetBy(look):
		return look, Mismatch{"the list is no longer on the page, which does not show that it is empty"}
	}
	describe := func(name string, columns []string) string {
		return strings.TrimSpace(name + " (" + view.Inline(strings.Join(columns, ", "), 120) + ")")
	}
	return look, Mismatch{fmt.Sprintf("another list has come in the place of the one that is watched: %s, and not %s",
		describe(look.ListName, look.Table.Columns), describe(e.listName, e.table.columns))}
}
