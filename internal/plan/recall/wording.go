package recall

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/plan/intent"
)

// A plan says less than its request: it is "add a job" both for saving one and for applying, and has "Bo" both for the mail
// from Bo and for that to him. So two requests must also have the same words, but for those that their plan accounts for.

var (
	filler = vocabulary.Regexp(`(?i)<filler>|<courtesy>`)
	// token is a slot, a Chinese character, a word, a number, or a sign such as < or $.
	token = regexp.MustCompile(`\x00[^\x00]*\x00|\p{Han}|[^\p{Han}\PL]+|\pN+|[\pS%-]`)
)

func wordsOf(text string) []string {
	return token.FindAllString(filler.ReplaceAllString(sense.Fold(text), " "), -1)
}

func slot(name string) string { return "\x00" + name + "\x00" }

// withSlots puts its parameter's slot in the place of each value, the longest first.
func withSlots(text string, values map[string]string) string {
	names := slices.Sorted(maps.Keys(values))
	slices.SortStableFunc(names, func(a, b string) int { return len(values[b]) - len(values[a]) })
	parts := []string{text} // texts and slots in turn
	for _, name := range names {
		for i := 0; i < len(parts); i += 2 {
			if at := sense.Index(parts[i], values[name]); at != nil {
				parts = slices.Replace(parts, i, i+1, parts[i][:at[0]], slot(name), parts[i][at[1]:])
			}
		}
	}
	return strings.Join(parts, "")
}

func without(all, others []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(word string) bool { return slices.Contains(others, word) })
}

// mayFit is true for a request that has the taught one's words, but perhaps for one that a plan could name.
func (p pattern) mayFit(request string) bool {
	taught := wordsOf(p.fixedText())
	missing := len(without(taught, wordsOf(request)))
	hasExamples := !slices.ContainsFunc(p.slots, func(name string) bool { return p.example(name) == "" })
	return hasExamples && missing <= 1 && 2*missing < len(taught)
}

// mayAgree is true if a request's plan accounts for each word that only one of the two requests has.
func (p pattern) mayAgree(request string, plan intent.Plan) bool {
	taught, asked := wordsOf(p.filled(p.example)), wordsOf(request)
	var phrases []string
	for _, step := range plan.Steps {
		phrases = append(phrases, wordsOf(strings.Join(step.Phrases(), " "))...)
	}
	added := without(asked, slices.Concat(taught, phrases, actionsOf(plan)))
	dropped := without(wordsOf(p.fixedText()), slices.Concat(asked, namesIn(plan)))
	return len(added) == 0 && len(dropped) == 0
}

// hasSameWords holds a request against the taught one. It may leave out a word that the plan names, but may add only the
// name of an action: where the taught request has no word for the item or a field, the model has guessed that.
func (p pattern) hasSameWords(request string, values map[string]string, plan intent.Plan) bool {
	taught, asked := wordsOf(p.filled(slot)), wordsOf(withSlots(request, values))
	leftOut, added := without(namesIn(plan), asked), without(actionsOf(plan), taught)
	return isOneMoveApart(without(taught, leftOut), without(asked, added))
}

func actionsOf(plan intent.Plan) (actions []string) {
	for _, step := range plan.Steps {
		actions = append(actions, string(step.Action))
	}
	return actions
}

// namesIn lists the words for a plan's actions, items and fields.
func namesIn(plan intent.Plan) []string {
	names := actionsOf(plan)
	for _, step := range plan.Steps {
		names = append(names, wordsOf(step.Item)...)
		for _, value := range step.Set {
			names = append(names, wordsOf(value.Field())...)
		}
	}
	return names
}

// isOneMoveApart is true for the same words with at most one run of them moved, as in "to the list, add tea". Two words that
// have changed places around a third, as in "from A to B" and "from B to A", are two moves apart.
func isOneMoveApart(a, b []string) bool {
	if len(a) != len(b) {
		return false
	}
	for len(a) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	for cut := range a {
		if slices.Equal(slices.Concat(a[cut:], a[:cut]), b) {
			return true
		}
	}
	return len(a) == 0
}
