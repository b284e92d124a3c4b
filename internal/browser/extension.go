package browser

import (
	"context"
	"errors"
	"slices"

	proto "github.com/chromedp/cdproto/cdp"

	"errand/internal/browser/cdp"
)

// The extension's additions to the protocol. extension/script/line.ts answers them.
var (
	hideBox      = proto.Command[hideBoxParams, hideBoxResult]{Method: "Errand.makeWay"}
	askExtension = proto.Command[ExtensionRequest, extensionResult]{Method: "Errand.do"}
	shutOut      = proto.Event[proto.Empty]{Method: "Errand.shutOut"}
)

type hideBoxParams struct {
	On bool `json:"on"`
}

type hideBoxResult struct {
	InFront bool `json:"inFront"`
}

type extensionResult struct {
	Lines []string `json:"lines"`
}

// ExtensionRequest is a request that only the extension can carry out. extension/script/reach.ts says which has which fields.
type ExtensionRequest struct {
	What     string `json:"what"`
	Text     string `json:"text"`
	URL      string `json:"url,omitempty"`
	Days     int    `json:"days,omitempty"`
	Pinned   *bool  `json:"pinned,omitempty"`
	Position *int   `json:"position,omitempty"`
}

// ErrNoExtension means that the browser is not reached through the extension.
var ErrNoExtension = errors.New("only errand's extension can do that: add --extension")

// ByExtension is true for a tab of the person's own browser that the extension relays.
func (t *Tab) ByExtension() bool { return t.options().Relay != nil }

// Ask sends the extension a request, and returns what it reports.
func (t *Tab) Ask(ctx context.Context, e ExtensionRequest) ([]string, error) {
	if !t.ByExtension() {
		return nil, ErrNoExtension
	}
	result, err := cdp.Call(ctx, t.top.session, askExtension, e)
	if refusal, ok := errors.AsType[*cdp.Error](err); ok {
		err = errors.New(refusal.Message)
	}
	return result.Lines, t.context.explain(err)
}

// dropUnreachable drops a tab that the browser has taken from the extension. The caller holds context.mu.
func (t *Tab) dropUnreachable() {
	c := t.context
	number, earlier := slices.Index(c.tabs, t), len(c.news)
	c.forget(t)
	c.news = c.news[:earlier] // it has not closed
	c.announce("Tab %d is still open, but out of errand's reach: the browser keeps extensions from PDFs, from its own pages "+
		"and from pages with another extension's frame. Leave out --extension for this one.", number)
}

// hideOwnBox keeps the pointer and the keys away from errand's own box on the page until restore is called,
// and notes whether a person can see the tab.
func (t *Tab) hideOwnBox(ctx context.Context) (restore func()) {
	t.watched = !t.options().Headless
	if !t.ByExtension() {
		return func() {}
	}
	hidden, _ := cdp.Call(ctx, t.top.session, hideBox, hideBoxParams{On: true}) // the action meets the same failure
	t.watched = hidden.InFront
	return func() { cdp.Send(t.top.session, hideBox, hideBoxParams{}) }
}
