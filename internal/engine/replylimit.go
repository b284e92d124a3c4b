package engine

import (
	"context"
	"errors"
	"fmt"

	"errand/model"
)

// maxReply bounds one reply with its thinking, in bytes. A server may ignore a request's own limit, and some take none.
const maxReply = 256 << 10

var errEndlessReply = fmt.Errorf("the model's reply went on past %d kB: try again, or choose another model", maxReply>>10)

// chatBounded ends a reply that passes maxReply.
func chatBounded(ctx context.Context, backend model.Backend, request model.Request, stream func(model.Delta)) (model.Reply, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	size := 0
	reply, err := backend.Chat(ctx, request, func(delta model.Delta) {
		if size += max(1, len(delta.Content)+len(delta.Thinking)); size > maxReply { // a piece of a call comes as an empty one
			cancel(errEndlessReply)
		} else if stream != nil {
			stream(delta)
		}
	})
	if errors.Is(context.Cause(ctx), errEndlessReply) || (model.Request{Messages: []model.Message{reply.Message}}).Size() > maxReply {
		return model.Reply{}, errEndlessReply
	}
	return reply, err
}
