package browser

import (
	"context"

	proto "github.com/chromedp/cdproto/cdp"

	"errand/internal/page/view"
)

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
