package webmcp

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// argument is a text, a number or a truth value somewhere in a call's arguments.
type argument struct {
	// key is the name of the member that holds it, and path that with the way to it, such as items.2.sku.
	key, path string
	text      string
	isText    bool
}

// rewrite copies some arguments, with each text as change returns it. It visits all values in the order of their names.
func rewrite(value any, at argument, change func(argument) string) any {
	inner := func(key, step string) argument {
		return argument{key: key, path: strings.TrimPrefix(at.path+"."+step, ".")}
	}
	switch v := value.(type) {
	case map[string]any:
		members := make(map[string]any, len(v))
		for _, name := range slices.Sorted(maps.Keys(v)) {
			members[name] = rewrite(v[name], inner(name, name), change)
		}
		return members
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = rewrite(item, inner(at.key, strconv.Itoa(i+1)), change)
		}
		return items
	case string:
		at.text, at.isText = v, true
		return change(at)
	case float64, bool:
		at.text = textOf(v)
		change(at)
	}
	return value
}

// flatten lists all the values in some arguments.
func flatten(arguments map[string]any) (all []argument) {
	rewrite(arguments, argument{}, func(a argument) string {
		all = append(all, a)
		return a.text
	})
	return all
}

func textOf(value any) string {
	if number, ok := value.(float64); ok {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}
