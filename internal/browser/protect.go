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
	protectSource string
	protectScript = entryPoint(protectSource, "protectApi")
)

// maskAttempts covers a page that writes a secret again while its picture is taken.
const maskAttempts = 3

// KeepSecret hides whatever spans finds in a text from the context's screenshots, prints and scripts.
func (c *Context) KeepSecret(spans func(string) [][2]int) { c.secrets = spans }

// protection is a set of temporary changes to a page: masked secrets and blocked controls.
type protection struct {
	*Tab
	frames []proto.FrameID
}

// put calls a method of protect.ts on a node, unless that has gone.
func (w *protection) put(ctx context.Context, at view.Address, method string, arg any) error {
	if !slices.Contains(w.frames, at.Frame) {
		w.frames = append(w.frames, at.Frame)
	}
	return w.do(ctx, w.callTimeout(), func(ctx context.Context) error {
		if err := w.callAt(ctx, at, protectScript, method, nil, arg); !errors.Is(err, errGone) {
			return err
		}
		return nil
	})
}

// maskSecrets hides the secrets that the page holds, and reports whether it held any.
func (w *protection) maskSecrets(ctx context.Context) (bool, error) {
	if w.context.secrets == nil {
		return false, nil
	}
	capture, err := w.captureAll(ctx, false)
	if err != nil {
		return false, err
	}
	exposures := capture.Exposures(w.context.secrets)
	for _, exposure := range exposures {
		if err := w.put(ctx, exposure.Address, "mask", exposure); err != nil {
			return true, err
		}
	}
	return len(exposures) > 0, nil
}

// undo undoes the changes, later if the page is blocked now. It returns the numbers of the controls that a script tried to press.
func (w *protection) undo(ctx context.Context) (pressed []int) {
	for _, frame := range w.frames {
		r := w.rendererOf(frame)
		w.context.mu.Lock()
		world := r.isolated[frame]
		w.context.mu.Unlock()
		if world == 0 { // its document has gone
			continue
		}
		call := cdp.Send(r.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "(" + protectScript + ")('undo')", ContextID: world, ReturnByValue: new(true)})
		var reply runtime.EvaluateResult
		var numbers []int
		if w.do(ctx, w.callTimeout(), func(ctx context.Context) error { return call.Wait(ctx, &reply) }) == nil && json.Unmarshal(reply.Result.Value, &numbers) == nil {
			pressed = append(pressed, numbers...)
		}
	}
	slices.Sort(pressed)
	w.release()
	return pressed
}

// withSecretsMasked calls take, which makes an image of the page, while the page shows no secret, and some
// fields no text.
func (t *Tab) withSecretsMasked(ctx context.Context, covered []*view.Element, take func(context.Context) error) error {
	w := &protection{Tab: t}
	defer w.undo(ctx)
	for _, field := range covered {
		if err := w.put(ctx, field.Address(), "cover", nil); err != nil {
			return err
		}
	}
	_, err := w.maskSecrets(ctx)
	for attempt, shown := 0, true; err == nil && shown; attempt++ {
		if attempt == maskAttempts {
			return errors.New("the page keeps showing a secret, so no picture of it is made")
		}
		if err = t.do(ctx, screenshotTimeout, take); err == nil {
			shown, err = w.maskSecrets(ctx)
		}
	}
	return err
}
