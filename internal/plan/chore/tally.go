package chore

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/data/terms"
	"errand/internal/page/view"
	"errand/internal/plan/ground"
	"errand/internal/plan/intent"
	"errand/internal/skills/session"
)

// maxListed is the most rows that an answer names.
const maxListed = 100

// tally lists, counts or adds up records, in code and over a list that is known to be whole.
func (d *doer) tally(ctx context.Context, step intent.Step) error {
	if step.Action == intent.List && d.plan.Has(func(a intent.Action) bool { return a == intent.Ask }) && !d.plan.Has(intent.Action.Writes) {
		return nil // the answer is to the whole request
	}
	c, err := d.find(ctx, step)
	if err != nil {
		return err
	}
	d.outcome.Repeatable = false
	if err := d.showList(ctx, c); err != nil {
		return err
	}
	if step.Action == intent.Total {
		return d.total(ctx, c)
	}
	d.tell("%s", c.summary())
	if step.Action == intent.List {
		for _, row := range c.Picked[:min(len(c.Picked), maxListed)] {
			d.tell("- %s", c.Label(row))
		}
		if more := len(c.Picked) - maxListed; more > 0 {
			d.tell("… and %d more", more)
		}
	}
	return nil
}

// showList leaves the person's browser on the list that an answer is from.
func (d *doer) showList(ctx context.Context, c chosen) error {
	if c.OfPages {
		return nil
	}
	if _, err := d.Main.Go(ctx, c.place.Route); err != nil || !d.IsToBeSaved {
		return err
	}
	rule, isGeneral := c.rule()
	if d.outcome.Repeatable = isGeneral; !isGeneral {
		return nil
	}
	_, _, err := d.Main.Do(ctx, "browser_extract", map[string]any{"where": rule})
	return err
}

func (c chosen) summary() string {
	text := fmt.Sprintf("%d of the %s in %s", len(c.Picked), session.Count(len(c.Rows), "row"), c.heading())
	if c.OfPages {
		text = session.Count(len(c.Picked), "page")
	}
	if len(c.Reasons) == 0 {
		return text + "."
	}
	return text + ", where " + view.Inline(strings.Join(c.Reasons, ", and "), session.MaxDetail) + "."
}

var money = regexp.MustCompile(`\p{Sc} ?\d[\d,]*(\.\d+)?|\b\d[\d,]*\.\d\d\b`)

// total adds up a column, or else the one amount that each record's own page has.
func (d *doer) total(ctx context.Context, c chosen) error {
	column, err := d.amountColumn(ctx, c)
	if err != nil {
		return err
	}
	var lines []string
	sum, decimals := 0.0, 0
	for _, row := range c.Picked {
		text, said := c.Cell(row, column), ""
		if column == "" {
			if text, said, err = d.amountOf(ctx, c, row); err != nil {
				return err
			}
		}
		amount, _ := ground.Amount(text) // an empty cell adds nothing
		if _, fraction, has := strings.Cut(text, "."); has {
			decimals = max(decimals, len(fraction))
		}
		sum, lines = sum+amount, append(lines, "- "+c.Label(row)+": "+text+said)
	}
	d.tell("The total is %s, over %s", strconv.FormatFloat(sum, 'f', decimals, 64), c.summary())
	d.told = append(d.told, lines[:min(len(lines), maxListed)]...)
	return nil
}

// amountColumn is empty if the list has no amounts.
func (d *doer) amountColumn(ctx context.Context, c chosen) (string, error) {
	columns := slices.DeleteFunc(slices.Clone(c.Columns), func(column string) bool {
		return !c.IsNumeric(column) || strings.EqualFold(column, "id")
	})
	named := slices.DeleteFunc(slices.Clone(columns), func(column string) bool { return !terms.Of(column).Within(terms.Of(d.request)) })
	switch {
	case len(columns) == 0:
		return "", nil
	case len(named) == 1:
		return named[0], nil
	case len(columns) == 1:
		return columns[0], nil
	}
	i, err := oracle{d}.Pick(ctx, ground.Question{Text: `"` + d.request + "\"\nWhich is to be added up?", Options: columns, Least: ground.ToWrite})
	return columns[i], err
}

// amountOf also quotes the lines that have a figure and a word of the request, since the list does not show those.
func (d *doer) amountOf(ctx context.Context, c chosen, row int) (amount, said string, err error) {
	text, err := d.textOf(ctx, c.source, row)
	if err != nil {
		return "", "", err
	}
	amounts := slices.Compact(slices.Sorted(slices.Values(money.FindAllString(text, -1))))
	if len(amounts) != 1 {
		return "", "", fmt.Errorf("%w which amount to take from %s, which has %d", ground.ErrUnsure, c.Label(row), len(amounts))
	}
	asked := terms.Of(d.request)
	for line := range strings.SplitSeq(text, "\n") {
		isHeading := terms.Of(c.Title(row)).Within(terms.Of(line))
		if sense.HasDigit(line) && asked.Shared(terms.Of(line)) > 0 && !isHeading {
			said += " " + line
		}
	}
	if said != "" {
		said = " (“" + view.Inline(said, quoteSize/2) + "”)"
	}
	return amounts[0], said, nil
}
