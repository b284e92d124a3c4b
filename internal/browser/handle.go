package browser

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"errand/internal/browser/cdp"
	"errand/internal/page/view"
)

var (
	//go:embed script/built/aim.js
	aimSource string
	//go:embed script/built/form.js
	formSource string
	//go:embed script/built/inspect.js
	inspectSource string

	aimScript     = entryPoint(aimSource, "aimApi")
	formScript    = entryPoint(formSource, "formApi")
	inspectScript = entryPoint(inspectSource, "inspectApi")
)

// entryPoint wraps a script in a function that calls one of its methods on a node.
func entryPoint(source, api string) string {
	return "function (method) {\n" + source + "\nreturn " + api + "[method](this, ...[...arguments].slice(1));\n}"
}

// objectGroup holds the handles of one call to the tab, which are released together.
const objectGroup = "errand"

// errGone means that a node has left its page.
var errGone = errors.New("has left the page: look again with browser_snapshot")

// handle is a node in errand's isolated world. It lasts until release.
type handle struct {
	renderer *renderer
	frame    proto.FrameID
	object   runtime.RemoteObjectID
}

func (t *Tab) rendererOf(frame proto.FrameID) *renderer {
	if r := t.frameRenderers[frame]; r != nil {
		return r
	}
	return t.top
}

func (t *Tab) resolve(ctx context.Context, address view.Address) (handle, error) {
	r := t.rendererOf(address.Frame)
	world, err := t.isolatedWorld(ctx, r, address.Frame)
	if err != nil {
		return handle{}, goneIfRefused(err)
	}
	return resolveIn(ctx, r, address, world)
}

func resolveIn(ctx context.Context, r *renderer, address view.Address, world runtime.ExecutionContextID) (handle, error) {
	node, err := cdp.Call(ctx, r.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: address.Backend, ExecutionContextID: world, ObjectGroup: objectGroup})
	if err != nil {
		return handle{}, goneIfRefused(err)
	}
	return handle{r, address.Frame, node.Object.ObjectID}, nil
}

// document returns a handle to a frame's document.
func (t *Tab) document(ctx context.Context, r *renderer, frame proto.FrameID) (handle, error) {
	world, err := t.isolatedWorld(ctx, r, frame)
	if err != nil {
		return handle{}, err
	}
	document, err := cdp.Call(ctx, r.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "document", ContextID: world, ObjectGroup: objectGroup})
	if err != nil {
		return handle{}, err
	}
	return handle{r, frame, document.Result.ObjectID}, nil
}

// callAt is handle.call on the node at an address.
func (t *Tab) callAt(ctx context.Context, at view.Address, script, method string, result any, args ...any) error {
	node, err := t.resolve(ctx, at)
	if err != nil {
		return err
	}
	return node.call(ctx, script, method, result, args...)
}

// callTop is handle.call on the top document.
func (t *Tab) callTop(ctx context.Context, script, method string, result any, args ...any) error {
	document, err := t.document(ctx, t.top, t.mainFrame())
	if err != nil {
		return err
	}
	return document.call(ctx, script, method, result, args...)
}

// withHandles is do for quick calls that make handles, which it then releases.
func (t *Tab) withHandles(ctx context.Context, calls func(context.Context) error) error {
	defer t.release()
	return t.do(ctx, t.callTimeout(), calls)
}

func (t *Tab) release() {
	for _, r := range t.live() {
		cdp.Send(r.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: objectGroup})
	}
}

// isRefusal is true when the browser refused a command or its frame went away, which is how
// a page that changes under a call shows.
func isRefusal(err error) bool {
	return errors.As(err, new(*cdp.Error)) || errors.Is(err, cdp.ErrDetached)
}

func goneIfRefused(err error) error {
	if isRefusal(err) {
		return errGone
	}
	return err
}

// call runs a method of a script on the node, and decodes what it returns into result, unless nil.
func (h handle) call(ctx context.Context, script, method string, result any, args ...any) error {
	value, err := h.invoke(ctx, script, true, append([]any{method}, args...))
	if err != nil || result == nil || value.Value == nil {
		return err
	}
	return json.Unmarshal(value.Value, result)
}

// find runs a method of a script that returns a node, and describes that. It is nil if there is none.
func (h handle) find(ctx context.Context, script, method string, args ...any) (*proto.Node, error) {
	value, err := h.invoke(ctx, script, false, append([]any{method}, args...))
	if err != nil || value.ObjectID == "" {
		return nil, err
	}
	described, err := cdp.Call(ctx, h.renderer.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: value.ObjectID})
	return described.Node, err
}

func (h handle) invoke(ctx context.Context, function string, byValue bool, args []any) (*runtime.RemoteObject, error) {
	params := runtime.CallFunctionOnParams{
		FunctionDeclaration: function, ObjectID: h.object, ReturnByValue: &byValue, AwaitPromise: new(true), ObjectGroup: objectGroup,
	}
	for _, arg := range args {
		encoded, err := json.Marshal(arg)
		if err != nil {
			return nil, err
		}
		params.Arguments = append(params.Arguments, &runtime.CallArgument{Value: encoded})
	}
	reply, err := cdp.Call(ctx, h.renderer.session, runtime.CallFunctionOn, params)
	if err != nil {
		return nil, goneIfRefused(err)
	}
	return reply.Result, thrown(reply.ExceptionDetails)
}

// thrown turns a script's exception into an error, without its stack.
func thrown(details *runtime.ExceptionDetails) error {
	if details == nil {
		return nil
	}
	text := details.Text
	if exception := details.Exception; exception != nil {
		if text, _, _ = strings.Cut(exception.Description, "\n    at "); text == "" {
			text = string(exception.Value)
		}
	}
	return fmt.Errorf("the script threw %s", view.Inline(text, 500))
}

// Query counts the elements that a CSS selector matches in the frames of the latest look,
// and returns the address of one of them.
func (t *Tab) Query(ctx context.Context, selector string) (address view.Address, count int, err error) {
	err = t.withHandles(ctx, func(ctx context.Context) error {
		for frame, r := range t.frameRenderers {
			var here int
			document, err := t.document(ctx, r, frame)
			if err != nil || document.call(ctx, formScript, "query", &here, selector, false) != nil || here == 0 {
				continue // a frame that has gone matches nothing
			}
			if node, _ := document.find(ctx, formScript, "query", selector, true); node != nil {
				address, count = view.Address{Frame: frame, Backend: node.BackendNodeID}, count+here
			}
		}
		return context.Cause(ctx)
	})
	return address, count, err
}

// QueryIn is Query within one element.
func (t *Tab) QueryIn(ctx context.Context, e *view.Element, selector string) (address view.Address, count int, err error) {
	err = t.withHandles(ctx, func(ctx context.Context) error {
		root, err := t.resolve(ctx, e.Whole())
		if err == nil {
			err = root.call(ctx, formScript, "query", &count, selector, false)
		}
		if err != nil || count == 0 {
			return nameElement(e, err)
		}
		node, err := root.find(ctx, formScript, "query", selector, true)
		if node != nil {
			address = view.Address{Frame: root.frame, Backend: node.BackendNodeID}
		}
		return err
	})
	return address, count, err
}

// Under returns the address of the element at a point of the viewport.
func (t *Tab) Under(ctx context.Context, at Point) (view.Address, error) {
	return t.descend(ctx, func(ctx context.Context, root handle, owner *handle) (*proto.Node, error) {
		if owner != nil {
			if err := owner.call(ctx, aimScript, "into", &at, at); err != nil {
				return nil, err
			}
		}
		return root.find(ctx, aimScript, "under", at)
	})
}

// Focused returns the address of the element that keys go to.
func (t *Tab) Focused(ctx context.Context) (view.Address, error) {
	return t.descend(ctx, func(ctx context.Context, root handle, _ *handle) (*proto.Node, error) {
		return root.find(ctx, formScript, "focused")
	})
}

// descend has pick choose an element of the top document, then of the frame or the shadow
// root that this holds, and so on. On entering a frame, pick gets the element that owns it.
func (t *Tab) descend(ctx context.Context, pick func(ctx context.Context, root handle, owner *handle) (*proto.Node, error)) (address view.Address, err error) {
	err = t.withHandles(ctx, func(ctx context.Context) error {
		root, err := t.document(ctx, t.top, t.mainFrame())
		for owner := (*handle)(nil); err == nil; {
			var node *proto.Node
			if node, err = pick(ctx, root, owner); node == nil || node.BackendNodeID == address.Backend && root.frame == address.Frame {
				break
			}
			address, owner = view.Address{Frame: root.frame, Backend: node.BackendNodeID}, nil
			switch {
			case node.NodeName == "IFRAME" || node.NodeName == "FRAME":
				owner = &handle{}
				if *owner, err = t.resolve(ctx, address); err == nil {
					root, err = t.document(ctx, t.rendererOf(node.FrameID), node.FrameID)
				}
			case len(node.ShadowRoots) > 0 && node.ShadowRoots[0].ShadowRootType != proto.ShadowRootTypeUserAgent:
				root, err = t.resolve(ctx, view.Address{Frame: root.frame, Backend: node.ShadowRoots[0].BackendNodeID})
			default:
				return nil
			}
		}
		return err
	})
	return address, err
}
