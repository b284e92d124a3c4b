package browser

import (
	"cmp"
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

	// The browser's answers that give On, To and the paths of files.
	frame  proto.FrameID
	on, to *cdp.Pending
	files  []*cdp.Pending
}

// StartRecording makes Gestures report from the tabs that open from now on.
func (c *Context) StartRecording() { c.update(func() { c.recording = true }) }

// StopRecording has the guard decide on requests again.
func (c *Context) StopRecording() {
	c.update(func() { c.recording, c.gestures, c.exchanges = false, nil, nil })
	c.interceptChoosers()
}

// StartRecording makes Gestures report from a tab that is open already.
func (t *Tab) StartRecording() {
	for _, r := range t.live() {
		t.context.interceptChooser(r)
		t.record(r)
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
		gestures[i].complete(answering)
	}
	return gestures, err
}

func (c *Context) hear(g Gesture) {
	c.update(func() {
		if c.recording {
			c.gestures = append(c.gestures, g)
		}
	})
}

// record may run on the connection's reader, as its handlers do.
func (t *Tab) record(r *renderer) {
	c := t.context
	add := func(g Gesture) {
		g.Tab, g.When = t, cmp.Or(g.When, time.Now())
		c.hear(g)
	}
	c.update(func() { t.inputs.recorded = true })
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
			Ago        int // in milliseconds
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
		if told.Kind == "upload" && guarded(c, &c.attendance) == fromAfar {
			return // uploadForPerson has told of it
		}
		g := Gesture{Kind: told.Kind, Text: told.Text, Values: told.Values, Hidden: told.Hidden}
		g.When = time.Now().Add(-time.Duration(told.Ago) * time.Millisecond)
		g.frame, g.on, g.to = frame, nodes[key(told.Node)], nodes[key(told.To)]
		for _, file := range event.Args[1:] {
			g.files = append(g.files, cdp.Send(r.session, dom.GetFileInfo, dom.GetFileInfoParams{ObjectID: file.ObjectID}))
		}
		add(g)
	})
	cdp.Send(r.session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: recordScript, WorldName: recordWorld, RunImmediately: new(true)})
	if r.parent == nil {
		t.recordWindow(r, add)
	}
}

// recordWindow hears what is done outside the page.
func (t *Tab) recordWindow(r *renderer, add func(Gesture)) {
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

// complete waits for the gesture's elements and files. Those that the browser does not give stay empty.
func (g *Gesture) complete(ctx context.Context) {
	address := func(described *cdp.Pending) view.Address {
		var result dom.DescribeNodeResult
		if described == nil || described.Wait(ctx, &result) != nil {
			return view.Address{}
		}
		return view.Address{Frame: g.frame, Backend: result.Node.BackendNodeID}
	}
	g.On, g.To = cmp.Or(g.On, address(g.on)), address(g.to)
	for _, file := range g.files {
		var result dom.GetFileInfoResult
		_ = file.Wait(ctx, &result)
		g.Values = append(g.Values, result.Path)
	}
}
