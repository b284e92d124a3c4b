// Package hints helps a small model through a form: it says what is not submitted yet, and leaves out choices that make no sense.
package hints

import (
	"context"
	"errors"

	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/tool"
)

// Skill keeps track of a form while it is filled in, and narrows a small model's choices to those that make sense.
type Skill struct {
	*session.Session
	// task is empty unless the agent is at work, and told is the last advice on it.
	task, told string
	form       form
	// last is what the call before did, and now what the call in progress has.
	last, now touched
}

// touched holds the ref of a field that was typed into, and of a control that was turned on or off, opened or closed.
type touched struct{ typed, toggled string }

// For returns the hints that a call may use and add to. The steps of a workflow are not the agent's, so they get blank ones.
func (s *Skill) For(ctx context.Context) *Skill {
	if session.DriverOf(ctx) == session.Workflow {
		return &Skill{Session: s.Session}
	}
	return s
}

// AfterCall adds advice to a reply that shows a change.
func (s *Skill) AfterCall(ctx context.Context, _ tool.Spec, reply session.Reply, err error) (session.Reply, error) {
	s.last, s.now = s.now, touched{}
	if errors.Is(err, tool.ErrDeclined) {
		s.form.open = nil // the agent must not be urged to hand in what the person has refused
	}
	if reply.Changes != "" && s.Page() != nil {
		reply.Details = append(reply.Details, s.For(ctx).advice(s.Page()))
	}
	return reply, err
}

// advice is what bears on the agent's task on a page, unless it has just been told.
func (s *Skill) advice(page *view.Page) string {
	last := s.told
	if !s.Guiding() {
		return ""
	}
	if s.told = page.TaskHint(s.task); s.told == last {
		return ""
	}
	return s.told
}

// SetTask has hints given for the agent's task from now on.
func (s *Skill) SetTask(task string) { s.Task, s.task, s.told = task, task, "" }

// DropTask ends that.
func (s *Skill) DropTask() { s.Task, s.task, s.told, s.form = "", "", "", form{} }

// Forget is for a reader who has seen none of the replies so far.
func (s *Skill) Forget() { s.last = touched{} }

// Guiding is true while the agent has a task.
func (s *Skill) Guiding() bool { return s.task != "" }

// Clicked notes a click on a control, which may be the submit button of a form.
func (s *Skill) Clicked(e *view.Element, submits bool) {
	if e.IsCheckable() || e.Role == "tab" || e.Attr("aria-expanded") != "" {
		s.now.toggled = e.Ref()
	}
	switch {
	case e.IsCheckable():
		s.form.enter(e)
	case submits, isSubmit(e), e == s.unpressed():
		s.Submitted()
	}
}

// Pointed notes that pointing at a control has changed the page.
func (s *Skill) Pointed(e *view.Element) {
	if e.Role == "menuitem" && e.Discloses() && s.Guiding() {
		s.form.pointed = append(s.form.pointed, e.Ref())
	}
}

// Chose notes a choice in a dropdown list.
func (s *Skill) Chose(e *view.Element) { s.form.enter(e) }

// HoldsBackEnter is true if Enter in a field would hand in its form too early, or only begin a new line.
func (s *Skill) HoldsBackEnter(e *view.Element) bool {
	return s.hasFieldsLeft() || s.Guiding() && e.IsMultiline() && (s.unpressed() != nil || s.form.open == nil)
}

// LeftOpen notes that a field has its text, and that its form has not been handed in.
func (s *Skill) LeftOpen(e *view.Element) { s.now.typed = e.Ref() }

// Submitted notes that the open form has been handed in.
func (s *Skill) Submitted() { s.form.open = nil }
