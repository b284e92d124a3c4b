package browser

import (
	"context"
	"fmt"
	"strings"
	"time"

	"errand/internal/browser/cdp"
	"errand/internal/page/view"
)

// Add types a text after all that a field holds, or with atStart before it. The rest keeps its formatting.
func (t *Tab) Add(ctx context.Context, e *view.Element, text string, atStart bool) error {
	return t.editField(ctx, e, time.Duration(len(text))*keyAllowance, func(ctx context.Context, field handle) error {
		focused, err := t.selectAll(ctx, field)
		if err != nil {
			return err
		}
		if !focused {
			return fmt.Errorf("%s does not take the focus: click it first", e)
		}
		arrow := namedKeys()["arrowright"]
		if atStart {
			arrow = namedKeys()["arrowleft"]
		}
		if err := cdp.WaitAll(ctx, t.stroke(arrow, 0)...); err != nil {
			return err
		}
		return t.typeText(ctx, strings.ReplaceAll(text, "\r\n", "\n"), false)
	})
}
