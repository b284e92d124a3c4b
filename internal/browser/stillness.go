package browser

import (
	"context"
	_ "embed"

	"github.com/chromedp/cdproto/runtime"

	"errand/internal/browser/cdp"
	"errand/internal/page/view"
)

//go:embed script/built/stillness.js
var stillnessScript string

// HoldStill keeps an element's document from changing what it stores in the browser, and from opening dialogs, windows
// and downloads, until release is called or the document has gone.
func (t *Tab) HoldStill(ctx context.Context, e *view.Element) (release func(), err error) {
	frame := e.Address().Frame
	r := t.rendererOf(frame)
	params := runtime.EvaluateParams{Expression: stillnessScript, Silent: new(true)}
	t.context.update(func() { params.ContextID = r.main[frame] })
	err = t.do(ctx, t.callTimeout(), func(ctx context.Context) error {
		result, err := cdp.Call(ctx, r.session, runtime.Evaluate, params)
		if err != nil {
			return err
		}
		return thrown(result.ExceptionDetails)
	})
	params.Expression = "window.__errandRelease?.()"
	return func() { cdp.Send(r.session, runtime.Evaluate, params) }, err
}
