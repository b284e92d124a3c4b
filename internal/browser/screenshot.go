package browser

import (
	"cmp"
	"context"
	"fmt"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"errand/internal/browser/cdp"
	"errand/internal/page/view"
)

const (
	// screenshotTimeout allows for a long page on a machine with no GPU.
	screenshotTimeout = 30 * time.Second
	// maxSide is the longest side of a picture in pixels, which is the most that WebP holds
	// and that graphics cards draw.
	maxSide = 16383
	// SnapTimeout bounds a picture that is only for the record, and snapQuality keeps its text legible.
	SnapTimeout = 2 * time.Second
	snapQuality = 60
)

// ShotOptions say what to take a picture of. The zero value is the viewport, as PNG, in CSS pixels.
type ShotOptions struct {
	Element  *view.Element
	FullPage bool
	// Format is png, jpeg or webp.
	Format string
	// DevicePixels keeps the screen's own resolution.
	DevicePixels bool
	// Covered are fields whose text, if they have any, is hidden whatever it is.
	Covered []*view.Element
}

// Shot is a picture with the part of the page that it shows.
type Shot struct {
	Data []byte
	// Area is relative to the viewport, in CSS pixels.
	Area view.Rect
	// Cut is true when the page is longer than a picture can be.
	Cut bool
}

// Screenshot takes a picture.
func (t *Tab) Screenshot(ctx context.Context, options ShotOptions) (shot Shot, err error) {
	t.snapping.Wait() // two captures at once would each resize the page
	err = t.withSecretsMasked(ctx, options.Covered, func(ctx context.Context) error {
		if options.Element != nil {
			if shot.Area, err = t.areaOf(ctx, options.Element); err != nil {
				return nameElement(options.Element, err)
			}
		}
		metrics, err := cdp.Call(ctx, t.top.session, page.GetLayoutMetrics, proto.Empty{})
		if err != nil {
			return err
		}
		var ratio float64
		if err := t.callTop(ctx, aimScript, "pixelRatio", &ratio); err != nil {
			return err
		}
		screen := metrics.CSSVisualViewport
		if options.FullPage {
			shot.Area = view.Rect{X: -screen.PageX, Y: -screen.PageY, W: metrics.CSSContentSize.Width, H: metrics.CSSContentSize.Height}
		} else if options.Element == nil {
			shot.Area = view.Rect{W: screen.ClientWidth, H: screen.ClientHeight}
		}
		scale := 1.0
		if !options.DevicePixels {
			scale = 1 / ratio
		}
		area, limit := &shot.Area, maxSide/(scale*ratio)
		shot.Cut = area.W > limit || area.H > limit
		area.W, area.H = min(area.W, limit), min(area.H, limit)
		beyond := area.X < 0 || area.Y < 0 || area.X+area.W > screen.ClientWidth || area.Y+area.H > screen.ClientHeight
		zoom := cmp.Or(screen.Zoom, 1) // a clip is in the pixels of a page that is not zoomed
		taken, err := cdp.Call(ctx, t.top.session, page.CaptureScreenshot, page.CaptureScreenshotParams{
			Format: page.CaptureScreenshotFormat(cmp.Or(options.Format, "png")), CaptureBeyondViewport: &beyond,
			Clip: &page.Viewport{X: (area.X + screen.PageX) * zoom, Y: (area.Y + screen.PageY) * zoom, Width: area.W * zoom, Height: area.H * zoom, Scale: scale},
		})
		shot.Data = taken.Data
		return err
	})
	return shot, err
}

// Responds is false while a dialog, a crash or a request that is held keeps the page from being drawn.
func (t *Tab) Responds() bool {
	t.context.mu.Lock()
	defer t.context.mu.Unlock()
	return t.dialog == nil && !t.top.crashed && len(t.context.held) == 0 && t.top.session.Err() == nil
}

// Snap asks for a JPEG of the viewport, with no secret masked, and returns at once. The channel gives
// it, or is closed with none.
func (t *Tab) Snap() <-chan []byte {
	wait := t.requestJPEG()
	picture := make(chan []byte, 1)
	t.snapping.Go(func() {
		defer close(picture)
		if data, err := wait(context.Background()); err == nil {
			picture <- data
		}
	})
	return picture
}

// requestJPEG asks for a JPEG of the viewport now, and returns the wait for it.
func (t *Tab) requestJPEG() func(context.Context) ([]byte, error) {
	call := cdp.Send(t.top.session, page.CaptureScreenshot, page.CaptureScreenshotParams{Format: "jpeg", Quality: new(int64(snapQuality)), OptimizeForSpeed: new(true)})
	return func(ctx context.Context) ([]byte, error) {
		ctx, cancel := context.WithTimeout(ctx, SnapTimeout)
		defer cancel()
		var taken page.CaptureScreenshotResult
		err := call.Wait(ctx, &taken)
		return taken.Data, err
	}
}

// AwaitSnaps returns once no picture that Snap asked for is still to be taken.
func (t *Tab) AwaitSnaps() { t.snapping.Wait() }

// areaOf scrolls an element into view and returns its box in the tab's viewport.
func (t *Tab) areaOf(ctx context.Context, e *view.Element) (view.Rect, error) {
	chain, err := t.chainOf(ctx, e.Whole(), e.Frames())
	if err == nil {
		err = chain[0].call(ctx, aimScript, "aim", nil, aimOptions{Scroll: "nearest"})
	}
	var corners []Point
	if err == nil {
		err = chain[0].call(ctx, aimScript, "corners", &corners)
	}
	if err != nil {
		return view.Rect{}, err
	}
	if len(corners) != 2 {
		return view.Rect{}, fmt.Errorf("%s %s", e, problems["hidden"])
	}
	for _, frame := range chain[1:] {
		for i := range corners {
			if err := frame.call(ctx, aimScript, "through", &corners[i], corners[i], false); err != nil {
				return view.Rect{}, err
			}
		}
	}
	return view.Rect{X: corners[0].X, Y: corners[0].Y, W: corners[1].X - corners[0].X, H: corners[1].Y - corners[0].Y}, nil
}

// ViewportWidth is the width of the viewport in CSS pixels, in which view.Page.Box is asked to answer.
func (t *Tab) ViewportWidth(ctx context.Context) (width float64, err error) {
	err = t.do(ctx, t.callTimeout(), func(ctx context.Context) error {
		metrics, err := cdp.Call(ctx, t.top.session, page.GetLayoutMetrics, proto.Empty{})
		if err == nil {
			width = float64(metrics.CSSLayoutViewport.ClientWidth)
		}
		return err
	})
	return width, err
}

// PDF prints the page.
func (t *Tab) PDF(ctx context.Context) (document []byte, err error) {
	err = t.withSecretsMasked(ctx, nil, func(ctx context.Context) error {
		printed, err := cdp.Call(ctx, t.top.session, page.PrintToPDF, page.PrintToPDFParams{PrintBackground: new(true)})
		document = printed.Data
		return err
	})
	return document, err
}
