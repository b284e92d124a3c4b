package sense

import (
	"embed"
	"regexp"
	"slices"
	"strings"

	"errand/internal/data/words"
)

//go:embed words
var wordFiles embed.FS

var wordTable = words.Load(wordFiles)

var (
	refusal     = wordTable.Regexp(`(?i)<refusal>`)
	noneOfThose = wordTable.Regexp(`(?i)<noneOfThose>`)
	sentenceEnd = regexp.MustCompile(`[.!](\s|$)|[。！]`)
	// negatedBefore and negatedAfter match the text on either side of some words that it denies.
	negatedBefore = wordTable.Regexp(`(?i)(?:(?:^|\PL)<negation>\s+(?:<auxiliary>\s+){0,3}|<negatingPrefix>)$`)
	negatedAfter  = wordTable.Regexp(`(?i)^\s*(?:[:：?？]\s*<denial>\s*(?:$|[.,;|])|<undone>)`)
)

// Refuses is true for a message that says that something could not be done. It is stricter than Complains:
// "No drafts" is no refusal, and neither is "Saved. You must now sign in again".
func Refuses(message string) bool {
	message = noneOfThose.ReplaceAllString(Unquoted(message), " ")
	first := sentenceEnd.Split(message, 2)[0]
	return refusal.MatchString(first) || refusal.MatchString(message) && !Confirms(first)
}

// Affirms reports whether one of the lines has some words and does not deny them: "Not reserved" does not affirm "Reserved".
func Affirms(lines []string, words string) bool {
	text := strings.Join(lines, "\n")
	for from := 0; ; {
		at := Index(text[from:], words)
		if at == nil {
			return false
		}
		start, end := from+at[0], from+at[1]
		lineStart := strings.LastIndexByte(text[:start], '\n') + 1
		rest, _, _ := strings.Cut(text[end:], "\n")
		if !negatedBefore.MatchString(text[lineStart:start]) && !negatedAfter.MatchString(rest) {
			return true
		}
		from = end
	}
}

// Denies reports whether a line has some words, and only to deny them.
func Denies(line, words string) bool { return Holds(line, words) && !Affirms([]string{line}, words) }

// Without takes some values out of a text, wherever they stand as whole words.
func Without(text string, values []string) string {
	for _, value := range slices.SortedFunc(slices.Values(values), func(a, b string) int { return len(b) - len(a) }) {
		for at := Index(text, value); at != nil; at = Index(text, value) {
			text = text[:at[0]] + "\x00" + text[at[1]:]
		}
	}
	return strings.ReplaceAll(text, "\x00", " ")
}
