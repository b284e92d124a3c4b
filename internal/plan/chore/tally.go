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
	isAsked := d.plan.Has(func(a intent.Action) bool { return a == intent.Ask }) && !d.plan.Has(intent.Action.Writes)
	if step.Action == intent.List && isAsked && ground.Extreme(d.request) == "" {
		return nil // the answer is to the whole request
	}
	c, err := d.find(ctx, step)
	if err != nil {
		return err
	}
	return d.report(ctx, step, c)
}

// tryRanking answers a question about the first of an order, if a list has that order. It reports whether it has.
func (d *doer) tryRanking(ctx context.Context, step intent.Step) (bool, error) {
	if ground.Extreme(d.request) == "" || d.plan.Has(intent.Action.Writes) {
		return false, nil
	}
	if d.isRanked {
		return true, nil // its rows have been told in full
	}
	told := d.told
	c, err := d.find(ctx, step)
	switch d.told = told; {
	case err == nil && c.IsRanked:
		return true, d.report(ctx, step, c)
	case ground.AsksForNews(d.request), err == nil && len(c.Picked) == 1 && !c.OfPages:
		return false, ctx.Err()
	}
	return false, unranked(ground.Extreme(d.request))
}

func unranked(word string) error {
	return fmt.Errorf("%w which is the “%s”: errand compares only the figures and dates in a list's columns", ground.ErrUnsure, word)
}

func (d *doer) report(ctx context.Context, step intent.Step, c chosen) error {
	d.outcome.Repeatable = false
	if err := d.showList(ctx, c); err != nil {
		return err
	}
	if word := ground.Extreme(d.request); word != "" && c.OfPages && len(c.Picked) > 1 {
		return unranked(word)
	}
	if d.isRanked = c.IsRanked; c.IsRanked {
		step.Action = intent.List
	}
	column, isSum, err := d.measure(ctx, step, c)
	if err != nil {
		return err
	}
	if isSum {
		return d.total(ctx, c, column)
	}
	d.tell("%s", c.summary())
	if c.OfPages && step.Action == intent.Count {
		step.Action, d.outcome.Proved = intent.List, false // a page may have a word only in passing
	}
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

var (
	money    = regexp.MustCompile(`\p{Sc} ?\d[\d,]*(\.\d+)?|\b\d[\d,]*\.\d\d\b`)
	fraction = regexp.MustCompile(`\.\d+`)
)

// total adds up a column, or else the one amount that each record's own page has.
func (d *doer) total(ctx context.Context, c chosen, column string) (err error) {
	var lines []string
	sum, decimals := 0.0, 0
	for _, row := range c.Picked {
		text, said := c.Cell(row, column), ""
		if column == "" {
			if text, said, err = d.amountOf(ctx, c, row); err != nil {
				return err
			}
		}
		amount, _ := c.Figure(column, text) // an empty cell adds nothing
		if strings.Contains(text, ":") {
			decimals = 2
		}
		decimals = max(decimals, len(strings.TrimPrefix(fraction.FindString(text), ".")))
		sum, lines = sum+amount, append(lines, "- "+c.Label(row)+": "+text+said)
	}
	d.tell("The total is %s, over %s", strconv.FormatFloat(sum, 'f', decimals, 64), c.summary())
	d.told = append(d.told, lines[:min(len(lines), maxListed)]...)
	return nil
}

// measure says whether a step adds something up, and which column. That is empty if the list has no amounts. A model
// takes "how many hours" for a count of rows.
func (d *doer) measure(ctx context.Context, step intent.Step, c chosen) (column string, isSum bool, err error) {
	columns := slices.DeleteFunc(slices.Clone(c.Columns), func(column string) bool { return !c.IsMeasure(column) })
	namedIn := func(text string) []string {
		return slices.DeleteFunc(slices.Clone(columns), func(column string) bool { return !terms.Of(column).Within(terms.Of(text)) })
	}
	counted := intent.Counted(d.request)
	isUnsummed := func(column string) bool {
		return terms.Of(column).Within(terms.Of(counted)) && !c.IsNumeric(column) && slices.ContainsFunc(c.Values(column), startsWithFigure)
	}
	switch {
	case step.Action == intent.Count && !isCalled(c.Name, counted) && slices.ContainsFunc(c.Columns, isUnsummed):
		return "", false, fmt.Errorf("%w how to answer “%s”: that column does not hold plain figures", ground.ErrUnsure, counted)
	case step.Action == intent.List, len(columns) == 0:
		return "", step.Action == intent.Total, nil
	case len(namedIn(counted)) == 1 && !isCalled(c.Name, counted):
		return namedIn(counted)[0], true, nil
	case step.Action == intent.Total && len(namedIn(d.request)) == 1:
		return namedIn(d.request)[0], true, nil
	case step.Action == intent.Total && len(columns) == 1:
		return columns[0], true, nil
	case step.Action == intent.Count && counted != "" && (len(c.Picked) != 1 || isCalled(c.Name, counted)):
		return "", false, nil
	}
	var options []string
	for _, column := range columns {
		options = append(options, "the sum of "+column)
	}
	if step.Action == intent.Count {
		options = append(options, "the number of "+step.Item+"s")
	}
	i, err := oracle{d}.Pick(ctx, ground.Question{Text: `"` + d.request + "\"\nWhich is wanted?", Options: options, Least: ground.ToWrite})
	return append(columns, "")[i], i < len(columns), err
}

func startsWithFigure(text string) bool { return sense.HasDigit(text[:1]) }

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
