package trace

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"errand/tool"
)

// MoreLabel is that of the last of a write's values, if there were too many to keep.
const MoreLabel = "And"

// numbered is a word with a digit in it, such as an id, a version or a time.
var numbered = regexp.MustCompile(`[\w.:+-]*\d[\w.:+-]*`)

func withoutNumbers(text string) string { return numbered.ReplaceAllString(text, "0") }

// SameRoute is true for two writes that go to the same address, but for the ids in it.
func (w Write) SameRoute(other Write) bool {
	return w.Method == other.Method && withoutNumbers(w.URL) == withoutNumbers(other.URL)
}

// Differences says how a write differs from the one that was taught. Ids and times that the page makes up
// differ each time, so numbers count only in the values that were entered.
func (w Write) Differences(taught Write, entered []string) (found []string) {
	isCut := func(d tool.Detail) bool { return d.Label == MoreLabel }
	whole := !slices.ContainsFunc(w.Values, isCut) && !slices.ContainsFunc(taught.Values, isCut)
	extra := slices.DeleteFunc(slices.Clone(w.Values), isCut)
	take := func(fits func(tool.Detail) bool) (taken tool.Detail, ok bool) {
		i := slices.IndexFunc(extra, fits)
		if ok = i >= 0; ok {
			taken = extra[i]
			extra = slices.Delete(extra, i, i+1)
		}
		return taken, ok
	}
	var changed []tool.Detail
	for _, old := range taught.Values {
		if _, same := take(func(d tool.Detail) bool { return d.Text == old.Text }); !same && !isCut(old) {
			changed = append(changed, old)
		}
	}
	for _, old := range changed {
		wasEntered := slices.ContainsFunc(entered, func(text string) bool { return text != "" && strings.EqualFold(old.Text, text) })
		switch now, sent := take(func(d tool.Detail) bool { return d.Label == old.Label }); {
		case sent && (wasEntered || withoutNumbers(now.Text) != withoutNumbers(old.Text)):
			found = append(found, fmt.Sprintf("%s would be %q, and was %q", old.Label, now.Text, old.Text))
		case !sent && (whole || wasEntered):
			found = append(found, fmt.Sprintf("%s would be left out, and was %q", old.Label, old.Text))
		}
	}
	for _, now := range extra {
		if whole && withoutNumbers(now.Text) != "0" {
			found = append(found, fmt.Sprintf("%s would be %q, and was not sent", now.Label, now.Text))
		}
	}
	return found
}
