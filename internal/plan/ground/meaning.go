package ground

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/data/terms"
	"errand/internal/plan/intent"
)

// byMeaning asks what a phrase says that stands nowhere in the table. rows are those that are still in question.
func (g *Grounder) byMeaning(ctx context.Context, t *Table, phrase string, rows []int) (condition, error) {
	if number, ok := numberIn(phrase); ok && t.measuring(phrase, number) != nil {
		return g.bound(ctx, t, phrase, number)
	}
	if isName(phrase) || strings.Contains(phrase, "@") {
		return condition{}, &NoMatchError{Phrases: []string{phrase}, Certain: true}
	}
	if c, isColumn := t.filled(phrase); isColumn {
		return c, nil
	}
	wording, isForeign := phrase, t.isForeign(phrase)
	if isForeign {
		var err error
		if wording, err = g.Translate(ctx, phrase); err != nil {
			return condition{}, err
		}
		if found := t.equalTo(wording, terms.Of(wording)); found != nil {
			return g.settle(ctx, phrase, found, rows)
		}
	}
	kinds, least := t.kinds(rows), g.least()
	if g.Step.Action.Writes() && len(rows) == len(t.Rows) { // a thing that is missing may be taken for its whole category
		least = ToJudge
	}
	if named := slices.DeleteFunc(slices.Clone(kinds), func(c condition) bool { return !terms.Of(c.value).Within(terms.Of(wording)) }); len(named) > 0 {
		kinds = named
	}
	i, err := g.meaning(ctx, t, phrase, kinds, least)
	if err != nil {
		return condition{}, err
	}
	if i >= 0 {
		return kinds[i], nil
	}
	if c, found := g.byOpposite(ctx, t, wording, rows); found {
		return c, nil
	}
	if found := t.literal(wording, g.spare(t)); isForeign && found != nil {
		return g.settle(ctx, phrase, found, rows)
	}
	// A record that only resembles the one that was named is never deleted in its place.
	if near := t.nearest(terms.Of(wording).Without(g.spare(t)), rows); g.Step.Action != intent.Delete {
		i, err := g.pickOrNone(ctx, g.inContext("Which is %q?", phrase), textsOf(near), max(g.least(), ToWrite))
		if err != nil {
			return condition{}, err
		}
		if i >= 0 {
			return near[i], nil
		}
	}
	if t.IsMail {
		return g.byJudging(ctx, t, phrase, rows)
	}
	return condition{}, &NoMatchError{Phrases: []string{phrase}, Certain: !isForeign}
}

// isForeign is true for a Chinese phrase, where the table's own words are not.
func (t *Table) isForeign(phrase string) bool {
	return terms.HasHan(phrase) && !t.hasHanIn(t.SortsRows)
}

// meaning returns the kind that a phrase says, or -1.
func (g *Grounder) meaning(ctx context.Context, t *Table, phrase string, kinds []condition, least float64) (int, error) {
	if len(kinds) > 0 && t.isForeign(phrase) {
		english, err := g.Translate(ctx, phrase)
		if err != nil {
			return 0, err
		}
		phrase += " (" + english + ")"
	}
	return g.pickOrNone(ctx, fmt.Sprintf(`A %s is "%s". Which says the same?`, g.Step.Item, phrase), textsOf(kinds), least)
}

// byOpposite reads a word such as "open", which covers every state but one. A word that names a thing has no opposite
// of which a model would be sure, and is only tried where other words have chosen the rows.
func (g *Grounder) byOpposite(ctx context.Context, t *Table, word string, rows []int) (condition, bool) {
	kinds := slices.DeleteFunc(t.kinds(rows), func(c condition) bool { return c.value == "" })
	if len(terms.Of(word)) != 1 || word != strings.ToLower(word) || g.Step.Action.Writes() && len(rows) == len(t.Rows) {
		return condition{}, false
	}
	i, err := g.pickOrNone(ctx, fmt.Sprintf(`A %s is "no longer %s". Which says the same?`, g.Step.Item, word), textsOf(kinds), ToJudge)
	if err != nil || i < 0 {
		return condition{}, false
	}
	return kinds[i].negated(), true
}

// bound asks which column a number is for, and how.
func (g *Grounder) bound(ctx context.Context, t *Table, phrase string, number float64) (condition, error) {
	columns, chosen := t.measuring(phrase, number), 0
	if len(columns) > 1 {
		var err error
		if chosen, err = g.Pick(ctx, Question{g.inContext("What is %q?", phrase), columns, g.least()}); err != nil {
			return condition{}, err
		}
	}
	if by, isStated := statedComparison(g.Request, number); isStated {
		return t.compared(columns[chosen], by, number), nil
	}
	var bounds []condition
	for _, by := range comparisons {
		bounds = append(bounds, t.compared(columns[chosen], by, number))
	}
	i, err := g.Pick(ctx, Question{g.inContext("Which is meant by %q?", phrase), textsOf(bounds), ToWrite})
	return bounds[i], err
}

// kinds lists what sorts a table's rows into kinds: the values of a status, flags, and an amount of zero. If that is too
// much to choose from, it keeps what tells some rows apart.
func (t *Table) kinds(rows []int) (kinds []condition) {
	for _, column := range t.telling() {
		switch {
		case t.isFlag(column):
			kinds = append(kinds, t.flag(column), t.flag(column).negated())
		case t.IsNumeric(column):
			if none := t.compared(column, comparisons[0], 0); len(none.among(t.All())) > 0 {
				kinds = append(kinds, none, t.compared(column, comparisons[2], 0))
			}
		case t.SortsRows(column) && !t.namesOthers(column):
			for _, value := range t.possible(column) {
				kinds = append(kinds, t.equal(column, value))
			}
		case len(rows) <= maxKinds && len(rows) < len(t.Rows) && !t.namesOthers(column):
			kinds = append(kinds, t.kindsAmong(column, rows)...)
		}
	}
	if len(kinds) > maxOptions {
		kinds = slices.DeleteFunc(kinds, func(c condition) bool {
			isHidden := len(c.among(t.All())) == 0 // the list may leave such rows out by itself
			return !isHidden && len(c.among(rows))%len(rows) == 0
		})
	}
	return kinds[:min(len(kinds), 2*maxOptions)]
}

// kindsAmong lists the values of a few rows in a column that has too many to offer, if other rows have them too.
func (t *Table) kindsAmong(column string, rows []int) (kinds []condition) {
	for _, value := range t.Values(column) {
		c := t.equal(column, value)
		if len(c.among(rows)) > 0 && len(c.among(t.All())) > 1 && !sense.HasDigit(value) && !isName(value) && !t.OfPages {
			kinds = append(kinds, c)
		}
	}
	return kinds
}

// nearest lists the rows that have the most of some words, and at least half.
func (t *Table) nearest(words terms.Set, rows []int) (near []condition) {
	const most = 4
	shared := func(row int) int { return words.Shared(t.wordsOf(row)) }
	rows = slices.DeleteFunc(slices.Clone(rows), func(row int) bool { return shared(row) == 0 || 2*shared(row) < len(words) })
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(shared(b), shared(a)) })
	for _, row := range rows[:min(len(rows), most)] {
		near = append(near, t.only(row))
	}
	return near
}

// namesOthers is true for a column whose values are the names of another list's records, and so say nothing by themselves.
func (t *Table) namesOthers(column string) bool {
	return slices.ContainsFunc(t.Related, func(related string) bool { return strings.EqualFold(related, column) })
}
