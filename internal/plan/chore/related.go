package chore

import (
	"context"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/data/terms"
	"errand/internal/plan/ground"
	"errand/internal/plan/intent"
)

// relatedTo returns a record of another list that a record names, if that has what the request asks for and this one
// lacks. So a booking leads to its holder's phone number.
func (d *doer) relatedTo(ctx context.Context, r reading) []reading {
	question := strings.Join(intent.QuestionsIn(d.request), " ")
	lacked := terms.Set(sense.Concepts(question)).Without(sense.Concepts(r.text))
	isSilent := terms.Of(question).Shared(terms.Of(r.text)) == 0
	for _, s := range d.site.lists {
		row := s.rowNamedIn(r.text)
		if row < 0 || s.isKindOf(r.source) || slices.ContainsFunc(d.plan.Steps, intent.Step.Seeks) {
			continue
		}
		if slices.ContainsFunc(s.Columns, func(column string) bool { return terms.Set(sense.Concepts(column)).Within(lacked) }) {
			return []reading{{s, row, strings.Join(s.cellLines(row), "\n")}}
		}
		if !isSilent {
			continue
		}
		if text, err := d.textOf(ctx, s, row); err == nil && terms.Of(question).Shared(terms.Of(text)) > 0 {
			return []reading{{s, row, text}}
		}
	}
	return nil
}

// rowNamedIn is the only row whose name a text has, or -1.
func (s *source) rowNamedIn(text string) int {
	naming := slices.IndexFunc(s.Columns, func(column string) bool {
		values := s.Values(column)
		return 5*len(values) >= 4*len(s.Rows) && len(values) > 1 && !sense.HasDigit(values[0])
	})
	if naming < 0 {
		return -1
	}
	rows := slices.DeleteFunc(s.All(), func(row int) bool { return !sense.Holds(text, s.Rows[row][naming]) })
	if len(rows) != 1 {
		return -1
	}
	return rows[0]
}

// cellLines has each of a row's cells under its column's name.
func (s *source) cellLines(row int) (lines []string) {
	for _, column := range s.Columns {
		if cell := s.Cell(row, column); cell != "" && !ground.IsAge(cell) && !s.kind.Mail {
			lines = append(lines, column+": "+cell)
		}
	}
	return lines
}
