package learn

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/page/view"
	"errand/internal/workflow"
)

var (
	rowReference = regexp.MustCompile(`\{\{\s*(?:row\.)?([^{}]+?)\s*\}\}`)
	addressStart = regexp.MustCompile(`^\w+://[^/?#]*`)
	addressValue = regexp.MustCompile(`[^/?#&=]+=?`)
)

// template writes a text with its parameters as slots.
func (l *learner) template(text, label string) string {
	if p := l.whole(text, label); p != nil {
		p.uses++
		return p.slot()
	}
	// A trivial value that the teacher named, and that no field holds alone, must be in such a text.
	return l.slotted(text, func(p *param) bool {
		return !p.hidden && (!p.isTrivial() || p.given && sense.HasDigit(p.text) && !l.isEntered(p))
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
	}
	if count {
		best.uses++
	}
	return l.slotted(text[:at[0]], chosen, count) + best.slot() + l.slotted(text[at[1]:], chosen, count)
}

// mention is template for a text that only tells of a value, such as a heading.
func (l *learner) mention(text string) string {
	return l.slotted(text, func(p *param) bool { return !p.isTrivial() && !p.hidden }, false)
}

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
		if p := l.whole(value, ""); err != nil || strings.HasSuffix(part, "=") || p != nil && p.isTrivial() && l.isEntered(p) {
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
		switch steps, _ := m.Args["steps"].([]any); {
		case m.is("each"):
			for _, step := range steps {
				step, _ := step.(map[string]any)
				labels = append(labels, strings.TrimSpace(workflow.Text(step["do"])+" "+workflow.Text(step["target"]))+" for each chosen row")
			}
		case m.is("extract", "read", "take_screenshot"):
			labels = append(labels, strings.TrimPrefix(m.Tool, "browser_"))
		case m.target == nil || m.target.Name == "" || m.namedByData() || m.target.Dismisses || l.signsIn(m):
		case !slices.Contains(labels, m.target.Name):
			labels = append(labels, view.Inline(l.mention(m.target.Name), 40))
		}
	}
	return view.Inline(strings.Join(labels[max(0, len(labels)-6):], ", "), 200)
}
