package learn

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/guard"
	"errand/internal/workflow"
)

// param is a value of the task.
type param struct {
	name, text string
	// list names the parameter that it is an item of, if any.
	list string
	// given is true when the teacher named it, and hidden when it was typed as a password.
	given, hidden bool
	uses          int
	// layout is the spelling of a date that was entered in another than the one that the teacher named.
	layout string
}

func (p *param) slot() string { return "{{" + p.name + "}}" }

// isTrivial is true for a value that stands in many places by chance, such as 1.
func (p *param) isTrivial() bool { return len(p.text) < 3 || p.text == "true" || p.text == "false" }

func (l *learner) infers() bool { return len(l.Params) == 0 && !l.InPlace }

func (l *learner) declareParams() {
	for _, name := range slices.Sorted(maps.Keys(l.Params)) {
		items, isList := l.Params[name].([]any)
		if !isList {
			l.params = append(l.params, &param{name: name, text: workflow.Text(l.Params[name]), given: true})
		}
		for i, item := range items {
			l.params = append(l.params, &param{name: fmt.Sprintf("%s[%d]", name, i), text: workflow.Text(item), list: name, given: true})
		}
	}
}

// respellParams comes once it is known what each move enters.
func (l *learner) respellParams() {
	for _, p := range l.params {
		l.respell(p)
	}
}

// whole returns the parameter whose value is the text, or nil. Of several, it is the one that is named after the label.
func (l *learner) whole(text, label string) *param {
	equal := slices.DeleteFunc(slices.Clone(l.params), func(p *param) bool { return sense.Fold(p.text) != sense.Fold(text) || text == "" })
	if len(equal) == 0 {
		return nil
	}
	if i := slices.IndexFunc(equal, func(p *param) bool { return sense.Shares(p.name, label) }); i >= 0 {
		return equal[i]
	}
	return slices.MinFunc(equal, func(a, b *param) int { return a.uses - b.uses })
}

// infer makes a parameter of a value, if the request has it or there is no request.
func (l *learner) infer(text, label string) *param {
	text = strings.TrimSpace(text)
	if known := l.whole(text, label); known != nil || !l.infers() || text == "" || strings.Contains(text, "{{") {
		return known
	}
	if l.Request != "" && (!sense.Holds(l.Request, text) || sense.IsCommand(text) && !slices.Contains(sense.Quoted(l.Request), text)) {
		return nil
	}
	p := &param{name: l.freeName(l.plainLabel(text, label)), text: text}
	l.params = append(l.params, p)
	return p
}

var (
	notASCII = regexp.MustCompile(`[^a-z]`)
	// keyWords are those of due_date, dueDate or order[due].
	keyWords = regexp.MustCompile(`[A-Za-z][a-z]+`)
)

// plainLabel is a field's label if a name can be made of it, and else the name under which its form sends it.
func (l *learner) plainLabel(text, label string) string {
	m := l.entering(text)
	if m == nil || m.target == nil || slices.ContainsFunc(sense.Words(label), func(word string) bool { return !notASCII.MatchString(word) }) {
		return label
	}
	return cmp.Or(strings.Join(keyWords.FindAllString(m.target.Input.Key, -1), " "), label)
}

// freeName is plain enough for a command line and for any client's schema.
func (l *learner) freeName(label string) string {
	words := slices.DeleteFunc(sense.Words(label), notASCII.MatchString)
	if len(words) == 0 {
		words = slices.DeleteFunc(sense.Concepts(label), notASCII.MatchString)
	}
	base := cmp.Or(strings.Join(words[:min(len(words), 3)], "_"), "value")
	if workflow.CheckVariable(base) != nil || base == "item" {
		base += "_name"
	}
	for n, name := 2, base; ; n, name = n+1, fmt.Sprint(base, "_", n) {
		if !slices.ContainsFunc(l.params, func(p *param) bool { return p.name == name }) {
			return name
		}
	}
}

// inferParams finds the values before any step is written, since one may stand in an earlier step too.
func (l *learner) inferParams() {
	for _, m := range l.moves {
		if m.templated {
			continue
		}
		m.eachEntry(func(text, label string) string {
			if m.target != nil && m.target.Password && l.Request == "" || l.secretIn(text) != "" || l.Request == "" && (l.relativeDate(text) != "" || l.labelOfCopy(m, text) != "") {
				return text
			}
			if l.infer(text, label) == nil && l.Request != "" {
				for _, quoted := range sense.Quoted(l.Request) {
					if sense.Holds(text, quoted) {
						l.infer(quoted, label)
					}
				}
			}
			return text
		})
		for _, literal := range literalsOf(m.text("where")) {
			l.infer(literal.text, literal.column)
		}
	}
	for i, m := range l.moves {
		if m.target != nil {
			l.inferChoice(m)
			continue
		}
		if address, err := url.Parse(m.text("url")); err == nil && l.Request != "" && i > 0 {
			for name, values := range address.Query() {
				if len(values[0]) > 2 {
					l.infer(values[0], name)
				}
			}
			if last := address.Path[strings.LastIndexByte(address.Path, '/')+1:]; sense.HasDigit(last) {
				l.infer(last, "id")
			}
		}
	}
}

// eachEntry replaces the texts that the move enters. The label says what each is for.
func (m *move) eachEntry(replace func(text, label string) string) {
	at := func(holder map[string]any, key, label string) {
		switch value := holder[key].(type) {
		case string:
			holder[key] = replace(value, label)
		case []any:
			for i := range value {
				if text, ok := value[i].(string); ok {
					value[i] = replace(text, label)
				}
			}
		}
	}
	switch values, _ := m.Args["values"].(map[string]any); {
	case m.Trace.Workflow != "":
		for _, name := range slices.Sorted(maps.Keys(m.Args)) {
			at(m.Args, name, name)
		}
	case m.is("type", "select_option"), m.is("set") && !m.target.Checkable:
		at(m.Args, "replace", "old text")
		for _, key := range []string{"text", "value", "values"} {
			at(m.Args, key, m.target.Name)
		}
	case m.is("submit_form"):
		for _, label := range slices.Sorted(maps.Keys(values)) {
			at(values, label, label)
		}
	case m.is("page_call") && m.Args["arguments"] != nil:
		m.Args["arguments"] = replaceArguments(m.Args["arguments"], "", replace)
	case m.is("handle_dialog"):
		at(m.Args, "promptText", "answer")
	case m.is("file_upload", "drop"):
		at(m.Args, "paths", "file")
	case m.is("each"):
		steps, _ := m.Args["steps"].([]any)
		for _, step := range steps {
			if step, ok := step.(map[string]any); ok && step["do"] != "press" && step["do"] != "wait" {
				at(step, "text", cmp.Or(workflow.Text(step["target"]), workflow.Text(step["do"])))
			}
		}
	}
}

// replaceArguments is eachEntry for the arguments of a page's tool, at any depth. A number that is not replaced stays one.
func replaceArguments(value any, label string, replace func(text, label string) string) any {
	switch v := value.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			v[name] = replaceArguments(v[name], guard.InWords(name), replace)
		}
	case []any:
		for i := range v {
			v[i] = replaceArguments(v[i], label, replace)
		}
	case string:
		return replace(v, label)
	case float64:
		if replaced := replace(workflow.Text(v), label); replaced != workflow.Text(v) {
			return replaced
		}
	}
	return value
}
