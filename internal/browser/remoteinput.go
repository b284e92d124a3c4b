package browser

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"

	"errand/internal/browser/cdp"
	"errand/internal/guard/site"
	"errand/internal/page/view"
	"errand/tool"
)

// Input is a gesture of a person who sees the page remotely.
type Input struct {
	Kind string `json:"kind" jsonschema:"down, up, move, drag, wheel, text, key, point, choose, upload, accept, dismiss, tab, back or open"`
	// X and Y are parts of the viewport, so that the size of the picture does not matter.
	X       float64 `json:"x,omitempty" jsonschema:"From 0 at the left to 1 at the right"`
	Y       float64 `json:"y,omitempty" jsonschema:"From 0 at the top to 1 at the bottom"`
	Delta   float64 `json:"delta,omitempty" jsonschema:"Pixels that the wheel scrolls down"`
	Text    string  `json:"text,omitempty" jsonschema:"What is typed, a key such as Control+a, a dialog's answer, a picker's value or an address"`
	Focused bool    `json:"focused,omitempty" jsonschema:"With point, take what has the focus in the place of x and y"`
	Places  []int   `json:"places,omitempty" jsonschema:"The options to choose, or the one tab to show, counted from 0"`
	// Files are paths by the time that Feed gets them, which reads any file that it is given.
	Files []string `json:"files,omitempty" jsonschema:"With upload, the keys of kept files for the page's file chooser; none cancels that"`
}

// Feed passes a gesture on. For a press on a control whose choices the browser would draw outside the page, it returns those.
func (r *Remote) Feed(ctx context.Context, in Input) (*Choices, error) {
	r.feeding.Lock()
	defer r.feeding.Unlock()
	all, t := r.tabs()
	switch {
	case !r.IsHandedOver():
		return nil, errors.New("errand has the page: take it over first")
	case t == nil:
		return nil, ErrNoPage
	}
	ctx, cancel := context.WithTimeout(ctx, t.callTimeout())
	defer cancel()
	t.context.attend(fromAfar)
	switch in.Kind {
	case "accept", "dismiss":
		answer := page.HandleJavaScriptDialogParams{Accept: in.Kind == "accept", PromptText: in.Text}
		return nil, cdp.Do(ctx, t.top.session, page.HandleJavaScriptDialog, answer)
	case "tab":
		return nil, r.showTab(all, in.Places)
	}
	if t.Dialog() != nil {
		return nil, errors.New("the page waits for an answer to its dialog")
	}
	switch in.Kind {
	case "back":
		return nil, t.goBackForPerson(ctx)
	case "open":
		return nil, t.openForPerson(tool.CompleteURL(in.Text))
	case "choose":
		return nil, r.choose(ctx, in)
	case "upload":
		return nil, t.uploadForPerson(ctx, in.Files)
	case "point":
		return nil, r.point(ctx, t, in)
	case "down":
		r.picker = t.pickerAt(ctx, in)
		if r.swallowed = r.picker != nil; r.swallowed {
			return &r.picker.Choices, nil
		}
	case "key":
		if in.Text != "Space" {
			break
		}
		if r.picker = t.pickerAt(ctx, Input{Focused: true}); r.picker != nil {
			return &r.picker.Choices, nil
		}
	case "up", "drag":
		if r.swallowed {
			return nil, nil
		}
	}
	return nil, t.Feed(ctx, in)
}

func (r *Remote) showTab(all []*Tab, places []int) error {
	if len(places) != 1 || places[0] < 0 || places[0] >= len(all) {
		return errors.New("that tab has closed")
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.front = all[places[0]]
	bringToFront(r.front)
	return nil
}

func (r *Remote) point(ctx context.Context, t *Tab, in Input) error {
	at, err := t.addressAt(ctx, in)
	if err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pointed = &Pointed{t, at}
	return nil
}

// openForPerson does not wait for the page, which the person sees coming.
func (t *Tab) openForPerson(address string) error {
	if site.Of(address) == "" {
		return fmt.Errorf("%q is not a web address", address)
	}
	if err := t.options().Origins.Check(address); err != nil {
		return err
	}
	cdp.Send(t.top.session, page.Navigate, page.NavigateParams{URL: address})
	return nil
}

func (t *Tab) goBackForPerson(ctx context.Context) error {
	entry, err := t.historyEntry(ctx, -1)
	if err != nil {
		return err
	}
	cdp.Send(t.top.session, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: entry})
	return nil
}

// Feed passes a mouse or key event to the page as the person's own.
func (t *Tab) Feed(ctx context.Context, in Input) error {
	event := input.DispatchMouseEventParams{Button: "left", ClickCount: 1}
	switch in.Kind {
	case "text":
		return t.untilDialog(ctx, cdp.Send(t.top.session, input.InsertText, input.InsertTextParams{Text: in.Text}))
	case "key":
		chord, err := ParseChord(in.Text)
		if err != nil {
			return err
		}
		return t.untilDialog(ctx, t.chord(chord)...)
	case "down":
		event.Type, event.Buttons = "mousePressed", 1
	case "up":
		event.Type = "mouseReleased"
	case "drag":
		event.Type, event.Buttons, event.ClickCount = "mouseMoved", 1, 0
	case "move":
		event = input.DispatchMouseEventParams{Type: "mouseMoved"}
	case "wheel":
		event = input.DispatchMouseEventParams{Type: "mouseWheel", DeltaY: in.Delta}
	default:
		return fmt.Errorf("there is no gesture %q", in.Kind)
	}
	at, err := t.pointOf(ctx, in)
	if err != nil {
		return err
	}
	event.X, event.Y = at.X, at.Y
	return t.untilDialog(ctx, cdp.Send(t.top.session, input.DispatchMouseEvent, event))
}

// untilDialog waits for calls. One that opens a dialog or closes its tab is never answered, and has worked.
func (t *Tab) untilDialog(ctx context.Context, calls ...*cdp.Pending) error {
	return t.whileUnblocked(ctx, func(ctx context.Context) error { return cdp.WaitAll(ctx, calls...) })
}

func (t *Tab) whileUnblocked(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		defer cancel()
		_ = t.context.await(ctx, func() time.Duration { // it ends with the work
			if t.dialog != nil {
				return 0
			}
			return time.Hour
		})
	}()
	if err := work(ctx); t.Dialog() == nil && t.top.session.Err() == nil {
		return err
	}
	return nil
}

// pointOf is where in the viewport a gesture is.
func (t *Tab) pointOf(ctx context.Context, in Input) (Point, error) {
	t.reading.Lock()
	defer t.reading.Unlock()
	var size [2]float64 // with the scroll bars, as the picture is
	err := t.callTop(ctx, aimScript, "windowSize", &size)
	return Point{in.X * size[0], in.Y * size[1]}, err
}

func (t *Tab) addressAt(ctx context.Context, in Input) (view.Address, error) {
	at, err := t.pointOf(ctx, in)
	if err != nil {
		return view.Address{}, err
	}
	t.reading.Lock()
	defer t.reading.Unlock()
	if in.Focused {
		return t.Focused(ctx)
	}
	return t.Under(ctx, at)
}
