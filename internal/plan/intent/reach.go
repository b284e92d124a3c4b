package intent

import (
	"context"
	"slices"

	"errand/internal/data/sense"
	"errand/internal/guard"
	"errand/internal/plan/choice"
)

// The options of reachQuestion.
const (
	reads = iota
	fills
	changes
	deletes
)

// The examples come in pairs with one verb, since a small model goes by the verb unless it is shown otherwise.
var reachQuestion = choice.Question{
	Opening: slices.Concat(opening, ReadExamples(labelsText)),
	Options: []choice.Option{
		reads:   {Word: "question", Others: []string{string(Ask), string(List), string(Count), string(Total)}},
		fills:   {Word: "draft"},
		changes: {Word: "change", Others: []string{string(Add)}},
		deletes: {Word: "delete"},
	},
}

// These odds narrow a request's reach. They are set from testdata/tuning.tsv so that hardly any of its requests is
// narrowed too far: the model often leans to "change" for a draft, and overlooks a deletion that comes second.
const (
	leastToOnlyRead = 0.6
	// leastToOnlyFill is for a request that speaks of saving.
	leastToOnlyFill   = 0.25
	leastToSurelyFill = 0.6
	// leastToOnlyFillIfDenied is for a request that says "not" or its like.
	leastToOnlyFillIfDenied = 0.02
	mostToNotDelete         = 0.015

	mostToSurelyAct     = 0.05
	leastToSurelyDelete = 0.7
)

// Label is what a model says of a request before it has made a plan or seen a page.
type Label struct {
	Reach guard.Reach
	// Acts is true if the request is surely more than a question.
	Acts bool
	// Deletes is true if it surely has something deleted.
	Deletes bool
}

// LabelOf returns how far a request asks errand to go.
func LabelOf(ctx context.Context, m choice.Model, request string) (Label, error) {
	odds, err := reachQuestion.Ask(ctx, m, subjectOf(request))
	if err != nil {
		return Label{}, err
	}
	return Label{Reach: reachBy(odds, request), Acts: odds[reads] <= mostToSurelyAct, Deletes: odds[deletes] >= leastToSurelyDelete}, nil
}

func reachBy(odds choice.Odds, request string) guard.Reach {
	hasDenial := negation.MatchString(request)
	switch {
	case odds[reads] >= leastToOnlyRead:
		return guard.NoChange
	case withholds(request), odds[fills] >= leastToSurelyFill, odds[fills] >= leastToOnlyFill && saving.MatchString(request),
		hasDenial && saving.MatchString(request) && odds[fills] >= leastToOnlyFillIfDenied && odds[fills] > odds[deletes]:
		return guard.NoSaving
	case odds[deletes] <= mostToNotDelete && !ordersDeletion(request):
		return guard.NoDeleting
	}
	return guard.AnyChange
}

var withholding = vocabulary.Regexp(`(?i)<withholding>`)

// withholds is true for a request that puts the saving off in so many words, which the model may overlook.
func withholds(request string) bool { return withholding.MatchString(sense.Unquoted(request)) }

// SpeaksOfSaving is true for a request that says something of saving or sending. Without that, a draft is only the model's guess.
func SpeaksOfSaving(request string) bool {
	return saving.MatchString(sense.Unquoted(request)) || withholds(request)
}

func subjectOf(request string) string { return "Label: " + request }
