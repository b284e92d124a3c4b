package recall

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"errand/internal/data/sense"
	"errand/internal/data/terms"
	"errand/internal/plan/timing"
	"errand/internal/workflow"
)

// A slot takes any text, so "Archive the mail from Bo, then log out" has the words of "Archive the mail from {{sender}}".
// These checks go by a value's form. One that fails them is not judged here: the request is then planned like any other.

// isBounded is true for a value whose end is certain: it is a taught one, or quoted, or of a type that is checked.
func (p pattern) isBounded(name, value, request string) bool {
	param := p.Params[name]
	isTaught := slices.ContainsFunc(p.slots, func(other string) bool { return strings.EqualFold(value, p.example(other)) })
	return isTaught || !param.TakesAnyText() || slices.Contains(param.Choices, value) || slices.Contains(sense.Quoted(request), value)
}

var (
	clauseMark = regexp.MustCompile(`[,.;:!](\s|$)|[?\n"“”「」()（），。；：！？、]`)
	function   = vocabulary.Regexp(`(?i)<function>`)
	plainWord  = regexp.MustCompile(`(^|\s)\p{Ll}+($|\s)`)
)

// isName is true for a value that is built as its example is. It has no part of a sentence that the example lacks, it is
// no time unless that is one, and it has capitals if that has.
func isName(value, example string) bool {
	known := sentenceParts(example)
	return !slices.ContainsFunc(sentenceParts(value), func(part string) bool { return !slices.Contains(known, part) }) &&
		(!isTime(value) || isTime(example)) && (!plainWord.MatchString(value) || !isCapitalised(example))
}

// sentenceParts lists a text's marks and function words. A capital makes a name of one, as in "May".
func sentenceParts(text string) []string {
	parts := slices.Concat(clauseMark.FindAllString(text, -1), function.FindAllString(sense.Fold(text), -1))
	for _, word := range piece.FindAllString(text, -1) {
		_, isNegation := terms.CutNegation(word)
		if isNegation || word == strings.ToLower(word) && len(sense.Words(word)) > 0 && len(terms.Of(word)) == 0 {
			parts = append(parts, word)
		}
	}
	return parts
}

func isCapitalised(text string) bool {
	return strings.ContainsFunc(text, unicode.IsUpper) && !plainWord.MatchString(text)
}

func isTime(text string) bool {
	_, err := workflow.Param{Type: "date"}.Check(text)
	return err == nil || timing.IsIn(text)
}

// piece is a Chinese character, or what else stands between spaces.
var piece = regexp.MustCompile(`\p{Han}|[^\s\p{Han}]+`)

// size counts a Chinese character as half a word.
func size(text string) (halves int) {
	for _, word := range piece.FindAllString(text, -1) {
		if halves++; !terms.HasHan(word) {
			halves++
		}
	}
	return halves
}

// isAsShort is true for a value that has no word more than its example.
func isAsShort(value, example string) bool { return size(value) <= size(example)+1 }
