// Package record turns what a person does in the browser into the calls that would do the same.
package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/tool"
)

const (
	// keptLooks is how many looks at a page a recording holds, from before a gesture and after it.
	keptLooks = 12
	// idleWait is how soon a recording notices that its window has closed.
	idleWait = 200 * time.Millisecond
	// lastAnswerWait is how long the end of a recording waits for the site to answer its last write.
	lastAnswerWait = 3 * time.Second
	// requestLead is how much sooner than the news of a gesture a request that it has set off may be heard of.
	requestLead = 30 * time.Millisecond
)

// Action is a person's gesture, as the call that would have done the same.
type Action struct {
	Tool   string
	Args   map[string]any
	Output string
	Effect tool.Effect
	Trace  trace.Trace
	// Err is set for a gesture that could not be described.
	Err error

	on view.Address
	// when is when it began, and ended when the button was let go or the last key typed.
	when, ended time.Time
	// seenLate is true for typing into a field that no look has shown as it was before.
	seenLate bool
	// input is what the session is told of it. Its Before is nil if no page could be read.
	input session.Witnessed
}

// timedLook is a page as it was at a time.
type timedLook struct {
	*view.Page
	tab         *browser.Tab
	began, when time.Time
	redirected  bool
	// posted is true for a page that opening its address would not bring back.
	posted bool
}

// recording turns gestures into actions. A page cannot be held still while a person works on it, so it
// is looked at whenever it stirs, and each gesture is read on the last look from before it.
type recording struct {
	*session.Session
	tell     func(Action) error
	looks    []timedLook
	active   *browser.Tab
	changed  bool
	nextLook time.Time // when the next look may begin
	down     time.Time
	pending  *Action
	// passwordPage is a page into which a password was typed, and which may come to show it.
	passwordPage *view.Page
	// passwordParameters are the names under which forms send those passwords.
	passwordParameters []string
	// holdsSecret is true from when a password or a card's number is typed until a sign-in has taken it.
	holdsSecret bool
}

// Record opens an address with open, and then tells what the person does, until ctx ends or they close the window.
func Record(ctx context.Context, s *session.Session, open func() error, tell func(Action) error) error {
	c, err := s.OpenContext(ctx)
	if err != nil {
		return err
	}
	c.StartRecording()
	defer c.StopRecording()
	if s.Tab() == nil {
		_, err = c.NewTab(ctx)
	} else {
		s.Tab().StartRecording()
	}
	if err == nil {
		err = open()
	}
	if err != nil {
		return err
	}
	r := &recording{Session: s, tell: tell, active: s.Tab(), looks: []timedLook{{Page: s.Page(), tab: s.Tab()}}}
	opened, lasting := time.Now(), context.WithoutCancel(ctx)
	for wait := idleWait; ; {
		gestures, over := c.Gestures(ctx, wait)
		for _, g := range gestures {
			if g.Kind == "navigate" && g.When.Before(opened) {
				continue
			}
			if err := r.hear(lasting, g); err != nil {
				return err
			}
		}
		if tabs, _ := c.Tabs(); over != nil || len(tabs) == 0 {
			c.AwaitAnswers(lasting, lastAnswerWait)
			r.look(lasting)
			return r.finish(lasting, time.Now().Add(requestLead))
		}
		if wait = idleWait; r.changed && time.Now().After(r.nextLook) {
			r.look(lasting)
		} else if r.changed {
			wait = time.Until(r.nextLook)
		}
	}
}

func (r *recording) look(ctx context.Context) {
	started := time.Now()
	page, err := r.active.Look(ctx, r.Mask())
	if r.changed, r.nextLook = false, time.Now().Add(time.Since(started)); err != nil {
		return // a dialog is open or the page has gone, and what follows stirs it
	}
	look := timedLook{Page: page, tab: r.active, began: started, when: time.Now()}
	look.redirected, look.posted = r.active.Revisitable(true), !r.active.Revisitable(false)
	if r.looks = append(r.looks, look); len(r.looks) > keptLooks {
		r.looks = slices.Delete(r.looks, keptLooks/2, keptLooks/2+1) // the first may hold a passing message
	}
}

// find returns an element on the last look from before a time that has it, or else on a later one. A look on which
// it is nothing in particular, as while its panel fades in, counts only if there is no other.
func (r *recording) find(ctx context.Context, address view.Address, when time.Time) (page *view.Page, e *view.Element) {
	isTelling := false
	for tries := 1; ; tries++ {
		for _, look := range r.looks {
			if look.tab != r.active || look.Page == nil {
				continue
			}
			found := look.At(address)
			if found == nil || !look.Shows(found) {
				continue
			}
			control := look.SettingOf(found).Control
			tells := control.Role != view.RoleText || control.Name() != ""
			if page == nil || tells && !isTelling || tells == isTelling && !look.when.After(when) {
				page, e, isTelling = look.Page, found, tells
			}
		}
		if isTelling || tries == 2 {
			return page, e
		}
		r.look(ctx)
	}
}

func (r *recording) hear(ctx context.Context, g browser.Gesture) error {
	r.changed = r.changed || g.Tab == r.active
	if g.Kind == "stir" || g.Kind == "navigate" && !strings.HasPrefix(g.Text, "http") {
		return nil
	}
	if g.Tab != r.active {
		tabs, _ := g.Tab.Context().Tabs()
		d := &Action{Tool: "browser_tabs", Args: map[string]any{"action": "select", "index": slices.Index(tabs, g.Tab)}, when: g.When}
		isNew := g.Kind == "navigate" && !g.Tab.HasMoved()
		if isNew {
			d.Args = map[string]any{"action": "new", "url": g.Text}
		}
		err := r.begin(ctx, d, nil)
		if r.active, r.changed = g.Tab, true; err != nil || isNew {
			return err
		}
	}
	last := cmp.Or(r.pending, &Action{})
	ended := g.When
	again := last.on == g.On && last.Err == nil
	switch {
	case g.Kind == "down":
		r.down = g.When
		r.find(ctx, g.On, g.When) // while it is still there
		return nil
	case g.Kind == "type" && again && last.Tool == "browser_type" && last.Args["submit"] == nil:
		if last.ended = ended; !last.Trace.Targets[0].Password {
			last.Args["text"], last.input.Value = r.Hide(g.Text), r.Hide(g.Text)
		}
		return nil
	case g.Kind == "click" && again && last.Tool == "browser_click" && g.When.Sub(last.when) < 2*idleWait && g.Text == "":
		last.Args["doubleClick"] = true
		return nil
	case g.Kind == "double":
		return nil
	case g.Kind == "click":
		g.When = r.down
	}
	d, page := r.actionOf(ctx, g)
	d.ended = ended
	if g.Kind == "key" && g.Text == "Enter" && again && last.Tool == "browser_type" && last.Args["submit"] == nil {
		last.Args["submit"], last.Effect = true, cmp.Or(d.Effect, last.Effect)
		last.input.Key = "Enter"
		return nil
	}
	if g.Kind == "dialog" {
		last.Trace.Opened, last.input.Interrupted = true, true
	}
	return r.begin(ctx, d, page)
}

func (r *recording) actionOf(ctx context.Context, g browser.Gesture) (*Action, *view.Page) {
	d := &Action{Args: map[string]any{}, on: g.On, when: g.When}
	switch g.Kind {
	case "navigate":
		d.Tool, d.Args["url"] = "browser_navigate", r.Hide(g.Text)
		return d, nil
	case "upload":
		d.Tool, d.Args["paths"], d.Effect = "browser_file_upload", g.Values, tool.File
		d.input.Kind = session.Uploading
		return d, nil
	case "dialog":
		d.input.Kind = session.Answering
		if d.Tool, d.Args["accept"] = session.DialogTool, g.Text == "true"; g.Text == "true" {
			d.Effect = guard.Dialog(g.Dialog.Kind, g.Dialog.Message)
		}
		if g.Dialog.Kind == "prompt" {
			d.Args["promptText"] = r.Hide(g.Values[0])
		}
		return d, nil
	}
	d.Tool = map[string]string{"click": "browser_click", "drag": "browser_drag", "type": "browser_type", "select": "browser_select_option", "tick": "browser_set", "key": "browser_press_key"}[g.Kind]
	page, e := r.find(ctx, g.On, g.When)
	if e == nil || g.Kind == "drag" && page.At(g.To) == nil {
		d.Err = errors.New("the page changed before errand had seen what this was done to")
		return d, nil
	}
	setting := page.SettingOf(e)
	d.input.Element = e
	switch d.Trace.Targets = []view.Observation{page.Describe(e)}; g.Kind {
	case "click":
		if d.Args["modifiers"] = g.Values; len(g.Values) == 0 {
			delete(d.Args, "modifiers")
		}
		if g.Text != "" {
			d.Args["button"] = g.Text
		}
		if g.Text != "right" {
			d.Effect, d.input.Kind = guard.Click(setting), session.Pressing
		}
	case "drag":
		d.Trace.Targets, d.Effect = append(d.Trace.Targets, page.Describe(page.At(g.To))), guard.Drop(page.SettingOf(page.At(g.To)))
		d.input.Kind, d.input.Element = session.Dropping, page.At(g.To)
	case "type":
		d.seenLate = !slices.ContainsFunc(r.looks, func(look timedLook) bool { return look.Page == page && look.when.Before(g.When) })
		text := r.Hide(g.Text)
		if g.Hidden || guard.TakesPassword(e) {
			text, d.Trace.Targets[0].Password, r.passwordPage = "", true, page
			r.notePasswordField(e)
		}
		d.Args["text"], d.input.Kind, d.input.Value = text, session.Typing, text
	case "select":
		d.Args["values"], d.Effect = g.Values, guard.Options(g.Values)
		d.input.Kind, d.input.Value = session.Choosing, strings.Join(g.Values, "\n")
	case "tick":
		d.Args["value"] = g.Text
		d.input.Kind, d.input.Value = session.Ticking, g.Text
	case "key":
		chord, err := browser.ParseChord(g.Text)
		if d.Err = err; err != nil {
			break
		}
		d.Args["key"], d.Trace.Targets = g.Text, nil
		d.input.Kind, d.input.Key = session.Keying, chord.Key()
		d.Effect, _ = guard.Key(guard.Chord{Key: chord.Key(), Held: chord.Held()}, setting)
	}
	return d, page
}

// begin ends the last action where this one starts.
func (r *recording) begin(ctx context.Context, d *Action, before *view.Page) error {
	err := r.finish(ctx, d.when)
	r.pending, d.input.Before = d, cmp.Or(before, r.looks[0].Page)
	return err
}

// finish tells of the pending action, with what the page came to show up to a time.
func (r *recording) finish(ctx context.Context, until time.Time) error {
	seen := 1
	for seen < len(r.looks) && r.looks[seen].when.Before(until) {
		seen++
	}
	d, looks := r.pending, r.looks[:seen]
	r.pending, r.looks = nil, slices.Clone(r.looks[seen-1:])
	requests := r.Context().TakeExchangesBefore(until.Add(-requestLead))
	if d == nil {
		r.Witness(ctx, session.Witnessed{Requests: requests}) // it shows what the page sends by itself
		return nil
	}
	t, last, asked := &d.Trace, looks[seen-1], d.Trace.Opened
	var remarks []string
	for _, look := range looks {
		if look.when.After(d.when) && d.input.Before != nil {
			t.Compare(d.input.Before, look.Page)
			remarks = append(remarks, slices.DeleteFunc(t.Remarks, func(remark string) bool { return slices.Contains(remarks, remark) })...)
		}
	}
	if d.input.Before != nil && last.Page != nil {
		t.From, t.To, t.Remarks, t.Redirected = d.input.Before.URL, last.URL, remarks, t.Loaded && last.redirected
		if !last.SameDocument(r.passwordPage) {
			d.Output = last.Changes(d.input.Before, r.Budget)
		}
	}
	r.noteFiles(t)
	t.Changed, t.Opened, d.Effect = t.Changed || asked, t.Opened || asked, cmp.Or(d.Effect, tool.Interact)
	t.Unseen, d.input.Requests = last.began.Before(d.ended), requests
	if !t.Unseen { // an earlier look would show a field without its value
		d.input.After, d.input.Posted = last.Page, last.posted
	}
	r.addOutcome(ctx, d)
	t.From, t.To, d.Output = r.hideParameters(t.From), r.hideParameters(t.To), r.hideParameters(d.Output)
	return r.tell(*d)
}

// String says what was done, without anything that was typed.
func (d Action) String() string {
	text := strings.TrimPrefix(d.Tool, "browser_")
	for _, target := range d.Trace.Targets {
		text += fmt.Sprint(" ", target.Description)
	}
	if d.Err != nil {
		text += ": not recorded, since " + d.Err.Error()
	}
	return text
}
