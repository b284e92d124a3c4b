// Package terms reduces a text to the words by which a person's wording and a site's can be compared.
package terms

import (
	"embed"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"errand/internal/data/sense"
	"errand/internal/data/words"
)

//go:embed words
var wordFiles embed.FS

var (
	table     = words.Load(wordFiles)
	empty     = table.List("empty")
	negations = table.List("negation")
	ordinals  = table.List("ordinal")
	cardinals = table.List("cardinal")

	// A number keeps its marks, as in 17.80 and 18:15.
	token = regexp.MustCompile(`\p{Han}+|\pN+(?:[.,:]\pN+)*|[^\p{Han}\PL]+`)
)

// Set is a text's terms in order, each once.
type Set []string

// Of returns the stems of a text's words, without those that pick out nothing. Chinese has no spaces, so there each two
// neighbouring characters are a term.
func Of(text string) (set Set) {
	add := func(term string) {
		if !slices.Contains(set, term) {
			set = append(set, term)
		}
	}
	for _, word := range token.FindAllString(sense.Fold(text), -1) {
		switch {
		case HasHan(word):
			for _, pair := range pairsOf(word) {
				add(pair)
			}
		case slices.Contains(ordinals, word):
			add(strconv.Itoa(1 + slices.Index(ordinals, word)))
		case !slices.Contains(empty, word):
			add(Stem(word))
		}
	}
	return set
}

func pairsOf(run string) (pairs []string) {
	for part := range strings.FieldsFuncSeq(run, func(r rune) bool { return slices.Contains(empty, string(r)) }) {
		characters := []rune(part)
		for i := range max(1, len(characters)-1) {
			pairs = append(pairs, string(characters[i:min(i+2, len(characters))]))
		}
	}
	return pairs
}

// Stem takes the ending of a plural, a past or a gerund off an English word. It cuts nothing else, so that Marsh is never
// taken for Marshall.
func Stem(word string) string {
	if sense.HasDigit(word) {
		return word
	}
	for _, ending := range []string{"ies", "ied", "ing", "ed", "s"} {
		rest, found := strings.CutSuffix(word, ending)
		if !found || len(rest) < 3 || ending == "s" && strings.HasSuffix(rest, "s") {
			continue
		}
		word = rest
		last := len(rest) - 1
		switch {
		case strings.HasPrefix(ending, "ie"):
			word += "y"
		case ending != "s" && last > 2 && rest[last] == rest[last-1] && !strings.ContainsRune("aeiousl", rune(rest[last])):
			word = rest[:last]
		}
		break
	}
	if len(word) > 5 && strings.HasSuffix(word, "ll") && strings.HasSuffix(word[:len(word)-2], "e") { // cancelled
		return word[:len(word)-1]
	}
	if len(word) > 3 {
		return strings.TrimSuffix(word, "e")
	}
	return word
}

// HasHan is true for a text with a Chinese character.
func HasHan(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Han, r) })
}

// Without lists the terms that another set lacks.
func (s Set) Without(other Set) Set {
	return slices.DeleteFunc(slices.Clone(s), func(term string) bool { return slices.Contains(other, term) })
}

// Shared counts the terms that another set has too.
func (s Set) Shared(other Set) int { return len(s) - len(s.Without(other)) }

// Within is true for a set that has terms, all of which another has.
func (s Set) Within(other Set) bool { return len(s) > 0 && s.Shared(other) == len(s) }

// Equals is true for two sets with the same terms, and at least one.
func (s Set) Equals(other Set) bool { return len(s) == len(other) && s.Within(other) }

// AreKin is true for two single words with one root, such as "insured" and "insurance".
func AreKin(a, b string) bool {
	const leastRoot, mostEnding = 5, 4
	first, second := Of(a), Of(b)
	if len(first) != 1 || len(second) != 1 || HasHan(a) || sense.HasDigit(a) {
		return false
	}
	shorter, longer := min(first[0], second[0]), max(first[0], second[0]) // a root sorts before what is made of it
	ending, isRoot := strings.CutPrefix(longer, shorter)
	return isRoot && len(shorter) >= leastRoot && len(ending) <= mostEnding
}

// CutNegation takes a word such as "not" out of a phrase, and reports whether there was one.
func CutNegation(phrase string) (rest string, found bool) {
	for _, negation := range negations {
		if at := sense.Index(phrase, negation); at != nil {
			return strings.TrimSpace(phrase[:at[0]] + " " + phrase[at[1]:]), true
		}
	}
	return phrase, false
}

// inEachLanguage is how many cardinals a table has.
const inEachLanguage = 11

// SpelledNumbers lists, in figures, the small numbers that a text writes out.
func SpelledNumbers(text string) (figures []string) {
	for i, word := range slices.Backward(cardinals) { // the longer Chinese ones first
		if sense.Holds(text, word) {
			figures, text = append(figures, strconv.Itoa(2+i%inEachLanguage)), sense.Without(text, []string{word})
		}
	}
	return figures
}
