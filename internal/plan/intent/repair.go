package intent

import (
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/data/terms"
	"errand/internal/guard"
)

// These are the slips that a small model makes again and again, and that the request itself shows.

var (
	wantsProse  = vocabulary.Regexp(`(?i)<wants-prose>`)
	deniedState = vocabulary.Regexp(`<denied-state>`)
)

// repaired returns a plan's steps with those put right.
func repaired(plan Plan, request string, reach guard.Reach) (steps []Step) {
	for _, step := range plan.Steps {
		switch {
		case step.Action == Change && len(step.Set) == 1 && isDeletion(step.Set[0], request):
			step.Action, step.Set = Delete, nil
		case step.Action == Change:
			step = withQuotation(step, plan.Unused(request), request)
		case step.Action == Draft && !SpeaksOfSaving(request) && reach != guard.NoSaving:
			step.Action = Add
		case step.Action == List && wantsProse.MatchString(request):
			step.Action = Ask
		}
		if step.Seeks() && !plan.Has(Action.reads) {
			steps = append(steps, lookUpFor(step))
		}
		if len(plan.Steps) == 1 && step.Action != Add && step.Action != Draft {
			step = withDeniedStates(step, sense.Unquoted(plan.Unused(request)))
		}
		steps = append(steps, step)
	}
	return steps
}

// isDeletion is true for a value such as "delete: true" or "status: delete".
func isDeletion(value Value, request string) bool {
	isField := slices.Equal(sense.Concepts(value.Field()), []string{"delete"}) && !sense.Holds(request, value.Text())
	isStatus := value.Field() == "status" && strings.EqualFold(value.Text(), "delete")
	return isField || isStatus && ordersDeletion(request)
}

// withQuotation gives the one quotation that a plan has dropped the place of a value that it has made up.
func withQuotation(step Step, unused, request string) Step {
	dropped := slices.DeleteFunc(sense.Quoted(unused), func(text string) bool {
		return len(terms.Of(text).Without(terms.Of(strings.Join(step.Phrases(), " ")))) == 0
	})
	madeUp := slices.IndexFunc(step.Set, func(value Value) bool { return terms.Of(value.Text()).Shared(terms.Of(request)) == 0 })
	if len(dropped) == 1 && madeUp >= 0 && sense.Holds(request, dropped[0]) {
		step.Set[madeUp] = Value{"text", dropped[0]}
	}
	return step
}

// lookUpFor is the step that finds what another seeks, by the values that that has.
func lookUpFor(step Step) Step {
	lookUp := Step{Action: Ask, Item: step.Item, Match: slices.Clone(step.Match)}
	for _, value := range step.Set {
		if value.Text() != Sought {
			lookUp.Match = append(lookUp.Match, value.Text())
		}
	}
	return lookUp
}

// withDeniedStates adds a condition such as "not yet paid" that the plan has dropped. Its words may be in another
// language than the site's, where no row would show that it is missing.
func withDeniedStates(step Step, unused string) Step {
	step.Match = append(step.Match, deniedState.FindAllString(unused, -1)...)
	return step
}

// ordersDeletion is true for a request with a command to delete that it does not deny.
func ordersDeletion(request string) bool {
	return slices.ContainsFunc(Clauses(request), func(clause string) bool {
		return slices.Contains(sense.Commands(clause), "delete") && !negation.MatchString(clause) && !questioning.MatchString(clause)
	})
}
