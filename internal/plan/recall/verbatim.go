package recall

import (
	"regexp"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/workflow"
)

// Verbatim returns the parameters for a request that is word for word the workflow's own, but for its values.
func Verbatim(w *workflow.Workflow, request string) (params map[string]any, fits bool) {
	p, usable := patternOf(w)
	if !usable {
		return nil, false
	}
	values, fits := p.findValues(request)
	if !fits {
		return nil, false
	}
	params = map[string]any{}
	for name, value := range values {
		if params[name], fits = p.read(name, value, request); !fits {
			return nil, false
		}
	}
	return p.bound(params)
}

var (
	opening   = vocabulary.Regexp(`(?i)^\s*(<courtesy>[\s,，]*)*`)
	closing   = vocabulary.Regexp(`(?i)[\s,，.。]+<courtesy>$`)
	asking    = regexp.MustCompile(`[?？]\s*$`)
	spaces    = regexp.MustCompile(`\s+`)
	listJoint = vocabulary.Regexp(`\s*<list-joint>\s*`)
)

// trimmed gives the fixed parts and a request without courtesies and closing marks. A courtesy beside a value may belong
// to it, and stays. A question mark may be left out, but not added.
func (p pattern) trimmed(request string) (parts []string, rest string) {
	parts, last := slices.Clone(p.fixed), len(p.fixed)-1
	marks := " \t\r\n.!。！"
	if asking.MatchString(parts[last]) {
		marks += "?？"
	}
	parts[last], rest = strings.TrimRight(parts[last], marks), strings.TrimRight(strings.TrimSpace(request), marks)
	if parts[last] != "" {
		parts[last], rest = closing.ReplaceAllString(parts[last], ""), closing.ReplaceAllString(rest, "")
	}
	if parts[0] != "" {
		parts[0], rest = opening.ReplaceAllString(parts[0], ""), opening.ReplaceAllString(rest, "")
	}
	return parts, rest
}

// findValues finds the values where the fixed parts stand as they are.
func (p pattern) findValues(request string) (values map[string]string, found bool) {
	parts, request := p.trimmed(request)
	for i, part := range parts {
		parts[i] = spaces.ReplaceAllLiteralString(regexp.QuoteMeta(part), `\s+`)
	}
	var readings [][]string
	for _, slot := range []string{`(.+?)`, `(.+)`} {
		expression, err := regexp.Compile(`(?is)^` + strings.Join(parts, slot) + `$`)
		if err != nil {
			return nil, false
		}
		reading := expression.FindStringSubmatch(request)
		for i := range reading {
			reading[i] = strings.TrimSpace(reading[i])
		}
		readings = append(readings, reading)
	}
	if readings[0] == nil || !slices.Equal(readings[0], readings[1]) { // two ways to part it are no way
		return nil, false
	}
	values = map[string]string{}
	for i, name := range p.slots {
		value := readings[0][i+1]
		if earlier, twice := values[name]; twice && earlier != value {
			return nil, false
		}
		values[name] = value
	}
	return values, true
}

// read makes a parameter of what stands in its slot, unless that has room for more than a value.
func (p pattern) read(name, text, request string) (value any, fits bool) {
	isValue := func(item, example string) bool {
		return p.isBounded(name, item, request) || isName(item, example) && isAsShort(item, example)
	}
	if p.Params[name].Type != "list" {
		text = withoutQuotes(text)
		return text, isValue(text, p.example(name))
	}
	longest := slices.MaxFunc(listJoint.Split(p.example(name), -1), func(a, b string) int { return size(a) - size(b) })
	var items []any
	for i, item := range listJoint.Split(text, -1) {
		mayBeAnotherPart := i > 0 && len(sense.Commands(sense.Unquoted(item))) > 0
		if item = withoutQuotes(item); mayBeAnotherPart || !isValue(item, longest) {
			return nil, false
		}
		items = append(items, item)
	}
	return items, true
}

func withoutQuotes(text string) string {
	if inner := sense.Quoted(text); len(inner) == 1 && strings.TrimSpace(sense.Unquoted(text)) == "" {
		return inner[0]
	}
	return text
}
