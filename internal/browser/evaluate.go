package browser

import (
	"context"
	"errors"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"errand/internal/browser/cdp"
	"errand/internal/guard/site"
	"errand/internal/page/view"
)

// Evaluate runs a function, or an expression, among the page's own globals and returns its
// result as JSON. With an element it runs in that one's frame and gets it as its argument; a
// frame element stands for its document.
//
// The script finds no secret in the document, and its requests go to the RequestGuard. It cannot press
// the blocked controls: those that it tried to are returned.
func (t *Tab) Evaluate(ctx context.Context, source string, e *view.Element, blocked ...*view.Element) (result string, pressed []*view.Element, err error) {
	w := &protection{Tab: t}
	_, err = w.maskSecrets(ctx)
	for i := 0; i < len(blocked) && err == nil; i++ {
		err = w.put(ctx, blocked[i].Address(), "blockPresses", i)
	}
	if err == nil {
		err = t.scripting(ctx, func() (err error) {
			result, err = t.evaluate(ctx, source, e)
			return err
		})
	}
	for _, i := range w.undo(ctx) {
		pressed = append(pressed, blocked[i])
	}
	return result, pressed, err
}

// scripting shows the guard every request of the tab's document during run.
func (t *Tab) scripting(ctx context.Context, run func() error) error {
	c := t.context
	defer c.browser.intercept(-1)
	if err := c.browser.intercept(1).Wait(ctx, nil); err != nil {
		return c.explain(err)
	}
	c.update(func() {
		t.scripted, t.knownSites = true, nil
		for _, request := range t.traffic.list(false) {
			if request.Status != 0 {
				t.knownSites = append(t.knownSites, site.Of(request.URL))
			}
		}
	})
	defer c.update(func() { t.scripted = false })
	return run()
}

func (t *Tab) evaluate(ctx context.Context, source string, e *view.Element) (result string, err error) {
	address := view.Address{Frame: t.mainFrame()}
	if e != nil {
		address = e.Inside()
	}
	r := t.rendererOf(address.Frame)
	function := "async function () { const value = (\n" + strings.TrimRight(source, "; \t\r\n") + "\n);" +
		"return typeof value === 'function' ? value(this.nodeType === 3 ? this.parentElement : this) : value }"
	result = "(the script has not returned)"
	params := runtime.CallFunctionOnParams{FunctionDeclaration: function, AwaitPromise: new(true), ReturnByValue: new(true), UserGesture: new(true)}
	var call *cdp.Pending
	err = t.act(ctx, action{input: true, frames: []proto.FrameID{address.Frame}, resumes: true, run: func(ctx context.Context) error {
		if call == nil {
			t.context.mu.Lock()
			params.ExecutionContextID = r.main[address.Frame]
			t.context.mu.Unlock()
			if e != nil {
				node, err := resolveIn(ctx, r, address, params.ExecutionContextID)
				if err != nil {
					return nameElement(e, err)
				}
				params.ObjectID, params.ExecutionContextID = node.object, 0
			}
			call = cdp.Send(r.session, runtime.CallFunctionOn, params)
		}
		var reply runtime.CallFunctionOnResult
		err := call.Await(ctx, &reply)
		refusal, ok := errors.AsType[*cdp.Error](err)
		if ok && strings.Contains(refusal.Message, "navigated") {
			return nil
		}
		if ok {
			return errors.New("the script's result cannot be had as JSON: " + refusal.Message)
		}
		if err != nil {
			return err
		}
		_ = reply.Result.Value.Format() // it writes out the letters that the browser escaped, and fails only on no value
		if result = string(reply.Result.Value) + string(reply.Result.UnserializableValue); result == "" {
			result = "undefined"
		}
		return thrown(reply.ExceptionDetails)
	}})
	return result, err
}
