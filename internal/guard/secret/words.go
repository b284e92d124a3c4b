package secret

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxWord is the length, in characters, beyond which a run of letters or of digits is no ordinary word or number.
const maxWord = 20

// isOrdinary is true for a value that may stand in a text by chance: a short one, a word or a number.
func isOrdinary(value string) bool {
	only := func(kind func(rune) bool) bool { return strings.TrimFunc(value, kind) == "" }
	isWord := utf8.RuneCountInString(value) <= maxWord && (only(unicode.IsLetter) || only(unicode.IsDigit))
	return len(value) < minLoose || isWord
}

// placement says whether the text from start to end counts as a secret, going by what is around it.
type placement func(text string, start, end int) bool

// endOfEscape matches the end of %20, \n and the like, whose last character is not part of the word that follows.
var endOfEscape = regexp.MustCompile(`(?i)(%(25)?[\da-f]{2}|\\[nrtbf]|\\x[\da-f]{2}|\\u[\da-f]{4})$`)

// longestEscape is that of endOfEscape, in bytes.
const longestEscape = 6

// standsAlone is the placement of a whole word: "admin" does not stand alone in "badminton".
func standsAlone(text string, start, end int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:start])
	first, _ := utf8.DecodeRuneInString(text[start:])
	last, _ := utf8.DecodeLastRuneInString(text[:end])
	after, _ := utf8.DecodeRuneInString(text[end:])
	if isInWord(last) && isInWord(after) {
		return false
	}
	return !isInWord(before) || !isInWord(first) || endOfEscape.MatchString(text[max(0, start-longestEscape):start])
}

// isInWord is false for the letters of scripts that put no spaces between words.
func isInWord(r rune) bool {
	unspaced := unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
	return (unicode.IsLetter(r) || unicode.IsDigit(r)) && !unspaced
}
