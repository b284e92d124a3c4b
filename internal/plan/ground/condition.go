package ground

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/data/terms"
)

// condition is something that a row has, or has not.
type condition struct {
	// text says it in plain words, and rule as browser_each takes it. rule is empty if that cannot say it.
	text, rule string
	// column is the one that it is about, or empty. value is there if the column must have just that.
	column, value string
	holds         func(row int) bool
}

func (t *Table) equal(column, value string) condition {
	c := condition{
		text: column + " is " + value, rule: fmt.Sprintf("row[%q] == %q", column, value), column: column, value: value,
		holds: func(row int) bool { return slices.Contains(t.valuesAt(row, column), value) },
	}
	if t.OfPages && column == LabelsColumn {
		c.text = "labelled " + value
	}
	return c
}

func (t *Table) flag(column string) condition {
	return condition{
		text: column, rule: fmt.Sprintf("row[%q] == true", column), column: column,
		holds: func(row int) bool { return isYes(t.Cell(row, column)) },
	}
}

// having is true of the rows that have some words in a column, or with no column anywhere.
func (t *Table) having(column, phrase string, words terms.Set) condition {
	if column == "" {
		return condition{text: "has " + strconv.Quote(phrase), holds: func(row int) bool { return words.Within(t.wordsOf(row)) }}
	}
	return condition{
		text: column + " has " + strconv.Quote(phrase), rule: fmt.Sprintf("row[%q] contains %q", column, phrase), column: column,
		holds: func(row int) bool { return words.Within(terms.Of(t.Cell(row, column))) },
	}
}

// filled is for a phrase that only names a column which some rows leave empty, as in "with no phone".
func (t *Table) filled(phrase string) (c condition, isColumn bool) {
	for _, column := range t.telling() {
		c = condition{text: "has a " + column, column: column, holds: func(row int) bool { return t.Cell(row, column) != "" }}
		isNamed := terms.Set(sense.Concepts(phrase)).Equals(sense.Concepts(column)) || terms.AreKin(phrase, column)
		if isNamed && len(c.among(t.All())) < len(t.Rows) {
			return c, true
		}
	}
	return condition{}, false
}

func (t *Table) only(row int) condition {
	return condition{text: t.Label(row), holds: func(other int) bool { return other == row }}
}

func (c condition) negated() condition {
	negation := condition{text: "not (" + c.text + ")", holds: func(row int) bool { return !c.holds(row) }}
	if isFlag := c.text == c.column; isFlag {
		negation.text = "not " + c.text
	}
	if c.rule != "" {
		negation.rule = "not (" + c.rule + ")"
	}
	return negation
}

func (c condition) and(other condition) condition {
	return c.joined("and", other, func(row int) bool { return c.holds(row) && other.holds(row) })
}

func (c condition) or(other condition) condition {
	either := c.joined("or", other, func(row int) bool { return c.holds(row) || other.holds(row) })
	either.column, either.value = c.column, c.value
	return either
}

func (c condition) joined(word string, other condition, holds func(int) bool) condition {
	both := condition{text: c.text + " " + word + " " + other.text, holds: holds}
	if c.rule != "" && other.rule != "" {
		both.rule = "(" + c.rule + " " + word + " " + other.rule + ")"
	}
	return both
}

func (c condition) among(rows []int) []int {
	return slices.DeleteFunc(slices.Clone(rows), func(row int) bool { return !c.holds(row) })
}

func textsOf(conditions []condition) (texts []string) {
	for _, c := range conditions {
		texts = append(texts, c.text)
	}
	return texts
}

// literal lists the ways in which the table's own words say a phrase, of the closest kind that there is. They differ in
// their columns. Words of spare, such as the table's name, need not be found.
func (t *Table) literal(phrase string, spare terms.Set) []condition {
	words := terms.Of(phrase)
	if found := t.asName(phrase); found != nil || isName(phrase) && !t.OfPages && t.hasOnlyLookalikes(phrase) {
		return found
	}
	if found := t.equalTo(phrase, words); found != nil {
		return found
	}
	if found := t.inOneCell(phrase, words); found != nil {
		return found
	}
	if found, ok := t.inParts(words, spare); ok {
		return []condition{found}
	}
	return nil
}

// asName finds a phrase with a capital as it is spelled. Holm and Holmes have one stem, and are two people.
func (t *Table) asName(phrase string) (found []condition) {
	if !sense.IsName(phrase) || t.OfPages {
		return nil
	}
	if found = t.equalTo(phrase, nil); found != nil {
		return found
	}
	for _, column := range t.telling() {
		c := t.having(column, phrase, nil)
		c.holds = func(row int) bool { return sense.Holds(t.Cell(row, column), phrase) }
		if len(c.among(t.All())) > 0 && !t.IsDated(column) {
			found = append(found, c)
		}
	}
	return found
}

// hasOnlyLookalikes is true if no row has all the words of a name as they are spelled.
func (t *Table) hasOnlyLookalikes(name string) bool {
	return !slices.ContainsFunc(t.Rows, func(row []string) bool {
		return terms.Set(sense.Words(name)).Within(sense.Words(strings.Join(row, " ")))
	})
}

// equalTo finds the columns with a value that is the phrase. One that is spelled alike comes before one of the same stems.
func (t *Table) equalTo(phrase string, words terms.Set) (found []condition) {
	for _, column := range t.telling() {
		if t.isFlag(column) {
			if words.Equals(terms.Of(column)) || words != nil && terms.AreKin(phrase, column) || terms.Set(sense.Concepts(phrase)).Equals(sense.Concepts(column)) {
				found = append(found, t.flag(column))
			}
			continue
		}
		values := t.possible(column)
		i := slices.IndexFunc(values, func(value string) bool { return sense.Fold(value) == sense.Fold(phrase) })
		if i < 0 {
			i = slices.IndexFunc(values, func(value string) bool { return words.Equals(terms.Of(value)) })
		}
		if i >= 0 {
			found = append(found, t.equal(column, values[i]))
		}
	}
	return found
}

// inOneCell finds the columns in which some cell has all the words. A page's text counts only in inParts, since a page
// may speak of anything.
func (t *Table) inOneCell(phrase string, words terms.Set) (found []condition) {
	for _, column := range t.telling() {
		c := t.having(column, phrase, words)
		if (!t.OfPages || column == TitleColumn) && !t.IsDated(column) && len(c.among(t.All())) > 0 {
			found = append(found, c)
		}
	}
	return found
}

// inParts reads words as values of columns, the names of those columns, and further words that a row has anywhere.
func (t *Table) inParts(words, spare terms.Set) (whole condition, ok bool) {
	var parts []condition
	for _, column := range t.telling() {
		if t.isFlag(column) || t.IsNumeric(column) {
			continue
		}
		for _, value := range t.Values(column) {
			if own := terms.Of(value); own.Within(words) {
				parts, words = append(parts, t.equal(column, value)), words.Without(own).Without(terms.Of(column))
			}
		}
	}
	if words = words.Without(spare); len(words) > 0 {
		parts = append(parts, t.having("", strings.Join(words, " "), words))
	}
	if len(parts) == 0 {
		return condition{}, false
	}
	whole = parts[0]
	for _, part := range parts[1:] {
		whole = whole.and(part)
	}
	return whole, len(whole.among(t.All())) > 0
}
