package rows

import (
	"slices"

	"errand/internal/page/view"
)

// exactTimes has, by column, the times that a row's markup gives. It is nil if there are none.
func exactTimes(row *view.Row) (times map[string][]view.ExactTime) {
	for _, field := range row.Fields {
		if found := field.ExactTimes(); found != nil {
			if times == nil {
				times = map[string][]view.ExactTime{}
			}
			times[field.Name] = found
		}
	}
	return times
}

// noteShown keeps how the screen had the cells that have exact times, or for which the table has exact values.
func (c *collected) noteShown(rows []gathered) {
	c.shown = map[[2]int]view.Shown{}
	for i, row := range rows {
		for _, cell := range row.cells {
			column := slices.Index(c.Columns, cell.Column)
			if times := row.times[cell.Column]; times != nil || cell.Text != c.Rows[i][column] {
				c.shown[[2]int{i, column}] = view.Shown{Text: cell.Text, Times: times}
			}
		}
	}
}
