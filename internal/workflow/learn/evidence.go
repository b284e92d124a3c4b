package learn

import (
	"fmt"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/page/trace"
	"errand/internal/workflow"
	"errand/tool"
)

// unmistakable are the commands that no other step can stand in for.
var unmistakable = []string{"delete", "archive", "star", "reply", "forward", "approve", "reject", "buy", "subscribe", "block", "share", "cancel", "submit", "send"}

// Doubt says why the journal does not bear out that the request was done. It is empty if it does.
func (lesson Lesson) Doubt() string {
	l := newLearner(lesson)
	if err := l.readCalls(); err != nil || l.Reach == ThatDay {
		return "a step failed, or none was taken"
	}
	seen, done := lesson.Seen, ""
	for _, m := range l.moves {
		if !m.is("look") { // that is a model's word
			seen += m.Output + "\n"
		}
	}
	l.dropRetries()
	l.dropDeadEnds()
	var last *move
	for i, m := range l.moves {
		idle := m.is("click") && !m.Trace.Changed && m.target != nil && m.target.Role == "text" // it has only pointed at some words
		if m.Effect != tool.Read && !idle && (i > 0 || !m.is("navigate")) || len(m.Trace.Files) > 0 {
			last, done = m, done+m.allWords()+"\n"
		}
		if m.Effect == tool.Delete && !slices.Contains(sense.Commands(l.Request), "delete") && !sense.Shares(l.Request, m.allWords()) {
			return "something was deleted, which the request does not ask for"
		}
	}
	if l.asks {
		facts := l.facts()
		if i := slices.IndexFunc(facts, func(fact string) bool {
			return (sense.HasDigit(fact) || sense.IsName(fact)) && !sense.Holds(seen, fact)
		}); i >= 0 {
			return fmt.Sprintf("no page showed %q", facts[i])
		}
		if !slices.ContainsFunc(facts, func(fact string) bool { return sense.Holds(seen, fact) }) {
			return "the answer has nothing from a page"
		}
		return ""
	}
	switch {
	case last == nil:
		return "nothing was done"
	case last.complained() || last.Trace.Failures > 0:
		return "the page reported an error"
	case !last.Trace.Changed && last.Trace.Writes == nil && len(last.Trace.Files) == 0 && last.Trace.Workflow == "":
		return "the last step changed nothing"
	case last.is("type") && last.fills(), last.Trace.Opened && last.harmless() && last.is("click"):
		return "a form or a dialog was left open"
	}
	for _, value := range sense.Values(l.Request) {
		if !sense.Holds(done, value) && !strings.Contains(done, value) && !datelike.MatchString(done) {
			return fmt.Sprintf("no step used %q", value)
		}
	}
	for _, command := range sense.Commands(sense.Unquoted(l.Request)) {
		if slices.Contains(unmistakable, command) && !slices.Contains(sense.Concepts(done), command) {
			return "no step was seen to " + command
		}
	}
	if !last.showsSuccess(l.Request) {
		return "the page did not show that it worked"
	}
	return ""
}

// showsSuccess is true when a move's outcome speaks for itself: the page confirms it, shows something that
// the request names, or has only lost what was to go. That it has changed is not enough.
func (m *move) showsSuccess(request string) bool {
	if slices.ContainsFunc(m.Trace.Writes, trace.Write.ShowsWhatItDid) {
		return true
	}
	if m.is("each") || len(m.Trace.Files) > 0 || m.Trace.Workflow != "" || slices.ContainsFunc(m.Trace.Remarks, sense.Confirms) {
		return true
	}
	lines := strings.Split(m.Output, "\n")[1:] // the first is errand's own
	if slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, "+ ") && sense.Confirms(sense.Unquoted(line)) }) {
		return true
	}
	shown := strings.ToLower(strings.Join(slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return strings.HasPrefix(line, "- ") }), "\n"))
	return len(lines) > 0 && shown == "" || slices.ContainsFunc(append(sense.Keywords(request), sense.Values(request)...), func(word string) bool {
		return sense.Holds(shown, word) && (m.Trace.Loaded || !sense.Holds(m.Trace.Title, word))
	})
}

// Objection is a Doubt that the agent can mend, as it should be told of it. With any other, going on
// could do twice what has been done, so it is empty.
func (lesson Lesson) Objection() string {
	switch doubt := lesson.Doubt(); {
	case slices.ContainsFunc(lesson.Calls, func(c Call) bool { return c.Failed && !c.Effect.Harmless() }): // the person may have said no
	case strings.HasPrefix(doubt, "no page showed") && wantsAnswer(lesson.Request, false):
		return doubt + ": answer with what the pages say"
	case doubt == "nothing was done" && len(sense.Commands(sense.Unquoted(lesson.Request))) > 0 && !sense.Leads(sense.Unquoted(lesson.Request)):
		return "nothing has been done on the page yet"
	case doubt == "the page reported an error":
		return doubt
	}
	return ""
}

// allWords is all the words of a move.
func (m *move) allWords() string {
	words := []string{string(m.Effect), m.Trace.Workflow, workflow.Inline(m.Args), strings.Join(m.Trace.Remarks, " "), m.Trace.Title}
	if m.target != nil {
		words = append(words, m.target.Name, m.target.Within)
		for _, t := range m.target.Texts {
			if !sense.IsCommand(t.Text) {
				words = append(words, t.Text)
			}
		}
	}
	return strings.Join(words, " ")
}
