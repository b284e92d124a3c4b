package intent

import (
	"embed"
	"regexp"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/data/terms"
	"errand/internal/data/words"
)

// A small model finds the phrases that matter, but often puts one on the wrong side of an "except". Asked which side it
// is on, it does no better than chance. Where a phrase stands in its sentence is better evidence.

//go:embed words
var wordFiles embed.FS

var (
	vocabulary = words.Load(wordFiles)
	exception  = vocabulary.Regexp(`(?i)<exception>`)
	sparing    = vocabulary.Regexp(`(?i)<sparing>`)
	theRest    = vocabulary.Regexp(`(?i)<the-rest>`)
	saving     = vocabulary.Regexp(`(?i)<saving>`)
	clauseEnd  = vocabulary.Regexp(`(?i)[,.;:!?](\s|$)|[，。；：！？]|<joint>`)
	// denial matches the text before a phrase that it denies. A few words may stand between them.
	denial = vocabulary.Regexp(`(?i)(<negation>( +[\w']+){0,3} +|<negation>\p{Han}{0,1}|\b(un|non-))$`)
)

// Exceptions lists the parts of a request that an "except" or its like leaves out.
func Exceptions(request string) (parts []string) {
	for _, at := range exception.FindAllStringIndex(request, -1) {
		part := request[at[1]:]
		if end := clauseEnd.FindStringIndex(part); end != nil {
			part = part[:end[0]]
		}
		parts = append(parts, strings.TrimSpace(sparing.ReplaceAllString(part, "")))
	}
	return slices.DeleteFunc(parts, func(part string) bool { return len(terms.Of(part)) == 0 })
}

// Spared lists the clauses that say to leave something as it is.
func Spared(request string) []string {
	return slices.DeleteFunc(clauseEnd.Split(request, -1), func(clause string) bool {
		return !sparing.MatchString(sense.Unquoted(clause)) || saving.MatchString(clause) || theRest.MatchString(clause)
	})
}

// IsExcepted reports whether a phrase stands in a part of a request that leaves something out.
func IsExcepted(request, phrase string) bool {
	return slices.ContainsFunc(slices.Concat(Exceptions(request), Spared(request)), func(part string) bool { return strings.Contains(part, phrase) })
}

// LeavesOut reports whether a request has a phrase only to leave it out, or to deny it.
func LeavesOut(request, phrase string) bool {
	own, rest := terms.Of(phrase), request
	isIn := false
	for _, part := range slices.Concat(Exceptions(request), Spared(request)) {
		isIn = isIn || 2*own.Shared(terms.Of(part)) > len(own) || terms.Of(part).Within(own)
		rest = strings.Replace(rest, part, " ", 1)
	}
	if isIn && !own.Within(terms.Of(rest)) {
		return true
	}
	at := strings.Index(sense.Fold(rest), sense.Fold(phrase))
	before := sense.Fold(rest)[:max(at, 0)]
	return denial.MatchString(before) && !isProhibition(before) && !isOfAnEvent(request, before)
}

var (
	modal    = vocabulary.Regexp(`^<modal-denial>`)
	relating = regexp.MustCompile(`\b(that|which|who|whose)\b[^,.;:]*$`)
)

// isOfAnEvent is true where a denial tells what has happened, as in "Ann can't make it to the fair" or "Ann doesn't need
// the room", and does not describe records.
func isOfAnEvent(request, before string) bool {
	denied := denial.FindString(before)
	words := strings.Fields(denied)
	if terms.HasHan(denied) || len(words) < 2 || relating.MatchString(before) || HasQuestion(request) && !strings.Contains(request, ". ") {
		return false
	}
	hasVerb := slices.ContainsFunc(words[1:], func(word string) bool { return len(terms.Of(word)) > 0 && !strings.HasSuffix(word, "ed") })
	return hasVerb || modal.MatchString(denied)
}

// isProhibition is true where a denial is of a command, as in "don't delete the post", and not of the phrase after that.
func isProhibition(before string) bool {
	return sense.Alters(denial.FindString(before))
}

// sortPhrases puts each of a step's phrases on its side, and adds the exceptions that the plan has dropped.
func sortPhrases(step Step, request string, others []string) Step {
	var match, omit, doubtful []string
	for _, phrase := range step.Match {
		if _, isNegated := terms.CutNegation(phrase); !isNegated && LeavesOut(request, phrase) {
			omit = append(omit, phrase)
		} else {
			match = append(match, phrase)
		}
	}
	for _, phrase := range step.Omit {
		rest, isNegated := terms.CutNegation(phrase)
		switch {
		case !sense.Holds(request, phrase) && isMadeUp(request, phrase, match):
		case LeavesOut(request, phrase), !sense.Holds(request, phrase):
			omit = append(omit, phrase)
		case isNegated && len(terms.Of(rest)) > 0: // "not paid" leaves out what is paid
			match = append(match, phrase)
		case !step.Action.Writes() && followsQuestion(request, phrase): // it says what the answer is to show
		case !step.StandsApart(request, phrase), len(Clauses(request)) == 1, len(step.Match) == 0 && !isForAll(request):
			match = append(match, phrase) // to leave it out would choose all the others
		default:
			doubtful = append(doubtful, phrase)
		}
	}
	// An exception in words that are not known here is still one, where leaving a row alone is the safe side.
	if step.Action.Writes() && len(omit) == 0 && Exceptions(request) == nil {
		omit = doubtful
	} else {
		match = append(match, doubtful...)
	}
	for _, part := range Exceptions(request) {
		if terms.Of(part).Shared(terms.Of(strings.Join(slices.Concat(omit, others), " "))) == 0 {
			omit = append(omit, part)
		}
	}
	step.Match, step.Omit = distinct(match, omit), distinct(omit, nil)
	return step
}

func followsQuestion(request, phrase string) bool {
	end := strings.LastIndexAny(request, "?？")
	return end >= 0 && !sense.Holds(request[:end], phrase)
}

func isForAll(request string) bool {
	return slices.Contains(sense.Concepts(request), "all") || strings.Contains(request, "都")
}

// isMadeUp is true for an exception that only says one of some conditions again, or where the request leaves nothing out.
func isMadeUp(request, exception string, conditions []string) bool {
	own, isNegated := terms.CutNegation(exception)
	saysAgain := isNegated && slices.ContainsFunc(conditions, func(condition string) bool {
		rest, isToo := terms.CutNegation(condition)
		return isToo && terms.Of(rest).Equals(terms.Of(own))
	})
	return saysAgain || !negation.MatchString(request) && len(Exceptions(request))+len(Spared(request)) == 0
}

// distinct drops the phrases that have come before, or are among some others.
func distinct(phrases, others []string) (kept []string) {
	for _, phrase := range phrases {
		if !slices.ContainsFunc(slices.Concat(kept, others), func(other string) bool { return terms.Of(other).Equals(terms.Of(phrase)) }) {
			kept = append(kept, phrase)
		}
	}
	return kept
}
