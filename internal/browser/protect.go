package browser

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"slices"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"errand/internal/browser/cdp"
	"errand/internal/page/view"
)

var (
	//go:embed script/built/protect.js
	wardSource string
	wardScript = entryPoint(wardSource, "wardApi")
)

// veilAttempts covers a page that writes a secret again while its picture is taken.
const veilAttempts = 3

// KeepSecret has the context's pictures, prints and scripts see nothing of what spans finds in a text.
func (c *Context) KeepSecret(spans func(string) [][2]int) { c.secrets = spans }

// wards are changes to a page that are to be undone.
type wards struct {
	*Tab
	frames []proto.FrameID
}

// put calls a method of protect.ts on a node, unless that has gone.
func (w *wards) put(ctx context.Context, at view.Address, method string, arg any) error {
	if !slices.Contains(w.frames, at.Frame) {
		w.frames = append(w.frames, at.Frame)
	}
	return w.do(ctx, w.patience(), func(ctx context.Context) error {
		if err := w.callAt(ctx, at, wardScript, method, nil, arg); !errors.Is(err, errGone) {
			return err
		}
		return nil
	})
}

// veil blots out the secrets that the page holds, and reports whether it held any.
func (w *wards) veil(ctx context.Context) (bool, error) {
	if w.context.secrets == nil {
		return false, nil
	}
	capture, err := w.captureAll(ctx, false)
	if err != nil {
		return false, err
	}
	exposures := capture.Exposures(w.context.secrets)
	for _, exposure := range exposures {
		if err := w.put(ctx, exposure.Address, "veil", exposure); err != nil {
			return true, err
		}
	}
	return len(exposures) > 0, nil
}

// lift undoes the changes, later if the page is blocked now. It returns the numbers of the controls that a script tried to press.
func (w *wards) lift(ctx context.Context) (pressed []int) {
	for _, frame := range w.frames {
		r := w.homeOf(frame)
		w.context.mu.Lock()
		world := r.isolated[frame]
		w.context.mu.Unlock()
		if world == 0 { // its document has gone
			continue
		}
		call := cdp.Send(r.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "(" + wardScript + ")('lift')", ContextID: world, ReturnByValue: new(true)})
		var reply runtime.EvaluateResult
		var numbers []int
		if w.do(ctx, w.patience(), func(ctx context.Context) error { return call.Wait(ctx, &reply) }) == nil && json.Unmarshal(reply.Result.Value, &numbers) == nil {
			pressed = append(pressed, numbers...)
		}
	}
	slices.Sort(pressed)
	w.release()
	return pressed
}

// veiled has take make an image of the page while that shows no secret.
func (t *Tab) veiled(ctx context.Context, take func(context.Context) error) error {
	w := &wards{Tab: t}
	defer w.lift(ctx)
	_, err := w.veil(ctx)
	for attempt, shown := 0, true; err == nil && shown; attempt++ {
		if attempt == veilAttempts {
			return errors.New("the page keeps showing a secret, so no picture of it is made")
		}
		if err = t.do(ctx, screenshotTimeout, take); err == nil {
			shown, err = w.veil(ctx)
		}
	}
	return err
}
