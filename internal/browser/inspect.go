package browser

import (
	"context"
	"strings"

	cdpbrowser "github.com/chromedp/cdproto/browser"

	"errand/internal/browser/cdp"
	"errand/internal/page/view"
)

// Markup is an element's HTML with some of its computed styles.
type Markup struct {
	HTML   string `json:"html"`
	Styles []Item `json:"styles"`
}

// Edit is a change to an element. An empty value removes a style.
type Edit struct {
	Text             *string           `json:"text,omitempty"`
	HTML             *string           `json:"html,omitempty"`
	Attributes       map[string]string `json:"attributes,omitempty"`
	RemoveAttributes []string          `json:"removeAttributes,omitempty"`
	Styles           map[string]string `json:"styles,omitempty"`
	Remove           bool              `json:"remove,omitempty"`
}

// inspect calls a method of inspect.ts on an element, or on the top document if e is nil.
// A frame element stands for its document.
func (t *Tab) inspect(ctx context.Context, e *view.Element, method string, result any, args ...any) error {
	return t.withHandles(ctx, func(ctx context.Context) error {
		if e == nil {
			return nameElement(e, t.callTop(ctx, inspectScript, method, result, args...))
		}
		return nameElement(e, t.callAt(ctx, e.Inside(), inspectScript, method, result, args...))
	})
}

// Read returns the markup of an element, or of the page if e is nil.
func (t *Tab) Read(ctx context.Context, e *view.Element, styles []string) (markup Markup, err error) {
	err = t.inspect(ctx, e, "read", &markup, styles)
	return markup, err
}

// Edit changes an element.
func (t *Tab) Edit(ctx context.Context, e *view.Element, edit Edit) error {
	return t.scripting(ctx, func() error { // markup can hold handlers and addresses
		return t.act(ctx, action{input: true, frames: framesOf(e), run: func(ctx context.Context) error {
			return nameElement(e, t.callAt(ctx, e.Address(), inspectScript, "edit", nil, edit))
		}})
	})
}

// Selection is the text that is selected in the element's frame, or in the top one if e is nil.
func (t *Tab) Selection(ctx context.Context, e *view.Element) (text string, err error) {
	err = t.inspect(ctx, e, "selection", &text)
	return text, err
}

// BrokenImages lists the addresses of the top document's pictures that did not load.
func (t *Tab) BrokenImages(ctx context.Context) (addresses []string, err error) {
	err = t.inspect(ctx, nil, "brokenImages", &addresses)
	return addresses, err
}

// TimeZone is the name of the zone that the page is in.
func (t *Tab) TimeZone(ctx context.Context) (name string, err error) {
	err = t.inspect(ctx, nil, "timeZone", &name)
	return name, err
}

// Clipboard writes the text to the clipboard, unless it is nil, and returns what that holds.
func (t *Tab) Clipboard(ctx context.Context, text *string) (content string, err error) {
	if t.ByExtension() {
		request := ExtensionRequest{What: "paste"}
		if text != nil {
			request = ExtensionRequest{What: "copy", Text: *text}
		}
		lines, err := t.Ask(ctx, request)
		return strings.Join(lines, "\n"), err
	}
	for _, name := range []string{"clipboard-read", "clipboard-write"} {
		if err := t.context.permit(ctx, name, "granted"); err != nil {
			return "", err
		}
		defer t.context.permit(context.WithoutCancel(ctx), name, "prompt") //nolint:errcheck // it fails only if the browser has gone
	}
	err = t.inspect(ctx, nil, "clipboard", &content, text)
	return content, err
}

func (c *Context) permit(ctx context.Context, name string, setting cdpbrowser.PermissionSetting) error {
	return c.explain(cdp.Do(ctx, c.browser.conn.Root(), cdpbrowser.SetPermission, cdpbrowser.SetPermissionParams{
		Permission: &cdpbrowser.PermissionDescriptor{Name: name}, Setting: setting, BrowserContextID: c.id,
	}))
}
