package agent_test

import (
	"context"
	"fmt"
	"strings"

	"errand/agent"
	"errand/model"
	"errand/tool"
)

// parrot is a backend of one's own. It has the tool add two numbers, and then repeats its reply.
type parrot struct{}

func (parrot) Load(context.Context) (model.Info, error) {
	return model.Info{Context: 4096, NativeCalls: true}, nil
}

func (parrot) Chat(_ context.Context, request model.Request, _ func(model.Delta)) (reply model.Reply, err error) {
	reply.Calls = []model.Call{{Name: "add", Args: `{"a": 2, "b": 3}`}}
	if last := request.Messages[len(request.Messages)-1]; last.Role == model.Tool {
		reply.Calls = []model.Call{{Name: "done", Args: fmt.Sprintf(`{"answer": %q}`, strings.TrimSpace(last.Content))}}
	}
	return reply, nil
}

func Example() {
	type sum struct {
		A int `json:"a"`
		B int `json:"b"`
	}
	var registry tool.Registry
	registry.Add(tool.New(tool.Spec{Name: "add", Description: "Add two numbers.", Effect: tool.Read}, func(_ context.Context, args sum) (tool.Result, error) {
		return tool.Result{Text: fmt.Sprint(args.A + args.B)}, nil
	}))
	result := agent.New(parrot{}, &registry, agent.Options{}).Run(context.Background(), "What is 2 + 3?")
	fmt.Println(result.Status, result.Answer)
	// Output: done 5
}
