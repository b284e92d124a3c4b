package undo

import (
	"slices"

	"errand/internal/page/trace"
	"errand/internal/skills/mail"
	"errand/tool"
)

// readSwitch reads a click on a control that turns itself back: one that is on or off in a row, or a button whose label
// has become its opposite. It is false for any other call.
func (r *reader) readSwitch(call Call, last *control) bool {
	switch {
	case last == nil, call.Tool == mail.CommandTool, call.Effect != tool.Send && siteEffects[call.Effect] != "":
		return false
	case last.Toggle && last.row != nil && last.row.before.Mail && sendingOf(call) == taken:
		return r.readSelfSaving(call, nil)
	case last.Kind != trace.Press || !areOpposites(last.Control.Name, last.Renamed):
		return false
	}
	field := *last
	field.Before, field.After = field.Control.Name, field.Renamed
	r.addEdit(call, r.newEdit(call, r.route, []control{field}, nil, last.Form))
	return true
}

// readMarks reads the rows that have become read, starred or the opposite. It is false if there are none.
func (r *reader) readMarks(call Call) (found bool) {
	for _, change := range call.Trace.Changes.Rows {
		before, after := change.Before, change.After
		if before.Unread != after.Unread {
			r.addMark(call, change, "unread")
			found = true
		}
		if before.Starred != after.Starred && sendingOf(call) != nothing {
			r.addMark(call, change, "starred")
			found = true
		}
	}
	// A command that deletes or replies opens its message first.
	return found && (siteEffects[call.Effect] == "" || call.Effect == tool.Send && !sends(lastLabel(call)))
}

func (r *reader) addMark(call Call, change trace.RowChange, state string) {
	m := &mark{route: r.route.toList(change.List), row: refOf(change), state: state}
	if m.row.hasTwins() {
		r.leave(call, errRowTwins.Error())
		return
	}
	if change.Gone && call.Trace.Changes.Move == nil {
		return // there is no row left to mark
	}
	for at, earlier := range slices.Backward(r.changes) {
		if other, ok := earlier.reversal.(*mark); ok && other.state == state && other.row.after.Is(change.Before) {
			if other.was() != m.was() { // the two cancel out
				r.changes = slices.Delete(r.changes, at, at+1)
				return
			}
			break
		}
	}
	r.add(call, m)
}

// readMoves reads the rows that a call has put into another folder. It is false if there are none.
func (r *reader) readMoves(call Call) bool {
	changes := call.Trace.Changes
	if changes.Move == nil || call.Effect != tool.Send && siteEffects[call.Effect] != "" {
		return false
	}
	var moves []*move
	for _, change := range changes.Rows {
		if change.Gone || change.Left {
			moves = append(moves, &move{route: r.route.toList(change.List), row: refOf(change), Move: *changes.Move})
		}
	}
	if len(changes.Rows) == 0 && r.opened != nil { // it was done on the message's own page
		moves = append(moves, &move{route: r.opened.list, row: r.opened.rowRef, Move: *changes.Move})
	}
	if len(moves) == 0 {
		return false
	}
	r.opened, r.draft = nil, draft{}
	if changes.Move.From == "" {
		r.leave(call, "the page did not show which folder was open")
		return true
	}
	r.readMarks(call)
	for _, m := range moves {
		for _, earlier := range r.changes {
			if marked, ok := earlier.reversal.(*mark); ok && marked.row.after.Is(m.row.after) {
				marked.moved = true
			}
		}
		r.add(call, m)
	}
	return true
}
