package ground

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/data/terms"
)

var (
	extreme = vocabulary.Regexp(`(?i)<extreme>`)
	news    = vocabulary.Regexp(`(?i)^<news>`)
	bounded = vocabulary.Regexp(`(?i)\bat (?:the )?(?:most|least|latest|earliest)\b`)
)

// Extreme is the word with which a request asks for the end of an order, such as "oldest". It may be empty.
func Extreme(request string) string {
	return extreme.FindString(bounded.ReplaceAllString(sense.Unquoted(request), " "))
}

// AsksForNews is true if that word is such as "latest", which a record's own text may answer.
func AsksForNews(request string) bool { return news.MatchString(Extreme(request)) }

// order is one way to rank rows. A row with no figure has no place in it.
type order struct {
	text    string
	figures map[int]float64
}

// orders has the two ends of each column of amounts or dates.
func (t *Table) orders() (orders []order) {
	for _, column := range t.telling() {
		high, low := order{"highest " + column, map[int]float64{}}, order{"lowest " + column, map[int]float64{}}
		days := t.days(column)
		if days != nil {
			high.text, low.text = "latest "+column, "earliest "+column
		} else if !t.IsMeasure(column) {
			continue
		}
		for row := range t.Rows {
			figure, has := t.Figure(column, t.Cell(row, column))
			if days != nil {
				figure, has = Amount(strings.ReplaceAll(days[row], "-", ""))
			}
			if has {
				high.figures[row], low.figures[row] = figure, -figure
			}
		}
		orders = append(orders, high, low)
	}
	return orders
}

// rank keeps the rows at the end of the order that the request asks for.
func (s *selector) rank(ctx context.Context) error {
	word := s.extreme(s.table)
	if word == "" || len(s.rows) < 2 {
		return nil
	}
	if number := s.numberBeside(word); number != "" {
		return fmt.Errorf("%w which are the %s %s: errand finds only the first of an order", ErrUnsure, number, word)
	}
	orders := s.table.orders()
	var options []string
	for _, o := range orders {
		options = append(options, o.text)
	}
	i, err := s.pickOrNone(ctx, s.inContext("Which is meant by %q?", word), options, s.least())
	if err != nil {
		return err
	}
	if i < 0 {
		return fmt.Errorf("%w which column tells the %s", ErrUnsure, word)
	}
	figures := orders[i].figures
	ranked := slices.DeleteFunc(slices.Clone(s.rows), func(row int) bool { _, has := figures[row]; return !has })
	isFirst := func(row int) bool {
		return slices.Contains(ranked, row) && !slices.ContainsFunc(ranked, func(other int) bool { return figures[other] > figures[row] })
	}
	s.isPlain, s.isRanked = false, true
	s.require(condition{text: "it has the " + orders[i].text, holds: isFirst})
	return nil
}

// extreme is empty if the word is only a part of a record's name, or is for another step.
func (g *Grounder) extreme(t *Table) string {
	word := Extreme(g.Unused + " " + strings.Join(g.Step.Match, ", "))
	if word == "" || t.OfPages || t.inOneCell(word, terms.Of(word)) != nil {
		return ""
	}
	return word
}

// numberBeside finds the 3 of "the three oldest", and the 2 of "the second oldest".
func (g *Grounder) numberBeside(word string) string {
	before, after, _ := strings.Cut(g.Request, word)
	neighbours := slices.Concat(sense.Words(before)[max(0, len(sense.Words(before))-1):], sense.Words(after)[:min(2, len(sense.Words(after)))])
	text := strings.Join(neighbours, " ")
	for _, figure := range slices.Concat(terms.SpelledNumbers(text), terms.Of(text)) {
		if number, err := strconv.Atoi(figure); err == nil && number > 1 && number <= maxOptions {
			return figure
		}
	}
	return ""
}
