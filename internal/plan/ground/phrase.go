package ground

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/data/terms"
	"errand/internal/plan/intent"
)

// maxOptions is the most that a model is given to choose from.
const maxOptions = 12

// spare are the words that only say which records are meant.
func (g *Grounder) spare(t *Table) terms.Set { return terms.Of(g.Step.Item + "\n" + t.Name) }

var gloss = regexp.MustCompile(`[（(]([^()（）]+)[）)]`)

// wordings are a phrase, and what the request gives for it in brackets.
func (g *Grounder) wordings(phrase string) []string {
	wordings := []string{phrase}
	if at := sense.Index(g.Request, phrase); at != nil {
		if after := gloss.FindStringSubmatchIndex(g.Request[at[1]:]); after != nil && after[0] <= 1 {
			wordings = append(wordings, g.Request[at[1]:][after[2]:after[3]])
		}
	}
	for _, match := range gloss.FindAllStringSubmatch(g.Request, -1) {
		if terms.Of(match[1]).Within(terms.Of(phrase)) {
			wordings = append(wordings, match[1])
		}
	}
	if quoted := sense.Quoted(phrase); len(quoted) == 1 {
		wordings = append(wordings, quoted[0])
	}
	return wordings
}

// byWords lists the conditions that the site's own words give for a phrase.
func (g *Grounder) byWords(ctx context.Context, t *Table, phrase string) []condition {
	if g.isAmount(t, phrase) {
		return nil
	}
	for _, wording := range g.wordings(phrase) {
		if found := t.literal(wording, g.spare(t)); found != nil {
			return found
		}
	}
	var found []condition
	for _, alias := range g.otherNames(ctx, phrase) {
		for _, c := range t.equalTo(alias, nil) {
			if !t.IsNumeric(c.column) {
				found = append(found, c)
			}
		}
	}
	return found
}

// otherNames are those of the record that has a name. With no such record, a person may go by their first name.
func (g *Grounder) otherNames(ctx context.Context, name string) []string {
	aliases := g.Aliases(ctx, name)
	if words := strings.Fields(name); aliases == nil && len(words) == 2 && isName(name) {
		return []string{words[0], words[0] + "." + words[1], name[:1] + words[1]}
	}
	return aliases
}

// isName is true for several words that each begin with a capital. A name is as it is spelled, and has no meaning to ask for.
func isName(phrase string) bool {
	words := strings.Fields(phrase)
	return len(words) > 1 && !slices.ContainsFunc(words, func(word string) bool { return !sense.IsName(word) })
}

// isAmount is true for a number that may be a bound, as in "before 2000". One that names a row is none.
func (g *Grounder) isAmount(t *Table, phrase string) bool {
	number, ok := numberIn(phrase)
	_, isBare := Amount(phrase)
	return ok && isBare && slices.ContainsFunc(t.measuring(phrase, number), func(column string) bool { return len(t.Values(column)) < len(t.Rows) })
}

// Evidence counts the step's phrases that stand in a table, and says whether all that pick its rows do.
func (g *Grounder) Evidence(ctx context.Context, t *Table) (found int, whole bool) {
	whole = true
	for _, phrase := range g.Step.Match {
		switch {
		case g.byWords(ctx, t, phrase) != nil:
			found++
		case !terms.Of(phrase).Within(g.spare(t)):
			whole = false
		}
	}
	for _, phrase := range g.Step.Phrases()[len(g.Step.Match):] {
		if g.byWords(ctx, t, phrase) != nil {
			found++
		}
	}
	return found, whole
}

// settle chooses among the columns in which a phrase stands.
func (g *Grounder) settle(ctx context.Context, phrase string, found []condition, rows []int) (condition, error) {
	narrow := func(fits func(condition) bool) {
		if slices.ContainsFunc(found, fits) {
			found = slices.DeleteFunc(found, func(c condition) bool { return !fits(c) })
		}
	}
	narrow(func(c condition) bool { return len(c.among(rows)) > 0 })
	first := found[0].among(rows)
	if !slices.ContainsFunc(found, func(c condition) bool { return !slices.Equal(c.among(rows), first) }) {
		return found[0], nil
	}
	i, err := g.Pick(ctx, Question{g.inContext("Which is meant by %q?", phrase), textsOf(found), g.least()})
	return found[i], err
}

// byMeaning asks what a phrase says that stands nowhere in the table. rows are those that are still in question.
func (g *Grounder) byMeaning(ctx context.Context, t *Table, phrase string, rows []int) (condition, error) {
	if number, ok := numberIn(phrase); ok && t.measuring(phrase, number) != nil {
		return g.bound(ctx, t, phrase, number)
	}
	if isName(phrase) {
		return condition{}, &NoMatchError{Phrases: []string{phrase}, Certain: true}
	}
	wording, asked, isForeign := phrase, phrase, terms.HasHan(phrase) && !t.hasHanIn(t.sortsRows)
	if isForeign {
		var err error
		if wording, err = g.Translate(ctx, phrase); err != nil {
			return condition{}, err
		}
		if found := t.equalTo(wording, terms.Of(wording)); found != nil {
			return g.settle(ctx, phrase, found, rows)
		}
		asked = phrase + " (" + wording + ")"
	}
	kinds := t.kinds(rows)
	i, err := g.meaning(ctx, asked, textsOf(kinds))
	if err != nil {
		return condition{}, err
	}
	if i >= 0 {
		return kinds[i], nil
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

// meaning returns the option that says what a phrase does, or -1. Among many options a small model takes refuge in
// "none", so it first names the closest, and is then asked about that one alone.
func (g *Grounder) meaning(ctx context.Context, phrase string, options []string) (int, error) {
	const few = 3
	question := `Which means "` + phrase + `"?`
	if len(options) <= few {
		return g.pickOrNone(ctx, question, options, g.least())
	}
	closest, err := g.Pick(ctx, Question{question, options, ToTry})
	if errors.Is(err, ErrUnsure) {
		return -1, nil
	}
	if err != nil {
		return 0, err
	}
	rival := options[(closest+len(options)/2)%len(options)]
	i, err := g.pickOrNone(ctx, question, []string{rival, options[closest]}, g.least())
	if i != 1 {
		return -1, err
	}
	return closest, err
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
			kinds = append(kinds, t.flag(column))
		case t.IsNumeric(column):
			if none := t.compared(column, comparisons[0], 0); len(none.among(t.All())) > 0 {
				kinds = append(kinds, none)
			}
		case t.sortsRows(column) && !t.namesOthers(column):
			for _, value := range t.possible(column) {
				kinds = append(kinds, t.equal(column, value))
			}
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
