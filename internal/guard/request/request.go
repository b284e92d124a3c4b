// Package request reads what a page sends to a server, and what the server answers. It does no I/O.
package request

import (
	"cmp"
	"embed"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"errand/internal/data/words"
)

//go:embed words
var wordFiles embed.FS

var wordTable = words.Load(wordFiles)

// wordSet is a table of words/en.txt, which explains them.
type wordSet []string

func wordsFor(name string) wordSet { return wordTable.List(name) }

func (s wordSet) has(word string) bool { return slices.Contains(s, word) }

func (s wordSet) hasAny(words []string) bool { return slices.ContainsFunc(words, s.has) }

// Message stands in place of a method for a message on a WebSocket.
const Message = "MESSAGE"

// Request is an HTTP request, or a message on a WebSocket.
type Request struct {
	Method, URL, Body string
	// Fields are the values of its query and its body, whatever their format.
	Fields []Field
	// Opaque is true for a body in no format that errand can read.
	Opaque bool

	host string
	path []string
	// operations are the names by which its fields say what it does.
	operations []string
	// inQuery counts the first of its fields, which stand in its address.
	inQuery int
	graphQL graphQLKind
}

// Parse reads a request. It never fails: a body that it cannot read is one field with no name.
func Parse(method, address, contentType, body string) *Request {
	r := &Request{Method: method, URL: address, Body: body}
	if parsed, err := url.Parse(address); err == nil {
		r.host, r.path = parsed.Host, strings.FieldsFunc(parsed.Path, func(c rune) bool { return c == '/' })
		if method != Message { // a socket's address is not the message's
			r.addQuery(parsed.RawQuery)
		}
	}
	r.inQuery = len(r.Fields)
	r.addBody(contentType, body)
	r.findOperations()
	return r
}

// IsSafe is true for a method that by the standard changes nothing.
func IsSafe(method string) bool {
	return method == http.MethodGet || method == http.MethodHead || method == http.MethodOptions
}

// Address is the URL without its query, which may be long and hold tokens.
func (r *Request) Address() string {
	address, _, _ := strings.Cut(r.URL, "?")
	return address
}

// Values are the fields that mean something to a person: not the empty ones, and no tokens.
func (r *Request) Values() []Field {
	return slices.DeleteFunc(slices.Clone(r.Fields), func(f Field) bool { return f.Value == "" || f.isToken() })
}

// Carries reports whether a text that was typed is in the request.
func (r *Request) Carries(text string) bool {
	text = plain(text)
	return text != "" && slices.ContainsFunc(r.Fields, func(f Field) bool {
		value := plain(f.Value)
		return value == text || len(text) >= shortestPart && strings.Contains(value, text)
	})
}

// shortestPart is the least number of bytes for which a text inside a longer value is no coincidence.
const shortestPart = 4

// plain is a text's letters and digits, which survive the formatting of a number or of rich text.
func plain(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			return unicode.ToLower(c)
		}
		return -1
	}, text)
}

// Kind is the same for requests that do the same thing, to any record and with any values.
func (r *Request) Kind() string {
	path := slices.Clone(r.path)
	for i, step := range path {
		if isID(step) {
			path[i] = "*"
		}
	}
	var names []string
	for _, f := range r.Fields {
		names = append(names, cmp.Or(f.key(), "-"))
	}
	slices.Sort(names)
	kind := r.Method + " " + r.host + "/" + strings.Join(path, "/") + " " + strings.Join(r.operations, " ")
	return strings.TrimSpace(kind) + " (" + strings.Join(slices.Compact(names), " ") + ")"
}

// Likeness is the same for requests that differ only in numbers and tokens, as the turns of a poll do.
func (r *Request) Likeness() string {
	return r.Kind() + strings.Map(func(c rune) rune {
		if unicode.IsDigit(c) {
			return -1
		}
		return c
	}, r.joinedValues())
}

// Identity is the same when a page sends the same change to the same record again.
func (r *Request) Identity() string { return r.Method + " " + r.Address() + r.joinedValues() }

func (r *Request) joinedValues() string {
	var joined strings.Builder
	for _, f := range r.Values() {
		if !f.isTime() {
			joined.WriteString("\n" + f.Name + "=" + f.Value)
		}
	}
	return joined.String()
}

// isID is true for a step of a path that names a record. A version such as v2 does not.
func isID(step string) bool {
	digit := strings.IndexFunc(step, unicode.IsDigit)
	return digit >= 0 && (digit != 1 || step[0] != 'v')
}
