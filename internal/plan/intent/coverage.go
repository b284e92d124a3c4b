package intent

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/data/terms"
	"errand/internal/guard"
	"errand/internal/plan/choice"
)

// A plan must not drop a clause. These checks go by a clause's form, and by whether the plan has any of its words.

var (
	partEnd     = vocabulary.Regexp(`(?i)[,.;:!?](\s|$)|[，。；：！？]|\b(and then|and|then|but|also)\b|然后|并且?|再`)
	questioning = vocabulary.Regexp(`(?i)<questioning>`)
	calendar    = vocabulary.Regexp(`^<calendar>$`)
	relative    = regexp.MustCompile(`^(which|who|whose|where|when)\b`)
	negation    = vocabulary.Regexp(`(?i)<negation>|<prohibition>`)
)

// Clauses parts a request, with each quotation left empty.
func Clauses(request string) (clauses []string) {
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
	clauses := Clauses(request)
	return slices.DeleteFunc(slices.Clone(clauses), func(clause string) bool {
		isRelative := relative.MatchString(clause) && clause != clauses[0] && !strings.ContainsAny(request, "?？")
		return !questioning.MatchString(clause) || isRelative && strings.Contains(request, ", "+clause)
	})
}

// HasQuestion is true for a request that wants to be told something.
func HasQuestion(request string) bool {
	return len(QuestionsIn(request)) > 0 || strings.ContainsAny(sense.Unquoted(request), "?？")
}

var qualifying = vocabulary.Regexp(`(?i)<negation>|<prohibition>|<exception>|<sparing>|<qualifying>`)

// IsQualified is true for a text with a denial, an exception, a condition or a repetition.
func IsQualified(text string) bool { return qualifying.MatchString(text) }

// readsForNothing is true for a plan that looks something up which the request does not ask about, and no step needs.
// The model has then taken a thing to be done for a question.
func (p Plan) readsForNothing(request string) bool {
	return p.Has(Action.Writes) && p.Has(Action.reads) && len(QuestionsIn(request)) == 0 && !slices.ContainsFunc(p.Steps, Step.Seeks)
}

var makingNew = vocabulary.Regexp(`(?i)<making-new>`)

// changesWhatIsNew is true for a plan that would change a record, where the request asks for a new one.
func (p Plan) changesWhatIsNew(request string) bool {
	isNew := func(s Step) bool {
		return sense.Holds(request, "new "+s.Item) && !sense.Holds(request, "the new "+s.Item) && !slices.ContainsFunc(s.Set, func(value Value) bool { return sense.Shares(value.Field(), s.Item) })
	}
	changes := slices.DeleteFunc(slices.Clone(p.Steps), func(s Step) bool { return s.Action != Change })
	hasAdd := p.Has(func(a Action) bool { return a == Add || a == Draft })
	return len(changes) == 1 && !hasAdd && (isNew(changes[0]) || slices.ContainsFunc(Clauses(request), makingNew.MatchString))
}

var fileName = regexp.MustCompile(`(?i)\w\.(csv|tsv|xlsx|jsonl?|md|txt|pdf|png)\b`)

// FallsShort is true for a plan that only reads, where the request wants more, such as a file.
func (p Plan) FallsShort(request string, label Label) bool {
	wantsFile := fileName.MatchString(request) || slices.Contains(sense.Commands(sense.Unquoted(request)), "export")
	return !p.Has(Action.Writes) && (label.Acts || wantsFile)
}

// cover adds a step for a question or a known command that the plan has dropped, or else refuses the plan.
func cover(ctx context.Context, adviser *choice.Adviser, plan Plan, request string, label Label) (Plan, error) {
	if plan.IsOther() || plan.FallsShort(request, label) {
		return plan, nil
	}
	if !plan.Has(Action.Writes) {
		return plan, checkParts(ctx, adviser, plan, request)
	}
	for _, clause := range Clauses(request) {
		if !plan.drops(clause, request) {
			continue
		}
		steps := stepsFor(ctx, adviser, clause, label.Reach, func(s Step) bool {
			isCommanded := slices.Contains(sense.Commands(clause), "delete") == (s.Action == Delete)
			return s.Action.Writes() && len(s.Match) > 0 && isCommanded && !pronoun.MatchString(clause)
		})
		if steps == nil {
			return Plan{}, droppedError(clause)
		}
		plan.Steps = append(plan.Steps, steps...)
	}
	if questions := QuestionsIn(request); len(questions) > 0 && !plan.Has(Action.reads) {
		steps := []Step{{Action: Ask, Item: plan.Steps[len(plan.Steps)-1].Item, Match: questions}}
		if asked := strings.Join(questions, ", "); Counted(asked) != "" { // a count is not read from one record
			if steps = stepsFor(ctx, adviser, asked, guard.NoChange, func(s Step) bool { return s.Action.reads() }); steps == nil {
				return Plan{}, droppedError(asked)
			}
		}
		plan.Steps = append(plan.Steps, steps...)
	}
	return plan, checkParts(ctx, adviser, plan, request)
}

// drops is true for a clause with a command that changes something, if the plan has none of its words, and
// fewer steps of its kind than the request has such clauses.
func (p Plan) drops(clause, request string) bool {
	if !sense.Alters(clause) || negation.MatchString(clause) || questioning.MatchString(clause) || strings.Contains(clause, "“”") {
		return false
	}
	if terms.Of(clause).Shared(p.words()) > 0 {
		return false
	}
	isCovered := func(command string) bool {
		isOwn := func(s Step) bool { return command == string(s.Action) || command == "add" && s.Action == Draft }
		gives := func(other string) bool {
			givesValue := strings.Contains(other, "“”") // a clause with a quotation only says what goes in a field
			return slices.Contains(sense.Commands(other), command) && !negation.MatchString(other) && !givesValue
		}
		ends := slices.Contains(finishing, command) && p.Has(func(a Action) bool { return a.Writes() && a != Delete })
		addsIt := slices.Contains(adding, command) && pronoun.MatchString(clause) && p.Has(func(a Action) bool { return a == Add || a == Draft })
		return ends || addsIt || count(p.Steps, isOwn) >= count(Clauses(request), gives)
	}
	return !slices.ContainsFunc(sense.Commands(clause), isCovered)
}

func count[T any](all []T, fits func(T) bool) int {
	return len(all) - len(slices.DeleteFunc(slices.Clone(all), fits))
}

// finishing are the commands that only end what another clause has asked for.
var finishing = []string{"save", "submit", "edit"}

// adding are those that may say once more that a record is to be added, as "register him" does.
var (
	adding  = []string{"add", "register", "book"}
	pronoun = vocabulary.Regexp(`(?i)<pronoun>`)
)

var capitalised = regexp.MustCompile(`\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)*`)

// Names lists the runs of capitalised words outside a request's quotations. One word that begins a sentence is none.
func Names(request string) (names []string) {
	request = sense.Blanked(request, " “” ")
	for _, at := range capitalised.FindAllStringIndex(request, -1) {
		words := strings.Fields(request[at[0]:at[1]])
		before := strings.TrimSpace(request[:at[0]])
		if begins := before == "" || strings.ContainsAny(before[len(before)-1:], ".!?:"); begins {
			words = words[1:]
		}
		words = slices.DeleteFunc(words, func(word string) bool { return !sense.IsName(word) || calendar.MatchString(word) })
		if len(words) > 0 {
			names = append(names, strings.Join(words, " "))
		}
	}
	return names
}

var counting = vocabulary.Regexp(`(?i)<counting>`)

// Counted is the words with which a request asks for a number of things, such as "how many open bills". It may be empty.
func Counted(request string) string { return counting.FindString(request) }
