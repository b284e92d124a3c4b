package intent

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/data/terms"
	"errand/internal/guard"
	"errand/internal/plan/choice"
)

// A clause of which a plan has no word is a remark, or the plan has dropped it.

//go:embed parts.txt
var partsText string

// The options of partQuestion.
const (
	order = iota
	excepts
	remark
)

var partQuestion = choice.Question{
	Opening: slices.Concat(opening, ReadExamples(partsText)),
	Options: []choice.Option{order: {Word: "order"}, excepts: {Word: "exception"}, remark: {Word: "remark"}},
}

// The model calls most parts remarks, but it is less sure of those that are none. These odds are set from 27 clauses.
const (
	leastToBeRemark = 0.67
	leastToBeOrder  = 0.17
	// leastToFollowQuestion is for a request whose plan only reads, where most clauses give the background.
	leastToFollowQuestion = 0.45
)

// Unused is a request without the words that its plan uses.
func (p Plan) Unused(request string) string {
	var phrases []string
	for _, step := range p.Steps {
		phrases = append(phrases, step.Phrases()...)
	}
	return sense.Without(request, phrases)
}

// words are those of its phrases and of its fields' names.
func (p Plan) words() terms.Set {
	var used []string
	for _, step := range p.Steps {
		used = append(used, step.Phrases()...)
		for _, value := range step.Set {
			used = append(used, value.Field())
		}
	}
	return terms.Of(strings.Join(used, " "))
}

// StandsApart reports whether a phrase is in a clause that has nothing else of a step's, so that it may well say
// something else about its rows than "these".
func (s Step) StandsApart(request, phrase string) bool {
	own := Plan{[]Step{s}}.words().Without(terms.Of(phrase))
	clauses := slices.DeleteFunc(partEnd.Split(request, -1), func(clause string) bool { return !terms.Of(phrase).Within(terms.Of(clause)) })
	isJoined := func(clause string) bool { return own.Shared(terms.Of(clause)) > 0 }
	return len(clauses) > 0 && !slices.ContainsFunc(clauses, isJoined)
}

// mayBeDropped is true for a clause that names something of its own, of which the plan has no word.
func (p Plan) mayBeDropped(clause, request string) bool {
	isAccounted := negation.MatchString(clause) || questioning.MatchString(clause) || strings.Contains(clause, "“”") ||
		IsExcepted(request, clause) || sparing.MatchString(clause) || pronoun.MatchString(clause) || exception.MatchString(" "+clause)
	isTranslated := terms.HasHan(clause) && !terms.HasHan(strings.Join(p.words(), ""))
	return !isAccounted && !isTranslated && len(terms.Of(clause)) > 1 && terms.Of(clause).Shared(p.words()) == 0
}

// checkParts refuses a plan that has dropped a clause which the model takes for an order.
func checkParts(ctx context.Context, adviser *choice.Adviser, plan Plan, request string) error {
	clauses, least := Clauses(request), leastToBeOrder
	if !plan.Has(Action.Writes) {
		clauses, least = clauses[1+max(0, slices.IndexFunc(clauses, questioning.MatchString)):], leastToFollowQuestion
	}
	for _, clause := range clauses {
		isCommand := !plan.Has(Action.Writes) && beginsWithCommand(clause) && !negation.MatchString(clause)
		if isCommand {
			return droppedError(clause)
		}
		// Before a write, a known command has been counted, and a value or a name must find its place on the site.
		isCheckedElsewhere := sense.Alters(clause) || slices.Contains(sense.Commands(clause), "edit") ||
			len(sense.Values(clause))+len(Names(clause)) > 0
		if !plan.mayBeDropped(clause, request) || isCheckedElsewhere && plan.Has(Action.Writes) {
			continue
		}
		isOrder, err := isOrder(ctx, adviser, request, clause, least)
		if err != nil {
			return err
		}
		if isOrder {
			return droppedError(clause)
		}
	}
	return nil
}

func droppedError(clause string) error {
	return fmt.Errorf("%w: its plan has no step for “%s”. Say that part by itself", ErrUnclear, clause)
}

func beginsWithCommand(clause string) bool {
	words := strings.Fields(strings.TrimPrefix(sense.Fold(clause), "please "))
	return len(words) > 1 && !terms.HasHan(clause) && sense.Alters(words[0]) && !questioning.MatchString(clause)
}

func isOrder(ctx context.Context, adviser *choice.Adviser, request, clause string, least float64) (bool, error) {
	prompt := "Whole: " + request + "\nPart: " + clause
	if _, isRemark := adviser.Known[prompt]; isRemark {
		return false, nil
	}
	odds, err := partQuestion.Ask(ctx, adviser.Model, prompt)
	switch {
	case errors.Is(err, choice.ErrNoAnswer):
		return false, nil
	case err != nil:
		return false, err
	case odds[remark] < leastToBeRemark && odds[order] >= least:
		return true, nil
	}
	adviser.Known[prompt] = choice.Answer{Text: "remark", Sure: odds[remark]}
	return false, nil
}

// stepsFor plans one clause by itself. It returns nil unless that gives one step, and of a kind that fits.
func stepsFor(ctx context.Context, adviser *choice.Adviser, clause string, reach guard.Reach, fits func(Step) bool) []Step {
	plan, err := compile(ctx, adviser, clause, reach, schemaFor(reach, everyKind))
	if err != nil || len(plan.Steps) != 1 || !fits(plan.Steps[0]) {
		return nil
	}
	return plan.Steps
}
