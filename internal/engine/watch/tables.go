package watch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"errand/internal/data/extract"
)

func (c comparer) compareTables(old baseline, looks []Sight, key []string) (change, error) {
	last := looks[len(looks)-1]
	before := grid{old.Columns, old.Entries}
	now := gridOf(last).withColumnsOf(before)
	if len(now.rows) == 0 && old.Columns != nil {
		now.columns = old.Columns
	}
	before = before.arrangedAs(now)
	c.skipped, c.upgrading = map[int]bool{}, old.isOfFirstRelease()
	for column := range now.columns {
		c.skipped[column] = before.countsRows(column) && now.countsRows(column)
	}
	if c.upgrading {
		for _, column := range before.readOtherwise(now) {
			c.skipped[column] = true
		}
		for column, place := range (grid{old.Columns, old.Entries}).placesOf(now) {
			c.skipped[column] = c.skipped[column] || place < 0 || column >= len(last.Table.Columns)
		}
	}
	var entries [][]*entry
	for _, look := range looks[:len(looks)-1] {
		entries = append(entries, gridOf(look).arrangedAs(now).rows)
	}
	entries = append(entries, now.rows)
	old.Entries = before.rows
	d := c.differ(old, entries, false)
	by, err := c.chooseKey(key, before, now, d)
	if err != nil {
		return change{}, err
	}
	told := c.tableChange(d, now.columns, by)
	told.kept = baseline{Entries: d.kept, Columns: now.columns, Varies: d.varies, Rotates: d.rotates}
	if c.upgrading {
		told.kept.Entries = c.agree(entries).steady
	}
	if told.told == nil {
		return told, nil
	}
	data, err := last.Table.Encode(".csv")
	told.files = []File{{"rows.csv", data}}
	return told, err
}

// chooseKey finds the named columns, or else the first that tells all rows apart and is no noise. There may be none.
func (c *comparer) chooseKey(names []string, before, now grid, d difference) (key []int, _ error) {
	for _, name := range names {
		column := extract.Find(now.columns, strings.TrimSpace(name))
		if column < 0 {
			return nil, fmt.Errorf("the table has no column %q: it has %s", name, strings.Join(now.columns, ", "))
		}
		key = append(key, column)
	}
	for column := 0; key == nil && column < len(now.columns); column++ {
		isNoise := func(e *entry) bool {
			return slices.ContainsFunc(c.patternsOf(e)[column], func(t token) bool { return t.kind != word && t.kind != stamp })
		}
		if !c.skipped[column] && before.tellsRowsApart(column) && now.tellsRowsApart(column) && !slices.ContainsFunc(d.added, isNoise) {
			key = []int{column}
		}
	}
	return key, nil
}

// tableChange has a line for each row that came or went, and for each cell that changed.
func (c *comparer) tableChange(d difference, columns []string, key []int) (told change) {
	name := func(e *entry) string {
		var parts []string
		for _, column := range key {
			parts = append(parts, e.Cells[column])
		}
		return strings.Join(parts, " ")
	}
	describe := func(e *entry) string {
		var rest []string
		for column, text := range e.Cells {
			if text != "" && !slices.Contains(key, column) {
				rest = append(rest, text)
			}
		}
		if key == nil {
			return strings.Join(rest, " | ")
		}
		return strings.TrimSuffix(name(e)+": "+strings.Join(rest, "; "), ": ")
	}
	p := c.newPairing(d.removed, d.added)
	if key != nil {
		p.pairByKey(func(e *entry) string { return c.withoutIgnored(name(e)) })
	}
	for _, e := range d.added {
		old := p.twins[e]
		if old == nil {
			told.told, told.added = append(told.told, "+ "+describe(e)), append(told.added, describe(e))
			continue
		}
		for column := range columns {
			if !c.cellFits(old, e, column) {
				line := fmt.Sprintf("%s, %s: %s", name(e), columns[column], describeCell(old, e, column))
				told.told, told.added = append(told.told, "~ "+line), append(told.added, line)
			}
		}
	}
	for _, e := range p.unpaired(d.removed) {
		told.told, told.removed = append(told.told, "- "+describe(e)), append(told.removed, describe(e))
	}
	return told
}

func describeCell(old, now *entry, column int) string {
	before, after := old.Cells[column], now.Cells[column]
	if before == after {
		before, after = old.exactly(column), now.exactly(column)
	}
	return cmp.Or(before, "(empty)") + " → " + cmp.Or(after, "(empty)")
}
