package guard

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// text is a label as it is compared: its words in lower case and without accents. Each Chinese character is a word.
type text []string

func read(label string) (words text) {
	var word []rune
	end := func() {
		if len(word) > 0 {
			words, word = append(words, string(word)), word[:0]
		}
	}
	for _, r := range norm.NFKD.String(label) {
		switch {
		case unicode.Is(unicode.Han, r):
			end()
			words = append(words, string(r))
		case unicode.IsLetter(r), unicode.IsDigit(r):
			word = append(word, unicode.ToLower(r))
		case !unicode.In(r, unicode.Mn, unicode.Cf):
			end()
		}
	}
	end()
	return words
}

// particles do not make a label longer.
var particles = strings.Fields("the a an this my your der die das den le la les l du de des ce el los las del il lo di degli della dei o os do da het een")

// length counts two Chinese characters as a word, and leaves out particles.
func (t text) length() int {
	halves := 0
	for _, word := range t {
		if unicode.Is(unicode.Han, []rune(word)[0]) {
			halves++
		} else if !slices.Contains(particles, word) {
			halves += 2
		}
	}
	return (halves + 1) / 2
}

// vocabulary holds phrases by their first words.
type vocabulary map[string][]text

// phrases reads a list in which | or a line's end parts them.
func phrases(list string) vocabulary {
	v := vocabulary{}
	for phrase := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == '|' || r == '\n' }) {
		words := read(phrase)
		v[words[0]] = append(v[words[0]], words)
	}
	return v
}

// find returns the first phrase in a text as a range of its words, the longest if several begin together.
func (v vocabulary) find(t text) (start, end int) {
	for start, word := range t {
		for _, phrase := range v[word] {
			if stop := start + len(phrase); stop <= len(t) && slices.Equal(t[start:stop], phrase) {
				end = max(end, stop)
			}
		}
		if end > 0 {
			return start, end
		}
	}
	return 0, 0
}

func (v vocabulary) in(t text) bool {
	_, end := v.find(t)
	return end > 0
}

func (v vocabulary) begins(t text) bool {
	start, end := v.find(t)
	return start == 0 && end > 0
}

func (v vocabulary) is(t text) bool {
	start, end := v.find(t)
	return start == 0 && end > 0 && end == len(t)
}
