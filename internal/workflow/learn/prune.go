package learn

import (
	"regexp"
	"slices"

	"errand/internal/data/sense"
	"errand/internal/page/view"
	"errand/tool"
)

// shortWait is the longest pause, in seconds, that a replay's own waiting makes needless.
const shortWait = 5

var wantsPicture = regexp.MustCompile(`(?i)screenshot|picture|capture|截图|截屏`)

// markSources finds the moves whose pages the answer came from.
func (l *learner) markSources() {
	if !l.asks {
		return
	}
	facts := slices.DeleteFunc(l.facts(), func(fact string) bool { return !sense.HasDigit(fact) && !sense.IsName(fact) })
	for _, m := range slices.Backward(l.moves) {
		before := len(facts)
		facts = slices.DeleteFunc(facts, func(fact string) bool { return sense.Holds(m.Output, fact) })
		m.informs = len(facts) < before
	}
}

// dropRetries drops the looks, and what was done again: a form that the page sent back, a field that was filled twice.
func (l *learner) dropRetries() {
	var kept []*move
	for i, m := range l.moves {
		later := l.moves[i+1:]
		switch {
		case m.Effect == tool.Read && !l.keepsRead(m, later):
			if m.informs && len(kept) > 0 {
				kept[len(kept)-1].informs = true
			}
		case m.is("scroll", "hover") && !l.Verbatim && (!m.Trace.Changed || m.inRow()): // a replay does these as it needs them
		case m.complained() && m.is("click", "press_key", "type") && slices.ContainsFunc(later, func(again *move) bool { return again.Tool == m.Tool && again.sameTarget(m) && !again.fills() }):
			if m.submits() {
				delete(m.Args, "submit")
				m.Effect, m.Trace.Loaded, m.Trace.Alerts, kept = tool.Interact, false, nil, append(kept, m)
			}
		default:
			kept = append(kept, m)
		}
	}
	l.moves = nil
	for i, m := range kept {
		if l.Verbatim && m.is("click") || !isRedone(m, kept[i+1:]) && !isIdle(m, kept[i+1:]) {
			l.moves = append(l.moves, m)
		}
	}
}

// keepsRead is true for a read that makes a file or a data set, that is waited on, or that the chore ends with.
func (l *learner) keepsRead(m *move, later []*move) bool {
	last := !slices.ContainsFunc(later, func(next *move) bool { return next.Effect != tool.Read || next.Tool == m.Tool })
	switch seconds, _ := m.Args["time"].(float64); {
	case m.is("wait_for"):
		return m.text("text")+m.text("textGone") != "" || seconds > shortWait
	case m.is("take_screenshot"):
		return m.text("filename") != "" || wantsPicture.MatchString(l.Request) || l.Request == "" && last
	case m.is("extract") && len(m.Trace.Files) == 0 && m.text("name") == "" && len(later) > 0 && later[0].is("each"):
		return false // it was a look at the rows, whose data set the next move replaces
	case m.is("look") && m.text("expect") != "":
		return true
	case m.is("map", "page_tools"):
		return false
	case m.is("snapshot", "find"):
		return len(m.Trace.Files) > 0 || l.Request == "" && len(later) == 0 && (m.target != nil || m.is("find"))
	}
	return len(m.Trace.Files) > 0 || m.is("extract", "data", "compare", "observe") || m.informs || last && l.Request == ""
}

// isRedone is true for a field that gets another value before anything else happens.
func isRedone(m *move, later []*move) bool {
	if !m.fills() && (!m.is("click") || m.Trace.Opened || !m.harmless()) {
		return false
	}
	for _, next := range later {
		if next.sameTarget(m) && (next.fills() || next.submits()) && next.text("replace") == "" {
			return true
		}
		if !next.fills() {
			break
		}
	}
	return false
}

// isIdle is true for a click on a blank part, or on a text or a link that did nothing. A button may have done what does not show.
func isIdle(m *move, later []*move) bool {
	if len(later) > 0 && later[0].is("file_upload") { // it has opened the file chooser, which is no part of the page
		return false
	}
	if m.is("click") && m.target.Role == view.RoleText && m.target.Name == "" && len(m.target.Attributes) == 0 {
		return true
	}
	return m.is("click") && !m.Trace.Changed && !m.Trace.Unseen && m.Trace.Writes == nil && m.harmless() && m.target.Role != "button" && !m.inRow() && (len(later) == 0 || !later[0].is("press_key"))
}

// onlyBrowses is true for a move that leaves the site as it was.
func (m *move) onlyBrowses() bool {
	if m.informs || !m.harmless() || m.Trace.Redirected || len(m.Trace.Files) > 0 || m.Trace.Workflow != "" {
		return false
	}
	if m.is("navigate", "navigate_back", "navigate_forward", "go_forward", "reload", "hover", "scroll", "wait_for") {
		return true
	}
	if m.target == nil || m.Trace.From == m.Trace.To {
		return false
	}
	commands := sense.Commands(m.target.Name)
	return m.submits() && (m.target.Role == "searchbox" || slices.Contains(commands, "search")) ||
		m.is("click") && m.target.Link != "" && (m.namedByData() || sense.Leads(m.target.Name))
}

// dropDeadEnds drops what led back to where it began, and what an address took the place of.
func (l *learner) dropDeadEnds() {
	l.dropPaging()
	if l.Verbatim {
		return
	}
	var kept []*move
	for _, m := range l.moves {
		// The page that the person started a request on stays, since a later request may start on another.
		floor := len(kept)
		for floor > 0 && kept[floor-1].onlyBrowses() && (floor > 1 || l.Request == "") {
			floor--
		}
		opener := len(kept) - 1
		for opener > 0 && kept[opener].fills() && kept[opener].target.Dialog {
			opener--
		}
		back := slices.IndexFunc(kept[floor:], func(earlier *move) bool { return earlier.Trace.From == m.Trace.To })
		switch {
		case m.onlyBrowses() && back >= 0 && floor+back > 0 && !m.is("wait_for", "hover", "scroll"):
			kept = kept[:floor+back]
		case m.is("navigate"):
			kept = append(kept[:floor], m)
		case opener >= 0 && m.cancels(kept[opener]):
			kept = kept[:opener]
		default:
			kept = append(kept, m)
		}
	}
	l.moves = kept
}

// cancels is true when the move backs out of the dialog that another opened.
func (m *move) cancels(opener *move) bool {
	if !opener.Trace.Opened || !opener.is("click") || opener.informs || opener.Trace.Loaded {
		return false
	}
	if m.is("handle_dialog") {
		return m.Args["accept"] == false
	}
	return m.is("click") && m.target.Dialog && m.harmless() && slices.Equal(sense.Commands(m.target.Name), []string{"cancel"})
}
