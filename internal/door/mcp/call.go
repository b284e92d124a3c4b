package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"sync/atomic"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"errand/internal/browser"
	"errand/internal/engine"
	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/internal/plan/pilot"
	"errand/tool"
)

// call is a tool call, which runs on a goroutine of its own so that it can outlast a request.
type call struct {
	tool.Call
	handle string
	cancel context.CancelFunc
	// request is the latest that has waited for it.
	request atomic.Pointer[waiter]

	// inputs carries what the call needs from the client.
	inputs chan *input
	// question is the one that the person has yet to answer, or nil.
	question atomic.Pointer[openQuestion]
	// unshown is signalled when the client cannot show that question.
	unshown chan struct{}
	// unattended ends when the client has gone on to another call, or a question has expired. No more are then asked.
	unattended context.Context
	leave      context.CancelFunc

	reports  float64 // of progress, so far
	lastStep atomic.Pointer[string]

	// done is closed once result and err are set.
	done   chan struct{}
	result *sdk.CallToolResult
	err    error

	// The client's turn guards these. isOwed is true while the client has the handle and not the result, and
	// toldOf is the number of the last question that it was told to pass on.
	isOwed bool
	toldOf int64
}

type waiter struct {
	*sdk.CallToolRequest
	ctx context.Context // notifications must go out on the stream of the request
}

type openQuestion struct {
	guard.Question
	outcome formOutcome
}

// start runs a call. The caller has the turn, and the client's last call has ended.
func (c *client) start(wanted tool.Call, request *waiter) *call {
	ctx, cancel := context.WithCancel(context.Background())
	k := &call{
		Call: wanted, handle: newHandle(), cancel: cancel,
		inputs: make(chan *input), unshown: make(chan struct{}, 1), done: make(chan struct{}),
	}
	k.unattended, k.leave = context.WithCancel(context.Background())
	k.request.Store(request)
	c.latest.Store(k)
	go func() {
		defer close(k.done)
		defer cancel()
		result, err := c.session.Registry.Run(ctx, wanted)
		c.moveTo(c.session.URL())
		k.result, k.err = encodeResult(k.Name, result, err), err
	}()
	return k
}

func (k *call) hasEnded() bool {
	select {
	case <-k.done:
		return true
	default:
		return false
	}
}

func (k *call) isLeft() bool { return k.unattended.Err() != nil }

// isChore reports whether the call takes many steps, so that it may stop with some of them done.
func (k *call) isChore() bool {
	return k.Name == taskTool || k.Name == engine.EachTool || k.Name == "browser_each" || isWorkflow(k.Name)
}

// is reports whether another call has the same tool and arguments.
func (k *call) is(other tool.Call) bool {
	var own, others any
	_ = json.Unmarshal(k.Args, &own) // no arguments stay nil
	_ = json.Unmarshal(other.Args, &others)
	return k.Name == other.Name && reflect.DeepEqual(own, others)
}

func textResult(text string, failed bool) *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}, IsError: failed}
}

// textOf is the text of a result that this package has made.
func textOf(result *sdk.CallToolResult) string {
	return result.Content[0].(*sdk.TextContent).Text
}

func encodeResult(name string, result tool.Result, err error) *sdk.CallToolResult {
	if errors.Is(err, browser.ErrGone) {
		return textResult(err.Error()+": browser_navigate starts it again", true)
	}
	if err != nil {
		return textResult(view.EscapeMarkup(engine.Explain(err)), true)
	}
	encoded := textResult(pilot.Quote(name, result.Text), false)
	for _, picture := range result.Images {
		encoded.Content = append(encoded.Content, &sdk.ImageContent{MIMEType: picture.MIME, Data: picture.Data})
	}
	return encoded
}
