package browser

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"errand/internal/browser/cdp"
	"errand/internal/page/view"
)

//go:embed script/built/record.js
var recordScript string

const recordWorld = "errand-record"

// Gesture is something that a person has done in a tab.
type Gesture struct {
	// Kind is down, click, double, drag, type, select, tick, upload, key, dialog or navigate; or stir,
	// which means only that the page may have changed.
	Kind string
	// Text is the button, the text, the state, the key, the answer or the address.
	Text string
	// Values are the keys that were held, the options, the files, or the text given to a prompt.
	Values []string
	// Hidden is true for a password, whose text is not known.
	Hidden bool
	Tab    *Tab
	When   time.Time
	// Dialog is the one that was answered.
	Dialog *Dialog
	// On and To are the elements, as far as there are any.
	On, To view.Address

	lookups []func(context.Context, *Gesture) error
}

// Overhear makes Gestures report from the tabs that open from now on.
func (c *Context) Overhear() { c.update(func() { c.overhearing = true }) }

// Overhear makes Gestures report from a tab that is open already.
func (t *Tab) Overhear() {
	for _, r := range t.live() {
		cdp.Send(r.session, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{})
		t.overhear(r)
	}
}

// Gestures returns those since the last call, and waits up to the limit if there are none.
func (c *Context) Gestures(ctx context.Context, limit time.Duration) (gestures []Gesture, err error) {
	deadline := time.Now().Add(limit)
	err = c.await(ctx, func() time.Duration {
		if gestures, c.gestures = c.gestures, nil; len(gestures) > 0 {
			return 0
		}
		return time.Until(deadline)
	})
	answering, cancel := context.WithTimeout(context.WithoutCancel(ctx), frameTimeout)
	defer cancel()
	for i := range gestures {
		for _, lookup := range gestures[i].lookups {
			_ = lookup(answering, &gestures[i]) // its address stays empty
		}
	}
	return gestures, err
}

// overhear may run on the connection's reader, as its handlers do.
func (t *Tab) overhear(r *renderer) {
	c := t.context
	add := func(g Gesture) {
		g.Tab, g.When = t, time.Now()
		c.update(func() { c.gestures = append(c.gestures, g) })
	}
	frames, nodes := map[runtime.ExecutionContextID]proto.FrameID{}, map[string]*cdp.Pending{}
	cdp.On(r.session, runtime.ExecutionContextCreated, func(event *runtime.EventExecutionContextCreated) {
		var about struct{ FrameID proto.FrameID }
		if delete(frames, event.Context.ID); event.Context.Name == recordWorld && json.Unmarshal(event.Context.AuxData, &about) == nil {
			frames[event.Context.ID] = about.FrameID
		}
	})
	cdp.On(r.session, runtime.ConsoleAPICalled, func(event *runtime.EventConsoleAPICalled) {
		var told struct {
			Kind, Text string
			Values     []string
			Hidden     bool
			Node, To   int
		}
		frame := frames[event.ExecutionContextID]
		if frame == "" || len(event.Args) == 0 || json.Unmarshal([]byte(describeValue(event.Args[0])), &told) != nil {
			return
		}
		key := func(node int) string { return fmt.Sprint(event.ExecutionContextID, "/", node) }
		if told.Kind == "meet" {
			nodes[key(told.Node)] = cdp.Send(r.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: event.Args[1].ObjectID})
			return
		}
		g := Gesture{Kind: told.Kind, Text: told.Text, Values: told.Values, Hidden: told.Hidden}
		g.lookups = append(g.lookups, addressOf(nodes[key(told.Node)], frame, func(g *Gesture) *view.Address { return &g.On }),
			addressOf(nodes[key(told.To)], frame, func(g *Gesture) *view.Address { return &g.To }))
		for _, file := range event.Args[1:] {
			g.lookups = append(g.lookups, pathOf(cdp.Send(r.session, dom.GetFileInfo, dom.GetFileInfoParams{ObjectID: file.ObjectID})))
		}
		add(g)
	})
	cdp.Send(r.session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: recordScript, WorldName: recordWorld, RunImmediately: new(true)})
	if r.parent == nil {
		t.overhearWindow(r, add)
	}
}

// overhearWindow hears what is done outside the page.
func (t *Tab) overhearWindow(r *renderer, add func(Gesture)) {
	var dialog *Dialog
	cdp.On(r.session, page.JavascriptDialogOpening, func(*page.EventJavascriptDialogOpening) { dialog = t.Dialog() })
	cdp.On(r.session, page.JavascriptDialogClosed, func(event *page.EventJavascriptDialogClosed) {
		if dialog != nil {
			add(Gesture{Kind: "dialog", Text: strconv.FormatBool(event.Result), Values: []string{event.UserInput}, Dialog: dialog})
		}
	})
	byPage, first := false, true
	cdp.On(r.session, page.FrameRequestedNavigation, func(event *page.EventFrameRequestedNavigation) {
		byPage = byPage || event.FrameID == t.mainFrame() && event.Disposition == page.ClientNavigationDispositionCurrentTab
	})
	cdp.On(r.session, page.FrameNavigated, func(event *page.EventFrameNavigated) {
		if event.Frame.ID != t.mainFrame() {
			return
		}
		if !byPage && (!first || t.opener == nil) {
			add(Gesture{Kind: "navigate", Text: event.Frame.URL + event.Frame.URLFragment})
		}
		byPage, first = false, first && event.Frame.URL == "about:blank"
		add(Gesture{Kind: "stir"})
	})
}

func addressOf(described *cdp.Pending, frame proto.FrameID, field func(*Gesture) *view.Address) func(context.Context, *Gesture) error {
	return func(ctx context.Context, g *Gesture) error {
		var result dom.DescribeNodeResult
		if described == nil {
			return nil
		}
		if err := described.Wait(ctx, &result); err != nil {
			return err
		}
		*field(g) = view.Address{Frame: frame, Backend: result.Node.BackendNodeID}
		return nil
	}
}

func pathOf(file *cdp.Pending) func(context.Context, *Gesture) error {
	return func(ctx context.Context, g *Gesture) error {
		var result dom.GetFileInfoResult
		err := file.Wait(ctx, &result)
		g.Values = append(g.Values, result.Path)
		return err
	}
}
