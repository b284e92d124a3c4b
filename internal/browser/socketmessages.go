package browser

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"

	"errand/internal/browser/cdp"
	"errand/internal/guard"
	"errand/internal/guard/request"
)

//go:embed script/built/sockets.js
var socketsScript string

// socketsBinding is the function by which sockets.ts hands over a message.
const socketsBinding = "__errandAsk"

// socketMessage is one that a page or a worker wants to send on a WebSocket.
type socketMessage struct {
	ID        int
	URL, Text string
	// Own is true if it comes from one of the page's own timers, or answers a message of the server's.
	Own bool

	session *cdp.Session
	world   runtime.ExecutionContextID
}

func (m *socketMessage) call(method string) *cdp.Pending {
	params := runtime.EvaluateParams{Expression: "__errandSockets." + method, ContextID: m.world, Silent: new(true), ReturnByValue: new(true)}
	return cdp.Send(m.session, runtime.Evaluate, params)
}

// release sends or drops the message. The answer is whether it went.
func (m *socketMessage) release(goes bool) *cdp.Pending {
	return m.call(fmt.Sprintf("release(%d, %t)", m.ID, goes))
}

// keep tells the page that errand is still there. The message may be nil.
func (m *socketMessage) keep() {
	if m != nil {
		m.call(fmt.Sprintf("keep(%d)", m.ID))
	}
}

func (t *Tab) watchSockets(session *cdp.Session) {
	c := t.context
	onEvent(c, session, runtime.BindingCalled, func(event *runtime.EventBindingCalled) {
		message := &socketMessage{session: session, world: event.ExecutionContextID}
		if event.Name == socketsBinding && json.Unmarshal([]byte(event.Payload), message) == nil {
			t.sort(t.heldOfMessage(message))
		}
	})
	onEvent(c, session, network.WebSocketFrameReceived, func(event *network.EventWebSocketFrameReceived) {
		t.activity.socket = time.Time{}
		t.hearReply(string(event.Response.PayloadData))
	})
	onEvent(c, session, network.WebSocketClosed, func(*network.EventWebSocketClosed) {
		for _, x := range c.exchanges {
			if x.tab == t && x.Method == request.Message && x.isOpen() {
				x.Failure = "the connection closed before the site had answered"
			}
		}
	})
	cdp.Send(session, runtime.AddBinding, runtime.AddBindingParams{Name: socketsBinding})
}

// heldOfMessage describes a message as a request. The caller holds context.mu.
func (t *Tab) heldOfMessage(message *socketMessage) Held {
	held := Held{message: message, tab: t, since: time.Now()}
	held.Request = request.Parse(request.Message, message.URL, "", message.Text)
	held.Page = t.url
	if held.Source = t.inputs.sourceOf(held.Request, "", false); message.Own && held.Source == guard.FromInput {
		held.Source = guard.FromTimer
	}
	return held
}

// hearReply takes a message of the server's for the reply to the writes that went before it. Nothing ties the two together,
// so an error outranks whatever came first. The caller holds context.mu.
func (t *Tab) hearReply(text string) {
	for _, x := range t.context.exchanges {
		if x.tab != t || x.Method != request.Message || request.Parse(request.Message, "", "", text).Reads() {
			continue
		}
		if x.isOpen() || x.Answer(text).Fails() {
			x.Answered, x.Reply = true, text
			t.activity.events++
		}
	}
}
