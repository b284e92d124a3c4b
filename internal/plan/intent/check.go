package intent

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/data/terms"
	"errand/internal/guard"
)

// ErrUnclear is matched by the error for a plan that does not agree with its request.
var ErrUnclear = errors.New("the request is not clear to the model")

// check puts right what code can, and refuses a plan that goes beyond its request's reach.
func check(plan Plan, request string, reach guard.Reach) (Plan, error) {
	var steps []Step
	plan.Steps = repaired(plan, request, reach)
	for i, step := range plan.Steps {
		isBeyond := step.Action.Writes() && reach == guard.NoChange || step.Action == Delete && reach != guard.AnyChange
		if isBeyond {
			return Plan{}, fmt.Errorf("%w: it would %s, which the request does not seem to ask for", ErrUnclear, step)
		}
		if step.Action == Change && slices.Contains(step.Set, Value{"status", "delete"}) {
			return Plan{}, fmt.Errorf("%w: it cannot tell a change from a deletion here", ErrUnclear)
		}
		if step.Action == Change && len(step.Set) == 0 {
			return Plan{}, fmt.Errorf("%w: it does not tell what is to be changed", ErrUnclear)
		}
		var others []string
		for _, other := range slices.Delete(slices.Clone(plan.Steps), i, i+1) {
			if other.Action.Writes() {
				others = append(others, other.Omit...)
			}
		}
		steps = join(steps, asRequested(step, request, others))
	}
	return Plan{steps}, nil
}

// asRequested gives a step's phrases as the request has them, each on its side. others are the plan's exceptions
// for its other steps.
func asRequested(step Step, request string, others []string) Step {
	for i, value := range step.Set {
		step.Set[i] = Value{value.Field(), Spelled(value.Text(), request)}
	}
	isBlank := func(phrase string) bool { // a phrase for a Chinese request may be a translation
		words := terms.Of(phrase)
		return len(words) == 0 || !terms.HasHan(request) && words.Shared(terms.Of(request)) == 0
	}
	step.Match, step.Omit = slices.DeleteFunc(step.Match, isBlank), slices.DeleteFunc(step.Omit, isBlank)
	if step.Action == Add || step.Action == Draft || step.Action == Other {
		return step
	}
	if step.Action == Ask { // it only ranks records by these words
		step.Match, step.Omit = distinct(slices.Concat(step.Match, step.Omit), nil), nil
		return step
	}
	return sortPhrases(step, request, others)
}

// Spelled is a text as the request writes it. Of a quotation, the model often drops the last mark.
func Spelled(text, request string) string {
	for _, quotation := range sense.Quoted(request) {
		if slices.Equal(sense.Words(quotation), sense.Words(text)) {
			return quotation
		}
	}
	if at := sense.Index(request, text); at != nil {
		return request[at[0]:at[1]]
	}
	return strings.TrimSpace(text)
}

// join adds a step. One that only goes on with the last becomes a part of that.
func join(steps []Step, step Step) []Step {
	if len(steps) == 0 {
		return []Step{step}
	}
	last := &steps[len(steps)-1]
	sameRecords := last.Item == step.Item && slices.Equal(last.Match, step.Match) && slices.Equal(last.Omit, step.Omit)
	switch {
	case last.Action == Ask && step.Action == Ask: // one answer is given to the whole request
		last.Match = append(last.Match, step.Match...)
	case sameRecords && last.Action == List && step.Action == Total: // a total lists its rows
		last.Action = Total
	case sameRecords && last.Action == List && step.Action == Count: // a list gives its count
	case sameRecords && last.Action == Change && step.Action == Change:
		last.Set = append(last.Set, step.Set...)
	case sameRecords && last.Action == step.Action && slices.Equal(last.Set, step.Set):
	default:
		return append(steps, step)
	}
	return steps
}
