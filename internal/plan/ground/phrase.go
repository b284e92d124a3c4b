package ground

import (
	"context"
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
	if inner := gloss.FindStringSubmatch(phrase); inner != nil {
		wordings = append(wordings, inner[1])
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
	if found := g.byPeriod(t, phrase); found != nil {
		return found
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
	number, isBare := Amount(phrase)
	if !isBare {
		return false
	}
	return slices.ContainsFunc(t.measuring(phrase, number), func(column string) bool {
		return len(t.Values(column)) < len(t.Rows) || !g.namesRowBy(t, column, phrase)
	})
}

// namesRowBy is true where a number says which record is meant, in a column that has each value once. Years and prices may
// all differ too, so the request must use it as a name, as in "ticket 17" or "#17", or the column must lead the list.
func (g *Grounder) namesRowBy(t *Table, column, number string) bool {
	at := sense.Index(g.Request, number)
	if at == nil || strings.HasSuffix(g.Request[:at[0]], "#") {
		return true
	}
	before := sense.Words(g.Request[:at[0]])
	if len(before) > 0 && terms.Of(before[len(before)-1]).Shared(append(g.spare(t), terms.Of(column)...)) > 0 {
		return true
	}
	return column == t.Columns[0] && g.Step.Action != intent.Count && g.Step.Action != intent.Total
}

// Evidence counts the step's phrases that stand in a table, and says whether all that pick its rows do.
func (g *Grounder) Evidence(ctx context.Context, t *Table) (found int, whole bool) {
	whole = true
	for _, phrase := range g.Step.Match {
		switch {
		case slices.ContainsFunc(g.byWords(ctx, t, phrase), func(c condition) bool { return c.value != "" || len(c.among(t.All())) > 0 }):
			found++
		case !terms.Of(phrase).Within(g.spare(t)) && Extreme(phrase) == "":
			whole = false
		}
	}
	for _, phrase := range g.Step.Omit {
		if g.byWords(ctx, t, phrase) != nil {
			found++
		}
	}
	for _, value := range g.Step.Set { // a new value is no evidence where it is only a word of some text
		if slices.ContainsFunc(g.byWords(ctx, t, value.Text()), func(c condition) bool { return c.value != "" || c.text == c.column }) {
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

// Echoes weighs what else of a step a table has: a phrase as a whole cell, a column for a value, a kind that is called as
// the item is, and any column or value that the rest of the request names.
func (g *Grounder) Echoes(t *Table) (weight int) {
	hasPhrase := false
	for _, phrase := range g.Step.Match {
		if hasPhrase = hasPhrase || t.literal(phrase, g.spare(t)) != nil; t.equalTo(phrase, nil) != nil {
			weight++
		}
	}
	unused, item := terms.Of(g.Unused+" "+g.Step.Item), terms.Of(g.Step.Item)
	isSaid := func(text string) bool { return !sense.HasDigit(text) && terms.Of(text).Within(unused) }
	isItem := func(text string) bool { return terms.Of(text).Equals(item) }
	var isSet, hasItem, hasMention bool
	for _, column := range t.telling() {
		isSet = isSet || slices.ContainsFunc(g.Step.Set, func(value intent.Value) bool { return sense.Shares(column, value.Field()) })
		hasItem = hasItem || t.SortsRows(column) && slices.ContainsFunc(t.Values(column), isItem)
		hasMention = hasMention || isSaid(column) || !t.isFlag(column) && slices.ContainsFunc(t.Values(column), isSaid)
	}
	for _, counts := range []bool{isSet && hasPhrase, hasItem, hasMention && hasPhrase} {
		if counts {
			weight++
		}
	}
	return weight
}
