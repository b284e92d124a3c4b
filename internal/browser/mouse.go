package browser

import (
	"cmp"
	"context"
	"sync/atomic"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"

	"errand/internal/browser/cdp"
	"errand/internal/page/view"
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

func (t *Tab) moveTo(to Point) *cdp.Pending {
	t.pointer = to
	return t.mouse(input.DispatchMouseEventParams{Type: "mouseMoved"})
}

// Click clicks the element once it is visible, enabled, still and really under the pointer.
func (t *Tab) Click(ctx context.Context, e *view.Element, options ClickOptions) error {
	return t.act(ctx, action{input: true, frames: framesOf(e), prepare: t.prepareAim(e, aimOptions{Enabled: true}), run: func(ctx context.Context) error {
		return t.click(ctx, options)
	}})
}

// ClickAt clicks at a point of the viewport, whatever is there.
func (t *Tab) ClickAt(ctx context.Context, at Point, options ClickOptions) error {
	return t.act(ctx, action{input: true, run: func(ctx context.Context) error {
		t.moveTo(at)
		return t.click(ctx, options)
	}})
}

// MoveTo moves the pointer to a point of the viewport.
func (t *Tab) MoveTo(ctx context.Context, at Point) error {
	return t.act(ctx, action{afterFrame: true, run: func(ctx context.Context) error { return t.moveTo(at).Wait(ctx, nil) }})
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
	return t.act(ctx, action{frames: framesOf(e), afterFrame: true, prepare: t.prepareAim(e, aimOptions{})})
}

// Scroll moves the pane around the element, or the page if e is nil, by a number of screens
// across and down. It reports whether the pane was not already at its end.
func (t *Tab) Scroll(ctx context.Context, e *view.Element, across, down float64) (moved bool, err error) {
	var frames []proto.FrameID
	if e != nil {
		frames = framesOf(e)
	}
	err = t.act(ctx, action{frames: frames, afterFrame: true, run: func(ctx context.Context) error {
		if e == nil {
			document, err := t.document(ctx, t.top, t.mainFrame())
			if err == nil {
				moved, err = t.scroll(ctx, []handle{document}, across, down)
			}
			return err
		}
		around := e.Frames()
		if e.Inside().Frame != e.Address().Frame {
			around = append([]view.Address{e.Address()}, around...)
		}
		chain, err := t.chainOf(ctx, e.Inside(), around)
		if err == nil {
			moved, err = t.scroll(ctx, chain, across, down)
		}
		return nameElement(e, err)
	}})
	return moved, err
}

// scroll takes a node with the frames around it. Maps and many virtual lists scroll by script, on the wheel's events.
func (t *Tab) scroll(ctx context.Context, chain []handle, across, down float64) (moved bool, err error) {
	var scrolled struct {
		Moved bool `json:"moved"`
		Wheel *struct {
			At Point `json:"at"`
			By Point `json:"by"`
		} `json:"wheel"`
	}
	if err := chain[0].call(ctx, aimScript, "scroll", &scrolled, across, down); err != nil || scrolled.Wheel == nil {
		return scrolled.Moved, err
	}
	at, by := scrolled.Wheel.At, scrolled.Wheel.By
	for _, frame := range chain[1:] {
		if err := frame.call(ctx, aimScript, "through", &at, at, false); err != nil {
			return false, err
		}
	}
	t.moveTo(at)
	const nothing = 1e-9 // the browser needs both distances, and a zero would be left out of the message
	wheel := input.DispatchMouseEventParams{Type: "mouseWheel", DeltaX: cmp.Or(by.X, nothing), DeltaY: cmp.Or(by.Y, nothing)}
	if err := t.mouse(wheel).Wait(ctx, nil); err != nil {
		return false, err
	}
	err = chain[0].call(ctx, aimScript, "wheeled", &moved, across, down)
	return moved, err
}

// Spot is where Reveal scrolls to.
type Spot string

// The spots: the element at the top or in the middle of its panes, or those at their own start or end.
const (
	ElementOnTop    Spot = "node"
	ElementInMiddle Spot = "middle"
	PaneStart       Spot = "start"
	PaneEnd         Spot = "end"
)

// Reveal scrolls the panes around an element, and waits for what that loads.
func (t *Tab) Reveal(ctx context.Context, e *view.Element, spot Spot) error {
	return t.act(ctx, action{frames: framesOf(e), afterFrame: true, run: func(ctx context.Context) error {
		return nameElement(e, t.callAt(ctx, e.Whole(), aimScript, "reveal", nil, spot))
	}})
}

// Park moves the pointer into a corner, since a row under it may show buttons in place of its texts.
func (t *Tab) Park(ctx context.Context) error {
	if t.pointer == (Point{}) {
		return nil
	}
	return t.MoveTo(ctx, Point{})
}

const (
	// liftDistance is past the few pixels that browsers and libraries take for a shaky click.
	liftDistance = 8
	// dragSteps is how many moves carry a thing to its place. Libraries spend the first on picking it up.
	dragSteps = 6
	// overshoot is how far a thing goes past the middle of its target for a moment, since some lists give way only then.
	overshoot = 3
	// allOperations allows a drop to copy, link or move.
	allOperations = 1 | 2 | 16
)

// Drag drags one element onto another, natively or by pointer events, as the page has it.
func (t *Tab) Drag(ctx context.Context, from, to *view.Element) error {
	return t.act(ctx, action{
		input:  true,
		frames: append(framesOf(from), framesOf(to)...), afterFrame: true, extra: t.options().ActionTimeout,
		prepare: t.prepareAim(from, aimOptions{}),
		run: func(ctx context.Context) error {
			return t.drag(ctx, to.Address().Frame, func() (Point, error) { return t.reach(ctx, to, aimOptions{Dropping: true}) })
		},
	})
}

// DragAt drags from one point of the viewport to another.
func (t *Tab) DragAt(ctx context.Context, from, to Point) error {
	return t.act(ctx, action{input: true, afterFrame: true, run: func(ctx context.Context) error {
		t.moveTo(from)
		return t.drag(ctx, t.mainFrame(), func() (Point, error) { return to, nil })
	}})
}

// drag picks up what is under the pointer. The destination, which is in the frame, is found only then, since
// lifting a thing can move the rest.
func (t *Tab) drag(ctx context.Context, frame proto.FrameID, destination func() (Point, error)) (err error) {
	session := t.top.session
	var native atomic.Pointer[input.DragData] // set once the browser would have handed the drag to the system
	defer cdp.On(session, input.DragIntercepted, func(event *input.EventDragIntercepted) { native.Store(event.Data) })()
	cdp.Send(session, input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: true})
	defer cdp.Send(session, input.SetInterceptDrags, input.SetInterceptDragsParams{})
	carry := func(to Point) error {
		if t.pointer = to; native.Load() != nil {
			return nil
		}
		return t.mouse(input.DispatchMouseEventParams{Type: "mouseMoved", Button: "left", Buttons: 1}).Wait(ctx, nil)
	}
	start := t.pointer
	t.mouse(input.DispatchMouseEventParams{Type: "mousePressed", Button: "left", Buttons: 1, ClickCount: 1})
	end := start
	if err = carry(Point{start.X + liftDistance, start.Y}); err == nil {
		end, err = destination()
	}
	for step := 1.0; step <= dragSteps && err == nil; step++ {
		err = carry(Point{start.X + (end.X-start.X)*step/dragSteps, start.Y + (end.Y-start.Y)*step/dragSteps})
	}
	if err == nil {
		err = t.linger(ctx, frame, start, end, native.Load())
	}
	switch data := native.Load(); {
	case data != nil && err == nil:
		return t.dragEvents(ctx, end, data, "dragOver", "drop")
	case data != nil:
		cdp.Send(session, input.DispatchDragEvent, input.DispatchDragEventParams{Type: "dragCancel", Data: data})
		return err
	case err != nil:
		_ = carry(start) // put it back
	}
	return cmp.Or(err, t.mouse(input.DispatchMouseEventParams{Type: "mouseReleased", Button: "left", ClickCount: 1}).Wait(ctx, nil))
}

// linger holds what is dragged at its destination until the page has come to rest. A list may follow the pointer by a
// timer, and heed it only once its rows have stopped sliding. data is nil unless the drag is the browser's own.
func (t *Tab) linger(ctx context.Context, frame proto.FrameID, from, at Point, data *input.DragData) error {
	document, err := t.document(ctx, t.rendererOf(frame), frame)
	if err == nil && data != nil {
		err = t.dragEvents(ctx, at, data, "dragEnter")
	}
	beyond := Point{at.X + overshoot*float64(cmp.Compare(at.X, from.X)), at.Y + overshoot*float64(cmp.Compare(at.Y, from.Y))}
	for _, place := range []Point{beyond, at} {
		if t.pointer = place; err == nil && data != nil {
			err = t.dragEvents(ctx, t.pointer, data, "dragOver")
		} else if err == nil {
			err = t.mouse(input.DispatchMouseEventParams{Type: "mouseMoved", Button: "left", Buttons: 1}).Wait(ctx, nil)
		}
		if err == nil {
			err = document.call(ctx, aimScript, "rest", nil)
		}
	}
	return err
}

func (t *Tab) dragEvents(ctx context.Context, at Point, data *input.DragData, kinds ...input.DispatchDragEventType) error {
	for _, kind := range kinds {
		if err := cdp.Do(ctx, t.top.session, input.DispatchDragEvent, input.DispatchDragEventParams{Type: kind, X: at.X, Y: at.Y, Data: data}); err != nil {
			return err
		}
	}
	return nil
}

// Drop drops files, and data by MIME type, onto an element, as if from outside the browser.
func (t *Tab) Drop(ctx context.Context, e *view.Element, files []string, data map[string]string) error {
	files, err := t.context.browser.withinReach(files)
	if err != nil {
		return err
	}
	dragged := &input.DragData{Items: []*input.DragDataItem{}, Files: files, DragOperationsMask: allOperations}
	for kind, content := range data {
		dragged.Items = append(dragged.Items, &input.DragDataItem{MimeType: kind, Data: content})
	}
	return t.act(ctx, action{input: true, frames: framesOf(e), afterFrame: true, prepare: t.prepareAim(e, aimOptions{}), run: func(ctx context.Context) error {
		return t.dragEvents(ctx, t.pointer, dragged, "dragEnter", "dragOver", "drop")
	}})
}
