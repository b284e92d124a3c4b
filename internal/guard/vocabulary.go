package guard

import (
	"embed"
	"slices"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"errand/internal/data/words"
)

//go:embed words
var wordFiles embed.FS

var wordTable = words.Load(wordFiles)

// The vocabularies. words/en.txt explains them.
var (
	paying          = phrases("paying")
	deleting        = phrases("deleting")
	emptying        = phrases("emptying")
	transient       = phrases("transient")
	deletion        = phrases("deletion")
	sending         = phrases("sending")
	saving          = phrases("saving")
	password        = phrases("password")
	changing        = phrases("changing")
	currentPassword = phrases("currentPassword")
	places          = phrases("places")
	trash           = phrases("trash")
	affirmative     = phrases("affirmative")
	declining       = phrases("declining")
	negation        = phrases("negation")
	searching       = phrases("searching")
	showing         = phrases("showing")
	signingIn       = phrases("signingIn")
	signingOut      = phrases("signingOut")
	previewing      = phrases("previewing")
	marking         = phrases("marking")
	reversible      = phrases("reversible")
	applying        = phrases("applying")
	refreshing      = phrases("refreshing")
	detaching       = phrases("detaching")
	certainty       = phrases("certainty")
	nextStep        = phrases("nextStep")
	exporting       = phrases("exporting")
	nowOrWith       = phrases("nowOrWith")
	locking         = phrases("locking")
	registering     = phrases("registering")
	drafts          = phrases("drafts")
	replying        = phrases("replying")
	messageBox      = phrases("messageBox")
	cardNumber      = phrases("cardNumber")
	addressing      = phrases("addressing")
	addressee       = phrases("addressee")
	sharing         = phrases("sharing")
	fromLabel       = phrases("fromLabel")
	captchas        = phrases("captchas")
	oneTimeCodes    = phrases("oneTimeCodes")
	accountNames    = phrases("accountNames")

	particles = wordTable.List("particles")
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

// vocabulary holds the phrases of a word table by their first words.
type vocabulary map[string][]text

func phrases(name string) vocabulary {
	v := vocabulary{}
	for _, entry := range wordTable.List(name) {
		phrase := read(entry)
		v[phrase[0]] = append(v[phrase[0]], phrase)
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
