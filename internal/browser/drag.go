package browser

import (
	"cmp"
	"context"
	"sync/atomic"

	"github.com/chromedp/cdproto/input"

	"errand/internal/browser/cdp"
	"errand/internal/page/view"
)

const (
	// liftDistance is past the few pixels that browsers and libraries take for a shaky click.
	liftDistance = 8
	// dragSteps is how many moves carry a thing to its place. Libraries spend the first on picking it up.
	dragSteps = 6
	// allOperations allows a drop to copy, link or move.
	allOperations = 1 | 2 | 16
)

// Drag drags one element onto another, natively or by pointer events, as the page has it.
func (t *Tab) Drag(ctx context.Context, from, to *view.Element) error {
	return t.act(ctx, action{
		frames: append(framesOf(from), framesOf(to)...), afterFrame: true, extra: t.options().ActionTimeout,
		prepare: t.prepareAim(from, aimOptions{}),
		run: func(ctx context.Context) error {
			return t.drag(ctx, func() (Point, error) { return t.reach(ctx, to, aimOptions{Dropping: true}) })
		},
	})
}

// DragAt drags from one point of the viewport to another.
func (t *Tab) DragAt(ctx context.Context, from, to Point) error {
	return t.act(ctx, action{afterFrame: true, run: func(ctx context.Context) error {
		t.moveTo(from)
		return t.drag(ctx, func() (Point, error) { return to, nil })
	}})
}

// drag picks up what is under the pointer. The destination is found only then, since
// lifting a thing can move the rest.
func (t *Tab) drag(ctx context.Context, destination func() (Point, error)) (err error) {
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
	switch data := native.Load(); {
	case data != nil && err == nil:
		return t.drop(ctx, end, data)
	case data != nil:
		cdp.Send(session, input.DispatchDragEvent, input.DispatchDragEventParams{Type: "dragCancel", Data: data})
		return err
	case err != nil:
		_ = carry(start) // put it back
	}
	return cmp.Or(err, t.mouse(input.DispatchMouseEventParams{Type: "mouseReleased", Button: "left", ClickCount: 1}).Wait(ctx, nil))
}

func (t *Tab) drop(ctx context.Context, at Point, data *input.DragData) error {
	for _, kind := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		if err := cdp.Do(ctx, t.top.session, input.DispatchDragEvent, input.DispatchDragEventParams{Type: kind, X: at.X, Y: at.Y, Data: data}); err != nil {
			return err
		}
	}
	return nil
}

// Drop drops files, and data by MIME type, onto an element, as if from outside the browser.
func (t *Tab) Drop(ctx context.Context, e *view.Element, files []string, data map[string]string) error {
	dragged := &input.DragData{Items: []*input.DragDataItem{}, Files: files, DragOperationsMask: allOperations}
	for kind, content := range data {
		dragged.Items = append(dragged.Items, &input.DragDataItem{MimeType: kind, Data: content})
	}
	return t.act(ctx, action{frames: framesOf(e), afterFrame: true, prepare: t.prepareAim(e, aimOptions{}), run: func(ctx context.Context) error {
		return t.drop(ctx, t.pointer, dragged)
	}})
}
