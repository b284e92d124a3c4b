package session

import (
	"context"
	"slices"
	"strconv"
	"unicode/utf8"

	"errand/internal/data/sense"
	"errand/internal/guard"
	"errand/internal/guard/secret"
	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/tool"
)

const (
	// maxUses bounds the uses that one call notes. Only a walk through a long list has more.
	maxUses = 100
	// maxKept is the most bytes of a field's value that are kept.
	maxKept = 64 << 10
	// maxFormFields bounds the fields that are noted of a form.
	maxFormFields = 60
)

// changeLog follows the controls and rows that one call uses, so that the call can be undone.
type changeLog struct {
	uses []*use
	rows []*watchedRow
	// filling is true while a field is given its value, which may take clicks of its own.
	filling bool
	// input is the first that the call has given. Its Element is nil if there was none.
	input trace.Input
}

// noteFirstInput leaves out a workflow's inputs, from which nothing is learned.
func (s *Session) noteFirstInput(ctx context.Context, e *view.Element, fills bool, key string) {
	switch log := &CallOf(ctx).changes; {
	case log.filling, DriverOf(ctx) == Workflow:
	case log.input.Element == nil:
		log.input = trace.Input{Element: e, Before: s.page, Fills: fills, Key: key}
	case key != "":
		if log.input.Key = key; s.page != log.input.Before {
			log.input.Typed = s.page
		}
	}
}

// use is a trace.Use whose outcome is still to be read from the page.
type use struct {
	trace.Use
	// page and element are as they were before. They are nil once the outcome has been read.
	page    *view.Page
	element *view.Element
	// place is the control's index among those of its row, or else of the page, and among is how many those are.
	place, among int
}

// recentChanges is what a session keeps of earlier calls for noting the changes of the next.
type recentChanges struct {
	// interrupted is the log of a call that a native dialog has cut short. The call that answers it goes on with it.
	interrupted changeLog
	lists       []seenList
	// pressed is the last use of the last call, as it was before its outcome was read. It may have opened a dropdown list.
	pressed *use
	entries trace.Follower
}

// NoteFill notes that a field is about to be given a value. Call the result when that is done.
func (s *Session) NoteFill(ctx context.Context, e *view.Element, value string) (done func()) {
	log := &CallOf(ctx).changes
	if log.filling {
		return func() {}
	}
	s.noteFirstInput(ctx, e, true, "")
	if guard.FieldOf(e).Kind != guard.Search {
		s.noteFill(log, e, value)
	}
	log.filling = true
	return func() { log.filling = false }
}

// NotePress notes that a control is about to be clicked.
func (s *Session) NotePress(ctx context.Context, e *view.Element) {
	log := &CallOf(ctx).changes
	if log.filling {
		return
	}
	s.noteFirstInput(ctx, e, false, "")
	e = s.page.SettingOf(e).Control
	switch list := s.openList(e); {
	case list != nil:
		s.noteFill(log, list, e.Name())
	case e.Role == "radio" && e.Checked(), e.IsField() && !e.IsToggle(), e.Role == "combobox": // it only takes the focus
	case e.Role == "radio":
		s.noteRadio(log, e)
	case e.IsToggle():
		s.noteFill(log, e, strconv.FormatBool(e.Held() != "true"))
	default:
		s.noteUse(log, trace.Press, e)
	}
}

// NoteKeyUse notes that a key is about to be pressed in an element.
func (s *Session) NoteKeyUse(ctx context.Context, e *view.Element, key string) {
	log := &CallOf(ctx).changes
	s.noteFirstInput(ctx, e, false, key)
	edits := utf8.RuneCountInString(key) == 1 || slices.Contains([]string{"Backspace", "Delete", "ArrowUp", "ArrowDown"}, key)
	switch {
	case log.filling, e.Role == view.RoleText:
	case key == "Enter" && e.IsField() && !e.IsMultiline():
		s.noteUse(log, trace.Enter, e)
	case (edits || key == "Enter") && (e.IsEditable() || e.IsSelect()):
		s.NoteFill(ctx, e, e.Held())()
	case key == "Enter", key == " ":
		s.NotePress(ctx, e)
	}
}

// NoteDrop notes that something is about to be dropped onto an element.
func (s *Session) NoteDrop(ctx context.Context, e *view.Element) {
	s.noteUse(&CallOf(ctx).changes, trace.Drop, e)
}

// NoteRow notes that something is about to be done to the row that an element is in.
func (s *Session) NoteRow(ctx context.Context, e *view.Element) {
	if list, row := s.page.ListAround(e); row != nil {
		CallOf(ctx).changes.watch(s.page, list, row)
	}
}

// openList returns the list, drawn by the page, that an element is an option of. It is nil for any other element.
func (s *Session) openList(e *view.Element) *view.Element {
	if e.Role != "option" {
		return nil
	}
	open := slices.DeleteFunc(s.page.Controls(true), func(list *view.Element) bool {
		return list.Role != "combobox" || list.Attr("aria-expanded") != "true" || guard.FieldOf(list).Kind == guard.Search
	})
	if len(open) != 1 {
		return nil
	}
	return open[0]
}

// noteRadio also notes the button that goes off.
func (s *Session) noteRadio(log *changeLog, e *view.Element) {
	hadChoice := false
	for _, other := range s.page.FormFields(e) {
		if other.Role == "radio" && other.Checked() && other.Attr("name") == e.Attr("name") && other.Group() == e.Group() {
			s.noteFill(log, other, "false")
			hadChoice = true
		}
	}
	if u := s.noteFill(log, e, "true"); !hadChoice {
		u.Lost = "none of its group was chosen before"
	}
}

// noteFill takes value for what the field holds afterwards, unless the page still shows the field then.
func (s *Session) noteFill(log *changeLog, e *view.Element, value string) *use {
	u := s.noteUse(log, trace.Fill, e)
	u.Text, u.Toggle, u.Before, u.After = e.IsEditable(), e.IsToggle(), e.Held(), value
	switch {
	case guard.TakesPassword(e) || secret.References.MatchString(u.Before+value):
		u.Lost = "errand keeps no password or secret"
	case len(u.Before) > maxKept || len(value) > maxKept:
		u.Lost = "its text is too long to keep"
	case !e.HoldsPlainly():
		u.Lost = "what it held cannot be entered again as it was"
	}
	return u
}

func (s *Session) noteUse(log *changeLog, kind trace.UseKind, e *view.Element) *use {
	u := &use{Use: trace.Use{Kind: kind}, page: s.page, element: e}
	if len(log.uses) == maxUses {
		return u
	}
	log.catchUp(s.page)
	seen, setting := s.page.Describe(e), s.page.SettingOf(e)
	u.Control, u.Dismisses = seen.Description, seen.Dismisses
	u.Alters = guard.Alters(setting) && (!setting.InForm || setting.Submits) || !guard.Click(setting).Harmless()
	u.InForm = setting.InForm || e.Role == "option"
	controls := s.page.Controls(true)
	if list, row := s.page.ListAround(e); row != nil && kind != trace.Drop && (seen.Twins || seen.Record || e.IsField()) {
		controls = row.Controls()
		u.In = placeInRow(list, row, e)
		u.In.Row = log.watch(s.page, list, row)
	}
	u.place, u.among = slices.Index(controls, e), len(controls)
	if u.In == nil {
		log.watchSelected(s.page)
	}
	log.uses = append(log.uses, u)
	return u
}

// placeInRow leaves the row's index to the caller.
func placeInRow(list *view.List, row *view.Row, e *view.Element) *trace.InRow {
	alike := slices.DeleteFunc(row.Controls(), func(other *view.Element) bool {
		return other.Role != e.Role || other.Name() != e.Name()
	})
	in := &trace.InRow{Cell: row.CellOf(e), Nth: max(0, slices.Index(alike, e)), Of: len(alike)}
	in.Repeated = slices.ContainsFunc(list.Rows, func(other *view.Row) bool {
		return other != row && slices.ContainsFunc(other.Controls(), func(twin *view.Element) bool {
			return twin.Role == e.Role && twin.Name() == e.Name()
		})
	})
	return in
}

// catchUp reads from a later page what has come of the uses and the rows so far.
func (log *changeLog) catchUp(page *view.Page) {
	for _, row := range log.rows {
		row.catchUp(page)
	}
	for _, u := range log.uses {
		if u.page != nil && u.page != page {
			log.settle(u, page)
		}
	}
}

func (log *changeLog) settle(u *use, page *view.Page) {
	defer func() { u.page, u.element = nil, nil }()
	if u.Drawn {
		return
	}
	var now *view.Element
	if page.SameDocument(u.page) {
		now = page.At(u.element.Address())
	}
	if u.Kind == trace.Fill && now != nil && now.IsShown() {
		u.After = now.Held()
	}
	controls := page.Controls(true)
	if u.In != nil {
		controls = log.rows[u.In.Row].controls
	}
	if (now == nil || u.In != nil) && len(controls) == u.among && u.place >= 0 { // it has been drawn anew
		now = controls[u.place]
	}
	if now != nil && now.Role == u.element.Role && now.Name() != u.element.Name() {
		u.Renamed = now.Name()
	}
	u.Opens = u.Kind == trace.Press && page.AsksMore(u.page)
}

// finishChanges puts in a call's trace what it has changed.
func (s *Session) finishChanges(call *Call, spec tool.Spec) {
	if spec.Effect == tool.Read || s.tab == nil {
		return
	}
	log := call.changes
	if spec.Name == DialogTool {
		log = s.recent.interrupted
	}
	s.recent.interrupted = changeLog{}
	if call.Trace.Changes == nil {
		call.Trace.Changes = &trace.Changes{}
	}
	if s.Dialog() != nil {
		s.recent.interrupted = log
	}
	if s.Dialog() != nil || s.page == nil {
		return
	}
	call.Trace.Changes.Posted = !s.page.SameDocument(call.before) && !s.tab.Revisitable(false)
	s.readChanges(call, log)
}

// readChanges reads from the latest look what has come of a call's uses and rows.
func (s *Session) readChanges(call *Call, log changeLog) {
	changes, opener := call.Trace.Changes, s.recent.pressed
	s.recent.pressed = nil
	if len(log.uses) > 0 && log.uses[len(log.uses)-1].page != nil {
		last := log.uses[len(log.uses)-1]
		if s.choosesIn(opener, last) {
			last.becomeChoiceIn(opener)
		}
		if last.Kind == trace.Press && last.In == nil {
			s.recent.pressed = new(*last)
		}
		s.noteLastUse(call, last)
	}
	if in := log.input; in.Element != nil {
		in.After = s.page
		changes.Entry = s.recent.entries.Follow(in)
	}
	s.rememberList(call.before)
	log.catchUp(s.page)
	for _, u := range log.uses {
		if u.Lost != "" {
			u.Before, u.After = "", ""
		}
		changes.Uses = append(changes.Uses, u.Use)
	}
	for _, row := range log.rows {
		changes.Rows = append(changes.Rows, row.RowChange)
	}
}

// choosesIn is true if a click was on something that the one before had brought up, and whose label that earlier
// control now bears. opener may be nil.
func (s *Session) choosesIn(opener, click *use) bool {
	if opener == nil || click.Kind != trace.Press || !click.page.SameDocument(opener.page) {
		return false
	}
	earlier := opener.page.At(click.element.Address())
	controls := s.page.Controls(true)
	if earlier != nil && earlier.IsShown() || opener.place < 0 || opener.place >= len(controls) {
		return false
	}
	now := controls[opener.place]
	return now.Role == opener.element.Role && now.Name() == click.element.Name() && now.Name() != opener.element.Name() &&
		now.ID() != click.element.ID() && len(controls) <= opener.among+1
}

func (u *use) becomeChoiceIn(list *use) {
	chosen := u.element.Name()
	u.Use = trace.Use{
		Kind: trace.Fill, Control: list.Control, Drawn: true, InForm: list.InForm,
		Before: list.element.Name(), After: chosen, Renamed: chosen,
	}
}

// noteLastUse notes what the use that ends a call may have submitted or moved.
func (s *Session) noteLastUse(call *Call, u *use) {
	submits := slices.Contains(sense.Commands(u.Control.Name), "submit")
	mayHaveSent := u.Alters || submits || call.HadEffect || len(call.Trace.Writes) > 0
	if !mayHaveSent && u.Kind != trace.Drop {
		return
	}
	changes := call.Trace.Changes
	if u.Kind != trace.Drop && (u.Kind != trace.Fill || u.In == nil) {
		u.Form = formOf(u.page, u.element, s.page)
	}
	if u.Form != nil {
		changes.News, changes.Landing = s.newsOf(u.page, u.Form), s.landingOf(u.page, u.Form)
	}
	changes.Move = moveOf(u, s.page)
}

// formOf is nil for a control with no fields.
func formOf(page *view.Page, e *view.Element, after *view.Page) *trace.Form {
	form := &trace.Form{Button: e.Name()}
	if e.IsField() {
		form.Button = ""
		if setting := page.SettingOf(e); setting.InForm && setting.Submit != nil {
			form.Button = setting.Submit.Name()
		}
	}
	fields := slices.DeleteFunc(page.FormFields(e), func(field *view.Element) bool {
		return guard.FieldOf(field).Kind == guard.Search
	})
	if len(fields) == 0 {
		return nil
	}
	for _, field := range fields[:min(len(fields), maxFormFields)] {
		noted := trace.Field{Name: field.Name(), Text: field.IsEditable()}
		if !guard.TakesPassword(field) {
			noted.Value = trace.Brief(field.Held())
		}
		if namesakes := after.Named(noted.Name); len(namesakes) == 1 && samePath(page.URL, after.URL) {
			noted.Emptied = noted.Value != "" && namesakes[0].IsEditable() && namesakes[0].Held() == ""
		}
		form.Fields = append(form.Fields, noted)
	}
	stays := after.SameDocument(page) && slices.ContainsFunc(after.Named(e.Name()), (*view.Element).IsShown)
	form.Heading, form.Closed = fields[0].Section(), !stays
	return form
}
