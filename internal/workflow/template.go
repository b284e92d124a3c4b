package workflow

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"errand/internal/page/view"
)

const (
	// maxPlaceholders is the most in one text.
	maxPlaceholders = 1000
	// maxFilled bounds a text once it is filled in, in bytes.
	maxFilled = 16 << 20
)

var (
	placeholder = regexp.MustCompile(`\{\{\s*((?:"(?:[^"\\]|\\.)*"|[^{}"])*?)\s*\}\}`)
	// deferred placeholders are left as they are until their value is known: a secret, or a column of a list's row.
	deferred = regexp.MustCompile(`^(secret|row)\.(.+)$`)
)

// Text writes a value as it lands in a text. A step's result stands for its own text.
func Text(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case string:
		return v
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case []any:
		var items []string
		for _, item := range v {
			items = append(items, Text(item))
		}
		return strings.Join(items, ", ")
	case map[string]any:
		if text, ok := v["text"].(string); ok {
			return text
		}
	}
	return Inline(value)
}

// Literal makes a template that gives the text as it is.
func Literal(text string) string { return strings.ReplaceAll(text, "{{", `{{"{{"}}`) }

// IsTemplate is true for a text that depends on a value.
func IsTemplate(text string) bool {
	return placeholder.MatchString(strings.ReplaceAll(text, Literal("{{"), ""))
}

// Split returns a template's expressions, and the texts around them.
func Split(template string) (texts, expressions []string) {
	text, end := "", 0
	for _, at := range placeholder.FindAllStringSubmatchIndex(template, -1) {
		if text, end = text+template[end:at[0]], at[1]; template[at[0]:end] == Literal("{{") {
			text += "{{"
		} else {
			texts, expressions, text = append(texts, text), append(expressions, template[at[2]:at[3]]), ""
		}
	}
	return append(texts, text+template[end:]), expressions
}

// Secrets lists the secrets that a step's arguments name.
func (s *Step) Secrets() (names []string) {
	eachText(s.Args, func(text string) {
		for _, match := range placeholder.FindAllStringSubmatch(text, -1) {
			if name, ok := strings.CutPrefix(match[1], "secret."); ok {
				names = append(names, name)
			}
		}
	})
	return names
}

func eachText(value any, use func(string)) {
	switch v := value.(type) {
	case string:
		use(v)
	case []any:
		for _, item := range v {
			eachText(item, use)
		}
	case map[string]any:
		for key, item := range v {
			use(key)
			eachText(item, use)
		}
	}
}

// Fill fills in a template, with each value escaped for where it lands.
func (s Scope) Fill(template string, land Landing) (string, error) {
	var out strings.Builder
	end := 0
	for _, at := range placeholder.FindAllStringSubmatchIndex(template, -1) {
		out.WriteString(template[end:at[0]])
		expression := template[at[2]:at[3]]
		end = at[1]
		if s.defers(expression) {
			out.WriteString("{{" + expression + "}}")
			continue
		}
		value, err := s.Evaluate(expression)
		if err != nil {
			return "", err
		}
		if value == nil {
			return "", fmt.Errorf("{{%s}} has no value", expression)
		}
		if out.WriteString(land(out.String(), value)); out.Len() > maxFilled {
			return "", fmt.Errorf("with {{%s}} the text grows past %d MB", expression, maxFilled>>20)
		}
	}
	return out.String() + template[end:], nil
}

// Text fills in a template.
func (s Scope) Text(template string) (string, error) { return s.Fill(template, asText) }

// Value is Text, but a template that is one placeholder gives that value with its type.
func (s Scope) Value(template string) (any, error) {
	if match := placeholder.FindStringSubmatch(template); match != nil && match[0] == template && !s.defers(match[1]) {
		return s.Evaluate(match[1])
	}
	return s.Text(template)
}

// Args fills in a step's arguments, each escaped for what it is.
func (s Scope) Args(step *Step) (map[string]any, error) {
	args := map[string]any{}
	for name, template := range step.Args {
		land := landings[name]
		switch {
		case step.Workflow != "":
			land = nil
		case land == nil && step.Secrets() != nil:
			land = besideSecret
		}
		var err error
		if args[name], err = s.fillAll(template, land); err != nil {
			return nil, err
		}
	}
	return args, nil
}

func (s Scope) fillAll(template any, land Landing) (_ any, err error) {
	switch v := template.(type) {
	case string:
		if land != nil {
			return s.Fill(v, land)
		}
		value, err := s.Value(v)
		if result, ok := value.(map[string]any); ok && result["text"] != nil || value == nil && err == nil {
			return s.Text(v)
		}
		return value, err
	case []any:
		items := make([]any, len(v))
		for i := 0; i < len(v) && err == nil; i++ {
			items[i], err = s.fillAll(v[i], land)
		}
		return items, err
	case map[string]any:
		members := map[string]any{}
		for key, member := range v {
			if key, err = s.Text(key); err == nil {
				members[key], err = s.fillAll(member, land)
			}
			if err != nil {
				return nil, err
			}
		}
		return members, nil
	}
	return template, nil
}

// Templates points at the texts of a description that may hold placeholders.
func Templates(d *view.Description) []*string {
	d.Row, d.RowContains = slices.Clone(d.Row), slices.Clone(d.RowContains)
	texts := []*string{&d.Name, &d.NameContains, &d.Within, &d.Near, &d.Column}
	for _, list := range [][]string{d.Row, d.RowContains} {
		for i := range list {
			texts = append(texts, &list[i])
		}
	}
	return texts
}

// Target fills in a description. A part that comes out empty would fit anything, and is refused.
func (s Scope) Target(d view.Description) (view.Description, error) {
	for _, text := range Templates(&d) {
		filled, err := s.Text(*text)
		if err != nil {
			return d, err
		}
		if *text != "" && strings.TrimSpace(filled) == "" {
			return d, fmt.Errorf("%s is empty, so it cannot say which element is meant", *text)
		}
		*text = filled
	}
	return d, nil
}

// Fill returns a step that holds no others, with its templates filled in.
func Fill(step *Step, scope Scope) (_ *Step, err error) {
	filled := *step
	if filled.Args, err = scope.Args(step); err != nil {
		return nil, err
	}
	for _, target := range []**view.Description{&filled.Target, &filled.To} {
		if *target != nil && err == nil {
			*target = new(**target)
			**target, err = scope.Target(**target)
		}
	}
	for _, text := range []*string{&filled.Classify, &filled.Write, &filled.From} {
		if err == nil {
			*text, err = scope.Text(*text)
		}
	}
	if err != nil {
		return nil, err
	}
	return &filled, nil
}
