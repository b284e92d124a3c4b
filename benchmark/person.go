package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp/kb"

	"errand/internal/browser/cdp"
)

// lookTime is how long the person looks at the page after each thing that they do.
var lookTime = 700 * time.Millisecond

// The pace of their hands.
const (
	aimTime   = 150 * time.Millisecond
	pressTime = 60 * time.Millisecond
	keyTime   = 30 * time.Millisecond
)

// searchTimeout is how long the person looks for something on a page.
const searchTimeout = 90 * time.Second

//go:embed eyes.js
var eyesScript string

// A person works in a tab with the mouse and the keyboard, by way of the browser's own input. Scripts only tell them
// where things are. After an error they do nothing more.
type person struct {
	tab *cdp.Session
	err error
	// dialogs and choosers hold those that have opened.
	dialogs  chan struct{}
	choosers chan *page.EventFileChooserOpened
}

func newPerson(tab *cdp.Session) *person {
	p := &person{tab: tab, dialogs: make(chan struct{}, 10), choosers: make(chan *page.EventFileChooserOpened, 10)}
	cdp.On(tab, page.JavascriptDialogOpening, func(*page.EventJavascriptDialogOpening) { p.dialogs <- struct{}{} })
	cdp.On(tab, page.FileChooserOpened, func(event *page.EventFileChooserOpened) { p.choosers <- event })
	cdp.Send(tab, page.Enable, page.EnableParams{})
	cdp.Send(tab, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true})
	return p
}

// sight is where eyes.js has seen an element. For an option, Steps is how far it is from the chosen one.
type sight struct {
	X, Y  float64
	Steps int
}

// see waits until an element that fits a CSS selector, and shows just this text if any, is in sight and at rest.
func (p *person) see(selector, text string) (seen sight) {
	args, _ := json.Marshal([]string{selector, text})
	deadline := time.Now().Add(searchTimeout)
	for p.err == nil {
		var now sight
		p.glance(fmt.Sprintf("(%s)(...%s)", eyesScript, args), &now)
		if now == seen && now != (sight{}) {
			break
		}
		if seen = now; time.Now().After(deadline) {
			var shown string
			p.glance("document.title + ': ' + document.body.innerText", &shown)
			p.err = fmt.Errorf("the person sees no %s %q on %.300q", selector, text, shown)
		}
		time.Sleep(aimTime)
	}
	return seen
}

// glance leaves result as it is if the page does not answer, as while it is being left.
func (p *person) glance(script string, result any) {
	ctx, cancel := context.WithTimeout(context.Background(), searchTimeout/10)
	defer cancel()
	answer, err := cdp.Call(ctx, p.tab, runtime.Evaluate, runtime.EvaluateParams{Expression: script, ReturnByValue: new(true)})
	if err == nil {
		_ = json.Unmarshal(answer.Result.Value, result) // a script that has failed gives no value
	}
}

func (p *person) click(selector, text string) { p.clickAt(p.see(selector, text)) }

func (p *person) clickAt(at sight) {
	if p.err != nil {
		return
	}
	event := input.DispatchMouseEventParams{Type: "mouseMoved", X: at.X, Y: at.Y}
	p.act(cdp.Send(p.tab, input.DispatchMouseEvent, event), aimTime)
	event.Type, event.Button, event.ClickCount = "mousePressed", "left", 1
	p.act(cdp.Send(p.tab, input.DispatchMouseEvent, event), pressTime)
	event.Type = "mouseReleased"
	p.act(cdp.Send(p.tab, input.DispatchMouseEvent, event), lookTime)
}

// act waits until the page has taken an input, or has stopped at a dialog, and then pauses.
func (p *person) act(sent *cdp.Pending, pause time.Duration) {
	taken := make(chan error, 1)
	go func() { taken <- sent.Wait(context.Background(), nil) }()
	select {
	case p.err = <-taken:
	case opened := <-p.dialogs:
		p.dialogs <- opened
	}
	time.Sleep(pause)
}

const control = 2

func (p *person) stroke(character rune, modifiers int64) {
	key := kb.Keys[character]
	event := input.DispatchKeyEventParams{Type: "keyDown", Key: key.Key, Code: key.Code, WindowsVirtualKeyCode: key.Windows}
	if event.Modifiers = modifiers; key.Print && modifiers == 0 {
		event.Text = key.Text
	}
	p.act(cdp.Send(p.tab, input.DispatchKeyEvent, event), 0)
	event.Type, event.Text = "keyUp", ""
	p.act(cdp.Send(p.tab, input.DispatchKeyEvent, event), keyTime)
}

// keys types a text, which may hold keys of the package kb. Chinese comes by way of an input method.
func (p *person) keys(text string) {
	for _, character := range text {
		switch {
		case p.err != nil:
			return
		case character == '\n':
			p.stroke('\r', 0)
		case unicode.Is(unicode.Han, character), kb.Keys[character] == nil:
			composing := input.ImeSetCompositionParams{Text: "zi", SelectionStart: 2, SelectionEnd: 2}
			p.act(cdp.Send(p.tab, input.ImeSetComposition, composing), keyTime)
			p.act(cdp.Send(p.tab, input.InsertText, input.InsertTextParams{Text: string(character)}), keyTime)
		default:
			p.stroke(character, 0)
		}
	}
	time.Sleep(lookTime)
}

// fill clicks a field, selects its text and types over it.
func (p *person) fill(selector, text string) {
	if p.click(selector, ""); p.err == nil {
		p.stroke('a', control)
		p.keys(text)
	}
}

// choose opens a native list and walks to an option with the arrow keys.
func (p *person) choose(selector, option string) {
	list := p.see(selector+" option", option)
	p.clickAt(list)
	p.keys(strings.Repeat(kb.ArrowDown, max(0, list.Steps)) + strings.Repeat(kb.ArrowUp, max(0, -list.Steps)) + kb.Enter)
}

// confirm says OK to a native dialog.
func (p *person) confirm() {
	if _, opened := await(p, p.dialogs, "dialog"); opened {
		answer := page.HandleJavaScriptDialogParams{Accept: true}
		p.act(cdp.Send(p.tab, page.HandleJavaScriptDialog, answer), lookTime)
	}
}

// pickFile answers the file chooser.
func (p *person) pickFile(path string) {
	if chooser, opened := await(p, p.choosers, "file chooser"); opened {
		files := dom.SetFileInputFilesParams{Files: []string{path}, BackendNodeID: chooser.BackendNodeID}
		p.act(cdp.Send(p.tab, dom.SetFileInputFiles, files), lookTime)
	}
}

func await[T any](p *person, events chan T, what string) (event T, came bool) {
	if p.err != nil {
		return event, false
	}
	select {
	case event = <-events:
		return event, true
	case <-time.After(searchTimeout):
		p.err = fmt.Errorf("no %s has opened", what)
		return event, false
	}
}
