package ground

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// maxJudged is the most rows that a model is asked about one by one.
const maxJudged = 200

// byJudging asks of each row whether it is of a kind, such as an advert. A small model misjudges some, so nothing is
// changed on its word alone: the person sees the list first.
func (g *Grounder) byJudging(ctx context.Context, t *Table, kind string, rows []int) (condition, error) {
	needsPerson := g.Step.Action.Writes()
	if len(rows) > maxJudged || needsPerson && !g.IsAttended() {
		return condition{}, fmt.Errorf("%w which rows are “%s”: that is a judgement, which you have to be there to check", ErrUnsure, kind)
	}
	var judged []int
	var titles []string
	for _, row := range rows {
		i, err := g.Pick(ctx, Question{fmt.Sprintf("Is this %q?\n%s", kind, t.Title(row)), []string{"yes", "no"}, ToTry})
		if err != nil {
			return condition{}, err
		}
		if i == 0 {
			judged, titles = append(judged, row), append(titles, t.Title(row))
		}
	}
	if needsPerson && len(judged) > 0 {
		text := fmt.Sprintf("Are these the ones that are “%s”? %s.", kind, strings.Join(titles, "; "))
		i, err := g.Pick(ctx, Question{text, []string{"yes", "no"}, OnlyPerson})
		if err != nil {
			return condition{}, err
		}
		if i != 0 {
			return condition{}, fmt.Errorf("%w which rows are “%s”", ErrUnsure, kind)
		}
	}
	return condition{text: "the model takes it for " + kind, holds: func(row int) bool { return slices.Contains(judged, row) }}, nil
}
