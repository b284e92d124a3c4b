package chore

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/internal/plan/ground"
	"errand/internal/plan/intent"
	"errand/internal/skills/session"
)

// mostNamed is how many rows are named before they are changed.
const mostNamed = 10

// alter changes or deletes records.
func (d *doer) alter(ctx context.Context, step intent.Step) error {
	step, err := d.withFound(ctx, step)
	if err != nil {
		return err
	}
	c, err := d.find(ctx, step)
	if err != nil {
		return err
	}
	if len(c.Picked) == 0 {
		return d.absent(step, c.source, &ground.NoMatchError{Phrases: c.Reasons, Certain: true})
	}
	step.Set = c.Set
	defer d.site.outdate()
	if c.kind.Mail {
		return d.alterMail(ctx, step, c)
	}
	d.outcome.Repeatable = d.outcome.Repeatable && c.IsPlain && len(c.Picked) == 1
	if step.Action == intent.Delete {
		return d.remove(ctx, step, c)
	}
	return d.change(ctx, step, c)
}

// labels names the chosen rows, and says how many they are of how many.
func (c chosen) labels() string {
	var labels []string
	for _, row := range c.Picked[:min(len(c.Picked), mostNamed)] {
		labels = append(labels, view.Inline(c.Label(row), 100))
	}
	if more := len(c.Picked) - mostNamed; more > 0 {
		labels = append(labels, fmt.Sprintf("and %d more", more))
	}
	if c.OfPages {
		return session.Count(len(c.Picked), "page") + ": " + strings.Join(labels, "; ")
	}
	return fmt.Sprintf("%d of %d in %s: %s", len(c.Picked), len(c.Rows), c.heading(), strings.Join(labels, "; "))
}

// cells is all the text of the chosen rows, with their list's name and what they were chosen by.
func (c chosen) cells() (text string) {
	for _, row := range c.Picked {
		text += strings.Join(c.Rows[row], " ") + "\n"
	}
	return text + c.Name + "\n" + strings.Join(c.Reasons, "\n")
}

// eachRow does some work on the chosen rows, and says how far it has got if it fails.
func (d *doer) eachRow(ctx context.Context, c chosen, work func(row int) error) error {
	for i, row := range c.Picked {
		err := work(row)
		if err == nil && i+1 < len(c.Picked) && d.Corrected(ctx) {
			i, err = i+1, ErrCorrected
		}
		if err == nil {
			continue
		}
		if i > 0 {
			c.Picked = c.Picked[:i]
			d.tell("Done for only %s.", c.labels())
		}
		return fmt.Errorf("%s: %w", view.Inline(c.Label(row), 100), err)
	}
	return nil
}

func (d *doer) change(ctx context.Context, step intent.Step, c chosen) error {
	entries, err := d.rehearse(ctx, step, c)
	if err != nil {
		return err
	}
	if field := entries[0].Field; d.onlyAdds && (field.Kind != ground.Lines || field.Holds != "" || len(c.Picked) > 1) {
		return fmt.Errorf("no form for a new comment was found at %s", c.labels())
	}
	if err := d.checkUsed(step, entries, c.cells()); err != nil {
		return err
	}
	due := slices.DeleteFunc(slices.Clone(c.Picked), func(row int) bool { return c.has(row, entries) })
	if len(due) == 0 { // more often than not, the rows or the value have been mistaken
		return fmt.Errorf("%w what is to be changed, since there is %s already for %s", ground.ErrUnsure, describe(entries), c.labels())
	}
	c.Picked = due
	if d.label.Reach == guard.NoSaving {
		return d.changeUnsaved(ctx, c, entries)
	}
	if err := d.announce(ctx, "Change %s. Each gets %s.", c.labels(), describe(entries)); err != nil {
		return err
	}
	if err := d.eachRow(ctx, c, func(row int) error { return d.changeRow(ctx, c.source, row, entries) }); err != nil {
		return err
	}
	if err := d.proveChanged(ctx, c, entries); err != nil {
		return err
	}
	d.tell("Changed %s. The change: %s.", c.labels(), describe(entries))
	return nil
}

// has reports whether a row shows all of some values.
func (s *source) has(row int, entries []ground.Entry) bool {
	return !slices.ContainsFunc(entries, func(entry ground.Entry) bool {
		if s.OfPages {
			return entry.Field.Kind != ground.Labels || !slices.Contains(s.pages[row].Labels, entry.Text)
		}
		column := s.columnFor(entry)
		return column == "" || !sameValue(s.Cell(row, column), entry.Text)
	})
}

// columnFor is the column that shows a field, or empty.
func (s *source) columnFor(entry ground.Entry) string {
	if s.OfPages || entry.Replaces != "" || entry.Field.Kind == ground.Command {
		return ""
	}
	return columnOf(entry.Field.Label, s.Columns)
}
