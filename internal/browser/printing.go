package browser

import (
	"context"
	_ "embed"
	"encoding/json"
	"html"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"errand/internal/browser/cdp"
)

const (
	// printBinding is the function by which documents.ts tells that a page prints.
	printBinding = "__errandPrint"
	// maxPrints bounds the prints that wait to be saved, since a page may print in a loop.
	maxPrints = 5
)

//go:embed script/built/documents.js
var documentsScript string

// Print is a document that a page has asked to print.
type Print struct {
	Tab *Tab `json:"-"`
	// Markup is a copy of it at that moment, and Base the address that its links start from.
	Markup string `json:"markup"`
	Base   string `json:"base"`
	// IsPDF is true if the document is one already.
	IsPDF bool `json:"isPDF"`
}

func (t *Tab) watchPrints(session *cdp.Session) {
	c := t.context
	onEvent(c, session, runtime.BindingCalled, func(event *runtime.EventBindingCalled) {
		asked := Print{Tab: t}
		if event.Name != printBinding || json.Unmarshal([]byte(event.Payload), &asked) != nil {
			return
		}
		byPerson := t.inputs.byPerson || c.recording
		if byPerson {
			cdp.Send(session, runtime.Evaluate, runtime.EvaluateParams{Expression: "__errandDocuments.openDialog()", ContextID: event.ExecutionContextID})
		}
		if (!byPerson || c.recording) && len(c.prints) < maxPrints {
			c.prints = append(c.prints, asked)
		}
	})
	cdp.Send(session, runtime.AddBinding, runtime.AddBindingParams{Name: printBinding})
}

// TakePrints returns, once, what the context's pages have asked to print.
func (c *Context) TakePrints() (prints []Print) {
	c.update(func() { prints, c.prints = c.prints, nil })
	return prints
}

// IsShown reports whether the print is all of its tab's page, and that is still as it was.
func (p Print) IsShown(ctx context.Context) (shown bool) {
	t := p.Tab
	_ = t.do(ctx, t.callTimeout(), func(ctx context.Context) error { // a tab that has closed shows nothing
		return evaluateIn(ctx, t.top, 0, "window.__errandDocuments?.isAsPrinted() === true", &shown)
	})
	return shown
}

// PrintCopy makes a PDF of a print's markup, in a tab that is blank. No script of the page's runs there.
func (t *Tab) PrintCopy(ctx context.Context, p Print) ([]byte, error) {
	const inert = `<!doctype html><meta http-equiv=Content-Security-Policy content="script-src 'none'; frame-src 'none'; object-src 'none'">`
	const loaded = `new Promise((done) => {
		setTimeout(() => done(true), 3000);
		setInterval(() => document.readyState === 'complete' && done(true), 20);
	})`
	markup := inert + `<base href="` + html.EscapeString(p.Base) + `">` + p.Markup
	err := t.do(ctx, screenshotTimeout, func(ctx context.Context) error {
		err := cdp.Do(ctx, t.top.session, page.SetDocumentContent, page.SetDocumentContentParams{FrameID: t.mainFrame(), HTML: markup})
		if err != nil {
			return err
		}
		return evaluateIn(ctx, t.top, 0, loaded, new(bool))
	})
	if err != nil {
		return nil, err
	}
	return t.PDF(ctx)
}

// evaluateIn reads the value of an expression in a world or, with zero, among the globals of the renderer's top frame.
func evaluateIn(ctx context.Context, r *renderer, world runtime.ExecutionContextID, expression string, value any) error {
	params := runtime.EvaluateParams{Expression: expression, ContextID: world, AwaitPromise: new(true), ReturnByValue: new(true)}
	result, err := cdp.Call(ctx, r.session, runtime.Evaluate, params)
	if err == nil {
		err = thrown(result.ExceptionDetails)
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(result.Result.Value, value)
}
