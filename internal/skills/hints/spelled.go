package hints

import (
	"regexp"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/page/view"
)

var (
	clauseEnd = regexp.MustCompile(`(?i)\b(and|then)\b|[,;.](\s|$)|[，；。、\n]|然后|并且?|再`)
	pressing  = regexp.MustCompile(`(?i)\b(press|tap)\b|点|按`)
	// repeating is in a task that may need one control several times running.
	repeating = regexp.MustCompile(`(?i)\b(twice|times|again|until|all|each|every)\b|次|直到|所有|全部|每`)
)

// KeepToSpelledSteps is for the smallest models, which wander from what a task names and do not know when to stop. Where a task
// spells out its steps, they are offered only the controls of the next one, and Fulfilled tells when it is over.
func (s *Skill) KeepToSpelledSteps() { s.spellsOut = true }

// spelledSteps are the clauses of a task that says what to click and fill in, and asks nothing.
func (s *Skill) spelledSteps() []string {
	task, bare := s.plan.task, sense.Unquoted(s.plan.task)
	if !s.spellsOut || !s.plan.isPlain() || repeating.MatchString(bare) || sense.Asks(task, true) ||
		!entering.MatchString(bare) && !pointing.MatchString(bare) && !pressing.MatchString(bare) {
		return nil
	}
	for _, part := range sense.Quoted(task) {
		task = strings.ReplaceAll(task, part, inOneClause(part))
	}
	return slices.DeleteFunc(clauseEnd.Split(task, -1), func(clause string) bool { return len(sense.Words(clause)) == 0 })
}

// awaited returns the next step and the controls that it names. Over is true once all steps have been taken.
func (s *Skill) awaited() (next string, named []*view.Element, over bool) {
	steps, used := s.spelledSteps(), s.plan.used
	for _, step := range steps {
		var taken []string
		for len(used) > 0 && (sense.Holds(step, used[0]) || taken == nil && alludes(step, used[0])) && !slices.Contains(taken, used[0]) {
			taken, used = append(taken, used[0]), used[1:]
		}
		named = slices.DeleteFunc(s.shown(), func(e *view.Element) bool {
			return e.Name() == "" || e.Disabled() || !sense.Holds(step, e.Name()) || taken != nil && !e.IsField() ||
				slices.ContainsFunc(taken, func(name string) bool { return sense.Holds(name, e.Name()) })
		})
		if taken == nil && len(named) == 0 {
			named = slices.DeleteFunc(s.shown(), func(e *view.Element) bool { return !e.IsField() || e.Disabled() || !alludes(step, e.Name()) })
		}
		if taken == nil || len(named) > 0 {
			return step, named, false
		}
	}
	return "", nil, steps != nil
}

// alludes is true if a step says to fill something in, and has a word of a field's name.
func alludes(step, name string) bool {
	step = sense.Unquoted(step)
	said := sense.Keywords(entering.ReplaceAllString(step, " "))
	return entering.MatchString(step) && slices.ContainsFunc(sense.Keywords(name), func(word string) bool { return slices.Contains(said, word) })
}

// dictated are the texts that the next step quotes, if it has one for each control whose whole name it has.
func (s *Skill) dictated() []string {
	step, named, _ := s.awaited()
	texts := slices.DeleteFunc(sense.Quoted(s.plan.task), func(text string) bool {
		return !strings.Contains(step, inOneClause(text)) || slices.ContainsFunc(named, func(e *view.Element) bool { return strings.EqualFold(e.Name(), text) })
	})
	if len(named) == 0 || len(texts) < len(named) && sense.Holds(step, named[0].Name()) {
		return nil
	}
	return texts
}

func inOneClause(text string) string { return clauseEnd.ReplaceAllString(text, " ") }

// use notes a control that has been clicked or given a value.
func (s *Skill) use(e *view.Element) {
	if !s.spellsOut || s.plan.task == "" {
		return
	}
	if _, named, _ := s.awaited(); slices.ContainsFunc(named, func(other *view.Element) bool { return other.ID() == e.ID() }) {
		s.plan.used = append(s.plan.used, e.Name())
	} else if e != s.Page().Next() && !repeating.MatchString(s.plan.task) {
		s.now.toggled = e.Ref()
	}
}

// Fulfilled names the controls that were used, once they are all that the task asks for. It is empty if code cannot tell.
func (s *Skill) Fulfilled() string {
	if _, _, over := s.awaited(); !over || s.Unfinished() {
		return ""
	}
	return "✓ " + strings.Join(s.plan.used, ", ")
}
