package extract

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"time"

	"errand/internal/data/sense"
)

// Query derives a table from another. Its parts apply in the order of its fields.
type Query struct {
	// Where is a rule for the rows to keep.
	Where string
	// Unique keeps the first of the rows that are equal in these columns; "*" stands for all.
	Unique []string
	// GroupBy gives a row for each value of these columns, with its count and the totals of Sum.
	GroupBy []string
	// Sum without GroupBy gives one row.
	Sum []string
	// Sort orders by these columns. One that begins with a minus sign descends.
	Sort    []string
	Columns []string
}

// Apply returns a new table, and leaves t as it is.
func (t *Table) Apply(q Query, now time.Time) (*Table, error) {
	kept, err := t.Matching(q.Where, now)
	if err == nil && q.Unique != nil {
		kept, err = t.unique(kept, q.Unique)
	}
	if err == nil && len(q.GroupBy)+len(q.Sum) > 0 {
		if t, err = t.total(kept, q.GroupBy, q.Sum); err == nil {
			kept, err = t.Matching("", now)
		}
	}
	if err == nil {
		err = t.sort(kept, q.Sort)
	}
	if err != nil {
		return nil, err
	}
	if q.Columns == nil {
		q.Columns = t.Columns
	}
	places, err := t.columns(q.Columns)
	if err != nil {
		return nil, err
	}
	result := &Table{Columns: Distinct(pick(t.Columns, places)), Spelling: t.Spelling}
	for _, row := range kept {
		result.Rows = append(result.Rows, pick(t.Rows[row], places))
	}
	return result, nil
}

func groupKey(row []string, places []int) string {
	return sense.Fold(strings.Join(pick(row, places), "\x00"))
}

func (t *Table) unique(rows []int, names []string) ([]int, error) {
	if slices.Contains(names, "*") || len(names) == 0 {
		names = t.Columns
	}
	places, err := t.columns(names)
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(rows, func(row int) bool {
		key := groupKey(t.Rows[row], places)
		again := seen[key]
		seen[key] = true
		return again
	}), nil
}

func (t *Table) total(rows []int, groupBy, sum []string) (*Table, error) {
	by, err := t.columns(groupBy)
	if err != nil {
		return nil, err
	}
	summed, err := t.columns(sum)
	if err != nil {
		return nil, err
	}
	order, groups := []string{}, map[string][]int{}
	if len(by) == 0 {
		order = append(order, "") // no rows have a total too
	}
	for _, row := range rows {
		key := groupKey(t.Rows[row], by)
		if groups[key] == nil && len(by) > 0 {
			order = append(order, key)
		}
		groups[key] = append(groups[key], row)
	}
	result := &Table{Columns: Distinct(slices.Concat(pick(t.Columns, by), []string{"count"}, pick(t.Columns, summed)))}
	for _, key := range order {
		var cells []string
		if len(by) > 0 {
			cells = pick(t.Rows[groups[key][0]], by)
		}
		result.Rows = append(result.Rows, append(cells, fmt.Sprint(len(groups[key]))))
	}
	for _, column := range summed {
		r := t.reader(column)
		for i, key := range order {
			total, err := r.sum(groups[key])
			if err != nil {
				return nil, err
			}
			result.Rows[i] = append(result.Rows[i], writeNumber(total))
		}
	}
	return result, nil
}

// sum is exact. It passes over empty cells and dashes, and refuses anything else that is no number.
func (r *reader) sum(rows []int) (*big.Rat, error) {
	total, unit := new(big.Rat), ""
	for _, row := range rows {
		cell, name := r.table.Rows[row][r.column], r.table.Columns[r.column]
		switch value, err := r.read(row); {
		case err != nil:
			return nil, err
		case strings.Trim(cell, " -–—") == "":
		case value.number == nil:
			return nil, fmt.Errorf("%s: %q under %s is not a number: leave such rows out with where", r.table.where(row), cell, name)
		case unit != "" && value.unit != "" && unit != value.unit:
			return nil, fmt.Errorf("%s: %s has amounts in both %s and %s: sum each with where", r.table.where(row), name, unit, value.unit)
		default:
			total, unit = total.Add(total, value.number), cmp.Or(unit, value.unit)
		}
	}
	return total, nil
}

// sort puts numbers before texts, and empty cells last.
func (t *Table) sort(rows []int, names []string) error {
	for _, name := range slices.Backward(names) {
		name, descends := strings.CutPrefix(strings.TrimSpace(name), "-")
		column, err := t.column(name)
		if err != nil {
			return err
		}
		r, values := t.reader(column), make([]reading, len(t.Rows))
		for _, row := range rows {
			if values[row], err = r.read(row); err != nil {
				return err
			}
		}
		rank := func(value reading) int {
			if value.number != nil || value.date {
				return 0
			}
			return 2 - min(1, len(value.text))
		}
		slices.SortStableFunc(rows, func(i, j int) int {
			a, b := values[i], values[j]
			order := cmp.Compare(a.text, b.text)
			if a.number != nil && b.number != nil {
				order = a.number.Cmp(b.number)
			}
			if descends {
				order = -order
			}
			return cmp.Or(rank(a)-rank(b), order)
		})
	}
	return nil
}
