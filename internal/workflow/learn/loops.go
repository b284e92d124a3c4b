package learn

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/page/view"
	"errand/internal/workflow"
	"errand/tool"
)

// maxPeriod is the most steps in one round of a loop.
const maxPeriod = 12

// rollRows turns the same steps on several rows into one browser_each, if something says which rows they were.
func (l *learner) rollRows() {
	for start := 0; start < len(l.moves); start++ {
		for period := 1; period <= maxPeriod && l.moves[start].inRow() && start+period < len(l.moves); period++ {
			if rolled, end := l.roll(start, period); rolled != nil {
				l.moves = slices.Replace(l.moves, start, end, rolled)
				break
			}
		}
	}
}

func (l *learner) roll(start, period int) (rolled *move, end int) {
	var steps []any
	rolled = &move{Call: l.moves[start].Call, templated: true}
	for _, m := range l.moves[start : start+period] {
		step := rowStep(m, l.moves[start])
		if step == nil {
			return nil, 0
		}
		if steps = append(steps, step); !m.harmless() {
			rolled.Effect = m.Effect
		}
	}
	rows := []*view.Observation{l.moves[start].target}
	for end = start + period; end < len(l.moves) && l.moves[end].inRow() && !l.moves[end].sameTarget(l.moves[end-period]); {
		round := l.moves[end:min(len(l.moves), end+period)]
		same := 0
		for same < len(round) && workflow.Inline(rowStep(round[same], round[0])) == workflow.Inline(steps[same]) {
			same++
		}
		if same < period && (same < period-1 || !l.moves[start+period-1].is("navigate_back")) { // the last round need not go back
			break
		}
		rows, end = append(rows, round[0].target), end+same
	}
	where := l.ruleFor(rows)
	if where == "" {
		return nil, 0
	}
	rolled.Tool, rolled.Args, rolled.Trace.To = "browser_each", map[string]any{"where": where, "steps": steps}, rolled.Trace.From
	rolled.informs = slices.ContainsFunc(l.moves[start:end], func(m *move) bool { return m.informs })
	if open := slices.IndexFunc(steps, func(step any) bool { return step.(map[string]any)["do"] == "open" }); rolled.informs && open >= 0 {
		rolled.Args["steps"] = slices.Insert(steps, open+1, any(map[string]any{"do": "read"}))
	}
	rolled.eachEntry(func(text, label string) string {
		l.infer(text, label)
		return cmp.Or(l.secretIn(text), l.template(text, label))
	})
	return rolled, end
}

// rowStep is a move as a step of browser_each, or nil if it cannot be one.
func rowStep(m, first *move) map[string]any {
	step := map[string]any{}
	if m.target != nil {
		if step["target"] = workflow.Literal(withoutTexts(m.target)); m.target.Password || m.inRow() && m.target.Texts[0] != first.target.Texts[0] && !sharesRow(m.target, first.target) {
			return nil
		}
	}
	switch values, _ := m.Args["values"].([]any); {
	case m.is("click") && len(m.Args) == 0 && m.namedByData():
		return map[string]any{"do": "open"}
	case m.is("set") && m.target.Role == "checkbox" && m.text("value") == "true" && m.inRow() && len(sense.Commands(m.target.Name)) == 0:
		return map[string]any{"do": "select"}
	case m.target != nil && step["target"] == "":
		return nil
	case m.is("click") && len(m.Args) == 0, m.pressed:
		step["do"] = "click"
	case m.is("type") && m.fills() && m.text("replace") == "":
		step["do"], step["text"] = "type", m.text("text")
	case m.is("select_option") && len(values) == 1 && len(m.Args) == 1:
		step["do"], step["text"] = "choose", values[0]
	case m.is("press_key"):
		step["do"], step["text"] = "press", m.text("key")
	case m.is("handle_dialog") && m.Args["accept"] == true:
		step["do"] = "accept"
	case m.is("navigate_back"), m.is("navigate") && m.Trace.To == first.Trace.From:
		step["do"] = "back"
	default:
		return nil
	}
	return step
}

func sharesRow(a, b *view.Observation) bool {
	text, _ := distinctiveText(a)
	return slices.ContainsFunc(b.Texts, func(t view.RowText) bool { return t.Text == text.Text })
}

// ruleFor is the condition that chooses just these rows, or empty. It rests on a text that they all
// have and no other row did, or on a value of the task that stands in them all.
func (l *learner) ruleFor(rows []*view.Observation) string {
	if len(rows) < 2 {
		return ""
	}
	var rules []string
	for _, t := range rows[0].Texts {
		shared := func(fits func(text string) bool) bool {
			return !slices.ContainsFunc(rows, func(row *view.Observation) bool {
				return !slices.ContainsFunc(row.Texts, func(other view.RowText) bool { return other.Column == t.Column && fits(other.Text) })
			})
		}
		column, value, operator := fmt.Sprintf("row[%q]", t.Column), t.Text, "=="
		if t.Column == "" {
			column, operator = "text", "contains"
		}
		if p := l.paramIn(t.Text); p != nil && p.list == "" {
			value = p.text
		} else if l.Request != "" {
			value = sense.CommonPhrase(l.Request, t.Text)
		}
		if sense.Fold(value) != sense.Fold(t.Text) {
			operator = "contains"
		}
		if value == "" || sense.IsCommand(value) || t.Rows > len(rows) || !shared(func(text string) bool { return sense.Holds(text, value) }) ||
			l.Request == "" && l.whole(value, "") == nil && (t.Rows != len(rows) || !l.infers() || len(rules) > 0) {
			continue
		}
		l.infer(value, cmp.Or(t.Column, "row"))
		if slot := l.template(value, t.Column); workflow.IsTemplate(slot) {
			rules = append(rules, fmt.Sprintf("%s %s %s", workflow.Literal(column), operator, slot))
		}
	}
	return strings.Join(rules, " and ")
}

// rollValues turns rounds that differ in one value each into a loop over a list of those values.
func (l *learner) rollValues(steps workflow.Steps) workflow.Steps {
	for start := 0; start < len(steps); start++ {
		for period := 1; period <= maxPeriod && start+2*period <= len(steps); period++ {
			var items []*param
			var body string
			for at := start; at+period <= len(steps); at += period {
				item, shape := l.round(steps, at, period)
				if item == nil || items != nil && (shape != body || item.list != items[0].list) {
					break
				}
				items, body = append(items, item), shape
			}
			if loop := l.loopOver(items, steps[start:start+period]); loop != nil {
				steps = slices.Replace(steps, start, start+period*len(items), *loop)
				break
			}
		}
	}
	return steps
}

// round returns the one value that only these steps use, and what they are apart from it.
func (l *learner) round(steps workflow.Steps, at, period int) (item *param, shape string) {
	essence := func(steps workflow.Steps) (text string) {
		for step := range steps.All() {
			text += step.Summary() + "\n"
		}
		return text
	}
	shape, rest := essence(steps[at:at+period]), essence(steps[:at])+essence(steps[at+period:])
	for _, p := range l.params {
		if strings.Contains(shape, p.slot()) && !strings.Contains(rest, p.slot()) {
			if item != nil || p.given && p.list == "" {
				return nil, ""
			}
			item = p
		}
	}
	if item == nil {
		return nil, ""
	}
	return item, strings.ReplaceAll(shape, item.slot(), "{{item}}")
}

func (l *learner) loopOver(items []*param, body workflow.Steps) *workflow.Step {
	if len(items) < 2 {
		return nil
	}
	list := items[0].list
	if given, _ := l.Params[list].([]any); list != "" && len(given) != len(items) {
		return nil
	}
	if list == "" {
		list = l.freeName(items[0].name + "s")
	}
	inner := body.Replacing(items[0].slot(), "{{item}}")
	for i, item := range items {
		item.name, item.list = fmt.Sprintf("%s[%d]", list, i), list
	}
	return &workflow.Step{Each: "{{" + list + "}}", Steps: inner}
}

// effectOf leaves out an effect that a tool always has, and the harmless ones.
func effectOf(m *move) tool.Effect {
	if m.harmless() || m.Trace.Workflow != "" {
		return ""
	}
	return m.Effect
}
