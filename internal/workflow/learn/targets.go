package learn

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"errand/internal/data/sense"
	"errand/internal/page/view"
	"errand/internal/workflow"
)

// namedByData is true when the target's name is one of its row's texts, such as the subject of a message.
func (m *move) namedByData() bool { return isData(m.target) }

func isData(s *view.Observation) bool {
	return s.Record && slices.ContainsFunc(s.Texts, func(t view.RowText) bool { return t.Text == s.Name }) && (!s.Twins || !sense.IsCommand(s.Name))
}

// distinctiveText is the text that best tells a row from the others: its own name if that is data, else one with words that no other row has.
func distinctiveText(s *view.Observation) (best view.RowText, unique bool) {
	rank := func(t view.RowText) int {
		score := 0
		for _, good := range []bool{t.Rows == 1, !sense.IsCommand(t.Text) && !datelike.MatchString(t.Text), strings.ContainsFunc(t.Text, func(r rune) bool { return r > '9' }), t.Text == s.Name} {
			if score *= 2; good {
				score++
			}
		}
		return score
	}
	for i, t := range s.Texts {
		if i == 0 || rank(t) > rank(best) {
			best = t
		}
	}
	return best, best.Rows == 1
}

// inferChoice makes a parameter of the row, the link or the option that was chosen.
func (l *learner) inferChoice(m *move) {
	s := m.target
	switch {
	case !l.infers():
	case m.inRow() && l.Request == "":
		if text, _ := distinctiveText(s); s.Record && !l.pinsRow(s) {
			l.infer(text.Text, cmp.Or(text.Column, "row"))
		}
	case m.inRow():
		for _, t := range s.Texts {
			if !l.pinsRow(s) || sense.Holds(l.Request, t.Text) && len(t.Text) > 2 && (t.Text != s.Name || isData(s)) {
				l.infer(sense.CommonPhrase(l.Request, t.Text), cmp.Or(t.Column, "row"))
			}
		}
	case l.Request == "":
	case slices.Contains([]string{"radio", "checkbox", "option"}, s.Role):
		l.infer(s.Name, cmp.Or(s.Within, s.Near, "choice"))
	case s.Link != "" && len(s.Texts) > 0 && !slices.Contains([]string{"nav", "aside", "footer"}, s.Near) && sense.CommonPhrase(l.Request, s.Name) == s.Name:
		l.infer(s.Name, "link")
	}
}

// pinsRow is true when a parameter stands in a text that only this row has.
func (l *learner) pinsRow(s *view.Observation) bool {
	return slices.ContainsFunc(s.Texts, func(t view.RowText) bool { return t.Rows == 1 && l.paramIn(t.Text) != nil })
}

// paramIn returns the parameter that is the text, or else the longest that stands in it, or nil.
func (l *learner) paramIn(text string) (best *param) {
	if p := l.whole(text, ""); p != nil && (!p.isTrivial() || !l.isEntered(p)) {
		return p
	}
	for _, p := range l.params {
		if !p.hidden && (!p.isTrivial() || !l.isEntered(p)) && sense.Holds(text, p.text) && (best == nil || len(p.text) > len(best.text)) {
			best = p
		}
	}
	return best
}

// describeTarget writes an observation as a target that follows the parameters.
func (l *learner) describeTarget(s *view.Observation) *view.Description {
	if s == nil {
		return nil
	}
	d := s.Description
	d.Name, d.Near, d.Within = workflow.Literal(d.Name), l.mention(d.Near), workflow.Literal(d.Within)
	d.After = l.mention(d.After)
	if p := l.paramIn(s.Within); p != nil && !p.isTrivial() {
		d.Within, d.Attributes, d.Beside = p.slot(), nil, nil
		p.uses++
	}
	d.Beside = slices.DeleteFunc(slices.Clone(d.Beside), func(label string) bool { return l.paramIn(label) != nil })
	d.Attributes = maps.Clone(d.Attributes)
	maps.DeleteFunc(d.Attributes, func(name, value string) bool {
		return (s.Twins || s.Record) && slices.Contains([]string{"href", "value", "id"}, name) || slices.ContainsFunc(l.params, func(p *param) bool { return !p.isTrivial() && sense.Holds(value, p.text) })
	})
	isField := !slices.Contains([]string{"button", "link", "radio", "checkbox", "option", "tab", "treeitem", "clickable", view.RoleText}, d.Role) && !strings.HasPrefix(d.Role, "menuitem")
	p, command := l.paramIn(s.Name), sense.IsCommand(s.Name)
	switch {
	case s.Twins || s.Record:
		l.describeRow(s, &d)
	case p != nil && !isField && (p.given || !command) && (!l.isEntered(p) || !s.Checkable && !command):
		l.nameBy(p, s, &d)
	case s.Link != "" && len(s.Texts) > 0 && l.Request != "" && !command && !sense.Shares(l.Request, s.Name):
		l.limit(SameRequest, "")
	}
	return &d
}

// nameBy has a parameter say what the target is called. What else was noted of it goes for that value alone.
func (l *learner) nameBy(p *param, s *view.Observation, d *view.Description) {
	p.uses++
	d.Attributes, d.Beside, d.Strict, d.Nth, d.Of, d.After = nil, nil, false, 0, 0, ""
	if s.Result != nil && l.isEntered(p) {
		d.Attributes, d.Strict = s.Result, true
	}
	d.Name = p.slot()
	if sense.Fold(s.Name) == sense.Fold(p.text) {
		return
	}
	phrases := s.Phrases
	if phrases == nil {
		phrases = []string{s.Name}
	}
	leads := strings.HasPrefix(sense.Fold(s.Name), sense.Fold(p.text)) && view.StandsAlone(phrases, p.text)
	if isEntry := isData(s) || s.Role == "option" || leads && !sense.Alters(s.Name); len(sense.Commands(s.Name)) > 0 && !isEntry {
		d.Name = l.slotted(s.Name, func(other *param) bool { return other == p }, false)
		return
	}
	d.Name = ""
	d.NameContains, d.Alone = wordsOf(p, phrases)
}

// wordsOf returns the words by which a label is known that has more than a parameter's value, and whether they stand
// alone. They do where the value is a whole name, as in "Larch (3 left)" and "Larch in stock". They do not where it is
// only a word of one, as in "Larch Lane" and "Your larch is ready".
func wordsOf(p *param, phrases []string) (words string, alone bool) {
	if view.StandsAlone(phrases, p.text) {
		return p.slot(), true
	}
	for _, phrase := range phrases {
		at := sense.Index(phrase, p.text)
		if at == nil || sense.HasDigit(p.text) || view.AttachedBefore(phrase[:at[0]]) != "" {
			continue
		}
		if rest := view.AttachedAfter(phrase[at[1]:]); !strings.ContainsFunc(rest, unicode.IsUpper) {
			return p.slot() + workflow.Literal(rest), true
		}
	}
	return p.slot(), false
}

func (l *learner) describeRow(s *view.Observation, d *view.Description) {
	pinned, named := l.pinsRow(s), false
	var own *param
	// alone is true while each value is a whole name in its row, and guards when another row's may only begin with it.
	alone, guards := true, false
	for _, t := range s.Texts {
		p := l.paramIn(t.Text)
		// Where one value settles the row, another that was typed elsewhere stands in it by chance.
		if p == nil || pinned && t.Rows > 1 && l.isEntered(p) || slices.Contains(slices.Concat(d.Row, d.RowContains), p.slot()) {
			continue
		}
		if p.uses++; sense.Fold(t.Text) == sense.Fold(p.text) {
			d.Row = append(d.Row, p.slot())
			alone, guards = alone && t.Phrase == "", guards || l.isEntered(p)
		} else {
			words, isWhole := wordsOf(p, []string{cmp.Or(t.Phrase, t.Text)})
			if words != p.slot() && !l.isEntered(p) {
				words, isWhole = p.slot(), false
			}
			d.RowContains, alone, guards = append(d.RowContains, words), alone && isWhole, true
		}
		if named = true; t.Text == s.Name {
			own = p
		}
	}
	d.Alone = alone && guards
	text, unique := distinctiveText(s)
	switch {
	case named && !pinned && len(d.Row)+len(d.RowContains) == 1:
		l.limit(ThatDay, "several rows fitted when %s was chosen: a replay stops unless there is just one", d)
	case named:
	case s.Field != "": // the row is a part of a form, whose texts come and go
		d.After = workflow.Literal(s.Field)
		return
	case unique:
		d.Row = []string{workflow.Literal(text.Text)}
	default:
		for _, t := range s.Texts[:min(len(s.Texts), 4)] {
			d.Row = append(d.Row, workflow.Literal(t.Text))
		}
	}
	if !named && l.Request != "" && !sense.Holds(l.Request, text.Text) {
		l.limit(ThatDay, "the request does not say why the row %q was chosen: a replay looks for that same row", view.Inline(text.Text, 60))
	}
	switch rest := withoutTexts(s); {
	case own != nil:
		l.nameBy(own, s, d)
		d.Alone = d.Alone && alone
	case !named:
	case isData(s) && (s.Header != "" || s.Role == "link"):
		d.Name, d.Column, d.Beside, d.Attributes = "", s.Header, nil, nil
	case isData(s): // a text of a card, which is as well clicked on the text that it is known by
		d.Name, d.NameContains, d.Role, d.Beside, d.Attributes = "", slices.Concat(d.Row, d.RowContains)[0], view.RoleText, nil, nil
	case rest != s.Name: // as in "Delete the order of Ann"
		d.Name, d.NameContains, d.Beside, d.Attributes, d.Alone = "", workflow.Literal(rest), nil, nil, false
	}
}

// withoutTexts is what a name says before any text of its row, or else after them.
func withoutTexts(s *view.Observation) string {
	name := s.Name
	for _, t := range s.Texts {
		if at := sense.Index(name, t.Text); at != nil && t.Rows == 1 {
			name = cmp.Or(strings.Trim(name[:at[0]], " :：\"“#"), strings.Trim(name[at[1]:], " :：\"”"))
		}
	}
	return name
}

// Target describes what the person has pointed at, so that it follows the parameters whose values it shows.
func Target(observed view.Observation, params map[string]any) view.Description {
	l := newLearner(Lesson{Params: params})
	l.declareParams()
	return *l.describeTarget(&observed)
}
