package learn

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"errand/internal/sense"
	"errand/internal/view"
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
}

func (p *param) slot() string { return "{{" + p.name + "}}" }

// isSlight is true for a value that stands in many places by chance, such as 1.
func (p *param) isSlight() bool { return len(p.text) < 3 || p.text == "true" || p.text == "false" }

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

// whole returns the parameter whose value is the text, or nil. Of several, it is the one that is named after the label.
func (l *learner) whole(text, label string) *param {
	equal := slices.DeleteFunc(slices.Clone(l.params), func(p *param) bool { return sense.Fold(p.text) != sense.Fold(text) || text == "" })
	if len(equal) == 0 {
		return nil
	} else if i := slices.IndexFunc(equal, func(p *param) bool { return sense.Shares(p.name, label) }); i >= 0 {
		return equal[i]
	}
	return slices.MinFunc(equal, func(a, b *param) int { return a.uses - b.uses })
}

// infer makes a parameter of a value, if the request has it or there is no request.
func (l *learner) infer(text, label string) *param {
	text = strings.TrimSpace(text)
	if known := l.whole(text, label); known != nil || !l.infers() || text == "" || strings.Contains(text, "{{") {
		return known
	} else if l.Request != "" && (!sense.Holds(l.Request, text) || sense.IsCommand(text) && !slices.Contains(sense.Quoted(l.Request), text)) {
		return nil
	}
	p := &param{name: l.freeName(label), text: text}
	l.params = append(l.params, p)
	return p
}

var notASCII = regexp.MustCompile(`[^a-z]`)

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
		} else if address, err := url.Parse(m.text("url")); err == nil && l.Request != "" && i > 0 {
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

var rowReference = regexp.MustCompile(`\{\{\s*([^{}]+?)\s*\}\}`)

// template writes a text with its parameters as slots.
func (l *learner) template(text, label string) string {
	if p := l.whole(text, label); p != nil {
		p.uses++
		return p.slot()
	}
	// A slight value that the teacher named, and that no field holds alone, must be in such a text.
	return l.slotted(text, func(p *param) bool {
		return !p.hidden && (!p.isSlight() || p.given && sense.HasDigit(p.text) && !l.isEntered(p))
	}, true)
}

// slotted puts a slot wherever one of the chosen values stands, the longest first.
func (l *learner) slotted(text string, chosen func(*param) bool, count bool) string {
	var best *param
	var at []int
	for _, p := range l.params {
		if found := sense.Index(text, p.text); found != nil && chosen(p) && (best == nil || len(p.text) > len(best.text)) {
			best, at = p, found
		}
	}
	if best == nil {
		return workflow.Literal(text)
	} else if count {
		best.uses++
	}
	return l.slotted(text[:at[0]], chosen, count) + best.slot() + l.slotted(text[at[1]:], chosen, count)
}

// mention is template for a text that only tells of a value, such as a heading.
func (l *learner) mention(text string) string {
	return l.slotted(text, func(p *param) bool { return !p.isSlight() && !p.hidden }, false)
}

var (
	addressStart = regexp.MustCompile(`^\w+://[^/?#]*`)
	addressValue = regexp.MustCompile(`[^/?#&=]+=?`)
)

// address writes a URL with slots in its path, query and fragment. The host is never one, unless a value is an address itself.
func (l *learner) address(text string) string {
	start, slot := addressStart.FindString(text), ""
	for _, p := range l.params {
		if rest, ok := strings.CutPrefix(text, p.text); ok && addressStart.MatchString(p.text) && len(p.text) >= len(start) && (rest == "" || strings.HasSuffix(p.text, "/") || strings.ContainsAny(rest[:1], "/?#")) {
			start, slot = p.text, p.slot()
			p.uses++
		}
	}
	return cmp.Or(slot, start) + addressValue.ReplaceAllStringFunc(text[len(start):], func(part string) string {
		value, err := url.QueryUnescape(part)
		if p := l.whole(value, ""); err != nil || strings.HasSuffix(part, "=") || p != nil && p.isSlight() && l.isEntered(p) {
			return workflow.Literal(part)
		}
		template := l.template(value, "")
		if !workflow.IsTemplate(template) {
			return workflow.Literal(part)
		}
		return strings.NewReplacer("%7B%7B", "{{", "%7D%7D", "}}", "%5B", "[", "%5D", "]", "+", "%20").Replace(url.QueryEscape(template))
	})
}

// isEntered is true for a value that is typed or chosen somewhere.
func (l *learner) isEntered(p *param) (entered bool) {
	for _, m := range l.moves {
		m.eachEntry(func(text, _ string) string {
			entered = entered || text == p.text || text == p.slot()
			return text
		})
	}
	return entered
}

// literal is a text or a number in a rule, with the column that it is compared with.
type literal struct {
	text, column string
	at           []int
	quoted       bool
}

var ruleLiteral = regexp.MustCompile(`(?:row\["([^"]*)"\]|([\pL_][\pL\pN_]*))\s*(?:==|!=|<=?|>=?|(?:not )?(?:contains|startsWith|endsWith))\s*(?:"([^"\\]*)"|'([^'\\]*)'|(-?\d[\d.]*))`)

func literalsOf(rule string) (found []literal) {
	for _, at := range ruleLiteral.FindAllStringSubmatchIndex(rule, -1) {
		group := func(from, to int) []int {
			for at[2*from] < 0 && from < to {
				from++
			}
			return at[2*from : 2*from+2]
		}
		column, value := group(1, 2), group(3, 5)
		found = append(found, literal{rule[value[0]:value[1]], rule[column[0]:column[1]], value, at[10] < 0})
	}
	return found
}

// rule writes the condition of a list. A word in it that the request does not have was picked for that day's rows.
func (l *learner) rule(text string) string {
	literals := literalsOf(text)
	for _, found := range slices.Backward(literals) {
		slot := l.template(found.text, found.column)
		if l.Request != "" && !workflow.IsTemplate(slot) && !sense.Holds(l.Request, found.text) {
			l.limit(ThatDay, "the rows are chosen by %q, which the request does not say", found.text)
		} else if !found.quoted && workflow.IsTemplate(slot) {
			slot = "{{float(" + strings.Trim(slot, "{}") + ")}}"
		}
		text = text[:found.at[0]] + slot + text[found.at[1]:]
	}
	if rest := ruleLiteral.ReplaceAllString(rowReference.ReplaceAllString(text, "0"), ""); l.Request != "" && strings.ContainsAny(rest, `"'`) {
		l.limit(ThatDay, "the rule %s has words that were picked for that day's rows", text)
	}
	return text
}

var isoDate = regexp.MustCompile(`^\d{4}-\d\d-\d\d$`)

// writeParams declares those that the steps use. Where the teacher named one and the chore has an
// effect, it has no default: to forget it must not send the lesson's message again.
func (l *learner) writeParams(w *workflow.Workflow) error {
	w.Params = map[string]workflow.Param{}
	for _, p := range l.params {
		if p.uses == 0 && p.given {
			return fmt.Errorf("no step has the value of %s, %q: give each parameter as it was typed, chosen or shown in a row", p.name, view.Inline(p.text, 80))
		} else if p.uses == 0 {
			continue
		}
		name, declared := cmp.Or(p.list, p.name), workflow.Param{Default: p.text}
		switch value := l.Params[name].(type) {
		case float64:
			declared.Type, declared.Default = "number", value
		case bool:
			declared.Type, declared.Default = "boolean", value
		}
		if p.list != "" {
			before, _ := cmp.Or(w.Params[name].Default, w.Params[name].Example).([]any)
			declared.Type, declared.Default = "list", append(before, p.text)
		} else if isoDate.MatchString(p.text) {
			declared.Type = "date"
		}
		if p.hidden {
			declared.Default = nil
		} else if p.given && len(w.Effects) > 0 && l.Request == "" {
			declared.Default, declared.Example = nil, declared.Default
		} else {
			declared.Example = declared.Default
		}
		w.Params[name] = declared
	}
	return nil
}

var listedSlots = regexp.MustCompile(`\{\{([^{}]+)\[0\]\}\}(?:["”」']?\s*(?:,|,? and|，|、|和|及)\s*["“「']?\{\{[^{}]+\[\d+\]\}\})*`)

// requestTemplate is the request with slots for its values, or with general false for its passwords alone.
func (l *learner) requestTemplate(general bool) string {
	template := l.slotted(l.Request, func(p *param) bool { return p.uses > 0 && (general || p.hidden) }, false)
	if template = listedSlots.ReplaceAllString(template, "{{$1}}"); general && strings.Contains(template, "]}}") {
		return l.requestTemplate(false)
	}
	return template
}

// describe says what the workflow does, in the request's words or else by its steps.
func (l *learner) describe() string {
	if l.Request != "" {
		return l.requestTemplate(true)
	}
	var labels []string
	for _, m := range l.moves {
		if steps, _ := m.Args["steps"].([]any); m.is("each") {
			for _, step := range steps {
				step, _ := step.(map[string]any)
				labels = append(labels, strings.TrimSpace(workflow.Text(step["do"])+" "+workflow.Text(step["target"]))+" for each chosen row")
			}
		} else if m.is("extract", "read", "take_screenshot") {
			labels = append(labels, strings.TrimPrefix(m.Tool, "browser_"))
		} else if m.target != nil && m.target.Name != "" && !m.namedByData() && !m.target.Dismisses && !l.signsIn(m) && !slices.Contains(labels, m.target.Name) {
			labels = append(labels, view.Inline(l.mention(m.target.Name), 40))
		}
	}
	return view.Inline(strings.Join(labels[max(0, len(labels)-6):], ", "), 200)
}
