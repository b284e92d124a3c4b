package ground

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/data/terms"
	"errand/internal/plan/intent"
)

// Selection is the rows that a step is about.
type Selection struct {
	Picked []int
	// Reasons say in plain words what they were chosen by.
	Reasons []string
	// Rule says the same as browser_each takes it, if HasRule.
	Rule    string
	HasRule bool
	// IsPlain is true if they were chosen by nothing but words that they have.
	IsPlain bool
	// IsRanked is true if they are the first of an order.
	IsRanked bool
	// Set has the step's values, which the table may have put right.
	Set []intent.Value
}

// selector is one Select at work.
type selector struct {
	*Grounder
	table      *Table
	rows       []int
	conditions []condition
	isPlain    bool
	isRanked   bool
}

// Select chooses the step's rows. There may be none. It may put one of the step's values right.
func (g *Grounder) Select(ctx context.Context, t *Table) (Selection, error) {
	if err := g.checkValues(ctx, t); err != nil {
		return Selection{}, err
	}
	s := &selector{Grounder: g, table: t, rows: t.All(), isPlain: len(g.Step.Omit) == 0}
	for _, stage := range []func(context.Context) error{
		s.match, s.checkOld, s.omit, s.heedUnused, s.heedStates, s.heedPeriods, s.rank, s.checkSpared, s.checkNumber,
	} {
		if err := stage(ctx); err != nil {
			return Selection{}, err
		}
	}
	selection := Selection{Picked: s.rows, Reasons: textsOf(s.conditions), HasRule: true, IsPlain: s.isPlain, IsRanked: s.isRanked}
	selection.Set = g.Step.Set
	var rules []string
	for _, c := range s.conditions {
		rules, selection.HasRule = append(rules, c.rule), selection.HasRule && c.rule != ""
	}
	selection.Rule = strings.Join(rules, " and ")
	return selection, nil
}

// require adds a condition. Two values of one column mean either, since no row can have both.
func (s *selector) require(c condition) {
	i := slices.IndexFunc(s.conditions, func(other condition) bool { return other.column == c.column && other.value != "" })
	switch {
	case slices.ContainsFunc(s.conditions, func(other condition) bool { return other.text == c.text }):
	case i >= 0 && c.value != "" && c.column != LabelsColumn:
		s.conditions[i] = s.conditions[i].or(c)
	default:
		s.conditions = append(s.conditions, c)
	}
	s.rows = s.table.meeting(s.conditions)
}

func (t *Table) meeting(conditions []condition) []int {
	rows := t.All()
	for _, c := range conditions {
		rows = c.among(rows)
	}
	return rows
}

// match takes first the phrases that stand in the table, so that a model chooses only among what those leave.
func (s *selector) match(ctx context.Context) error {
	var unread []string
	for _, phrase := range s.Step.Match {
		found := s.byWords(ctx, s.table, phrase)
		isSpare := terms.Of(phrase).Within(s.spare(s.table))
		switch {
		case isSpare && (found == nil || found[0].value == ""):
		case found == nil && s.isAboutOrder(phrase):
		case found == nil:
			unread = append(unread, phrase)
		default:
			c, err := s.settle(ctx, phrase, found, s.rows)
			if err != nil {
				return err
			}
			s.require(c)
		}
	}
	// A mailbox has things of many kinds, and "Ann's invoices" are not all her mail.
	if kind := s.table.having("subject", s.Step.Item, terms.Of(s.Step.Item)); s.table.IsMail && !isMail(s.Step.Item) && len(kind.among(s.rows)) > 0 {
		s.require(kind)
	}
	for _, c := range s.table.equalTo(s.Step.Item, terms.Of(s.Step.Item)) { // so has a wiki, whose labels tell them
		if s.table.OfPages && c.column == LabelsColumn && len(c.among(s.rows)) > 0 && !s.Step.Action.Writes() {
			s.require(c)
		}
	}
	for _, phrase := range unread {
		if len(s.rows) == 0 {
			break
		}
		rest, isNegated := terms.CutNegation(phrase)
		c, err := s.read(ctx, rest)
		if err != nil {
			return err
		}
		if s.isPlain = false; isNegated {
			c = c.negated()
		}
		s.require(c)
	}
	return nil
}

// isAboutOrder is true for a phrase that has the word for an extreme, or stands right beside it.
func (s *selector) isAboutOrder(phrase string) bool {
	word := s.extreme(s.table)
	return word != "" && (strings.Contains(phrase, word) || strings.Contains(word, phrase) || strings.Contains(s.Request, phrase+word))
}

func isMail(item string) bool { return sense.Shares(item, "mail email") }

// read finds the condition for a phrase, by its words or else by its meaning.
func (s *selector) read(ctx context.Context, phrase string) (condition, error) {
	if found := s.byWords(ctx, s.table, phrase); found != nil {
		return s.settle(ctx, phrase, found, s.rows)
	}
	return s.byMeaning(ctx, s.table, phrase, s.rows)
}

// omit fails for an exception that it cannot find, since the row that was meant would be among the chosen.
func (s *selector) omit(ctx context.Context) error {
	for _, phrase := range s.Step.Omit {
		if len(s.rows) == 0 {
			break
		}
		if _, isNegated := terms.CutNegation(phrase); isNegated && s.byWords(ctx, s.table, phrase) == nil {
			return fmt.Errorf("%w whether “%s” is wanted or is to be left out", ErrUnsure, phrase)
		}
		c, err := s.read(ctx, phrase)
		if errors.As(err, new(*NoMatchError)) {
			return fmt.Errorf("%w what “%s” leaves out", ErrUnsure, phrase)
		}
		if err != nil {
			return err
		}
		s.require(c.negated())
	}
	return nil
}

// checkNumber keeps a request for one record from being done to several.
func (s *selector) checkNumber(ctx context.Context) error {
	if !s.Step.Action.Writes() || len(s.rows) < 2 {
		return nil
	}
	if isOne, err := s.meansOne(ctx); err != nil || !isOne {
		return err
	}
	var labels []string
	for _, row := range s.rows[:min(len(s.rows), maxOptions)] {
		labels = append(labels, s.table.Label(row))
	}
	if len(s.rows) > maxOptions {
		return fmt.Errorf("%w which %s is meant: %d match %s", ErrUnsure, s.Step.Item, len(s.rows), intent.Quote(s.Step.Match, " and "))
	}
	i, err := s.Pick(ctx, Question{s.inContext("Which %s is meant?", s.Step.Item), labels, OnlyPerson})
	if err == nil {
		s.isPlain = false
		s.require(s.table.only(s.rows[i]))
	}
	return err
}

// meansOne reports whether the request is about a single record.
func (s *selector) meansOne(ctx context.Context) (bool, error) {
	isNamed := func(c condition) bool {
		return c.value != "" && s.table.NamesRows(c.column) && !strings.Contains(c.text, " or ")
	}
	switch {
	case len(s.Step.Omit) > 0:
		return false, nil
	case len(s.conditions) == 0 && !slices.Contains(sense.Concepts(s.Request), "all"), slices.ContainsFunc(s.conditions, isNamed), s.isRanked:
		return true, nil
	}
	i, err := s.Pick(ctx, Question{s.inContext("How many %ss does it mean?", s.Step.Item), []string{"one", "several"}, ToWrite})
	return i == 0, err
}
