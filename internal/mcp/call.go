package mcp

import (
	"context"
	"crypto/rand"
	"errors"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"errand/internal/browser"
	"errand/internal/engine"
	"errand/internal/guard"
	"errand/tool"
)

const (
	// answerTimeout is how long a question waits for the client's user.
	answerTimeout = 10 * time.Minute
	// firstParkingVersion is the protocol from which a server cannot ask a question in the
	// middle of a request. It returns the question instead, and the client calls again.
	firstParkingVersion = "2026-07-28"
	questionKey         = "consent"
)

// call is a tool call, which runs on a goroutine of its own so that it can outlast a request.
type call struct {
	name      string
	reports   float64 // of progress, so far
	cancel    context.CancelFunc
	questions chan *sdk.ElicitParams
	answers   chan *sdk.ElicitResult
	finished  chan *sdk.CallToolResult
	// request is the latest that waits for it, and ctx that request's context.
	request atomic.Pointer[waiter]
	// handle is set while the call is parked on a question. It is good for one answer.
	handle atomic.Pointer[string]
}

type waiter struct {
	*sdk.CallToolRequest
	ctx context.Context // notifications must go out on the stream of the request
}

func (c *client) current() *call {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.running
}

func (c *client) handle(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	params, running := request.Params, c.current()
	var parked *string
	if running != nil {
		parked = running.handle.Load()
	}
	if params.RequestState != "" {
		answer, _ := params.InputResponses[questionKey].(*sdk.ElicitResult)
		if parked == nil || *parked != params.RequestState || running.name != params.Name || !running.handle.CompareAndSwap(parked, nil) {
			return textResult("That question is no longer open: make the call again.", true), nil
		}
		running.request.Store(&waiter{request, ctx})
		running.answers <- answer
		return running.await(ctx, request)
	}
	if parked != nil && running.handle.CompareAndSwap(parked, nil) {
		running.cancel() // the client has gone on without answering
	}
	select {
	case c.turn <- struct{}{}:
		return c.start(ctx, request).await(ctx, request)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// start runs the call, which gives up the turn when it ends.
func (c *client) start(parent context.Context, request *sdk.CallToolRequest) *call {
	ctx, cancel := context.WithCancel(context.Background())
	running := &call{
		name: request.Params.Name, cancel: cancel,
		questions: make(chan *sdk.ElicitParams), answers: make(chan *sdk.ElicitResult, 1), finished: make(chan *sdk.CallToolResult, 1),
	}
	running.request.Store(&waiter{request, parent})
	c.mu.Lock()
	c.running = running
	c.mu.Unlock()
	go func() {
		defer cancel()
		result, err := c.session.Registry.Run(ctx, tool.Call{Name: running.name, Args: request.Params.Arguments})
		c.moveTo(c.session.URL())
		c.mu.Lock()
		c.running = nil
		c.mu.Unlock()
		<-c.turn
		running.finished <- encodeResult(result, err)
	}()
	return running
}

// await returns the call's result, or the question on which it is parked.
func (k *call) await(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	for {
		select {
		case result := <-k.finished:
			return result, nil
		case <-ctx.Done():
			k.cancel()
			return nil, ctx.Err()
		case question := <-k.questions:
			if request.ProtocolVersion() >= firstParkingVersion {
				handle := rand.Text()
				k.handle.Store(&handle)
				return &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{questionKey: question}, RequestState: handle}, nil
			}
			asking, cancel := context.WithTimeout(ctx, answerTimeout)
			answer, _ := request.Session.Elicit(asking, question) // a failure is no answer
			cancel()
			k.answers <- answer
		}
	}
}

// ask is the gate's question to the client's user.
func (c *client) ask(ctx context.Context, intent tool.Intent) (guard.Answer, error) {
	running := c.current()
	abilities := running.request.Load().ClientCapabilities()
	if abilities == nil || abilities.Elicitation == nil || abilities.Elicitation.Form == nil && abilities.Elicitation.URL != nil {
		return guard.Nobody, nil
	}
	choices := []string{"once", "no"}
	if guard.Grantable(intent.Effect) {
		choices = []string{"once", "for this session", "no"}
	}
	question := &sdk.ElicitParams{Mode: "form", Message: "errand wants to " + intent.Summary + ".", RequestedSchema: map[string]any{
		"type": "object", "required": []string{"allow"},
		"properties": map[string]any{"allow": map[string]any{"type": "string", "title": "Allow this (" + string(intent.Effect) + ")?", "enum": choices}},
	}}
	for questions, timeout := running.questions, time.After(answerTimeout); ; {
		select {
		case questions <- question:
			questions = nil
		case answer := <-running.answers:
			return decide(answer), nil
		case <-timeout:
			return guard.Nobody, nil
		case <-ctx.Done():
			return guard.Nobody, ctx.Err()
		}
	}
}

func decide(answer *sdk.ElicitResult) guard.Answer {
	switch {
	case answer == nil:
		return guard.Nobody
	case answer.Action == "accept" && answer.Content["allow"] == "once":
		return guard.Once
	case answer.Action == "accept" && answer.Content["allow"] == "for this session":
		return guard.ForRun
	}
	return guard.No
}

func textResult(text string, failed bool) *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}, IsError: failed}
}

func encodeResult(result tool.Result, err error) *sdk.CallToolResult {
	if errors.Is(err, browser.ErrGone) {
		return textResult(err.Error()+": browser_navigate starts it again", true)
	} else if err != nil {
		return textResult(engine.Explain(err), true)
	}
	encoded := textResult(result.Text, false)
	for _, picture := range result.Images {
		encoded.Content = append(encoded.Content, &sdk.ImageContent{MIMEType: picture.MIME, Data: picture.Data})
	}
	return encoded
}
