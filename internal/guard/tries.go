package guard

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"errand/internal/guard/site"
)

// PassesInTry is true for a request that may leave while a control is tried. It must be known to read. Since a site may
// do anything at an address, a page is opened only if it may be another of the list's.
func (c Cause) PassesInTry(out Outgoing, nature Nature) bool {
	back, _, _ := strings.Cut(c.Link, "#")
	switch {
	case out.URL == back && out.Method == http.MethodGet:
		return true
	case nature != Reading || out.Writes():
		return false
	}
	opensPage := out.Source == FromInput && out.Carrier == ByNavigation && out.Method == http.MethodGet
	return !opensPage || out.PlacesRows() && !out.Elsewhere() || MayBeOtherPage(c.Link, out.URL)
}

var (
	number = regexp.MustCompile(`\d+`)
	// pageNumber may also be in the name of a button, as in first[20].
	pageNumber = regexp.MustCompile(`^(\d+|\w+\[\d+\])$`)
	plainWords = regexp.MustCompile(`^(\pL\p{Ll}*|\p{Lu}+|\p{Lo}+)?([-_., ]\pL+)*$`)
	pathWord   = regexp.MustCompile(`\pL+`)
)

// minToken is the fewest characters of a value that may be a place in a list, though it looks like a word.
const minToken = 12

// MayBeOtherPage is true for an address that differs from another as the pages of a list do: by a number that counts on
// in its path, or by a number or a token in its query.
func MayBeOtherPage(from, to string) bool {
	a, err := url.Parse(from)
	b, otherErr := url.Parse(to)
	if err != nil || otherErr != nil || site.Of(from) != site.Of(to) {
		return false
	}
	oldPath, oldQuery := pathAndQuery(a)
	newPath, newQuery := pathAndQuery(b)
	if oldPath != newPath {
		return pathCountsOn(oldPath, newPath)
	}
	var changed []string
	for name := range newQuery {
		if !oldQuery.Has(name) || newQuery.Get(name) != oldQuery.Get(name) {
			changed = append(changed, cmp.Or(newQuery.Get(name), name))
		}
	}
	isPlace := func(value string) bool { return len(value) >= minToken || !plainWords.MatchString(value) }
	return slices.ContainsFunc(changed, pageNumber.MatchString) || len(changed) > 0 && !slices.ContainsFunc(changed, func(value string) bool { return !isPlace(value) })
}

// CountsOn is true for an address that has the next number after another's, or a 2 where that has none.
func CountsOn(from, to string) bool {
	if !MayBeOtherPage(from, to) {
		return false
	}
	a, _ := url.Parse(from) // they have just been read
	b, _ := url.Parse(to)
	oldPath, oldQuery := pathAndQuery(a)
	newPath, newQuery := pathAndQuery(b)
	for name := range newQuery {
		old, notNumber := strconv.Atoi(cmp.Or(oldQuery.Get(name), "1"))
		if now, _ := strconv.Atoi(newQuery.Get(name)); notNumber == nil && now == old+1 {
			return true
		}
	}
	return oldPath != newPath
}

// IsNearestOnward is false for an address whose number is below that of the present one, or above that of another which
// is like it and also leads on. Those are a list's first page and its last.
func IsNearestOnward(from, to string, others []string) bool {
	name, step := stepOf(from, to)
	return step >= 0 && !slices.ContainsFunc(others, func(other string) bool {
		otherName, otherStep := stepOf(from, other)
		return name != "" && otherName == name && otherStep > 0 && otherStep < step
	})
}

// stepOf names the one number of the query that differs between two addresses, and says by how much. One that is
// absent counts as 1. The name is empty if there is not just one.
func stepOf(from, to string) (name string, step int) {
	a, err := url.Parse(from)
	b, otherErr := url.Parse(to)
	if err != nil || otherErr != nil {
		return "", 0
	}
	_, oldQuery := pathAndQuery(a)
	_, newQuery := pathAndQuery(b)
	for key := range newQuery {
		old, wasNone := strconv.Atoi(cmp.Or(oldQuery.Get(key), "1"))
		now, isNone := strconv.Atoi(newQuery.Get(key))
		switch {
		case wasNone != nil || isNone != nil || old == now || max(old, now) > maxOffset:
		case name != "":
			return "", 0
		default:
			name, step = key, now-old
		}
	}
	if !oldQuery.Has(name) || isCursor.MatchString(name) {
		step = max(step, 0)
	}
	return name, step
}

// maxOffset is the highest number that counts pages or rows. One above it is an id or a time, and may go down.
const maxOffset = 200_000

// isCursor matches the names of code for a place that is given by a row's id.
var isCursor = regexp.MustCompile(`(?i)id$|before|after|cursor|until|since`)

// pathAndQuery takes in those of a fragment, and leaves out a name such as index.html.
func pathAndQuery(address *url.URL) (string, url.Values) {
	route, inFragment, _ := strings.Cut(address.Fragment, "?")
	if strings.Contains(route, "=") {
		route, inFragment = "", route
	}
	query, _ := url.ParseQuery(address.RawQuery + "&" + inFragment) // what can be read of it is enough
	whole := strings.TrimSuffix(address.Path, path.Ext(address.Path))
	return strings.Trim(strings.TrimSuffix(whole, "index")+"/"+route, "/"), query
}

// pathCountsOn is true from /news to /news/page/2, and from there to /news/page/3.
func pathCountsOn(from, to string) bool {
	oldWords, newWords := pathWord.FindAllString(from, -1), pathWord.FindAllString(to, -1)
	if len(newWords) > len(oldWords)+1 || slices.ContainsFunc(oldWords, func(word string) bool { return !slices.Contains(newWords, word) }) {
		return false
	}
	before, after := number.FindAllString(from, -1), number.FindAllString(to, -1)
	if len(after) == len(before)+1 {
		last := after[len(before)]
		return slices.Equal(before, after[:len(before)]) && (last == "2" || last == "1")
	}
	for i := 0; i < len(after) && len(after) == len(before); i++ {
		old, _ := strconv.Atoi(before[i])
		if after[i] != before[i] {
			return after[i] == strconv.Itoa(old+1) && slices.Equal(before[i+1:], after[i+1:])
		}
	}
	return false
}
