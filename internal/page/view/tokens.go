package view

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Tokens estimates, erring high, how many tokens of the o200k vocabulary the text takes.
// It splits the text as that tokenizer does, and prices each piece by its kind and length.
func Tokens(text string) int {
	tokens := 0.0
	for i := 0; i < len(text); {
		var size int
		switch c := text[i]; {
		case c >= utf8.RuneSelf:
			var r rune
			r, size = utf8.DecodeRuneInString(text[i:])
			tokens += runeCost(r, size)
		case isLetter(c):
			size = wordLength(text[i:])
			tokens += wordCost(text[i : i+size])
		case isDigit(c):
			size = runLength(text[i:], isDigit)
			tokens += float64((size + 2) / 3)
		case c == ' ':
			size = runLength(text[i:], func(c byte) bool { return c == ' ' })
			if size > 1 || i+1 < len(text) && isDigit(text[i+1]) { // one space is part of the next word or sign
				tokens += float64(1 + size/16)
			}
		default:
			size = runLength(text[i:], func(c byte) bool { return c < utf8.RuneSelf && c != ' ' && !isLetter(c) && !isDigit(c) })
			tokens += signsCost(text[i : i+size])
		}
		i += size
	}
	return int(tokens + 0.999)
}

// signsCost is never more for a run than for its lines apart, since budgets are spent a line at a time.
func signsCost(run string) float64 {
	cost := func(signs string) float64 { return 1 + 0.7*float64(max(0, len(signs)-2)) }
	apart := 0.0
	for line := range strings.Lines(run) {
		apart += cost(line)
	}
	return min(cost(run), apart)
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return c >= '0' && c <= '9' }

func runLength(text string, belongs func(byte) bool) int {
	size := 1
	for size < len(text) && belongs(text[size]) {
		size++
	}
	return size
}

// wordLength ends a word where a capital follows a small letter.
func wordLength(text string) int {
	size := 1
	for size < len(text) && isLetter(text[size]) && (text[size] >= 'a' || text[size-1] < 'a') {
		size++
	}
	return size
}

// wordCost takes capitals, great length and clusters of consonants as signs of a string that
// the vocabulary does not know.
func wordCost(word string) float64 {
	cluster, longest := 0, 0
	for i := range len(word) {
		if cluster++; strings.IndexByte("aeiouy", word[i]|0x20) >= 0 {
			cluster = 0
		}
		longest = max(longest, cluster)
	}
	if len(word) > 1 && (word[1] < 'a' || longest >= min(4, len(word)) || len(word) > 15) {
		return 0.4 + 0.6*float64(len(word))
	}
	return 1 + 0.22*float64(max(0, len(word)-4))
}

func runeCost(r rune, size int) float64 {
	switch {
	case r >= 0x4e00 && r <= 0x9fff, unicode.In(r, unicode.Hangul, unicode.Hiragana, unicode.Katakana):
		return 1.1
	case unicode.In(r, unicode.Cyrillic, unicode.Greek, unicode.Arabic, unicode.Hebrew, unicode.Thai, unicode.Devanagari):
		return 0.7
	case unicode.IsPunct(r), unicode.Is(unicode.Latin, r):
		return 1.2
	}
	return float64(min(size, 3))
}
