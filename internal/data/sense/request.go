package sense

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	quotation = regexp.MustCompile(`"([^"]+)"|“([^”]+)”|「([^」]+)」|‘([^’]+)’|(?:^|\s)'([^']+)'(?:$|[\s.,;:!?])`)
	term      = regexp.MustCompile(`\p{Han}{1,2}|[\pN\p{Latin}](?:[\pN\p{Latin}]|[.,:/@-][\pN\p{Latin}])*`)
	piece     = regexp.MustCompile(`\p{Han}|[^\s\p{Han}\p{P}](?:[^\s\p{Han}\p{P}]|[.,:/@'-][^\s\p{Han}\p{P}])*`)
	success   = regexp.MustCompile(`(?i)success|thank|received|welcome|placed|\bmarked\b|成功|已|谢`)
)

// Quoted lists what a text has between quotation marks.
func Quoted(text string) (parts []string) {
	for _, match := range quotation.FindAllStringSubmatch(text, -1) {
		parts = append(parts, strings.Join(match[1:], ""))
	}
	return parts
}

// Unquoted is the rest.
func Unquoted(text string) string { return Blanked(text, " ") }

// Blanked puts a mark in the place of each quotation.
func Blanked(text, mark string) string { return quotation.ReplaceAllLiteralString(text, mark) }

// Terms are a text's words as they are written, with each number, date or address in one piece.
func Terms(text string) []string {
	return slices.DeleteFunc(term.FindAllString(text, -1), func(word string) bool { return len(Concepts(word)) == 0 || len(word) < 3 && !HasDigit(word) })
}

// Values are the parts of a request that must be used as they are: what is quoted, numbers and addresses of mail.
func Values(request string) []string {
	return append(Quoted(request), slices.DeleteFunc(Terms(Unquoted(request)), func(word string) bool {
		return !HasDigit(word) && !strings.Contains(word, "@") || strings.Contains(word, "/")
	})...)
}

// HasDigit reports whether a text has one.
func HasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

// IsName is true for a word with a capital that does not merely begin a sentence, as far as a word alone can tell.
func IsName(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first) && !slices.Contains(strings.Fields(small), strings.ToLower(word)) && !IsCommand(word)
}

// IsCommand is true for a text of nothing but known commands and the words that go with them.
func IsCommand(text string) bool {
	found := Concepts(text)
	return has(found, command) && !has(found, unknown)
}

// Confirms is true for a message that says that something has been done.
func Confirms(message string) bool {
	past := slices.ContainsFunc(Words(message), func(word string) bool {
		return kinds[stem(word)] == command && (strings.HasSuffix(word, "ed") || word == "sent")
	})
	return !Complains(message) && (past || success.MatchString(message))
}

// CommonPhrase is the longest run of a text's words that a request has too and that says something of its own, or empty.
func CommonPhrase(request, text string) (best string) {
	if Holds(request, text) {
		return text
	}
	words := piece.FindAllStringIndex(text, 60)
	weak := func(word string) bool { return slices.Contains(strings.Fields(small+" "+fillers), Fold(word)) }
	for i, first := range words {
		for _, last := range words[i:] {
			phrase := text[first[0]:last[1]]
			if len(phrase) > len(best) && len(phrase) > 3 || len(phrase) > len(best) && HasDigit(phrase) && len(phrase) > 1 {
				if !weak(text[first[0]:first[1]]) && !weak(text[last[0]:last[1]]) && has(Concepts(phrase), unknown) && Holds(request, phrase) {
					best = phrase
				}
			}
		}
	}
	return best
}

var (
	keyword    = regexp.MustCompile(`\p{Han}+|(?:[^\p{Han}\PL]|\pN){3,}`)
	emptyWords = strings.Fields(`the and for are was were has have had not now you your this that these those with from into about what when
		where which who whom why how much many does did should could would will can please tell there their them then than its all any`)
)

// Keywords are a request's words that may say something about a page, in lower case. Chinese has no
// spaces, so there each two characters count as one.
func Keywords(request string) (words []string) {
	for _, word := range keyword.FindAllString(strings.ToLower(request), -1) {
		if runes := []rune(word); unicode.Is(unicode.Han, runes[0]) {
			for i := 1; i < len(runes); i++ {
				words = append(words, string(runes[i-1:i+1]))
			}
		} else if !slices.Contains(emptyWords, word) {
			words = append(words, word)
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}
