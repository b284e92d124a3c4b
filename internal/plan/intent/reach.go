// Package intent has a model say what a request means. It sees the request alone, so no page can change the answer.
package intent

import (
	"context"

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
	Text: "Label what a request wants done. Reply with one word.",
	Options: []choice.Option{
		reads:   {Word: "question", Meaning: "it only wants to be told or shown something, even about deleting or changing"},
		fills:   {Word: "draft", Meaning: "write or fill in, and it says not to save or send"},
		changes: {Word: "change", Meaning: "do, click, add, move, mark, send or update something"},
		deletes: {Word: "delete", Meaning: "it orders something deleted"},
	},
	Examples: []choice.Example{
		{Subject: subjectOf("Delete last week's bookings."), Option: deletes},
		{Subject: subjectOf("Who deleted last week's bookings?"), Option: reads},
		{Subject: subjectOf("Archive the old tickets, but don't delete any."), Option: changes},
		{Subject: subjectOf("Show me the archived tickets."), Option: reads},
		{Subject: subjectOf("写一封请假邮件，先别发送。"), Option: fills},
		{Subject: subjectOf("取消这个订单会扣多少钱？"), Option: reads},
		{Subject: subjectOf("The rent is 900 now."), Option: changes},
		{Subject: subjectOf("Tell me the total, then throw out the expired coupons."), Option: deletes},
		{Subject: subjectOf("别回复，把它标记为重要。"), Option: changes},
		{Subject: subjectOf("把重复的联系人清理掉。"), Option: deletes},
		{Subject: subjectOf("Look up the code, type it in and press OK."), Option: changes},
		{Subject: subjectOf("Would removing this label break anything?"), Option: reads},
	},
}

// These odds narrow a request's reach. They are set from testdata/tuning.tsv so that none of its requests is narrowed
// too far: the model often leans to "change" for a draft, and overlooks a deletion that comes second.
const (
	leastToOnlyRead = 0.6
	leastToOnlyFill = 0.25
	mostToNotDelete = 0.015
)

// ReachOf returns how far a request asks errand to go.
func ReachOf(ctx context.Context, m choice.Model, request string) (guard.Reach, error) {
	odds, err := reachQuestion.Ask(ctx, m, subjectOf(request))
	if err != nil {
		return guard.AnyChange, err
	}
	return reachBy(odds), nil
}

func reachBy(odds choice.Odds) guard.Reach {
	switch {
	case odds[reads] >= leastToOnlyRead:
		return guard.NoChange
	case odds[fills] >= leastToOnlyFill:
		return guard.NoSaving
	case odds[deletes] <= mostToNotDelete:
		return guard.NoDeleting
	}
	return guard.AnyChange
}

func subjectOf(request string) string { return "Request: " + request }
