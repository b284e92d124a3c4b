package act

import (
	"cmp"
	"context"

	"errand/internal/browser"
	"errand/internal/skills/session"
	"errand/tool"
)

// scrollScreens leaves a little of the last screen in sight.
const scrollScreens = 0.85

// PointerTools click, point and scroll.
func (s *Skill) PointerTools() []*tool.Tool {
	return []*tool.Tool{
		session.Declare(s.Session, tool.Spec{Name: "browser_click", Description: "Click a link, button or checkbox.", Choices: s.hints.Clickable}, s.click),
		session.Declare(s.Session, tool.Spec{Name: "browser_hover", Description: "Point at an element to reveal its menu.", Choices: s.hints.Clickable}, s.hover),
		session.Declare(s.Session, tool.Spec{Name: "browser_scroll", Description: "Scroll the page.\nWith a target, the pane around it."}, s.scroll),
	}
}

type clickArgs struct {
	session.TargetArgs
	DoubleClick bool     `json:"doubleClick,omitempty" tool:"advanced"`
	Button      string   `json:"button,omitempty" tool:"advanced,enum=left|right|middle"`
	Modifiers   []string `json:"modifiers,omitempty" tool:"advanced,enum=Alt|Control|ControlOrMeta|Meta|Shift"`
}

func (s *Skill) click(ctx context.Context, args clickArgs) (session.Reply, error) {
	e, err := s.Locate(ctx, args.Target)
	if err != nil {
		return session.Reply{}, err
	}
	before, setting := s.Page(), s.Page().SettingOf(e)
	if args.Button != "right" {
		e, err = s.PermitClick(ctx, e)
	}
	if err == nil {
		err = s.Tab().Click(ctx, e, browser.ClickOptions{Button: args.Button, Double: args.DoubleClick, Modifiers: args.Modifiers})
	}
	if err != nil {
		return session.Reply{}, err
	}
	hints := s.hints.For(ctx)
	hints.Clicked(e, setting.Submits)
	did := "Clicked " + e.String()
	result, err := s.Report(ctx, did+".")
	if e.IsCheckable() && hints.Guiding() {
		result.Text = did + hints.NotYet()
	}
	if setting.Submits && !s.Page().SameDocument(before) {
		result.Text = did + formSubmitted
	}
	if setting.Submits && result.Unchanged { // the browser says why in a bubble, which is no part of the page
		result.Details = append(result.Details, s.objections(ctx, nil, setting)...)
	}
	return result, err
}

func (s *Skill) hover(ctx context.Context, args session.TargetArgs) (session.Reply, error) {
	e, err := s.Locate(ctx, args.Target)
	if err == nil {
		err = s.Tab().Hover(ctx, e)
	}
	if err != nil {
		return session.Reply{}, err
	}
	result, err := s.Report(ctx, "Pointing at "+e.String()+".")
	if !result.Unchanged {
		s.hints.For(ctx).Pointed(e)
	}
	return result, err
}

type scrollArgs struct {
	Direction string  `json:"direction" tool:"enum=down|up|left|right"`
	Screens   float64 `json:"screens,omitempty" tool:"advanced"`
	session.OptionalTargetArgs
}

func (s *Skill) scroll(ctx context.Context, args scrollArgs) (session.Reply, error) {
	e, err := s.LocateIfAny(ctx, args.Target)
	if err != nil {
		return session.Reply{}, err
	}
	screens := cmp.Or(args.Screens, scrollScreens)
	by := map[string][2]float64{"down": {0, screens}, "up": {0, -screens}, "right": {screens, 0}, "left": {-screens, 0}}[args.Direction]
	moved, err := s.Tab().Scroll(ctx, e, by[0], by[1])
	if err != nil {
		return session.Reply{}, err
	}
	if !moved {
		return s.Report(ctx, "There is no more to scroll "+args.Direction+".")
	}
	result, err := s.ReportScreen(ctx, "Scrolled "+args.Direction+".")
	result.Unchanged = false // what is loaded on scrolling may be further on
	return result, err
}
