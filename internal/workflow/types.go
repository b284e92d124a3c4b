package workflow

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"errand/internal/data/extract"
	"errand/internal/data/sense"
	"errand/internal/page/view"
	"errand/tool"
)

// Type is that of a parameter.
type Type string

var types = []any{"string", "text", "number", "integer", "boolean", "date", "datetime", "choice", "file", "url", "list"}

var wanted = map[Type]string{
	"number":   "a number such as 1234.5",
	"integer":  "a whole number",
	"boolean":  "yes or no",
	"date":     "a date that can be read in one way, such as 2030-12-31, 31 Dec 2030 or tomorrow",
	"datetime": "a date and a time that can be read in one way, such as 2030-12-31 17:45 or tomorrow 9:30",
	"file":     "the path of a file",
	"url":      "a web address",
}

// Wanted says what a value must be. It is empty if any text will do.
func (p Param) Wanted() string {
	if p.Choices != nil {
		return "one of " + strings.Join(p.Choices, ", ")
	}
	return wanted[p.Type]
}

// TakesAnyText is true if checking a value says nothing about whether it is meant.
func (p Param) TakesAnyText() bool { return p.Type == "choice" || p.Type == "file" || p.Wanted() == "" }

// Check returns a value in the form that steps get it in. Its error goes on from the parameter's name.
func (p Param) Check(value any) (any, error) {
	checked, err := p.read(value)
	if err != nil || p.Type != "file" {
		return checked, err
	}
	if info, err := os.Stat(Text(checked)); err != nil || !info.Mode().IsRegular() {
		return nil, fmt.Errorf("is %s, and there is no such file", Inline(checked))
	}
	return checked, nil
}

// read is Check without a look at the disk.
func (p Param) read(value any) (any, error) {
	if p.Type == "list" {
		return readList(value), nil
	}
	if _, isList := value.([]any); isList {
		return nil, fmt.Errorf("is %s, and must be one value", Inline(value))
	}
	text, isOffered := p.choose(Text(value))
	// A form may have gained an option since, so it has the last word on a choice.
	if isOffered || p.Type == "choice" {
		if converted, ok := p.convert(text); ok {
			return converted, nil
		}
	}
	return nil, fmt.Errorf("is %s, and must be %s", Inline(view.Inline(text, 200)), p.Wanted())
}

func readList(value any) []any {
	items, isList := value.([]any)
	if isList || json.Unmarshal([]byte(Text(value)), &items) == nil {
		return items
	}
	items = []any{}
	for item := range strings.FieldsFuncSeq(Text(value), func(r rune) bool { return strings.ContainsRune(",，、\n", r) }) {
		items = append(items, strings.TrimSpace(item))
	}
	return items
}

// choose spells a text as the one choice that differs from it only in case and spacing.
func (p Param) choose(text string) (choice string, isOffered bool) {
	if p.Choices == nil || slices.Contains(p.Choices, text) {
		return text, true
	}
	alike := slices.DeleteFunc(slices.Clone(p.Choices), func(c string) bool { return sense.Fold(c) != sense.Fold(text) })
	if len(alike) != 1 {
		return text, false
	}
	return alike[0], true
}

func (p Param) convert(text string) (value any, ok bool) {
	trimmed := strings.TrimSpace(text)
	switch p.Type {
	case "number", "integer":
		return readNumber(trimmed, p.Type == "integer")
	case "boolean":
		return Truth(trimmed)
	case "date":
		date := strings.TrimSuffix(p.readDate(trimmed), " 00:00")
		return date, len(date) == len(time.DateOnly)
	case "datetime":
		date := p.readDate(trimmed)
		return date, len(date) > len(time.DateOnly)
	case "text":
		return strings.ReplaceAll(text, "\r\n", "\n"), true
	case "url":
		address, err := url.Parse(tool.CompleteURL(text))
		if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
			return nil, false
		}
		return address.String(), true
	}
	return text, true
}

func (p Param) readDate(text string) string {
	return extract.WrittenDate(text, cmp.Or(Text(p.Example), Text(p.Default)), time.Now())
}

var truths = map[string]bool{
	"true": true, "yes": true, "y": true, "on": true, "1": true, "是": true,
	"false": false, "no": false, "n": false, "off": false, "0": false, "否": false,
}

// Truth reads a yes or a no.
func Truth(text string) (truth, known bool) {
	truth, known = truths[strings.ToLower(text)]
	return truth, known
}

// code is digits whose leading zeros matter, such as a postcode in a field for numbers.
var code = regexp.MustCompile(`^0\d+$`)

func readNumber(text string, whole bool) (value any, ok bool) {
	if !whole && code.MatchString(text) {
		return text, true
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		number, err = strconv.ParseFloat(extract.WrittenNumber(text), 64)
	}
	if err != nil || math.IsNaN(number) || math.Abs(number) >= 1e15 {
		return nil, false
	}
	if whole {
		return int(number), number == math.Trunc(number)
	}
	return number, true
}
