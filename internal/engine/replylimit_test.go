package engine

import (
	"context"
	"errors"
	"testing"

	"errand/model"
)

// babbler streams one piece until it is stopped.
type babbler struct {
	model.Backend
	piece model.Delta
}

func (b babbler) Chat(ctx context.Context, _ model.Request, stream func(model.Delta)) (model.Reply, error) {
	for ctx.Err() == nil {
		stream(b.piece)
	}
	return model.Reply{}, ctx.Err()
}

func TestAnEndlessReplyIsStopped(t *testing.T) {
	for _, piece := range []model.Delta{{Content: "and "}, {Thinking: "hmm "}, {}} {
		heard := 0
		_, err := chatBounded(t.Context(), babbler{piece: piece}, model.Request{}, func(delta model.Delta) { heard += len(delta.Content + delta.Thinking) })
		if !errors.Is(err, errEndlessReply) || heard > maxReply {
			t.Errorf("%+v: got %v after %d bytes", piece, err, heard)
		}
	}
}
