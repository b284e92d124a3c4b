package request

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"errand/internal/data/sense"
)

var (
	failureFlag  = wordsFor("failureFlag")
	failureState = wordsFor("failureState")
	failureWord  = wordsFor("failureWord")
	failureCode  = wordsFor("failureCode")
	reasonField  = wordsFor("reason")
)

// envelopeDepth is how deep an error may stand in an answer. What is deeper is the data of some record.
const envelopeDepth = 3

// Answer is the body of what a server has answered to a request.
type Answer struct {
	to   *Request
	body string
	json any // nil if it is not JSON
}

// Answer reads the body of its answer.
func (r *Request) Answer(body string) Answer {
	value, _ := decode(framing.ReplaceAllString(body, "$2"))
	return Answer{r, strings.TrimSpace(body), value}
}

// Repeats reports whether the answer has a text in it, as that of a record which was stored does.
func (a Answer) Repeats(text string) bool {
	echo := &Request{}
	echo.addValue("", a.json)
	return echo.Carries(text)
}

var plainError = regexp.MustCompile(`(?i)^(error|failed|failure)\b`)

// Fails reports whether the body tells of an error, whatever the status was.
func (a Answer) Fails() bool {
	if a.json == nil {
		return plainError.MatchString(a.body)
	}
	return a.fails(a.json, 0)
}

func (a Answer) fails(value any, depth int) bool {
	switch v := value.(type) {
	case []any:
		return depth == 0 && slices.ContainsFunc(v, func(item any) bool { return a.fails(item, depth) })
	case map[string]any:
		_, isRecord := v["id"]
		isRecord = isRecord && (depth > 0 || v["error"] == nil && v["errors"] == nil && a.to.Method != Message)
		for name, member := range v {
			if !isRecord && (a.flagsFailure(plain(name), member, v, depth) || depth < envelopeDepth && a.fails(member, depth+1)) {
				return true
			}
		}
	}
	return false
}

// flagsFailure judges one member of an object. What the request itself has said is no error of the server's.
func (a Answer) flagsFailure(name string, value any, object map[string]any, depth int) bool {
	if slices.ContainsFunc(a.to.Fields, func(f Field) bool { return f.key() == name && f.Value == scalar(value) }) {
		return false
	}
	succeeded := object["ok"] == true || object["success"] == true
	switch text := scalar(value); {
	case name == "error", strings.HasSuffix(name, "errors"):
		return isSet(value)
	case failureFlag.has(name):
		return value == false
	case depth > 0, succeeded:
		return false
	case failureState.has(name):
		return failureWord.has(strings.ToLower(text))
	case failureCode.has(name):
		return text != "" && text != "0" && text != "200"
	case name == "code":
		return len(text) == 3 && text >= "400" && text <= "599"
	}
	return reasonField.has(name) && name != "title" && name != "description" && sense.Refuses(scalar(value))
}

func scalar(value any) string {
	switch v := value.(type) {
	case string:
		return v
	case json.Number:
		return v.String()
	case bool:
		return map[bool]string{true: "true", false: "false"}[v]
	}
	return ""
}

func isSet(value any) bool {
	switch v := value.(type) {
	case []any:
		return len(v) > 0
	case map[string]any:
		return len(v) > 0
	}
	return !slices.Contains([]string{"", "0", "false", "ok", "none"}, strings.ToLower(scalar(value)))
}

// Reason is the site's own words for an error, or empty.
func (a Answer) Reason() string {
	if a.json == nil && !strings.HasPrefix(a.body, "<") {
		return a.body
	}
	reasons := reasonsIn(a.json, "", false)
	slices.Sort(reasons)
	return strings.Join(slices.Compact(reasons), "; ")
}

// reasonsIn collects the messages in a value. Under a member for errors, every text is one, and is named by its field.
func reasonsIn(value any, name string, inErrors bool) (reasons []string) {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			reasons = append(reasons, reasonsIn(item, name, inErrors)...)
		}
	case map[string]any:
		hasMessage := v["message"] != nil
		for _, key := range slices.Sorted(maps.Keys(v)) {
			reasons = append(reasons, reasonsIn(v[key], key, !hasMessage && (inErrors || strings.HasSuffix(plain(key), "errors")))...)
		}
	case string:
		if reasonField.has(plain(name)) || strings.HasSuffix(plain(name), "errors") {
			return []string{v}
		}
		if inErrors {
			return []string{name + ": " + v}
		}
	}
	return reasons
}
