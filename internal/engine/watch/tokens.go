package watch

import (
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"errand/internal/data/words"
	"errand/internal/page/view"
)

//go:embed words
var wordFiles embed.FS

var vocabulary = words.Load(wordFiles)

type tokenKind int

const (
	// word is a word, a number, a Chinese character or a mark.
	word tokenKind = iota
	// age is a text such as "5 minutes ago", and countdown one such as "in 3 days".
	age
	countdown
	// stamp is a date, a time of day, or both.
	stamp
	// dated is a text for which the markup gives an exact time.
	dated
	// anyWord and anyPhrase stand for what has differed between two looks.
	anyWord
	anyPhrase
)

// token is the unit in which texts are compared.
type token struct {
	kind tokenKind
	text string
	// glued is true if no space comes before it.
	glued bool
	// time is that of a dated token.
	time view.ExactTime
}

func (t token) isWildcard() bool { return t.kind == anyWord || t.kind == anyPhrase }

func (t token) isWord() bool {
	return t.kind == word && strings.ContainsFunc(t.text, isAlphanumeric)
}

// isCode is true for what an identifier can be made of.
func (t token) isCode() bool {
	isOther := func(r rune) bool {
		return r >= utf8.RuneSelf || !isAlphanumeric(r) && !strings.ContainsRune("-_+/=", r)
	}
	return t.kind == anyWord || t.kind == word && !strings.ContainsFunc(t.text, isOther)
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// reader turns texts into tokens.
type reader struct {
	ignored []*regexp.Regexp
	// known has the tokens of the texts that it has read, since each look is compared several times.
	known map[string][]token
}

func (s Spec) newReader() (*reader, error) {
	r := &reader{known: map[string][]token{}}
	for _, text := range s.Ignore {
		pattern, err := regexp.Compile(text)
		if err != nil {
			return nil, fmt.Errorf("cannot ignore %q: %w", text, err)
		}
		r.ignored = append(r.ignored, pattern)
	}
	return r, nil
}

func (r *reader) withoutIgnored(text string) string {
	for _, pattern := range r.ignored {
		text = pattern.ReplaceAllString(text, "")
	}
	return text
}

// tokens reads a text in which these times stand, in this order.
func (r *reader) tokens(text string, times []view.ExactTime) (tokens []token) {
	text = r.withoutIgnored(text)
	for _, t := range times {
		if before, after, found := strings.Cut(text, t.Shown); found {
			tokens, text = slices.Concat(tokens, r.timesAndWords(before), r.datedTokens(t)), after
		}
	}
	return append(tokens, r.timesAndWords(text)...)
}

// datedTokens keeps the other words of a text such as "Shipped 3 days ago".
func (r *reader) datedTokens(t view.ExactTime) []token {
	tokens := slices.Clone(r.timesAndWords(t.Shown))
	i := slices.IndexFunc(tokens, func(t token) bool { return t.kind == age || t.kind == countdown })
	if i < 0 {
		return []token{{kind: dated, text: t.Shown, time: t}}
	}
	t.FromTitle = false // the text is known to be a time
	tokens[i].kind, tokens[i].time = dated, t
	return tokens
}

func (r *reader) timesAndWords(text string) []token {
	tokens, isKnown := r.known[text]
	if isKnown {
		return tokens
	}
	from := 0
	for _, span := range timeSpans(text) {
		tokens = append(tokens, splitWords(text[from:span.start])...)
		tokens = append(tokens, token{kind: span.kind, text: text[span.start:span.end]})
		from = span.end
	}
	r.known[text] = append(tokens, splitWords(text[from:])...)
	return r.known[text]
}

// wordPattern has a UUID in one piece, since the start of one may stay the same for minutes.
var wordPattern = regexp.MustCompile(`(?i:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})|[^\P{L}\p{Han}](?:[^\P{L}\p{Han}]|\pM|\d)*(?:\.\d+)*|\d+(?:[.,]\d+)*[a-zA-Z\d]*|\S`)

func splitWords(text string) (tokens []token) {
	end := -1
	for _, at := range wordPattern.FindAllStringIndex(text, -1) {
		tokens = append(tokens, token{text: text[at[0]:at[1]], glued: at[0] == end})
		end = at[1]
	}
	return tokens
}
