package undo

import (
	"slices"

	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/tool"
)

// draft is what has been entered since the run came to a form.
type draft struct {
	// route led to the form.
	route   route
	entries []*entry
	// unexplained are clicks in the form that may have changed it.
	unexplained []control
}

// entry is a field of a draft, from its first value to its latest.
type entry struct {
	control
	// call is the ID of the call that last filled it.
	call string
	// rejected is true if the site has not taken that. saved is the edit in which it has saved itself, or nil.
	rejected bool
	saved    *edit
}

// awaitsButton is true for a field that a form's button may yet submit. A text that has saved itself may have done so
// only as a draft.
func (e *entry) awaitsButton() bool {
	return e.saved == nil || e.Text && e.row == nil && (e.InForm || e.Control.Dialog)
}

func (d *draft) add(field control, at route, call string) {
	known := slices.IndexFunc(d.entries, func(e *entry) bool { return e.saved == nil && e.isSameAs(field) })
	if known >= 0 {
		e := d.entries[known]
		if e.After == field.Before || e.rejected {
			e.After, e.call, e.rejected = field.After, call, false
			if field.Lost != "" {
				e.Lost = field.Lost
			}
			if e.row != nil {
				e.row.after = field.row.after
			}
			return
		}
		*d = draft{} // the form has been opened afresh
	}
	if !slices.ContainsFunc(d.entries, (*entry).awaitsButton) {
		d.route = at
	}
	d.entries = append(d.entries, &entry{control: field, call: call})
}

// refuse notes that the site has not taken what a call sent.
func (d *draft) refuse(call string) {
	for _, e := range d.entries {
		e.rejected = e.rejected || e.call == call
	}
}

// readForm reads a call that has sent the draft, or a part of it. It is false if the call has sent something else.
func (r *reader) readForm(call Call, last *control, sent sending) bool {
	entries := r.draft.entries
	if len(entries) == 0 || call.Effect != tool.Send && siteEffects[call.Effect] != "" {
		return false
	}
	latest := entries[len(entries)-1]
	leavesField := latest.Text && latest.saved == nil && !latest.rejected && onlyMovesFocus(call, last)
	switch {
	case last != nil && last.Kind == trace.Fill:
		return sent == taken && r.readSelfSaving(call, last.Form)
	case last != nil && last.Form != nil && r.readSubmission(call, *last, sent):
		return true
	case leavesField && sent == taken:
		latest.call = call.ID
		return r.readSelfSaving(call, nil)
	}
	return false
}

// onlyMovesFocus is true for a key such as Tab, and for a click on plain text. last is nil if the call has used no control.
func onlyMovesFocus(call Call, last *control) bool {
	if last == nil {
		return call.Tool == "browser_press_key"
	}
	return !last.Alters && last.Control.Role == view.RoleText
}

// readSelfSaving reads a call in which fields have sent their values with no button.
func (r *reader) readSelfSaving(call Call, form *trace.Form) bool {
	for i, e := range r.draft.entries {
		// A text may be sent only when the next field takes the focus.
		leftNow := e.Text && !e.rejected && i+1 < len(r.draft.entries) && r.draft.entries[i+1].call == call.ID
		if e.saved != nil || e.call != call.ID && !leftNow {
			continue
		}
		// A radio button that goes on follows the one that goes off, and the two are one edit.
		last, goesOn := r.lastEdit(), e.Control.Role == "radio" && e.After == "true"
		if goesOn && last != nil && i > 0 && r.draft.entries[i-1].saved == last {
			last.fields, e.saved = append(last.fields, e.control), last
			continue
		}
		e.saved = r.newEdit(call, r.route, []control{e.control}, nil, form)
		if e.row != nil && e.row.gone {
			r.leave(call, "its row left the list with that")
			continue
		}
		r.addEdit(call, e.saved)
	}
	return true
}

func (r *reader) lastEdit() *edit {
	if len(r.changes) == 0 {
		return nil
	}
	last, _ := r.changes[len(r.changes)-1].reversal.(*edit)
	return last
}

// readSubmission reads a call that has pressed a form's button, or Enter. It is false if nothing was entered into that form.
func (r *reader) readSubmission(call Call, button control, sent sending) bool {
	form := button.Form
	fields, elsewhere := r.draft.split(form)
	if len(fields) == 0 {
		return false
	}
	if sent == presumed && !form.Closed && call.Trace.Changes.News == nil {
		return true // the page has kept the form back, and the draft stands
	}
	submitted := r.draft
	r.draft = draft{}
	if slices.ContainsFunc(fields, func(field control) bool { return field.Lost != "" }) && call.Effect == "" {
		return true // it has signed in
	}
	if sends(form.Button) {
		r.dropSelfSaved(submitted, form)
		r.leave(call, "what has been sent cannot be called back")
		return true
	}
	if r.readCreation(call, submitted.route, fields, form) {
		r.dropSelfSaved(submitted, form)
		return true
	}
	if form.Button != "" && !onlySaves(form.Button) {
		r.leave(call, "errand does not press "+quote(form.Button)+" again, since it may do more than save")
		return true
	}
	r.dropSelfSaved(submitted, form)
	for _, field := range elsewhere {
		r.leaveField(field, submitted.route, "it was not shown when its form was saved")
	}
	for _, click := range submitted.unexplained {
		r.leaveField(click, submitted.route, "the record does not show what that click changed in the form")
	}
	fields = slices.DeleteFunc(fields, func(field control) bool {
		emptied := slices.ContainsFunc(form.Fields, func(sent trace.Field) bool {
			return sent.Name == field.Control.Name && sent.Emptied
		})
		if emptied {
			r.leaveField(field, submitted.route, "the site took the text and emptied the field, as it does with a message")
		}
		return emptied
	})
	r.addEdit(call, r.newEdit(call, submitted.route, fields, &button, form))
	return true
}

// split returns the draft's fields that a form has, each from its first value to its last, and the others.
func (d *draft) split(form *trace.Form) (fields, elsewhere []control) {
	for _, e := range d.entries {
		known := slices.IndexFunc(fields, func(field control) bool { return field.isSameAs(e.control) })
		switch {
		case !e.awaitsButton():
		case known >= 0:
			fields[known].After = e.After
		case e.isIn(form):
			fields = append(fields, e.control)
		case e.saved == nil && e.InForm && e.Before != e.After:
			elsewhere = append(elsewhere, e.control)
		}
	}
	return fields, elsewhere
}

func (e *entry) isIn(form *trace.Form) bool {
	return e.Drawn || slices.ContainsFunc(form.Fields, func(field trace.Field) bool {
		return field.Name == e.Control.Name || e.Renamed != "" && field.Name == e.Renamed
	})
}

// dropSelfSaved takes out of the plan what a form has saved by itself as a draft, now that all of it has been submitted.
func (r *reader) dropSelfSaved(submitted draft, form *trace.Form) {
	r.changes = slices.DeleteFunc(r.changes, func(change Change) bool {
		return slices.ContainsFunc(submitted.entries, func(e *entry) bool {
			return e.saved != nil && e.saved == change.reversal && e.awaitsButton() && e.isIn(form)
		})
	})
}

func (r *reader) leaveField(field control, at route, why string) {
	r.lasting = append(r.lasting, Lasting{"The change to " + field.label() + " " + at.String(), why})
}

// newEdit works out how the rows on the way to some fields read before and after they were saved.
func (r *reader) newEdit(call Call, at route, fields []control, save *control, form *trace.Form) *edit {
	e := &edit{route: at, fields: slices.Clone(fields), form: form}
	if save != nil {
		e.save = new(*save)
	}
	for i, field := range e.fields {
		switch {
		case field.row == nil, at.writes():
		case !field.In.Repeated && at.row() != nil && at.row().list.SameKind(field.row.list):
			e.fields[i].row = nil // the row has turned into a form
		case field.In.Repeated, save == nil, save.Kind == trace.Press && save.row != nil && save.row.mayBe(field.row):
			e.route = e.route.toList(field.row.list)
		default: // a form that is laid out in rows
			e.fields[i].row = nil
		}
	}
	if e.save != nil && !slices.ContainsFunc(e.fields, func(field control) bool { return field.row != nil }) {
		e.save.row = nil
	}
	e.route.clicks = slices.Clone(e.route.clicks)
	for _, c := range e.controls() {
		if c.row != nil {
			c.row = rowAfterEdit(call, c, fields)
		}
	}
	return e
}

// rowAfterEdit returns a control's row as the page showed it after a call, or else as it should read with the new values.
func rowAfterEdit(call Call, c *control, fields []control) *rowRef {
	row := *c.row
	for _, field := range fields {
		if field.row == nil || field.row.mayBe(&row) || c.Opens {
			row.before = showing(row.before, field.After, field.Before)
			row.after = showing(row.after, field.Before, field.After)
		}
	}
	news := call.Trace.Changes.News
	if news == nil || news.Unseen || !news.List.SameKind(row.list) {
		return &row
	}
	if at, err := only(news.Rows, func(now trace.Row) bool { return related(now, row.after) }); err == nil {
		row.after = news.Rows[at]
	}
	return &row
}

// addEdit puts in the plan what can be taken back of an edit. It joins it with the one before, if that was
// of the same fields.
func (r *reader) addEdit(call Call, e *edit) {
	e.fields = slices.DeleteFunc(e.fields, func(field control) bool {
		why := field.Lost
		if field.row == nil && field.Control.Of > 0 {
			why = "nothing but its position tells it from other fields"
		}
		if e.route.writes() {
			why = "merely opening its form would change the site"
		}
		if why != "" {
			r.leaveField(field, e.route, why)
		}
		return why != "" || field.Before == field.After
	})
	if len(e.fields) == 0 {
		return
	}
	if slices.ContainsFunc(e.controls(), func(c *control) bool { return c.row != nil && c.row.hasTwins() }) {
		r.leave(call, errRowTwins.Error())
		return
	}
	if earlier := r.lastEdit(); earlier != nil && e.continues(earlier) {
		r.changes = r.changes[:len(r.changes)-1]
		e.takeOver(earlier)
	}
	if len(e.fields) > 0 {
		r.add(call, e)
	}
}
