package guard

import (
	"slices"
	"strings"

	"errand/internal/page/view"
)

// TakesPassword is true for a password field, also for one that shows its text.
func TakesPassword(e *view.Element) bool {
	if e.IsPassword() {
		return true
	}
	isLine := e.IsEditable() && !e.IsMultiline()
	return isLine && (strings.HasSuffix(e.Attr("autocomplete"), "-password") || password.is(read(e.Name())))
}

// NamesPassword is true for a label or a parameter's name that has a word for "password".
func NamesPassword(name string) bool { return password.in(read(name)) }

// AnnouncesPassword is true for a text after which a password is to be expected. It ends in a word for "password",
// and perhaps one more, as in "the password is".
func AnnouncesPassword(before string) bool {
	words := read(before)
	endsInPassword := func(words text) bool {
		return slices.ContainsFunc(tails(words), password.is)
	}
	return len(words) > 0 && (endsInPassword(words) || endsInPassword(words[:len(words)-1]))
}

// tails lists a text from each of its words on.
func tails(words text) (all []text) {
	for i := range words {
		all = append(all, words[i:])
	}
	return all
}
