package mcp

import (
	"context"
	"crypto/rand"
	"errors"
	"sync/atomic"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"errand/internal/browser"
	"errand/internal/engine"
	"errand/internal/page/view"
	"errand/internal/plan/pilot"
	"errand/tool"
)

const (
	// firstInputRequestVersion is the protocol from which a server cannot ask a question in the
	// middle of a request. It returns the question instead, and the client calls again.
	firstInputRequestVersion = "2026-07-28"
	// lastInitializeVersion is the last protocol that begins with initialize.
	lastInitializeVersion = "2025-11-25"
	questionKey           = "consent"
)

// call is a tool call, which runs on a goroutine of its own so that it can outlast a request.
type call struct {
	name      string
	reports   float64 // of progress, so far
	cancel    context.CancelFunc
	questions chan *question
	finished  chan *sdk.CallToolResult
	// request is the latest that waits for it, and ctx that request's context.
	request atomic.Pointer[waiter]
}

// parkedCall is a call whose question has gone to the client. An answer from elsewhere may finish the call
// meanwhile, so this is kept until the client comes back: it then gets the result and does not call again.
type parkedCall struct {
	*call
	answer chan sdk.InputResponse
	// handle is good for one answer.
	handle string
}

type waiter struct {
	*sdk.CallToolRequest
	ctx context.Context // notifications must go out on the stream of the request
}

// lowerVersion lowers the protocol that initialize asks for to the one that it will get. The library
// goes on by what was asked for, and would put questions in a way that the agreed protocol lacks.
func lowerVersion(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		if params, ok := request.GetParams().(*sdk.InitializeParams); ok && params != nil {
			params.ProtocolVersion = min(params.ProtocolVersion, lastInitializeVersion)
		}
		return next(ctx, method, request)
	}
}

func (c *client) handle(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	params, parked := request.Params, c.parked.Load()
	if params.RequestState != "" {
		if parked == nil || parked.handle != params.RequestState || parked.name != params.Name || !c.parked.CompareAndSwap(parked, nil) {
			return textResult("That question is no longer open: make the call again.", true), nil
		}
		parked.request.Store(&waiter{request, ctx})
		parked.answer <- params.InputResponses[questionKey]
		return c.await(ctx, parked.call, request)
	}
	if parked != nil && c.parked.CompareAndSwap(parked, nil) {
		parked.cancel() // the client has gone on without answering
	}
	select {
	case c.turn <- struct{}{}:
		return c.await(ctx, c.start(ctx, request), request)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// start runs the call, which gives up the turn when it ends.
func (c *client) start(parent context.Context, request *sdk.CallToolRequest) *call {
	ctx, cancel := context.WithCancel(context.Background())
	running := &call{
		name: request.Params.Name, cancel: cancel,
		questions: make(chan *question), finished: make(chan *sdk.CallToolResult, 1),
	}
	running.request.Store(&waiter{request, parent})
	c.running.Store(running)
	go func() {
		defer cancel()
		result, err := c.session.Registry.Run(ctx, tool.Call{Name: running.name, Args: request.Params.Arguments})
		c.moveTo(c.session.URL())
		c.running.Store(nil)
		<-c.turn
		running.finished <- encodeResult(running.name, result, err)
	}()
	return running
}

// await returns the call's result, or the question on which it is parked.
func (c *client) await(ctx context.Context, k *call, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	for {
		select {
		case result := <-k.finished:
			return result, nil
		case <-ctx.Done():
			k.cancel()
			return nil, ctx.Err()
		case question := <-k.questions:
			if request.ProtocolVersion() >= firstInputRequestVersion {
				parked := &parkedCall{k, question.answer, rand.Text()}
				c.parked.Store(parked)
				return &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{questionKey: question.request}, RequestState: parked.handle}, nil
			}
			question.send(ctx, request.Session)
		}
	}
}

func textResult(text string, failed bool) *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}, IsError: failed}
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
