package browser

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"errand/internal/browser/cdp"
	"errand/internal/page/view"
)

// fetchPDF gives the data at an address in base64. The browser's cache comes first, since a link may be good only once.
const fetchPDF = `(async () => {
	const reader = new FileReader();
	reader.readAsDataURL(await (await fetch(%s, {cache: 'force-cache', credentials: 'include'})).blob());
	await new Promise((done) => (reader.onloadend = done));
	return reader.result.slice(reader.result.lastIndexOf(',') + 1);
})()`

// pdfFrame is a frame that the browser's viewer fills. The viewer keeps its document from the protocol.
type pdfFrame struct {
	renderer *renderer
	id       proto.FrameID
	address  string
}

// ShownPDFs returns the PDFs that the tab displays, as its page or in frames that a person can see. whole is true
// for the first of those.
func (t *Tab) ShownPDFs(ctx context.Context) (documents [][]byte, whole bool, err error) {
	err = t.do(ctx, t.options().NavigationTimeout, func(ctx context.Context) error {
		for _, frame := range t.pdfFrames(ctx) {
			var isSeen bool
			if t.evaluateApart(ctx, frame, "innerWidth > 10 && innerHeight > 10", &isSeen) == nil && !isSeen {
				continue
			}
			document, err := t.readPDF(ctx, frame)
			if err != nil {
				return err
			}
			documents, whole = append(documents, document), whole || frame.id == t.mainFrame()
		}
		return nil
	})
	return documents, whole, err
}

// PDFAt returns the PDF that a frame with an address has, seen or not.
func (t *Tab) PDFAt(ctx context.Context, address string) (document []byte, err error) {
	address, _, _ = strings.Cut(address, "#")
	err = t.do(ctx, t.options().NavigationTimeout, func(ctx context.Context) (err error) {
		frames := t.pdfFrames(ctx)
		i := slices.IndexFunc(frames, func(frame pdfFrame) bool { return frame.address == address })
		if i < 0 {
			return errors.New("the page has closed the PDF again")
		}
		document, err = t.readPDF(ctx, frames[i])
		return err
	})
	return document, err
}

func (t *Tab) pdfFrames(ctx context.Context) (frames []pdfFrame) {
	var visit func(*renderer, *page.FrameTree)
	visit = func(r *renderer, tree *page.FrameTree) {
		frame := tree.Frame
		// The viewer has a frame of its own with the same address.
		isKnown := slices.ContainsFunc(frames, func(known pdfFrame) bool { return known.address == frame.URL })
		if frame.MimeType == "application/pdf" && !isKnown {
			frames = append(frames, pdfFrame{r, frame.ID, frame.URL})
		}
		for _, child := range tree.ChildFrames {
			visit(r, child)
		}
	}
	for _, r := range t.live() {
		if result, err := cdp.Call(ctx, r.session, page.GetFrameTree, proto.Empty{}); err == nil { // else it has just gone
			visit(r, result.FrameTree)
		}
	}
	return frames
}

func (t *Tab) evaluateApart(ctx context.Context, frame pdfFrame, expression string, value any) error {
	world, err := t.isolatedWorld(ctx, frame.renderer, frame.id)
	if err != nil {
		return err
	}
	return evaluateIn(ctx, frame.renderer, world, expression, value)
}

// readPDF fetches a frame's document again, as that frame.
func (t *Tab) readPDF(ctx context.Context, frame pdfFrame) ([]byte, error) {
	unreadable := fmt.Errorf("the PDF at %s cannot be fetched again: press Download in its viewer, and give the file to browser_read",
		view.Inline(frame.address, 200))
	if t.answersForm(frame.address) {
		return nil, unreadable
	}
	var encoded string
	if err := t.evaluateApart(ctx, frame, fmt.Sprintf(fetchPDF, strconv.QuoteToASCII(t.revived(ctx, frame.address))), &encoded); err != nil {
		return nil, unreadable
	}
	document, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || !bytes.Contains(document[:min(len(document), 1024)], []byte("%PDF-")) {
		return nil, unreadable
	}
	return document, nil
}

// answersForm is true if the document at an address was last had by another method than GET, which may give another.
func (t *Tab) answersForm(address string) bool {
	for _, request := range slices.Backward(t.Requests(true)) {
		if request.Kind == "Document" && request.URL == address {
			return request.Method != http.MethodGet
		}
	}
	return false
}

// revived is a live address for a blob that this tab's page or its opener has made, or else the address as it is.
func (t *Tab) revived(ctx context.Context, address string) string {
	if !strings.HasPrefix(address, "blob:") {
		return address
	}
	for _, maker := range []*Tab{t, guarded(t.context, &t.opener)} {
		var fresh string
		expression := "window.__errandDocuments?.revive(" + strconv.QuoteToASCII(address) + ") ?? ''"
		if maker != nil && evaluateIn(ctx, maker.top, 0, expression, &fresh) == nil && strings.HasPrefix(fresh, "blob:") {
			return fresh
		}
	}
	return address
}
