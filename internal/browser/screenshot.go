package browser

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/page"

	"errand/internal/cdp"
)

// screenshotTimeout allows for a long page on a machine with no GPU.
const screenshotTimeout = 30 * time.Second

// Screenshot returns a PNG picture of the viewport.
func (t *Tab) Screenshot(ctx context.Context) (picture []byte, err error) {
	err = t.do(ctx, screenshotTimeout, func(ctx context.Context) error {
		shot, err := cdp.Call(ctx, t.top.session, page.CaptureScreenshot, page.CaptureScreenshotParams{})
		picture = shot.Data
		return err
	})
	return picture, err
}
