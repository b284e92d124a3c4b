package mcp

import (
	"context"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"errand/internal/guard"
)

// rootsTimeout bounds the wait for a client's list of folders, which needs no person to answer.
const rootsTimeout = 5 * time.Second

// input is something that a call needs from the client.
type input struct {
	request sdk.InputRequest
	// open ends when the answer is no longer wanted.
	open   context.Context
	answer chan sdk.InputResponse
	// sent is set before the answer comes.
	sent time.Time
}

// need returns the client's answer, or nil, and how long the client took over it.
func (k *call) need(ctx context.Context, request sdk.InputRequest) (sdk.InputResponse, time.Duration) {
	needed := &input{request: request, open: ctx, answer: make(chan sdk.InputResponse, 1)}
	select {
	case k.inputs <- needed:
	case <-ctx.Done():
		return nil, 0
	}
	select {
	case answer := <-needed.answer:
		return answer, time.Since(needed.sent)
	case <-ctx.Done():
		return nil, 0
	}
}

// send asks in the middle of a request, as older protocols do. A failure is no answer. The form stays open
// after the request has returned a handle, since the person may be reading it.
func (i *input) send(request *waiter) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(request.ctx))
	defer cancel()
	defer context.AfterFunc(i.open, cancel)()
	if params, elicits := i.request.(*sdk.ElicitParams); elicits {
		answer, _ := request.Session.Elicit(ctx, params)
		i.answer <- answer
	} else {
		answer, _ := request.Session.ListRoots(ctx, nil) //nolint:staticcheck // clients that have roots still give them
		i.answer <- answer
	}
}

// roots lists the client's folders.
//
//nolint:staticcheck // the protocol has deprecated roots, and clients that have them still give them
func (c *client) roots(ctx context.Context) (folders []string) {
	running := c.latest.Load()
	if abilities := running.request.Load().ClientCapabilities(); abilities == nil || abilities.RootsV2 == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, rootsTimeout)
	defer cancel()
	answer, _ := running.need(ctx, &sdk.ListRootsParams{})
	listed, _ := answer.(*sdk.ListRootsResult)
	for i := 0; listed != nil && i < len(listed.Roots); i++ {
		if folder := guard.PathOf(listed.Roots[i].URI); folder != "" {
			folders = append(folders, folder)
		}
	}
	return folders
}
