package learn

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/guard"
	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/internal/workflow"
	"errand/tool"
)

// entry is the move's part in giving a field its value. It is empty if it has none.
func (m *move) entry() trace.Entry {
	if m.Trace.Changes == nil || m.Trace.Changes.Entry == nil || m.joined {
		return trace.Entry{}
	}
	return *m.Trace.Changes.Entry
}

// joinEntries makes one move of the clicks and keys that gave a field its value. Tomorrow the field may hold
// something else to begin with, and its list or its calendar may open at another place.
func (l *learner) joinEntries() {
	for at := 0; at < len(l.moves); at++ {
		entry := l.moves[at].entry()
		if entry.Kind == "" || entry.Kind == trace.Closed {
			continue
		}
		from, to := l.spanOf(at)
		var joined []*move
		switch run := l.moves[from:to]; entry.Kind {
		case trace.Ticked:
			joined = tick(run[0])
		case trace.Dialled:
			joined = l.dial(run)
		case trace.Chose, trace.Removed:
			joined = l.choose(run)
		default:
			joined = l.pickDates(run)
		}
		if at = to - 1; joined != nil {
			l.moves, at = slices.Replace(l.moves, from, to, joined...), from+len(joined)-1
		}
	}
}

// spanOf returns the moves from the one that turned to a field, up to the last that did something for it.
func (l *learner) spanOf(at int) (from, to int) {
	since := l.moves[at].entry().Since
	from, to = at, at+1
	if l.moves[at].entry().Kind == trace.Ticked {
		return from, to
	}
	for i := at; i >= 0 && since != 0; i-- {
		if l.moves[i].entry().Serial == since {
			from = i
			break
		}
	}
	for i := to; i < len(l.moves); i++ {
		entry := l.moves[i].entry()
		if entry.Serial != 0 && entry.Serial <= l.moves[at].entry().Serial {
			break // another session has counted afresh
		}
		inCalendar := entry.Kind == trace.Turned || entry.Kind == trace.PickedDay
		if since != 0 && entry.Since == since || since == 0 && entry.Since == 0 && inCalendar && i == to {
			to = i + 1
		}
	}
	return from, to
}

// setTo returns the move that does what a run did, by one call on its field. It is nil if that would lose something.
func setTo(run []*move, field *view.Observation, name string, args map[string]any) *move {
	first, last := run[0], run[len(run)-1]
	joined := &move{Call: last.Call, target: field, joined: true}
	joined.Tool, joined.Args, joined.Effect = name, args, tool.Interact
	joined.Trace.From, joined.Trace.Changed, joined.Trace.Opened = first.Trace.From, true, false
	joined.Trace.Writes, joined.Trace.Effects = nil, nil
	for _, m := range run {
		opensOddly := m == first && m.is("click") && len(m.Args) > 0 && m.entry().Kind != trace.Dialled
		isOdd := opensOddly || len(m.Trace.Files) > 0 || m.Trace.Loaded || m.Trace.Workflow != ""
		isInput := m.is("click", "type", "set", "select_option", "press_key", "scroll", "hover") || m.Effect == tool.Read
		if isOdd || !isInput || !m.harmless() && m.Effect != tool.Send {
			return nil
		}
		if !m.harmless() {
			joined.Effect = guard.MoreSevere(joined.Effect, m.Effect)
		}
		joined.Trace.Writes = append(joined.Trace.Writes, m.Trace.Writes...)
		joined.Trace.Effects = append(joined.Trace.Effects, m.Trace.Effects...)
	}
	return joined
}

// only is nil for nil.
func only(m *move) []*move {
	if m == nil {
		return nil
	}
	return []*move{m}
}

// tick is for a click that has turned something on or off. Tomorrow it may be so already, and a click would undo it.
func tick(click *move) []*move {
	entry := click.entry()
	field := *entry.Field
	joined := setTo([]*move{click}, &field, "browser_set", map[string]any{"value": entry.After[0]})
	if joined != nil && !field.Checkable {
		joined.pressed, field.Checkable = true, true
	}
	return only(joined)
}

// dial is for a slider or a stepper. To raise a number that was there is not to set it, unless the task names the result.
func (l *learner) dial(run []*move) []*move {
	entry := run[len(run)-1].entry()
	if entry.Kind != trace.Dialled {
		return nil
	}
	start, _ := strconv.ParseFloat(entry.Before[0], 64)
	isNamed := l.whole(entry.After[0], "") != nil || sense.Holds(l.Request, entry.After[0])
	isFresh := (start == 0 || start == 1) && !slices.ContainsFunc(run, (*move).writes)
	if !isNamed && !isFresh && entry.Field.Role != "slider" {
		return nil
	}
	return only(setTo(run, entry.Field, "browser_set", map[string]any{"value": entry.After[0]}))
}

// choose is for a list, however it was searched or scrolled.
func (l *learner) choose(run []*move) []*move {
	var last trace.Entry
	var picked []string
	var search *move
	for i, m := range run {
		switch entry := m.entry(); {
		case entry.Kind == trace.Chose:
			name := l.optionName(entry)
			if name == "" {
				return nil // the list's tool could not tell it from another
			}
			last, picked = entry, append(picked, name)
		case entry.Kind == trace.Removed:
			last = entry
		case entry.Kind == trace.Closed && !m.onlyCloses():
			return l.chooseBefore(run, i)
		case m.submits(), m.text("key") == "Enter" && entry.Kind == "" && i > 0:
			return nil // it may have made an option of what was typed
		case m.is("type"):
			if search != nil && !search.sameTarget(m) {
				return nil // it is a form, and no list
			}
			search = m
		case i > 0 && m.is("click") && entry.Kind == "" && !m.sameTarget(run[0]) && !m.typesInto():
			return nil // such as a branch that was opened
		}
	}
	if last.Field == nil || search != nil && !searches(search, last.Field, picked) {
		return nil
	}
	args := map[string]any{"values": anyOf(picked[max(0, len(picked)-1):])}
	if last.Multiple {
		args = l.chooseSeveral(last, picked)
	}
	joined := setTo(run, nameless(last), "browser_select_option", args)
	if joined != nil {
		joined.unshown = last.Multiple || !sense.Holds(strings.Join(last.After, "\n"), workflow.Text(args["values"]))
		joined.several = last.Multiple
	}
	return only(joined)
}

// searches is true for typing that has only narrowed a list. In what a button has opened, it may be a value of its own.
func searches(typing *move, field *view.Observation, picked []string) bool {
	isFound := func(name string) bool { return strings.Contains(sense.Fold(name), sense.Fold(typing.text("text"))) }
	return field.Role == "combobox" || field.Role == typing.target.Role || slices.ContainsFunc(picked, isFound)
}

// chooseBefore is choose where the list was put away by a move that has done more, which is kept. A button in the
// list would be gone by then, so with that all the moves are kept.
func (l *learner) chooseBefore(run []*move, closing int) []*move {
	if !run[closing].is("press_key") {
		return nil
	}
	joined := l.choose(run[:closing])
	if joined == nil {
		return nil
	}
	return append(joined, run[closing:]...)
}

// onlyCloses is true for a move that has put a list or a calendar away, and has done nothing else.
func (m *move) onlyCloses() bool {
	if !m.harmless() || len(m.Trace.Writes) > 0 || m.Trace.From != m.Trace.To {
		return false
	}
	if m.is("press_key") {
		return true
	}
	field := m.entry().Field
	return m.is("click") && (m.target.Role == view.RoleText || m.target.Name == "" || m.target.Role == field.Role && m.target.Role != "button")
}

// typesInto is true for a click into a field.
func (m *move) typesInto() bool {
	return slices.Contains([]string{"textbox", "searchbox", "combobox"}, m.target.Role)
}

// optionName is the name to choose an option by. It is empty if a value of the task is only a part of each.
func (l *learner) optionName(entry trace.Entry) string {
	for _, name := range entry.Names {
		if l.whole(name, "") != nil {
			return name
		}
	}
	if len(entry.Names) == 0 {
		return ""
	}
	if p := l.paramIn(entry.Names[0]); p != nil && l.entering(p.text) == nil || p != nil && view.StandsAlone(entry.Names, p.text) {
		return ""
	}
	return entry.Names[0]
}

// chooseSeveral returns the arguments for a list that takes several options. It is set to what it held in the end,
// unless the teacher left alone something that was there: another record will have other choices to leave alone.
func (l *learner) chooseSeveral(last trace.Entry, picked []string) map[string]any {
	var values, removed []string
	keeps := false
	for _, item := range last.After {
		at := slices.IndexFunc(picked, func(name string) bool { return name == item })
		if at < 0 {
			at = slices.IndexFunc(picked, func(name string) bool { return strings.HasPrefix(item, name+" ") })
		}
		switch {
		case at >= 0:
			values = append(values, picked[at])
		case l.whole(item, "") != nil:
			values = append(values, item)
		default:
			keeps = true
		}
	}
	slices.SortStableFunc(values, func(a, b string) int { return cmp.Compare(slices.Index(picked, a), slices.Index(picked, b)) })
	args := map[string]any{"values": anyOf(values)}
	if !keeps {
		return args
	}
	for _, item := range last.Before {
		if !slices.Contains(last.After, item) {
			removed = append(removed, item)
		}
	}
	if args["keep"] = true; removed != nil {
		args["remove"] = anyOf(removed)
	}
	return args
}

// nameless is the field without its name, if that is only what it held and something else says which it is.
func nameless(entry trace.Entry) *view.Observation {
	field := *entry.Field
	if field.Name == strings.Join(entry.Before, " ") && len(field.Attributes) > 0 {
		field.Name = ""
	}
	return &field
}

func anyOf(texts []string) []any {
	items := []any{}
	for _, text := range texts {
		items = append(items, text)
	}
	return items
}

// inferLists makes one parameter of the options that were chosen in a list that takes several.
func (l *learner) inferLists() {
	for _, m := range l.moves {
		values, _ := m.Args["values"].([]any)
		isFree := func(value any) bool {
			text := workflow.Text(value)
			return l.whole(text, "") == nil && (l.Request == "" || sense.Holds(l.Request, text))
		}
		isList := m.is("select_option") && (m.several || len(values) > 1) && len(values) > 0
		if !l.infers() || !isList || slices.ContainsFunc(values, func(value any) bool { return !isFree(value) }) {
			continue
		}
		list := l.freeName(m.target.Name)
		for i, value := range values {
			l.params = append(l.params, &param{name: list + "[" + strconv.Itoa(i) + "]", text: workflow.Text(value), list: list})
		}
	}
}

// foldList has a step that chooses all the items of a list choose the list, however long that is on another day.
func (l *learner) foldList(step *workflow.Step) {
	values, _ := step.Args["values"].([]any)
	for _, p := range l.params {
		if p.list == "" || !slices.Contains(values, any(p.slot())) {
			continue
		}
		rest, isWhole := slices.Clone(values), true
		for _, item := range l.params {
			if item.list == p.list {
				isWhole = isWhole && slices.Contains(values, any(item.slot()))
				rest = slices.DeleteFunc(rest, func(value any) bool { return value == item.slot() })
			}
		}
		if isWhole && len(rest) == 0 {
			step.Args["values"] = "{{" + workflow.Reference(p.list) + "}}"
		} else if isWhole { // the tool takes several options in one value, one to a line
			step.Args["values"] = append(rest, "{{join("+workflow.Reference(p.list)+", '\\n')}}")
		}
		return
	}
}
