package request

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxFields bounds the fields that are read of one request.
const maxFields = 2000

// Field is one value. In JSON, its name is the path to it, such as user.address.city.
type Field struct{ Name, Value string }

// key is the last part of the name, without its case or punctuation.
func (f Field) key() string { return plain(f.Name[strings.LastIndexByte(f.Name, '.')+1:]) }

var (
	tokenName = wordTable.Regexp(`<token>`)
	// randomValue is a long run of letters and digits, and timeValue a time as computers write it.
	randomValue = regexp.MustCompile(`^[\w+/=-]{24,}$`)
	timeValue   = regexp.MustCompile(`^(\D*1\d{9}(\d{3})?(\.\d+)?|\d{17}|\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\S*)$`)
)

func (f Field) isToken() bool {
	return tokenName.MatchString(f.key()) || randomValue.MatchString(f.Value) && strings.ContainsAny(f.Value, "0123456789")
}

var passwordName = wordTable.Regexp(`^<password>$`)

// IsPassword is true if its name says so.
func (f Field) IsPassword() bool { return passwordName.MatchString(f.key()) }

func (f Field) isTime() bool { return timeValue.MatchString(f.Value) }

func (r *Request) add(name, value string) {
	if len(r.Fields) >= maxFields {
		return
	}
	holdsJSON := strings.HasPrefix(value, "{") || strings.HasPrefix(value, "[")
	if !holdsJSON || !r.addJSON(name, value) {
		r.Fields = append(r.Fields, Field{name, value})
	}
}

// addQuery keeps the order of the fields, which is the form's.
func (r *Request) addQuery(query string) {
	unescape := func(text string) string {
		if plain, err := url.QueryUnescape(text); err == nil {
			return plain
		}
		return text
	}
	for pair := range strings.SplitSeq(query, "&") {
		if name, value, _ := strings.Cut(pair, "="); pair != "" {
			r.add(unescape(name), unescape(value))
		}
	}
}

// framing is what Socket.IO puts before a message's JSON, and SignalR after it.
var framing = regexp.MustCompile(`^\d+(/[\w/-]*,\d*)?([\[{])|\x1e$`)

func (r *Request) addBody(contentType, body string) {
	kind, params, _ := mime.ParseMediaType(contentType)
	switch {
	case body == "":
	case kind == "multipart/form-data":
		r.addParts(multipart.NewReader(strings.NewReader(body), params["boundary"]))
	case kind == "application/graphql":
		r.add("query", body)
	case r.addJSON("", framing.ReplaceAllString(body, "$2")): // pages label JSON as all sorts of things
	case kind == "application/x-www-form-urlencoded":
		r.addQuery(body)
	default:
		r.Opaque = true
		r.add("", body)
	}
}

func (r *Request) addParts(parts *multipart.Reader) {
	for part, err := parts.NextPart(); err == nil; part, err = parts.NextPart() {
		value, _ := io.ReadAll(part) // the browser leaves a file's content out
		if part.FileName() != "" || !utf8.Valid(value) {
			value = []byte("the file " + part.FileName())
		}
		r.add(part.FormName(), string(value))
	}
}

// addJSON reports whether the text is an object or a list.
func (r *Request) addJSON(name, text string) bool {
	value, ok := decode(text)
	if ok {
		r.addValue(name, value)
	}
	return ok
}

func decode(text string) (value any, ok bool) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if decoder.Decode(&value) != nil || decoder.More() {
		return nil, false
	}
	switch value.(type) {
	case map[string]any, []any:
		return value, true
	}
	return nil, false
}

func (r *Request) addValue(name string, value any) {
	switch v := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			r.addValue(strings.TrimPrefix(name+"."+key, "."), v[key])
		}
	case []any:
		for _, item := range v {
			r.addValue(name, item)
		}
	case nil:
		r.add(name, "")
	default:
		r.add(name, fmt.Sprint(v))
	}
}
