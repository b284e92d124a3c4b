package browser

import (
	"context"
	"errors"
	"fmt"

	"github.com/chromedp/cdproto/input"

	"errand/internal/browser/cdp"
)

// Input is a mouse or key event from a person who sees the page remotely.
type Input struct {
	Kind string `json:"kind" jsonschema:"down, up, move, drag, wheel, text or key"`
	// X and Y are parts of the viewport, so that the size of the picture does not matter.
	X     float64 `json:"x,omitempty" jsonschema:"From 0 at the left to 1 at the right"`
	Y     float64 `json:"y,omitempty" jsonschema:"From 0 at the top to 1 at the bottom"`
	Delta float64 `json:"delta,omitempty" jsonschema:"Pixels that the wheel scrolls down"`
	Text  string  `json:"text,omitempty" jsonschema:"What is typed, or a key such as Enter or Control+a"`
}

// ErrNoPage means that the context has no tab that can be shown.
var ErrNoPage = errors.New("no page is open")

// LiveScreenshot is a JPEG of the current tab's viewport, with no secret masked. It may be called while the context is at work.
func (c *Context) LiveScreenshot(ctx context.Context) ([]byte, error) {
	_, t := c.Tabs()
	if t == nil || !t.Responds() || t.CheckAllowed() != nil {
		return nil, ErrNoPage
	}
	return t.requestJPEG()(ctx)
}

// Feed passes the person's input to the current tab. It may be called while the context waits for the person.
func (c *Context) Feed(ctx context.Context, in Input) error {
	_, t := c.Tabs()
	if t == nil {
		return ErrNoPage
	}
	ctx, cancel := context.WithTimeout(ctx, t.callTimeout())
	defer cancel()
	event := input.DispatchMouseEventParams{Button: "left", ClickCount: 1}
	switch in.Kind {
	case "text":
		return cdp.Do(ctx, t.top.session, input.InsertText, input.InsertTextParams{Text: in.Text})
	case "key":
		chord, err := ParseChord(in.Text)
		if err != nil {
			return err
		}
		return cdp.WaitAll(ctx, t.chord(chord)...)
	case "down":
		event.Type, event.Buttons = "mousePressed", 1
	case "up":
		event.Type = "mouseReleased"
	case "drag":
		event.Type, event.Buttons, event.ClickCount = "mouseMoved", 1, 0
	case "move":
		event = input.DispatchMouseEventParams{Type: "mouseMoved"}
	case "wheel":
		event = input.DispatchMouseEventParams{Type: "mouseWheel", DeltaY: in.Delta}
	default:
		return fmt.Errorf("a gesture is down, up, move, drag, wheel, text or key, not %q", in.Kind)
	}
	var size [2]float64 // with the scroll bars, as the picture is
	if err := t.callTop(ctx, aimScript, "windowSize", &size); err != nil {
		return err
	}
	event.X, event.Y = in.X*size[0], in.Y*size[1]
	return cdp.Do(ctx, t.top.session, input.DispatchMouseEvent, event)
}
