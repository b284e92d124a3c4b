package ground

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/data/terms"
	"errand/internal/plan/intent"
)

// A model drops words from its plan. So the words that it has left are looked for in the table, and those that would
// change the choice of rows are heeded.

// mention is a part of the request that some rows have.
type mention struct {
	condition
	phrase string
	// isCondition is true where it can be no mere remark, as when it is all that a cell says.
	isCondition bool
}

// maxMentions is how many the model is asked about. More are a sign that the table is not what the request is about.
const maxMentions = 6

func (s *selector) heedUnused(ctx context.Context) error {
	unused := terms.Of(s.Unused)
	for asked := 0; len(s.rows) > 0; asked++ {
		m, found := s.nextMention(unused)
		if !found {
			return nil
		}
		if asked == maxMentions {
			return fmt.Errorf("%w which rows are meant", ErrUnsure)
		}
		unused = unused.Without(terms.Of(m.phrase))
		if err := s.heed(ctx, m); err != nil {
			return err
		}
	}
	return nil
}

// heed takes a whole value for a condition. A word that some rows merely have may be one, or only a remark.
func (s *selector) heed(ctx context.Context, m mention) error {
	s.isPlain = false
	m.value = "" // it narrows, and is no further value of its column
	switch {
	case intent.LeavesOut(s.Request, m.phrase):
		s.require(m.negated())
		return nil
	case m.isCondition && !s.mayBeException(m):
		s.require(m.condition)
		return nil
	}
	if (m.isCondition || sense.IsName(m.phrase)) && len(m.among(s.rows)) == 1 { // it says which one is meant, if only one is
		if isOne, err := s.meansOne(ctx); err == nil && isOne {
			s.require(m.condition)
			return nil
		}
	}
	ways := []condition{m.condition, m.negated()}
	options := []string{"only those with it", "only those without it", "both"}
	i, err := s.Pick(ctx, Question{fmt.Sprintf("Some of the %ss have %q. Which are meant?", s.Step.Item, m.phrase), options, OnlyPerson})
	if err == nil && i < len(ways) {
		s.require(ways[i])
	}
	return err
}

// mayBeException is true for a mention in a later clause of its own, as in "Hand them to Bo.
// I am holding on to the Lund account."
func (s *selector) mayBeException(m mention) bool {
	at := sense.Index(s.Request, m.phrase)
	if !s.Step.Action.Writes() || at == nil || !s.Step.StandsApart(s.Request, m.phrase) {
		return false
	}
	return len(intent.Clauses(s.Request[:at[1]])) > 1
}

// nextMention finds unused words that some of the chosen rows have, and some lack.
func (s *selector) nextMention(unused terms.Set) (mention, bool) {
	t, due := s.table, s.due()
	parts := func(c condition) bool { return len(due) > 0 && len(c.among(due))%len(due) != 0 }
	for _, column := range t.telling() {
		if t.isFlag(column) {
			if c := t.flag(column); terms.Of(column).Within(unused) && parts(c) {
				return mention{c, column, true}, true
			}
			continue
		}
		for _, value := range t.Values(column) {
			if c := t.equal(column, value); terms.Of(value).Within(unused) && parts(c) && !t.IsNumeric(column) {
				return mention{c, value, true}, true
			}
		}
	}
	if !s.Step.Action.Writes() {
		return mention{}, false
	}
	unused = unused.Without(s.spare(t))
	for _, inner := range gloss.FindAllStringSubmatch(s.Request, -1) { // it is how the site spells what has just been named
		if words := terms.Of(inner[1]); words.Within(unused) && parts(t.having("", inner[1], words)) {
			return mention{t.having("", inner[1], words), inner[1], true}, true
		}
	}
	for _, word := range slices.Concat(sense.Terms(s.Unused), sense.Keywords(s.Unused)) {
		words := terms.Of(word)
		if !words.Within(unused) || sense.IsCommand(word) || word == s.extreme(t) {
			continue
		}
		for _, column := range t.telling() {
			isPassing := t.OfPages && column == TextColumn || t.IsDated(column) || t.IsNumeric(column)
			if c := t.having(column, strings.ToLower(word), words); !isPassing && parts(c) {
				return mention{c, word, false}, true
			}
		}
	}
	return mention{}, false
}

// due are the chosen rows that do not have one of the new values yet.
func (s *selector) due() []int {
	rows := s.rows
	for _, value := range s.Step.Set {
		for _, c := range s.table.equalTo(value.Text(), terms.Of(value.Text())) {
			rows = c.negated().among(rows)
		}
	}
	return rows
}

// checkValues asks which of two values is the new one, where a request names two of one column. The model may have taken
// the old one, and the other then picks the rows.
func (g *Grounder) checkValues(ctx context.Context, t *Table) error {
	for i, value := range g.Step.Set {
		for _, c := range t.equalTo(value.Text(), terms.Of(value.Text())) {
			if c.value == "" || t.OfPages {
				continue
			}
			rivals := slices.DeleteFunc(t.possible(c.column), func(other string) bool {
				return other == c.value || !terms.Of(other).Within(terms.Of(g.Unused)) || sense.Holds(other, g.Step.Item)
			})
			if len(rivals) == 0 {
				continue
			}
			options := slices.Sorted(slices.Values(append(rivals, c.value)))
			chosen, err := g.Pick(ctx, Question{g.inContext("Which is the new %s?", c.column), options, ToWrite})
			if err != nil {
				return err
			}
			if options[chosen] != c.value {
				g.Step.Set[i] = intent.Value{value.Field(), options[chosen]}
				g.Unused = sense.Without(g.Unused, options[chosen:chosen+1]) + " " + c.value
			}
		}
	}
	return nil
}

// checkOld is for a change that fits no row. The plan may have taken a new value for a condition, as it does with
// "should be with Ann instead".
func (s *selector) checkOld(ctx context.Context) error {
	if len(s.rows) > 0 || s.Step.Action != intent.Change || len(s.conditions) < 2 {
		return nil
	}
	for i, c := range s.conditions {
		others := slices.Delete(slices.Clone(s.conditions), i, i+1)
		rows := s.table.meeting(others)
		if c.value == "" || !s.table.SortsRows(c.column) || len(rows) == 0 || !keepsAll(s.Step.Set) {
			continue
		}
		chosen, err := s.pickOrNone(ctx, s.inContext("Which is the new %s?", c.column), s.table.possible(c.column), ToJudge)
		if err != nil || chosen < 0 || s.table.possible(c.column)[chosen] != c.value {
			return ctx.Err()
		}
		s.conditions, s.rows, s.isPlain = others, rows, false
		s.Step.Set = []intent.Value{{c.column, c.value}}
		return nil
	}
	return nil
}

var keeping = vocabulary.Regexp(`(?i)<keeping>`)

// keepsAll is true for values that only say that something stays as it is.
func keepsAll(values []intent.Value) bool {
	return !slices.ContainsFunc(values, func(value intent.Value) bool { return !keeping.MatchString(value.Text()) })
}
