package browser

import (
	"context"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/overlay"

	"errand/internal/browser/cdp"
	"errand/internal/page/view"
)

// highlightTime is long enough for an eye to follow.
const highlightTime = 250 * time.Millisecond

// highlight shows which element is about to be used. The browser draws it over the page, which
// can neither see it nor be changed by it.
func (t *Tab) highlight(ctx context.Context, e *view.Element) error {
	place := e.Place()
	session, amber := t.rendererOf(place.Frame).session, &proto.RGBA{R: 255, G: 170, B: 0, A: 0.55}
	cdp.Send(session, dom.Enable, dom.EnableParams{})
	cdp.Send(session, overlay.Enable, proto.Empty{})
	cdp.Send(session, overlay.HighlightNode, overlay.HighlightNodeParams{
		BackendNodeID:   place.Backend,
		HighlightConfig: &overlay.HighlightConfig{ContentColor: amber, PaddingColor: amber, BorderColor: amber},
	})
	defer cdp.Send(session, dom.Disable, proto.Empty{})
	defer cdp.Send(session, overlay.Disable, proto.Empty{})
	return Pause(ctx, max(highlightTime, min(t.options().SlowMo, time.Second)))
}
