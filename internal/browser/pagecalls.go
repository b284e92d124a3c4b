package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/webmcp"

	"errand/internal/browser/cdp"
)

var (
	// ErrToolGone means that a page has withdrawn a tool before it was called.
	ErrToolGone = errors.New("the page no longer has that tool")
	// ErrToolSilent means that a page's tool has not answered, and has been told to stop.
	ErrToolSilent = errors.New("the page's tool did not answer")
)

// invokeTool names a tool, as Chromium 156 needs. The bindings have only the identifiers of later versions.
var invokeTool = proto.Command[invokeToolParams, webmcp.InvokeToolResult]{Method: webmcp.CommandInvokeTool}

type invokeToolParams struct {
	FrameID  proto.FrameID  `json:"frameId"`
	ToolName string         `json:"toolName"`
	Input    map[string]any `json:"input"`
}

// ToolAnswer is what a page's tool has returned. Its texts are whole, and no secret is masked in them.
type ToolAnswer struct {
	// Tool is the name of the tool.
	Tool string
	// Output is JSON. It is empty if the tool has failed, and Failure then says why.
	Output  json.RawMessage
	Failure string
}

// toolCall is a tab's latest call to one of its page's tools. Guarded by context.mu.
type toolCall struct {
	tool PageTool
	// id is known once the browser has taken the call, and refusal if it has not.
	id      string
	refusal error
	// responses may have come before the id. The page can call its own tools too.
	responses []*webmcp.EventToolResponded
	// left is true once the tool's document has gone.
	left bool
}

// hear passes over what the browser answers in a tool's place once its page has gone, which is hidden text of the next.
func (call *toolCall) hear(event *webmcp.EventToolResponded) {
	if call.left {
		return
	}
	if event.InvocationID == call.id || call.id == "" && len(call.responses) < maxPageTools {
		call.responses = append(call.responses, event)
	}
}

func (call *toolCall) response() *webmcp.EventToolResponded {
	for _, response := range call.responses {
		if response.InvocationID == call.id {
			return response
		}
	}
	return nil
}

// isOver is true when there is no more to wait for. A form that does not send itself answers only once it is submitted.
func (call *toolCall) isOver() bool {
	isFilledIn := call.id != "" && call.tool.Form != nil && !call.tool.Submits
	return isFilledIn || call.refusal != nil || call.response() != nil || call.left || call.tool.renderer.session.Err() != nil
}

// CallPageTool calls a tool as an input to its page: its requests go to the RequestGuard, and what it sets off is
// waited for. TakeToolAnswer gives the answer.
func (t *Tab) CallPageTool(ctx context.Context, tool PageTool, input map[string]any) error {
	c := t.context
	var call *toolCall
	patience := t.options().NavigationTimeout // the time for which a request is held does not count
	run := func(ctx context.Context) error {
		if call == nil {
			call = t.invoke(tool, input)
		}
		deadline := time.Now().Add(patience)
		defer func() { patience = time.Until(deadline) }()
		return c.await(ctx, func() time.Duration {
			if call.isOver() {
				return 0
			}
			return time.Until(deadline)
		})
	}
	err := t.act(ctx, action{input: true, frames: []proto.FrameID{tool.frame}, resumes: true, extra: patience, run: run})
	if call == nil {
		return err
	}
	c.mu.Lock()
	id, refusal := call.id, call.refusal
	isSilent := !call.isOver() && t.dialog == nil && t.top.session.Err() == nil
	c.mu.Unlock()
	if refusal != nil {
		return untouchedError{refusal}
	}
	if err == nil && isSilent {
		err = t.explainSilence(ctx, tool)
	}
	if err != nil {
		cdp.Send(tool.renderer.session, webmcp.CancelInvocation, webmcp.CancelInvocationParams{InvocationID: id})
		c.update(func() { t.toolCall = nil })
	}
	return err
}

// explainSilence is the error for a tool that has not answered. If its script blocks the page, that is stopped.
func (t *Tab) explainSilence(ctx context.Context, tool PageTool) error {
	err := t.do(ctx, t.callTimeout(), func(ctx context.Context) error {
		return cdp.Do(ctx, tool.renderer.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"})
	})
	return cmp.Or(err, fmt.Errorf("%w in %s, and was told to stop", ErrToolSilent, t.options().NavigationTimeout))
}

// invoke starts a call. The frame may have gone to another site since the tool was chosen, so that is looked up again.
func (t *Tab) invoke(tool PageTool, input map[string]any) *toolCall {
	c, call := t.context, &toolCall{tool: tool}
	c.mu.Lock()
	defer c.mu.Unlock()
	if !slices.ContainsFunc(t.pageTools(), tool.is) {
		call.refusal = ErrToolGone
		return call
	}
	t.toolCall = call
	sent := cdp.Send(tool.renderer.session, invokeTool, invokeToolParams{tool.frame, tool.declared, input})
	go func() { // a tool that opens a dialog holds the reply back for longer than the action lasts
		var result webmcp.InvokeToolResult
		err := sent.Wait(context.Background(), &result)
		c.update(func() {
			call.id = result.InvocationID
			switch refusal, isRefused := errors.AsType[*cdp.Error](err); {
			case !isRefused, call.left:
			case strings.Contains(refusal.Message, "navigated"):
				call.left = true
			case refusal.Message == "Tool not found":
				call.refusal = ErrToolGone
			default:
				call.refusal = fmt.Errorf("the browser did not call the page's tool: %w", err)
			}
		})
	}()
	return call
}

// TakeToolAnswer returns, once, the answer to the latest call, or nil if there is none. That of a form which had to be
// submitted, or of a tool that opened a dialog, comes during a later action.
func (t *Tab) TakeToolAnswer() *ToolAnswer {
	t.context.mu.Lock()
	defer t.context.mu.Unlock()
	call := t.toolCall
	if call == nil || call.response() == nil {
		return nil
	}
	t.toolCall = nil
	response, answer := call.response(), &ToolAnswer{Tool: call.tool.Name}
	switch {
	case response.Status == webmcp.InvocationStatusCompleted:
		answer.Output = json.RawMessage(response.Output)
	case call.left && response.Status == webmcp.InvocationStatusCanceled: // going to another page is no failure
		return nil
	case response.Exception != nil:
		thrown, _, _ := strings.Cut(response.Exception.Description, "\n    at ")
		answer.Failure = cmp.Or(thrown, string(response.Exception.Value), "it threw an error")
	default:
		answer.Failure = cmp.Or(response.ErrorText, "it was cancelled")
	}
	return answer
}
