package extract

import (
	"regexp"
	"slices"
	"strings"

	"errand/internal/data/sense"
)

// Closeness is how near a column's name is to a name that is looked for.
type Closeness int

// The degrees, from the farthest.
const (
	Apart Closeness = iota
	// Overlapping names have the same words, but one has more: "Price (EUR)" and "price".
	Overlapping
	// Respelled names have the same words in another order or form: "Qty" and "quantity".
	Respelled
	// Alike names differ only in case, spacing or punctuation.
	Alike
	Identical
)

const (
	// maxFurtherWords is how many more words one of two overlapping names may have. A Chinese character is a word.
	maxFurtherWords = 3
	// minMistyped is the length from which a word is still recognised with a letter missing or two swapped.
	minMistyped = 5
)

// CompareNames says how close two names of a column are.
func CompareNames(a, b string) Closeness {
	if strings.TrimSpace(a) == "" || strings.TrimSpace(b) == "" {
		return Apart
	}
	if a == b {
		return Identical
	}
	if nameKey(a) == nameKey(b) {
		return Alike
	}
	few, many := wordsOfName(a), wordsOfName(b)
	if len(few) > len(many) {
		few, many = many, few
	}
	further, found := withoutWords(many, few)
	switch {
	case len(few) == 0 || !found:
		return Apart
	case len(further) == 0:
		return Respelled
	case len(further) > maxFurtherWords || sense.Compare(strings.Join(few, " "), strings.Join(many, " "), "") == sense.Contrary:
		return Apart
	}
	return Overlapping
}

var (
	camelHump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	// letterAndHyphen begins a word such as "e-mail".
	letterAndHyphen = regexp.MustCompile(`\b([A-Za-z])-`)
)

func wordsOfName(name string) []string {
	name = letterAndHyphen.ReplaceAllString(camelHump.ReplaceAllString(name, "$1 $2"), "$1")
	return sense.Words(strings.ReplaceAll(name, "_", " "))
}

// withoutWords takes some words out of others, and reports whether all were there.
func withoutWords(all, some []string) (rest []string, found bool) {
	rest = slices.Clone(all)
	for _, word := range some {
		i := slices.IndexFunc(rest, func(other string) bool { return isSameWord(word, other) })
		if i < 0 {
			return nil, false
		}
		rest = slices.Delete(rest, i, i+1)
	}
	return rest, true
}

func isSameWord(short, long string) bool {
	if len(short) > len(long) {
		short, long = long, short
	}
	if short == long {
		return true
	}
	if len(short) < 3 || sense.HasDigit(short+long) || short[0] != long[0] {
		return false
	}
	isPlural := long == short+"s" || long == short+"es" || long == strings.TrimSuffix(short, "y")+"ies"
	return isPlural || abbreviates(short, long) || isMistyped(short, long)
}

// abbreviates is true for a word's first letters, as "desc", or for some of its consonants, as "amt".
func abbreviates(short, long string) bool {
	if len(short) > 4 || len(long) < len(short)+3 {
		return false
	}
	if strings.HasPrefix(long, short) {
		return true
	}
	for _, letter := range short[1:] {
		var found bool
		if _, long, found = strings.Cut(long, string(letter)); !found || strings.ContainsRune("aeiou", letter) {
			return false
		}
	}
	return true
}

// isMistyped allows for a missing letter, or two swapped ones, inside a word. Another letter often makes another word.
func isMistyped(short, long string) bool {
	if len(short) < minMistyped {
		return false
	}
	for i := 1; i < len(long)-1; i++ {
		if short == long[:i]+long[i+1:] || short == long[:i]+long[i+1:i+2]+long[i:i+1]+long[i+2:] {
			return true
		}
	}
	return false
}
