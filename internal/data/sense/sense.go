// Package sense compares what short texts mean, in English and Chinese, with no model: two labels
// of a control, or two messages of a page.
package sense

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold makes texts equal that differ only in case, spacing or the width of their characters.
func Fold(text string) string {
	return strings.ToLower(strings.Join(strings.Fields(norm.NFKC.String(text)), " "))
}

var word = regexp.MustCompile(`\p{Han}|[^\p{Han}\PL]+|\pN+`)

// Words splits a text. Each Chinese character is a word.
func Words(text string) []string { return word.FindAllString(Fold(text), -1) }

// Index returns where a value first stands in a text as whole words, whatever its case, or nil.
func Index(text, value string) []int {
	words := strings.Fields(value)
	if len(words) == 0 {
		return nil
	}
	for i := range words {
		words[i] = regexp.QuoteMeta(words[i])
	}
	pattern, err := regexp.Compile(`(?i)` + strings.Join(words, `\s+`))
	if err != nil {
		return nil // it is not UTF-8
	}
	for _, at := range pattern.FindAllStringIndex(text, -1) {
		if isEdge(text, at[0]) && isEdge(text, at[1]) {
			return at
		}
	}
	return nil
}

// Holds reports whether Index finds the value.
func Holds(text, value string) bool { return Index(text, value) != nil }

var insideToken = regexp.MustCompile(`^(\d[.,:/-]\d|\w[.@]\w)`)

// isEdge is false inside a word, a number, a date or an address.
func isEdge(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	joins := func(r rune) bool { return unicode.IsDigit(r) || unicode.IsLetter(r) && !unicode.Is(unicode.Han, r) }
	return (!joins(before) || !joins(after)) && !insideToken.MatchString(text[max(0, at-1):]) && !insideToken.MatchString(text[max(0, at-2):])
}

// phrases yields a text's known phrases with their names, and its other words with none.
func phrases(text string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for words := Words(text); len(words) > 0; {
			size := min(longestPhrase, len(words))
			for size > 1 && names[strings.Join(words[:size], " ")] == "" {
				size--
			}
			phrase := strings.Join(words[:size], " ")
			if words = words[size:]; !yield(phrase, names[phrase]) {
				return
			}
		}
	}
}

// concepts are a text's words in order, with each known phrase under its name.
func concepts(text, leaveOut string) (found []string) {
	for phrase, name := range phrases(text) {
		if name != "" || !slices.Contains(strings.Fields(leaveOut), phrase) {
			found = append(found, cmp.Or(name, phrase))
		}
	}
	return found
}

// Concepts are the things that a label or a sentence speaks of.
func Concepts(text string) []string {
	found := concepts(text, fillers)
	for i, concept := range found {
		if kinds[concept] == unknown && len(concept) > 3 {
			found[i] = stem(concept)
		}
	}
	return found
}

func stem(word string) string {
	if word == "sent" {
		return "send"
	}
	for _, ending := range []string{"s", "es", "d", "ed", "ted", "ged", "red", "led"} {
		if name := names[strings.TrimSuffix(word, ending)]; name != "" {
			return name
		}
	}
	return strings.TrimSuffix(word, "s")
}

func without(all, others []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(one string) bool { return slices.Contains(others, one) })
}

func has(all []string, k kind) bool {
	return slices.ContainsFunc(all, func(one string) bool { return kinds[one] == k })
}

// Shares reports whether two texts speak of something in common.
func Shares(a, b string) bool {
	first := Concepts(a)
	return len(without(first, Concepts(b))) < len(first)
}

// Likeness is how one label stands to another.
type Likeness int

// The likenesses, from the least.
const (
	// Contrary labels are known to mean different things.
	Contrary Likeness = iota
	Unrelated
	// Related labels have something in common, and nothing known against them.
	Related
	Equivalent
	Same
)

// general commands finish a form of any kind, and specific ones say which.
var (
	general  = []string{"submit", "go"}
	specific = []string{"submit", "go", "save", "send", "publish", "add", "next", "search", "login", "register", "book", "filter"}
)

// Compare says how a label stands to the one that a control had before. The words of context, such
// as the heading above it, can be added to a label or left out.
func Compare(before, now, context string) Likeness {
	if trim := func(label string) string { return strings.TrimRight(Fold(label), " :*.…!") }; trim(before) == trim(now) {
		return Same
	}
	old, fresh := Concepts(before), Concepts(now)
	lost, gained := without(old, fresh), without(fresh, old)
	differing, shared := slices.Concat(lost, gained), len(lost) < len(old)
	isNumber := func(concept string) bool { return unicode.IsDigit([]rune(concept)[0]) }
	undoes := func(concept string) bool {
		return strings.HasPrefix(concept, "un") && (kinds[names[concept[2:]]] == command || slices.Contains(slices.Concat(old, fresh), concept[2:]))
	}
	switch {
	case has(differing, qualifier), slices.ContainsFunc(differing, undoes), slices.ContainsFunc(lost, isNumber) && slices.ContainsFunc(gained, isNumber):
		return Contrary
	case has(differing, command) && len(without(differing, general)) < len(differing) && !has(without(differing, specific), command):
		return Related
	case has(gained, command) && has(old, command), has(gained, thing) && has(lost, thing), shared && has(lost, command) && has(fresh, command):
		return Contrary
	case !shared:
		return Unrelated
	case !has(differing, command) && len(without(differing, Concepts(context))) == 0 && (len(lost) == 0 || len(gained) == 0):
		return Equivalent
	}
	return Related
}

var failure = regexp.MustCompile(`(?i)\b(not|no|cannot|can.t|couldn.t|unable|fail(ed|ure|s)?|error|invalid|wrong|denied|sorry|try again|required|must|already|missing)\b|失败|错误|无法|不能|未能|无效|没有|必填|必须`)

// Complains reports whether a message tells of something that went wrong.
func Complains(message string) bool { return failure.MatchString(message) }

// Says reports whether a line tells what a message did, perhaps in other words.
func Says(line, message string) bool {
	wanted, told := Concepts(message), Concepts(line)
	missing := without(wanted, told)
	return !Denies(line, message) && len(missing) < len(wanted) && 2*len(missing) <= len(wanted) && Complains(line) == Complains(message) &&
		(!has(missing, command) || !has(without(told, wanted), command))
}

// Commands lists the known commands in a text.
func Commands(text string) []string {
	return slices.DeleteFunc(concepts(text, ""), func(concept string) bool { return kinds[concept] != command })
}

// leads are the commands that only take one somewhere.
var leads = []string{"open", "back", "next", "search", "go", "edit", "compose", "cancel", "close", "preview", "filter"}

// Leads is true for a label with no other command.
func Leads(label string) bool { return len(without(Commands(label), leads)) == 0 }

// Alters is true for the label of a control that leaves the site's data changed, as far as its words tell.
func Alters(label string) bool {
	return len(without(without(Commands(label), leads), []string{"login", "logout", "refresh", "hide", "print", "export", "reply", "forward"})) > 0
}
