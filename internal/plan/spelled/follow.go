package spelled

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"errand/internal/data/extract"
	"errand/internal/data/sense"
	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/internal/plan/choice"
	"errand/internal/skills"
	"errand/tool"
)

// For one step, at most so many menus and sections are opened, and so many pages turned.
const (
	maxReveals = 4
	maxTurns   = 20
)

// Follower takes the steps of one request.
type Follower struct {
	Browser *skills.Kit
	Request string
	// Act makes a call in the agent's place.
	Act func(tool string, args map[string]any) (tool.Result, error)
	// Adviser chooses among controls where words do not. It may be nil.
	Adviser *choice.Adviser

	// Doubt is set for a step that nobody but the person can put right.
	Doubt error

	// found is the name that the step before has looked for, or empty.
	found string
	// used are the controls of the steps so far.
	used []*view.Element
}

// Follow takes steps until one fails or leaves a doubt. It returns the name of what each has used, which may be empty.
func (f *Follower) Follow(ctx context.Context, plan Plan) (names []string) {
	for i, step := range plan {
		name, isTaken := f.take(ctx, step, plan[i+1:])
		if !isTaken {
			break
		}
		if names, f.found = append(names, name), ""; step.Do == Find {
			f.found = step.On
		}
	}
	return names
}

func (f *Follower) take(ctx context.Context, step Step, later Plan) (name string, isTaken bool) {
	switch step.Do {
	case Find:
		return step.On, f.find(ctx, step.On)
	case Scroll, Tab:
		return "", f.isOnTheWay(ctx, step, later)
	}
	e := f.locate(ctx, step)
	if e == nil {
		return "", false
	}
	verb, args := f.callFor(step, e, later)
	if verb == "" {
		return "", false
	}
	f.used = append(f.used, e)
	_, err := f.use(verb, e, args)
	text, _ := args["text"].(string)
	if err != nil && extract.IsDate(text) && extract.PlainDate(text, time.Now()) == "" {
		f.Doubt = fmt.Errorf("“%s” may be either of two days: give the month by its name", text)
	}
	return cmp.Or(step.On, e.Name()), err == nil
}

// isOnTheWay is true for a step that only brings a later click's control into sight, which that click sees to itself.
func (f *Follower) isOnTheWay(ctx context.Context, step Step, later Plan) bool {
	i := slices.IndexFunc(later, func(s Step) bool { return s.Do != Scroll && s.Do != Tab })
	if i < 0 || later[i].Do != Click || f.see(ctx) == nil {
		return false
	}
	isInSight := len(named(f.candidates(later[i]), later[i])) > 0
	return f.opener(later[i].On) != nil || isInSight && step.Do == Scroll
}

// callFor is empty for a step that the control cannot take, or that would undo what is wanted.
func (f *Follower) callFor(step Step, e *view.Element, later Plan) (verb string, args map[string]any) {
	text := step.Text
	if step.Do != Type {
		text = step.On
	}
	opensNext := len(later) > 0 && later[0].Do == Click && f.opener(later[0].On) != nil
	switch {
	case step.Do == Hover:
		return "browser_hover", map[string]any{}
	case e.IsCheckable() && (step.Do == Type || e.Checked() != (step.Do == Untick)), step.Do == Untick && !e.IsCheckable():
		return "", nil
	case e.IsSelect() && optionOf(e, text) != "":
		return "browser_select_option", map[string]any{"values": []string{optionOf(e, text)}, "keep": f.hasUsed(e)}
	case e.IsSelect():
		return "", nil
	case step.Do == Type, isPicker(e) && sense.HasDigit(text) && !sense.Holds(e.Name(), text):
		return "browser_type", map[string]any{"text": text}
	case e.Role == "menuitem" && opensNext: // a click on a menu's heading may choose that
		return "browser_hover", map[string]any{}
	}
	return "browser_click", map[string]any{}
}

func (f *Follower) use(verb string, e *view.Element, args map[string]any) (tool.Result, error) {
	args["target"] = f.Browser.Page().Name(e)
	return f.Act(verb, args)
}

// see is nil if the page cannot be read.
func (f *Follower) see(ctx context.Context) *view.Page {
	if f.Browser.Dialog() != nil {
		return nil
	}
	page, _ := f.Browser.See(ctx, false) // the loop meets the failure too
	return page
}

// find opens folds and turns pages until one shows a name.
func (f *Follower) find(ctx context.Context, name string) bool {
	for range maxTurns {
		f.reveal(ctx, name)
		page := f.see(ctx)
		if page == nil || page.Mentions(name, f.Request) {
			return page != nil
		}
		if page.Next() == nil || slices.ContainsFunc(page.Controls(false), (*view.Element).IsSearch) {
			return false
		}
		if result, err := f.use("browser_click", page.Next(), map[string]any{}); err != nil || result.Unchanged {
			return false
		}
	}
	return false
}

// opener is the control that shows a hidden name, or nil.
func (f *Follower) opener(name string) *view.Element {
	_, opener := f.Browser.Page().Hidden(`"` + name + `" ` + f.found)
	return opener
}

// reveal opens the menus, tabs and sections that hide a name. It points at a menu before it clicks.
func (f *Follower) reveal(ctx context.Context, name string) {
	var pointed view.NodeID
	for range maxReveals {
		page := f.see(ctx)
		if page == nil {
			return
		}
		opener := f.opener(name)
		if opener == nil || !opener.Discloses() || !guard.Click(page.SettingOf(opener)).Harmless() {
			return
		}
		verb := "browser_click"
		if opener.Role == "menuitem" && opener.ID() != pointed {
			verb, pointed = "browser_hover", opener.ID()
		}
		if _, err := f.use(verb, opener, map[string]any{}); err != nil {
			return
		}
	}
}
