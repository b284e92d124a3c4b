package undo

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/internal/skills/mail"
	"errand/tool"
)

// reader goes through a run's calls in order, and works out what each has changed.
type reader struct {
	changes []Change
	lasting []Lasting
	// unrecorded is true once a call has changed a page, and has left no record of how.
	unrecorded bool

	// route leads to where the run is.
	route route
	// opened is the row whose own page or pane is shown, if any.
	opened *openedRow
	// opener is the label of the last control that led to a form.
	opener string
	draft  draft
}

// openedRow is a row that the run has opened, with the route to its list.
type openedRow struct {
	*rowRef
	list route
}

// composite tools make calls of their own, which the journal has too.
var composite = []string{"browser_each", "browser_seek", "browser_mail_report", Tool}

// siteEffects are the effects that change a site, each with the reason why that lasts.
var siteEffects = map[tool.Effect]string{
	tool.Delete:      "it deleted something, which errand cannot bring back",
	tool.Pay:         "errand cannot take back a payment",
	tool.Credentials: "errand keeps no password or secret",
	tool.Send:        "the record does not show what it changed",
}

func (r *reader) read(call Call) {
	if r.route.address == "" {
		r.route.address = call.Trace.From
	}
	sent := sendingOf(call)
	switch {
	case slices.Contains(composite, call.Tool):
	case sent == unknown:
		r.leave(call, "it is not known whether the site took it, so look there")
		r.draft = draft{}
	case call.Trace.Changes == nil:
		r.readUnrecorded(call, sent)
	default:
		r.readRecorded(call, sent)
		if slices.ContainsFunc(call.Trace.Writes, isUnknown) {
			r.leave(call, "one of its requests got no answer, so it may have done more")
		}
	}
	r.follow(call, sent)
}

// readUnrecorded reads a call that only looks, one of another server's tools, a person's gesture, or a call of release 0.1.0.
func (r *reader) readUnrecorded(call Call, sent sending) {
	r.unrecorded = r.unrecorded || call.Trace.Changed
	switch {
	case sent == taken, sent == presumed && !call.Trace.Changed:
		r.leave(call, reasonFor(call))
	case sent == presumed:
		r.leave(call, "its record lacks what was there before")
	}
}

func (r *reader) readRecorded(call Call, sent sending) {
	var last *control
	for _, use := range call.Trace.Changes.Uses {
		c := controlOf(call, use)
		if c.Drawn {
			r.dropOpening(c)
		}
		if last = &c; c.Kind == trace.Fill {
			r.draft.add(c, r.route, call.ID)
		}
	}
	if sent == refused {
		r.draft.refuse(call.ID)
		return
	}
	if sent == nothing {
		r.readMarks(call)
		return
	}
	if r.readMoves(call) || r.readSwitch(call, last) || r.readMarks(call) || r.readForm(call, last, sent) {
		return
	}
	// A button that only asks again has the effect by its label, and sends nothing.
	if sent == taken || call.Trace.Changed && !call.Trace.Opened {
		r.leave(call, reasonFor(call))
		r.draft = draft{}
	}
}

// dropOpening forgets the click that has opened a dropdown list, now that it is known for that.
func (r *reader) dropOpening(list control) {
	opens := func(click control) bool { return click.Control.String() == list.Control.String() }
	if clicks := r.route.clicks; len(clicks) > 0 && opens(clicks[len(clicks)-1]) {
		r.route.clicks = clicks[:len(clicks)-1]
	}
	r.draft.unexplained = slices.DeleteFunc(r.draft.unexplained, opens)
}

func (r *reader) add(call Call, change reversal) {
	r.changes = append(r.changes, Change{fmt.Sprintf("%s.%d", call.ID, r.countOf(call)), change})
}

// countOf is how many changes have been found in a call so far.
func (r *reader) countOf(call Call) (count int) {
	for _, change := range r.changes {
		if strings.HasPrefix(change.ID, call.ID+".") {
			count++
		}
	}
	return count
}

// leave notes that what a call did cannot be taken back.
func (r *reader) leave(call Call, why string) {
	r.lasting = append(r.lasting, Lasting{describe(call), why})
}

// follow moves the route on to where a call has led.
func (r *reader) follow(call Call, sent sending) {
	t := call.Trace
	if t.To == "" || t.Changes == nil && t.From == t.To {
		return
	}
	changes := cmp.Or(t.Changes, &trace.Changes{})
	var click *control
	if uses := changes.Uses; len(uses) > 0 && uses[len(uses)-1].Kind == trace.Press && call.Tool != mail.CommandTool {
		click = new(controlOf(call, uses[len(uses)-1]))
	}
	arrived := t.Loaded || t.From != t.To
	acted := sent != nothing || click != nil && click.Alters && !click.Opens && !arrived
	if !acted && !call.Failed {
		r.noteOpening(call, click)
	}
	// Opening again the address that an action was sent to might do it again.
	revisitable := !changes.Posted && (!acted || !t.Loaded || t.Redirected)
	switch {
	case sent == refused:
	case arrived && revisitable && (acted || click == nil || r.isNamedBy(t.To, click)):
		r.route, r.draft = route{address: t.To}, draft{}
	case sent == taken && beginsDraft(click):
		click.writes = true
		r.route = r.route.then(*click)
	case acted && (arrived || closesForm(changes)):
		r.route = r.route.beforeForm()
	case acted, click == nil, call.Failed, !t.Changed:
	case click.row != nil:
		r.route, r.draft = r.route.then(*click), draft{}
	case click.InForm && !click.Opens && !arrived && click.Control.Role != "tab":
		r.draft.unexplained = append(r.draft.unexplained, *click)
	default:
		r.route = r.route.then(*click)
	}
}

// beginsDraft is true for a click that brings up a form for editing, which some sites store at once. It may be nil.
func beginsDraft(click *control) bool {
	return click != nil && click.Opens && (speaksOf("edit", click.Control.Name) || speaksOf("add", click.Control.Name))
}

func closesForm(changes *trace.Changes) bool {
	return slices.ContainsFunc(changes.Uses, func(use trace.Use) bool { return use.Form != nil && use.Form.Closed })
}

// isNamedBy is false if only the click on a row says which record an address shows.
func (r *reader) isNamedBy(address string, click *control) bool {
	row := click.row
	if row == nil && speaksOf("edit", click.Control.Name) {
		row = r.route.row()
	}
	return row == nil || namesRecord(address, row)
}

// noteOpening keeps track of the row that is open, and of what has led to the present form.
func (r *reader) noteOpening(call Call, click *control) {
	changes := cmp.Or(call.Trace.Changes, &trace.Changes{})
	arrived := call.Trace.Loaded || call.Trace.From != call.Trace.To
	var row *rowRef
	switch {
	case click != nil:
		row = click.row
	case len(changes.Uses) == 0 && len(changes.Rows) == 1:
		row = refOf(changes.Rows[0])
	}
	switch {
	case row != nil:
		r.opened = &openedRow{row, r.route.toList(row.list)}
	case click != nil && speaksOf("edit", click.Control.Name):
	case arrived, click != nil && !click.Opens && len(sense.Commands(click.Control.Name)) > 0:
		r.opened = nil
	}
	switch {
	case click != nil && (click.Opens || arrived):
		r.opener = click.Control.Name
	case arrived:
		r.opener = ""
	}
}

// sending is what a call has sent to the site.
type sending int

const (
	nothing sending = iota
	refused
	unknown
	taken
	// presumed means that no request was seen, but that the control's label says that it changes something.
	presumed
)

func isUnknown(w trace.Write) bool { return w.Outcome == trace.Unknown }

func sendingOf(call Call) sending {
	switch {
	case slices.ContainsFunc(call.Trace.Writes, trace.Write.Happened):
		return taken
	case call.Unfinished, slices.ContainsFunc(call.Trace.Writes, isUnknown):
		return unknown
	case len(call.Trace.Writes) > 0, call.Failed && siteEffects[call.Effect] == "":
		return refused
	case call.Failed && call.Trace.Changes == nil:
		return unknown
	case call.Failed:
		return refused
	case siteEffects[call.Effect] != "", seemsToAct(call.Trace):
		return presumed
	}
	return nothing
}

// seemsToAct is true for a click whose label says that it changes something, and which the page has answered as if it
// had. A plain link sends no write, and may archive a row all the same.
func seemsToAct(t trace.Trace) bool {
	if t.Changes == nil || len(t.Changes.Uses) == 0 {
		return false
	}
	use := t.Changes.Uses[len(t.Changes.Uses)-1]
	if use.Form != nil && use.Form.Closed && speaksOf("submit", use.Control.Name) { // the site may send it a moment later
		return true
	}
	answered := t.Redirected || len(t.Changes.Rows) > 0 || use.Renamed != "" || t.Changes.Move != nil ||
		t.Loaded && !speaksOf("add", use.Control.Name)
	return use.Kind != trace.Fill && use.Alters && !use.Opens && answered
}

// reasonFor says why a call lasts that has changed a site in a way that no reversal fits.
func reasonFor(call Call) string {
	if call.Effect != tool.Send && siteEffects[call.Effect] != "" {
		return siteEffects[call.Effect]
	}
	if sends(lastLabel(call)) {
		return "what has been sent cannot be called back"
	}
	return siteEffects[tool.Send]
}

// lastLabel is that of the control with which a call ends, or empty.
func lastLabel(call Call) string {
	if changes := call.Trace.Changes; changes != nil && len(changes.Uses) > 0 {
		return changes.Uses[len(changes.Uses)-1].Control.Name
	}
	if targets := call.Trace.Targets; len(targets) > 0 {
		return targets[len(targets)-1].Name
	}
	return ""
}

// describe names a call for a person.
func describe(call Call) string {
	text := "The call to " + call.Tool
	if label := lastLabel(call); label != "" {
		text = "Using " + quote(label)
	}
	changes := cmp.Or(call.Trace.Changes, &trace.Changes{})
	switch {
	case call.Row != "":
		text += " for the row " + quote(call.Row)
	case len(changes.Rows) == 1:
		text += " for the row " + changes.Rows[0].Before.String()
	case len(changes.Rows) > 1:
		text += fmt.Sprintf(" for %d rows", len(changes.Rows))
	}
	if call.Trace.From != "" {
		text += " on " + view.Inline(call.Trace.From, 100)
	}
	return text
}
