package skills

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"errand/internal/sense"
	"errand/internal/view"
)

// agenda is the short plan that code keeps for errand's own agent: what its task names on a form, and
// what of that is done. A small model's commonest faults are to submit too early, and never to.
type agenda struct {
	// task is empty unless the agent is at work.
	task string
	// entered holds the refs of the fields that have been given a value.
	entered []string
	// open is the last of them, until its form is submitted.
	open string
	// pointed holds the refs of the menus that pointing has opened. A click would choose them.
	pointed []string
	// told is the last advice.
	told string
}

var (
	entering = regexp.MustCompile(`(?i)\b(enter|type|fill|write|search|select|choose|set|paste|tick|check|pick)\b|输入|填|写|搜|选`)
	pointing = regexp.MustCompile(`(?i)\b(click|focus)|点击|聚焦`)
	// denying is in a task that may name something so that it is left alone.
	denying = regexp.MustCompile(`(?i)\b(no|not|nothing|none|never|without|except|unless|if|or|leave|un(tick|check|select)|deselect)\b|n't|不|别|除|如果|或|取消`)
	// submitting are the commands that hand a form in.
	submitting = []string{"submit", "send", "save", "login", "search", "register", "publish", "book"}
)

// onlyPoints is true for a task in which a click on a field may be an end in itself.
func (a *agenda) onlyPoints() bool {
	return pointing.MatchString(a.task) && !entering.MatchString(a.task)
}

func (a *agenda) isPlain() bool { return a.task != "" && !denying.MatchString(sense.Unquoted(a.task)) }

func (a *agenda) enter(e *view.Element) {
	if a.open = e.Ref(); !slices.Contains(a.entered, a.open) {
		a.entered = append(a.entered, a.open)
	}
}

func submits(text string) bool {
	return slices.ContainsFunc(sense.Commands(text), func(command string) bool { return slices.Contains(submitting, command) })
}

func isSubmit(e *view.Element) bool {
	return !isFillable(e) && !e.IsIcon() && sense.IsCommand(e.Name()) && submits(e.Name()) || e.Attr("type") == "submit" && e.IsField()
}

// due lists what the task names and the page's form does not have yet.
func (s *Session) due() (due []string) {
	if !s.plan.isPlain() {
		return nil
	}
	var values string
	empty := false
	for _, e := range s.shown() {
		values += e.Name() + "\n" + e.Value() + "\n"
		empty = empty || e.IsEditable() && e.Value() == "" && !e.IsSearch()
		if e.IsCheckable() && e.Role != "radio" && !e.Checked() && !slices.Contains(s.plan.entered, e.Ref()) && strings.Contains(s.plan.task, e.Name()) && sense.Holds(s.plan.task, e.Name()) {
			due = append(due, "tick "+e.String())
		} else if e.IsDial() && !slices.Contains(s.plan.entered, e.Ref()) && sense.Holds(s.plan.task, cmp.Or(e.Name(), e.Role)) {
			due = append(due, "type the number into "+e.String())
		}
	}
	unused := slices.DeleteFunc(sense.Quoted(s.plan.task), func(part string) bool { return sense.Holds(values, part) })
	if empty && len(unused) > 0 && len(s.plan.entered) > 0 && len(s.plan.entered) < len(sense.Quoted(s.plan.task)) {
		due = append(due, fmt.Sprintf("enter %q", unused[len(unused)-1]))
	}
	return due
}

// typed notes that a field has been typed into. To give it what it had counts only if no other is empty.
func (s *Session) typed(e *view.Element, text string) {
	if text != e.Value() || !slices.ContainsFunc(s.shown(), func(other *view.Element) bool { return other.IsEditable() && other.Value() == "" }) {
		s.plan.enter(e)
	}
}

// tooEarly is true for a button that would hand in a form before the task's values are in it.
func (s *Session) tooEarly(e *view.Element) bool {
	if !s.plan.isPlain() || !isSubmit(e) {
		return false
	}
	untouched := len(s.plan.entered) == 0 && entering.MatchString(sense.Unquoted(s.plan.task)) && slices.ContainsFunc(s.shown(), isFillable)
	return untouched || len(s.due()) > 0
}

// unpressed is the button that would hand in what has been entered, or nil.
func (s *Session) unpressed() *view.Element {
	if s.plan.open == "" || s.page == nil {
		return nil
	}
	field, err := s.page.Resolve(s.plan.open)
	if err != nil {
		return nil
	}
	if setting := s.page.SettingOf(field); setting.Submit != nil && (setting.InForm || field.IsEditable() && !setting.Submit.IsIcon()) {
		return setting.Submit
	}
	if buttons := slices.DeleteFunc(s.shown(), func(e *view.Element) bool { return !isSubmit(e) || e.Disabled() }); len(buttons) == 1 && s.plan.task != "" && !s.page.SettingOf(buttons[0]).InForm {
		return buttons[0]
	}
	return nil
}

// Doubt says what speaks against a task being done, or is empty.
func (s *Session) Doubt() string {
	if button := s.unpressed(); button != nil {
		return fmt.Sprintf("the form is only filled in: %s has not been clicked", s.page.Name(button))
	}
	return ""
}

// Unfinished is true while a form that the task says to hand in has not been.
func (s *Session) Unfinished() bool {
	return s.plan.isPlain() && submits(s.plan.task) && s.unpressed() != nil
}

// notYet ends the account of a step that has left a form open.
func (s *Session) notYet() string {
	if s.unpressed() != nil {
		return "; the form is not submitted yet."
	}
	return "."
}

// advice is what bears on the agent's task on a page, unless it has just been told.
func (s *Session) advice(page *view.Page) string {
	if s.plan.task == "" {
		return ""
	}
	last := s.plan.told
	if s.plan.told = page.Pointers(s.plan.task); len(s.plan.entered) > 0 && len(s.due()) > 0 {
		s.plan.told = "Still to do: " + strings.Join(s.due(), ", ")
	}
	if s.plan.told == "" || s.plan.told == last {
		return ""
	}
	return "\n" + s.plan.told
}

// DropTask ends what Observe began.
func (s *Session) DropTask() { s.plan = agenda{} }
