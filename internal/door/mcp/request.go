package mcp

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"errand/tool"
)

const (
	// firstInputRequestVersion is the protocol from which a server cannot ask a question in the
	// middle of a request. It returns the question instead, and the client calls again.
	firstInputRequestVersion = "2026-07-28"
	// lastInitializeVersion is the last protocol that begins with initialize.
	lastInitializeVersion = "2025-11-25"
	inputKey              = "consent"
)

// parkedCall is a call whose question has gone to the client. An answer from elsewhere may finish the call
// meanwhile, so this is kept until the client comes back: it then gets the result and does not call again.
type parkedCall struct {
	*call
	input *input
	// state is good for one answer, in a request for the same tool.
	state, tool string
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

// exchange is one request of the client, from its arrival to its reply.
type exchange struct {
	*client
	*waiter
	// due fires when the reply must go. It is nil if there is no limit.
	due <-chan time.Time
}

// handle answers every request for a tool, within Options.ReplyWithin.
func (c *client) handle(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	x := exchange{client: c, waiter: &waiter{request, ctx}}
	if c.options.ReplyWithin > 0 {
		x.due = time.After(c.options.ReplyWithin)
	}
	wanted, err := c.callOf(request.Params)
	if err != nil {
		return encodeResult(wanted.Name, tool.Result{}, err), nil
	}
	var followed *call
	if wanted.Name == waitTool.Name || wanted.Name == cancelTool.Name {
		if followed, err = c.callWithHandle(wanted); err != nil {
			return encodeResult(wanted.Name, tool.Result{}, err), nil
		}
	}
	if wanted.Name == cancelTool.Name {
		followed.cancel() // before the turn, which a request that waits for it may have
	}
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-x.due:
		return textResult(wanted.Name+" was not run, since another call is under way: try again.", true), nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	switch {
	case request.Params.RequestState != "":
		return x.resume()
	case followed != nil:
		return x.follow(followed)
	}
	return x.begin(wanted)
}

// resume gives a parked call the client's answer.
func (x exchange) resume() (*sdk.CallToolResult, error) {
	parked := x.parked
	if parked == nil || parked.state != x.Params.RequestState || parked.tool != x.Params.Name {
		return textResult("That question is no longer open: make the call again.", true), nil
	}
	x.parked = nil
	parked.request.Store(x.waiter)
	parked.input.answer <- x.Params.InputResponses[inputKey]
	return x.await(parked.call)
}

// follow waits again for a call whose handle the client has.
func (x exchange) follow(k *call) (*sdk.CallToolResult, error) {
	k.request.Store(x.waiter)
	if parked := x.parked; parked != nil && parked.call == k {
		x.parked = nil
		parked.input.answer <- nil // the client has dropped the question
	}
	return x.await(k)
}

// begin runs a new call, once the last one is out of the way.
func (x exchange) begin(wanted tool.Call) (*sdk.CallToolResult, error) {
	if parked := x.parked; parked != nil {
		x.parked = nil
		parked.isOwed = false
		parked.cancel() // the client has gone on without answering
	}
	last := x.latest.Load()
	if last == nil {
		return x.await(x.start(wanted, x.waiter))
	}
	if last.isOwed && !last.hasEnded() && !last.isLeft() {
		q := last.question.Load()
		switch {
		case q != nil && q.ID == last.toldOf && !x.options.WaitsForAnswers:
			last.leave()
		case last.is(wanted): // to run it again might send something twice
			return x.follow(last)
		default:
			return last.inTheWayOf(wanted), nil
		}
	}
	select {
	case <-last.done:
	case <-x.due:
		return last.inTheWayOf(wanted), nil
	case <-x.ctx.Done():
		return nil, x.ctx.Err()
	}
	if last.isOwed {
		last.isOwed = false
		return x.beginAfter(last, wanted)
	}
	return x.await(x.start(wanted, x.waiter))
}

// beginAfter is begin for a client that has not seen how its last call ended. If that call may have had its effect,
// the client does not act again before it has read the result.
func (x exchange) beginAfter(last *call, wanted tool.Call) (*sdk.CallToolResult, error) {
	ending := fmt.Sprintf("The earlier call of %s has ended:\n%s", last.Name, textOf(last.result))
	wentUnanswered := last.isLeft() && last.err != nil && (last.isChore() || errors.Is(last.err, tool.ErrNeedsHuman))
	switch {
	case wentUnanswered && !last.isChore():
		return x.await(x.start(wanted, x.waiter))
	case !wentUnanswered && last.is(wanted):
		return last.reply(), nil
	case !wentUnanswered && !x.onlyReads(wanted.Name):
		return textResult(wanted.Name+" was not run: read this, and call it again if it is still needed. "+ending, true), nil
	}
	result, err := x.await(x.start(wanted, x.waiter))
	if err == nil && result.RequestState == "" {
		result.Content = append(result.Content, &sdk.TextContent{Text: ending})
	}
	return result, err
}

func (c *client) onlyReads(name string) bool {
	t := c.lookup(name)
	return t != nil && annotationsOf(t).ReadOnlyHint
}

// await returns the call's result, the question on which it is parked, or its handle.
func (x exchange) await(k *call) (*sdk.CallToolResult, error) {
	k.isOwed = false
	for !k.hasEnded() {
		select {
		case <-k.done:
		case <-x.ctx.Done():
			k.cancel()
			return nil, x.ctx.Err()
		case <-x.due:
			return k.handOut(), nil
		case <-k.unshown:
			if k.question.Load() != nil {
				return k.handOut(), nil
			}
		case needed := <-k.inputs:
			needed.sent = time.Now()
			if x.ProtocolVersion() >= firstInputRequestVersion {
				x.parked = &parkedCall{call: k, input: needed, state: rand.Text(), tool: x.Params.Name}
				requests := sdk.InputRequestMap{inputKey: needed.request}
				return &sdk.CallToolResult{InputRequests: requests, RequestState: x.parked.state}, nil
			}
			go needed.send(x.waiter)
		}
	}
	return k.reply(), nil
}

// reply is a copy of the result, since the client may ask for it again and the library writes to what it sends.
func (k *call) reply() *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: slices.Clone(k.result.Content), IsError: k.result.IsError}
}
