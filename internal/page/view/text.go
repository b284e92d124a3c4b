package view

import (
	"embed"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"errand/internal/data/words"
)

//go:embed words
var wordFiles embed.FS

var vocabulary = words.Load(wordFiles)

// isUnseen is true for characters that draw no letter: controls (terminal escapes among
// them), the glyphs of icon fonts, and invisible format characters other than the joiners
// that scripts and emoji need.
func isUnseen(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return unicode.In(r, unicode.Cc, unicode.Co, unicode.Cf) && r != '\u200c' && r != '\u200d'
}

// refLike finds page text that could pass for a ref.
var refLike = regexp.MustCompile(`\[(e\d+)\]`)

// clean collapses white space and removes what isUnseen.
func clean(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	space := false
	for _, r := range text {
		if unicode.IsSpace(r) {
			space = out.Len() > 0
		} else if !isUnseen(r) {
			if space {
				out.WriteByte(' ')
			}
			out.WriteRune(r)
			space = false
		}
	}
	if strings.Contains(out.String(), "[e") {
		return refLike.ReplaceAllString(out.String(), "($1)")
	}
	return out.String()
}

// verbatim is clean, but keeps white space as it is.
func verbatim(text string) string {
	return refLike.ReplaceAllString(legible(text), "($1)")
}

func legible(text string) string {
	return strings.Map(func(r rune) rune {
		if isUnseen(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

// Inline makes text from a page fit to be quoted in a message: one line of at most limit characters.
func Inline(text string, limit int) string { return shorten(clean(text), limit) }

func shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}

func quote(text string) string { return `"` + strings.ReplaceAll(text, `"`, `\"`) + `"` }

// hasWord is true for text with two letters, or one Chinese character.
func hasWord(text string) bool {
	letters := 0
	for _, r := range text {
		if unicode.IsLetter(r) {
			if letters++; letters == 2 || unicode.Is(unicode.Han, r) {
				return true
			}
		}
	}
	return false
}

func withoutDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}, text)
}

// splitAt cuts text into a head of at most size bytes, at a space if there is one, and the rest.
func splitAt(text string, size int) (head, rest string) {
	if len(text) <= size {
		return text, ""
	}
	if at := strings.LastIndexByte(text[:size], ' '); at > size/2 {
		return text[:at], text[at+1:]
	}
	for back := range min(size, utf8.UTFMax) {
		if utf8.RuneStart(text[size-back]) {
			return text[:size-back], text[size-back:]
		}
	}
	return text[:size], text[size:]
}

// templateMarkup finds what chat templates read as the end of a turn or as a call, and the marks that Quote sets.
var templateMarkup = regexp.MustCompile(`(?i)<[|｜]|[|｜]>|<<\s*/?SYS\s*>>|\[/?(?-i:INST|SYSTEM_PROMPT|AVAILABLE_TOOLS|TOOL_(CALLS|RESULTS|CONTENT)|ARGS|THINK|gMASK)\]|` +
	`<\s*/?\s*(s|bos|eos|sop|think|page|tools?|tool_(calls?|response)|(start|end)_of_\w+|(start|end)_function_\w+|function_(calls?|results?)|extra_id_\d+|seed:\w+)\s*>|<function=`)

var lookalikes = strings.NewReplacer("<", "‹", ">", "›", "[", "⟦", "]", "⟧")

// EscapeMarkup makes harmless what could drive a model's template or a terminal, and leaves it legible.
func EscapeMarkup(text string) string {
	return templateMarkup.ReplaceAllStringFunc(legible(text), lookalikes.Replace)
}

var forgedTask = regexp.MustCompile(`(?m)^(Task|Error):`)

// Quote marks a tool's reply as data from a page, in a way that nothing in it can end.
func Quote(text string) string {
	if text == "" {
		return ""
	}
	return "<page>\n" + forgedTask.ReplaceAllString(EscapeMarkup(text), "$1 :") + "\n</page>"
}
