package learn

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/guard/site"
	"errand/internal/page/view"
	"errand/internal/workflow"
	"errand/tool"
)

// writeSteps also gives the workflow its sites, effects and outputs.
func (l *learner) writeSteps(w *workflow.Workflow) (steps workflow.Steps) {
	written := make([]workflow.Steps, len(l.moves))
	for i, m := range l.moves {
		written[i] = l.writeStep(i, m)
		for _, effect := range slices.Concat(m.Trace.Effects, []tool.Effect{m.Effect}) {
			if !effect.Harmless() && effect != tool.Leave && !slices.Contains(w.Effects, effect) {
				w.Effects = append(w.Effects, effect)
			}
		}
		for _, address := range []string{m.text("url"), m.Trace.To} {
			where := site.Of(address)
			if p := l.whole(address, ""); p != nil && where != "" {
				where = p.slot()
			}
			if where != "" && !slices.Contains(w.Sites, where) {
				w.Sites = append(w.Sites, where)
			}
		}
	}
	sources := l.saveResults(w, written)
	l.writeFiles(written)
	for i, m := range l.moves {
		written[i] = append(written[i], m.then...)
	}
	steps = l.joinAroundSignIn(written)
	if steps = l.rollValues(steps); l.asks {
		w.Outputs["answer"] = "{{answer}}"
		steps = append(steps, workflow.Step{Write: "Answer briefly, from the text alone: " + l.requestTemplate(true), From: strings.Join(sources, "\n\n"), Quote: true, Save: "answer"})
	}
	return steps
}

// saveResults names what the answer is worked out from, and returns those names as templates.
func (l *learner) saveResults(w *workflow.Workflow, written []workflow.Steps) (sources []string) {
	for i, m := range l.moves {
		step, last := &written[i][len(written[i])-1], i == len(l.moves)-1
		tells := m.Effect == tool.Read && !m.is("wait_for") || m.is("each", "evaluate", "page_call", "mail_report", "invitation") || m.Trace.Workflow != ""
		switch name := fmt.Sprint("seen_", len(sources)+1); {
		case !l.asks && last && tells && step.Workflow == "":
			step.Save, w.Outputs["answer"] = "result", "{{result}}"
		case !l.asks || !m.informs && !last:
		case tells:
			step.Save, sources = name, append(sources, "{{"+name+"}}")
		case !last:
			step.Save, sources = name, append(sources, "{{"+name+".page}}")
		default:
			sources = append(sources, "{{page.text}}")
		}
	}
	return sources
}

func (l *learner) writeStep(i int, m *move) (steps workflow.Steps) {
	step := workflow.Step{Tool: m.Tool, Target: l.describeTarget(m.target), To: l.describeTarget(m.to), Effect: effectOf(m), Args: m.Args}
	if !m.templated {
		step.Args = l.writeArgs(i, m, &steps)
	}
	l.keepReferences(m, &step)
	l.foldList(&step)
	if m.Trace.Workflow != "" {
		step.Tool, step.Workflow = "", m.Trace.Workflow
		return append(steps, step)
	}
	step.Optional = m.harmless() && (m.is("hover") || m.is("click") && m.target.Dismisses)
	step.Expect = l.expect(m, &step)
	return append(steps, step)
}

func (l *learner) writeArgs(i int, m *move, before *workflow.Steps) map[string]any {
	entered := &move{Call: m.Call, target: m.target}
	entered.Args = rewrite(m.Args, workflow.Literal).(map[string]any)
	plain := strings.NewReplacer(workflow.Literal("{{"), "{{")
	entered.eachEntry(func(text, label string) string { return l.enter(m, plain.Replace(text), label, before) })
	for name, value := range m.Args {
		switch text, _ := value.(string); {
		case m.Trace.Workflow != "":
		case name == "url" && i > 0 && l.Request != "":
			if entered.Args[name] = l.address(text); sense.HasDigit(rowReference.ReplaceAllString(addressStart.ReplaceAllString(entered.text(name), ""), "")) && !strings.Contains(l.Request, text) {
				l.limit(ThatDay, "the address %s was worked out from that day's page", view.Inline(text, 100))
			}
		case name == "url" && (l.Request == "" || !l.infers()):
			entered.Args[name] = l.address(text)
		case name == "where":
			entered.Args[name] = l.rule(text)
		case name == "value" && m.target != nil && m.target.Checkable:
			if p := l.whole(text, m.target.Name); p != nil && (sense.Shares(p.name, m.target.Name) || p.uses == 0) {
				entered.Args[name] = l.template(text, m.target.Name)
			}
		case name == "question", name == "expect", name == "filename" && !strings.Contains(text, "{{"), m.is("wait_for", "find") && text != "":
			entered.Args[name] = l.template(text, name)
		}
	}
	return entered.Args
}

// rewrite copies a value of JSON, with each text changed.
func rewrite(value any, change func(string) string) any {
	switch v := value.(type) {
	case string:
		return change(v)
	case []any:
		items := make([]any, len(v))
		for i := range v {
			items[i] = rewrite(v[i], change)
		}
		return items
	case map[string]any:
		members := map[string]any{}
		for key, member := range v {
			members[key] = rewrite(member, change)
		}
		return members
	}
	return value
}

// expect is what was seen to follow from a move, and will follow on another day.
func (l *learner) expect(m *move, step *workflow.Step) *workflow.Condition {
	values, _ := step.Args["values"].([]any)
	switch {
	case m.unshown, m.is("select_option") && (values == nil || len(m.Args) > 1) && !m.Trace.Loaded: // the tool reads the field back
		return nil
	case m.givesValue() && len(values) == 1:
		return &workflow.Condition{Value: new(workflow.Text(values[0]))}
	case m.givesValue() && len(values) == 0:
		return &workflow.Condition{Value: new(workflow.Text(step.Args["text"]) + workflow.Text(step.Args["value"]))}
	case m.is("navigate") && site.Of(m.text("url")) == site.Of(m.Trace.To) && !strings.HasPrefix(workflow.Text(step.Args["url"]), "{{"):
		return &workflow.Condition{URL: site.Of(m.Trace.To)}
	case !m.Trace.Changed && !m.sent() || m.Effect == tool.Read || m.is("each", "scroll", "hover"):
		return nil
	}
	c := &workflow.Condition{Changed: m.Trace.Changed, Sent: m.sent() && !l.isAutosaved(m)}
	if from, to := section(m.Trace.From), section(m.Trace.To); from != to && !m.inRow() && !sense.HasDigit(to) && l.paramIn(to) == nil && to != "/" &&
		m.target != nil && !m.target.Password && !workflow.IsTemplate(step.Target.Name+step.Target.NameContains) && !l.signsIn(m) {
		c.URL = to
	}
	if l.expectMessage(m, c); *c == (workflow.Condition{}) {
		return nil
	}
	return c
}

// section is the first part of an address's path.
func section(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	first, _, _ := strings.Cut(strings.TrimPrefix(parsed.Path, "/"), "/")
	return "/" + first
}

// notes are facts about the site that hold whatever the task is.
func (l *learner) notes() (notes []string) {
	for _, m := range l.moves {
		if m.target == nil || m.target.Name == "" || m.namedByData() || l.paramIn(m.target.Name) != nil {
			continue
		}
		name := view.Inline(m.target.Name, 40)
		switch i := slices.IndexFunc(m.Trace.Remarks, sense.Confirms); {
		case m.target.Dismisses:
			notes = append(notes, fmt.Sprintf("%q puts a banner away", name))
		case m.submits() && m.harmless() && !m.target.Password:
			notes = append(notes, fmt.Sprintf("typing into %q and Enter looks something up", name))
		case i >= 0 && l.paramIn(m.Trace.Remarks[i]) == nil:
			notes = append(notes, fmt.Sprintf("%q has worked when the page says %q", name, view.Inline(m.Trace.Remarks[i], 60)))
		case !m.harmless():
			notes = append(notes, fmt.Sprintf("%q finishes the job (%s)", name, m.Effect))
		case m.is("click") && m.Trace.From != m.Trace.To && !m.inRow() && m.Trace.Title != "" && l.paramIn(m.Trace.Title) == nil:
			notes = append(notes, fmt.Sprintf("%q leads to the page %q", name, view.Inline(m.Trace.Title, 60)))
		}
	}
	return notes
}
