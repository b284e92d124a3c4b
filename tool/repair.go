package tool

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// repair mends only slips with one possible meaning. It leaves the rest for validation to name.
func (a *arguments) repair(value any) (map[string]any, error) {
	if text, ok := value.(string); ok { // arguments encoded twice
		_ = json.Unmarshal([]byte(text), &value)
	}
	if i := slices.IndexFunc(a.fields, func(f field) bool { return f.alone }); i >= 0 {
		if text, ok := value.(string); ok {
			value = map[string]any{a.fields[i].name: text}
		}
	}
	given, ok := value.(map[string]any)
	if !ok && value != nil {
		return nil, errors.New("they must be a JSON object")
	}
	object, keys := map[string]any{}, map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		value := given[key]
		i := slices.IndexFunc(a.fields, func(f field) bool { return f.answersTo(key) })
		if value == nil && (i < 0 || a.fields[i].null == "") {
			continue
		}
		if value == nil {
			value = a.fields[i].null
		} else if i < 0 {
			return nil, fmt.Errorf("there is no argument %q", key)
		}
		f := a.fields[i]
		if key != f.name && given[f.name] != nil {
			continue // the proper name wins over an alias
		}
		value, err := f.repair(value, a.schema.Properties[f.name])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.name, err)
		}
		if other, twice := keys[f.name]; twice && !reflect.DeepEqual(object[f.name], value) {
			return nil, fmt.Errorf("%s is given twice, as %s and as %s", f.name, other, key)
		}
		object[f.name], keys[f.name] = value, key
	}
	for _, name := range a.schema.Required {
		if object[name] == nil {
			return nil, fmt.Errorf("%s is missing", name)
		}
	}
	return object, nil
}

func (f field) answersTo(key string) bool {
	return strings.EqualFold(strings.ReplaceAll(key, "_", ""), strings.ReplaceAll(f.name, "_", "")) || slices.Contains(f.aliases, key)
}

func (f field) repair(value any, schema *jsonschema.Schema) (any, error) {
	value = coerce(value, schema)
	if text, ok := value.(string); ok && f.url {
		return CompleteURL(text), nil
	}
	if items, ok := value.([]any); ok && f.items != nil {
		for i, item := range items {
			var err error
			if items[i], err = f.items.repair(item); err != nil {
				return nil, fmt.Errorf("item %d: %w", i+1, err)
			}
		}
	}
	return value, nil
}

func coerce(value any, schema *jsonschema.Schema) any {
	if schema == nil { // the items of a list that may hold anything
		return value
	}
	text, _ := value.(string)
	var decoded any
	_ = json.Unmarshal([]byte(text), &decoded) // it stays nil for a text that is not JSON
	switch schema.Type {
	case "string":
		return coerceText(value, schema.Enum)
	case "integer", "number":
		if number, ok := decoded.(float64); ok {
			return number
		}
	case "boolean":
		if truth, err := strconv.ParseBool(strings.TrimSpace(text)); err == nil {
			return truth
		}
	case "object":
		if object, ok := decoded.(map[string]any); ok {
			return object
		}
	case "array":
		items, ok := value.([]any)
		if !ok {
			if items, ok = decoded.([]any); !ok {
				items = []any{value}
			}
		}
		for i := range items {
			items[i] = coerce(items[i], schema.Items)
		}
		return items
	}
	return value
}

var joiners = strings.NewReplacer(" ", "", "_", "", "-", "")

func coerceText(value any, choices []any) any {
	switch v := value.(type) {
	case float64:
		if v > -1e15 && v < 1e15 { // beyond that, digits were lost in decoding
			return strconv.FormatFloat(v, 'f', -1, 64)
		}
	case bool:
		return strconv.FormatBool(v)
	case string:
		for _, choice := range choices {
			if strings.EqualFold(joiners.Replace(v), joiners.Replace(fmt.Sprint(choice))) {
				return choice
			}
		}
	}
	return value
}

var (
	hasScheme   = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]*:`)
	hostAndPort = regexp.MustCompile(`^[^/:]+:\d+([/?#]|$)`)
)

// CompleteURL adds the scheme that people leave out: http for this machine and for
// addresses, which rarely have a certificate, and https for names.
func CompleteURL(address string) string {
	address = strings.TrimSpace(address)
	if address == "" || hasScheme.MatchString(address) && !hostAndPort.MatchString(address) {
		return address
	}
	bare := strings.TrimPrefix(address, "//")
	parsed, err := url.Parse("//" + bare)
	if err != nil || parsed.Host == "" {
		return address
	}
	if host := parsed.Hostname(); host == "localhost" || strings.HasSuffix(host, ".localhost") || net.ParseIP(host) != nil {
		return "http://" + bare
	}
	return "https://" + bare
}
