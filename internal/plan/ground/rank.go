package ground

import (
	"cmp"
	"math"
	"slices"

	"errand/internal/data/terms"
)

// Ranked is a row with how much of some words it has.
type Ranked struct {
	Row   int
	Score float64
}

// Rank lists the rows that have any of some words, the best first. A rare word counts for more, and one in a page's
// title for half as much again.
func (t *Table) Rank(words terms.Set) (ranked []Ranked) {
	has, holders := make([]terms.Set, len(t.Rows)), map[string]int{}
	for row := range t.Rows {
		has[row] = words.Without(words.Without(t.wordsOf(row)))
		for _, word := range has[row] {
			holders[word]++
		}
	}
	for row, shared := range has {
		score := 0.0
		for _, word := range shared {
			weight := 1 + math.Log(float64(len(t.Rows))/float64(holders[word]))/4
			if t.OfPages && slices.Contains(terms.Of(t.Cell(row, TitleColumn)), word) {
				weight *= 1.5
			}
			score += weight
		}
		if score > 0 {
			ranked = append(ranked, Ranked{row, score})
		}
	}
	slices.SortStableFunc(ranked, func(a, b Ranked) int { return cmp.Compare(b.Score, a.Score) })
	return ranked
}
