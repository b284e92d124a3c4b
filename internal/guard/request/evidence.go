package request

import (
	"net/http"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

var (
	operationField = wordsFor("operationField")
	messageField   = wordsFor("messageField")
	reading        = wordsFor("reading")
	draft          = wordsFor("draft")
	idling         = wordsFor("idling")
	committing     = wordsFor("committing")
	session        = wordsFor("session")
	looking        = wordsFor("looking")
	checking       = wordsFor("checking")
	listening      = wordsFor("listening")
	writing        = wordsFor("writing")
	deleting       = wordsFor("deleting")
	marking        = wordsFor("marking")
	noting         = wordsFor("noting")
	viewSetting    = wordsFor("viewSetting")
	measuring      = wordsFor("measuring")
	counting       = wordsFor("counting")
	eventField     = wordsFor("eventField")
	gesture        = wordsFor("gesture")
	position       = wordsFor("position")
	ordering       = wordsFor("ordering")
	extent         = wordsFor("extent")
	seeking        = wordsFor("seeking")
	signIn         = wordsFor("signIn")
)

var (
	identifier = regexp.MustCompile(`^[A-Za-z][\w.:/$-]{0,60}$`)
	codeWord   = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)
)

// split gives the words of a name in code, such as saveDraft or mail.mark_read.
func split(name string) []string {
	words := codeWord.FindAllString(name, -1)
	for i := range words {
		words[i] = strings.ToLower(words[i])
	}
	return words
}

func (r *Request) findOperations() {
	isCall := slices.ContainsFunc(r.Fields, func(f Field) bool { return f.Name == "jsonrpc" || strings.HasPrefix(f.Name, "params") })
	for i, f := range r.Fields {
		outer, inner, indexed := strings.Cut(strings.TrimSuffix(f.Name, "]"), "[")
		// A form that posts to its own page has that page's operation in its address, and its own in its body.
		overridden := i < r.inQuery && slices.ContainsFunc(r.Fields[r.inQuery:], func(later Field) bool {
			return later.Name == f.Name || strings.HasPrefix(later.Name, f.Name+"[")
		})
		switch kind, roots := readGraphQL(f.Value); {
		case kind != notGraphQL && (f.key() == "query" || kind == graphQLMutation):
			r.graphQL, r.operations = max(r.graphQL, kind), append(r.operations, roots...)
		case overridden:
		case indexed && operationField.has(plain(outer)): // a button named do[save]
			r.operations = append(r.operations, inner)
		case !identifier.MatchString(f.Value):
		case f.Name == "_method", operationField.has(f.key()), isCall && f.key() == "method",
			r.Method == Message && (f.Name == "" || messageField.has(f.key()) && strings.Count(f.Name, ".") == 0):
			r.operations = append(r.operations, f.Value)
		}
	}
}

// names are all that say what the request does, each as its words: its operations, or else the end of its path.
func (r *Request) names() (names [][]string) {
	for _, operation := range r.operations {
		names = append(names, split(operation))
	}
	if names == nil && r.Method != Message {
		return [][]string{r.lastStep()}
	}
	return names
}

func (r *Request) lastStep() []string {
	if len(r.path) == 0 || isID(r.path[len(r.path)-1]) {
		return nil
	}
	step := r.path[len(r.path)-1]
	if extension := path.Ext(step); len(extension) <= len(".aspx") && !writing.has(plain(extension)) && !looking.has(plain(extension)) {
		step = strings.TrimSuffix(step, extension)
	}
	return split(step)
}

// words are those of its operations and of its whole path.
func (r *Request) words() []string {
	return split(strings.Join(slices.Concat(r.path, r.operations), " "))
}

// says reports whether a verb is among the request's names. In getPost, post is only a noun.
func (r *Request) says(verbs wordSet) bool {
	names := append(r.names(), r.lastStep())
	if last := len(r.path) - 1; last > 0 && isID(r.path[last]) { // as in /delete/12
		names = append(names, split(r.path[last-1]))
	}
	return slices.ContainsFunc(names, func(name []string) bool {
		onlyNouns := len(name) > 0 && reading.has(name[0]) && !slices.Contains(name, "and") && !slices.Contains(name, "or")
		return !onlyNouns && verbs.hasAny(name)
	})
}

// isNamed reports whether all that it does begins or ends with one of the verbs.
func (r *Request) isNamed(verbs wordSet) bool {
	names := r.names()
	return names != nil && !slices.ContainsFunc(names, func(name []string) bool {
		return len(name) == 0 || !verbs.has(name[0]) && !verbs.has(name[len(name)-1])
	})
}

// Deletes reports whether the request's method or its name says so.
func (r *Request) Deletes() bool {
	return r.Method == http.MethodDelete || r.graphQL != graphQLQuery && r.says(deleting)
}

// Writes reports whether the request itself says that it changes something. Many that do, do not say it.
func (r *Request) Writes() bool {
	switch {
	case r.graphQL != notGraphQL:
		return r.graphQL == graphQLMutation
	}
	return r.Method != http.MethodPost && r.Method != Message && !IsSafe(r.Method) || r.says(writing) || r.says(deleting)
}

// IsMutation is true for GraphQL that writes, whatever its method.
func (r *Request) IsMutation() bool { return r.graphQL == graphQLMutation }

var heartbeat = regexp.MustCompile(`^(\d{0,2}|\{\}|\[\])$`)

// Reads reports whether the request itself says that it only reads.
func (r *Request) Reads() bool {
	switch {
	case r.Writes():
		return false
	case r.graphQL == graphQLQuery, r.isNamed(reading), r.Idles() && len(r.Values()) == 0:
		return true
	}
	return r.Method == Message && (heartbeat.MatchString(r.Body) || r.Idles() || r.isNamed(listening) || slices.Contains(r.operations, "heartbeat"))
}

// actsOnRecord is true for a path such as /orders/12/refund.
func (r *Request) actsOnRecord() bool {
	last := len(r.path) - 1
	return r.operations == nil && last > 0 && isID(r.path[last-1])
}

// Idles is true if it is named as a poll or a sign of life.
func (r *Request) Idles() bool { return !r.Writes() && !r.actsOnRecord() && r.isNamed(idling) }

// HasWords is true if any of its values is a word, and not only a number or a token.
func (r *Request) HasWords() bool {
	return slices.ContainsFunc(r.Values(), func(f Field) bool {
		return !f.isTime() && !isID(f.Value) && strings.ContainsFunc(f.Value, unicode.IsLetter) && f.Value != "true" && f.Value != "false"
	})
}

// Commits is true if it is named after something that cannot be undone in one click.
func (r *Request) Commits() bool {
	return slices.ContainsFunc(slices.Concat(append(r.names(), r.lastStep())...), func(word string) bool {
		return committing.has(word) || committing.has(strings.TrimSuffix(word, "s"))
	})
}

// IsAboutSession is true if it is named after signing in or out.
func (r *Request) IsAboutSession() bool { return session.hasAny(r.words()) }

// MayLook is weaker than Reads: it has a name such as list or view, and is not for one record.
func (r *Request) MayLook() bool { return !r.Writes() && !r.actsOnRecord() && r.isNamed(looking) }

// Checks is true if it is named as the check of a value.
func (r *Request) Checks() bool { return !r.Writes() && r.isNamed(checking) }

// SignsIn is true for a request of the protocols by which one site signs in to another, or renews a session.
func (r *Request) SignsIn() bool {
	return !r.Writes() && slices.ContainsFunc(r.Fields, func(f Field) bool { return signIn.has(f.key()) })
}

// Marks is true if it is named after a change that one click undoes.
func (r *Request) Marks() bool { return marking.hasAny(r.words()) }

// Notes is true if it only tells the site that something was looked at.
func (r *Request) Notes() bool {
	name := slices.Concat(r.names()...)
	read := slices.Contains(name, "read") || slices.ContainsFunc(r.Fields, func(f Field) bool { return f.Value == "read" })
	return !r.Deletes() && (noting.hasAny(name) || read && slices.Contains(name, "mark") || slices.Equal(name, []string{"read"}))
}

// KeepsView is true if it stores how the person likes a page shown.
func (r *Request) KeepsView() bool { return viewSetting.hasAny(r.words()) }

// Measures is true for what counts visitors and their clicks. elsewhere says that it goes to another site than the page's.
func (r *Request) Measures(elsewhere bool) bool {
	words := append(r.words(), split(r.host)...)
	endsSo := r.path == nil || measuring.hasAny(r.lastStep()) || counting.hasAny(r.lastStep())
	tellsOfGesture := slices.ContainsFunc(r.Fields, func(f Field) bool { return eventField.has(f.key()) && gesture.hasAny(split(f.Value)) })
	return r.Method == http.MethodPost && !r.Writes() && (tellsOfGesture || measuring.hasAny(words) && (elsewhere || endsSo) || elsewhere && endsSo && r.path != nil)
}

// placesRows is true for a field that gives a page's number or an order of rows.
func (f Field) placesRows() bool {
	_, notNumber := strconv.Atoi(f.Value)
	direction := strings.ToLower(f.Value)
	return position.has(f.key()) && notNumber == nil || ordering.has(strings.TrimRight(f.key(), "0123456789")) && f.Value != "" || direction == "asc" || direction == "desc"
}

// PlacesRows reports whether any of its fields or operations gives a page's number or an order of rows.
func (r *Request) PlacesRows() bool {
	named := slices.Concat(r.names()...)
	return !r.Writes() && (slices.ContainsFunc(r.Fields, Field.placesRows) || position.hasAny(named) || ordering.hasAny(named))
}

// OnlyChoosesRows reports whether its fields do nothing but search, sort and turn pages.
func (r *Request) OnlyChoosesRows() bool {
	searches := func(f Field) bool { return seeking.has(f.key()) && f.key() != "query" }
	chooses := func(f Field) bool { return f.placesRows() || searches(f) }
	hasWords := slices.ContainsFunc(r.Fields, searches)
	return !r.Writes() && slices.ContainsFunc(r.Fields, chooses) && !slices.ContainsFunc(r.Values(), func(f Field) bool {
		return !chooses(f) && !extent.has(f.key()) && (!hasWords || !operationField.has(f.key()))
	})
}

// Seeks reports whether a text goes as a search's words.
func (r *Request) Seeks(text string) bool {
	return !r.Writes() && slices.ContainsFunc(r.Fields, func(f Field) bool {
		return seeking.has(f.key()) && plain(f.Value) != "" && strings.HasPrefix(plain(text), plain(f.Value))
	})
}

// NamesRecord is true if its path has the number of something, as /orders/12/refunds has.
func (r *Request) NamesRecord() bool { return slices.ContainsFunc(r.path, isID) }

// PlacesRowsBy reports whether a value that was chosen goes as a page's number or an order of rows.
func (r *Request) PlacesRowsBy(value string) bool {
	return !r.Writes() && slices.ContainsFunc(r.Fields, func(f Field) bool { return f.placesRows() && strings.EqualFold(f.Value, value) })
}

// Follows reports whether it asks for what a link's address does, as a page does that loads only a part of itself.
// A link that writes has a token to go with it.
func (r *Request) Follows(link string) bool {
	wanted := Parse(http.MethodGet, link, "", "").Values()
	hasToken := slices.ContainsFunc(r.Fields, func(f Field) bool { return tokenName.MatchString(f.key()) })
	return !r.Writes() && !hasToken && len(wanted) > 0 && !slices.ContainsFunc(wanted, func(f Field) bool { return !slices.Contains(r.Fields, f) })
}

// IsAboutDraft is true if its address or its name has that word.
func (r *Request) IsAboutDraft() bool { return draft.hasAny(r.words()) }

// Filters reports whether any of its fields is for the words of a search or a filter.
func (r *Request) Filters() bool {
	return !r.Writes() && slices.ContainsFunc(r.Fields, func(f Field) bool { return seeking.has(f.key()) || f.key() == "filter" })
}
