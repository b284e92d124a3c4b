package model_test

import (
	"context"
	"fmt"

	"errand/model"
)

// fixed is the least that a backend can be. With no text it is down.
type fixed string

func (fixed) Load(context.Context) (model.Info, error) { return model.Info{Context: 4096}, nil }

func (f fixed) Chat(context.Context, model.Request, func(model.Delta)) (model.Reply, error) {
	if f == "" {
		return model.Reply{}, model.ErrUnavailable
	}
	return model.Reply{Message: model.Message{Role: model.Assistant, Content: string(f)}}, nil
}

func ExampleFailover() {
	backend := &model.Failover{Backends: []model.Backend{fixed(""), fixed("hello")}, OnFailure: func(err error) { fmt.Println(err) }}
	for range 2 {
		reply, _ := backend.Chat(context.Background(), model.Request{}, nil)
		fmt.Println(reply.Content)
	}
	// Output:
	// the model server is unavailable
	// hello
	// hello
}
