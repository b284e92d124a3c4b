package browser

import (
	"cmp"
	"context"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"

	"errand/internal/cdp"
	"errand/internal/view"
)

// ClickOptions say how to click. The zero value is one click with the left button.
type ClickOptions struct {
	// Button is left, right or middle.
	Button string
	Double bool
	// Modifiers are the keys held down, named as for Press.
	Modifiers []string
}

var buttonBits = map[string]int64{"left": 1, "right": 2, "middle": 4}

func framesOf(e *view.Element) []proto.FrameID { return []proto.FrameID{e.Address().Frame} }

func (t *Tab) mouse(event input.DispatchMouseEventParams) *cdp.Pending {
	event.X, event.Y = t.pointer.X, t.pointer.Y
	return cdp.Send(t.top.session, input.DispatchMouseEvent, event)
}

func (t *Tab) moveTo(to point) *cdp.Pending {
	t.pointer = to
	return t.mouse(input.DispatchMouseEventParams{Type: "mouseMoved"})
}

// Click clicks the element once it is visible, enabled, still and really under the pointer.
func (t *Tab) Click(ctx context.Context, e *view.Element, options ClickOptions) error {
	return t.act(ctx, framesOf(e), false, func(ctx context.Context) error {
		_, err := t.reach(ctx, e, aimOptions{Enabled: true})
		return err
	}, func(ctx context.Context) error { return t.click(ctx, options) })
}

func (t *Tab) click(ctx context.Context, options ClickOptions) error {
	button := cmp.Or(options.Button, "left")
	event := input.DispatchMouseEventParams{Button: input.MouseButton(button)}
	for _, name := range options.Modifiers {
		event.Modifiers |= modifierBit(name)
	}
	var sent []*cdp.Pending
	for event.ClickCount = 1; event.ClickCount == 1 || event.ClickCount == 2 && options.Double; event.ClickCount++ {
		event.Type, event.Buttons = "mousePressed", buttonBits[button]
		sent = append(sent, t.mouse(event))
		event.Type, event.Buttons = "mouseReleased", 0
		sent = append(sent, t.mouse(event))
	}
	return cdp.WaitAll(ctx, sent...)
}

// Hover moves the pointer onto the element, and leaves it there.
func (t *Tab) Hover(ctx context.Context, e *view.Element) error {
	return t.act(ctx, framesOf(e), true, func(ctx context.Context) error {
		_, err := t.reach(ctx, e, aimOptions{})
		return err
	}, func(context.Context) error { return nil })
}

// Scroll moves the pane around the element, or the page if e is nil, by a number of screens
// across and down. It reports whether the pane was not already at its end.
func (t *Tab) Scroll(ctx context.Context, e *view.Element, across, down float64) (moved bool, err error) {
	var frames []proto.FrameID
	if e != nil {
		frames = framesOf(e)
	}
	err = t.act(ctx, frames, true, nil, func(ctx context.Context) error {
		node, err := t.document(ctx, t.top, t.mainFrame())
		if e != nil && err == nil {
			node, err = t.resolve(ctx, e.Inside())
		}
		var outcome string
		if err == nil {
			err = node.call(ctx, aimScript, "scroll", &outcome, across, down)
		}
		if moved = outcome == "moved"; err != nil || outcome != "fixed" || e == nil {
			return about(e, err)
		}
		// Maps and the like scroll by script, on the wheel's events.
		if _, err := t.reach(ctx, e, aimOptions{}); err != nil {
			return err
		}
		size := headlessViewport
		return t.mouse(input.DispatchMouseEventParams{Type: "mouseWheel", DeltaX: across * float64(size.Width), DeltaY: down * float64(size.Height)}).Wait(ctx, nil)
	})
	return moved, err
}
