package hints

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/page/view"
	"errand/internal/skills/target"
)

// agenda is the short plan that code keeps for errand's own agent: what its task names on a form, and
// what of that is done. A small model's commonest faults are to submit too early, and never to.
type agenda struct {
	// task is empty unless the agent is at work.
	task string
	// entered are the fields that have been given a value.
	entered []view.NodeID
	// open is the last of them, until its form is submitted.
	open *view.Element
	// pointed holds the refs of the menus that pointing has opened. A click would choose them.
	pointed []string
	// told is the last advice.
	told string
	// used are the names of the controls that have been used as the task spells it out. See KeepToSpelledSteps.
	used []string
}

var (
	entering = regexp.MustCompile(`(?i)\b(enter|type|fill|write|search|select|choose|set|paste|tick|check|pick)\b|输入|填|写|搜|选`)
	pointing = regexp.MustCompile(`(?i)\b(click|focus)|点击|聚焦`)
	// denying is in a task that may name something so that it is left alone.
	denying = regexp.MustCompile(`(?i)\b(no|not|nothing|none|never|without|except|unless|if|or|leave|un(tick|check|select)|deselect)\b|n't|不|别|除|如果|或|取消`)
	// submitting are the commands that hand a form in.
	submitting = []string{"submit", "send", "save", "login", "search", "register", "publish", "book"}
	// mailing is in a task that is done only once something is sent.
	mailing  = regexp.MustCompile(`(?i)\b(forward|repl[yi])|转发|回复`)
	ridding  = regexp.MustCompile(`(?i)\b(rid|clean|clear|empty|tidy|triage|purge|drop|cancel|throw|junk|spam|unsubscribe)|清|扔|丢|去掉|取消|整理|垃圾`)
	drafting = regexp.MustCompile(`(?i)draft|草稿|起草`)
)

// onlyPoints is true for a task in which a click on a field may be an end in itself.
func (a *agenda) onlyPoints() bool {
	return pointing.MatchString(a.task) && !entering.MatchString(a.task)
}

func (a *agenda) isPlain() bool { return a.task != "" && !denying.MatchString(sense.Unquoted(a.task)) }

func (a *agenda) enter(e *view.Element) {
	if a.open = e; !a.has(e) {
		a.entered = append(a.entered, e.ID())
	}
}

func (a *agenda) has(e *view.Element) bool { return slices.Contains(a.entered, e.ID()) }

func submits(text string) bool {
	return slices.ContainsFunc(sense.Commands(text), func(command string) bool { return slices.Contains(submitting, command) })
}

func isSubmit(e *view.Element) bool {
	if e.IsIcon() && !e.IsField() && e.Attr("type") != "submit" { // a lens more often opens a search than begins one
		return slices.Contains(sense.Commands(e.Name()), "send")
	}
	return !target.IsFillable(e) && sense.IsCommand(e.Name()) && submits(e.Name())
}

// due lists what the task names and the page's form does not have yet.
func (s *Skill) due() (due []string) {
	if !s.plan.isPlain() {
		return nil
	}
	var values string
	empty := false
	for _, e := range s.shown() {
		values += e.Name() + "\n" + e.Value() + "\n"
		empty = empty || e.IsEditable() && e.Value() == "" && !e.IsSearch()
		if e.IsCheckable() && e.Role != "radio" && !e.Checked() && !s.plan.has(e) && strings.Contains(s.plan.task, e.Name()) && sense.Holds(s.plan.task, e.Name()) {
			due = append(due, "tick "+e.String())
		} else if e.IsDial() && !s.plan.has(e) && sense.Holds(s.plan.task, cmp.Or(e.Name(), e.Role)) {
			due = append(due, "type the number into "+e.String())
		}
	}
	unused := slices.DeleteFunc(sense.Quoted(s.plan.task), func(part string) bool { return sense.Holds(values, part) })
	if empty && len(unused) > 0 && len(s.plan.entered) > 0 && len(s.plan.entered) < len(sense.Quoted(s.plan.task)) {
		due = append(due, fmt.Sprintf("enter %q", unused[len(unused)-1]))
	}
	return due
}

// Typed notes that a field has been typed into. To give it what it had counts only if no other is empty.
func (s *Skill) Typed(e *view.Element, text string) {
	s.use(e)
	if text != e.Value() || !slices.ContainsFunc(s.shown(), func(other *view.Element) bool { return other.IsEditable() && other.Value() == "" }) {
		s.plan.enter(e)
	}
}

// Verbatim is the exact text of the field that the agent is copying from, of which a view shows the words alone.
func (s *Skill) Verbatim(text string) string {
	for _, e := range s.shown() {
		if s.plan.task != "" && text != "" && e.Value() == text && e.Lines() != nil && !s.HoldsSecret(e) {
			return strings.Join(e.Lines(), "\n")
		}
	}
	return text
}

// spares is true for a control that deletes, in a task that speaks of nothing of the kind.
func (a *agenda) spares(e *view.Element) bool {
	deletes := func(text string) bool { return slices.Contains(sense.Commands(text), "delete") }
	return a.task != "" && sense.IsCommand(e.Name()) && deletes(e.Name()) && !deletes(a.task) && !ridding.MatchString(a.task)
}

// premature is true for a control that the agent should leave alone at this moment.
func (s *Skill) premature(e *view.Element) bool {
	steps := func(dial *view.Element) bool { return dial.IsDial() && slices.Contains(dial.Steppers(), e) } // typing the number does it all
	return s.tooEarly(e) || s.isRefusedByBrowser(e) || s.plan.spares(e) || slices.Contains(s.plan.pointed, e.Ref()) || sense.HasDigit(s.plan.task) && e.IsIcon() && slices.ContainsFunc(s.shown(), steps)
}

// tooEarly is true for a button that would hand in a form before the task's values are in it.
func (s *Skill) tooEarly(e *view.Element) bool {
	if !s.plan.isPlain() || !isSubmit(e) {
		return false
	}
	untouched := len(s.plan.entered) == 0 && entering.MatchString(sense.Unquoted(s.plan.task)) && slices.ContainsFunc(s.shown(), target.IsFillable)
	return untouched || len(s.due()) > 0
}

// unpressed is the button that would hand in what has been entered, or nil.
func (s *Skill) unpressed() *view.Element {
	if s.plan.open == nil || s.Page() == nil {
		return nil
	}
	field := s.Page().At(s.plan.open.Address())
	if field == nil || field.ID() != s.plan.open.ID() || !s.Page().Shows(field) {
		return nil
	}
	if setting := s.Page().SettingOf(field); setting.Submit != nil && (setting.InForm || field.IsEditable() && !setting.Submit.IsIcon()) {
		return setting.Submit
	}
	if buttons := slices.DeleteFunc(s.shown(), func(e *view.Element) bool { return !isSubmit(e) || e.Disabled() }); len(buttons) == 1 && s.plan.task != "" && !s.Page().SettingOf(buttons[0]).InForm {
		return buttons[0]
	}
	return nil
}

// Doubt says what speaks against a task being done, or is empty.
func (s *Skill) Doubt() string {
	if button := s.unpressed(); button != nil {
		return fmt.Sprintf("the form is only filled in: %s has not been clicked", s.Page().Name(button))
	}
	return ""
}

// Unfinished is true while a form that the task says to hand in has not been.
func (s *Skill) Unfinished() bool {
	return s.plan.isPlain() && (submits(s.plan.task) || mailing.MatchString(s.plan.task) && !drafting.MatchString(s.plan.task)) && s.unpressed() != nil
}

// NotYet ends the account of a step that has left a form open.
func (s *Skill) NotYet() string {
	if s.unpressed() != nil {
		return "; the form is not submitted yet."
	}
	return "."
}

// advice is what bears on the agent's task on a page, unless it has just been told.
func (s *Skill) advice(page *view.Page) string {
	if s.plan.task == "" {
		return ""
	}
	last := s.plan.told
	if s.plan.told = page.TaskHint(s.plan.task); len(s.plan.entered) > 0 && len(s.due()) > 0 {
		s.plan.told = "Still to do: " + strings.Join(s.due(), ", ")
	}
	if s.plan.told == "" || s.plan.told == last {
		return ""
	}
	return s.plan.told
}

// SetTask has hints given for the agent's task from now on.
func (s *Skill) SetTask(task string) { s.Task, s.plan.task, s.plan.told = task, task, "" }

// DropTask ends that.
func (s *Skill) DropTask() { s.Task, s.plan = "", agenda{} }

// Forget is for a reader who has seen none of the replies so far.
func (s *Skill) Forget() { s.last = touched{} }
