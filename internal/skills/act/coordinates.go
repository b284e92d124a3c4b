package act

import (
	"context"
	"fmt"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/tool"
)

// CoordinateTools act at a point of the screen.
func (s *Skill) CoordinateTools() []*tool.Tool {
	return []*tool.Tool{
		session.Declare(s.Session, tool.Spec{Name: "browser_mouse_click_xy", Family: "vision", Description: "Click at a point of the viewport, in CSS pixels."}, s.clickAt),
		session.Declare(s.Session, tool.Spec{Name: "browser_mouse_move_xy", Family: "vision", Description: "Move the pointer to a point."}, s.moveTo),
		session.Declare(s.Session, tool.Spec{Name: "browser_mouse_drag_xy", Family: "vision", Description: "Drag from one point to another."}, s.dragAt),
	}
}

type pointArgs struct {
	X       float64 `json:"x"`
	Y       float64 `json:"y"`
	Element string  `json:"element,omitempty"`
}

// permitAt judges an action at a point by the element that is there, which it returns.
func (s *Skill) permitAt(ctx context.Context, at browser.Point, action string, judge func(*view.Element) tool.Effect) (*view.Element, error) {
	if _, err := s.Look(ctx); err != nil {
		return nil, err
	}
	address, err := s.Tab().Under(ctx, at)
	if err != nil {
		return nil, err
	}
	e := s.Page().At(address)
	if e == nil {
		return nil, fmt.Errorf("%g, %g is outside the viewport: scroll first", at.X, at.Y)
	}
	e = s.Page().SettingOf(e).Control
	s.NoteTarget(ctx, (*view.Page).Describe, e)
	effect := judge(e)
	if e, err = s.permit(ctx, effect, action, e); err != nil || effect.Harmless() {
		return e, err
	}
	if now, err := s.Tab().Under(ctx, at); err != nil || now != address {
		return nil, fmt.Errorf("%s has moved from that point: look again", e)
	}
	return e, nil
}

type clickAtArgs struct {
	pointArgs
	Button     string `json:"button,omitempty" tool:"enum=left|right|middle"`
	ClickCount int    `json:"clickCount,omitempty" jsonschema:"1 or 2"`
}

func (s *Skill) clickAt(ctx context.Context, args clickAtArgs) (session.Reply, error) {
	at := browser.Point{X: args.X, Y: args.Y}
	e, err := s.permitAt(ctx, at, "click", func(e *view.Element) tool.Effect {
		setting := s.Page().SettingOf(e)
		return s.ForReadOnly(guard.ControlOf(setting).Effect(), s.Gate.ReadOnly && guard.Alters(setting))
	})
	if err == nil {
		err = s.Tab().ClickAt(ctx, at, browser.ClickOptions{Button: args.Button, Double: args.ClickCount > 1})
	}
	if err != nil {
		return session.Reply{}, err
	}
	return s.Report(ctx, fmt.Sprintf("Clicked at %g, %g, on %s.", at.X, at.Y, e))
}

func (s *Skill) moveTo(ctx context.Context, args pointArgs) (session.Reply, error) {
	tab, err := s.CurrentTab(ctx)
	if err == nil {
		err = tab.MoveTo(ctx, browser.Point{X: args.X, Y: args.Y})
	}
	if err != nil {
		return session.Reply{}, err
	}
	return s.Report(ctx, fmt.Sprintf("Pointing at %g, %g.", args.X, args.Y))
}

type dragAtArgs struct {
	StartX  float64 `json:"startX"`
	StartY  float64 `json:"startY"`
	EndX    float64 `json:"endX"`
	EndY    float64 `json:"endY"`
	Element string  `json:"element,omitempty"`
}

func (s *Skill) dragAt(ctx context.Context, args dragAtArgs) (session.Reply, error) {
	start, end := browser.Point{X: args.StartX, Y: args.StartY}, browser.Point{X: args.EndX, Y: args.EndY}
	_, err := s.permitAt(ctx, start, "drag", s.dragEffect)
	if err == nil {
		_, err = s.permitAt(ctx, end, "drag onto", s.dropEffect)
	}
	if err == nil {
		err = s.Tab().DragAt(ctx, start, end)
	}
	if err != nil {
		return session.Reply{}, err
	}
	return s.Report(ctx, "Dragged.")
}
