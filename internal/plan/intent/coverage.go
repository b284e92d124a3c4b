package intent

import (
	"fmt"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/data/terms"
)

// A plan must not drop a clause. These checks go by a clause's form, and by whether the plan has any of its words.

var (
	partEnd     = vocabulary.Regexp(`(?i)[,.;:!?](\s|$)|[，。；：！？]|\b(and then|and|then|but|also)\b|然后|并且?|再`)
	questioning = vocabulary.Regexp(`(?i)<questioning>`)
	negation    = vocabulary.Regexp(`(?i)<negation>|<prohibition>`)
)

func clausesOf(request string) (clauses []string) {
	for _, clause := range partEnd.Split(sense.Blanked(request, " “” "), -1) {
		if clause = strings.TrimSpace(clause); clause != "" {
			clauses = append(clauses, clause)
		}
	}
	return clauses
}

func (a Action) reads() bool { return !a.Writes() && a != Other }

// QuestionsIn lists the clauses of a request that want to be told something.
func QuestionsIn(request string) []string {
	return slices.DeleteFunc(clausesOf(request), func(clause string) bool { return !questioning.MatchString(clause) })
}

// readsForNothing is true for a plan that looks something up which the request does not ask about, and no step needs.
// The model has then taken a thing to be done for a question.
func (p Plan) readsForNothing(request string) bool {
	return p.Has(Action.Writes) && p.Has(Action.reads) && len(QuestionsIn(request)) == 0 && !slices.ContainsFunc(p.Steps, Step.Seeks)
}

// cover adds a step for a question that the plan has dropped, and refuses a plan that has dropped a command.
func cover(plan Plan, request string) (Plan, error) {
	if plan.IsOther() || !plan.Has(Action.Writes) {
		return plan, nil
	}
	if questions := QuestionsIn(request); len(questions) > 0 && !plan.Has(Action.reads) {
		plan.Steps = append(plan.Steps, Step{Action: Ask, Item: plan.Steps[len(plan.Steps)-1].Item, Match: questions})
	}
	for _, clause := range clausesOf(request) {
		if plan.drops(clause) {
			return Plan{}, fmt.Errorf("%w: its plan has no step for “%s”. Say that part by itself", ErrUnclear, clause)
		}
	}
	return plan, nil
}

// drops is true for a clause with a command that changes something, of which the plan has neither the kind nor any word.
func (p Plan) drops(clause string) bool {
	if !sense.Alters(clause) || negation.MatchString(clause) || questioning.MatchString(clause) || strings.Contains(clause, "“”") {
		return false
	}
	var used string
	for _, step := range p.Steps {
		used += " " + strings.Join(step.Phrases(), " ")
		for _, value := range step.Set {
			used += " " + value.Field()
		}
	}
	rest := terms.Of(clause)
	if rest.Shared(terms.Of(used)) > 0 {
		return false
	}
	for _, step := range p.Steps {
		rest = rest.Without(terms.Of(step.Item))
	}
	hasKind := func(command string) bool {
		return p.Has(func(a Action) bool {
			return command == string(a) || command == "add" && a == Draft || a != Delete && slices.Contains(finishing, command)
		})
	}
	const verbAndThing = 2
	return len(rest) > verbAndThing || !slices.ContainsFunc(sense.Commands(clause), hasKind)
}

// finishing are the commands that only end what another clause has asked for.
var finishing = []string{"save", "submit", "edit"}
